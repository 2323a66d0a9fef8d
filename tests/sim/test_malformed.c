/* Mutated and truncated records, on every link and on disk, crash neither a core nor the sequencer. */
#include <setjmp.h>
#include <stdarg.h>

#include "sim/history.h"

#include <cmocka.h>

static void run(uint64_t seed) {
    sim_setup setup = sim_random_setup(seed);
    setup.damage_odds = 20U << seed % 5;
    sim_run_history(seed, setup);
}

static void run_on_bad_disk(uint64_t seed) {
    sim_setup setup = sim_random_setup(seed);
    setup.damages_storage = true;
    sim_run_history(seed, setup);
}

static void damaged_saves_and_journals_crash_nothing(void **state) {
    (void)state;
    sim_for_seeds(200, run_on_bad_disk);
}

static void damaged_records_crash_nothing(void **state) {
    (void)state;
    sim_for_seeds(400, run);
}

static void a_reply_cannot_tell_its_caller_to_wait(void **state) {
    (void)state;
    sim_world *world = sim_world_new(1, (sim_setup){0});
    sim_node *node = world->nodes;
    weft_note reply = {WEFT_RECORD_REPLY, WEFT_REQUEST_LIST, .option = WEFT_WOULD_WAIT};
    assert_int_equal(weft_note_send(&reply, &node->connection->down.outlet), WEFT_OK);
    sim_quiesce(world);
    assert_int_equal(node->lrc.reply, WEFT_E_PROTOCOL_ERROR);
    sim_world_free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reply_cannot_tell_its_caller_to_wait),
        cmocka_unit_test_teardown(damaged_records_crash_nothing, sim_report_seed),
        cmocka_unit_test_teardown(damaged_saves_and_journals_crash_nothing, sim_report_seed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
