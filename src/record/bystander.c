#include "record/bystander.h"

#include <stdio.h>

#include "base/error.h"

/* Whatever a federation asks of every member, such as a part in a save, is answered here. */
static weft_status oblige(weft_bystander *self, const weft_event *event) {
    switch (event->kind) {
    case WEFT_EVENT_SYNC_ANNOUNCED: return weft_achieve_sync_point(self->rti, event->sync.label, true);
    case WEFT_EVENT_SAVE_INITIATED:
        WEFT_TRY(weft_begin_save(self->rti));
        return weft_complete_save(self->rti, true);
    case WEFT_EVENT_RESTORE_INITIATED: return weft_complete_restore(self->rti, true);
    case WEFT_EVENT_RESIGNED: return weft_fail(WEFT_E_NOT_CONNECTED, "it was resigned: %s", event->reason);
    case WEFT_EVENT_CONNECTION_LOST:
        return weft_fail(WEFT_E_NOT_CONNECTED, "the connection was lost: %s", event->reason);
    default: return WEFT_OK;
    }
}

static void keep_failure(weft_bystander *self, weft_status status) {
    self->failure = status;
    if (status) snprintf(self->reason, sizeof self->reason, "%s", weft_error_message());
}

static weft_status kept_failure(const weft_bystander *self) {
    return self->failure ? weft_fail(self->failure, "%s", self->reason) : WEFT_OK;
}

static void note_freeze(weft_bystander *self, weft_event_kind kind) {
    if (kind == WEFT_EVENT_SAVE_INITIATED || kind == WEFT_EVENT_RESTORE_BEGUN) self->frozen = true;
    if (kind == WEFT_EVENT_SAVED || kind == WEFT_EVENT_NOT_SAVED || kind == WEFT_EVENT_RESTORED ||
        kind == WEFT_EVENT_NOT_RESTORED)
        self->frozen = false;
}

static void on_event(void *user, const weft_event *event) {
    weft_bystander *self = user;
    if (self->failure) return;
    note_freeze(self, event->kind);
    weft_status status = self->handle(self->context, event);
    keep_failure(self, status ? status : oblige(self, event));
}

weft_status weft_bystander_connect(weft_bystander *self, const char *settings) {
    return weft_connect(&(weft_connect_options){.settings = settings, .handler = on_event, .user = self},
                        &self->rti);
}

weft_status weft_bystander_poll(weft_bystander *self, double wait_seconds, size_t *handled) {
    weft_poll_result result = {0};
    /* One at a time, so that the caller can act on the end of a restore before anything follows it. */
    weft_status status = (self->frozen ? weft_poll_one : weft_poll)(self->rti, wait_seconds, &result);
    if (handled) *handled = result.handled;
    return self->failure ? kept_failure(self) : status;
}

weft_status weft_bystander_leave(weft_bystander *self, weft_resign_action action, const char *federation,
                                 weft_status outcome) {
    if (!self->rti) return outcome;
    keep_failure(self, outcome);
    weft_status resigned = weft_resign(self->rti, action);
    if (!outcome && resigned != WEFT_E_FEDERATE_NOT_EXECUTION_MEMBER) keep_failure(self, resigned);
    /* It is refused while others are joined, and then it is theirs to do. */
    if (federation) (void)weft_destroy_federation(self->rti, federation);
    weft_close(self->rti);
    self->rti = NULL;
    return kept_failure(self);
}
