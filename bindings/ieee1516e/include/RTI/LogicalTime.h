// A point on a federation's time axis.
#ifndef WEFT_RTI1516E_LOGICAL_TIME_H
#define WEFT_RTI1516E_LOGICAL_TIME_H

#include <RTI/TimeMembers.h>

namespace rti1516e {

class LogicalTimeInterval;

// An operand of another implementation raises InvalidLogicalTime or InvalidLogicalTimeInterval, and a result
// before the initial time or after the final one raises IllegalTimeArithmetic.
class RTI_EXPORT LogicalTime {
public:
    LogicalTime() = default;
    LogicalTime(LogicalTime const &) = default;
    virtual ~LogicalTime() noexcept = 0;

    virtual void setInitial() = 0;
    virtual bool isInitial() const = 0;
    virtual void setFinal() = 0;
    virtual bool isFinal() const = 0;

    virtual LogicalTime &operator=(LogicalTime const &other) = 0;
    virtual LogicalTime &operator+=(LogicalTimeInterval const &interval) = 0;
    virtual LogicalTime &operator-=(LogicalTimeInterval const &interval) = 0;
    WEFT_RTI1516E_TIME_COMPARISONS(LogicalTime, = 0);
    WEFT_RTI1516E_TIME_ENCODING(= 0);
};

RTI_EXPORT std::wostream &operator<<(std::wostream &stream, LogicalTime const &time);

} // namespace rti1516e
#endif
