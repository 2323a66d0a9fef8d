// A discriminant, followed by the variant that it selects, if any.
#ifndef WEFT_RTI1516E_HLA_VARIANT_RECORD_H
#define WEFT_RTI1516E_HLA_VARIANT_RECORD_H

#include <RTI/encoding/DataElement.h>

namespace rti1516e {

class HLAvariantRecordImplementation;

// Adding or setting a variant selects it. One given by pointer stays the caller's, and must outlast its use.
class RTI_EXPORT HLAvariantRecord : public DataElement {
public:
    explicit HLAvariantRecord(DataElement const &discriminantPrototype);
    HLAvariantRecord(HLAvariantRecord const &other);
    ~HLAvariantRecord() override;
    HLAvariantRecord &operator=(HLAvariantRecord const &) = delete;

    WEFT_RTI1516E_ELEMENT_OVERRIDES;
    bool isSameTypeAs(DataElement const &other) const override;
    virtual bool isSameTypeAs(DataElement const &discriminant, DataElement const &variant) const;
    virtual bool hasMatchingDiscriminantTypeAs(DataElement const &discriminant) const;

    virtual void addVariant(DataElement const &discriminant, DataElement const &variant);
    virtual void addVariantPointer(DataElement const &discriminant, DataElement *variant);
    virtual void setDiscriminant(DataElement const &discriminant);
    virtual void setVariant(DataElement const &discriminant, DataElement const &variant);
    virtual void setVariantPointer(DataElement const &discriminant, DataElement *variant);
    virtual DataElement const &getDiscriminant() const;
    // Throws if the discriminant selects none.
    virtual DataElement const &getVariant() const;

protected:
    HLAvariantRecordImplementation *_impl;
};

} // namespace rti1516e
#endif
