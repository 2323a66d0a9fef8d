// A distance between logical times, such as a lookahead.
#ifndef WEFT_RTI1516E_LOGICAL_TIME_INTERVAL_H
#define WEFT_RTI1516E_LOGICAL_TIME_INTERVAL_H

#include <RTI/TimeMembers.h>

namespace rti1516e {

class LogicalTime;

// An operand of another implementation raises InvalidLogicalTimeInterval or InvalidLogicalTime, and a result
// that is negative or too large raises IllegalTimeArithmetic.
class RTI_EXPORT LogicalTimeInterval {
public:
    LogicalTimeInterval() = default;
    LogicalTimeInterval(LogicalTimeInterval const &) = default;
    virtual ~LogicalTimeInterval() noexcept = 0;

    virtual void setZero() = 0;
    virtual bool isZero() const = 0;
    virtual void setEpsilon() = 0;
    virtual bool isEpsilon() const = 0;

    virtual LogicalTimeInterval &operator=(LogicalTimeInterval const &other) = 0;
    virtual LogicalTimeInterval &operator+=(LogicalTimeInterval const &other) = 0;
    virtual LogicalTimeInterval &operator-=(LogicalTimeInterval const &other) = 0;
    WEFT_RTI1516E_TIME_COMPARISONS(LogicalTimeInterval, = 0);
    virtual void setToDifference(LogicalTime const &later, LogicalTime const &earlier) = 0;
    WEFT_RTI1516E_TIME_ENCODING(= 0);
};

RTI_EXPORT std::wostream &operator<<(std::wostream &stream, LogicalTimeInterval const &interval);

} // namespace rti1516e
#endif
