#include "encoding/elements.h"

#include <RTI/encoding/HLAvariantRecord.h>

#include <map>

namespace rti1516e {

using namespace weft::ieee1516e;

class HLAvariantRecordImplementation {
public:
    explicit HLAvariantRecordImplementation(const DataElement &prototype) : discriminant(prototype) {}
    HLAvariantRecordImplementation(const HLAvariantRecordImplementation &other)
        : discriminant(other.discriminant), variants(other.variants) {
        followDiscriminant();
    }

    // Variants are filed under their discriminant's encoding, which unlike its hash cannot collide.
    Buffer keyOf(const DataElement &value) const {
        Buffer key;
        requireSameType(*discriminant, value).encodeInto(key);
        return key;
    }

    ElementSlot &variantOf(const DataElement &value) {
        const auto found = variants.find(keyOf(value));
        if (found == variants.end()) throw EncoderException(L"the discriminant has no variant");
        return found->second;
    }

    void add(const DataElement &value, ElementSlot variant) {
        if (!variants.emplace(keyOf(value), std::move(variant)).second)
            throw EncoderException(L"the discriminant already has a variant");
        select(value);
    }

    void select(const DataElement &value) {
        discriminant.assign(value);
        followDiscriminant();
    }

    void followDiscriminant() {
        selectedKey_.clear();
        discriminant->encodeInto(selectedKey_);
        const auto found = variants.find(selectedKey_);
        selected = found == variants.end() ? nullptr : &found->second;
    }

    // IEEE 1516.2 starts every variant on the largest boundary of any of them.
    unsigned variantBoundary() const {
        unsigned boundary = 1;
        for (const auto &entry : variants) boundary = std::max(boundary, entry.second->getOctetBoundary());
        return boundary;
    }

    ElementSlot discriminant;
    std::map<Buffer, ElementSlot> variants;
    const ElementSlot *selected = nullptr;

private:
    Buffer selectedKey_;
};

HLAvariantRecord::HLAvariantRecord(DataElement const &discriminantPrototype)
    : _impl(new HLAvariantRecordImplementation(discriminantPrototype)) {}
HLAvariantRecord::HLAvariantRecord(HLAvariantRecord const &other)
    : _impl(new HLAvariantRecordImplementation(*other._impl)) {}
HLAvariantRecord::~HLAvariantRecord() { delete _impl; }

void HLAvariantRecord::encodeInto(Buffer &buffer) const {
    padFor(*this, buffer);
    _impl->discriminant->encodeInto(buffer);
    if (!_impl->selected) return;
    extend(buffer, _impl->variantBoundary());
    (*_impl->selected)->encodeInto(buffer);
}

size_t HLAvariantRecord::decodeFrom(Buffer const &buffer, size_t index) {
    const size_t next = _impl->discriminant->decodeFrom(buffer, skipPaddingFor(*this, buffer, index));
    _impl->followDiscriminant();
    if (!_impl->selected) return next;
    return (*_impl->selected)->decodeFrom(buffer, Reader(buffer, next, _impl->variantBoundary()).index());
}

size_t HLAvariantRecord::getEncodedLength() const {
    const size_t length = _impl->discriminant->getEncodedLength();
    return _impl->selected
               ? aligned(length, _impl->variantBoundary()) + (*_impl->selected)->getEncodedLength()
               : length;
}

unsigned int HLAvariantRecord::getOctetBoundary() const {
    return std::max(_impl->discriminant->getOctetBoundary(), _impl->variantBoundary());
}

bool HLAvariantRecord::isSameTypeAs(DataElement const &other) const {
    const auto *record = dynamic_cast<const HLAvariantRecord *>(&other);
    if (!record || !hasMatchingDiscriminantTypeAs(*record->_impl->discriminant)) return false;
    const auto &mine = _impl->variants, &theirs = record->_impl->variants;
    return std::equal(
        mine.begin(), mine.end(), theirs.begin(), theirs.end(),
        [](const auto &a, const auto &b) { return a.first == b.first && a.second->isSameTypeAs(*b.second); });
}

bool HLAvariantRecord::isSameTypeAs(DataElement const &discriminant, DataElement const &variant) const {
    return _impl->variantOf(discriminant)->isSameTypeAs(variant);
}

bool HLAvariantRecord::hasMatchingDiscriminantTypeAs(DataElement const &discriminant) const {
    return _impl->discriminant->isSameTypeAs(discriminant);
}

void HLAvariantRecord::addVariant(DataElement const &discriminant, DataElement const &variant) {
    _impl->add(discriminant, ElementSlot(variant));
}

void HLAvariantRecord::addVariantPointer(DataElement const &discriminant, DataElement *variant) {
    _impl->add(discriminant, ElementSlot(variant));
}

void HLAvariantRecord::setDiscriminant(DataElement const &discriminant) { _impl->select(discriminant); }

void HLAvariantRecord::setVariant(DataElement const &discriminant, DataElement const &variant) {
    _impl->variantOf(discriminant).assign(variant);
    _impl->select(discriminant);
}

void HLAvariantRecord::setVariantPointer(DataElement const &discriminant, DataElement *variant) {
    _impl->variantOf(discriminant).pointAt(variant);
    _impl->select(discriminant);
}

DataElement const &HLAvariantRecord::getDiscriminant() const { return *_impl->discriminant; }

DataElement const &HLAvariantRecord::getVariant() const {
    if (!_impl->selected) throw EncoderException(L"the discriminant has no variant");
    return **_impl->selected;
}

} // namespace rti1516e
