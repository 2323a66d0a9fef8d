/* The file is read twice: once to find the state at the start and the promises that can be made, and once to
 * play. After a restore both start over, with the start where the save was made. */
#include "record/replayer.h"

#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/set.h"
#include "record/bookmark.h"
#include "record/cast.h"
#include "record/stage.h"
#include "record/survey.h"

#define POLL_SECONDS 0.02
/* A federate's subscriptions come as a burst of calls, and nothing tells which is the last. */
#define SETTLE_NS (100 * WEFT_MILLISECOND)
enum { EVENTS_BETWEEN_POLLS = 256 };

/* Stamps arrive out of order. This one is the earliest from its event to the end. */
typedef struct {
    int64_t event;
    weft_time stamp;
} time_floor;

typedef struct {
    const weft_replay_options *options;
    weft_reader *reader;
    weft_bystander federate;
    weft_stage stage;
    weft_cast cast;
    weft_window window;
    weft_set used[2]; /* object classes, then interaction classes */
    WEFT_VEC(time_floor) floors;
    size_t next_floor;
    WEFT_VEC(weft_recorded_value) state;
    uint64_t total, played;
    int64_t first_wall_ns, start_ns;
    weft_bookmarks at;
    bool stopped, restored; /* the latter stops this pass through the file, for another */
} replayer;

static bool is_stopped(replayer *self) {
    return self->stopped = *self->options->federate.stop || self->restored;
}

/* Sits out a save or restore, so that the caller may use any service afterwards, unless it is stopped. */
static weft_status take_events(replayer *self, double wait_seconds) {
    WEFT_TRY(weft_bystander_poll(&self->federate, wait_seconds, NULL));
    if (!self->federate.frozen && !self->restored) return WEFT_OK;
    int64_t frozen_ns = weft_now_ns();
    while (self->federate.frozen && !*self->options->federate.stop)
        WEFT_TRY(weft_bystander_poll(&self->federate, POLL_SECONDS, NULL));
    self->start_ns += weft_now_ns() - frozen_ns;
    is_stopped(self);
    return WEFT_OK;
}

static weft_window_place place_of(replayer *self, const weft_recorded *event) {
    weft_window_place place = weft_window_take(&self->window, event);
    return place == WEFT_IN_WINDOW && event->id <= self->at.current.last_event ? WEFT_BEFORE_WINDOW : place;
}

static bool is_playable(const replayer *self, const weft_recorded *event) {
    if (event->kind > WEFT_RECORDED_INTERACTION || event->retracted) return false;
    const weft_fom_tree *tree = weft_recorded_tree(self->stage.recording->fom, event);
    return !weft_class_is_of_mom(tree, event->class_id) &&
           weft_class_filter_passes(&self->options->classes, tree, event->class_id);
}

static weft_status add_floor(replayer *self, const weft_recorded *event) {
    weft_time stamp = event->message.time;
    while (self->floors.count &&
           !weft_time_is_before(self->floors.items[self->floors.count - 1].stamp, stamp))
        self->floors.count--;
    return weft_vec_push(&self->floors, (time_floor){event->id, stamp}) ? WEFT_OK : weft_fail_memory();
}

static weft_status fold_into_start(replayer *self, const weft_recorded *event) {
    if (event->kind == WEFT_RECORDED_INTERACTION) return WEFT_OK;
    weft_actor *actor = weft_cast_actor(&self->cast, event);
    if (!actor) return weft_fail_memory();
    if (event->kind == WEFT_RECORDED_REMOVE) weft_actor_remove(actor);
    return actor->removed ? WEFT_OK : weft_actor_remember(actor, event);
}

static weft_status rehearse(void *context, const weft_recorded *event) {
    replayer *self = context;
    if (event->id % EVENTS_BETWEEN_POLLS == 0 && !is_stopped(self))
        self->options->federate.progress("reading", (uint64_t)event->id,
                                         (uint64_t)self->stage.recording->last_event);
    weft_window_place place = place_of(self, event);
    if (place == WEFT_AFTER_WINDOW || !is_playable(self, event)) return WEFT_OK;
    if (!weft_set_add(&self->used[event->kind == WEFT_RECORDED_INTERACTION], event->class_id))
        return weft_fail_memory();
    if (place == WEFT_BEFORE_WINDOW) return fold_into_start(self, event);
    if (!self->total++) self->first_wall_ns = event->wall_ns;
    return event->message.sent_order == WEFT_ORDER_TIMESTAMP ? add_floor(self, event) : WEFT_OK;
}

