// A region's extent in one dimension.
#ifndef WEFT_RTI1516E_RANGE_BOUNDS_H
#define WEFT_RTI1516E_RANGE_BOUNDS_H

#include <RTI/SpecificConfig.h>

namespace rti1516e {

// Includes the lower bound and excludes the upper.
class RTI_EXPORT RangeBounds {
public:
    RangeBounds();
    RangeBounds(unsigned long lower, unsigned long upper);
    RangeBounds(RangeBounds const &other);
    ~RangeBounds() noexcept;
    RangeBounds &operator=(RangeBounds const &other);

    unsigned long getLowerBound() const;
    unsigned long getUpperBound() const;
    void setLowerBound(unsigned long lower);
    void setUpperBound(unsigned long upper);

private:
    unsigned long _lowerBound, _upperBound;
};

} // namespace rti1516e
#endif
