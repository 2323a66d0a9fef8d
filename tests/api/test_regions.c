/* Data distribution management. */
#include <stdio.h>

#include "api/by_name.h"

static federate *a, *b;
static weft_object_class ship;

static void a_publishes(void) {
    a = join("a");
    b = join("b");
    ship = object_class(a, "Ship");
    publish(a, "Ship", "Position Cargo");
    publish_interaction(a, "Hail");
}

static void listen_in(federate *self, const char *class_name, weft_region region) {
    OK(settled(weft_subscribe_interaction_in_regions(self->rti, interaction_class(self, class_name), &region,
                                                     1, NULL)));
}

static weft_status send_in(const char *class_name, const weft_region *regions, size_t count,
                           const char *tag) {
    return weft_send_in_regions(a->rti, interaction_class(a, class_name), NULL, 0, regions, count, TAG(tag));
}

static bool has_range(weft_rti *rti, weft_region region, weft_dimension along, uint64_t lower,
                      uint64_t upper) {
    weft_range range;
    OK(weft_get_range(rti, region, along, &range));
    return range.lower == lower && range.upper == upper;
}

SCENARIO(a_region_keeps_its_dimensions_and_ranges) {
    a_publishes();
    weft_dimension berth = dimension(a, "Berth"), channel = dimension(a, "Channel"), found[2];
    weft_region region, line = berths(a, 0, 12);
    size_t count;
    OK(weft_create_region(a->rti, (weft_dimension[]){channel, berth, channel}, 3, &region));
    OK(weft_region_dimensions(a->rti, region, found, 2, &count));
    CHECK(count == 2 && found[0].id == berth.id && found[1].id == channel.id);
    OK(weft_set_range(a->rti, region, berth, (weft_range){3, 4}));
    CHECK(has_range(a->rti, region, berth, 3, 4));
    REFUSED(weft_commit_regions(a->rti, &region, 1), INVALID_REGION, "Channel");
    REFUSED(send_in("Hail", &region, 1, ""), INVALID_REGION, "committed");
    REFUSED(weft_set_range(a->rti, region, berth, (weft_range){4, 4}), INVALID_RANGE_BOUND);
    REFUSED(weft_set_range(a->rti, region, berth, (weft_range){4, 13}), INVALID_RANGE_BOUND, "Berth", "12");
    REFUSED(weft_set_range(a->rti, line, channel, (weft_range){0, 1}),
            REGION_DOES_NOT_CONTAIN_SPECIFIED_DIMENSION);
    REFUSED(weft_get_range(a->rti, line, channel, &(weft_range){0}),
            REGION_DOES_NOT_CONTAIN_SPECIFIED_DIMENSION);
    REFUSED(weft_create_region(a->rti, &(weft_dimension){999}, 1, &region), INVALID_DIMENSION_HANDLE);
    OK(weft_delete_region(a->rti, line));
    REFUSED(weft_region_dimensions(a->rti, line, found, 2, &count), INVALID_REGION);
    REFUSED(weft_delete_region(a->rti, line), INVALID_REGION);
}

