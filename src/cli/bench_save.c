/* The federation is saved, changed and restored, and the change must then be undone. */
#include <ftw.h>
#include <math.h>

#include "base/clock.h"
#include "cli/bench_federate.h"

static const char label[] = "bench";

typedef struct {
    const weft_instance *objects;
    weft_instance newcomer; /* registered since the save */
    uint64_t saves, restores, removals;
} archive;

static void cooperate(bench_federate *self, const weft_event *event) {
    archive *state = self->observer_state;
    switch (event->kind) {
    case WEFT_EVENT_SAVE_INITIATED:
        bench_must(self, weft_begin_save(self->rti));
        bench_must(self, weft_complete_save(self->rti, true));
        break;
    case WEFT_EVENT_RESTORE_INITIATED: bench_must(self, weft_complete_restore(self->rti, true)); break;
    case WEFT_EVENT_SAVED: state->saves++; break;
    case WEFT_EVENT_RESTORED: state->restores++; break;
    case WEFT_EVENT_DISCOVER: state->newcomer = event->discover.instance; break;
    case WEFT_EVENT_REMOVE: state->removals++; break;
    case WEFT_EVENT_NOT_SAVED: bench_fail(self, "the save failed: %s", event->save.reason);
    case WEFT_EVENT_RESTORE_REFUSED:
    case WEFT_EVENT_NOT_RESTORED: bench_fail(self, "the restore failed: %s", event->save.reason);
    default: break;
    }
}

static double time_save(bench_federate *self, archive *state) {
    int64_t mark_ns = weft_now_ns();
    if (self->leads) bench_must(self, weft_request_save(self->rti, label, (weft_time){0}));
    bench_await(self, &state->saves, self->begun);
    return bench_lap(&mark_ns);
}

static void replace_an_object(bench_federate *self, archive *state) {
    if (self->leads) {
        bench_must(self, weft_register_instance(self->rti, self->source_class, NULL, &state->newcomer));
        bench_must(self, weft_delete_instance(self->rti, state->objects[0], NULL));
    } else {
        bench_await(self, &state->removals, self->begun);
    }
    bench_meet(self);
}

static double time_restore(bench_federate *self, archive *state) {
    int64_t mark_ns = weft_now_ns();
    if (self->leads) bench_must(self, weft_request_restore(self->rti, label));
    bench_await(self, &state->restores, self->begun);
    return bench_lap(&mark_ns);
}

static void check_restored(bench_federate *self, const archive *state) {
    bool owned;
    for (uint64_t i = 0; i < self->job->objects; i++) {
        bench_must(self, weft_owns_attribute(self->rti, state->objects[i], self->payload_attribute, &owned));
        if (owned != self->leads) bench_fail(self, "an attribute has the wrong owner after the restore");
    }
    if (weft_owns_attribute(self->rti, state->newcomer, self->payload_attribute, &owned) !=
        WEFT_E_OBJECT_INSTANCE_NOT_KNOWN)
        bench_fail(self, "an instance registered after the save has outlived the restore");
    bench_meet(self);
}

static double bytes_found;

static int add_file(const char *path, const struct stat *status, int type) {
    (void)path;
    if (type == FTW_F) bytes_found += (double)status->st_size;
    return 0;
}

static void run(bench_federate *self) {
    static archive state;
    state.objects = bench_share_objects(self);
    self->observer_state = &state;
    self->observe = cooperate;
    bench_meet(self);
    double saving_seconds = 0, restoring_seconds = 0;
    bench_start_clock(self);
    while (bench_next_batch(self, 1)) {
        saving_seconds += time_save(self, &state);
        replace_an_object(self, &state);
        restoring_seconds += time_restore(self, &state);
        check_restored(self, &state);
    }
    bench_stop_clock(self, 1);
    if (!self->leads) return;
    double *figures = self->board->result.figures;
    figures[0] = 1e3 * saving_seconds / (double)self->begun;
    figures[1] = 1e3 * restoring_seconds / (double)self->begun;
    figures[2] = self->board->coordinator && ftw(self->saves, add_file, 1) == 0 ? bytes_found : NAN;
}

const bench_workload bench_save = {
    .name = "save",
    .purpose = "the federation is saved under $TMPDIR, changed and restored; counts rounds",
    .figures = {{"save_ms", "ms to save"}, {"restore_ms", "ms to restore"}, {"file_bytes", "bytes on disk"}},
    .usual_objects = 100000,
    .sends_no_payload = true,
    .saves = true,
    .run = run,
};
