// Delivers the C API's events to a FederateAmbassador.
#pragma once

#include "common/connection.h"

#include <RTI/FederateAmbassador.h>

namespace weft::ieee1516e {

std::unique_ptr<Listener> newListener(Connection &connection, rti1516e::FederateAmbassador &federate);

} // namespace weft::ieee1516e
