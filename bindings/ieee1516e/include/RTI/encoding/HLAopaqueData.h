// Bytes that are encoded with their count.
#ifndef WEFT_RTI1516E_HLA_OPAQUE_DATA_H
#define WEFT_RTI1516E_HLA_OPAQUE_DATA_H

#include <RTI/encoding/DataElement.h>

namespace rti1516e {

class HLAopaqueDataImplementation;

// Holds its own bytes, or uses the caller's buffer at *external, and then refuses more than fit in it.
class RTI_EXPORT HLAopaqueData : public DataElement {
public:
    HLAopaqueData();
    HLAopaqueData(Octet const *bytes, size_t size);
    HLAopaqueData(Octet **external, size_t capacity, size_t size);
    HLAopaqueData(HLAopaqueData const &other);
    ~HLAopaqueData() override;
    HLAopaqueData &operator=(HLAopaqueData const &) = delete;

    WEFT_RTI1516E_ELEMENT_OVERRIDES;

    virtual size_t bufferLength() const;
    virtual size_t dataLength() const;
    virtual void setDataPointer(Octet **external, size_t capacity, size_t size);
    virtual void set(Octet const *bytes, size_t size);
    virtual Octet const *get() const;
    operator Octet const *() const;

protected:
    HLAopaqueDataImplementation *_impl;
};

} // namespace rti1516e
#endif
