/* Federates that are killed or paused. */
#include <unistd.h>

#include "support/crew.h"
#include "support/random.h"

/* Enough that steps over TCP are combined through the coordinator. */
enum { MANY = 7 };

static void kill_and_carry_on(int victim) {
    child_kill(crew.process[victim]);
    crew_await_steps(20);
    for (int i = 0; i < crew.size; i++)
        if (!child_has_ended(crew.process[i])) CHECK(crew.board->of[i].lost >> victim & 1);
}

/* So that the first mate is the one that creates the federation. */
static void stepper_in_turn(int index) {
    if (index) AWAIT(crew.board->of[0].ready);
    stepper(index);
}

static void kill_all_but_two(int size, uint64_t seed) {
    uint64_t random = seed;
    print_message("%d federates, seed %llu\n", size, (unsigned long long)seed);
    crew_start(size, stepper_in_turn);
    int victim = seed % 2 ? 0 : (int)random_below(&random, (size_t)size);
    for (int left = size; left > 2; left--) {
        sleep_s((double)random_size(&random, 14) / 1e6);
        while (child_has_ended(crew.process[victim])) victim = (int)random_below(&random, (size_t)size);
        kill_and_carry_on(victim);
    }
    crew_stop_stepping();
}

SCENARIO(the_rest_advance_when_one_of_three_is_killed) {
    for (uint64_t seed = first_seed(); seed < first_seed() + 6; seed++) kill_all_but_two(3, seed);
}

SCENARIO(the_rest_advance_as_many_are_killed_one_by_one) {
    for (uint64_t seed = first_seed(); seed < first_seed() + 3; seed++) kill_all_but_two(MANY + 1, seed);
}

SCENARIO(the_rest_advance_when_two_are_killed_at_once) {
    crew_start(MANY, stepper);
    crew_await_steps(20);
    crew.process[1]->may_fail = true;
    kill(crew.process[1]->pid, SIGKILL);
    kill_and_carry_on(4);
    crew_stop_stepping();
    CHECK(crew.board->of[0].lost == (1 << 1 | 1 << 4));
}

static void stepper_with_a_child(int index) {
    mate *self = mate_join(index, STEPS);
    for (int i = 0; i < 10; i++) mate_step(self);
    if (index == 0 && fork() == 0) {
        REFUSED(weft_list_federations(self->federate->rti), NOT_CONNECTED, "forked");
        crew.board->cue = getpid();
        sleep(2 * PATIENCE_S);
        _exit(0);
    }
    step_to_the_end(self);
}

SCENARIO(a_forked_child_does_not_hide_its_parents_death) {
    crew_start(3, stepper_with_a_child);
    AWAIT(crew.board->cue);
    crew_await_steps(20);
    kill_and_carry_on(0);
    CHECK(kill(crew.board->cue, 0) == 0);
    crew_stop_stepping();
}

static void owner(int divests) {
    federate *self = join(divests ? "divesting" : "deleting");
    if (divests) OK(weft_set_automatic_resign(self->rti, WEFT_RESIGN_DIVEST));
    publish(self, "Ship", "Cargo");
    register_named(self, "Ship", divests ? "Derelict" : "Argo");
    pause();
}

SCENARIO(a_lost_federate_gets_its_automatic_resign_action) {
    child *deleting = child_start(owner, false), *divesting = child_start(owner, true);
    federate *watcher = join("watcher");
    subscribe(watcher, "Ship", "Cargo");
    EXPECT_UNORDERED(watcher, "discover Argo as Ship", "discover Derelict as Ship");
    OK(weft_register_sync_point(watcher->rti, "ready", NULL));
    EXPECT(watcher, "registered ready", "announced ready");
    OK(weft_achieve_sync_point(watcher->rti, "ready", true));

    child_kill(deleting);
    EXPECT_UNORDERED(watcher, "lost deleting: ?*", "remove Argo");
    child_kill(divesting);
    EXPECT_UNORDERED(watcher, "lost divesting: ?*", "synchronized ready");
    EXPECT_QUIET(watcher);
    OK(weft_find_instance(watcher->rti, "Derelict", &(weft_instance){0}));
    join("deleting"); /* its name is free again */
}

