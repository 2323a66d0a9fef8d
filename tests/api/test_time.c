/* Time management: regulation, constraint, advances, lookahead and orders. */
#include <float.h>
#include <math.h>

#include "api/timed.h"

SCENARIO(a_grant_waits_for_the_regulator_and_follows_what_is_due) {
    a_regulates_b(2);
    OK(interact(a, "Hail", "Words=late", STAMP(7)));
    OK(interact(a, "Hail", "Words=due", STAMP(5)));
    OK(interact(a, "Hail", "Words=early", STAMP(2)));
    REFUSED(interact(a, "Hail", "", STAMP(1)), INVALID_LOGICAL_TIME, "federate \"a\"", "lookahead");
    EXPECT_QUIET(b);
    advance(b, 5);
    advance(a, 3);
    EXPECT(a, "grant 3");
    EXPECT(b, "interaction Hail Words=early at 2 ordered");
    EXPECT_QUIET(b); /* a may still send at 5 */
    CHECK(query(b, weft_query_time) == 0);
    advance(a, 4);
    REFUSED(interact(a, "Hail", "", STAMP(5)), INVALID_LOGICAL_TIME);
    EXPECT(b, "interaction Hail Words=due at 5 ordered", "grant 5");
    CHECK(query(b, weft_query_time) == 5);
    EXPECT_QUIET(b);
}

SCENARIO(a_stalled_federate_learns_who_holds_its_grant) {
    a_regulates_b(1);
    federate *c = join("c");
    regulate(c, 3);
    weft_federate holder;
    OK(weft_query_time_holder(b->rti, &holder));
    CHECK(!holder.id);
    advance(b, 10);
    AWAIT(!weft_query_time_holder(b->rti, &holder) && holder.id == a->handle.id);
    OK(weft_disable_regulation(a->rti));
    AWAIT(!weft_query_time_holder(b->rti, &holder) && holder.id == c->handle.id);
    federate_close(c);
    EXPECT(b, "grant 10");
}

SCENARIO(with_zero_lookahead_a_strict_request_closes_its_time) {
    a_regulates_b(0);
    request(a, WEFT_ADVANCE_TIME_AVAILABLE, 5);
    EXPECT(a, "grant 5");
    request(b, WEFT_ADVANCE_TIME_AVAILABLE, 5);
    EXPECT(b, "grant 5");
    OK(interact(a, "Hail", "Words=still", STAMP(5)));
    advance(b, 5);
    EXPECT_QUIET(b);

    advance(a, 5);
    EXPECT(a, "grant 5");
    EXPECT(b, "interaction Hail Words=still at 5 ordered", "grant 5");
    REFUSED(interact(a, "Hail", "", STAMP(5)), INVALID_LOGICAL_TIME);
    request(a, WEFT_ADVANCE_NEXT_MESSAGE_AVAILABLE, 5);
    EXPECT(a, "grant 5");
    REFUSED(interact(a, "Hail", "", STAMP(5)), INVALID_LOGICAL_TIME);
    OK(interact(a, "Hail", "", STAMP(6)));
}

static void both_regulate_and_are_constrained(int64_t lookahead) {
    a_regulates_b(lookahead);
    CHECK(regulate(b, lookahead) == 0 && constrain(a) == 0);
    publish_interaction(b, "Hail");
    subscribe_interaction(a, "Hail");
}

SCENARIO(with_zero_lookahead_federates_answer_each_other_at_one_time) {
    both_regulate_and_are_constrained(0);
    const weft_advance_mode available = WEFT_ADVANCE_NEXT_MESSAGE_AVAILABLE;
    request(b, available, 100);
    request(a, available, 7);
    EXPECT(a, "grant 7");
    for (int round = 0; round < 10; round++) {
        OK(interact(a, "Hail", "Words=ping", STAMP(7)));
        request(a, available, 100);
        EXPECT(b, "interaction Hail Words=ping at 7 ordered", "grant 7");
        OK(interact(b, "Hail", "Words=pong", STAMP(7)));
        request(b, available, 100);
        EXPECT(a, "interaction Hail Words=pong at 7 ordered", "grant 7");
    }
    request(a, WEFT_ADVANCE_NEXT_MESSAGE, 100);
    EXPECT(b, "grant 100");
    advance(b, 100);
    EXPECT(a, "grant 100");
    EXPECT(b, "grant 100");
}