SCENARIO(a_region_must_be_ones_own_and_fit_its_use) {
    a_publishes();
    weft_region theirs = berths(b, 0, 1), radio = region_along(a, "Channel", 0, 1), mine = berths(a, 0, 1);
    weft_instance argo = register_named(a, "Ship", "Argo"), other;
    const struct {
        weft_region region;
        weft_status status;
    } misfits[] = {{theirs, WEFT_E_REGION_NOT_CREATED_BY_THIS_FEDERATE},
                   {{77}, WEFT_E_INVALID_REGION},
                   {radio, WEFT_E_INVALID_REGION_CONTEXT}};
    publish_interaction(a, "Gossip");
    for (size_t i = 0; i < COUNT_OF(misfits); i++) {
        weft_region region = misfits[i].region;
        weft_status status = misfits[i].status;
        CHECK(weft_register_in_regions(a->rti, ship, NULL, POSITION_IN(a, region), &other) == status);
        CHECK(weft_associate_regions(a->rti, argo, POSITION_IN(a, region)) == status);
        CHECK(weft_subscribe_in_regions(a->rti, ship, POSITION_IN(a, region), NULL) == status);
        CHECK(weft_request_update_in_regions(a->rti, ship, POSITION_IN(a, region), NO_TAG) == status);
        CHECK(weft_subscribe_interaction_in_regions(a->rti, interaction_class(a, "Gossip"), &region, 1,
                                                    NULL) == status);
        CHECK(send_in("Gossip", &region, 1, "") == status);
    }
    REFUSED(weft_commit_regions(a->rti, &theirs, 1), REGION_NOT_CREATED_BY_THIS_FEDERATE);
    REFUSED(weft_delete_region(a->rti, theirs), REGION_NOT_CREATED_BY_THIS_FEDERATE);
    REFUSED(weft_set_range(a->rti, theirs, dimension(a, "Berth"), (weft_range){0, 1}),
            REGION_NOT_CREATED_BY_THIS_FEDERATE);
    REFUSED(weft_associate_regions(a->rti, argo, PAIR(a, "Ship", "Cargo", mine)), INVALID_REGION_CONTEXT,
            "Berth", "Ship.Cargo");
    REFUSED(weft_associate_regions(a->rti, argo, PAIR(a, "Tanker", "Oil", mine)), ATTRIBUTE_NOT_DEFINED);
    REFUSED(weft_associate_regions(a->rti, (weft_instance){77}, POSITION_IN(a, mine)),
            OBJECT_INSTANCE_NOT_KNOWN);
    REFUSED(weft_associate_regions(a->rti, argo, NULL, 1), INVALID_ARGUMENT);
    REFUSED(weft_subscribe_in_regions(a->rti, (weft_object_class){999}, NULL, 0, NULL),
            OBJECT_CLASS_NOT_DEFINED);
    REFUSED(weft_subscribe_in_regions(a->rti, ship, POSITION_IN(a, mine),
                                      &(weft_subscribe_options){.update_rate = "Brisk"}),
            INVALID_UPDATE_RATE_DESIGNATOR);
    REFUSED(send_in("Mayday", &mine, 1, ""), INTERACTION_CLASS_NOT_PUBLISHED);
    REFUSED(weft_register_in_regions(b->rti, ship, NULL, POSITION_IN(b, theirs), &other),
            OBJECT_CLASS_NOT_PUBLISHED);
    publish(b, "Ship", "Cargo");
    REFUSED(weft_register_in_regions(b->rti, ship, NULL, POSITION_IN(b, theirs), &other),
            ATTRIBUTE_NOT_PUBLISHED);
}

SCENARIO(a_region_in_use_cannot_be_deleted) {
    a_publishes();
    weft_region quay = berths(a, 0, 4), view = berths(b, 8, 9);
    weft_instance argo = moor(a, "Argo", quay), bounty = moor(a, "Bounty", quay);
    OK(weft_unassociate_regions(a->rti, argo, POSITION_IN(a, quay)));
    REFUSED(weft_delete_region(a->rti, quay), REGION_IN_USE_FOR_UPDATE_OR_SUBSCRIPTION, "1 instances");
    OK(weft_delete_instance(a->rti, bounty, NULL));
    OK(weft_delete_region(a->rti, quay));
    watch_ships_in(b, view);
    REFUSED(weft_delete_region(b->rti, view), REGION_IN_USE_FOR_UPDATE_OR_SUBSCRIPTION, "1 subscriptions");
    OK(weft_unsubscribe_in_regions(b->rti, ship, POSITION_IN(b, view)));
    OK(weft_delete_region(b->rti, view));
}

SCENARIO(ranges_exclude_their_upper_bound_and_count_once_committed) {
    a_publishes();
    weft_region quay = berths(a, 2, 4);
    watch_ships_in(b, berths(b, 4, 6));
    weft_instance argo = moor(a, "Argo", quay);
    OK(weft_set_range(a->rti, quay, dimension(a, "Berth"), (weft_range){2, 5}));
    OK(update(a, argo, "Position=uncommitted", NULL));
    EXPECT_QUIET(b);
    OK(weft_commit_regions(a->rti, &quay, 1));
    OK(update(a, argo, "Position=near", NULL));
    move_region(a, quay, "Berth", 6, 7);
    OK(update(a, argo, "Position=beyond", NULL));
    move_region(a, quay, "Berth", 5, 6);
    OK(update(a, argo, "Position=back", NULL));
    EXPECT(b, "discover Argo as Ship", "reflect Argo Position=near", "reflect Argo Position=back");
}

