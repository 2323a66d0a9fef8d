/* Object management: names, discovery, updates, interactions, removal and requests for values. */
#include "support/federate.h"

static federate *a, *b;

static void a_publishes_to_b(void) {
    a = join("a");
    b = join("b");
    publish(a, "Ship", "Position Cargo Wake");
    subscribe(b, "Ship", "Position Cargo Wake");
}

SCENARIO(an_instance_is_discovered_updated_and_removed) {
    a_publishes_to_b();
    weft_instance argo = register_named(a, "Ship", "Argo");
    OK(update(a, argo, "Position=north Cargo=", TAG("log")));
    OK(weft_delete_instance(a->rti, argo, TAG("sunk")));
    REFUSED(weft_update(a->rti, argo, NULL, 0, NULL), OBJECT_INSTANCE_NOT_KNOWN, "federate \"a\"");
    REFUSED(weft_delete_instance(a->rti, argo, NULL), OBJECT_INSTANCE_NOT_KNOWN);

    const weft_event *event = EXPECT(b, "discover Argo as Ship");
    CHECK(event->discover.instance.id == argo.id && event->discover.producer.id == a->handle.id);
    REFUSED(update(b, argo, "Cargo=stolen", NULL), ATTRIBUTE_NOT_OWNED, "federate \"b\"", "Ship", "Cargo");
    REFUSED(weft_delete_instance(b->rti, argo, NULL), DELETE_PRIVILEGE_NOT_HELD, "federate \"b\"", "Argo");
    const weft_message_info *message = &EXPECT(b, "reflect Argo Position=north Cargo= tag=log")->message;
    CHECK(message->sender.id == a->handle.id && message->transportation == WEFT_RELIABLE);
    CHECK(message->sent_order == WEFT_ORDER_RECEIVE && message->received_order == WEFT_ORDER_RECEIVE);
    CHECK(!message->retraction.id);
    CHECK(EXPECT(b, "remove Argo tag=sunk")->message.sender.id == a->handle.id);
    REFUSED(weft_find_instance(b->rti, "Argo", &argo), OBJECT_INSTANCE_NOT_KNOWN, "Argo");
}

SCENARIO(discovery_precedes_reflection_and_removal_follows_it) {
    a_publishes_to_b();
    weft_instance previous = {0}, ship;
    for (int round = 0; round < 5; round++) {
        for (int i = 0; i < 50; i++, previous = ship) {
            OK(weft_register_instance(a->rti, object_class(a, "Ship"), NULL, &ship));
            CHECK(ship.id != previous.id);
            OK(update(a, ship, "Cargo=fish", NULL));
            OK(weft_delete_instance(a->rti, ship, NULL));
        }
        for (int i = 0; i < 50; i++)
            EXPECT(b, "discover HLA* as Ship", "reflect HLA* Cargo=fish", "remove HLA*");
    }
}

SCENARIO(a_name_has_one_holder) {
    a_publishes_to_b();
    weft_object_class ship = object_class(a, "Ship");
    weft_instance argo;
    REFUSED(weft_reserve_name(a->rti, "HLAship"), ILLEGAL_NAME, "HLAship");
    REFUSED(weft_reserve_name(a->rti, ""), ILLEGAL_NAME);
    REFUSED(weft_reserve_name(a->rti, NULL), ILLEGAL_NAME);
    REFUSED(weft_register_instance(a->rti, ship, "Argo", &argo), OBJECT_INSTANCE_NAME_NOT_RESERVED, "Argo");
    OK(weft_reserve_name(b->rti, "Argo"));
    EXPECT(b, "name reserved Argo");
    OK(weft_reserve_name(a->rti, "Argo"));
    EXPECT(a, "name refused Argo");
    REFUSED(weft_release_name(a->rti, "Argo"), OBJECT_INSTANCE_NAME_NOT_RESERVED, "Argo");
    OK(weft_release_name(b->rti, "Argo"));
    settle();
    register_named(a, "Ship", "Argo");
    REFUSED(weft_register_instance(a->rti, ship, "Argo", &argo), OBJECT_INSTANCE_NAME_IN_USE, "Argo");
    REFUSED(weft_register_instance(a->rti, (weft_object_class){9999}, NULL, &argo), OBJECT_CLASS_NOT_DEFINED);
    REFUSED(weft_register_instance(a->rti, ship, NULL, NULL), INVALID_ARGUMENT);
}

SCENARIO(several_names_are_reserved_all_or_none) {
    a_publishes_to_b();
    const char *names[] = {"Nina", "Pinta", "Maria"};
    REFUSED(weft_reserve_names(a->rti, names, 0), NAME_SET_WAS_EMPTY);
    OK(weft_reserve_names(a->rti, names, 2));
    EXPECT(a, "names reserved Nina Pinta");
    OK(weft_reserve_names(b->rti, names + 1, 2));
    EXPECT(b, "names refused Pinta Maria");
    REFUSED(weft_release_names(a->rti, names, 3), OBJECT_INSTANCE_NAME_NOT_RESERVED, "Maria");
    OK(weft_release_names(a->rti, names + 1, 1));
    settle();
    OK(weft_reserve_names(b->rti, names + 1, 2));
    EXPECT(b, "names reserved Pinta Maria");
    federate_close(a);
    OK(weft_reserve_name(b->rti, "Nina"));
    EXPECT(b, "name reserved Nina");
}

