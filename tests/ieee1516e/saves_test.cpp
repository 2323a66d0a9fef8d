// Saving and restoring.
#include <cstdlib>
#include <filesystem>

#include "federate.h"

namespace {

const VariableLengthData noTag;

#define assert_both(pair, line)                                                                              \
    do {                                                                                                     \
        assert_next((pair).sender, line);                                                                    \
        assert_next((pair).receiver, line);                                                                  \
    } while (false)

void beginSave(Pair &pair) {
    pair.sender.rti->requestFederationSave(L"noon");
    assert_both(pair, "save noon");
}

void completeSave(Pair &pair) {
    for (Federate *federate : {&pair.sender, &pair.receiver}) {
        federate->rti->federateSaveBegun();
        federate->rti->federateSaveComplete();
    }
    assert_both(pair, "saved");
}

void beginRestore(Pair &pair) {
    pair.sender.rti->requestFederationRestore(L"noon");
    assert_next(pair.sender, "restore accepted noon");
    assert_both(pair, "restore begun");
    assert_next(pair.sender, "restore noon sender");
    assert_next(pair.receiver, "restore noon receiver");
}

void a_restore_brings_back_what_was_saved(void **) {
    Pair pair;
    Federate &sender = pair.sender, &receiver = pair.receiver;
    const ObjectInstanceHandle ship = pair.launch();
    beginSave(pair);
    assert_throws(SaveInProgress, sender.rti->deleteObjectInstance(ship, noTag));
    completeSave(pair);
    sender.rti->deleteObjectInstance(ship, noTag);
    assert_next(receiver, "remove '' RO");

    beginRestore(pair);
    assert_true(sender.restoredAs == sender.self);
    assert_throws(RestoreInProgress, sender.rti->requestFederationSave(L"again"));
    sender.rti->federateRestoreComplete();
    sender.rti->queryFederationRestoreStatus();
    assert_next(sender, "restore status sender:waiting receiver:restoring");
    receiver.rti->federateRestoreComplete();
    assert_both(pair, "restored");
    sender.rti->updateAttributeValues(ship, {{sender.cargo, bytesOf("fish")}}, noTag);
    assert_next(receiver, "reflect [fish] '' RO");
}

void a_restore_may_change_a_federates_name_and_handle(void **) {
    const std::wstring federation = newFederationName();
    Federate heir(federation, L"heir");
    heir.rti->resignFederationExecution(NO_ACTION);
    const FederateHandle saved = heir.rti->joinFederationExecution(L"founder", L"tester", federation);
    heir.rti->requestFederationSave(L"noon");
    assert_next(heir, "save noon");
    heir.rti->federateSaveBegun();
    heir.rti->federateSaveComplete();
    assert_next(heir, "saved");
    heir.rti->resignFederationExecution(NO_ACTION);

    assert_true(heir.rti->joinFederationExecution(L"heir", L"tester", federation) != saved);
    heir.rti->requestFederationRestore(L"noon");
    assert_next(heir, "restore accepted noon");
    assert_next(heir, "restore begun");
    assert_next(heir, "restore noon founder");
    assert_true(heir.restoredAs == saved);
    heir.rti->federateRestoreComplete();
    assert_next(heir, "restored");
    assert_true(heir.rti->getFederateHandle(L"founder") == saved);
    assert_throws(NameNotFound, heir.rti->getFederateHandle(L"heir"));
}

void a_timed_save_waits_for_its_time(void **) {
    Pair pair;
    Federate &sender = pair.sender, &receiver = pair.receiver;
    pair.manageTime();
    assert_throws(InvalidLogicalTime, sender.rti->requestFederationSave(L"noon", HLAfloat64Time(0.5)));
    assert_throws(InvalidLogicalTime, sender.rti->requestFederationSave(L"noon", HLAinteger64Time(5)));
    sender.rti->requestFederationSave(L"noon", HLAfloat64Time(5));
    sender.rti->timeAdvanceRequest(HLAfloat64Time(10));
    assert_next(sender, "grant @10");
    assert_quiet(receiver);
    receiver.rti->timeAdvanceRequest(HLAfloat64Time(6));
    assert_both(pair, "save noon @5");
    completeSave(pair);
    assert_next(receiver, "grant @6");
    assert_throws(LogicalTimeAlreadyPassed, sender.rti->requestFederationSave(L"late", HLAfloat64Time(5)));
}

void a_save_tells_its_status_and_why_it_failed(void **) {
    Pair pair;
    Federate &sender = pair.sender, &receiver = pair.receiver;
    assert_throws(SaveNotInitiated, sender.rti->federateSaveBegun());
    assert_throws(SaveNotInProgress, sender.rti->abortFederationSave());
    beginSave(pair);
    assert_throws(FederateHasNotBegunSave, sender.rti->federateSaveComplete());
    sender.rti->federateSaveBegun();
    sender.rti->queryFederationSaveStatus();
    assert_next(sender, "save status sender:saving receiver:instructed");
    sender.rti->federateSaveNotComplete();
    assert_both(pair, "not saved reported");

    beginSave(pair);
    receiver.rti->abortFederationSave();
    assert_both(pair, "not saved aborted");
    beginSave(pair);
    receiver.rti->resignFederationExecution(NO_ACTION);
    assert_next(sender, "not saved resigned");
}

void a_restore_tells_why_it_failed(void **) {
    Pair pair;
    Federate &sender = pair.sender, &receiver = pair.receiver;
    assert_throws(RestoreNotRequested, sender.rti->federateRestoreComplete());
    assert_throws(RestoreNotInProgress, sender.rti->abortFederationRestore());
    sender.rti->requestFederationRestore(L"never");
    assert_next(sender, "restore refused never");
    beginSave(pair);
    completeSave(pair);

    beginRestore(pair);
    receiver.rti->federateRestoreNotComplete();
    assert_both(pair, "not restored reported");
    beginRestore(pair);
    receiver.rti->abortFederationRestore();
    assert_both(pair, "not restored aborted");
    beginRestore(pair);
    receiver.rti->resignFederationExecution(NO_ACTION);
    assert_next(sender, "not restored resigned");
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_restore_brings_back_what_was_saved),
        cmocka_unit_test(a_restore_may_change_a_federates_name_and_handle),
        cmocka_unit_test(a_timed_save_waits_for_its_time),
        cmocka_unit_test(a_save_tells_its_status_and_why_it_failed),
        cmocka_unit_test(a_restore_tells_why_it_failed),
    };
    // The coordinator that the library starts keeps its saves there.
    std::string state = std::filesystem::temp_directory_path() / "weft-saves-XXXXXX";
    if (!mkdtemp(state.data()) || setenv("XDG_STATE_HOME", state.c_str(), 1)) return EXIT_FAILURE;
    const int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    std::error_code ignored;
    std::filesystem::remove_all(state, ignored);
    return failed;
}
