#include <math.h>

#include "sim/calls.h"

static weft_status first_of(weft_status first, weft_status second) { return first ? first : second; }

static weft_status unless_advancing(const sim_clock *clock) {
    return clock->advancing ? WEFT_E_IN_TIME_ADVANCING_STATE : WEFT_OK;
}

static weft_status unless_regulating(const sim_clock *clock) {
    return clock->regulation == SIM_ON ? WEFT_OK : WEFT_E_TIME_REGULATION_IS_NOT_ENABLED;
}

static weft_time time_of(const sim_federate *self, double value) {
    return sim_time(self->world->setup.time_kind, value);
}

void sim_update_reach(sim_federate *self) {
    sim_clock *clock = &self->view.time;
    if (clock->regulation != SIM_ON) return;
    clock->reach =
        fmax(clock->reach, sim_reach_from(self->world->setup.time_kind, clock, clock->now, clock->closed));
    clock->final_up_to = fmax(clock->final_up_to, clock->now + clock->lookahead);
    double limit = sim_retraction_limit(clock);
    WEFT_EACH (message, &self->world->model.messages)
        if ((*message)->sender == self) (*message)->was_final |= (*message)->stamp <= limit;
}

void sim_enable_regulation(sim_federate *self, double lookahead) {
    static const weft_status refusals[] = {WEFT_OK, WEFT_E_REQUEST_FOR_TIME_REGULATION_PENDING,
                                           WEFT_E_TIME_REGULATION_ALREADY_ENABLED};
    sim_clock *clock = &self->view.time;
    sim_trace(self, "enables regulation, lookahead %g", lookahead);
    if (!sim_expect(self, weft_lrc_enable_regulation(self->lrc, time_of(self, lookahead)),
                    first_of(refusals[clock->regulation], unless_advancing(clock))))
        return;
    clock->regulation = SIM_PENDING;
    clock->lookahead = lookahead;
    clock->reach = clock->final_up_to = 0;
}

void sim_disable_regulation(sim_federate *self) {
    sim_trace(self, "disables regulation");
    if (!sim_expect(self, weft_lrc_disable_regulation(self->lrc), unless_regulating(&self->view.time)))
        return;
    self->view.time.regulation = SIM_OFF;
    WEFT_EACH (message, &self->world->model.messages) (*message)->was_final |= (*message)->sender == self;
}

void sim_set_constrained(sim_federate *self, bool on) {
    static const weft_status refusals[] = {WEFT_OK, WEFT_E_REQUEST_FOR_TIME_CONSTRAINED_PENDING,
                                           WEFT_E_TIME_CONSTRAINED_ALREADY_ENABLED};
    sim_clock *clock = &self->view.time;
    sim_trace(self, "%s constraint", on ? "enables" : "disables");
    weft_status expected = clock->constraint == SIM_ON ? WEFT_OK : WEFT_E_TIME_CONSTRAINED_IS_NOT_ENABLED;
    if (on) expected = first_of(refusals[clock->constraint], unless_advancing(clock));
    if (!sim_expect(self,
                    on ? weft_lrc_enable_constrained(self->lrc) : weft_lrc_disable_constrained(self->lrc),
                    expected))
        return;
    clock->constraint = on ? SIM_PENDING : SIM_OFF;
    clock->constraint_tick = ++self->world->model.tick;
    clock->last_delivered = NULL;
}

void sim_set_asynchronous(sim_federate *self, bool on) {
    if (self->view.time.asynchronous == on) return;
    sim_trace(self, "turns asynchronous delivery %s", on ? "on" : "off");
    self->view.time.asynchronous = on;
    sim_expect(self, weft_lrc_set_asynchronous_delivery(self->lrc, on), WEFT_OK);
}

void sim_modify_lookahead(sim_federate *self, double lookahead) {
    sim_clock *clock = &self->view.time;
    sim_trace(self, "changes its lookahead to %g", lookahead);
    if (!sim_expect(self, weft_lrc_modify_lookahead(self->lrc, time_of(self, lookahead)),
                    first_of(unless_regulating(clock), unless_advancing(clock))))
        return;
    clock->lookahead = lookahead;
    sim_update_reach(self);
}

void sim_advance(sim_federate *self, weft_advance_mode mode, double time) {
    static const char *const services[] = {"TAR", "TARA", "NMR", "NMRA", "FQR"};
    sim_clock *clock = &self->view.time;
    sim_trace(self, "%s to %.17g", services[mode], time);
    weft_status expected = time < clock->now ? WEFT_E_LOGICAL_TIME_ALREADY_PASSED : WEFT_OK;
    if (clock->constraint == SIM_PENDING) expected = WEFT_E_REQUEST_FOR_TIME_CONSTRAINED_PENDING;
    if (clock->regulation == SIM_PENDING) expected = WEFT_E_REQUEST_FOR_TIME_REGULATION_PENDING;
    if (!sim_expect(self, weft_lrc_request_advance(self->lrc, mode, time_of(self, time)),
                    first_of(unless_advancing(clock), expected)))
        return;
    clock->advancing = true;
    clock->mode = mode;
    clock->requested = time;
    clock->first_delivered = INFINITY;
    sim_update_reach(self);
}

void sim_retract(sim_federate *self, sim_message *message) {
    const sim_clock *clock = &self->view.time;
    sim_trace(self, "retracts m%u", message->index);
    weft_status status = weft_lrc_retract(self->lrc, message->handle);
    /* A next-message request that is granted early leaves open whether the message is free again. */
    bool refused =
        message->retracted || message->stamp <= sim_retraction_limit(clock) || (message->was_final && status);
    if (!sim_expect(self, status,
                    first_of(unless_regulating(clock),
                             refused ? WEFT_E_MESSAGE_CAN_NO_LONGER_BE_RETRACTED : WEFT_OK)))
        return;
    message->retracted = true;
    for (unsigned i = 0; i < SIM_MOST_FEDERATES; i++) message->at[i].owed = 0;
    if (message->kind == SIM_REMOVAL) message->instance->deleted = false;
}