static bool is_asked_for(const replayer *self, const weft_event *request, uint32_t member) {
    for (size_t i = 0; i < request->provide.count; i++)
        if (request->provide.attributes[i].id == self->stage.members[false][member]) return true;
    return false;
}

/* Sends an instance's latest values with no stamp: those of a request, or with none given all. */
static weft_status send_state(replayer *self, const weft_actor *actor, const weft_event *request) {
    self->state.count = 0;
    WEFT_EACH (latest, &actor->values) {
        weft_recorded_value value = {latest->member, {latest->bytes.items, latest->bytes.count}};
        if ((!request || is_asked_for(self, request, latest->member)) && !weft_vec_push(&self->state, value))
            return weft_fail_memory();
    }
    weft_recorded update = {WEFT_RECORDED_UPDATE, .values = self->state.items,
                            .value_count = self->state.count};
    return update.value_count ? weft_stage_send(&self->stage, &update, actor->live) : WEFT_OK;
}

static weft_status on_event(void *context, const weft_event *event) {
    replayer *self = context;
    const char *label = self->options->sync_label;
    switch (event->kind) {
    case WEFT_EVENT_REGULATION_ENABLED:
    case WEFT_EVENT_GRANT:
        self->at.current.now = event->time;
        self->at.current.answered = true;
        return WEFT_OK;
    case WEFT_EVENT_NAMES_RESERVED:
    case WEFT_EVENT_NAMES_REFUSED: self->at.current.answered = true; return WEFT_OK;
    case WEFT_EVENT_SYNCHRONIZED:
        self->at.current.synchronized |= label && strcmp(event->sync.label, label) == 0;
        return WEFT_OK;
    case WEFT_EVENT_SAVE_INITIATED: return weft_bookmarks_begin_save(&self->at, event->save.label);
    case WEFT_EVENT_SAVED: return weft_bookmarks_keep_save(&self->at);
    case WEFT_EVENT_RESTORED:
        self->restored = true;
        return weft_bookmarks_restore(&self->at, event->save.label);
    case WEFT_EVENT_PROVIDE: {
        const weft_actor *actor = weft_map_get(&self->cast.by_live, event->provide.instance.id);
        return actor && !self->restored ? send_state(self, actor, event) : WEFT_OK;
    }
    default: return WEFT_OK;
    }
}

static weft_status await(replayer *self, const bool *done) {
    while (!*done && !is_stopped(self)) WEFT_TRY(take_events(self, POLL_SECONDS));
    return WEFT_OK;
}

static weft_status await_answer(replayer *self, weft_status asked) {
    WEFT_TRY(asked);
    self->at.current.answered = false;
    return await(self, &self->at.current.answered);
}

static weft_status await_clock(replayer *self, int64_t due_ns) {
    for (int64_t left_ns; !is_stopped(self) && (left_ns = due_ns - weft_now_ns()) > 0;) {
        WEFT_TRY(take_events(self, WEFT_MIN((double)left_ns / 1e9, POLL_SECONDS)));
        self->options->federate.progress("playing", self->played, self->total);
    }
    return WEFT_OK;
}

/* With no lookahead, the replayer's time is exactly the earliest stamp that it has yet to send. */
static weft_status promise_beyond(replayer *self, int64_t event) {
    while (self->next_floor < self->floors.count && self->floors.items[self->next_floor].event <= event)
        self->next_floor++;
    if (self->next_floor == self->floors.count) return WEFT_OK;
    weft_time floor = self->floors.items[self->next_floor].stamp;
    if (!weft_time_is_before(self->at.current.now, floor)) return WEFT_OK;
    return await_answer(self, weft_request_advance(self->federate.rti, WEFT_ADVANCE_TIME_AVAILABLE, floor));
}

static weft_status regulate(replayer *self) {
    if (!self->floors.count || self->at.current.regulates) return WEFT_OK;
    self->at.current.regulates = true;
    weft_time first = self->floors.items[0].stamp;
    WEFT_TRY(await_answer(self, weft_enable_regulation(self->federate.rti, (weft_time){first.kind})));
    if (self->stopped || !weft_time_is_before(first, self->at.current.now)) return WEFT_OK;
    bool whole = first.kind == WEFT_TIME_INTEGER64;
    return weft_fail(
        WEFT_E_LOGICAL_TIME_ALREADY_PASSED,
        "the federation is at time %.19Lg, past the first stamp, %.19Lg; start the replay before "
        "its constrained federates, or give a later --from-time",
        whole ? (long double)self->at.current.now.i64 : self->at.current.now.f64,
        whole ? (long double)first.i64 : first.f64);
}