SCENARIO(moving_either_region_changes_scope_and_never_removes) {
    a_publishes();
    switch_on(b, WEFT_SWITCH_ATTRIBUTE_SCOPE);
    weft_region quay = berths(a, 0, 2), view = berths(b, 6, 8);
    watch_ships_in(b, view);
    weft_instance argo = moor(a, "Argo", quay);
    move_region(b, view, "Berth", 1, 3);
    EXPECT(b, "discover Argo as Ship", "in scope Argo Position");
    move_region(b, view, "Berth", 0, 3);
    move_region(b, view, "Berth", 2, 3);
    EXPECT(b, "out of scope Argo Position");
    OK(update(a, argo, "Position=unseen", NULL));
    move_region(a, quay, "Berth", 2, 9);
    OK(update(a, argo, "Position=seen", NULL));
    move_region(a, quay, "Berth", 3, 9);
    EXPECT(b, "in scope Argo Position", "reflect Argo Position=seen", "out of scope Argo Position");
    OK(weft_delete_instance(a->rti, argo, NULL));
    EXPECT(b, "remove Argo");
}

SCENARIO(the_default_region_overlaps_every_other) {
    a_publishes();
    switch_on(b, WEFT_SWITCH_ATTRIBUTE_SCOPE);
    weft_region quay = berths(a, 0, 2), pier = berths(a, 7, 8);
    watch_ships_in(b, berths(b, 6, 8));
    weft_instance argo = register_named(a, "Ship", "Argo");
    EXPECT(b, "discover Argo as Ship", "in scope Argo Position");
    OK(weft_associate_regions(a->rti, argo, POSITION_IN(a, quay)));
    OK(update(a, argo, "Position=quay", NULL));
    EXPECT(b, "out of scope Argo Position");
    OK(weft_associate_regions(a->rti, argo, POSITION_IN(a, pier)));
    OK(update(a, argo, "Position=both", NULL));
    EXPECT(b, "in scope Argo Position", "reflect Argo Position=both");
    OK(weft_unassociate_regions(a->rti, argo, POSITION_IN(a, pier)));
    EXPECT(b, "out of scope Argo Position");
    OK(weft_unassociate_regions(a->rti, argo, POSITION_IN(a, quay)));
    OK(update(a, argo, "Position=anywhere", NULL));
    EXPECT(b, "in scope Argo Position", "reflect Argo Position=anywhere");
}

SCENARIO(subscriptions_with_and_without_regions_stand_side_by_side) {
    a_publishes();
    weft_region view = berths(b, 6, 8), quay = berths(a, 0, 2);
    watch_ships_in(b, view);
    subscribe(b, "Ship", "Position Cargo");
    weft_instance argo = moor(a, "Argo", quay);
    OK(update(a, argo, "Position=far Cargo=fish", NULL));
    EXPECT(b, "discover Argo as Ship", "reflect Argo Position=far Cargo=fish");
    OK(settled(
        weft_unsubscribe_attributes(b->rti, ship, (weft_attribute[]){attribute(b, "Ship", "Position")}, 1)));
    OK(update(a, argo, "Position=far Cargo=salt", NULL));
    move_region(a, quay, "Berth", 7, 8);
    OK(update(a, argo, "Position=near", NULL));
    EXPECT(b, "reflect Argo Cargo=salt", "reflect Argo Position=near");
    OK(settled(weft_unsubscribe_in_regions(b->rti, ship, POSITION_IN(b, view))));
    OK(update(a, argo, "Position=near Cargo=tea", NULL));
    EXPECT(b, "reflect Argo Cargo=tea");
}

