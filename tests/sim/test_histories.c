/* Random federations on a faulty network keep the RTI's invariants. */
#include <setjmp.h>
#include <stdarg.h>

#include "sim/history.h"

#include <cmocka.h>

static void run(uint64_t seed) { sim_run_history(seed, sim_random_setup(seed)); }

static void random_histories_keep_the_invariants(void **state) {
    (void)state;
    sim_for_seeds(3000, run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(random_histories_keep_the_invariants, sim_report_seed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
