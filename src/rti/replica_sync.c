/* A replica's synchronization points. */
#include <string.h>

#include <weft/events.h>

#include "rti/replica.h"

weft_sync_point *weft_replica_sync_point(const weft_replica *replica, const char *label) {
    WEFT_EACH (point, &replica->sync_points)
        if (strcmp(point->label, label) == 0) return point;
    return NULL;
}

weft_party *weft_sync_party(const weft_sync_point *point, uint32_t member) {
    WEFT_EACH (party, &point->parties)
        if (party->member == member) return party;
    return NULL;
}

void weft_sync_point_free(weft_sync_point *point) {
    free(point->label);
    free((void *)point->tag.data);
    weft_vec_free(&point->parties);
}

uint32_t weft_replica_sync_verdict(const weft_replica *replica, const weft_note *entry) {
    if (weft_replica_sync_point(replica, entry->name)) return WEFT_SYNC_LABEL_NOT_UNIQUE;
    const weft_federate *members = entry->data.data;
    for (size_t i = 0; i < entry->data.size / sizeof *members; i++)
        if (!weft_replica_member(replica, members[i].id)) return WEFT_SYNC_MEMBER_NOT_JOINED;
    return 0;
}

static weft_sync_point *add_point(weft_replica *replica, const weft_note *note, bool open) {
    weft_sync_point point = {.label = strdup(note->name), .open = open};
    if (point.label && weft_copy_bytes(note->tag, &point.tag) && weft_vec_push(&replica->sync_points, point))
        return &replica->sync_points.items[replica->sync_points.count - 1];
    weft_sync_point_free(&point);
    return NULL;
}

static weft_status add_party(weft_replica *replica, weft_sync_point *point, uint32_t member) {
    if (!weft_vec_push(&point->parties, (weft_party){member, WEFT_PARTY_WAITING})) return weft_fail_memory();
    WEFT_OBSERVE(replica, party_added, point, member);
    return WEFT_OK;
}

weft_status weft_replica_sync_register(weft_replica *replica, const weft_note *entry) {
    if (entry->option) return WEFT_OK;
    const weft_federate *members = entry->data.data;
    size_t count = entry->data.size / sizeof *members;
    weft_sync_point *point = add_point(replica, entry, count == 0);
    if (!point) return weft_fail_memory();
    if (point->open)
        WEFT_EACH (member, &replica->members) WEFT_TRY(add_party(replica, point, (*member)->id));
    for (size_t i = 0; i < count; i++)
        if (!weft_sync_party(point, members[i].id)) WEFT_TRY(add_party(replica, point, members[i].id));
    return WEFT_OK;
}

weft_status weft_replica_sync_load(weft_replica *replica, const weft_note *note) {
    weft_sync_point *point = add_point(replica, note, note->option);
    if (!point) return weft_fail_memory();
    const weft_party *parties = note->data.data;
    for (size_t i = 0; i < note->data.size / sizeof *parties; i++)
        if (!weft_vec_push(&point->parties, parties[i])) return weft_fail_memory();
    return WEFT_OK;
}

/* Once no party waits, the point is reached and its label is free again. */
static bool complete_if_reached(weft_replica *replica, weft_sync_point *point) {
    WEFT_EACH (party, &point->parties)
        if (party->state == WEFT_PARTY_WAITING) return false;
    WEFT_OBSERVE(replica, synchronized, point);
    weft_sync_point_free(point);
    weft_sync_point *end = replica->sync_points.items + --replica->sync_points.count;
    memmove(point, point + 1, (size_t)(end - point) * sizeof *point);
    return true;
}

weft_status weft_replica_sync_achieve(weft_replica *replica, const weft_note *entry) {
    weft_sync_point *point = weft_replica_sync_point(replica, entry->name);
    weft_party *party = point ? weft_sync_party(point, entry->author) : NULL;
    if (!party) return weft_fail_malformed("achievement");
    party->state = entry->option ? WEFT_PARTY_ACHIEVED : WEFT_PARTY_FAILED;
    complete_if_reached(replica, point);
    return WEFT_OK;
}

weft_status weft_replica_sync_join(weft_replica *replica, uint32_t member) {
    WEFT_EACH (point, &replica->sync_points)
        if (point->open) WEFT_TRY(add_party(replica, point, member));
    return WEFT_OK;
}

void weft_replica_sync_leave(weft_replica *replica, uint32_t member) {
    for (size_t i = 0; i < replica->sync_points.count;) {
        weft_sync_point *point = &replica->sync_points.items[i];
        weft_party *party = weft_sync_party(point, member);
        if (party) weft_vec_swap_remove(&point->parties, party);
        if (!complete_if_reached(replica, point)) i++;
    }
}
