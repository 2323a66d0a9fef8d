// Where a federate gets its RTIambassador.
#ifndef WEFT_RTI1516E_RTI_AMBASSADOR_FACTORY_H
#define WEFT_RTI1516E_RTI_AMBASSADOR_FACTORY_H

#include <RTI/Exception.h>
#include <vector>

namespace rti1516e {

class RTIambassador;

class RTI_EXPORT RTIambassadorFactory {
public:
    RTIambassadorFactory();
    virtual ~RTIambassadorFactory() noexcept;

    // A process may have any number of ambassadors, and they may outlive the factory.
    OwningPointer<RTIambassador> createRTIambassador();
};

} // namespace rti1516e
#endif
