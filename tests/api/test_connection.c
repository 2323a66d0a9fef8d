/* Connecting, and the ways to take events. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "support/federate.h"

static federate *a, *b;

static void a_hails_b(federate_options options) {
    a = join("a");
    b = join_with("b", options);
    publish_interaction(a, "Hail");
    subscribe_interaction(b, "Hail");
}

/* A synchronization point comes after what was sent before it, so b has the hails once this returns. */
static void queue_hails(int count) {
    for (int i = 0; i < count; i++) OK(interact(a, "Hail", "Words=ahoy", NULL));
    OK(weft_register_sync_point(a->rti, "sent", &(weft_sync_options){.members = &a->handle, 1}));
    EXPECT(a, "registered sent", "announced sent");
    OK(weft_achieve_sync_point(a->rti, "sent", true));
    EXPECT(a, "synchronized sent");
    settle();
}

SCENARIO(statuses_and_the_version_have_names) {
    assert_string_equal(weft_status_name(WEFT_E_ATTRIBUTE_NOT_OWNED), "AttributeNotOwned");
    assert_string_equal(weft_status_name(WEFT_E_RECEIVER_FULL), "ReceiverFull");
    assert_non_null(weft_status_name((weft_status)9999));
    assert_non_null(strchr(weft_version(), '.'));
}

