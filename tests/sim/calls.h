/* The services. Each calls the core, checks the status against the model, and records the call there. */
#ifndef WEFT_SIM_CALLS_H
#define WEFT_SIM_CALLS_H

#include "sim/world.h"

/* ---- calls_federation.c ---- */

sim_federate *sim_join(sim_world *world, sim_node *node);
void sim_resign(sim_federate *self, weft_resign_action action);
/* In the model alone. */
void sim_note_resignation(sim_federate *self, bool deletes);
/* With no `parties`, for everyone. */
void sim_register_point(sim_federate *self, unsigned label, uint32_t parties);
void sim_achieve(sim_federate *self, unsigned label, bool successfully);

/* ---- calls_objects.c ---- */

/* With no `mask`, for the whole class. */
void sim_declare(sim_federate *self, weft_declaring what, weft_tree tree, unsigned level, unsigned mask);
void sim_reserve_name(sim_federate *self, unsigned name);
void sim_release_name(sim_federate *self, unsigned name);
/* NULL if refused. A negative name is made up. */
sim_instance *sim_register(sim_federate *self, unsigned level, int name);
/* NULL if refused, or if the federate now waits for room. */
sim_message *sim_send(sim_federate *self, sim_message draft);
void sim_order_attributes(sim_federate *self, sim_instance *instance, unsigned mask, bool by_stamp);
void sim_order_interaction(sim_federate *self, unsigned level, bool by_stamp);
/* Requests for its values need no longer be answered. */
void sim_waive_requests(sim_instance *instance);

/* ---- calls_saves.c ---- */

/* With a negative time, for now. */
void sim_request_save(sim_federate *self, double time);
void sim_request_restore(sim_federate *self);
/* Takes the federate's next step in a save or a restore, if it has one. */
void sim_proceed(sim_federate *self, bool successfully);
void sim_abort(sim_federate *self);

/* ---- calls_time.c ---- */

void sim_enable_regulation(sim_federate *self, double lookahead);
void sim_disable_regulation(sim_federate *self);
void sim_set_constrained(sim_federate *self, bool on);
void sim_set_asynchronous(sim_federate *self, bool on);
void sim_modify_lookahead(sim_federate *self, double lookahead);
void sim_advance(sim_federate *self, weft_advance_mode mode, double time);
void sim_retract(sim_federate *self, sim_message *message);
/* Follows a change of time, request or lookahead. */
void sim_update_reach(sim_federate *self);

#endif
