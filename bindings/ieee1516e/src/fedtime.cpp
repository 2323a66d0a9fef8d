// All of libfedtime1516e. It depends on librti1516e and not the reverse, so they link in either order.
#include <RTI/LogicalTimeFactory.h>

namespace rti1516e {

OwningPointer<LogicalTimeFactory>
LogicalTimeFactoryFactory::makeLogicalTimeFactory(std::wstring const &name) {
    return HLAlogicalTimeFactoryFactory::makeLogicalTimeFactory(name);
}

} // namespace rti1516e
