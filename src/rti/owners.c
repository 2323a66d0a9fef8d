/* Tables of who owns which attributes of an instance. */
#include "rti/replica.h"

void weft_owners_release(weft_owners *owners) {
    if (!owners || --owners->references) return;
    for (size_t i = 0; i < owners->count; i++) weft_set_free(&owners->shares[i].attributes);
    free(owners);
}

static weft_owners *with_room(const weft_share *shares, size_t count, size_t room) {
    weft_owners *owners = calloc(1, sizeof *owners + room * sizeof *shares);
    if (!owners) return NULL;
    owners->references = 1;
    owners->count = count;
    for (size_t i = 0; i < count; i++) {
        owners->shares[i] = (weft_share){shares[i].owner, shares[i].class_id};
        if (weft_set_unite(&owners->shares[i].attributes, &shares[i].attributes)) continue;
        weft_owners_release(owners);
        return NULL;
    }
    return owners;
}

weft_owners *weft_owners_new(const weft_share *shares, size_t count) {
    return with_room(shares, count, count);
}

weft_owners *weft_owners_moved(const weft_owners *owners, const weft_share *share) {
    weft_owners *moved = with_room(owners->shares, owners->count, owners->count + 1);
    if (!moved) return NULL;
    weft_share grown = {share->owner, share->class_id};
    size_t kept = 0;
    for (size_t i = 0; i < moved->count; i++) {
        weft_share *each = &moved->shares[i];
        weft_set_subtract(&each->attributes, &share->attributes);
        if (each->owner == share->owner)
            grown.attributes = each->attributes;
        else if (weft_set_empty(&each->attributes))
            weft_set_free(&each->attributes);
        else
            moved->shares[kept++] = *each;
    }
    bool complete = weft_set_unite(&grown.attributes, &share->attributes);
    moved->shares[kept] = grown;
    moved->count = kept + 1;
    if (complete) return moved;
    weft_owners_release(moved);
    return NULL;
}
