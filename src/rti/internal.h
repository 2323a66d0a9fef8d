/* What the parts of the local RTI component ask of one another. */
#ifndef WEFT_RTI_INTERNAL_H
#define WEFT_RTI_INTERNAL_H

#include "rti/message.h"
#include "rti/services.h"

/* ---- lrc.c ---- */

/* Makes a failure, with this thread's message, the connection's fault. Returns the status. */
weft_status weft_lrc_vital(weft_lrc *lrc, weft_status status);
static inline bool weft_lrc_allocated(weft_lrc *lrc, bool succeeded) {
    if (!succeeded) weft_lrc_vital(lrc, weft_fail_memory());
    return succeeded;
}
void weft_lrc_end_membership(weft_lrc *lrc);
/* The buffer for a note's data, emptied. */
weft_parts *weft_lrc_parts(weft_lrc *lrc);

/* ---- federation.c ---- */

void weft_lrc_take_reply(weft_lrc *lrc, const weft_note *reply);

/* ---- log.c ---- */

/* Sends an entry to the coordinator. One that touches only this federate's own state applies at once. */
weft_status weft_log_issue(weft_lrc *lrc, weft_note entry);
/* The same, for an entry that must not overtake what was sent before it. */
weft_status weft_log_issue_fenced(weft_lrc *lrc, weft_note entry);
weft_status weft_log_fence(weft_lrc *lrc, weft_bytes *fence);
void weft_log_start(weft_lrc *lrc);
/* Takes over the item that holds the entry. */
void weft_log_take(weft_lrc *lrc, weft_item *item, const weft_note *entry);
/* Applies the entries and takes the held records that no longer wait for each other. */
void weft_log_catch_up(weft_lrc *lrc);

/* ---- peers.c ---- */

weft_peer *weft_peer_add(weft_lrc *lrc, uint32_t id, const char *name);
void weft_peer_joined(weft_lrc *lrc, weft_peer *peer);
void weft_peer_left(weft_lrc *lrc, weft_peer *peer);
void weft_peer_free_if_done(weft_lrc *lrc, weft_peer *peer);
void weft_peers_free(weft_lrc *lrc);
void weft_peer_report_failure(weft_lrc *lrc, weft_peer *peer, bool malformed);

/* ---- outbound.c ---- */

/* NULL if the record can go nowhere, and then nothing is committed. */
void *weft_peer_reserve_on_route(weft_lrc *lrc, weft_peer *peer, size_t size, bool patient);
void weft_peer_mark(weft_lrc *lrc, weft_peer *peer);

/* For a record that keeps step with the log. */
static inline void *weft_peer_reserve(weft_lrc *lrc, weft_peer *peer, size_t size, bool patient) {
    if (peer->marked_position != lrc->in.replica->position || peer->marked_entries != lrc->in.entries)
        weft_peer_mark(lrc, peer);
    peer->sent_records++;
    return weft_peer_reserve_on_route(lrc, peer, size, patient);
}

static inline void weft_peer_commit(weft_lrc *lrc) { lrc->open_outlet->commit(lrc->open_outlet); }

void *weft_peer_reserve_datagram(weft_lrc *lrc, weft_peer *peer, size_t size);
void weft_peer_send(weft_lrc *lrc, weft_peer *peer, const void *record, size_t size);
void weft_peer_send_at_once(weft_lrc *lrc, weft_peer *peer, const void *record, size_t size);
void weft_peer_set_route(weft_lrc *lrc, weft_peer *peer, weft_route route);
/* Chooses between the direct links and the coordinator for the coming step. True if any peer takes the
 * latter. */
bool weft_peers_choose_routes(weft_lrc *lrc, bool stepping);
void weft_hub_tell_promise(weft_lrc *lrc, weft_stamp promise);

/* ---- inbound.c ---- */

/* Takes those of a peer's held records that the log now allows. True if there were any. */
bool weft_peer_resume(weft_lrc *lrc, weft_peer *peer);

/* ---- flow.c ---- */

enum {
    WEFT_MESSAGE_OVERHEAD_BYTES = 64, /* what a message costs beyond its record */
    WEFT_BEST_EFFORT_QUEUE_BYTES = 16 << 20,
    WEFT_HUB_STEP_BYTES = 16 << 10 /* more than this to one peer in one step is better sent directly */
};

static inline uint64_t weft_message_cost(size_t size) { return size + WEFT_MESSAGE_OVERHEAD_BYTES; }
static inline uint64_t weft_peer_outstanding(const weft_peer *peer) {
    return peer->sent_bytes - peer->credit.consumed_bytes;
}

