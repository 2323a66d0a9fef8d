/* What every call into a connection does on its way in and out. */
#include "base/os/descriptor.h"
#include "node/connection.h"

enum { MOST_UNLOGGED_BYTES = 1 << 20 };

#define NEWS_NS (20 * WEFT_MICROSECOND)

void weft_hold(weft_rti *rti) {
    if (!rti || rti->fork_count != weft_fork_count) return;
    weft_lock(rti);
    weft_step_out(rti);
}

void weft_let_go(weft_rti *rti) {
    if (!rti || rti->fork_count != weft_fork_count) return;
    weft_step_in(rti);
    weft_unlock(rti);
}

weft_status weft_check_usable(const weft_rti *rti) {
    if (!rti) return weft_fail(WEFT_E_NOT_CONNECTED, "not connected");
    if (rti->fork_count == weft_fork_count) return WEFT_OK;
    return weft_fail(WEFT_E_NOT_CONNECTED, "the connection belongs to the process that forked this one");
}

weft_status weft_check_connected(const weft_rti *rti) {
    if (rti->stopping) return weft_fail(WEFT_E_NOT_CONNECTED, "another thread has closed the connection");
    return rti->lost ? weft_fail(WEFT_E_NOT_CONNECTED, "the connection is lost: %s", rti->lrc.fault_text)
                     : WEFT_OK;
}

weft_status weft_check_joined(const weft_rti *rti) {
    if (rti->lrc.in.self && !rti->lrc.in.resigning && !rti->stopping) return WEFT_OK;
    WEFT_TRY(weft_check_connected(rti));
    return weft_fail(WEFT_E_FEDERATE_NOT_EXECUTION_MEMBER, "not joined to a federation");
}

weft_status weft_check_outside_handler(const weft_rti *rti) {
    if (!rti->dispatching || !pthread_equal(rti->dispatcher, pthread_self())) return WEFT_OK;
    return weft_fail(WEFT_E_CALL_NOT_ALLOWED_FROM_WITHIN_CALLBACK,
                     "this service cannot be called from a callback");
}

static weft_status unlock_on_failure(weft_rti *rti, weft_status status) {
    return status ? weft_leave(rti, WEFT_FLUSH_LAZILY, status) : WEFT_OK;
}

weft_status weft_enter(weft_rti *rti) {
    WEFT_TRY(weft_check_usable(rti));
    weft_lock(rti);
    return unlock_on_failure(rti, weft_check_connected(rti));
}

static bool entries_have_room(weft_rti *rti) { return rti->lrc.in.unlogged_bytes < MOST_UNLOGGED_BYTES; }

static void take_news(weft_rti *rti, weft_link *link) {
    if (link->busy) {
        int64_t now_ns = weft_now_ns();
        if (now_ns - rti->checked_ns >= NEWS_NS) {
            rti->checked_ns = now_ns;
            link->watch.on_ready(&link->watch);
        }
    }
    weft_bytes record;
    if (weft_link_peek(link, &record) || link->ended) weft_pump(rti, NULL);
}

weft_status weft_enter_joined(weft_rti *rti) {
    WEFT_TRY(weft_check_usable(rti));
    weft_lock(rti);
    if (rti->coordinator) take_news(rti, rti->coordinator);
    if (!entries_have_room(rti)) weft_wait_until(rti, entries_have_room, WEFT_FOREVER);
    return unlock_on_failure(rti, weft_check_joined(rti));
}

weft_status weft_enter_unfrozen(weft_rti *rti) {
    WEFT_TRY(weft_enter_joined(rti));
    return rti->lrc.in.freeze ? weft_leave(rti, WEFT_FLUSH_LAZILY, weft_lrc_check_unfrozen(&rti->lrc))
                              : WEFT_OK;
}

weft_status weft_leave(weft_rti *rti, weft_flush flush, weft_status status) {
    if (status && rti->lrc.in.self) weft_error_prefix("federate \"%s\"", rti->lrc.in.self->name);
    if (rti->lrc.fault && !rti->lost) weft_pump(rti, NULL);
    weft_send_pending(rti, flush);
    weft_tell_sleepers(rti, false);
    weft_unlock(rti);
    return status;
}
