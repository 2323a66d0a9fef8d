/* Ordered delivery, and grants: that each is right, and that each that is due comes. */
#include <math.h>
#include <string.h>

#include "sim/calls.h"
#include "sim/checks.h"

static bool is_flushing(const sim_clock *clock) {
    return clock->advancing && clock->mode == WEFT_ADVANCE_FLUSH_QUEUE;
}

static bool stops_early(const sim_clock *clock) {
    return clock->advancing && clock->mode != WEFT_ADVANCE_TIME && clock->mode != WEFT_ADVANCE_TIME_AVAILABLE;
}

void sim_before_event(sim_federate *self) {
    if (is_flushing(&self->view.time))
        self->view.time.galt_before_event = sim_time_value(weft_lrc_galt(self->lrc));
}

static bool keeps_order(const sim_message *first, const sim_message *second, bool strict) {
    if (first->stamp != second->stamp) return first->stamp < second->stamp;
    if (first->sender == second->sender) return first->tick <= second->tick;
    return !strict || strcmp(first->sender->name, second->sender->name) <= 0;
}

void sim_check_ordered_delivery(sim_federate *self, const sim_message *message) {
    sim_clock *clock = &self->view.time;
    SIM_REQUIRE(self, clock->constraint == SIM_ON && (clock->advancing || clock->regulation == SIM_PENDING),
                "m%u comes by stamp outside an advance", message->index);
    SIM_REQUIRE(self, message->stamp >= clock->past, "m%u comes in the past", message->index);
    if (clock->advancing && !is_flushing(clock))
        SIM_REQUIRE(self,
                    message->stamp <= (stops_early(clock) ? fmin(clock->requested, clock->first_delivered)
                                                          : clock->requested),
                    "m%u is beyond the advance", message->index);
    bool strict = clock->advancing && sim_is_strict(clock->mode);
    SIM_REQUIRE(self,
                !clock->last_delivered ||
                    keeps_order(clock->last_delivered, message, strict && clock->last_was_strict),
                "m%u comes out of order", message->index);
    clock->first_delivered = fmin(clock->first_delivered, message->stamp);
    /* A flush delivers what has come so far, and earlier stamps may follow. */
    if (is_flushing(clock)) return;
    clock->last_delivered = message;
    clock->last_was_strict = strict;
}

static void move_to(sim_federate *self, double time, bool closed) {
    sim_clock *clock = &self->view.time;
    SIM_REQUIRE(self, time >= clock->now, "time runs backwards");
    clock->closed = closed || (clock->closed && time == clock->now);
    clock->just_placed &= time == clock->now;
    clock->now = time;
    if (clock->constraint == SIM_ON)
        clock->past = fmax(clock->past, closed ? sim_just_after(self->world->setup.time_kind, time) : time);
}

static void check_grant(sim_federate *self, double time) {
    sim_clock *clock = &self->view.time;
    SIM_REQUIRE(self, clock->advancing, "a grant without a request");
    double latest = stops_early(clock) ? fmin(clock->requested, clock->first_delivered) : clock->requested,
           earliest = latest;
    if (is_flushing(clock) && clock->constraint == SIM_ON) {
        earliest = fmin(latest, clock->galt_before_event);
        latest = fmax(clock->now, fmin(latest, sim_time_value(weft_lrc_galt(self->lrc))));
    }
    SIM_REQUIRE(self, time >= earliest && time <= latest, "the grant should be from %.17g to %.17g", earliest,
                latest);
    move_to(self, time, sim_is_strict(clock->mode));
    clock->advancing = false;
    if (clock->constraint != SIM_ON) return;
    WEFT_EACH (each, &self->world->model.messages) {
        const sim_message *message = *each;
        const sim_receipt *receipt = &message->at[self->index];
        SIM_REQUIRE(self,
                    !(receipt->owed & ~receipt->got & message->ordered) || message->stamp >= clock->past ||
                        !sim_is_awaited(self, message),
                    "the grant overtook m%u", message->index);
    }
}

