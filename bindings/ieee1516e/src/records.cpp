// The API's plain records.
#include <RTI/RangeBounds.h>
#include <RTI/Typedefs.h>

namespace rti1516e {

RangeBounds::RangeBounds() : RangeBounds(0, 0) {}
RangeBounds::RangeBounds(unsigned long lower, unsigned long upper) : _lowerBound(lower), _upperBound(upper) {}
RangeBounds::RangeBounds(RangeBounds const &) = default;
RangeBounds::~RangeBounds() noexcept = default;
RangeBounds &RangeBounds::operator=(RangeBounds const &) = default;
unsigned long RangeBounds::getLowerBound() const { return _lowerBound; }
unsigned long RangeBounds::getUpperBound() const { return _upperBound; }
void RangeBounds::setLowerBound(unsigned long lower) { _lowerBound = lower; }
void RangeBounds::setUpperBound(unsigned long upper) { _upperBound = upper; }

FederateRestoreStatus::FederateRestoreStatus(FederateHandle const &before, FederateHandle const &after,
                                             RestoreStatus progress)
    : preRestoreHandle(before), postRestoreHandle(after), status(progress) {}

FederationExecutionInformation::FederationExecutionInformation(std::wstring const &federation,
                                                               std::wstring const &timeName)
    : federationExecutionName(federation), logicalTimeImplementationName(timeName) {}

#define DEFINE_MESSAGE_ORIGIN(Name)                                                                          \
    Name::Name() = default;                                                                                  \
    Name::Name(FederateHandle const &producer) : hasProducingFederate(true), producingFederate(producer) {}  \
    Name::Name(RegionHandleSet const &regions) : hasSentRegions(true), sentRegions(regions) {}               \
    Name::Name(FederateHandle const &producer, RegionHandleSet const &regions)                               \
        : hasProducingFederate(true), hasSentRegions(true), producingFederate(producer),                     \
          sentRegions(regions) {}
DEFINE_MESSAGE_ORIGIN(SupplementalReflectInfo)
DEFINE_MESSAGE_ORIGIN(SupplementalReceiveInfo)

SupplementalRemoveInfo::SupplementalRemoveInfo() = default;
SupplementalRemoveInfo::SupplementalRemoveInfo(FederateHandle const &producer)
    : hasProducingFederate(true), producingFederate(producer) {}

} // namespace rti1516e
