/* Saves and restores: where they fall in time, and that each ends alike for all. */
#include "sim/checks.h"

static void check_timed_save(sim_federate *self, double time) {
    const sim_clock *clock = &self->view.time;
    if (clock->constraint != SIM_ON || clock->constraint_tick > self->world->model.lull_tick) return;
    SIM_REQUIRE(self, clock->now < time || (clock->now == time && !clock->closed),
                "the save comes after the grant of its time");
    WEFT_EACH (each, &self->world->model.messages) {
        const sim_message *message = *each;
        const sim_receipt *receipt = &message->at[self->index];
        SIM_REQUIRE(self,
                    message->stamp > time || message->tick < clock->constraint_tick ||
                        !(receipt->owed & ~receipt->got & message->ordered) || !sim_is_awaited(self, message),
                    "the save overtook m%u", message->index);
    }
}

static void move_on(sim_federate *self, sim_stage from, sim_stage to) {
    SIM_REQUIRE(self, self->view.ceremony.stage == from, "is instructed out of turn");
    self->view.ceremony.stage = to;
}

static void check_outcome(sim_federate *self, const weft_event *event, bool restore, bool succeeded) {
    sim_ceremony *ceremony = &self->view.ceremony;
    sim_trace(self, "< the %s %s%s", restore ? "restore" : "save",
              succeeded ? "is made" : "failed: ", event->save.reason);
    SIM_REQUIRE(self, !ceremony->stage || (ceremony->stage >= SIM_RESTORE_BEGUN) == restore,
                "is released by the end of something else");
    SIM_REQUIRE(self, succeeded == ceremony->succeeded, "its outcome is not the federation's");
    ceremony->stage = SIM_RUNNING;
    ceremony->succeeded = false;
}

void sim_check_save_event(sim_federate *self, const weft_event *event) {
    sim_ceremony *ceremony = &self->view.ceremony;
    switch (event->kind) {
    case WEFT_EVENT_SAVE_INITIATED:
        sim_trace(self, "< is to save at %.17g", sim_time_value(event->save.time));
        move_on(self, SIM_RUNNING, SIM_SAVE_INSTRUCTED);
        if (event->save.time.kind) check_timed_save(self, sim_time_value(event->save.time));
        break;
    case WEFT_EVENT_RESTORE_BEGUN:
        sim_trace(self, "< is to restore");
        move_on(self, SIM_RUNNING, SIM_RESTORE_BEGUN);
        break;
    case WEFT_EVENT_RESTORE_INITIATED: move_on(self, SIM_RESTORE_BEGUN, SIM_RESTORE_INSTRUCTED); break;
    case WEFT_EVENT_RESTORE_ACCEPTED:
    case WEFT_EVENT_RESTORE_REFUSED:
        sim_trace(self, "< the restore is %s", *event->save.reason ? event->save.reason : "accepted");
        SIM_REQUIRE(self, ceremony->unanswered, "an answer to no request for a restore");
        ceremony->unanswered--;
        break;
    case WEFT_EVENT_SAVED:
    case WEFT_EVENT_NOT_SAVED: check_outcome(self, event, false, event->kind == WEFT_EVENT_SAVED); break;
    default: check_outcome(self, event, true, event->kind == WEFT_EVENT_RESTORED);
    }
}

void sim_check_ceremony_at_rest(sim_federate *self) {
    SIM_REQUIRE(self, !self->view.ceremony.unanswered, "a request for a restore has no answer");
    if (!sim_is_frozen(self)) return;
    SIM_EACH_FEDERATE (other, self->world)
        if (other->life != SIM_ENDED && sim_is_stalled(other)) return;
    sim_fail(self, "a save or a restore waits for nobody");
}
