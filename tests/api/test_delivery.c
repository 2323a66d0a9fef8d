/* How and to whom messages go: transportation, default order, directed interactions and local deletion. */
#include "api/by_name.h"
#include "api/timed.h"

static void a_and_b(void) {
    a = join("a");
    b = join("b");
}

static weft_status reroute(federate *self, weft_instance ship, const char *names, weft_transportation to) {
    attribute_list list = attributes(self, "Ship", names);
    return weft_change_attribute_transportation(self->rti, ship, list.items, list.count, to);
}

static void query_cargo(federate *self, weft_instance ship) {
    settle();
    OK(weft_query_attribute_transportation(self->rti, ship, attribute(self, "Ship", "Cargo")));
}

SCENARIO(an_attributes_transportation_changes_at_the_confirmation) {
    a_and_b();
    weft_instance argo = ship_of_a();
    REFUSED(reroute(b, argo, "Cargo", WEFT_BEST_EFFORT), ATTRIBUTE_NOT_OWNED);
    REFUSED(reroute(a, argo, "Cargo", 0), INVALID_TRANSPORTATION_TYPE);
    OK(reroute(a, argo, "Cargo", WEFT_BEST_EFFORT));
    REFUSED(reroute(a, argo, "Position Cargo", WEFT_RELIABLE), ATTRIBUTE_ALREADY_BEING_CHANGED);
    OK(update(a, argo, "Cargo=before", NULL));
    EXPECT(b, "reflect Argo Cargo=before");
    EXPECT(a, "transportation changed Argo Cargo best-effort");
    OK(update(a, argo, "Cargo=after", NULL));
    EXPECT(b, "reflect Argo Cargo=after best-effort");
    query_cargo(a, argo);
    EXPECT(a, "transportation Argo Cargo best-effort");
    federate *late = join("late");
    publish(late, "Ship", "Cargo");
    subscribe(late, "Ship", "Cargo");
    EXPECT(late, "discover Argo as Ship");
    query_cargo(late, argo);
    EXPECT(late, "transportation Argo Cargo best-effort");

    /* A new owner starts from the FOM's. */
    OK(tagged(late, weft_acquire, argo, "Cargo", ""));
    OK(tagged(a, weft_divest, argo, "Cargo", ""));
    EXPECT(late, "acquired Argo Cargo");
    OK(update(late, argo, "Cargo=new", NULL));
    EXPECT(b, "reflect Argo Cargo=new");
    query_cargo(b, argo);
    EXPECT(b, "transportation Argo Cargo reliable");
}

SCENARIO(an_interactions_transportation_changes_for_its_sender_alone) {
    a_and_b();
    weft_interaction_class gossip = interaction_class(a, "Gossip");
    REFUSED(weft_change_interaction_transportation(a->rti, gossip, WEFT_RELIABLE),
            INTERACTION_CLASS_NOT_PUBLISHED);
    publish_interaction(a, "Gossip");
    subscribe_interaction(b, "Gossip");
    OK(weft_change_interaction_transportation(a->rti, gossip, WEFT_RELIABLE));
    REFUSED(weft_change_interaction_transportation(a->rti, gossip, WEFT_RELIABLE),
            INTERACTION_CLASS_ALREADY_BEING_CHANGED);
    EXPECT(a, "transportation changed Gossip reliable");
    OK(settled(interact(a, "Gossip", "Words=sure", NULL)));
    EXPECT(b, "interaction Gossip Words=sure");
    OK(weft_query_interaction_transportation(b->rti, a->handle, gossip));
    OK(weft_query_interaction_transportation(b->rti, b->handle, gossip));
    EXPECT(b, "transportation Gossip reliable from a", "transportation Gossip best-effort from b");
    REFUSED(weft_query_interaction_transportation(b->rti, a->handle, (weft_interaction_class){999}),
            INTERACTION_CLASS_NOT_DEFINED);
}

SCENARIO(default_transportation_holds_for_what_is_owned_later) {
    a_and_b();
    weft_instance argo = ship_of_a();
    attribute_list cargo = attributes(a, "Ship", "Cargo");
    OK(weft_change_default_transportation(a->rti, cargo.object_class, cargo.items, 1, WEFT_BEST_EFFORT));
    weft_instance bounty = register_named(a, "Ship", "Bounty");
    OK(update(a, argo, "Cargo=old", NULL));
    EXPECT(b, "discover Bounty as Ship", "reflect Argo Cargo=old");
    OK(update(a, bounty, "Cargo=new", NULL));
    EXPECT(b, "reflect Bounty Cargo=new best-effort");
    OK(tagged(a, weft_divest, argo, "Cargo", ""));
    OK(tagged(a, weft_acquire, argo, "Cargo", ""));
    EXPECT(a, "acquired Argo Cargo");
    OK(update(a, argo, "Cargo=regained", NULL));
    EXPECT(b, "reflect Argo Cargo=regained best-effort");
    query_cargo(b, argo);
    query_cargo(b, bounty);
    EXPECT(b, "transportation Argo Cargo best-effort", "transportation Bounty Cargo best-effort");
}

