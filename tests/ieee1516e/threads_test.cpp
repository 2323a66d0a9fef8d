// Immediate callbacks, and ambassadors and values that several threads use at once.
#include <atomic>
#include <thread>
#include <utility>

#include "federate.h"

namespace {

const VariableLengthData noTag;

template <class Work> void inThreads(int count, Work work) {
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (int i = 0; i < count; ++i) threads.emplace_back(work, i);
    for (std::thread &thread : threads) thread.join();
}

void immediate_callbacks_come_unasked_and_may_call_services(void **) {
    Pair pair(HLA_IMMEDIATE);
    Federate &sender = pair.sender, &receiver = pair.receiver;
    const ObjectInstanceHandle ship = pair.launch();
    std::atomic<bool> onOtherThread{false};
    sender.onCallback = [&, caller = std::this_thread::get_id()] {
        onOtherThread = std::this_thread::get_id() != caller;
        sender.rti->updateAttributeValues(ship, {{sender.cargo, bytesOf("tea")}}, noTag);
    };
    // ThreadSanitizer sees no order in a path through shared memory, but it does in the sender's own lock.
    sender.rti->enableCallbacks();
    receiver.rti->requestAttributeValueUpdate(ship, {receiver.cargo}, noTag);
    assert_next(sender, "provide Cargo ''");
    assert_next(receiver, "reflect [tea] '' RO");
    assert_true(onOtherThread);
}

void immediate_federates_advance_together(void **) {
    Pair pair(HLA_IMMEDIATE);
    pair.manageTime();
    for (int step = 1; step <= 20; ++step) {
        const HLAfloat64Time time(2.0 * step);
        const std::string at = " @" + std::to_string(2 * step);
        pair.receiver.rti->timeAdvanceRequest(time);
        pair.sender.rti->sendInteraction(pair.sender.hail, {}, noTag, time);
        pair.sender.rti->timeAdvanceRequest(time);
        assert_next(pair.sender, ("grant" + at).c_str());
        assert_next(pair.receiver, ("receive Hail [] '' TSO" + at + " TSO retractable").c_str());
        assert_next(pair.receiver, ("grant" + at).c_str());
    }
}

void an_immediate_callback_that_throws_does_not_stop_the_next(void **) {
    Federate federate(HLA_IMMEDIATE);
    federate.onCallback = [first = true]() mutable {
        if (std::exchange(first, false)) throw FederateInternalError(L"aground");
    };
    federate.rti->listFederationExecutions();
    federate.rti->listFederationExecutions();
    assert_next(federate, "federations");
    assert_throws_saying(RTIinternalError, L"aground", federate.rti->evokeCallback(0));
}

void threads_send_and_evoke_through_shared_ambassadors(void **) {
    constexpr int senders = 3, messages = 2000;
    Pair pair;
    Federate &sender = pair.sender, &receiver = pair.receiver;
    std::atomic<int> received{0};
    receiver.onCallback = [&] { ++received; };
    inThreads(senders + 2, [&](int thread) {
        for (int i = 0; thread < senders && i < messages; ++i)
            sender.rti->sendInteraction(sender.hail, {{sender.words, bytesOf(std::to_string(i))}},
                                        bytesOf(std::to_string(thread)));
        while (thread >= senders && received < senders * messages)
            receiver.rti->evokeMultipleCallbacks(0.001, 0.01);
    });
    int counts[senders] = {};
    for (int i = 0; i < senders * messages; ++i) {
        const std::string line = receiver.next();
        const int thread = std::stoi(line.substr(line.find('\'') + 1));
        assert_in_range(thread, 0, senders - 1);
        assert_int_equal(line.find("receive Hail [" + std::to_string(counts[thread]++) + "]"), 0);
    }
}

void disconnecting_ends_the_calls_of_other_threads(void **) {
    const Federate federate;
    std::string faults[2];
    inThreads(3, [&](int thread) {
        if (thread == 0) {
            faults[0] = faultInThrowing<RTIinternalError>(L"connected", [&] {
                for (;;) federate.rti->evokeCallback(3600);
            });
        } else if (thread == 1) {
            faults[1] = faultInThrowing<NotConnected>(L"", [&] {
                for (;;) federate.rti->listFederationExecutions();
            });
        } else {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            federate.rti->disconnect();
        }
    });
    assert_string_equal((faults[0] + faults[1]).c_str(), "");
}

void copies_of_a_value_are_dropped_on_any_thread(void **) {
    std::vector<VariableLengthData> copies[4];
    for (int i = 0; i < 5000; ++i) {
        const VariableLengthData value = bytesOf(std::to_string(i));
        for (auto &list : copies) list.push_back(value);
    }
    std::atomic<int> altered{0};
    inThreads(4, [&](int thread) {
        for (int i = 0; i < 5000; ++i) {
            altered += textOf(copies[thread][i]) != std::to_string(i);
            copies[thread][i].setData("overwritten", 11);
        }
    });
    assert_int_equal(altered, 0);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(immediate_callbacks_come_unasked_and_may_call_services),
        cmocka_unit_test(immediate_federates_advance_together),
        cmocka_unit_test(an_immediate_callback_that_throws_does_not_stop_the_next),
        cmocka_unit_test(threads_send_and_evoke_through_shared_ambassadors),
        cmocka_unit_test(disconnecting_ends_the_calls_of_other_threads),
        cmocka_unit_test(copies_of_a_value_are_dropped_on_any_thread),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