SCENARIO(a_next_message_grant_counts_messages_sent_after_the_request) {
    a_regulates_b(1);
    OK(interact(a, "Hail", "Words=known", STAMP(8)));
    request(b, WEFT_ADVANCE_NEXT_MESSAGE, 20);
    EXPECT_QUIET(b);
    OK(interact(a, "Hail", "Words=one", STAMP(4)));
    OK(interact(a, "Hail", "Words=two", STAMP(4)));
    advance(a, 30);
    EXPECT(b, "interaction Hail Words=one at 4 ordered", "interaction Hail Words=two at 4 ordered",
           "grant 4");
    request(b, WEFT_ADVANCE_NEXT_MESSAGE, 6);
    EXPECT(b, "grant 6");
    request(b, WEFT_ADVANCE_NEXT_MESSAGE, 20);
    EXPECT(b, "interaction Hail Words=known at 8 ordered", "grant 8");
}

SCENARIO(a_waiting_federate_promises_only_what_waking_early_allows) {
    both_regulate_and_are_constrained(1);
    request(b, WEFT_ADVANCE_NEXT_MESSAGE, 100);
    OK(interact(a, "Hail", "Words=wake", STAMP(10)));
    advance(a, 50);
    EXPECT(b, "interaction Hail Words=wake at 10 ordered", "grant 10");
    EXPECT_QUIET(a);
    OK(interact(b, "Hail", "Words=awake", STAMP(11)));
    request(b, WEFT_ADVANCE_NEXT_MESSAGE, 100);
    EXPECT(a, "interaction Hail Words=awake at 11 ordered", "grant 50");
}

/* Creeping there by lookahead would take a million million rounds. */
SCENARIO(idle_federates_jump_to_the_next_event) {
    both_regulate_and_are_constrained(1);
    request(a, WEFT_ADVANCE_NEXT_MESSAGE, 1000000000000);
    request(b, WEFT_ADVANCE_NEXT_MESSAGE, 2000000000000);
    EXPECT(a, "grant 1e+12");
    EXPECT_QUIET(b);
}

SCENARIO(equal_stamps_come_by_sender_name) {
    a_regulates_b(1);
    federate *earlier = join("A");
    publish_interaction(earlier, "Hail");
    regulate(earlier, 1);
    advance(b, 3);
    OK(interact(a, "Hail", "Words=second", STAMP(3)));
    advance(a, 3);
    EXPECT_QUIET(b);
    OK(interact(earlier, "Hail", "Words=first", STAMP(3)));
    advance(earlier, 3);
    EXPECT(b, "* Words=first *", "* Words=second *", "grant 3");
}

SCENARIO(galt_comes_from_the_others_and_lits_from_the_queue_too) {
    a_regulates_b(10);
    CHECK(query(a, weft_query_galt) == UNDEFINED && query(a, weft_query_lits) == UNDEFINED);
    CHECK(query(b, weft_query_galt) == 10 && query(b, weft_query_lits) == 10);
    CHECK(query(join("unconstrained"), weft_query_galt) == 10);
    OK(interact(a, "Hail", "", STAMP(12)));
    advance(a, 5);
    EXPECT(a, "grant 5");
    AWAIT(query(b, weft_query_galt) == 15);
    CHECK(query(b, weft_query_lits) == 12);
    OK(weft_disable_regulation(a->rti));
    AWAIT(query(b, weft_query_galt) == UNDEFINED);
    CHECK(query(b, weft_query_lits) == 12);
}