static weft_status bring_on(replayer *self, weft_actor *actor) {
    weft_rti *rti = self->federate.rti;
    /* Only the RTI may give names that start with HLA. */
    const char *name = strncmp(actor->name, "HLA", 3) == 0 ? NULL : actor->name;
    /* A refusal may mean that the name is still this federate's, which registering finds out. */
    if (name) WEFT_TRY(await_answer(self, weft_reserve_name(rti, name)));
    if (self->stopped) return WEFT_OK;
    weft_object_class object_class = {self->stage.classes[false][actor->class_id]};
    weft_status status = weft_register_instance(rti, object_class, name, &actor->live);
    if (status == WEFT_E_OBJECT_INSTANCE_NAME_NOT_RESERVED)
        return weft_fail(status, "another federate holds the instance name \"%s\"", actor->name);
    WEFT_TRY(status);
    if (!weft_vec_push(&self->at.current.registrations, (weft_registration){actor->recorded, actor->live}))
        return weft_fail_memory();
    return weft_map_add(&self->cast.by_live, actor->live.id, actor) ? WEFT_OK : weft_fail_memory();
}

/* Ahead of a slow constrained federate, messages queue up to a limit. */
static weft_status send_patiently(replayer *self, const weft_recorded *event, weft_instance instance) {
    weft_status status;
    while ((status = weft_stage_send(&self->stage, event, instance)) == WEFT_E_RECEIVER_FULL) {
        WEFT_TRY(take_events(self, POLL_SECONDS));
        if (is_stopped(self)) return WEFT_OK;
    }
    return status;
}

/* A directed one is left out if its target is. */
static weft_status interact(replayer *self, const weft_recorded *event) {
    if (!event->instance) return send_patiently(self, event, (weft_instance){0});
    const weft_actor *target = weft_map_get(&self->cast.by_recorded, event->instance);
    if (!target || target->removed || !target->live.id) return WEFT_OK;
    WEFT_TRY(weft_stage_publish_directed(&self->stage, target->class_id, event->class_id));
    return send_patiently(self, event, target->live);
}

static weft_status perform(replayer *self, const weft_recorded *event) {
    if (event->kind == WEFT_RECORDED_INTERACTION) return interact(self, event);
    weft_actor *actor = weft_cast_actor(&self->cast, event);
    if (!actor) return weft_fail_memory();
    if (actor->removed) return WEFT_OK;
    if (!actor->live.id) WEFT_TRY(bring_on(self, actor));
    if (event->kind == WEFT_RECORDED_DISCOVER || self->stopped) return WEFT_OK;
    WEFT_TRY(send_patiently(self, event, actor->live));
    if (event->kind == WEFT_RECORDED_UPDATE) return weft_actor_remember(actor, event);
    weft_actor_remove(actor);
    return WEFT_OK;
}

static weft_status play(void *context, const weft_recorded *event) {
    replayer *self = context;
    if (place_of(self, event) != WEFT_IN_WINDOW || !is_playable(self, event)) return WEFT_OK;
    if (self->options->speed > 0) {
        double offset_s = (double)(event->wall_ns - self->first_wall_ns) / 1e9 / self->options->speed;
        WEFT_TRY(await_clock(self, self->start_ns + weft_seconds_to_ns(offset_s)));
    }
    if (is_stopped(self)) return WEFT_OK;
    WEFT_TRY(perform(self, event));
    if (self->stopped) return WEFT_OK;
    self->at.current.last_event = event->id;
    WEFT_TRY(promise_beyond(self, event->id));
    self->stopped |= ++self->played == self->total;
    if (self->played % EVENTS_BETWEEN_POLLS) return WEFT_OK;
    self->options->federate.progress("playing", self->played, self->total);
    return take_events(self, 0);
}

static weft_status count_subscriber(void *count, const weft_surveyed_federate *federate) {
    *(uint32_t *)count += federate->subscribes;
    return WEFT_OK;
}

static weft_status await_audience(replayer *self) {
    const weft_replay_options *options = self->options;
    for (uint32_t count = 0; count < options->subscribers && !is_stopped(self);) {
        options->federate.progress("waiting for subscribers", count, options->subscribers);
        WEFT_TRY(take_events(self, POLL_SECONDS));
        count = 0;
        WEFT_TRY(weft_survey_federates(self->federate.rti, count_subscriber, &count));
    }
    if (options->subscribers) WEFT_TRY(await_clock(self, weft_now_ns() + SETTLE_NS));
    if (!options->sync_label || self->at.current.synchronized || self->stopped) return WEFT_OK;
    options->federate.progress("waiting for the synchronization point", 0, 0);
    WEFT_TRY(weft_register_sync_point(self->federate.rti, options->sync_label, NULL));
    return await(self, &self->at.current.synchronized);
}

