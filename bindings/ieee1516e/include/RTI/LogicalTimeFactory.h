// Makes times and intervals without naming their implementation.
#ifndef WEFT_RTI1516E_LOGICAL_TIME_FACTORY_H
#define WEFT_RTI1516E_LOGICAL_TIME_FACTORY_H

#include <RTI/Exception.h>

namespace rti1516e {

class LogicalTime;
class LogicalTimeInterval;
class VariableLengthData;

class RTI_EXPORT LogicalTimeFactory {
public:
    virtual ~LogicalTimeFactory() noexcept = 0;

    virtual OwningPointer<LogicalTime> makeInitial() = 0;
    virtual OwningPointer<LogicalTime> makeFinal() = 0;
    virtual OwningPointer<LogicalTimeInterval> makeZero() = 0;
    virtual OwningPointer<LogicalTimeInterval> makeEpsilon() = 0;

    // These throw CouldNotDecode.
    virtual OwningPointer<LogicalTime> decodeLogicalTime(VariableLengthData const &encoded) = 0;
    virtual OwningPointer<LogicalTime> decodeLogicalTime(void *buffer, size_t size) = 0;
    virtual OwningPointer<LogicalTimeInterval>
    decodeLogicalTimeInterval(VariableLengthData const &encoded) = 0;
    virtual OwningPointer<LogicalTimeInterval> decodeLogicalTimeInterval(void *buffer, size_t size) = 0;

    virtual std::wstring getName() const = 0;
};

class RTI_EXPORT HLAlogicalTimeFactoryFactory {
public:
    // Knows HLAfloat64Time, which the empty name also gives, and HLAinteger64Time. Other names give null.
    static OwningPointer<LogicalTimeFactory> makeLogicalTimeFactory(std::wstring const &name);
};

// The entry point of libfedtime1516e, which knows the same names.
class RTI_EXPORT_FEDTIME LogicalTimeFactoryFactory {
public:
    static OwningPointer<LogicalTimeFactory> makeLogicalTimeFactory(std::wstring const &name);
};

} // namespace rti1516e
#endif
