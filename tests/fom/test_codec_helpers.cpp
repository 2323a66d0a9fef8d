// Random datatypes and values: what the C++ encoding helpers write, the codec reads back.
#include <RTI/VariableLengthData.h>
#include <RTI/encoding/BasicDataElements.h>
#include <RTI/encoding/HLAfixedArray.h>
#include <RTI/encoding/HLAfixedRecord.h>
#include <RTI/encoding/HLAvariableArray.h>
#include <RTI/encoding/HLAvariantRecord.h>

#include <functional>
#include <memory>
#include <random>
#include <string>
#include <vector>

extern "C" {
#include "support.h"
#include "tokens.h"
}

using namespace rti1516e;

namespace {

using Element = std::unique_ptr<DataElement>;

// `make` gives a random value, and adds to the text that it should decode to.
struct Type {
    std::string name;
    std::function<Element(std::string &)> make;

    Element prototype() const {
        std::string unused;
        return make(unused);
    }
};

std::mt19937_64 chance;
std::string definitions;

std::string tag(const std::string &name, const std::string &body) {
    return "<" + name + ">" + body + "</" + name + ">";
}

std::string define(const std::string &kind, const std::string &encoding, const std::string &body) {
    std::string name = "T" + std::to_string(definitions.size());
    definitions +=
        tag("dataTypes", tag(kind + "DataTypes",
                             tag(kind + "Data", tag("name", name) + tag("encoding", encoding) + body)));
    return name;
}

template <class Helper, class Number> Type integer(const char *name) {
    return {name, [](std::string &text) {
                const auto number = static_cast<Number>(chance());
                text += std::to_string(number);
                return Element(new Helper(number));
            }};
}

template <class Helper, class Number> Type real(const char *name) {
    return {name, [](std::string &text) {
                const Number number = static_cast<Number>(static_cast<int32_t>(chance())) / 7;
                char digits[32];
                snprintf(digits, sizeof digits, "%.17g", static_cast<double>(number));
                text += digits;
                return Element(new Helper(number));
            }};
}

template <class Helper, class Text> Type letters(const char *name, const char *mark, const char *hex) {
    return {name, [=](std::string &text) {
                const size_t count = chance() % 6;
                text += mark;
                for (size_t i = 0; i < count; i++) text += hex;
                text += "'";
                return Element(new Helper(Text(count, 'w')));
            }};
}

Type randomLeaf() {
    static const Type leaves[] = {
        integer<HLAinteger16BE, int16_t>("HLAinteger16BE"),
        integer<HLAinteger16LE, int16_t>("HLAinteger16LE"),
        integer<HLAinteger32BE, int32_t>("HLAinteger32BE"),
        integer<HLAinteger32LE, int32_t>("HLAinteger32LE"),
        integer<HLAinteger64BE, int64_t>("HLAinteger64BE"),
        integer<HLAinteger64LE, int64_t>("HLAinteger64LE"),
        real<HLAfloat32BE, float>("HLAfloat32BE"),
        real<HLAfloat32LE, float>("HLAfloat32LE"),
        real<HLAfloat64BE, double>("HLAfloat64BE"),
        real<HLAfloat64LE, double>("HLAfloat64LE"),
        letters<HLAASCIIstring, std::string>("HLAASCIIstring", "a'", "77"),
        letters<HLAunicodeString, std::wstring>("HLAunicodeString", "u'", "0077"),
    };
    return leaves[chance() % WEFT_COUNT_OF(leaves)];
}

Type fixedArray(const Type &element) {
    const size_t count = 1 + chance() % 3;
    return {define("array", "HLAfixedArray",
                   tag("dataType", element.name) + tag("cardinality", std::to_string(count))),
            [=](std::string &text) {
                auto array = std::make_unique<HLAfixedArray>(*element.prototype(), count);
                text += "[";
                for (size_t i = 0; i < count; i++) array->set(i, *element.make(text += " "));
                text += " ]";
                return Element(std::move(array));
            }};
}

Type variableArray(const Type &element) {
    return {
        define("array", "HLAvariableArray", tag("dataType", element.name) + tag("cardinality", "Dynamic")),
        [=](std::string &text) {
            auto array = std::make_unique<HLAvariableArray>(*element.prototype());
            text += "[";
            for (size_t left = chance() % 4; left; left--) array->addElement(*element.make(text += " "));
            text += " ]";
            return Element(std::move(array));
        }};
}

Type fixedRecord(const std::vector<Type> &fields) {
    std::string body;
    for (size_t i = 0; i < fields.size(); i++)
        body += tag("field", tag("name", "f" + std::to_string(i)) + tag("dataType", fields[i].name));
    return {define("fixedRecord", "HLAfixedRecord", body), [=](std::string &text) {
                auto record = std::make_unique<HLAfixedRecord>();
                text += "{";
                for (size_t i = 0; i < fields.size(); i++)
                    record->appendElement(*fields[i].make(text += " f" + std::to_string(i) + "="));
                text += " }";
                return Element(std::move(record));
            }};
}

Type variantRecord(const std::vector<Type> &alternatives) {
    std::string body = tag("discriminant", "d") + tag("dataType", "Pick");
    for (size_t i = 0; i < alternatives.size(); i++)
        body += tag("alternative", tag("enumerator", "P" + std::to_string(i)) +
                                       tag("name", "v" + std::to_string(i)) +
                                       tag("dataType", alternatives[i].name));
    return {define("variantRecord", "HLAvariantRecord", body), [=](std::string &text) {
                auto record = std::make_unique<HLAvariantRecord>(HLAoctet());
                for (size_t i = 0; i < alternatives.size(); i++)
                    record->addVariant(HLAoctet(static_cast<Octet>(i)), *alternatives[i].prototype());
                const size_t pick = chance() % (alternatives.size() + 1);
                const HLAoctet discriminant(static_cast<Octet>(pick));
                text += "{ d=P" + std::to_string(pick);
                if (pick < alternatives.size())
                    record->setVariant(discriminant,
                                       *alternatives[pick].make(text += " v" + std::to_string(pick) + "="));
                else
                    record->setDiscriminant(discriminant);
                text += " }";
                return Element(std::move(record));
            }};
}

Type randomType(int depth) {
    const uint64_t kind = depth ? chance() % 5 : 0;
    if (kind == 0) return randomLeaf();
    if (kind == 1) return fixedArray(randomType(depth - 1));
    if (kind == 2) return variableArray(randomType(depth - 1));
    std::vector<Type> parts(1 + chance() % 3);
    for (Type &part : parts) part = randomType(depth - 1);
    return kind == 3 ? fixedRecord(parts) : variantRecord(parts);
}

void readsWhatTheHelpersWrite(void **) {
    for (unsigned seed = 1; seed <= 500; seed++) {
        chance.seed(seed);
        definitions = ENUMERATION("Pick", ENUMERATOR("P0", "0") ENUMERATOR("P1", "1") ENUMERATOR("P2", "2")
                                              ENUMERATOR("P3", "3"));
        const Type type = randomType(4);
        const std::string module =
            "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2010'>" + definitions + "</objectModel>";
        const char *const texts[] = {module.c_str(), nullptr};
        fixture set = merged(texts);
        weft_codec *codec;
        assert_int_equal(weft_codec_new(set.fom, &codec), WEFT_OK);
        std::string expected;
        const VariableLengthData bytes = type.make(expected)->encode();
        const char *name = type.name.c_str(),
                   *text = decoded_text(codec, set.fom, name, {bytes.data(), bytes.size()});
        if (expected != text) fail_msg("seed %u: %s, not %s", seed, text, expected.c_str());
        for (size_t size = 0; size < bytes.size(); size += 1 + size / 8)
            assert_string_equal(decoded_text(codec, set.fom, name, {bytes.data(), size}), "misfit");
        weft_codec_free(codec);
        release(&set);
    }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(readsWhatTheHelpersWrite)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
