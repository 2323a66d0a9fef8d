/* Shorthand for tests that tell one story. Every check of the simulation still applies to each event. */
#ifndef WEFT_SIM_SCRIPT_H
#define WEFT_SIM_SCRIPT_H

#include <setjmp.h>
#include <stdarg.h>

#include "sim/calls.h"
#include "sim/checks.h"
#include "sim/history.h"

#include <cmocka.h>

enum { SIM_REGULATING = 1, SIM_CONSTRAINED = 2, SIM_BOTH = 3 };

/* A federate that publishes and subscribes to everything, and has its roles in time. */
sim_federate *sim_enter(sim_world *world, const char *name, unsigned roles, double lookahead);
sim_message *sim_interact_at(sim_federate *self, double stamp);
sim_message *sim_update_at(sim_federate *self, sim_instance *instance, unsigned values, double stamp);
/* Runs the federation to its end, and frees it. */
void sim_conclude(sim_world *world);

static inline sim_receipt sim_receipt_at(const sim_message *message, const sim_federate *receiver) {
    return message->at[receiver->index];
}

#define assert_granted(federate, to)                                                                         \
    assert_true(!(federate)->view.time.advancing && (federate)->view.time.now == (to))

#endif