static weft_status publish(replayer *self) {
    for (int interactions = 0; interactions < 2; interactions++)
        for (uint32_t id = 1; id <= weft_tree_of(self->stage.recording->fom, interactions)->class_count; id++)
            if (weft_set_has(&self->used[interactions], id))
                WEFT_TRY(weft_stage_publish(&self->stage, interactions, id));
    return WEFT_OK;
}

static weft_status set_scene(replayer *self) {
    WEFT_EACH (each, &self->cast.actors) {
        weft_actor *actor = *each;
        if (actor->removed || actor->live.id) continue;
        WEFT_TRY(bring_on(self, actor));
        if (self->stopped) return WEFT_OK;
        WEFT_TRY(send_state(self, actor, NULL));
    }
    return self->stopped ? WEFT_OK : promise_beyond(self, INT64_MIN);
}

static weft_status find_start(replayer *self) {
    weft_cast_free(&self->cast);
    self->floors.count = self->next_floor = self->total = self->played = 0;
    self->stopped = self->restored = false;
    self->window = self->options->window;
    WEFT_TRY(weft_reader_scan(self->reader, rehearse, self, &self->stopped));
    WEFT_EACH (registration, &self->at.current.registrations) {
        weft_actor *actor = weft_map_get(&self->cast.by_recorded, registration->recorded);
        if (!actor) continue;
        actor->live = registration->live;
        if (!weft_map_add(&self->cast.by_live, actor->live.id, actor)) return weft_fail_memory();
    }
    return WEFT_OK;
}

/* Leaving in the midst of a save or restore would make it fail. */
static weft_status await_ceremony(replayer *self) {
    while (!is_stopped(self) && weft_survey_take(self->federate.rti).has_ceremony)
        WEFT_TRY(take_events(self, POLL_SECONDS));
    return WEFT_OK;
}

/* Each step skips what the bookmark says is done. */
static weft_status play_from_start(replayer *self) {
    weft_bookmark *bookmark = &self->at.current;
    weft_stage_forget_directed(&self->stage);
    WEFT_TRY(await(self, &bookmark->answered));
    if (!self->stopped) WEFT_TRY(regulate(self));
    if (!self->stopped) WEFT_TRY(publish(self));
    if (!self->stopped && !bookmark->has_audience) WEFT_TRY(await_audience(self));
    if (self->stopped) return WEFT_OK;
    bookmark->has_audience = true;
    WEFT_TRY(set_scene(self));
    self->window = self->options->window;
    self->start_ns = weft_now_ns();
    WEFT_TRY(weft_reader_scan(self->reader, play, self, &self->stopped));
    return await_ceremony(self);
}

static weft_status replay(replayer *self, const char *federation) {
    const weft_replay_options *options = self->options;
    WEFT_TRY(weft_class_filter_check(&options->classes, self->stage.recording->fom));
    WEFT_TRY(find_start(self));
    if (self->stopped) return WEFT_OK;
    WEFT_TRY(weft_bystander_connect(&self->federate, options->federate.settings));
    self->stage.rti = self->federate.rti;
    WEFT_TRY(weft_stage_join(&self->stage, federation, options->federate.name));
    WEFT_TRY(play_from_start(self));
    while (self->restored && !*options->federate.stop) {
        WEFT_TRY(find_start(self));
        WEFT_TRY(play_from_start(self));
    }
    return WEFT_OK;
}

weft_status weft_replay(const weft_replay_options *options, uint64_t *event_count) {
    replayer self = {options, .federate = {.handle = on_event, .context = &self},
                     .at.current = {.last_event = INT64_MIN, .answered = true}};
    WEFT_TRY(weft_reader_open(options->path, &self.reader));
    self.stage.recording = weft_reader_recording(self.reader);
    const char *federation =
        options->federate.federation ? options->federate.federation : self.stage.recording->federation;
    weft_status status = replay(&self, federation);
    status = weft_bystander_leave(&self.federate, options->keep ? WEFT_RESIGN_DIVEST : WEFT_RESIGN_DELETE,
                                  self.stage.created && !options->keep ? federation : NULL, status);
    weft_stage_free(&self.stage);
    weft_cast_free(&self.cast);
    weft_bookmarks_free(&self.at);
    weft_set_free(&self.used[false]);
    weft_set_free(&self.used[true]);
    weft_vec_free(&self.floors);
    weft_vec_free(&self.state);
    weft_reader_close(self.reader);
    *event_count = self.played;
    return status;
}