SCENARIO(time_stamp_order_takes_a_regulator_an_order_a_stamp_and_a_constrained_receiver) {
    a_regulates_b(1);
    federate *unbound = join("unbound");
    subscribe_interaction(unbound, "Hail");
    publish_interaction(unbound, "Hail");
    OK(weft_enable_asynchronous_delivery(b->rti));

    OK(interact(a, "Hail", "Words=ordered", STAMP(9)));
    const weft_message_info *message = &EXPECT(unbound, "interaction Hail Words=ordered at 9")->message;
    CHECK(message->sent_order == WEFT_ORDER_TIMESTAMP && message->retraction.id);
    OK(interact(unbound, "Hail", "Words=unregulated", STAMP(9)));
    CHECK(EXPECT(b, "interaction Hail Words=unregulated at 9")->message.sent_order == WEFT_ORDER_RECEIVE);
    OK(interact(a, "Hail", "Words=unstamped", NULL));
    EXPECT(b, "interaction Hail Words=unstamped");
    OK(weft_change_interaction_order(a->rti, interaction_class(a, "Hail"), WEFT_ORDER_RECEIVE));
    OK(interact(a, "Hail", "Words=reordered", STAMP(0)));
    EXPECT(b, "interaction Hail Words=reordered at 0");

    OK(weft_disable_constrained(b->rti));
    EXPECT(b, "interaction Hail Words=ordered at 9");
}

SCENARIO(each_attribute_travels_in_its_own_order) {
    a_regulates_b(1);
    OK(weft_enable_asynchronous_delivery(b->rti));
    weft_instance argo = ship_of_a();
    OK(update(a, argo, "Position=1 Cargo=1", STAMP(1)));
    EXPECT(b, "reflect Argo Cargo=1 at 1");
    attribute_list list = attributes(a, "Ship", "Position Cargo Wake");
    OK(weft_change_attribute_order(a->rti, argo, &list.items[0], 1, WEFT_ORDER_RECEIVE));
    OK(weft_change_attribute_order(a->rti, argo, &list.items[1], 1, WEFT_ORDER_TIMESTAMP));
    OK(update(a, argo, "Position=2 Cargo=2", STAMP(2)));
    OK(weft_delete_instance(a->rti, argo, &(weft_send_options){text_bytes("sunk"), at(3)}));
    EXPECT(b, "reflect Argo Position=2 at 2");
    advance(a, 5);
    advance(b, 5);
    EXPECT(b, "reflect Argo Position=1 at 1 ordered", "reflect Argo Cargo=2 at 2 ordered",
           "remove Argo at 3 ordered tag=sunk", "grant 5");
    EXPECT_QUIET(b);
}

SCENARIO(changes_of_order_are_checked) {
    a_regulates_b(1);
    weft_instance argo = ship_of_a();
    weft_attribute cargo = attribute(a, "Ship", "Cargo");
    const weft_order order = WEFT_ORDER_RECEIVE;
    REFUSED(weft_change_attribute_order(b->rti, argo, &cargo, 1, order), ATTRIBUTE_NOT_OWNED, "Cargo");
    REFUSED(weft_change_attribute_order(a->rti, (weft_instance){9}, &cargo, 1, order),
            OBJECT_INSTANCE_NOT_KNOWN);
    REFUSED(weft_change_attribute_order(a->rti, argo, &cargo, 1, (weft_order)3), INVALID_ORDER_TYPE);
    REFUSED(weft_change_interaction_order(b->rti, interaction_class(b, "Hail"), order),
            INTERACTION_CLASS_NOT_PUBLISHED, "Hail");
}

SCENARIO(receive_order_waits_for_an_advance_unless_delivery_is_asynchronous) {
    a_regulates_b(10);
    OK(interact(a, "Hail", "Words=one", NULL));
    EXPECT_QUIET(b);
    advance(b, 15);
    EXPECT(b, "interaction Hail Words=one");
    advance(a, 10);
    EXPECT(b, "grant 15");
    OK(interact(a, "Hail", "Words=two", NULL));
    EXPECT_QUIET(b);
    REFUSED(weft_disable_asynchronous_delivery(b->rti), ASYNCHRONOUS_DELIVERY_ALREADY_DISABLED);
    OK(weft_enable_asynchronous_delivery(b->rti));
    REFUSED(weft_enable_asynchronous_delivery(b->rti), ASYNCHRONOUS_DELIVERY_ALREADY_ENABLED);
    EXPECT(b, "interaction Hail Words=two");
    OK(weft_disable_asynchronous_delivery(b->rti));
    OK(interact(a, "Hail", "Words=three", NULL));
    EXPECT_QUIET(b);
}

