// An array that is encoded with its length.
#ifndef WEFT_RTI1516E_HLA_VARIABLE_ARRAY_H
#define WEFT_RTI1516E_HLA_VARIABLE_ARRAY_H

#include <RTI/encoding/DataElement.h>

namespace rti1516e {

class HLAvariableArrayImplementation;

// Decoding resizes it. An element given by pointer stays the caller's, and must outlast its use.
class RTI_EXPORT HLAvariableArray : public DataElement {
public:
    explicit HLAvariableArray(DataElement const &prototype);
    HLAvariableArray(HLAvariableArray const &other);
    ~HLAvariableArray() override;
    HLAvariableArray &operator=(HLAvariableArray const &) = delete;

    WEFT_RTI1516E_ELEMENT_OVERRIDES;
    virtual size_t size() const;
    bool isSameTypeAs(DataElement const &other) const override;
    virtual bool hasPrototypeSameTypeAs(DataElement const &element) const;

    virtual void addElement(DataElement const &element);
    virtual void addElementPointer(DataElement *element);
    virtual void set(size_t index, DataElement const &element);
    virtual void setElementPointer(size_t index, DataElement *element);
    virtual DataElement const &get(size_t index) const;
    DataElement const &operator[](size_t index) const;

protected:
    HLAvariableArrayImplementation *_impl;
};

} // namespace rti1516e
#endif
