/* Random histories, each made from its seed alone. */
#ifndef WEFT_SIM_HISTORY_H
#define WEFT_SIM_HISTORY_H

#include "sim/world.h"

sim_setup sim_random_setup(uint64_t seed);
/* Federates act and faults strike; then the faults heal, and everything must run to its end. */
void sim_run_history(uint64_t seed, sim_setup setup);
/* Ends all faults, and has every federate achieve its points and advance beyond every stamp. */
void sim_finish(sim_world *world);

/* Runs seeds from 1 to `count`. WEFT_HISTORIES gives another count, WEFT_FIRST_SEED another start, and
 * WEFT_SEED one alone, with its trace. */
void sim_for_seeds(uint64_t count, void (*run)(uint64_t seed));
/* A cmocka teardown that names the seed, if a test ended in the midst of one. */
int sim_report_seed(void **state);

#endif