SCENARIO(a_new_regulator_cannot_send_into_anyones_past) {
    a_regulates_b(1);
    advance(a, 50);
    advance(b, 50);
    EXPECT(b, "grant 50");
    federate *late = join("late");
    publish_interaction(late, "Hail");
    double start = regulate(late, 2);
    CHECK(start + 2 > 50 && start <= 51 && query(late, weft_query_time) == start);
    REFUSED(interact(late, "Hail", "", STAMP(50)), INVALID_LOGICAL_TIME);
}

SCENARIO(a_federate_ahead_of_a_regulator_waits_to_be_constrained) {
    a_regulates_b(1);
    federate *ahead = join("ahead");
    advance(ahead, 20);
    EXPECT(ahead, "grant 20");
    OK(weft_enable_constrained(ahead->rti));
    EXPECT_QUIET(ahead);
    advance(a, 20);
    EXPECT(ahead, "constrained 20");
}

SCENARIO(lookahead_grows_at_once_and_shrinks_as_time_advances) {
    a_regulates_b(2);
    OK(weft_modify_lookahead(a->rti, at(10)));
    CHECK(query(a, weft_query_lookahead) == 10);
    REFUSED(interact(a, "Hail", "", STAMP(9)), INVALID_LOGICAL_TIME);
    advance(b, 9);
    EXPECT(b, "grant 9");

    OK(weft_modify_lookahead(a->rti, at(1)));
    CHECK(query(a, weft_query_lookahead) == 10);
    advance(a, 4);
    EXPECT(a, "grant 4");
    CHECK(query(a, weft_query_lookahead) == 6);
    REFUSED(interact(a, "Hail", "", STAMP(9)), INVALID_LOGICAL_TIME);
    advance(a, 20);
    EXPECT(a, "grant 20");
    CHECK(query(a, weft_query_lookahead) == 1);
    OK(interact(a, "Hail", "", STAMP(21)));
}

SCENARIO(time_services_check_the_federates_state) {
    weft_rti *rti = (a = join("a"))->rti;
    REFUSED(weft_disable_regulation(rti), TIME_REGULATION_IS_NOT_ENABLED, "federate \"a\"");
    REFUSED(weft_modify_lookahead(rti, at(1)), TIME_REGULATION_IS_NOT_ENABLED);
    REFUSED(weft_query_lookahead(rti, &(weft_time){0}), TIME_REGULATION_IS_NOT_ENABLED);
    REFUSED(weft_disable_constrained(rti), TIME_CONSTRAINED_IS_NOT_ENABLED);
    advance(a, 5);
    REFUSED(weft_request_advance(rti, WEFT_ADVANCE_TIME, at(6)), IN_TIME_ADVANCING_STATE);
    REFUSED(weft_enable_regulation(rti, at(1)), IN_TIME_ADVANCING_STATE);
    REFUSED(weft_enable_constrained(rti), IN_TIME_ADVANCING_STATE);
    EXPECT(a, "grant 5");
    REFUSED(weft_request_advance(rti, WEFT_ADVANCE_TIME, at(4)), LOGICAL_TIME_ALREADY_PASSED, "4", "5");

    OK(weft_enable_regulation(rti, at(1)));
    REFUSED(weft_enable_regulation(rti, at(1)), REQUEST_FOR_TIME_REGULATION_PENDING);
    REFUSED(weft_request_advance(rti, WEFT_ADVANCE_TIME, at(6)), REQUEST_FOR_TIME_REGULATION_PENDING);
    EXPECT(a, "regulating 5");
    REFUSED(weft_enable_regulation(rti, at(1)), TIME_REGULATION_ALREADY_ENABLED);
    OK(weft_enable_constrained(rti));
    REFUSED(weft_enable_constrained(rti), REQUEST_FOR_TIME_CONSTRAINED_PENDING);
    REFUSED(weft_request_advance(rti, WEFT_ADVANCE_TIME, at(6)), REQUEST_FOR_TIME_CONSTRAINED_PENDING);
    EXPECT(a, "constrained 5");
    REFUSED(weft_enable_constrained(rti), TIME_CONSTRAINED_ALREADY_ENABLED);
    advance(a, 6);
    REFUSED(weft_modify_lookahead(rti, at(2)), IN_TIME_ADVANCING_STATE);
}

