/* What random federates do, and what is done to them. */
#ifndef WEFT_SIM_ACTIONS_H
#define WEFT_SIM_ACTIONS_H

#include "sim/world.h"

enum { SIM_MOST_ACTIONS = 64 };

/* Each history leaves some actions out and favours others, since rare states need long runs of a few. */
typedef struct {
    unsigned weights[SIM_MOST_ACTIONS], total_weight;
    unsigned modes; /* a mask of the advance services in use */
    unsigned zero_lookahead_odds, most_value_bytes;
    bool plays_with_tokens;
    double unit; /* of logical time */
} sim_temperament;

sim_temperament sim_choose_temperament(sim_world *world);
/* The declarations, instances and time roles that a federate might start with. */
void sim_act_first(sim_federate *self, const sim_temperament *temperament);
void sim_act(sim_federate *self, const sim_temperament *temperament, bool in_handler);

#endif
