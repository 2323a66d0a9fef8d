// The collections and records that services and callbacks take.
#ifndef WEFT_RTI1516E_TYPEDEFS_H
#define WEFT_RTI1516E_TYPEDEFS_H

#include <RTI/Enums.h>
#include <RTI/Handle.h>
#include <map>
#include <set>
#include <vector>

namespace rti1516e {

using FederateHandleSet = std::set<FederateHandle>;
using AttributeHandleSet = std::set<AttributeHandle>;
using ParameterHandleSet = std::set<ParameterHandle>;
using DimensionHandleSet = std::set<DimensionHandle>;
using RegionHandleSet = std::set<RegionHandle>;

using AttributeHandleValueMap = std::map<AttributeHandle, VariableLengthData>;
using ParameterHandleValueMap = std::map<ParameterHandle, VariableLengthData>;

using AttributeHandleSetRegionHandleSetPair = std::pair<AttributeHandleSet, RegionHandleSet>;
using AttributeHandleSetRegionHandleSetPairVector = std::vector<AttributeHandleSetRegionHandleSetPair>;

using FederateHandleSaveStatusPair = std::pair<FederateHandle, SaveStatus>;
using FederateHandleSaveStatusPairVector = std::vector<FederateHandleSaveStatusPair>;

class RTI_EXPORT FederateRestoreStatus {
public:
    FederateRestoreStatus(FederateHandle const &before, FederateHandle const &after, RestoreStatus progress);

    FederateHandle preRestoreHandle, postRestoreHandle;
    RestoreStatus status;
};
using FederateRestoreStatusVector = std::vector<FederateRestoreStatus>;

class RTI_EXPORT FederationExecutionInformation {
public:
    FederationExecutionInformation(std::wstring const &federation, std::wstring const &timeName);

    std::wstring federationExecutionName, logicalTimeImplementationName;
};
using FederationExecutionInformationVector = std::vector<FederationExecutionInformation>;

// Where a reflection or an interaction came from. A member counts only if its flag is set.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a class's name.
#define WEFT_RTI1516E_MESSAGE_ORIGIN(Name)                                                                   \
    class RTI_EXPORT Name {                                                                                  \
    public:                                                                                                  \
        Name();                                                                                              \
        Name(FederateHandle const &producer);                                                                \
        Name(RegionHandleSet const &regions);                                                                \
        Name(FederateHandle const &producer, RegionHandleSet const &regions);                                \
                                                                                                             \
        bool hasProducingFederate = false, hasSentRegions = false;                                           \
        FederateHandle producingFederate;                                                                    \
        RegionHandleSet sentRegions;                                                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)
WEFT_RTI1516E_MESSAGE_ORIGIN(SupplementalReflectInfo);
WEFT_RTI1516E_MESSAGE_ORIGIN(SupplementalReceiveInfo);
#undef WEFT_RTI1516E_MESSAGE_ORIGIN

class RTI_EXPORT SupplementalRemoveInfo {
public:
    SupplementalRemoveInfo();
    SupplementalRemoveInfo(FederateHandle const &producer);

    bool hasProducingFederate = false;
    FederateHandle producingFederate;
};

} // namespace rti1516e
#endif
