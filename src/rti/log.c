/* A federate's side of the log: issuing entries, and applying them in step with its peers' records. */
#include "rti/internal.h"

/* These need no verdict and no place in the order to be true for their author, who so never waits for them.
 */
static bool applies_when_issued(uint8_t kind) {
    return kind == WEFT_ENTRY_DECLARE || kind == WEFT_ENTRY_REGISTER || kind == WEFT_ENTRY_DELETE ||
           kind == WEFT_ENTRY_RELEASE;
}

weft_status weft_log_issue(weft_lrc *lrc, weft_note entry) {
    entry.type = WEFT_RECORD_ENTRY;
    entry.author = lrc->in.self->id;
    WEFT_TRY(weft_note_send(&entry, lrc->coordinator));
    lrc->in.entries++;
    if (!applies_when_issued(entry.kind)) return WEFT_OK;
    return weft_lrc_vital(lrc, weft_replica_apply(lrc->in.replica, &entry));
}

weft_status weft_log_fence(weft_lrc *lrc, weft_bytes *fence) {
    weft_parts *parts = weft_lrc_parts(lrc);
    if (!weft_vec_reserve(&parts->bytes, lrc->in.peers.count * sizeof(weft_wire_fence)))
        return weft_fail_memory();
    weft_wire_fence *items = (weft_wire_fence *)parts->bytes.items;
    size_t count = 0;
    WEFT_EACH (each, &lrc->in.peers) {
        weft_peer *peer = *each;
        if (peer->fenced_records == peer->sent_records) continue;
        peer->fenced_records = peer->sent_records;
        items[count++] = (weft_wire_fence){peer->id, peer->sent_records};
        /* The entry may reach the peer first, so what the coordinator holds back must not linger. */
        if (peer->on_hub) weft_peer_set_route(lrc, peer, WEFT_ROUTE_DIRECT);
    }
    *fence = (weft_bytes){items, count * sizeof *items};
    return WEFT_OK;
}

weft_status weft_log_issue_fenced(weft_lrc *lrc, weft_note entry) {
    WEFT_TRY(weft_log_fence(lrc, &entry.list));
    return weft_lrc_vital(lrc, weft_log_issue(lrc, entry));
}

void weft_log_start(weft_lrc *lrc) {
    weft_replica *replica = lrc->in.replica;
    replica->observer =
        (weft_observer){lrc, weft_on_object_removed, weft_on_party_added, weft_on_synchronized};
    WEFT_EACH (member, &replica->members) {
        weft_peer *peer = *member == lrc->in.self ? NULL : weft_peer_add(lrc, (*member)->id, (*member)->name);
        if (peer) weft_peer_joined(lrc, peer);
    }
    WEFT_EACH (point, &replica->sync_points)
        if (weft_sync_party(point, lrc->in.self->id)) weft_on_party_added(lrc, point, lrc->in.self->id);
}

static bool fence_is_met(const weft_lrc *lrc, const weft_peer *author, const weft_note *entry) {
    const weft_wire_fence *items = entry->list.data;
    for (size_t i = 0; i < entry->list.size / sizeof *items; i++)
        if (items[i].receiver == lrc->in.self->id) return author->received_records >= items[i].records;
    return true;
}

static bool may_apply(const weft_lrc *lrc, weft_peer *author, const weft_note *entry) {
    if (!author || entry->kind == WEFT_ENTRY_JOIN) return true;
    /* A lost federate's complete records count, so its link is drained first. */
    if (entry->kind == WEFT_ENTRY_LEAVE && entry->subject) return !author->direct;
    if (fence_is_met(lrc, author, entry)) return true;
    bool nothing_can_come = author->leaving && !author->direct && (author->lost || author->link_failed);
    author->cut_short |= nothing_can_come;
    return nothing_can_come;
}

static void after_own(weft_lrc *lrc, const weft_note *entry) {
    if (entry->kind == WEFT_ENTRY_SYNC_ACHIEVE) weft_sync_achievement_logged(lrc, entry->name);
    if (entry->kind == WEFT_ENTRY_RESERVE)
        weft_notify(lrc,
                    (weft_note){.kind = entry->option ? WEFT_EVENT_NAMES_RESERVED : WEFT_EVENT_NAMES_REFUSED,
                                .option = entry->subject,
                                .data = entry->data});
}