SCENARIO(times_are_checked_and_kept_exactly) {
    weft_rti *rti = (a = join("a"))->rti;
    bool whole = scene.time_kind == WEFT_TIME_INTEGER64;
    weft_time other_kind = whole ? weft_time_f64(1) : weft_time_i64(1);
    weft_time_kind kind;
    OK(weft_query_time_kind(rti, &kind));
    CHECK(kind == scene.time_kind);
    REFUSED(weft_enable_regulation(rti, at(-1)), INVALID_LOOKAHEAD);
    REFUSED(weft_enable_regulation(rti, other_kind), INVALID_LOOKAHEAD);
    REFUSED(weft_request_advance(rti, WEFT_ADVANCE_TIME, other_kind), INVALID_LOGICAL_TIME);
    REFUSED(weft_request_advance(rti, WEFT_ADVANCE_TIME, (weft_time){0}), INVALID_LOGICAL_TIME);
    REFUSED(weft_request_advance(rti, WEFT_ADVANCE_TIME, weft_time_f64(NAN)), INVALID_LOGICAL_TIME);
    REFUSED(weft_request_advance(rti, (weft_advance_mode)9, at(1)), INVALID_ARGUMENT);
    REFUSED(weft_query_time(rti, NULL), INVALID_ARGUMENT);

    regulate(a, 1);
    constrain(a);
    const weft_time awkward[] = {whole ? weft_time_i64((1LL << 53) + 1) : weft_time_f64(0.1 + 0.2),
                                 whole ? weft_time_i64(INT64_MAX) : weft_time_f64(DBL_MAX)};
    for (size_t i = 0; i < COUNT_OF(awkward); i++) {
        OK(weft_request_advance(rti, WEFT_ADVANCE_TIME, awkward[i]));
        CHECK(EXPECT(a, "grant *")->time.i64 == awkward[i].i64);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_grant_waits_for_the_regulator_and_follows_what_is_due),
        TEST(a_stalled_federate_learns_who_holds_its_grant),
        TEST(with_zero_lookahead_a_strict_request_closes_its_time),
        TEST(with_zero_lookahead_federates_answer_each_other_at_one_time),
        TEST(a_next_message_grant_counts_messages_sent_after_the_request),
        TEST(a_waiting_federate_promises_only_what_waking_early_allows),
        TEST(idle_federates_jump_to_the_next_event),
        TEST(equal_stamps_come_by_sender_name),
        TEST(galt_comes_from_the_others_and_lits_from_the_queue_too),
        TEST(time_stamp_order_takes_a_regulator_an_order_a_stamp_and_a_constrained_receiver),
        TEST(each_attribute_travels_in_its_own_order),
        TEST(changes_of_order_are_checked),
        TEST(receive_order_waits_for_an_advance_unless_delivery_is_asynchronous),
        TEST(a_new_regulator_cannot_send_into_anyones_past),
        TEST(a_federate_ahead_of_a_regulator_waits_to_be_constrained),
        TEST(lookahead_grows_at_once_and_shrinks_as_time_advances),
        TEST(time_services_check_the_federates_state),
        TEST(times_are_checked_and_kept_exactly),
    };
    int failed = RUN_OVER_EVERY_LINK(tests);
    scene.time_kind = WEFT_TIME_INTEGER64;
    return failed + RUN_OVER("auto", tests);
}