SCENARIO(pausing_at_random_moments_loses_nothing) {
    uint64_t random = first_seed();
    crew_start(MANY, stepper);
    for (int i = 0; i < 20; i++) {
        child *paused = i % 5 ? crew.process[random_below(&random, MANY)] : scene.coordinator;
        child_pause(paused);
        sleep_s((double)random_size(&random, 15) / 1e6);
        child_resume(paused);
        crew_await_steps(1 + random_size(&random, 4));
    }
    crew_stop_stepping();
    for (int i = 0; i < MANY; i++) CHECK(!crew.board->of[i].lost);
}

SCENARIO(a_paused_federate_is_not_lost_and_holds_up_only_time) {
    coordinator_start("--listen 127.0.0.1:0 --timeout 2");
    setenv("WEFT_SETTINGS", "timeout_s=2", 1);
    crew_start(3, stepper);
    crew_await_steps(20);
    child_pause(crew.process[0]);
    double paused_s = now_s();

    federate *a = join("a"), *b = join("b");
    publish(a, "Ship", "Cargo");
    subscribe(b, "Ship", "Cargo");
    weft_instance argo = register_named(a, "Ship", "Argo");
    OK(update(a, argo, "Cargo=fleece", NULL));
    EXPECT(b, "discover Argo as Ship", "reflect Argo Cargo=fleece");
    OK(weft_register_sync_point(a->rti, "pair",
                                &(weft_sync_options){.members = (weft_federate[]){a->handle, b->handle}, 2}));
    EXPECT(a, "registered pair", "announced pair");
    EXPECT(b, "announced pair");
    OK(weft_achieve_sync_point(a->rti, "pair", true));
    OK(weft_achieve_sync_point(b->rti, "pair", true));
    EXPECT(b, "synchronized pair");
    federate_close(a);
    EXPECT(b, "remove Argo");
    federate_close(b);

    AWAIT(now_s() > paused_s + 3.5);
    CHECK(crew.board->of[1].steps <= crew.board->of[0].steps + 1);
    child_resume(crew.process[0]);
    crew_await_steps(20);
    crew_stop_stepping();
    for (int i = 0; i < 3; i++) CHECK(!crew.board->of[i].lost);
}

static void waiting_for_a_grant(int index) {
    mate *self = mate_join(index, STEPS);
    if (index) advance(self->federate, 10);
    crew.board->cue++;
    EXPECT(self->federate, "connection lost: ?*");
    weft_rti *rti = self->federate->rti;
    REFUSED(weft_poll(rti, PATIENCE_S, NULL), NOT_CONNECTED, "lost");
    REFUSED(weft_send_interaction(rti, self->hail, NULL, 0, NULL), NOT_CONNECTED, "lost");
    REFUSED(weft_list_federations(rti), NOT_CONNECTED, "lost");
    OK(weft_disconnect(rti));
}

SCENARIO(a_coordinator_that_stays_away_is_reported) {
    setenv("WEFT_SETTINGS", "reconnect_s=1", 1);

    crew_start(3, waiting_for_a_grant);
    AWAIT(crew.board->cue == 3);
    child_kill(scene.coordinator);
    crew_finish();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_rest_advance_when_one_of_three_is_killed),
        TEST(the_rest_advance_as_many_are_killed_one_by_one),
        TEST(the_rest_advance_when_two_are_killed_at_once),
        TEST(a_forked_child_does_not_hide_its_parents_death),
        TEST(a_lost_federate_gets_its_automatic_resign_action),
        TEST(pausing_at_random_moments_loses_nothing),
        BARE_TEST(a_paused_federate_is_not_lost_and_holds_up_only_time),
        TEST(a_coordinator_that_stays_away_is_reported),
    };
    return RUN_OVER("auto", tests) + RUN_OVER("tcp", tests);
}