SCENARIO(interactions_reach_those_whose_regions_they_meet) {
    a_publishes();
    weft_region near[] = {berths(a, 0, 2), berths(a, 1, 3)}, far = berths(a, 9, 10),
                radio = region_along(a, "Channel", 0, 88), view = berths(b, 1, 2);
    listen_in(b, "Hail", view);
    OK(send_in("Hail", &far, 1, "far"));
    OK(send_in("Hail", &radio, 1, "no-shared-dimension"));
    OK(send_in("Hail", NULL, 0, "nowhere"));
    OK(send_in("Hail", near, 2, "once"));
    OK(interact(a, "Hail", "", TAG("everywhere")));
    EXPECT(b, "interaction Hail tag=once", "interaction Hail tag=everywhere");
    subscribe_interaction(b, "Hail");
    OK(settled(weft_unsubscribe_interaction_in_regions(b->rti, interaction_class(b, "Hail"), &view, 1)));
    OK(send_in("Hail", &far, 1, "plain"));
    EXPECT(b, "interaction Hail tag=plain");
    OK(settled(weft_unsubscribe_interaction(b->rti, interaction_class(b, "Hail"))));
    OK(send_in("Hail", near, 2, "unheard"));
    EXPECT_QUIET(b);
}

SCENARIO(an_interaction_arrives_as_the_nearest_class_whose_regions_it_meets) {
    a_publishes();
    publish_interaction(a, "Mayday");
    weft_region near = berths(a, 0, 2), far = berths(a, 9, 10);
    listen_in(b, "Mayday", berths(b, 1, 2));
    subscribe_interaction(b, "Hail");
    OK(send_in("Mayday", &near, 1, "near"));
    OK(send_in("Mayday", &far, 1, "far"));
    EXPECT(b, "interaction Mayday tag=near", "interaction Hail tag=far");
}

SCENARIO(an_instance_is_discovered_as_the_nearest_class_at_which_it_is_in_scope) {
    a_publishes();
    publish(a, "Tanker", "Position");
    weft_object_class tanker = object_class(a, "Tanker");
    weft_region view = berths(b, 0, 2), near = berths(a, 1, 2), far = berths(a, 9, 10);
    OK(weft_subscribe_in_regions(b->rti, tanker, POSITION_IN(b, view), NULL));
    subscribe(b, "Ship", "Position");
    weft_instance first, second;
    OK(weft_register_in_regions(a->rti, tanker, NULL, POSITION_IN(a, far), &first));
    OK(weft_register_in_regions(a->rti, tanker, NULL, POSITION_IN(a, near), &second));
    EXPECT(b, "discover * as Ship", "discover * as Tanker");
    move_region(a, near, "Berth", 5, 6);
    OK(update(a, second, "Position=out-of-scope", NULL));
    OK(update(a, first, "Position=plain", NULL));
    EXPECT(b, "reflect * Position=plain");
}

SCENARIO(a_request_in_regions_asks_only_for_what_lies_there) {
    a_publishes();
    moor(a, "Argo", berths(a, 0, 2));
    moor(a, "Bounty", berths(a, 8, 9));
    register_named(a, "Ship", "Calypso");
    weft_region view = berths(b, 1, 8);
    OK(weft_request_update_in_regions(b->rti, ship, POSITION_IN(b, view), text_bytes("where")));
    OK(weft_delete_region(b->rti, view));
    EXPECT(a, "provide Argo Position tag=where", "provide Calypso Position tag=where");
    EXPECT_QUIET(a);
}

static bool check_conveyed_range(federate *self, const weft_event *event) {
    for (size_t i = 0; i < event->message.region_count; i++) {
        weft_dimension along;
        size_t count;
        OK(weft_region_dimensions(self->rti, event->message.regions[i], &along, 1, &count));
        CHECK(count == 1 && has_range(self->rti, event->message.regions[i], along, 3, 5));
    }
    return false;
}

SCENARIO(conveyed_regions_have_the_ranges_that_they_were_sent_with) {
    a_publishes();
    b->options.hook = check_conveyed_range;
    subscribe(b, "Ship", "Position Cargo");
    subscribe_interaction(b, "Hail");
    weft_region quay = berths(a, 3, 5);
    weft_instance argo = moor(a, "Argo", quay);
    OK(update(a, argo, "Position=before", NULL));
    switch_on(b, WEFT_SWITCH_CONVEY_REGIONS);
    OK(update(a, argo, "Position=after", NULL));
    OK(update(a, argo, "Cargo=fish", NULL));
    OK(send_in("Hail", &quay, 1, ""));
    move_region(a, quay, "Berth", 9, 10);
    EXPECT(b, "discover Argo as Ship", "reflect Argo Position=before",
           "reflect Argo Position=after regions=1", "reflect Argo Cargo=fish", "interaction Hail regions=1");
}

