#include "callbacks.h"
#include "borrowed_values.h"

namespace rti1516e {

FederateAmbassador::FederateAmbassador() = default;
FederateAmbassador::~FederateAmbassador() noexcept = default;

} // namespace rti1516e

namespace weft::ieee1516e {
namespace {

// The C API delivers one event at a time on a connection, so the arguments' memory can be reused.
class Callbacks final : public Listener {
public:
    explicit Callbacks(FederateAmbassador &federate) : federate_(federate) {}

    void deliver(const weft_event &event) override {
        switch (event.kind) {
        case WEFT_EVENT_REFLECT: return reflect(event);
        case WEFT_EVENT_INTERACTION: return receive(event);
        case WEFT_EVENT_GRANT:
            return withTime(event.time, [&](const LogicalTime &time) { federate_.timeAdvanceGrant(time); });
        default: return deliverOccasional(event);
        }
    }

private:
    // Apart from deliver(), so that the frequent events do not pay for this one's large frame.
    __attribute__((noinline)) void deliverOccasional(const weft_event &event) {
        switch (event.kind) {
        case WEFT_EVENT_CONNECTION_LOST: return federate_.connectionLost(text(event.reason));
        case WEFT_EVENT_FEDERATIONS: return reportFederations(event);
        case WEFT_EVENT_SYNC_REGISTERED:
            return federate_.synchronizationPointRegistrationSucceeded(text(event.sync.label));
        case WEFT_EVENT_SYNC_REFUSED:
            return federate_.synchronizationPointRegistrationFailed(
                text(event.sync.label), event.sync.refusal == WEFT_SYNC_LABEL_NOT_UNIQUE
                                            ? SYNCHRONIZATION_POINT_LABEL_NOT_UNIQUE
                                            : SYNCHRONIZATION_SET_MEMBER_NOT_JOINED);
        case WEFT_EVENT_SYNC_ANNOUNCED:
            return federate_.announceSynchronizationPoint(text(event.sync.label), tag(event.sync.tag));
        case WEFT_EVENT_SYNCHRONIZED:
            return federate_.federationSynchronized(text(event.sync.label),
                                                    setFromC(event.sync.failed, event.sync.failed_count));
        case WEFT_EVENT_START_REGISTRATION:
            return federate_.startRegistrationForObjectClass(fromC(event.object_class));
        case WEFT_EVENT_STOP_REGISTRATION:
            return federate_.stopRegistrationForObjectClass(fromC(event.object_class));
        case WEFT_EVENT_INTERACTIONS_ON: return federate_.turnInteractionsOn(fromC(event.interaction_class));
        case WEFT_EVENT_INTERACTIONS_OFF:
            return federate_.turnInteractionsOff(fromC(event.interaction_class));
        case WEFT_EVENT_NAMES_RESERVED:
        case WEFT_EVENT_NAMES_REFUSED: return reportReservation(event);
        // The overload without a producer is the one that every federate overrides.
        case WEFT_EVENT_DISCOVER:
            return federate_.discoverObjectInstance(fromC(event.discover.instance),
                                                    fromC(event.discover.object_class),
                                                    text(event.discover.name));
        case WEFT_EVENT_REMOVE: return remove(event);
        case WEFT_EVENT_PROVIDE:
            return federate_.provideAttributeValueUpdate(
                fromC(event.provide.instance), setFromC(event.provide.attributes, event.provide.count),
                tag(event.provide.tag));
        case WEFT_EVENT_REGULATION_ENABLED:
            return withTime(event.time,
                            [&](const LogicalTime &time) { federate_.timeRegulationEnabled(time); });
        case WEFT_EVENT_CONSTRAINED_ENABLED:
            return withTime(event.time,
                            [&](const LogicalTime &time) { federate_.timeConstrainedEnabled(time); });
        case WEFT_EVENT_RETRACT: return federate_.requestRetraction(fromC(event.retraction));
        default: return; // this edition has no callback for it, as for a lost federate
        }
    }

    // [6.11, 6.13, 6.15] Calls `callback` with the arguments that choose among a message's three overloads.
    template <class Callback> static void withOrdering(const weft_message_info &message, Callback callback) {
        if (message.time.kind == WEFT_TIME_NONE) return callback();
        withTime(message.time, [&](const LogicalTime &time) {
            if (message.retraction.id == 0)
                callback(time, fromC(message.received_order));
            else
                callback(time, fromC(message.received_order), fromC(message.retraction));
        });
    }

    void reflect(const weft_event &event) {
        const weft_message_info &message = event.message;
        const auto &values = attributes_.fill(event.reflect.values, event.reflect.count);
        withOrdering(message, [&](const auto &...ordering) {
            federate_.reflectAttributeValues(fromC(event.reflect.instance), values, tag(message.tag),
                                             fromC(message.sent_order), fromC(message.transportation),
                                             ordering..., SupplementalReflectInfo(fromC(message.sender)));
        });
    }

    void receive(const weft_event &event) {
        const weft_message_info &message = event.message;
        const auto &values = parameters_.fill(event.interaction.values, event.interaction.count);
        withOrdering(message, [&](const auto &...ordering) {
            federate_.receiveInteraction(fromC(event.interaction.interaction_class), values, tag(message.tag),
                                         fromC(message.sent_order), fromC(message.transportation),
                                         ordering..., SupplementalReceiveInfo(fromC(message.sender)));
        });
    }

    void remove(const weft_event &event) {
        const weft_message_info &message = event.message;
        withOrdering(message, [&](const auto &...ordering) {
            federate_.removeObjectInstance(fromC(event.removed), tag(message.tag), fromC(message.sent_order),
                                           ordering..., SupplementalRemoveInfo(fromC(message.sender)));
        });
    }

    void reportFederations(const weft_event &event) {
        FederationExecutionInformationVector federations;
        for (size_t i = 0; i < event.federations.count; ++i) {
            const weft_federation_info &federation = event.federations.items[i];
            federations.emplace_back(fromC(federation.name), timeName(federation.time_kind));
        }
        federate_.reportFederationExecutions(federations);
    }

    void reportReservation(const weft_event &event) {
        const bool reserved = event.kind == WEFT_EVENT_NAMES_RESERVED;
        if (event.names.multiple) {
            const auto names = setFromC(event.names.items, event.names.count);
            if (reserved)
                federate_.multipleObjectInstanceNameReservationSucceeded(names);
            else
                federate_.multipleObjectInstanceNameReservationFailed(names);
        } else if (reserved) {
            federate_.objectInstanceNameReservationSucceeded(text(event.names.items[0]));
        } else {
            federate_.objectInstanceNameReservationFailed(text(event.names.items[0]));
        }
    }

    const std::wstring &text(const char *utf8) {
        assignWide(text_, utf8 ? utf8 : "");
        return text_;
    }

    const VariableLengthData &tag(weft_bytes bytes) {
        VariableLengthDataFriend::borrow(tag_, bytes);
        return tag_;
    }

    FederateAmbassador &federate_;
    BorrowedValues<AttributeHandle> attributes_;
    BorrowedValues<ParameterHandle> parameters_;
    VariableLengthData tag_;
    std::wstring text_;
};

} // namespace

std::unique_ptr<Listener> newListener(FederateAmbassador &federate) {
    return std::make_unique<Callbacks>(federate);
}

} // namespace weft::ieee1516e