bool weft_flow_may_signal(const weft_peer *peer);
void weft_flow_review(weft_lrc *lrc, weft_peer *peer);
void weft_flow_review_all(weft_lrc *lrc);
void weft_flow_take_credit(weft_lrc *lrc, weft_peer *peer, const weft_wire_credit *credit);
void weft_flow_take_probe(weft_lrc *lrc, weft_peer *peer, weft_wire_probe probe);
void weft_flow_end_relief(weft_lrc *lrc);

/* ---- send.c ---- */

weft_status weft_send_removal(weft_lrc *lrc, uint64_t instance, weft_stamp stamp,
                              const weft_send_options *options);
weft_status weft_check_send_time(weft_lrc *lrc, weft_time time, bool ordered, weft_stamp *stamp);
weft_status weft_check_payload(const weft_value *values, size_t count, weft_bytes tag);
bool weft_known_is_ordered(const weft_lrc *lrc, const weft_known *known, uint32_t attribute);

/* ---- audience.c ---- */

/* The peers that subscribe to a class or above it. NULL when memory ran out. */
const weft_audience *weft_audience_rebuild(weft_lrc *lrc, weft_tree tree, uint32_t class_id);
static inline const weft_audience *weft_audience_of(weft_lrc *lrc, weft_tree tree, uint32_t class_id) {
    const weft_audience *audience = weft_map_get(&lrc->in.audiences, weft_class_key(tree, class_id));
    if (audience && audience->declarations == lrc->in.replica->declarations) return audience;
    return weft_audience_rebuild(lrc, tree, class_id);
}
void weft_audiences_free(weft_lrc *lrc);
/* The nearest class, at or above this one, that this federate subscribes to; or 0. */
uint32_t weft_nearest_subscribed(const weft_lrc *lrc, weft_tree tree, uint32_t class_id,
                                 const weft_set **attributes);

/* ---- declarations.c ---- */

/* Advises on the published classes at or below the given one. */
void weft_review_relevance(weft_lrc *lrc, weft_tree tree, uint32_t class_id);
bool weft_publishes(const weft_lrc *lrc, weft_tree tree, uint32_t class_id);
weft_status weft_check_published(const weft_lrc *lrc, weft_tree tree, uint32_t class_id);

/* ---- objects.c ---- */

weft_status weft_apply_own_reservation(weft_lrc *lrc, const weft_note *entry);
void weft_forget_changed_names(weft_lrc *lrc);

/* ---- known.c ---- */

weft_known *weft_known_add(weft_lrc *lrc, const weft_object *object, uint32_t known_class);
void weft_known_announce(weft_lrc *lrc, weft_known *known);
void weft_known_forget(weft_lrc *lrc, weft_known *known);
void weft_known_free_all(weft_lrc *lrc);
void weft_consider_discovery(weft_lrc *lrc, const weft_object *object);
void weft_consider_discoveries(weft_lrc *lrc, uint32_t class_id);
void weft_on_object_removed(void *context, const weft_object *object, const weft_note *entry);

/* ---- sync.c ---- */

void weft_on_party_added(void *context, const weft_sync_point *point, uint32_t member);
void weft_on_synchronized(void *context, const weft_sync_point *point);
void weft_sync_achievement_logged(weft_lrc *lrc, const char *label);

/* ---- inbox.c ---- */

/* The note's kind is a weft_event_kind. */
void weft_notify(weft_lrc *lrc, weft_note notice);
/* Queues an item, which counts against its sender from then until it is delivered. */
void weft_inbox_push(weft_lrc *lrc, weft_queue *queue, weft_item *item);
/* Queues a message, or opens it in place if `event` is given and nothing is ahead of it. */
bool weft_inbox_take_message(weft_lrc *lrc, weft_peer *peer, const void *record, size_t size,
                             weft_account account, weft_event *event);
/* Drops the ordered messages at the front that would not be delivered. */
void weft_inbox_skip_unwanted(weft_lrc *lrc);
/* Takes back what is still queued of an ordered message. True if none of it had been delivered. */
bool weft_inbox_withdraw(weft_lrc *lrc, weft_peer *peer, uint64_t serial);
void weft_inbox_unorder(weft_lrc *lrc);
void weft_inbox_clear(weft_lrc *lrc);
void weft_inbox_free(weft_inbox *inbox);

