/* What a paused federate must not hold up. */
#include "support/crew.h"

static void registers_and_deletes_then_stops(int index) {
    (void)index;
    federate *self = join("stopper");
    publish(self, "Ship", "Cargo");
    weft_instance ship = register_named(self, "Ship", "Argo");
    AWAIT(crew.board->cue == 1);
    for (int i = 0; i < 50; i++) OK(update(self, ship, "Cargo=fish", NULL));
    OK(weft_delete_instance(self->rti, ship, NULL));
    OK(weft_register_sync_point(self->rti, "last words", NULL));
    CHECK(raise(SIGSTOP) == 0);
}

static bool ignore_reflections(federate *self, const weft_event *event) {
    (void)self;
    return event->kind == WEFT_EVENT_REFLECT;
}

SCENARIO(an_entry_never_leaves_before_the_updates_that_it_follows) {
    crew.board = shared_memory(sizeof *crew.board);
    child_start(registers_and_deletes_then_stops, 0);
    federate *watcher = join_with("watcher", (federate_options){.hook = ignore_reflections});
    subscribe(watcher, "Ship", "Cargo");
    EXPECT(watcher, "discover*Argo*");
    sleep_s(0.05); /* for the direct link */
    crew.board->cue = 1;
    EXPECT(watcher, "remove*Argo*", "announced last words");
}

static void gossips_then_resigns(int index) {
    mate *self = mate_join(index, index ? LISTENS : SILENT);
    AWAIT(crew.board->cue > index);
    static char words[64 << 10];
    const weft_parameter_value value = {self->gossip_words, words, sizeof words};
    for (int i = 0; i < 600; i++)
        OK(weft_send_interaction(self->federate->rti, self->gossip, &value, 1, NULL));
    OK(weft_resign(self->federate->rti, WEFT_RESIGN_NO_ACTION));
}

SCENARIO(best_effort_messages_to_a_paused_receiver_do_not_keep_a_sender_from_resigning) {
    crew_start(2, gossips_then_resigns);
    child_pause(crew.process[1]);
    crew.board->cue = 1;
    CHECK(child_status(crew.process[0]) == 0);
}

static void *send_until_refused(void *argument) {
    mate *self = argument;
    static char words[1024];
    const weft_parameter_value value = {self->hail_words, words, sizeof words};
    for (weft_rti *rti = self->federate->rti; !weft_send_interaction(rti, self->hail, &value, 1, NULL);)
        self->tally->sent++;
    return NULL;
}

static void closes_under_a_blocked_sender(int index) {
    mate *self = mate_join(index, index ? LISTENS : SILENT);
    AWAIT(crew.board->cue > index);
    pthread_t sender;
    CHECK(pthread_create(&sender, NULL, send_until_refused, self) == 0);
    for (uint64_t sent = 0; !sent || sent != self->tally->sent; sleep_s(0.3)) sent = self->tally->sent;
    federate_close(self->federate);
    pthread_join(sender, NULL);
}

SCENARIO(closing_ends_a_send_that_waits_for_a_paused_receiver) {
    crew_start(2, closes_under_a_blocked_sender);
    child_pause(crew.process[1]);
    crew.board->cue = 1;
    CHECK(child_status(crew.process[0]) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_entry_never_leaves_before_the_updates_that_it_follows),
        TEST(best_effort_messages_to_a_paused_receiver_do_not_keep_a_sender_from_resigning),
    };
    const struct CMUnitTest on_a_host[] = {TEST(closing_ends_a_send_that_waits_for_a_paused_receiver)};
    return RUN_OVER("auto", on_a_host) + RUN_OVER("auto", tests) + RUN_OVER("tcp", tests);
}