SCENARIO(a_late_joiner_discovers_once_and_asks_for_values) {
    a = join("a");
    publish(a, "Ship", "Position Cargo");
    publish(a, "Tanker", "Cargo Oil");
    publish(a, "Buoy", "Light");
    weft_instance argo = register_named(a, "Ship", "Argo");
    register_named(a, "Tanker", "Valdez");
    register_named(a, "Buoy", "Marker");
    OK(weft_delete_instance(a->rti, register_named(a, "Ship", "Wreck"), NULL));
    OK(update(a, argo, "Cargo=old", NULL));
    settle();

    b = join("b");
    subscribe(b, "Ship", "Cargo");
    subscribe(b, "Ship", "Cargo Position");
    EXPECT_UNORDERED(b, "discover Argo as Ship", "discover Valdez as Ship");
    EXPECT_QUIET(b);
    attribute_list wanted = attributes(b, "Ship", "Position Cargo Wake");
    OK(weft_request_instance_update(b->rti, argo, wanted.items + 1, 2, text_bytes("one")));
    EXPECT(a, "provide Argo Cargo tag=one");
    OK(weft_request_class_update(b->rti, wanted.object_class, wanted.items, wanted.count, text_bytes("all")));
    EXPECT_UNORDERED(a, "provide Argo Position Cargo tag=all", "provide Valdez Cargo tag=all");
    OK(update(a, argo, "Cargo=new", NULL));
    EXPECT(b, "reflect Argo Cargo=new");
    EXPECT_QUIET(a);
}

SCENARIO(messages_check_their_handles_and_send_nothing_if_refused) {
    a_publishes_to_b();
    publish_interaction(a, "Hail");
    subscribe_interaction(b, "Hail");
    weft_instance argo = register_named(a, "Ship", "Argo");
    weft_attribute cargo = attribute(a, "Ship", "Cargo"), light = attribute(a, "Buoy", "Light");
    const weft_bytes none = {0};
    REFUSED(weft_update(a->rti, argo, (weft_attribute_value[]){{cargo, "x", 1}, {light, "x", 1}}, 2, NULL),
            ATTRIBUTE_NOT_DEFINED, "federate \"a\"", "Ship", "Light");
    REFUSED(weft_update(a->rti, argo, &(weft_attribute_value){cargo, NULL, 1}, 1, NULL), INVALID_ARGUMENT);
    REFUSED(weft_update(a->rti, argo, NULL, 1, NULL), INVALID_ARGUMENT);
    REFUSED(weft_send_interaction(a->rti, interaction_class(a, "Hail"),
                                  &(weft_parameter_value){parameter(a, "Mayday", "Danger")}, 1, NULL),
            INTERACTION_PARAMETER_NOT_DEFINED, "federate \"a\"", "Hail", "Danger");
    REFUSED(weft_send_interaction(a->rti, (weft_interaction_class){9999}, NULL, 0, NULL),
            INTERACTION_CLASS_NOT_DEFINED);
    REFUSED(weft_request_instance_update(a->rti, (weft_instance){9999}, &cargo, 1, none),
            OBJECT_INSTANCE_NOT_KNOWN);
    REFUSED(weft_request_instance_update(a->rti, argo, &light, 1, none), ATTRIBUTE_NOT_DEFINED, "Light");
    REFUSED(weft_request_class_update(a->rti, (weft_object_class){9999}, &cargo, 1, none),
            OBJECT_CLASS_NOT_DEFINED);
    REFUSED(weft_request_class_update(a->rti, object_class(a, "Ship"), &light, 1, none),
            ATTRIBUTE_NOT_DEFINED);
    OK(interact(a, "Hail", "Words=first", NULL));
    EXPECT(b, "discover Argo as Ship", "interaction Hail Words=first");
}

SCENARIO(values_travel_by_their_own_transportation) {
    a_publishes_to_b();
    publish_interaction(a, "Gossip");
    subscribe_interaction(b, "Gossip");
    weft_instance argo = register_named(a, "Ship", "Argo");
    EXPECT(b, "discover Argo as Ship");
    OK(update(a, argo, "Cargo=fish Wake=foam", TAG("both")));
    EXPECT_UNORDERED(b, "reflect Argo Cargo=fish tag=both", "reflect Argo Wake=foam best-effort tag=both");
    OK(interact(a, "Gossip", "Words=psst", NULL));
    EXPECT(b, "interaction Gossip Words=psst best-effort");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_instance_is_discovered_updated_and_removed),
        TEST(discovery_precedes_reflection_and_removal_follows_it),
        TEST(a_name_has_one_holder),
        TEST(several_names_are_reserved_all_or_none),
        TEST(a_late_joiner_discovers_once_and_asks_for_values),
        TEST(messages_check_their_handles_and_send_nothing_if_refused),
        TEST(values_travel_by_their_own_transportation),
    };
    return RUN_OVER_EVERY_LINK(tests);
}