/* [8.1] A constrained federate takes receive-order messages only while it advances, as it also does when it
 * takes its place as a regulator. */
static inline bool weft_messages_held_back(const weft_time_state *time) {
    return time->constraint == WEFT_CONSTRAINED && !time->advancing && !time->asynchronous &&
           time->regulation != WEFT_TAKING_PLACE;
}

/* ---- events.c: these return false if there turns out to be nothing to tell ---- */

/* With no `event`, only says whether there would be one. */
bool weft_event_from_message(weft_lrc *lrc, weft_peer *sender, weft_message *message, weft_order received,
                             weft_event *event);
bool weft_event_from_notice(weft_lrc *lrc, const weft_item *item, weft_event *event);

/* ---- ordered.c ---- */

/* The head and timing of a queued message. */
static inline weft_message weft_item_message(const weft_item *item) {
    weft_message message;
    weft_message_open(item->record, item->size, &message);
    return message;
}

bool weft_ordered_push(weft_inbox *inbox, weft_item *item, weft_stamp stamp);
void weft_ordered_remove(weft_inbox *inbox, weft_item *item);
static inline weft_stamp weft_ordered_first(const weft_inbox *inbox) {
    return inbox->ordered.count ? inbox->ordered.items[0].stamp : WEFT_NEVER;
}
static inline bool weft_ordered_holds(const weft_inbox *inbox, const weft_item *item) {
    return item->heap_index < inbox->ordered.count && inbox->ordered.items[item->heap_index].item == item;
}

/* The index holds what was sent in time-stamp order, in whichever queue it waits. */
bool weft_ordered_index(weft_item *item);
void weft_ordered_unindex(weft_item *item);
/* One of a peer's queued messages with this serial, or NULL. */
weft_item *weft_ordered_find(weft_lrc *lrc, weft_peer *peer, uint64_t serial);

/* ---- time_*.c ---- */

typedef enum { WEFT_STEP_NONE, WEFT_STEP_DELIVER, WEFT_STEP_GRANT, WEFT_STEP_CONSTRAIN } weft_time_step;

weft_time_step weft_time_next_step(weft_lrc *lrc);
void weft_time_note_delivery(weft_lrc *lrc, weft_stamp stamp);
void weft_time_take_step(weft_lrc *lrc, weft_time_step step, weft_event *event);
/* The earliest stamp that a federate granted `time` could send. */
weft_stamp weft_time_after(const weft_lrc *lrc, weft_stamp time, bool closed);
weft_stamp weft_time_earliest_send(const weft_lrc *lrc);
bool weft_time_is_retractable(const weft_lrc *lrc, weft_stamp stamp);

static inline bool weft_advance_is_strict(weft_advance_mode mode) {
    return mode == WEFT_ADVANCE_TIME || mode == WEFT_ADVANCE_NEXT_MESSAGE;
}
static inline bool weft_advance_stops_early(weft_advance_mode mode) {
    return mode >= WEFT_ADVANCE_NEXT_MESSAGE;
}

void weft_time_take_promise(weft_lrc *lrc, weft_peer *peer, const void *record, size_t size);
void weft_time_send_promise(weft_lrc *lrc, weft_peer *peer);
void weft_time_take_cap(weft_lrc *lrc, weft_peer *peer, const weft_wire_cap *cap);
void weft_time_on_regulate(weft_lrc *lrc, const weft_note *entry);
void weft_time_on_constrain(weft_lrc *lrc, const weft_note *entry);
void weft_time_on_leave(weft_lrc *lrc, weft_peer *peer);

/* ---- retraction.c ---- */

enum { WEFT_SERIAL_BITS = 44 };

/* Handles keep the low bits of the sender's id, to tell its messages from those of others. */
static inline weft_retraction weft_retraction_handle(uint32_t sender, uint64_t serial) {
    return (weft_retraction){(uint64_t)sender << WEFT_SERIAL_BITS | serial};
}

/* Opens the record of a new ordered message, and gives its serial. */
weft_status weft_retraction_begin(weft_lrc *lrc, weft_stamp stamp, uint64_t removed_instance,
                                  uint64_t *serial);
void weft_retraction_note_receiver(weft_lrc *lrc, const weft_peer *peer);
void weft_retraction_take(weft_lrc *lrc, weft_peer *peer, const weft_wire_retract *retract);
/* Puts in the log the timed deletions that can no longer be retracted, or with `all` every one. */
void weft_retraction_finish_removals(weft_lrc *lrc, bool all);

#endif
