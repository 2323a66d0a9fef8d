/* Asking owners for current values. */
#include "rti/internal.h"

static weft_status prepare(weft_lrc *lrc, weft_outgoing *message, const weft_set *attributes) {
    lrc->requested.count = 0;
    if (!attributes) return weft_fail_memory();
    WEFT_EACH_BIT (id, attributes)
        if (!weft_vec_push(&lrc->requested, (weft_value){id})) return weft_fail_memory();
    message->values = lrc->requested.items;
    message->count = lrc->requested.count;
    message->ways = 1;
    return weft_check_payload(message->values, message->count, message->tag);
}

static weft_status ask_owners(weft_lrc *lrc, weft_outgoing message, const weft_object *object,
                              const weft_set *attributes) {
    WEFT_TRY(prepare(lrc, &message, attributes));
    lrc->listeners.count = 0;
    for (size_t i = 0; object && i < object->owners->count; i++) {
        const weft_share *share = &object->owners->shares[i];
        uint32_t owner = share->owner == WEFT_THE_RTI ? weft_mom_server(lrc, object->id) : share->owner;
        weft_peer *peer = share->owner == WEFT_THE_RTI && owner == lrc->in.self->id
                              ? &lrc->in.loopback
                              : weft_lrc_peer(lrc, owner);
        if (peer && peer->member && weft_set_meets(&share->attributes, attributes) &&
            !weft_vec_push(&lrc->listeners, (weft_listener){peer}))
            return weft_fail_memory();
    }
    return weft_send(lrc, &message, lrc->listeners.items, lrc->listeners.count, NULL);
}

weft_status weft_lrc_request_instance_update(weft_lrc *lrc, uint64_t instance,
                                             const weft_attribute *attributes, size_t count, weft_bytes tag) {
    weft_known *known;
    WEFT_TRY(weft_lrc_known(lrc, instance, &known));
    WEFT_TRY(weft_check_attributes(lrc, known->known_class, attributes, count));
    return ask_owners(lrc, (weft_outgoing){WEFT_MESSAGE_PROVIDE, .subject = instance, .tag = tag},
                      known->object, weft_lrc_set_of(lrc, attributes, count));
}

void weft_auto_provide(weft_lrc *lrc, const weft_known *known) {
    if (!known->object) return;
    weft_outgoing message = {WEFT_MESSAGE_PROVIDE, .from_rti = true, .subject = known->id};
    weft_lrc_vital(lrc, ask_owners(lrc, message, known->object,
                                   weft_match_scope(lrc, known->object, known->known_class)));
}

static weft_status ask_everyone(weft_lrc *lrc, weft_outgoing message, const weft_set *attributes) {
    WEFT_TRY(prepare(lrc, &message, attributes));
    WEFT_TRY(weft_send_to_member(lrc, &message, WEFT_NOBODY, NULL));
    return weft_send_to_member(lrc, &message, lrc->in.self->id, NULL); /* for the MOM's instances here */
}

weft_status weft_lrc_request_class_update(weft_lrc *lrc, uint32_t class_id, const weft_attribute *attributes,
                                          size_t count, weft_bytes tag) {
    WEFT_TRY(weft_check_defined(lrc, WEFT_OBJECTS, class_id));
    WEFT_TRY(weft_check_attributes(lrc, class_id, attributes, count));
    return ask_everyone(lrc, (weft_outgoing){WEFT_MESSAGE_PROVIDE_CLASS, .subject = class_id, .tag = tag},
                        weft_lrc_set_of(lrc, attributes, count));
}

/* The request carries its regions' bounds, as they may move before the owner gets to it. */
weft_status weft_lrc_request_update_in_regions(weft_lrc *lrc, uint32_t class_id,
                                               const weft_attribute_regions *pairs, size_t count,
                                               weft_bytes tag) {
    weft_bytes rest;
    WEFT_TRY(weft_check_defined(lrc, WEFT_OBJECTS, class_id));
    WEFT_TRY(weft_write_pairs(lrc, class_id, pairs, count, true, &rest));
    weft_parts regions = {0};
    weft_set attributes, *all = &lrc->work[0];
    weft_set_clear(all);
    for (uint64_t id; weft_parts_take_number(&rest, &id) && weft_parts_take_set(&rest, &attributes);) {
        weft_sent_region_write(weft_map_get(&lrc->in.replica->regions, id), &attributes, &regions);
        regions.out_of_memory |= !weft_set_unite(all, &attributes);
    }
    weft_outgoing message = {WEFT_MESSAGE_PROVIDE_CLASS, .subject = class_id, .tag = tag,
                             .extra = weft_parts_bytes(&regions)};
    weft_status status = ask_everyone(lrc, message, regions.out_of_memory ? NULL : all);
    weft_parts_free(&regions);
    return status;
}
