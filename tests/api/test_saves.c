/* The services, events and statuses of saving and restoring. */
#include "support/saving.h"

SCENARIO(a_save_goes_through_its_phases) {
    federate *a = join("a"), *b = join("b");
    REFUSED(weft_begin_save(a->rti), SAVE_NOT_INITIATED);
    REFUSED(weft_complete_save(a->rti, true), FEDERATE_HAS_NOT_BEGUN_SAVE);
    REFUSED(weft_abort_save(a->rti), SAVE_NOT_IN_PROGRESS);
    OK(weft_query_save_status(a->rti));
    EXPECT(a, "save status a:none b:none");

    OK(weft_request_save(b->rti, "dawn", NOW));
    EXPECT_OF(ALL(a, b), "save dawn");
    REFUSED(weft_complete_save(a->rti, true), FEDERATE_HAS_NOT_BEGUN_SAVE);
    OK(weft_begin_save(a->rti));
    REFUSED(weft_begin_save(a->rti), SAVE_NOT_INITIATED);
    OK(weft_query_save_status(a->rti));
    EXPECT(a, "save status a:working b:instructed");
    OK(weft_complete_save(a->rti, true));
    OK(weft_query_save_status(a->rti));
    EXPECT(a, "save status a:waiting b:instructed");
    EXPECT_QUIET(a);
    complete_save(ALL(b));
    EXPECT_OF(ALL(a, b), "saved dawn");
    OK(weft_query_save_status(b->rti));
    EXPECT(b, "save status a:none b:none");
}

SCENARIO(a_restore_goes_through_its_phases) {
    federate *a = join("a"), *b = join("b");
    save_all(ALL(a, b), "dawn");
    REFUSED(weft_complete_restore(a->rti, true), RESTORE_NOT_REQUESTED);
    REFUSED(weft_abort_restore(a->rti), RESTORE_NOT_IN_PROGRESS);
    OK(weft_query_restore_status(a->rti));
    EXPECT(a, "restore status a:none b:none");

    OK(weft_request_restore(b->rti, "dawn"));
    EXPECT(b, "restore accepted dawn", "restore begun dawn", "restore dawn as b");
    CHECK(EXPECT(a, "restore begun dawn", "restore dawn as a")->save.federate.id == a->handle.id);
    OK(weft_complete_restore(a->rti, true));
    REFUSED(weft_complete_restore(a->rti, true), RESTORE_NOT_REQUESTED);
    OK(weft_query_restore_status(a->rti));
    EXPECT(a, "restore status a:waiting b:working");
    OK(weft_complete_restore(b->rti, true));
    EXPECT_OF(ALL(a, b), "restored dawn");
    OK(weft_query_restore_status(b->rti));
    EXPECT(b, "restore status a:none b:none");
}

static void check_frozen(federate *self, weft_instance ark, weft_status expected) {
    weft_rti *rti = self->rti;
    attribute_list cargo = attributes(self, "Ship", "Cargo");
    federate *late = federate_connect("late", (federate_options){0});
    const weft_status found[] = {
        update(self, ark, "Cargo=fish", NULL),
        interact(self, "Hail", "Words=ahoy", NULL),
        weft_register_instance(rti, cargo.object_class, NULL, &(weft_instance){0}),
        weft_delete_instance(rti, ark, NULL),
        weft_reserve_name(rti, "bark"),
        weft_subscribe_attributes(rti, cargo.object_class, cargo.items, 1, NULL),
        weft_unpublish_object_class(rti, cargo.object_class),
        weft_divest(rti, ark, cargo.items, 1, (weft_bytes){0}),
        weft_create_region(rti, NULL, 0, &(weft_region){0}),
        weft_register_sync_point(rti, "tide", NULL),
        weft_enable_regulation(rti, at(1)),
        weft_request_advance(rti, WEFT_ADVANCE_TIME, at(1)),
        weft_request_save(rti, "noon", NOW),
        weft_request_restore(rti, "dawn"),
        (expected == WEFT_E_SAVE_IN_PROGRESS ? weft_query_restore_status : weft_query_save_status)(rti),
        weft_join(late->rti, FEDERATION, NULL, NULL)};
    for (size_t i = 0; i < COUNT_OF(found); i++)
        CHECK_THAT(found[i] == expected, "service %zu gave %s", i, weft_status_name(found[i]));
}

