/* What must hold: of each event as it comes, and of the whole federation when it is at rest. */
#ifndef WEFT_SIM_CHECKS_H
#define WEFT_SIM_CHECKS_H

#include "sim/world.h"

/* ---- check_federation.c ---- */

void sim_check_event(sim_federate *self, const weft_event *event);
/* Brings the federation to rest, and checks that all that is due has happened. */
void sim_lull(sim_world *world);
/* True if it has a call or events that it is not getting to. */
bool sim_is_stalled(const sim_federate *federate);
bool sim_is_ceremony_open(const sim_world *world);
/* The coordinator has declared it lost. In coordinator.c. */
void sim_check_eviction(sim_federate *federate);

/* ---- check_saves.c ---- */

void sim_check_save_event(sim_federate *self, const weft_event *event);
void sim_check_ceremony_at_rest(sim_federate *self);

/* ---- check_messages.c ---- */

void sim_check_discovery(sim_federate *self, const weft_event *event);
void sim_check_delivery(sim_federate *self, const weft_event *event);
void sim_check_provide(sim_federate *self, const weft_event *event);
void sim_check_retraction(sim_federate *self, const weft_event *event);
void sim_check_messages_at_rest(sim_federate *self);
/* Surely on its way to the receiver, and no fault excuses it. */
bool sim_is_awaited(const sim_federate *receiver, const sim_message *message);
/* The same, for the values that time management has no part in. */
bool sim_is_awaited_unordered(const sim_federate *receiver, const sim_message *message);

/* ---- check_time.c ---- */

void sim_before_event(sim_federate *self);
void sim_check_ordered_delivery(sim_federate *self, const sim_message *message);
void sim_check_time_event(sim_federate *self, const weft_event *event);
void sim_check_time_at_rest(sim_federate *self);

/* ---- check_replicas.c ---- */

void sim_check_replica(sim_federate *self);

#endif
