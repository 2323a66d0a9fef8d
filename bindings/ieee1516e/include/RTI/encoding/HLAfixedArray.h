// An array whose length is part of its type, and is not encoded.
#ifndef WEFT_RTI1516E_HLA_FIXED_ARRAY_H
#define WEFT_RTI1516E_HLA_FIXED_ARRAY_H

#include <RTI/encoding/DataElement.h>

namespace rti1516e {

class HLAfixedArrayImplementation;

// Elements are of the prototype's type. One given by pointer stays the caller's, and must outlast its use.
class RTI_EXPORT HLAfixedArray : public DataElement {
public:
    explicit HLAfixedArray(DataElement const &prototype, size_t length);
    HLAfixedArray(HLAfixedArray const &other);
    ~HLAfixedArray() override;
    HLAfixedArray &operator=(HLAfixedArray const &) = delete;

    WEFT_RTI1516E_ELEMENT_OVERRIDES;
    bool isSameTypeAs(DataElement const &other) const override;

    virtual bool hasPrototypeSameTypeAs(DataElement const &element) const;
    virtual size_t size() const;
    virtual void set(size_t index, DataElement const &element);
    virtual void setElementPointer(size_t index, DataElement *element);
    virtual DataElement const &get(size_t index) const;
    DataElement const &operator[](size_t index) const;

protected:
    HLAfixedArrayImplementation *_impl;
};

} // namespace rti1516e
#endif
