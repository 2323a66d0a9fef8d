// A value that encodes itself by the rules of IEEE 1516.2.
#ifndef WEFT_RTI1516E_DATA_ELEMENT_H
#define WEFT_RTI1516E_DATA_ELEMENT_H

#include <RTI/VariableLengthData.h>
#include <RTI/encoding/EncodingExceptions.h>

namespace rti1516e {

// Every failure is an EncoderException. In a buffer, an element starts on its octet boundary, counted from
// the start of the buffer, and has no padding after it.
class RTI_EXPORT DataElement {
public:
    virtual ~DataElement() = 0;

    // The copy has memory of its own, even if this element uses the caller's.
    virtual OwningPointer<DataElement> clone() const = 0;

    virtual VariableLengthData encode() const = 0;
    virtual void encode(VariableLengthData &encoded) const = 0;
    // Appends to the buffer.
    virtual void encodeInto(std::vector<Octet> &buffer) const = 0;
    // Ignores bytes after the element.
    virtual void decode(VariableLengthData const &encoded) = 0;
    // Returns the index that follows the element.
    virtual size_t decodeFrom(std::vector<Octet> const &buffer, size_t index) = 0;

    virtual size_t getEncodedLength() const = 0;
    virtual unsigned int getOctetBoundary() const = 0;
    virtual bool isSameTypeAs(DataElement const &other) const;
    // Equal for equal encodings.
    virtual Integer64 hash() const;
};

// Declares what every element of the standard overrides.
#define WEFT_RTI1516E_ELEMENT_OVERRIDES                                                                      \
    OwningPointer<DataElement> clone() const override;                                                       \
    VariableLengthData encode() const override;                                                              \
    void encode(VariableLengthData &encoded) const override;                                                 \
    void encodeInto(std::vector<Octet> &buffer) const override;                                              \
    void decode(VariableLengthData const &encoded) override;                                                 \
    size_t decodeFrom(std::vector<Octet> const &buffer, size_t index) override;                              \
    size_t getEncodedLength() const override;                                                                \
    unsigned int getOctetBoundary() const override

} // namespace rti1516e
#endif
