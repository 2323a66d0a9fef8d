// A federate that writes down its callbacks, for tests that run several in one process.
#pragma once

#include <RTI/NullFederateAmbassador.h>
#include <RTI/RTI1516.h>
#include <RTI/time/HLAfloat64Time.h>
#include <RTI/time/HLAinteger64Time.h>

#include <deque>
#include <functional>
#include <mutex>

#include "check.h"

using Text = const std::wstring &;
using Bytes = const VariableLengthData &;

extern const std::wstring modelFile, manifestFile;

// Settings that lead to a coordinator of this process's own.
std::wstring ownDomain();
// A name that no federation of this process has had.
std::wstring newFederationName();

class Federate {
public:
    // Connected, and no more.
    explicit Federate(CallbackModel model = HLA_EVOKED);
    // Joined, to a federation that is created if need be.
    Federate(Text federation, Text name, CallbackModel model = HLA_EVOKED, Text timeName = L"");
    ~Federate();

    // The next callback as a line of text, or "nothing" if none comes in time.
    std::string next(double seconds = 10);
    std::string nextIfPrompt() { return next(0.05); }

    // Publishes or subscribes to Ship and Hail.
    void publish();
    void subscribe();
    // A committed region of berths.
    RegionHandle berths(unsigned long lower, unsigned long upper);
    // Sets one of its own switches through the MOM.
    void turnOn(Text parameter);
    // Returns when each has heard of all that the others did, with no callbacks left over.
    static void synchronize(std::initializer_list<Federate *> federates);

    std::unique_ptr<FederateAmbassador> callbacks;
    std::unique_ptr<RTIambassador> rti;
    FederateHandle self;
    ObjectClassHandle ship;
    AttributeHandle position, cargo;
    InteractionClassHandle hail;
    ParameterHandle words;
    DimensionHandle berth;

    // Runs in each callback, before it is written down.
    std::function<void()> onCallback;
    // From the latest callback that had one.
    ObjectInstanceHandle instance;
    MessageRetractionHandle retraction;
    FederateHandle producer;
    FederateHandle restoredAs;
    AttributeHandleValueMap attributes;
    ParameterHandleValueMap parameters;
    FederationExecutionInformationVector federations;

private:
    class Recorder;

    std::mutex mutex_;
    std::deque<std::string> lines_;
    const CallbackModel model_;
    std::wstring federation_;
};

// A publisher and a subscriber of everything, alone in a federation.
struct Pair {
    explicit Pair(CallbackModel model = HLA_EVOKED, Text timeName = L"");
    // Registers a ship, which the receiver has discovered on return.
    ObjectInstanceHandle launch();
    // Makes the sender regulate with a lookahead of 1, and constrains the receiver.
    void manageTime(const LogicalTimeInterval &one = HLAfloat64Interval(1.0));

    const std::wstring federation = newFederationName();
    Federate sender, receiver;
};

#define assert_next(federate, line) assert_string_equal((federate).next().c_str(), line)
#define assert_quiet(federate) assert_string_equal((federate).nextIfPrompt().c_str(), "nothing")
