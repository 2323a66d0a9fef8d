/* Tables of who owns which attributes of an instance. */
#include "rti/replica.h"

void weft_owners_release(weft_owners *owners) {
    if (!owners || --owners->references) return;
    for (size_t i = 0; i < owners->count; i++) weft_set_free(&owners->shares[i].attributes);
    free(owners);
}

weft_owners *weft_owners_new(const weft_share *shares, size_t count) {
    weft_owners *owners = calloc(1, sizeof *owners + count * sizeof *shares);
    if (!owners) return NULL;
    owners->references = 1;
    owners->count = count;
    for (size_t i = 0; i < count; i++) {
        owners->shares[i].owner = shares[i].owner;
        if (weft_set_unite(&owners->shares[i].attributes, &shares[i].attributes)) continue;
        weft_owners_release(owners);
        return NULL;
    }
    return owners;
}

weft_owners *weft_owners_reduced(const weft_owners *owners, uint32_t member, const weft_set *kept) {
    weft_owners *reduced = weft_owners_new(owners->shares, owners->count);
    for (size_t i = 0; reduced && i < reduced->count; i++) {
        weft_share *share = &reduced->shares[i];
        if (share->owner != member) continue;
        if (kept) weft_set_intersect(&share->attributes, kept);
        if (kept && !weft_set_empty(&share->attributes)) break;
        weft_set_free(&share->attributes);
        *share = reduced->shares[--reduced->count];
        break;
    }
    return reduced;
}
