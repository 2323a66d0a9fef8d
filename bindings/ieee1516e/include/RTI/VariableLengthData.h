// The bytes of an attribute, a parameter or a tag.
#ifndef WEFT_RTI1516E_VARIABLE_LENGTH_DATA_H
#define WEFT_RTI1516E_VARIABLE_LENGTH_DATA_H

#include <RTI/SpecificConfig.h>
#include <stddef.h>

namespace rti1516e {

class VariableLengthDataImplementation;
typedef void (*VariableLengthDataDeleteFunction)(void *data);

// A copy always owns its bytes, and may share them with other copies, so never write through data().
class RTI_EXPORT VariableLengthData {
public:
    VariableLengthData();
    VariableLengthData(void const *bytes, size_t size);
    VariableLengthData(VariableLengthData const &other);
    ~VariableLengthData();
    VariableLengthData &operator=(VariableLengthData const &other);
    // Not noexcept: bytes that `other` borrowed or took are copied.
    // NOLINTNEXTLINE(performance-noexcept-move-constructor)
    VariableLengthData &operator=(VariableLengthData &&other);

    // Holds until this object is changed or destroyed.
    void const *data() const;
    size_t size() const;

    // Copies the bytes.
    void setData(void const *bytes, size_t size);
    // Borrows the bytes, which must last until this object is changed or destroyed.
    void setDataPointer(void *bytes, size_t size);
    // Takes the bytes, and frees them with `release`, or else as an array of char.
    void takeDataPointer(void *bytes, size_t size, VariableLengthDataDeleteFunction release = nullptr);

private:
    friend class VariableLengthDataFriend;
    VariableLengthDataImplementation *_impl;
};

} // namespace rti1516e
#endif