SCENARIO(a_late_joiner_finds_regions_as_they_stand) {
    a_publishes();
    weft_region quay = berths(a, 0, 1);
    weft_instance argo = moor(a, "Argo", quay);
    moor(a, "Bounty", berths(a, 0, 1));
    move_region(a, quay, "Berth", 5, 6);
    watch_ships_in(b, berths(b, 10, 11));

    federate *late = join("late");
    watch_ships_in(late, berths(late, 5, 6));
    OK(update(a, argo, "Position=here", NULL));
    EXPECT(late, "discover Argo as Ship", "reflect Argo Position=here");
    publish(late, "Ship", "Position");
    weft_region pier = berths(late, 10, 12);
    weft_instance calypso = moor(late, "Calypso", pier);
    OK(update(late, calypso, "Position=near", NULL));
    move_region(late, pier, "Berth", 11, 12);
    OK(update(late, calypso, "Position=far", NULL));
    EXPECT(b, "discover Calypso as Ship", "reflect Calypso Position=near");
    EXPECT_QUIET(b);
}

SCENARIO(an_attribute_takes_the_regions_of_its_new_owner) {
    a_publishes();
    federate *watcher = join("watcher");
    switch_on(watcher, WEFT_SWITCH_ATTRIBUTE_SCOPE);
    watch_ships_in(watcher, berths(watcher, 0, 2));
    publish(b, "Ship", "Position");
    subscribe(b, "Ship", "Cargo");
    weft_region quay = berths(a, 0, 2), pier = berths(b, 8, 9);
    weft_instance argo = moor(a, "Argo", quay);
    EXPECT(b, "discover Argo as Ship");
    OK(weft_associate_regions(b->rti, argo, POSITION_IN(b, pier)));
    OK(tagged(b, weft_acquire, argo, "Position", ""));
    OK(update(a, argo, "Position=quay", NULL));
    EXPECT(a, "release Argo Position");
    OK(tagged(a, weft_divest, argo, "Position", ""));
    OK(weft_delete_region(a->rti, quay));
    EXPECT(b, "acquired Argo Position");
    OK(update(b, argo, "Position=pier", NULL));
    EXPECT(watcher, "discover Argo as Ship", "in scope Argo Position", "reflect Argo Position=quay",
           "out of scope Argo Position");

    OK(tagged(a, weft_acquire, argo, "Position", ""));
    OK(settled(weft_resign(b->rti, WEFT_RESIGN_DIVEST)));
    EXPECT(a, "acquired Argo Position");
    OK(update(a, argo, "Position=anywhere", NULL));
    EXPECT(watcher, "in scope Argo Position", "reflect Argo Position=anywhere");
}

SCENARIO(routing_spaces_of_a_fed_file_are_dimensions) {
    use_modules(scene_file("radio.fed",
                           "(FED (Federation Radio) (FEDversion v1.3)\n"
                           " (spaces (space Air (dimension Channel)) (space Quay (dimension Berth)))\n"
                           " (objects (class ObjectRoot (attribute privilegeToDelete reliable timestamp)\n"
                           "  (class Ship (attribute Position reliable receive Quay)\n"
                           "              (attribute Cargo reliable receive))))\n"
                           " (interactions (class InteractionRoot reliable receive\n"
                           "  (class Hail reliable receive Air (parameter Words)))))\n"),
                NULL);
    a_publishes();
    weft_region three = region_along(a, "Air.Channel", 3, 4), four = region_along(a, "Channel", 4, 5),
                quay = berths(a, 0, 1);
    listen_in(b, "Hail", region_along(b, "Channel", 4, 5));
    watch_ships_in(b, berths(b, 0, 1));
    REFUSED(send_in("Hail", &quay, 1, ""), INVALID_REGION_CONTEXT, "Quay.Berth");
    OK(send_in("Hail", &three, 1, "three"));
    OK(send_in("Hail", &four, 1, "four"));
    EXPECT(b, "interaction Hail tag=four");
    moor(a, "Bounty", berths(a, 1, 2));
    moor(a, "Argo", quay);
    EXPECT(b, "discover Argo as Ship");
}

