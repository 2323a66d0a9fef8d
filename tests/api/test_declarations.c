/* Declaration management: who gets what, as which class, and advice on whether anyone listens. */
#include "support/federate.h"

SCENARIO(subscriptions_add_up_and_are_taken_back) {
    federate *a = join("a"), *b = join("b");
    publish(a, "Ship", "Position");
    publish(a, "Ship", "Cargo");
    subscribe(a, "Ship", "Cargo");
    weft_instance argo = register_named(a, "Ship", "Argo");
    subscribe(b, "Ship", "Cargo");
    OK(update(a, argo, "Position=1 Cargo=1", NULL));
    OK(update(a, argo, "Position=2", NULL));
    EXPECT(b, "discover Argo as Ship", "reflect Argo Cargo=1");
    subscribe(b, "Ship", "Position");
    OK(update(a, argo, "Position=3 Cargo=3", NULL));
    EXPECT(b, "reflect Argo Position=3 Cargo=3");

    attribute_list cargo = attributes(b, "Ship", "Cargo");
    OK(weft_unsubscribe_attributes(b->rti, cargo.object_class, cargo.items, cargo.count));
    OK(update(a, argo, "Position=4 Cargo=4", NULL));
    EXPECT(b, "reflect Argo Position=4");
    OK(update(a, argo, "Position=5", NULL));
    OK(weft_unsubscribe_object_class(b->rti, cargo.object_class));
    register_named(a, "Ship", "Unseen");
    EXPECT_QUIET(b);
    EXPECT_QUIET(a); /* nobody hears itself */
}

SCENARIO(unpublishing_ends_the_right_to_send) {
    federate *a = join("a");
    attribute_list cargo = attributes(a, "Ship", "Cargo");
    weft_instance argo;
    REFUSED(weft_register_instance(a->rti, cargo.object_class, NULL, &argo), OBJECT_CLASS_NOT_PUBLISHED,
            "federate \"a\"", "Ship");
    publish(a, "Ship", "Position Cargo");
    argo = register_named(a, "Ship", "Argo");
    REFUSED(update(a, argo, "Wake=1", NULL), ATTRIBUTE_NOT_OWNED, "federate \"a\"", "Ship", "Wake", "Argo");
    OK(weft_unpublish_attributes(a->rti, cargo.object_class, cargo.items, cargo.count));
    REFUSED(update(a, argo, "Cargo=1", NULL), ATTRIBUTE_NOT_OWNED, "Cargo");
    OK(update(a, argo, "Position=1", NULL));
    OK(weft_unpublish_object_class(a->rti, cargo.object_class));
    REFUSED(update(a, argo, "Position=2", NULL), ATTRIBUTE_NOT_OWNED, "Position");
    REFUSED(weft_delete_instance(a->rti, argo, NULL), DELETE_PRIVILEGE_NOT_HELD, "Argo");
    REFUSED(weft_register_instance(a->rti, cargo.object_class, NULL, &argo), OBJECT_CLASS_NOT_PUBLISHED);

    publish_interaction(a, "Hail");
    REFUSED(interact(a, "Mayday", "", NULL), INTERACTION_CLASS_NOT_PUBLISHED, "federate \"a\"", "Mayday");
    OK(interact(a, "Hail", "", NULL));
    OK(weft_unpublish_interaction(a->rti, interaction_class(a, "Hail")));
    REFUSED(interact(a, "Hail", "", NULL), INTERACTION_CLASS_NOT_PUBLISHED, "Hail");
    OK(weft_resign(a->rti, WEFT_RESIGN_NO_ACTION));
}

SCENARIO(declarations_check_their_handles) {
    federate *a = join("a");
    weft_object_class ship = object_class(a, "Ship"), unknown = {9999};
    weft_attribute oil = attribute(a, "Tanker", "Oil");
    REFUSED(weft_publish_attributes(a->rti, ship, &oil, 1), ATTRIBUTE_NOT_DEFINED, "federate \"a\"", "Ship",
            "Oil");
    REFUSED(weft_unpublish_attributes(a->rti, ship, &oil, 1), ATTRIBUTE_NOT_DEFINED, "Oil");
    REFUSED(weft_subscribe_attributes(a->rti, ship, &(weft_attribute){0}, 1, NULL), ATTRIBUTE_NOT_DEFINED);
    REFUSED(weft_unsubscribe_attributes(a->rti, ship, &(weft_attribute){9999}, 1), ATTRIBUTE_NOT_DEFINED,
            "9999");
    REFUSED(weft_publish_attributes(a->rti, ship, NULL, 1), INVALID_ARGUMENT);
    REFUSED(weft_publish_attributes(a->rti, unknown, &oil, 1), OBJECT_CLASS_NOT_DEFINED, "9999");
    REFUSED(weft_subscribe_attributes(a->rti, unknown, &oil, 1, NULL), OBJECT_CLASS_NOT_DEFINED);
    REFUSED(weft_unpublish_object_class(a->rti, unknown), OBJECT_CLASS_NOT_DEFINED);
    REFUSED(weft_unsubscribe_object_class(a->rti, (weft_object_class){0}), OBJECT_CLASS_NOT_DEFINED);
    weft_interaction_class unheard_of = {9999};
    REFUSED(weft_publish_interaction(a->rti, unheard_of), INTERACTION_CLASS_NOT_DEFINED, "9999");
    REFUSED(weft_unpublish_interaction(a->rti, unheard_of), INTERACTION_CLASS_NOT_DEFINED);
    REFUSED(weft_subscribe_interaction(a->rti, unheard_of, NULL), INTERACTION_CLASS_NOT_DEFINED);
    REFUSED(weft_unsubscribe_interaction(a->rti, unheard_of), INTERACTION_CLASS_NOT_DEFINED);
}

