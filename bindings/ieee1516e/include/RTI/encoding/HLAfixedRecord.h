// A sequence of fields, each of its own type.
#ifndef WEFT_RTI1516E_HLA_FIXED_RECORD_H
#define WEFT_RTI1516E_HLA_FIXED_RECORD_H

#include <RTI/encoding/DataElement.h>

namespace rti1516e {

class HLAfixedRecordImplementation;

// A field keeps its first type. One given by pointer stays the caller's, and must outlast its use.
class RTI_EXPORT HLAfixedRecord : public DataElement {
public:
    HLAfixedRecord();
    HLAfixedRecord(HLAfixedRecord const &other);
    ~HLAfixedRecord() override;
    HLAfixedRecord &operator=(HLAfixedRecord const &) = delete;

    WEFT_RTI1516E_ELEMENT_OVERRIDES;
    bool isSameTypeAs(DataElement const &other) const override;
    virtual bool hasElementSameTypeAs(size_t index, DataElement const &field) const;
    virtual size_t size() const;

    virtual void appendElement(DataElement const &field);
    virtual void appendElementPointer(DataElement *field);
    virtual void set(size_t index, DataElement const &field);
    virtual void setElementPointer(size_t index, DataElement *field);
    virtual DataElement const &get(size_t index) const;
    DataElement const &operator[](size_t index) const;

protected:
    HLAfixedRecordImplementation *_impl;
};

} // namespace rti1516e
#endif