SCENARIO(default_order_holds_for_what_is_owned_later) {
    a_regulates_b(1);
    weft_instance argo = ship_of_a();
    attribute_list cargo = attributes(a, "Ship", "Cargo");
    REFUSED(weft_change_default_order(a->rti, cargo.object_class, cargo.items, 1, 0), INVALID_ORDER_TYPE);
    OK(weft_change_default_order(a->rti, cargo.object_class, cargo.items, 1, WEFT_ORDER_TIMESTAMP));
    weft_instance bounty = register_named(a, "Ship", "Bounty");
    OK(update(a, bounty, "Cargo=new", STAMP(2)));
    OK(update(a, argo, "Cargo=old", STAMP(3)));
    advance(b, 5);
    EXPECT(b, "discover Bounty as Ship", "reflect Argo Cargo=old at 3");
    advance(a, 5);
    EXPECT(b, "reflect Bounty Cargo=new at 2 ordered", "grant 5");
}

SCENARIO(a_flush_grant_tells_how_far_an_optimist_may_go) {
    a_regulates_b(2);
    OK(settled(interact(a, "Hail", "", STAMP(7))));
    AWAIT(query(b, weft_query_galt) == 2);
    request(b, WEFT_ADVANCE_FLUSH_QUEUE, 10);
    CHECK(time_value(EXPECT(b, "interaction Hail at 7 ordered", "grant 2")->grant.optimistic) == 7);
    request(b, WEFT_ADVANCE_FLUSH_QUEUE, 10);
    CHECK(time_value(EXPECT(b, "grant 2")->grant.optimistic) == 10);
}

SCENARIO(a_forgotten_instance_is_discovered_again_once_in_scope) {
    a_and_b();
    weft_instance argo = ship_of_a();
    REFUSED(weft_forget_instance(a->rti, argo), FEDERATE_OWNS_ATTRIBUTES, "Argo");
    publish(b, "Ship", "Cargo");
    OK(tagged(b, weft_acquire, argo, "Cargo", ""));
    REFUSED(weft_forget_instance(b->rti, argo), OWNERSHIP_ACQUISITION_PENDING);
    OK(untagged(b, weft_cancel_acquisition, argo, "Cargo"));
    EXPECT(b, "cancelled Argo Cargo");
    OK(weft_forget_instance(b->rti, argo));
    REFUSED(weft_forget_instance(b->rti, argo), OBJECT_INSTANCE_NOT_KNOWN);
    EXPECT(b, "discover Argo as Ship");

    OK(weft_unsubscribe_object_class(b->rti, object_class(b, "Ship")));
    OK(weft_forget_instance(b->rti, argo));
    EXPECT_QUIET(b);
    subscribe(b, "Ship", "Cargo");
    OK(update(a, argo, "Cargo=fish", NULL));
    EXPECT(b, "discover Argo as Ship", "reflect Argo Cargo=fish");
}

/* ---- Directed interactions ---- */

static federate *owner;
static weft_object_class ship;
static weft_interaction_class hail, mayday;

/* a hails, b looks on, and a third owns the target. */
static weft_instance a_hails_argo(void) {
    use_modules(MODULE("chart"), NULL);
    a_and_b();
    owner = join("owner");
    ship = object_class(a, "Ship");
    hail = interaction_class(a, "Hail");
    mayday = interaction_class(a, "Mayday");
    publish(owner, "Tanker", "Position Cargo");
    subscribe(a, "Ship", "Position");
    subscribe(b, "Ship", "Position");
    weft_instance argo = register_named(owner, "Tanker", "Argo");
    EXPECT(a, "discover Argo as Ship");
    EXPECT(b, "discover Argo as Ship");
    OK(weft_publish_directed(a->rti, ship, (weft_interaction_class[]){hail, mayday}, 2));
    OK(weft_subscribe_directed(owner->rti, ship, &hail, 1, false));
    OK(settled(weft_subscribe_directed(b->rti, ship, &hail, 1, false)));
    return argo;
}

static weft_status direct(weft_instance target, const char *tag) {
    return weft_send_directed(a->rti, hail, target, NULL, 0, TAG(tag));
}