SCENARIO(an_instance_is_discovered_as_the_nearest_subscribed_class_and_stays_so) {
    federate *a = join("a"), *general = join("general"), *both = join("both");
    publish(a, "Tanker", "Cargo Oil");
    subscribe(general, "Ship", "Cargo");
    subscribe(both, "Ship", "Cargo");
    subscribe(both, "Tanker", "Cargo Oil");
    weft_instance valdez = register_named(a, "Tanker", "Valdez");
    OK(update(a, valdez, "Cargo=1 Oil=1", NULL));
    EXPECT(general, "discover Valdez as Ship", "reflect Valdez Cargo=1");
    EXPECT(both, "discover Valdez as Tanker", "reflect Valdez Cargo=1 Oil=1");

    subscribe(general, "Tanker", "Cargo Oil");
    OK(update(a, valdez, "Oil=2", NULL));
    OK(update(a, valdez, "Cargo=3 Oil=3", NULL));
    EXPECT(general, "reflect Valdez Cargo=3");
    weft_object_class known_as;
    OK(weft_known_class(general->rti, valdez, &known_as));
    CHECK(known_as.id == object_class(general, "Ship").id);
    register_named(a, "Tanker", "Cadiz");
    EXPECT(general, "discover Cadiz as Tanker");
}

SCENARIO(an_interaction_is_promoted_at_each_delivery) {
    federate *a = join("a"), *b = join("b");
    publish_interaction(a, "Mayday");
    subscribe_interaction(b, "Hail");
    OK(interact(a, "Mayday", "Words=help Danger=reef", NULL));
    OK(interact(a, "Mayday", "Danger=fire", NULL));
    EXPECT(b, "interaction Hail Words=help", "interaction Hail");
    subscribe_interaction(b, "Mayday");
    OK(interact(a, "Mayday", "Words=help Danger=ice", NULL));
    EXPECT(b, "interaction Mayday Words=help Danger=ice");

    OK(interact(a, "Mayday", "Words=late Danger=fog", NULL));
    OK(weft_unsubscribe_interaction(b->rti, interaction_class(b, "Mayday")));
    EXPECT(b, "interaction Hail Words=late");
    OK(weft_unsubscribe_interaction(b->rti, interaction_class(b, "Hail")));
    OK(interact(a, "Mayday", "", NULL));
    EXPECT_QUIET(b);
}

SCENARIO(publishers_are_advised_of_active_subscribers) {
    federate *a = join("a"), *b = join("b");
    const weft_switch objects = WEFT_SWITCH_OBJECT_CLASS_RELEVANCE,
                      interactions = WEFT_SWITCH_INTERACTION_RELEVANCE;
    REFUSED(weft_set_switch(a->rti, objects, false), OBJECT_CLASS_RELEVANCE_ADVISORY_SWITCH_IS_OFF);
    REFUSED(weft_set_switch(a->rti, interactions, false), INTERACTION_RELEVANCE_ADVISORY_SWITCH_IS_OFF);
    OK(weft_set_switch(a->rti, objects, true));
    OK(weft_set_switch(a->rti, interactions, true));
    REFUSED(weft_set_switch(a->rti, objects, true), OBJECT_CLASS_RELEVANCE_ADVISORY_SWITCH_IS_ON);
    REFUSED(weft_set_switch(a->rti, interactions, true), INTERACTION_RELEVANCE_ADVISORY_SWITCH_IS_ON);
    REFUSED(weft_set_switch(a->rti, (weft_switch)99, true), INVALID_ARGUMENT);
    publish(a, "Tanker", "Cargo");
    publish_interaction(a, "Mayday");

    const weft_subscribe_options passively = {.passive = true};
    attribute_list cargo = attributes(b, "Ship", "Cargo");
    OK(weft_subscribe_attributes(b->rti, cargo.object_class, cargo.items, cargo.count, &passively));
    OK(weft_subscribe_interaction(b->rti, interaction_class(b, "Hail"), &passively));
    subscribe(b, "Ship", "Position");
    EXPECT_QUIET(a);
    OK(interact(a, "Mayday", "", NULL));
    EXPECT(b, "interaction Hail");

    subscribe(b, "Ship", "Cargo");
    subscribe_interaction(b, "Hail");
    EXPECT(a, "start registering Tanker", "start sending Mayday");
    OK(weft_unsubscribe_object_class(b->rti, cargo.object_class));
    EXPECT(a, "stop registering Tanker");
    OK(weft_set_switch(a->rti, objects, false));
    subscribe(b, "Ship", "Cargo");
    federate_close(b);
    EXPECT(a, "stop sending Mayday");
    EXPECT_QUIET(a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(subscriptions_add_up_and_are_taken_back),
        TEST(unpublishing_ends_the_right_to_send),
        TEST(declarations_check_their_handles),
        TEST(an_instance_is_discovered_as_the_nearest_subscribed_class_and_stays_so),
        TEST(an_interaction_is_promoted_at_each_delivery),
        TEST(publishers_are_advised_of_active_subscribers),
    };
    return RUN_OVER_EVERY_LINK(tests);
}