SCENARIO(the_dimensions_of_a_class_hold_for_its_attributes_and_subclasses) {
    use_modules(MODULE("chart"), NULL);
    a_publishes();
    weft_dimension found[3];
    size_t count;
    OK(weft_object_class_dimensions(a->rti, ship, found, 3, &count));
    CHECK(count == 2 && found[0].id == dimension(a, "East").id && found[1].id == dimension(a, "North").id);
    OK(weft_object_class_dimensions(a->rti, object_class(a, "Tanker"), found, 1, &count));
    CHECK(count == 3);
    REFUSED(weft_object_class_dimensions(a->rti, (weft_object_class){999}, found, 3, &count),
            INVALID_OBJECT_CLASS_HANDLE);

    weft_region deep = region_along(b, "Draught", 20, 30), west = region_along(a, "East", 0, 4),
                view = region_along(b, "East", 4, 8);
    REFUSED(weft_subscribe_in_regions(b->rti, ship, POSITION_IN(b, deep), NULL), INVALID_REGION_CONTEXT);
    OK(weft_subscribe_in_regions(b->rti, object_class(b, "Tanker"), POSITION_IN(b, deep), NULL));
    OK(weft_subscribe_in_regions(b->rti, ship, PAIR(b, "Ship", "Cargo", view), NULL));
    weft_instance argo;
    OK(settled(weft_register_in_regions(a->rti, ship, NULL, PAIR(a, "Ship", "Cargo", west), &argo)));
    EXPECT_QUIET(b);
    move_region(a, west, "East", 0, 5);
    EXPECT(b, "discover * as Ship");
}

static void watch_and_stop(int index) {
    (void)index;
    federate *self = join("watcher");
    watch_ships_in(self, berths(self, 0, 2));
    listen_in(self, "Hail", berths(self, 0, 2));
    publish(self, "Buoy", "Light");
    register_named(self, "Buoy", "Ready");
    EXPECT(self, "discover Argo as Ship", "reflect Argo Position=near", "reflect Argo Position=back");
    federates_close();
}

/* Had they been sent, the paused receiver's queue would have filled many times over. */
SCENARIO(what_nobody_wants_never_reaches_a_link) {
    static char bulk[256 << 10];
    child *watcher = child_start(watch_and_stop, 0);
    a = join_with("a", (federate_options){.settings = "queue_limit_mib=2"});
    publish(a, "Ship", "Position");
    publish_interaction(a, "Hail");
    subscribe(a, "Buoy", "Light");
    EXPECT(a, "discover Ready as Buoy");
    weft_region quay = berths(a, 0, 1);
    weft_instance argo = moor(a, "Argo", quay);
    OK(update(a, argo, "Position=near", NULL));
    move_region(a, quay, "Berth", 5, 6);
    child_pause(watcher);
    weft_attribute_value position = {attribute(a, "Ship", "Position"), bulk, sizeof bulk};
    weft_parameter_value words = {parameter(a, "Hail", "Words"), bulk, sizeof bulk};
    for (int i = 0; i < 2000; i++) {
        OK(weft_update(a->rti, argo, &position, 1, NULL));
        OK(weft_send_in_regions(a->rti, interaction_class(a, "Hail"), &words, 1, &quay, 1, NULL));
    }
    child_resume(watcher);
    move_region(a, quay, "Berth", 1, 2);
    OK(update(a, argo, "Position=back", NULL));
    CHECK(child_status(watcher) == 0);
}

static void use_a_deck_whose_default_is(const char *range) {
    char text[1024];
    (void)snprintf(
        text, sizeof text,
        "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2010'><interactions><interactionClass>"
        "<name>HLAinteractionRoot</name><interactionClass><name>Order</name><dimensions>"
        "<dimension>Berth</dimension><dimension>Deck</dimension></dimensions>"
        "<transportation>HLAreliable</transportation><order>Receive</order></interactionClass>"
        "</interactionClass></interactions><dimensions><dimension><name>Deck</name>"
        "<upperBound>9</upperBound><value>%s</value></dimension></dimensions></objectModel>",
        range);
    use_modules(MODULE("harbour"), scene_file("deck.xml", text));
}

