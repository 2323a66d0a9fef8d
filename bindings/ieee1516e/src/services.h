// The calls that the table of services marks "via binding", less those in sending.h.
#pragma once

#include "common/connection.h"
#include "convert.h"

#include <RTI/FederateAmbassador.h>
#include <RTI/LogicalTimeFactory.h>

namespace weft::ieee1516e::services {

using Text = const std::wstring &;
using TextList = const std::vector<std::wstring> &;

void connect(Connection &connection, FederateAmbassador &federate, CallbackModel model, Text settings);
inline void disconnect(Connection &connection) { connection.disconnect(); }
inline bool evokeCallback(Connection &connection, double minSeconds) {
    return connection.evokeOne(minSeconds);
}
inline bool evokeMultipleCallbacks(Connection &connection, double minSeconds, double maxSeconds) {
    return connection.evokeMany(minSeconds, maxSeconds);
}

void createFederationExecution(const Call &rti, Text federation, Text module, Text timeName);
void createFederationExecution(const Call &rti, Text federation, TextList modules, Text timeName);
void createFederationExecutionWithMIM(const Call &rti, Text federation, TextList modules, Text mim,
                                      Text timeName);
FederateHandle joinFederationExecution(const Call &rti, Text type, Text federation, TextList modules);
FederateHandle joinFederationExecution(const Call &rti, Text name, Text type, Text federation,
                                       TextList modules);
void registerFederationSynchronizationPoint(const Call &rti, Text label, const VariableLengthData &tag,
                                            const FederateHandleSet &members = {});

void subscribeObjectClassAttributes(const Call &rti, const ObjectClassHandle &objectClass,
                                    const AttributeHandleSet &attributes, bool active, Text rate);
void subscribeInteractionClass(const Call &rti, const InteractionClassHandle &interactionClass, bool active);
void subscribeObjectClassAttributesWithRegions(const Call &rti, const ObjectClassHandle &objectClass,
                                               const AttributeHandleSetRegionHandleSetPairVector &regions,
                                               bool active, Text rate);
void subscribeInteractionClassWithRegions(const Call &rti, const InteractionClassHandle &interactionClass,
                                          const RegionHandleSet &regions, bool active);

void attributeOwnershipDivestitureIfWanted(const Call &rti, const ObjectInstanceHandle &instance,
                                           const AttributeHandleSet &attributes,
                                           AttributeHandleSet &divested);
void queryAttributeOwnership(const Call &rti, const ObjectInstanceHandle &instance,
                             const AttributeHandle &attribute);

bool queryGALT(const Call &rti, LogicalTime &time);
bool queryLITS(const Call &rti, LogicalTime &time);
void queryLogicalTime(const Call &rti, LogicalTime &time);
void queryLookahead(const Call &rti, LogicalTimeInterval &lookahead);
OwningPointer<LogicalTimeFactory> getTimeFactory(const Call &rti);

DimensionHandleSet getAvailableDimensionsForClassAttribute(const Call &rti,
                                                           const ObjectClassHandle &objectClass,
                                                           const AttributeHandle &attribute);
DimensionHandleSet getAvailableDimensionsForInteractionClass(const Call &rti,
                                                             const InteractionClassHandle &interactionClass);
DimensionHandleSet getDimensionHandleSet(const Call &rti, const RegionHandle &region);

} // namespace weft::ieee1516e::services