SCENARIO(services_and_joins_are_refused_meanwhile) {
    federate *a = join("a"), *b = join("b");
    publish(a, "Ship", "Cargo");
    publish_interaction(a, "Hail");
    weft_instance ark = register_named(a, "Ship", "ark");
    start_save(ALL(a, b), "dawn");
    check_frozen(a, ark, WEFT_E_SAVE_IN_PROGRESS);
    complete_save(ALL(a, b));
    EXPECT_OF(ALL(a, b), "saved dawn");

    start_restore(ALL(a, b), "dawn");
    check_frozen(a, ark, WEFT_E_RESTORE_IN_PROGRESS);
    OK(weft_abort_restore(a->rti));
    EXPECT(a, "restore dawn as a", "not restored dawn (aborted): *");
    OK(update(a, ark, "Cargo=fish", NULL));
    join("late");
}

SCENARIO(what_is_sent_as_a_save_starts_arrives_after_it_and_after_a_restore) {
    federate *a = join("a"), *b = join("b");
    publish_interaction(b, "Hail");
    subscribe_interaction(a, "Hail");
    start_save(ALL(a), "dawn");
    OK(interact(b, "Hail", "Words=unaware", NULL));
    EXPECT(b, "save dawn");
    EXPECT_QUIET(a);
    complete_save(ALL(a, b));
    EXPECT_OF(ALL(a, b), "saved dawn");
    EXPECT(a, "interaction Hail Words=unaware");
    restore_all(ALL(a, b), "dawn");
    EXPECT(a, "interaction Hail Words=unaware");
    EXPECT_QUIET(a);
}

SCENARIO(a_save_fails_by_abort_report_or_resignation) {
    federate *a = join("a"), *b = join("b"), *c = join("c");
    start_save(ALL(a, b, c), "one");
    OK(weft_abort_save(b->rti));
    EXPECT_OF(ALL(a, b, c), "not saved one (aborted): *\"b\"*");

    start_save(ALL(a, b, c), "two");
    complete_save(ALL(a));
    OK(weft_begin_save(c->rti));
    OK(weft_complete_save(c->rti, false));
    EXPECT_OF(ALL(a, b, c), "not saved two (federate reported): *\"c\"*");

    start_save(ALL(a, b, c), "three");
    complete_save(ALL(a, b));
    OK(weft_resign(c->rti, WEFT_RESIGN_NO_ACTION));
    EXPECT_OF(ALL(a, b), "not saved three (federate resigned): *\"c\"*");
    OK(weft_request_restore(a->rti, "three"));
    EXPECT(a, "restore refused three: there is no save*");
    save_all(ALL(a, b), "four");
}

SCENARIO(a_failed_restore_changes_nothing) {
    federate *a = join("a"), *b = join("b"), *c = join("c");
    save_all(ALL(a, b, c), "dawn");
    publish_interaction(a, "Hail");
    subscribe_interaction(b, "Hail");

    start_restore(ALL(a, b, c), "dawn");
    EXPECT_OF(ALL(a, b, c), "restore dawn as ?");
    OK(weft_complete_restore(a->rti, true));
    OK(weft_complete_restore(b->rti, false));
    EXPECT_OF(ALL(a, b, c), "not restored dawn (federate reported): *\"b\"*");

    start_restore(ALL(a, b, c), "dawn");
    EXPECT_OF(ALL(a, b, c), "restore dawn as ?");
    OK(weft_complete_restore(a->rti, true));
    OK(weft_complete_restore(b->rti, true));
    OK(weft_resign(c->rti, WEFT_RESIGN_NO_ACTION));
    EXPECT_OF(ALL(a, b), "not restored dawn (federate resigned): *\"c\"*");
    OK(interact(a, "Hail", "Words=still", NULL));
    EXPECT(b, "interaction Hail Words=still");
}