SCENARIO(a_dimension_that_a_region_lacks_takes_its_default_range) {
    const struct {
        const char *range;
        int last_deck;
    } cases[] = {{"[2..4)", 3}, {"[ 2 .. 3 )", 2}, {"[2)", 2}, {"2", 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        use_a_deck_whose_default_is(cases[i].range);
        a_publishes();
        publish_interaction(a, "Order");
        listen_in(b, "Order", berths(b, 0, 1));
        for (int deck = 1; deck < 5; deck++) {
            weft_region region = region_along(a, "Deck", (uint64_t)deck, (uint64_t)deck + 1);
            OK(send_in("Order", &region, 1, deck >= 2 && deck <= cases[i].last_deck ? "in" : "out"));
        }
        for (int deck = 2; deck <= cases[i].last_deck; deck++) EXPECT(b, "interaction Order *in*");
        EXPECT_QUIET(b);
        federate_close(b);
        OK(weft_resign(a->rti, WEFT_RESIGN_NO_ACTION));
        OK(weft_destroy_federation(a->rti, FEDERATION));
    }
    use_a_deck_whose_default_is("[4..2)");
    REFUSED(weft_create_federation(a->rti, FEDERATION, &(weft_create_options){.modules = scene.modules}),
            ERROR_READING_FDD, "deck.xml:1", "[4..2)");
}

SCENARIO(a_long_list_is_committed_whole_or_not_at_all) {
    a_publishes();
    static weft_region regions[1300];
    weft_dimension berth = dimension(a, "Berth");
    for (size_t i = 0; i < COUNT_OF(regions); i++) {
        OK(weft_create_region(a->rti, &berth, 1, &regions[i]));
        if (i + 1 < COUNT_OF(regions)) OK(weft_set_range(a->rti, regions[i], berth, (weft_range){0, 1}));
    }
    REFUSED(weft_commit_regions(a->rti, regions, COUNT_OF(regions)), INVALID_REGION, "Berth");
    REFUSED(send_in("Hail", regions, 1, ""), INVALID_REGION, "committed");
    OK(weft_set_range(a->rti, regions[COUNT_OF(regions) - 1], berth, (weft_range){0, 1}));
    OK(weft_commit_regions(a->rti, regions, COUNT_OF(regions)));
    OK(send_in("Hail", regions, COUNT_OF(regions), ""));
}

int main(void) {
    const struct CMUnitTest core[] = {
        TEST(ranges_exclude_their_upper_bound_and_count_once_committed),
        TEST(moving_either_region_changes_scope_and_never_removes),
        TEST(conveyed_regions_have_the_ranges_that_they_were_sent_with),
        TEST(what_nobody_wants_never_reaches_a_link),
    };
    const struct CMUnitTest rest[] = {
        TEST(a_region_keeps_its_dimensions_and_ranges),
        TEST(a_region_must_be_ones_own_and_fit_its_use),
        TEST(a_region_in_use_cannot_be_deleted),
        TEST(a_long_list_is_committed_whole_or_not_at_all),
        TEST(the_default_region_overlaps_every_other),
        TEST(a_dimension_that_a_region_lacks_takes_its_default_range),
        TEST(subscriptions_with_and_without_regions_stand_side_by_side),
        TEST(interactions_reach_those_whose_regions_they_meet),
        TEST(an_interaction_arrives_as_the_nearest_class_whose_regions_it_meets),
        TEST(an_instance_is_discovered_as_the_nearest_class_at_which_it_is_in_scope),
        TEST(a_request_in_regions_asks_only_for_what_lies_there),
        TEST(a_late_joiner_finds_regions_as_they_stand),
        TEST(an_attribute_takes_the_regions_of_its_new_owner),
        TEST(routing_spaces_of_a_fed_file_are_dimensions),
        TEST(the_dimensions_of_a_class_hold_for_its_attributes_and_subclasses),
    };
    return RUN_OVER_EVERY_LINK(core) + RUN_OVER("auto", rest);
}
