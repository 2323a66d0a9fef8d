/* Flow control between processes: memory is bounded, nothing deadlocks and nothing is left behind. */
#include <unistd.h>

#include "support/crew.h"
#include "support/random.h"

enum { LARGE = 64 << 10, BURST = 3000 };

static uint64_t quota; /* how many messages a sender sends */

static void receive_all(mate *self, int sender) {
    POLL_UNTIL(self->federate, self->tally->received[sender] == quota);
}

static void dawdle(mate *self, int sender) {
    if (self->tally->received[sender] % 8 == 0) sleep_s(0.001);
}

static void fast_sender_and_slow_receiver(int index) {
    mate *self = mate_join(index, index ? LISTENS : SILENT);
    AWAIT(crew.board->cue == 1);
    self->on_message = dawdle;
    if (index)
        receive_all(self, 0);
    else
        while (self->tally->sent < quota) mate_send(self, LARGE);
    AWAIT(crew.board->cue == 2);
    federate_close(self->federate);
}

static void check_growth(const child *process, size_t before) {
#ifdef WEFT_SANITIZED /* it holds on to freed memory */
    (void)process, (void)before;
#else
    size_t growth = child_memory_bytes(process, "VmHWM") - before;
    CHECK_THAT(growth < 48 * MIB, "a process grew by %zu MiB", growth / MIB);
#endif
}

SCENARIO(a_slow_receiver_keeps_memory_flat) {
    quota = 256 * MIB / LARGE;
    crew_start(2, fast_sender_and_slow_receiver);
    const child *all[] = {crew.process[0], crew.process[1], scene.coordinator};
    size_t before[COUNT_OF(all)];
    for (size_t i = 0; i < COUNT_OF(all); i++) before[i] = child_memory_bytes(all[i], "VmHWM");
    crew.board->cue = 1;
    AWAIT(crew.board->of[1].received[0] == quota);
    for (size_t i = 0; i < COUNT_OF(all); i++) check_growth(all[i], before[i]);
    crew.board->cue = 2;
    crew_finish();
}

static void start_sending_to_a_paused_receiver(void) {
    quota = 32 * MIB / LARGE;
    crew_start(2, fast_sender_and_slow_receiver);
    child_pause(crew.process[1]);
    crew.board->cue = 1;
    AWAIT(crew.board->of[0].sent > 0);
}

/* Longer than a full queue is given before the send fails. */
SCENARIO(a_sender_waits_for_a_paused_receiver) {
    start_sending_to_a_paused_receiver();
    sleep_s(1.5);
    CHECK(crew.board->of[0].sent < quota / 2);
    child_resume(crew.process[1]);
    AWAIT(crew.board->of[1].received[0] == quota);
    crew.board->cue = 2;
    crew_finish();
}

SCENARIO(a_waiting_sender_goes_on_when_its_receiver_is_killed) {
    start_sending_to_a_paused_receiver();
    sleep_s(0.1);
    child_kill(crew.process[1]);
    AWAIT(crew.board->of[0].sent == quota);
    crew.board->cue = 2;
    crew_finish();
}

static void flooder(int index) {
    mate *self = mate_join(index, LISTENS);
    while (self->tally->sent < quota) mate_send(self, LARGE);
    for (int i = 0; i < crew.size; i++)
        if (i != index) receive_all(self, i);
    federate_close(self->federate);
}

SCENARIO(processes_that_flood_each_other_without_polling_finish) {
    quota = 24 * MIB / LARGE;
    for (int size = 2; size <= 3; size++) {
        crew_start(size, flooder);
        crew_finish();
    }
}

static void answer_with_a_flood(mate *self, int sender) {
    (void)sender;
    for (int i = 0; i < 128 && self->tally->sent < quota; i++) mate_send(self, LARGE);
}

static void answerer(int index) {
    mate *self = mate_join(index, LISTENS);
    self->on_message = answer_with_a_flood;
    mate_send(self, LARGE);
    for (int i = 0; i < crew.size; i++)
        if (i != index) receive_all(self, i);
    federate_close(self->federate);
}

SCENARIO(processes_that_flood_each_other_from_handlers_finish) {
    quota = 24 * MIB / LARGE;
    for (int size = 2; size <= 3; size++) {
        crew_start(size, answerer);
        crew_finish();
    }
}

static enum { FALL_SILENT, RESIGN_AND_EXIT } after_the_burst;

static void burster(int index) {
    mate *self = mate_join(index, index ? LISTENS : SILENT);
    if (index) {
        self->on_message = after_the_burst == RESIGN_AND_EXIT ? dawdle : NULL;
        receive_all(self, 0);
        EXPECT_QUIET(self->federate);
        CHECK(!self->tally->lost);
        federate_close(self->federate);
        return;
    }
    uint64_t random = first_seed();
    while (self->tally->sent < quota)
        mate_send(self, 16 + random_size(&random, self->tally->sent % 64 ? 8 : 17));
    if (after_the_burst == FALL_SILENT)
        AWAIT(crew.board->cue);
    else
        OK(weft_resign(self->federate->rti, WEFT_RESIGN_NO_ACTION));
}

SCENARIO(a_burst_arrives_though_its_sender_never_calls_again) {
    quota = BURST;
    after_the_burst = FALL_SILENT;
    crew_start(3, burster);
    CHECK(child_status(crew.process[1]) == 0 && child_status(crew.process[2]) == 0);
    crew.board->cue = 1;
    crew_finish();
}

SCENARIO(resigning_and_exiting_at_once_loses_nothing) {
    after_the_burst = RESIGN_AND_EXIT;
    for (quota = 1; quota <= BURST; quota *= 7) {
        crew_start(3, burster);
        crew_finish();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_slow_receiver_keeps_memory_flat),
        TEST(a_sender_waits_for_a_paused_receiver),
        TEST(a_waiting_sender_goes_on_when_its_receiver_is_killed),
        TEST(processes_that_flood_each_other_without_polling_finish),
        TEST(processes_that_flood_each_other_from_handlers_finish),
        TEST(a_burst_arrives_though_its_sender_never_calls_again),
        TEST(resigning_and_exiting_at_once_loses_nothing),
    };
    return RUN_OVER_EVERY_LINK(tests);
}