SCENARIO(a_timed_save_comes_between_the_messages_of_its_time_and_the_grant) {
    federate *a = join("a"), *b = join("b");
    publish_interaction(a, "Hail");
    subscribe_interaction(b, "Hail");
    regulate(a, 1);
    constrain(b);
    advance(a, 2);
    EXPECT(a, "grant 2");
    REFUSED(weft_request_save(a->rti, "past", at(1)), LOGICAL_TIME_ALREADY_PASSED);
    REFUSED(weft_request_save(b->rti, "unregulated", at(5)), FEDERATE_UNABLE_TO_USE_TIME);
    OK(weft_request_save(a->rti, "replaced", at(4)));
    OK(weft_request_save(a->rti, "five", at(5)));
    OK(interact(a, "Hail", "Words=before", STAMP(5)));
    OK(interact(a, "Hail", "Words=after", STAMP(6)));
    advance(a, 9);
    EXPECT(a, "grant 9");
    advance(b, 4);
    EXPECT(b, "grant 4");
    EXPECT_QUIET(a);
    advance(b, 7);
    EXPECT(b, "interaction Hail Words=before at 5 ordered");
    EXPECT_OF(ALL(b, a), "save five at 5");
    complete_save(ALL(a, b));
    EXPECT_OF(ALL(a, b), "saved five");
    EXPECT(b, "interaction Hail Words=after at 6 ordered", "grant 7");
    restore_all(ALL(a, b), "five");
    EXPECT(b, "interaction Hail Words=after at 6 ordered", "grant 7");
}

SCENARIO(a_pending_save_can_be_aborted) {
    federate *a = join("a"), *b = join("b");
    regulate(a, 1);
    constrain(b);
    OK(weft_request_save(a->rti, "five", at(5)));
    settle();
    advance(b, 7);
    OK(weft_abort_save(a->rti));
    EXPECT_OF(ALL(a, b), "not saved five (aborted): *");
    advance(a, 9);
    EXPECT(b, "grant 7");
}

SCENARIO(a_restore_needs_the_same_number_and_types_and_may_change_handles) {
    federate *a = join_as("a", "pilot"), *b = join_as("b", "tug");
    save_all(ALL(a, b), "dawn");
    OK(weft_resign(a->rti, WEFT_RESIGN_NO_ACTION));
    settle();
    OK(weft_request_restore(b->rti, "dawn"));
    EXPECT(b, "restore refused dawn: *it has 2 federates, and 1 are joined");

    federate *c = join_as("c", "tug");
    OK(weft_request_restore(b->rti, "dawn"));
    EXPECT(b, "restore refused dawn: *no federate of type \"tug\" left for \"c\"");
    EXPECT_QUIET(c);
    federate_close(c);

    federate *d = join_as("d", "pilot");
    CHECK(d->handle.id != a->handle.id);
    restore_all(ALL(b, d), "dawn");
    weft_federate found;
    OK(weft_find_federate(b->rti, "a", &found));
    CHECK(found.id == a->handle.id && d->handle.id == a->handle.id);
    REFUSED(weft_find_federate(b->rti, "d", &found), NAME_NOT_FOUND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_save_goes_through_its_phases),
        TEST(a_restore_goes_through_its_phases),
        TEST(services_and_joins_are_refused_meanwhile),
        TEST(what_is_sent_as_a_save_starts_arrives_after_it_and_after_a_restore),
        TEST(a_save_fails_by_abort_report_or_resignation),
        TEST(a_failed_restore_changes_nothing),
        TEST(a_timed_save_comes_between_the_messages_of_its_time_and_the_grant),
        TEST(a_pending_save_can_be_aborted),
        TEST(a_restore_needs_the_same_number_and_types_and_may_change_handles),
    };
    return RUN_OVER_EVERY_LINK(tests);
}
