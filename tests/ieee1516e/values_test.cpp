// VariableLengthData, handles, exceptions and the plain records.
#include <RTI/RTI1516.h>

#include <sstream>

#include "check.h"

namespace {

void copies_outlive_and_ignore_changes_to_the_original(void **) {
    char bytes[] = "abc";
    auto original = std::make_unique<VariableLengthData>(bytes, 3);
    bytes[0] = 'x';
    const VariableLengthData copy = *original;
    VariableLengthData assigned;
    assigned = *original;
    assert_ptr_equal(copy.data(), original->data());
    assert_ptr_equal(assigned.data(), original->data());
    original->setData("other", 5);
    assert_holds(*original, "other");
    original.reset();
    assert_holds(copy, "abc");
    assert_holds(assigned, "abc");
}

void empty_values_have_no_bytes(void **) {
    VariableLengthData value("abc", 3);
    value = VariableLengthData();
    assert_int_equal(value.size(), 0);
    assert_int_equal(VariableLengthData(nullptr, 0).size(), 0);
    assert_int_equal(VariableLengthData("abc", 0).size(), 0);
}

void borrowed_bytes_are_seen_but_copies_own_theirs(void **) {
    char bytes[] = "abc";
    VariableLengthData borrower, assigned, moved;
    borrower.setDataPointer(bytes, 3);
    assert_ptr_equal(borrower.data(), bytes);
    const VariableLengthData copy = borrower;
    assigned = borrower;
    bytes[0] = 'x';
    assert_holds(borrower, "xbc");
    moved = std::move(borrower);
    bytes[1] = 'y';
    assert_holds(copy, "abc");
    assert_holds(assigned, "abc");
    assert_holds(moved, "xbc");
}

void new_data_leaves_borrowed_bytes_alone(void **) {
    char bytes[] = "abc";
    VariableLengthData value;
    value.setDataPointer(bytes, 3);
    value.setData("xyz", 3);
    value.setDataPointer(bytes, 3);
    value = bytesOf("uvw");
    assert_string_equal(bytes, "abc");
    assert_holds(value, "uvw");
}

void taken_bytes_are_freed_once(void **) {
    static int releases;
    const auto release = [](void *) { ++releases; };
    char bytes[] = "abc";
    VariableLengthData copy;
    {
        VariableLengthData taker;
        taker.takeDataPointer(bytes, 2, release);
        taker.takeDataPointer(bytes, 3, release);
        assert_ptr_equal(taker.data(), bytes);
        copy = taker;
        assert_int_equal(releases, 0);
    }
    assert_int_equal(releases, 1);
    bytes[0] = 'x';
    assert_holds(copy, "abc");
    copy.takeDataPointer(bytes, 3, release);
    copy.takeDataPointer(new char[2]{'h', 'i'}, 2);
    assert_int_equal(releases, 2);
    assert_holds(copy, "hi");
}

void a_value_can_be_set_from_itself(void **) {
    VariableLengthData value("abcdef", 6);
    const VariableLengthData &same = value;
    value = same;
    value.setData(static_cast<const char *>(value.data()) + 2, 3);
    assert_holds(value, "cde");
}

void sizes_around_every_block_size_keep_their_bytes(void **) {
    for (int round = 0; round < 2; ++round) {
        std::vector<std::pair<std::string, VariableLengthData>> values;
        for (size_t power = 2; power <= 1 << 20; power *= 2) {
            for (const size_t size : {power - 1, power, power + 1}) {
                const std::string text(size, static_cast<char>(values.size() + round));
                values.emplace_back(text, bytesOf(text));
            }
        }
        for (const auto &[text, value] : values) assert_true(textOf(value) == text);
    }
}

// Opens the constructor that an RTI uses.
template <class Handle> struct Decoded : Handle {
    explicit Decoded(const char *hex) : Handle(fromHex(hex)) {}
};

template <class Handle> void checkHandles(const char *lowHex, const char *highHex) {
    const Handle invalid, low = Decoded<Handle>(lowHex), high = Decoded<Handle>(highHex);
    Handle copy;
    assert_true(!invalid.isValid() && low.isValid() && copy == invalid);
    copy = high;
    assert_true(copy == high && copy.hash() == high.hash() && low.hash() != high.hash());
    assert_true(low != high && low < high && !(high < low) && !(copy < high));
    assert_bytes(high.encode(), highHex);

    char buffer[16];
    assert_int_equal(low.encode(buffer, sizeof buffer), low.encodedLength());
    assert_bytes(VariableLengthData(buffer, low.encodedLength()), lowHex);
    assert_throws(CouldNotEncode, low.encode(buffer, low.encodedLength() - 1));
}

void handles_compare_and_encode(void **) {
    checkHandles<AttributeHandle>("00000004 00000102", "00000004 fffffffe");
    checkHandles<ObjectInstanceHandle>("00000008 0000000000000102", "00000008 ff00000000000001");
}

void handles_and_exceptions_print(void **) {
    std::wostringstream stream;
    stream << Decoded<FederateHandle>("00000004 00000102") << RegionHandle() << NameNotFound(L"why");
    assert_wide_equal(stream.str(), L"FederateHandle(258)RegionHandle(invalid)why");
}

void records_hold_what_they_are_given(void **) {
    const FederateHandle federate = Decoded<FederateHandle>("00000004 00000007");
    const RegionHandleSet regions{RegionHandle()};
    const SupplementalReflectInfo none, both(federate, regions);
    const SupplementalReceiveInfo producer(federate), sent(regions);
    assert_true(!none.hasProducingFederate && !none.hasSentRegions &&
                !SupplementalRemoveInfo().hasProducingFederate);
    assert_true(both.hasProducingFederate && both.hasSentRegions && both.sentRegions == regions);
    assert_true(producer.hasProducingFederate && !producer.hasSentRegions &&
                producer.producingFederate == federate);
    assert_true(sent.hasSentRegions && !sent.hasProducingFederate);
    const FederateRestoreStatus status(federate, FederateHandle(), FEDERATE_RESTORING);
    assert_true(status.preRestoreHandle == federate && !status.postRestoreHandle.isValid());

    RangeBounds bounds;
    bounds = RangeBounds(2, 5);
    bounds.setUpperBound(9);
    assert_true(bounds.getLowerBound() == 2 && bounds.getUpperBound() == 9);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(copies_outlive_and_ignore_changes_to_the_original),
        cmocka_unit_test(empty_values_have_no_bytes),
        cmocka_unit_test(borrowed_bytes_are_seen_but_copies_own_theirs),
        cmocka_unit_test(new_data_leaves_borrowed_bytes_alone),
        cmocka_unit_test(taken_bytes_are_freed_once),
        cmocka_unit_test(a_value_can_be_set_from_itself),
        cmocka_unit_test(sizes_around_every_block_size_keep_their_bytes),
        cmocka_unit_test(handles_compare_and_encode),
        cmocka_unit_test(handles_and_exceptions_print),
        cmocka_unit_test(records_hold_what_they_are_given),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