void sim_check_time_event(sim_federate *self, const weft_event *event) {
    sim_clock *clock = &self->view.time;
    double time = sim_time_value(event->time);
    if (event->kind == WEFT_EVENT_GRANT) {
        sim_trace(self, "< granted %.17g", time);
        check_grant(self, time);
    } else if (event->kind == WEFT_EVENT_CONSTRAINED_ENABLED) {
        sim_trace(self, "< constrained at %.17g", time);
        SIM_REQUIRE(self, clock->constraint == SIM_PENDING && time == clock->now, "constrained out of turn");
        clock->constraint = SIM_ON;
        clock->constraint_tick = ++self->world->model.tick;
        clock->past = time;
    } else {
        sim_trace(self, "< regulating at %.17g", time);
        SIM_REQUIRE(self, clock->regulation == SIM_PENDING, "regulating out of turn");
        SIM_REQUIRE(self, !clock->last_delivered || clock->last_delivered->stamp <= time,
                    "placed before a delivery");
        move_to(self, time, false);
        clock->regulation = SIM_ON;
        clock->just_placed = true;
    }
    sim_update_reach(self);
}

/* Where an advance would end if nothing more were sent: by the messages that surely, or only perhaps, wait.
 */
static double end_of_advance(const sim_federate *self, bool surely) {
    const sim_clock *clock = &self->view.time;
    if (!stops_early(clock) || clock->constraint != SIM_ON) return clock->requested;
    double end = fmin(clock->requested, clock->first_delivered);
    WEFT_EACH (each, &self->world->model.messages) {
        const sim_message *message = *each;
        const sim_receipt *receipt = &message->at[self->index];
        if (message->sender == self || message->tick < self->view.joined_tick || message->stamp < clock->past)
            continue;
        bool waits = surely ? sim_is_awaited(self, message) && message->tick > clock->constraint_tick &&
                                  (receipt->owed & ~receipt->got & message->ordered)
                            : (message->ordered & ~receipt->got) &&
                                  (!message->retracted || is_flushing(clock) || message->sender->lost ||
                                   sim_is_cut(self, message->sender));
        if (waits) end = fmin(end, message->stamp);
    }
    return end;
}

static double least_but(const sim_federate *self, const double earliest[SIM_MOST_FEDERATES]) {
    double least = INFINITY;
    SIM_EACH_FEDERATE (other, self->world)
        if (other != self) least = fmin(least, earliest[other->index]);
    return least;
}

/* The earliest stamp that could still be sent to a federate, as one who saw everything would know it. */
static double true_galt(const sim_federate *self) {
    weft_time_kind kind = self->world->setup.time_kind;
    double earliest[SIM_MOST_FEDERATES] = {0};
    SIM_EACH_FEDERATE (each, self->world) earliest[each->index] = INFINITY;
    for (bool fell = true; fell;) {
        fell = false;
        SIM_EACH_LIVE (each, self->world) {
            const sim_clock *clock = &each->view.time;
            if (clock->regulation == SIM_OFF) continue;
            double stamp = sim_earliest_stamp(kind, clock);
            if (clock->regulation == SIM_PENDING || each->node->paused) {
                stamp = 0; /* what it has promised so far depends on when it stopped */
            } else if (stops_early(clock) && sim_is_stalled(each)) {
                stamp = clock->reach;
            } else if (stops_early(clock) && clock->constraint == SIM_ON) {
                double wake = fmax(clock->now, fmin(end_of_advance(each, false), least_but(each, earliest)));
                stamp = fmax(clock->reach, sim_reach_from(kind, clock, wake, sim_is_strict(clock->mode)));
            }
            fell |= stamp < earliest[each->index];
            earliest[each->index] = stamp;
        }
    }
    return least_but(self, earliest);
}

static void check_placement_at_rest(sim_federate *self) {
    /* It waits for the caps of the constrained, and if constrained itself, for the regulators to reach its
     * place. */
    SIM_EACH_LIVE (other, self->world)
        if (other != self && other->node->paused && other->view.time.constraint_tick) return;
    SIM_REQUIRE(self, self->view.time.constraint == SIM_ON, "regulation is never enabled");
}

void sim_check_time_at_rest(sim_federate *self) {
    const sim_clock *clock = &self->view.time;
    if (clock->regulation == SIM_PENDING) check_placement_at_rest(self);
    if (clock->constraint == SIM_PENDING)
        SIM_REQUIRE(self, clock->now > true_galt(self) || true_galt(self) == 0,
                    "constraint is never enabled");
    if (!clock->advancing) return;
    SIM_REQUIRE(self, clock->constraint == SIM_ON && !is_flushing(clock),
                "a grant that waits for nobody never comes");
    double end = end_of_advance(self, true), galt = true_galt(self);
    SIM_REQUIRE(self, sim_is_strict(clock->mode) ? end >= galt : end > galt,
                "the grant to %.17g never comes, though nothing can be sent before %.17g", end, galt);
}