static void after_leave(weft_lrc *lrc, weft_peer *peer, const weft_note *entry) {
    weft_time_on_leave(lrc, peer);
    weft_peer_left(lrc, peer);
    weft_review_relevance(lrc, WEFT_OBJECTS, WEFT_FOM_ROOT);
    weft_review_relevance(lrc, WEFT_INTERACTIONS, WEFT_FOM_ROOT);
    if (peer->lost || peer->cut_short)
        weft_notify(lrc, (weft_note){.kind = WEFT_EVENT_FEDERATE_LOST,
                                     .author = peer->id,
                                     .name = peer->name,
                                     .text = peer->lost ? entry->text : "its link broke as it resigned"});
    weft_peer_free_if_done(lrc, peer);
}

static void after_peer(weft_lrc *lrc, weft_peer *peer, const weft_note *entry) {
    switch (entry->kind) {
    case WEFT_ENTRY_JOIN: weft_peer_joined(lrc, peer); break;
    case WEFT_ENTRY_LEAVE: after_leave(lrc, peer, entry); break;
    case WEFT_ENTRY_DECLARE: weft_review_relevance(lrc, (weft_tree)entry->option, entry->subject); break;
    case WEFT_ENTRY_REGISTER:
        weft_consider_discovery(lrc, weft_map_get(&lrc->in.replica->objects, entry->number));
        break;
    default: break;
    }
}

static weft_status apply_own(weft_lrc *lrc, const weft_note *entry) {
    if (entry->kind == WEFT_ENTRY_RESERVE) return weft_apply_own_reservation(lrc, entry);
    return applies_when_issued(entry->kind) ? WEFT_OK : weft_replica_apply(lrc->in.replica, entry);
}

/* `peer` is NULL for this federate's own entries. */
static void apply(weft_lrc *lrc, weft_peer *peer, const weft_note *entry) {
    /* [4.12] The registrar hears the verdict before the announcement. */
    if (!peer && entry->kind == WEFT_ENTRY_SYNC_REGISTER)
        weft_notify(lrc,
                    (weft_note){.kind = entry->option ? WEFT_EVENT_SYNC_REFUSED : WEFT_EVENT_SYNC_REGISTERED,
                                .option = entry->option,
                                .name = entry->name});
    if (weft_lrc_vital(lrc, peer ? weft_replica_apply(lrc->in.replica, entry) : apply_own(lrc, entry)))
        return;
    weft_replica_advance(lrc->in.replica, entry);
    if (entry->kind == WEFT_ENTRY_REGULATE)
        weft_time_on_regulate(lrc, entry);
    else if (entry->kind == WEFT_ENTRY_CONSTRAIN)
        weft_time_on_constrain(lrc, entry);
    else if (peer)
        after_peer(lrc, peer, entry);
    else
        after_own(lrc, entry);
}

static bool apply_first(weft_lrc *lrc) {
    weft_item *item = lrc->in.log.first;
    weft_note entry;
    if (!item || weft_note_read(item->record, item->size, &entry) || !may_apply(lrc, item->sender, &entry))
        return false;
    weft_queue_pop(&lrc->in.log);
    apply(lrc, item->sender, &entry);
    weft_pool_give(&lrc->inbox.pool, item);
    return true;
}

void weft_log_catch_up(weft_lrc *lrc) {
    weft_membership *in = &lrc->in;
    for (bool moved = true; moved && !lrc->fault;) {
        moved = apply_first(lrc);
        for (size_t i = 0; in->peers_waiting && i < in->peers.count; i++)
            if (in->peers.items[i]->waits_for_log) moved |= weft_peer_resume(lrc, in->peers.items[i]);
    }
}

void weft_log_take(weft_lrc *lrc, weft_item *item, const weft_note *entry) {
    weft_queue_push(&lrc->in.log, item);
    weft_peer *author = weft_lrc_peer(lrc, entry->author);
    bool own = entry->author == lrc->in.self->id, joins = entry->kind == WEFT_ENTRY_JOIN;
    bool fits = own ? entry->kind > WEFT_ENTRY_LEAVE : joins ? !author : author && !author->leaving;
    if (!fits) {
        weft_lrc_vital(lrc, weft_fail_malformed("entry from the coordinator"));
        return;
    }
    /* Comings and goings count from their arrival: a joiner's records need a place, and a loss ends waits. */
    item->sender = joins ? weft_peer_add(lrc, entry->author, entry->name) : author;
    if (author && entry->kind == WEFT_ENTRY_LEAVE) {
        author->leaving = true;
        author->lost = entry->subject;
        lrc->peers_changed = true;
    }
    weft_log_catch_up(lrc);
}
