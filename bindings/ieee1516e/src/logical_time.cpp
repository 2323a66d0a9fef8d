// The interfaces of logical time, and the choice among their implementations.
#include <RTI/time/HLAfloat64TimeFactory.h>
#include <RTI/time/HLAinteger64TimeFactory.h>

#include <ostream>

namespace rti1516e {

LogicalTime::~LogicalTime() noexcept = default;
LogicalTimeInterval::~LogicalTimeInterval() noexcept = default;
LogicalTimeFactory::~LogicalTimeFactory() noexcept = default;

// Pure, but the implicit assignment of a federate's own time class calls them.
LogicalTime &LogicalTime::operator=(LogicalTime const &) = default;
LogicalTimeInterval &LogicalTimeInterval::operator=(LogicalTimeInterval const &) = default;

std::wostream &operator<<(std::wostream &stream, LogicalTime const &time) {
    return stream << time.toString();
}

std::wostream &operator<<(std::wostream &stream, LogicalTimeInterval const &interval) {
    return stream << interval.toString();
}

OwningPointer<LogicalTimeFactory>
HLAlogicalTimeFactoryFactory::makeLogicalTimeFactory(std::wstring const &name) {
    if (name.empty() || name == HLAfloat64TimeName)
        return OwningPointer<LogicalTimeFactory>(new HLAfloat64TimeFactory);
    if (name == HLAinteger64TimeName) return OwningPointer<LogicalTimeFactory>(new HLAinteger64TimeFactory);
    return OwningPointer<LogicalTimeFactory>();
}

} // namespace rti1516e