static void check_member_services(weft_rti *rti, weft_status refusal) {
    const weft_object_class ship = {1};
    const weft_interaction_class hail = {1};
    weft_instance argo = {1};
    weft_attribute cargo = {1};
    weft_parameter words = {1};
    weft_federate member = {1};
    weft_dimension berth = {1};
    weft_time time = at(1);
    const char *name = "name";
    const weft_status statuses[] = {
        weft_resign(rti, WEFT_RESIGN_DIVEST),
        weft_register_sync_point(rti, name, NULL),
        weft_achieve_sync_point(rti, name, true),
        weft_publish_attributes(rti, ship, &cargo, 1),
        weft_unpublish_attributes(rti, ship, &cargo, 1),
        weft_unpublish_object_class(rti, ship),
        weft_publish_interaction(rti, hail),
        weft_unpublish_interaction(rti, hail),
        weft_subscribe_attributes(rti, ship, &cargo, 1, NULL),
        weft_unsubscribe_attributes(rti, ship, &cargo, 1),
        weft_unsubscribe_object_class(rti, ship),
        weft_subscribe_interaction(rti, hail, NULL),
        weft_unsubscribe_interaction(rti, hail),
        weft_reserve_name(rti, name),
        weft_release_name(rti, name),
        weft_reserve_names(rti, &name, 1),
        weft_release_names(rti, &name, 1),
        weft_register_instance(rti, ship, NULL, &argo),
        weft_update(rti, argo, NULL, 0, STAMP(1)),
        weft_send_interaction(rti, hail, NULL, 0, STAMP(1)),
        weft_delete_instance(rti, argo, NULL),
        weft_request_instance_update(rti, argo, &cargo, 1, (weft_bytes){0}),
        weft_request_class_update(rti, ship, &cargo, 1, (weft_bytes){0}),
        weft_enable_regulation(rti, time),
        weft_disable_regulation(rti),
        weft_enable_constrained(rti),
        weft_disable_constrained(rti),
        weft_request_advance(rti, WEFT_ADVANCE_TIME, time),
        weft_enable_asynchronous_delivery(rti),
        weft_disable_asynchronous_delivery(rti),
        weft_query_galt(rti, &time),
        weft_query_lits(rti, &time),
        weft_query_time(rti, &time),
        weft_modify_lookahead(rti, time),
        weft_query_lookahead(rti, &time),
        weft_retract(rti, (weft_retraction){1}),
        weft_change_attribute_order(rti, argo, &cargo, 1, WEFT_ORDER_RECEIVE),
        weft_change_interaction_order(rti, hail, WEFT_ORDER_RECEIVE),
        weft_query_time_holder(rti, &member),
        weft_get_automatic_resign(rti, &(weft_resign_action){0}),
        weft_set_automatic_resign(rti, WEFT_RESIGN_DIVEST),
        weft_find_federate(rti, name, &member),
        weft_federate_name(rti, member, &name),
        weft_find_object_class(rti, name, &(weft_object_class){0}),
        weft_object_class_name(rti, ship, &name),
        weft_known_class(rti, argo, &(weft_object_class){0}),
        weft_find_instance(rti, name, &argo),
        weft_instance_name(rti, argo, &name),
        weft_find_attribute(rti, ship, name, &cargo),
        weft_attribute_name(rti, ship, cargo, &name),
        weft_update_rate(rti, name, &(double){0}),
        weft_attribute_update_rate(rti, argo, cargo, &(double){0}),
        weft_find_interaction_class(rti, name, &(weft_interaction_class){0}),
        weft_interaction_class_name(rti, hail, &name),
        weft_find_parameter(rti, hail, name, &words),
        weft_parameter_name(rti, hail, words, &name),
        weft_find_order(rti, name, &(weft_order){0}),
        weft_order_name(rti, WEFT_ORDER_RECEIVE, &name),
        weft_find_transportation(rti, name, &(weft_transportation){0}),
        weft_transportation_name(rti, WEFT_RELIABLE, &name),
        weft_attribute_dimensions(rti, ship, cargo, &berth, 1, &(size_t){0}),
        weft_interaction_dimensions(rti, hail, &berth, 1, &(size_t){0}),
        weft_find_dimension(rti, name, &berth),
        weft_dimension_name(rti, berth, &name),
        weft_dimension_upper_bound(rti, berth, &(uint64_t){0}),
        weft_normalize_federate(rti, member, &(uint64_t){0}),
        weft_set_switch(rti, WEFT_SWITCH_INTERACTION_RELEVANCE, true),
        weft_query_time_kind(rti, &time.kind),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        CHECK_THAT(statuses[i] == refusal, "service %zu gave %s", i, weft_status_name(statuses[i]));
}

SCENARIO(services_need_a_connection) {
    check_member_services(NULL, WEFT_E_NOT_CONNECTED);
    REFUSED(weft_create_federation(NULL, FEDERATION, NULL), NOT_CONNECTED);
    REFUSED(weft_destroy_federation(NULL, FEDERATION), NOT_CONNECTED);
    REFUSED(weft_list_federations(NULL), NOT_CONNECTED);
    REFUSED(weft_join(NULL, FEDERATION, NULL, NULL), NOT_CONNECTED);
    REFUSED(weft_poll(NULL, 0, NULL), NOT_CONNECTED);
    REFUSED(weft_poll_one(NULL, 0, NULL), NOT_CONNECTED);
    REFUSED(weft_poll_for(NULL, 0, 0, NULL), NOT_CONNECTED);
    REFUSED(weft_event_descriptor(NULL, &(int){0}), NOT_CONNECTED);
    REFUSED(weft_enable_events(NULL, true), NOT_CONNECTED);
    REFUSED(weft_disconnect(NULL), NOT_CONNECTED);
    REFUSED(weft_connect(NULL, NULL), INVALID_ARGUMENT);
    weft_close(NULL);
}

SCENARIO(services_need_membership_and_disconnecting_needs_none) {
    a = federate_connect("a", (federate_options){0});
    check_member_services(a->rti, WEFT_E_FEDERATE_NOT_EXECUTION_MEMBER);
    federate_join(a);
    REFUSED(weft_disconnect(a->rti), FEDERATE_IS_EXECUTION_MEMBER, FEDERATION);
    OK(weft_resign(a->rti, WEFT_RESIGN_NO_ACTION));
    check_member_services(a->rti, WEFT_E_FEDERATE_NOT_EXECUTION_MEMBER);
    OK(weft_disconnect(a->rti));
    a->rti = NULL;
}

SCENARIO(polls_take_one_event_or_all_that_are_ready) {
    a_hails_b((federate_options){0});
    weft_poll_result result;
    queue_hails(4);
    CHECK(b->recorded == 0);
    OK(weft_poll_one(b->rti, PATIENCE_S, &result));
    CHECK(result.handled == 1 && result.more && b->recorded == 1);
    OK(weft_poll(b->rti, PATIENCE_S, &result));
    CHECK(result.handled == 3 && !result.more && b->recorded == 4);
    queue_hails(2);
    double start_s = now_s();
    OK(weft_poll_for(b->rti, 0.05, PATIENCE_S, &result));
    CHECK(result.handled == 2 && !result.more && now_s() - start_s >= 0.05);
    start_s = now_s();
    OK(weft_poll(b->rti, 0.05, &result));
    CHECK(result.handled == 0 && !result.more && now_s() - start_s >= 0.05);
}

static bool linger(federate *self, const weft_event *event) {
    (void)self, (void)event;
    sleep_s(0.02);
    return true;
}

SCENARIO(a_timed_poll_stops_at_its_maximum) {
    a_hails_b((federate_options){.hook = linger});
    queue_hails(10);
    weft_poll_result result;
    OK(weft_poll_for(b->rti, 0, 0.03, &result));
    CHECK(result.handled >= 1 && result.handled <= 2 && result.more);
}

SCENARIO(disabled_events_wait) {
    a_hails_b((federate_options){0});
    OK(weft_enable_events(b->rti, false));
    queue_hails(2);
    EXPECT_QUIET(b);
    OK(weft_enable_events(b->rti, true));
    EXPECT(b, "interaction Hail *", "interaction Hail *");
}

static bool is_readable(int descriptor, int wait_s) {
    return poll(&(struct pollfd){descriptor, POLLIN}, 1, wait_s * 1000) == 1;
}

SCENARIO(the_descriptor_is_readable_while_events_wait) {
    a_hails_b((federate_options){0});
    int descriptor, again;
    REFUSED(weft_event_descriptor(b->rti, NULL), INVALID_ARGUMENT);
    OK(weft_event_descriptor(b->rti, &descriptor));
    OK(weft_event_descriptor(b->rti, &again));
    CHECK(again == descriptor && !is_readable(descriptor, 0));
    for (int i = 0; i < 200; i++) {
        OK(interact(a, "Hail", "Words=ahoy", NULL));
        CHECK(is_readable(descriptor, PATIENCE_S));
        weft_poll_result result;
        OK(weft_poll(b->rti, 0, &result));
        CHECK(result.handled == 1 && !is_readable(descriptor, 0));
        EXPECT(b, "interaction Hail Words=ahoy");
    }
    queue_hails(2);
    for (int i = 0; i < 2; i++) {
        CHECK(is_readable(descriptor, PATIENCE_S));
        EXPECT(b, "interaction Hail Words=ahoy");
    }
    CHECK(!is_readable(descriptor, 0));
}

SCENARIO(the_descriptor_tells_of_grants_and_of_a_lost_connection) {
    setenv("WEFT_SETTINGS", "reconnect_s=1", 1);

    a_hails_b((federate_options){0});
    int descriptor;
    OK(weft_event_descriptor(b->rti, &descriptor));
    regulate(a, 1);
    constrain(b);
    OK(interact(a, "Hail", "Words=later", STAMP(9)));
    advance(b, 5);
    sleep_s(0.02);
    CHECK(!is_readable(descriptor, 0));
    advance(a, 5);
    CHECK(is_readable(descriptor, PATIENCE_S));
    EXPECT(b, "grant 5");
    child_kill(scene.coordinator);
    CHECK(is_readable(descriptor, PATIENCE_S));
    EXPECT(b, "connection lost: ?*");
}

/* The call itself is then the one to find the loss, with nothing left that could wake it. */
SCENARIO(a_waiting_call_ends_when_it_finds_the_connection_lost) {
    for (int i = 0; i < 5; i++) {
        if (i) coordinator_start("--listen 127.0.0.1:0");
        federate *caller = federate_connect("caller", (federate_options){"reconnect_s=0"});
        child_kill(scene.coordinator);
        REFUSED(weft_list_federations(caller->rti), NOT_CONNECTED, "coordinator is gone");
    }
}

static bool try_everything(federate *self, const weft_event *event) {
    if (event->kind != WEFT_EVENT_INTERACTION) return false;
    REFUSED(weft_poll(self->rti, 0, NULL), CALL_NOT_ALLOWED_FROM_WITHIN_CALLBACK);
    REFUSED(weft_resign(self->rti, WEFT_RESIGN_DIVEST), CALL_NOT_ALLOWED_FROM_WITHIN_CALLBACK);
    REFUSED(weft_join(self->rti, FEDERATION, NULL, NULL), CALL_NOT_ALLOWED_FROM_WITHIN_CALLBACK);
    REFUSED(weft_disconnect(self->rti), CALL_NOT_ALLOWED_FROM_WITHIN_CALLBACK);
    OK(weft_subscribe_interaction(self->rti, interaction_class(self, "Gossip"), NULL));
    OK(weft_publish_interaction(self->rti, interaction_class(self, "Mayday")));
    OK(interact(self, "Mayday", "Danger=reef", NULL));
    OK(weft_list_federations(self->rti));
    return false; /* the event is described now, so its pointers must have held through those calls */
}

SCENARIO(a_handler_may_call_all_but_a_few_services) {
    a_hails_b((federate_options){.hook = try_everything});
    subscribe_interaction(a, "Mayday");
    OK(interact(a, "Hail", "Words=ahoy", TAG("one")));
    OK(interact(a, "Hail", "Words=avast", TAG("two")));
    EXPECT_UNORDERED(b, "interaction Hail Words=ahoy tag=one", "interaction Hail Words=avast tag=two",
                     "federations *", "federations *");
    EXPECT(a, "interaction Mayday Danger=reef", "interaction Mayday Danger=reef");
}

SCENARIO(a_connection_without_a_handler_drops_its_events) {
    weft_rti *rti;
    weft_poll_result result;
    OK(weft_connect(&(weft_connect_options){scene.settings}, &rti));
    OK(weft_list_federations(rti));
    OK(weft_poll(rti, PATIENCE_S, &result));
    OK(weft_disconnect(rti));
    CHECK(result.handled == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BARE_TEST(statuses_and_the_version_have_names),
        BARE_TEST(services_need_a_connection),
        TEST(services_need_membership_and_disconnecting_needs_none),
        TEST(polls_take_one_event_or_all_that_are_ready),
        TEST(a_timed_poll_stops_at_its_maximum),
        TEST(disabled_events_wait),
        TEST(the_descriptor_is_readable_while_events_wait),
        TEST(the_descriptor_tells_of_grants_and_of_a_lost_connection),
        TEST(a_waiting_call_ends_when_it_finds_the_connection_lost),
        TEST(a_handler_may_call_all_but_a_few_services),
        TEST(a_connection_without_a_handler_drops_its_events),
    };
    return RUN_OVER_EVERY_LINK(tests);
}
