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
    sim_for_seeds(300, run_on_bad_disk);
}

static void damaged_records_crash_nothing(void **state) {
    (void)state;
    sim_for_seeds(700, run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(damaged_records_crash_nothing, sim_report_seed),
        cmocka_unit_test_teardown(damaged_saves_and_journals_crash_nothing, sim_report_seed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
