// Compiled as each of C++11 to C++20: the ways in which federates are written must all build without
// warnings.
#include <RTI/NullFederateAmbassador.h>
#include <RTI/RTI1516.h>
#include <RTI/encoding/BasicDataElements.h>
#include <RTI/encoding/HLAfixedArray.h>
#include <RTI/encoding/HLAfixedRecord.h>
#include <RTI/encoding/HLAopaqueData.h>
#include <RTI/encoding/HLAvariableArray.h>
#include <RTI/encoding/HLAvariantRecord.h>
#include <RTI/time/HLAfloat64TimeFactory.h>
#include <RTI/time/HLAinteger64TimeFactory.h>

#include "check.h"

namespace {

struct Federate : NullFederateAmbassador {
    int calls = 0;
    void federationSaved() override { ++calls; }
    void federationRestored() noexcept override { ++calls; }
    void connectionLost(std::wstring const &) RTI_THROW(FederateInternalError) override { ++calls; }

// From here the warnings would be about the federate's own old style.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated"
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    void federationRestoreBegun() throw() override { ++calls; }
#if __cplusplus < 201703L
    void timeAdvanceGrant(LogicalTime const &) throw(FederateInternalError) override {}
#endif
};

struct Counter : HLAinteger32BE {
    std::auto_ptr<DataElement> clone() const override { return std::auto_ptr<DataElement>(new Counter); }
};

void ambassadors_fit_in_auto_ptr(void **) {
    const std::auto_ptr<RTIambassador> rti = RTIambassadorFactory().createRTIambassador();
    assert_throws(NotConnected, rti->listFederationExecutions());
    assert_true(Counter().clone()->isSameTypeAs(Counter()));
}
#pragma GCC diagnostic pop

void ambassadors_fit_in_newer_pointers(void **) {
    RTIambassadorFactory factory;
    std::unique_ptr<RTIambassador> unique = factory.createRTIambassador();
    unique = factory.createRTIambassador();
    const std::shared_ptr<RTIambassador> shared = factory.createRTIambassador();
    assert_true(unique && shared);
    assert_wide_equal(rtiName(), L"Weft");
}

void overrides_are_called_whatever_they_declare(void **) {
    Federate federate;
    FederateAmbassador &callbacks = federate;
    callbacks.federationSaved();
    callbacks.federationRestored();
    callbacks.connectionLost(L"");
    callbacks.federationRestoreBegun();
    assert_int_equal(federate.calls, 4);
}

void times_compare_in_every_spelling(void **) {
    const HLAfloat64Time time(2.0), same(2.0);
    const LogicalTime &base = same;
    assert_true(time == same && time == base && base == time && time == 2.0 && !(time != same));
    assert_true(HLAinteger64Interval(3) == HLAinteger64Interval(3));
    assert_true(LogicalTimeFactoryFactory::makeLogicalTimeFactory(L"")->makeInitial()->isInitial());
}

void integer64_links_however_it_is_spelled(void **) {
    Integer64 value = 0;
    HLAinteger64BE element(&value);
    element = HLAinteger64Time(Integer64{7});
    assert_int_equal(value, 7);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(ambassadors_fit_in_auto_ptr),
        cmocka_unit_test(ambassadors_fit_in_newer_pointers),
        cmocka_unit_test(overrides_are_called_whatever_they_declare),
        cmocka_unit_test(times_compare_in_every_spelling),
        cmocka_unit_test(integer64_links_however_it_is_spelled),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