SCENARIO(a_directed_interaction_reaches_owners_and_universal_subscribers) {
    weft_instance argo = a_hails_argo();
    subscribe_interaction(b, "Hail");
    OK(direct(argo, "owners"));
    CHECK(EXPECT(owner, "interaction Hail to Argo tag=owners")->interaction.target.id == argo.id);
    OK(settled(weft_subscribe_directed(b->rti, ship, &mayday, 1, true)));
    const weft_parameter_value values[] = {{parameter(a, "Mayday", "Words"), "help", 4},
                                           {parameter(a, "Mayday", "Danger"), "fire", 4}};
    OK(weft_send_directed(a->rti, mayday, argo, values, 2, NULL));
    EXPECT(owner, "interaction Hail to Argo Words=help");
    EXPECT(b, "interaction Mayday to Argo Words=help Danger=fire");

    publish(b, "Ship", "Cargo");
    OK(tagged(b, weft_acquire, argo, "Cargo", ""));
    EXPECT(owner, "release Argo Cargo");
    OK(tagged(owner, weft_divest, argo, "Cargo", ""));
    OK(settled(weft_unsubscribe_directed(owner->rti, ship, NULL, 0)));
    OK(direct(argo, "new-owner"));
    EXPECT(b, "acquired Argo Cargo", "interaction Hail to Argo tag=new-owner");
    EXPECT_QUIET(owner);
}

SCENARIO(an_onlooker_gets_the_class_that_it_subscribes_to_universally) {
    weft_instance argo = a_hails_argo();
    OK(weft_subscribe_directed(b->rti, ship, &hail, 1, true));
    OK(settled(weft_subscribe_directed(b->rti, ship, &mayday, 1, false)));
    OK(weft_send_directed(a->rti, mayday, argo, NULL, 0, NULL));
    EXPECT(b, "interaction Hail to Argo");
}

SCENARIO(a_directed_interaction_keeps_its_place_in_time) {
    weft_instance argo = a_hails_argo();
    regulate(a, 1);
    constrain(owner);
    weft_retraction second;
    OK(weft_send_directed(a->rti, hail, argo, NULL, 0, STAMP(4)));
    OK(weft_send_directed(a->rti, hail, argo, NULL, 0,
                          &(weft_send_options){.time = at(3), .retraction = &second}));
    OK(weft_send_directed(a->rti, hail, argo, NULL, 0, STAMP(2)));
    OK(weft_retract(a->rti, second));
    advance(a, 5);
    advance(owner, 5);
    EXPECT(owner, "interaction Hail to Argo at 2 ordered", "interaction Hail to Argo at 4 ordered",
           "grant 5");
}

SCENARIO(directing_needs_the_model_a_publication_and_a_target) {
    weft_instance argo = a_hails_argo();
    weft_interaction_class gossip = interaction_class(a, "Gossip");
    REFUSED(weft_publish_directed(a->rti, ship, &gossip, 1), INTERACTION_CLASS_NOT_DEFINED, "Gossip", "Ship");
    REFUSED(weft_subscribe_directed(a->rti, (weft_object_class){999}, &hail, 1, true),
            OBJECT_CLASS_NOT_DEFINED);
    REFUSED(direct((weft_instance){77}, ""), OBJECT_INSTANCE_NOT_KNOWN);
    REFUSED(interact(a, "Hail", "", NULL), INTERACTION_CLASS_NOT_PUBLISHED);
    OK(weft_unpublish_directed(a->rti, ship, &hail, 1));
    REFUSED(direct(argo, ""), INTERACTION_CLASS_NOT_PUBLISHED, "Hail", "Ship");
    OK(weft_send_directed(a->rti, mayday, argo, NULL, 0, NULL));
    OK(weft_unpublish_directed(a->rti, ship, NULL, 0));
    REFUSED(weft_send_directed(a->rti, mayday, argo, NULL, 0, NULL), INTERACTION_CLASS_NOT_PUBLISHED);
}

int main(void) {
    const struct CMUnitTest core[] = {
        TEST(an_attributes_transportation_changes_at_the_confirmation),
        TEST(a_directed_interaction_reaches_owners_and_universal_subscribers),
        TEST(a_directed_interaction_keeps_its_place_in_time),
    };
    const struct CMUnitTest rest[] = {
        TEST(an_interactions_transportation_changes_for_its_sender_alone),
        TEST(default_transportation_holds_for_what_is_owned_later),
        TEST(default_order_holds_for_what_is_owned_later),
        TEST(a_flush_grant_tells_how_far_an_optimist_may_go),
        TEST(a_forgotten_instance_is_discovered_again_once_in_scope),
        TEST(an_onlooker_gets_the_class_that_it_subscribes_to_universally),
        TEST(directing_needs_the_model_a_publication_and_a_target),
    };
    return RUN_OVER("auto", core) + RUN_OVER("tcp", core) + RUN_OVER("auto", rest);
}
