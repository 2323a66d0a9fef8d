#include <math.h>

#include "sim/calls.h"

/* A federate's RTI may know of a save or a restore that its handler has yet to hear of. */
static weft_status unless_under_way(const sim_federate *self, weft_status status, weft_status expected) {
    bool busy = status == WEFT_E_SAVE_IN_PROGRESS || status == WEFT_E_RESTORE_IN_PROGRESS;
    return busy && self->world->model.ceremony_tick ? status : expected;
}

void sim_request_save(sim_federate *self, double time) {
    sim_model *model = &self->world->model;
    const sim_clock *clock = &self->view.time;
    weft_time_kind kind = self->world->setup.time_kind;
    bool timed = time >= 0;
    sim_trace(self, "asks for a save at %.17g", time);
    weft_status status =
                    weft_lrc_request_save(self->lrc, "save", timed ? sim_time(kind, time) : (weft_time){0}),
                expected = WEFT_OK;
    if (timed &&
        (time < sim_earliest_stamp(kind, clock) || (clock->just_placed && time == clock->now && status)))
        expected = WEFT_E_INVALID_LOGICAL_TIME;
    if (timed && clock->regulation != SIM_ON) expected = WEFT_E_FEDERATE_UNABLE_TO_USE_TIME;
    if (timed && time < clock->now) expected = WEFT_E_LOGICAL_TIME_ALREADY_PASSED;
    if (!sim_expect(self, status, unless_under_way(self, status, expected))) return;
    model->ceremony_tick = ++model->tick;
    model->latest_save_time = fmax(model->latest_save_time, time);
}

void sim_request_restore(sim_federate *self) {
    sim_trace(self, "asks for a restore");
    weft_status status = weft_lrc_request_restore(self->lrc, "save");
    if (!sim_expect(self, status, unless_under_way(self, status, WEFT_OK))) return;
    self->world->model.ceremony_tick = ++self->world->model.tick;
    self->view.ceremony.unanswered++;
}

void sim_proceed(sim_federate *self, bool successfully) {
    sim_stage *stage = &self->view.ceremony.stage;
    if (*stage == SIM_SAVE_INSTRUCTED) {
        sim_trace(self, "begins its save");
        *stage = SIM_SAVE_BEGUN;
        sim_expect(self, weft_lrc_begin_save(self->lrc), WEFT_OK);
    } else if (*stage == SIM_SAVE_BEGUN) {
        sim_trace(self, "%s its save", successfully ? "completes" : "fails");
        *stage = SIM_SAVE_DONE;
        sim_expect(self, weft_lrc_complete_save(self->lrc, successfully), WEFT_OK);
    } else if (*stage == SIM_RESTORE_INSTRUCTED) {
        sim_trace(self, "%s its restore", successfully ? "completes" : "fails");
        *stage = SIM_RESTORE_DONE;
        sim_expect(self, weft_lrc_complete_restore(self->lrc, successfully), WEFT_OK);
    }
}

void sim_abort(sim_federate *self) {
    sim_stage stage = self->view.ceremony.stage;
    bool restoring = stage >= SIM_RESTORE_BEGUN;
    sim_trace(self, "aborts the %s", restoring ? "restore" : "save");
    weft_status status = restoring ? weft_lrc_abort_restore(self->lrc) : weft_lrc_abort_save(self->lrc);
    sim_expect(self, status, stage || !status ? WEFT_OK : WEFT_E_SAVE_NOT_IN_PROGRESS);
}
