/* Sending updates, interactions, ordered removals and requests for values, straight to those who want them.
 */
#include "rti/internal.h"

/* With its mark and a link's own header, this much fits an Ethernet frame. */
enum { MOST_DATAGRAM_BYTES = 1280 };

/* A message goes as one record for each way (order and transportation) that its values take. */
enum { RELIABLE_WAYS = 1 << 0 | 1 << WEFT_FLAG_ORDERED, ORDERED_WAYS = 3 << WEFT_FLAG_ORDERED };

typedef struct {
    uint8_t kind;
    uint64_t subject;
    const weft_value *values;
    size_t count;
    const uint8_t *value_ways; /* for an update; other messages go whole */
    unsigned ways;             /* a bit for each way in use */
    weft_bytes tag;
    bool timed;
    weft_wire_timing timing;
} outgoing;

weft_status weft_check_payload(const weft_value *values, size_t count, weft_bytes tag) {
    if (count > WEFT_MAX_VALUES)
        return weft_fail(WEFT_E_MESSAGE_TOO_LARGE, "%zu values are past the limit of %d in one message",
                         count, WEFT_MAX_VALUES);
    bool missing = (count && !values) || (tag.size && !tag.data);
    size_t total = WEFT_MIN(tag.size, SIZE_MAX >> 20);
    for (size_t i = 0; i < count && !missing; i++) {
        missing = values[i].size && !values[i].data;
        total += WEFT_MIN(values[i].size, SIZE_MAX >> 20);
    }
    if (missing)
        return weft_fail(WEFT_E_INVALID_ARGUMENT, "a value or the tag has a size, but its bytes are NULL");
    if (total <= WEFT_MAX_MESSAGE_BYTES) return WEFT_OK;
    return weft_fail(WEFT_E_MESSAGE_TOO_LARGE, "a message of %zu bytes is past the limit of %zu MiB", total,
                     WEFT_MAX_MESSAGE_BYTES >> 20);
}

weft_status weft_check_send_time(weft_lrc *lrc, weft_time time, bool ordered, weft_stamp *stamp) {
    weft_time_kind kind = lrc->in.replica->time_kind;
    WEFT_TRY(
        weft_stamp_from_time(kind, time, WEFT_E_INVALID_LOGICAL_TIME, WEFT_E_INVALID_LOGICAL_TIME, stamp));
    if (!ordered || *stamp >= weft_time_earliest_send(lrc)) return WEFT_OK;
    return weft_fail(
        WEFT_E_INVALID_LOGICAL_TIME, "the stamp %s is before %s, the earliest that time and lookahead allow",
        weft_stamp_format(kind, *stamp).text, weft_stamp_format(kind, weft_time_earliest_send(lrc)).text);
}

bool weft_known_is_ordered(const weft_lrc *lrc, const weft_known *known, uint32_t attribute) {
    bool by_fom = lrc->in.replica->fom->objects.members[attribute].order == WEFT_ORDER_TIMESTAMP;
    return by_fom != weft_set_has(&known->reordered, attribute);
}

static bool includes(const outgoing *message, const weft_set *wanted, unsigned way, size_t i) {
    return !message->value_ways ||
           (message->value_ways[i] == way && weft_set_has(wanted, message->values[i].id));
}

static bool has_reliable_part(const outgoing *message, const weft_set *wanted) {
    if (!message->value_ways) return message->ways & RELIABLE_WAYS;
    for (size_t i = 0; i < message->count; i++)
        if (includes(message, wanted, 0, i) || includes(message, wanted, WEFT_FLAG_ORDERED, i)) return true;
    return false;
}

static void *reserve(weft_lrc *lrc, weft_peer *peer, unsigned way, size_t size) {
    if (way & WEFT_FLAG_BEST_EFFORT) {
        /* An ordered message must stay ahead of the next promise, so it keeps to the stream. */
        if (way == WEFT_FLAG_BEST_EFFORT && peer->datagrams && size <= MOST_DATAGRAM_BYTES)
            return weft_peer_reserve_datagram(lrc, peer, size);
        uint64_t outstanding = weft_peer_outstanding(peer);
        if (outstanding - peer->credit.parked_bytes > WEFT_BEST_EFFORT_QUEUE_BYTES ||
            outstanding > lrc->queue_limit_bytes)
            return NULL;
    }
    peer->sent_bytes += weft_message_cost(size);
    if (peer->on_hub && peer->sent_bytes - peer->step_start_bytes > WEFT_HUB_STEP_BYTES)
        weft_peer_set_route(lrc, peer, WEFT_ROUTE_DIRECT);
    if (way & WEFT_FLAG_ORDERED) weft_retraction_note_receiver(lrc, peer);
    return weft_peer_reserve(lrc, peer, size, way & WEFT_FLAG_ORDERED);
}

static bool send_way(weft_lrc *lrc, const outgoing *message, const weft_listener *listener, unsigned way,
                     unsigned flags) {
    size_t size = weft_message_head_size(flags, message->tag.size), count = 0;
    for (size_t i = 0; i < message->count; i++) {
        if (!includes(message, &listener->wanted, way, i)) continue;
        size += weft_value_size(&message->values[i]);
        count++;
    }
    char *at = count || !message->value_ways ? reserve(lrc, listener->peer, way, size) : NULL;
    if (!at) return false;
    weft_wire_message head = {WEFT_RECORD_MESSAGE,         message->kind,   flags, (uint16_t)count,
                              (uint32_t)message->tag.size, message->subject};
    at = weft_message_write_head(at, head, message->timing, message->tag.data);
    for (size_t i = 0; i < message->count; i++)
        if (includes(message, &listener->wanted, way, i))
            at = weft_message_write_value(at, &message->values[i]);
    weft_peer_commit(lrc);
    return true;
}

static void send_ways(weft_lrc *lrc, const outgoing *message, const weft_listener *listener) {
    unsigned flags = message->timed ? WEFT_FLAG_TIMED : 0;
    for (unsigned ways = message->ways; ways; ways &= ways - 1) {
        unsigned way = (unsigned)__builtin_ctz(ways);
        if (send_way(lrc, message, listener, way, way | flags) && (way & WEFT_FLAG_ORDERED))
            flags |= WEFT_FLAG_SEQUEL;
    }
}

/* Goes to all listeners or to none. */
static weft_status send_to(weft_lrc *lrc, outgoing *message, const weft_listener *listeners, size_t count,
                           weft_retraction *retraction) {
    for (size_t i = 0; i < count; i++) {
        if (!weft_lrc_is_full(lrc, listeners[i].peer) || !has_reliable_part(message, &listeners[i].wanted))
            continue;
        lrc->full_peer = listeners[i].peer->id;
        return WEFT_WOULD_WAIT;
    }
    bool ordered = message->ways & ORDERED_WAYS;
    if (ordered) {
        uint64_t removed = message->kind == WEFT_MESSAGE_REMOVE ? message->subject : 0;
        WEFT_TRY(weft_retraction_begin(lrc, message->timing.stamp, removed, &message->timing.serial));
    }
    for (size_t i = 0; i < count; i++)
        if (!listeners[i].peer->leaving) send_ways(lrc, message, &listeners[i]);
    if (retraction)
        *retraction =
            ordered ? weft_retraction_handle(lrc->in.self->id, message->timing.serial) : (weft_retraction){0};
    return lrc->fault;
}

static weft_status send_to_subscribers(weft_lrc *lrc, outgoing *message, weft_tree tree, uint32_t class_id,
                                       const weft_send_options *options) {
    message->tag = options->tag;
    message->timed = options->time.kind != WEFT_TIME_NONE;
    if (message->timed)
        WEFT_TRY(
            weft_check_send_time(lrc, options->time, message->ways & ORDERED_WAYS, &message->timing.stamp));
    const weft_audience *audience = weft_audience_of(lrc, tree, class_id);
    if (!audience) return weft_fail_memory();
    return send_to(lrc, message, audience->listeners.items, audience->listeners.count, options->retraction);
}

/* [8.1] A message is sent in time-stamp order only by a regulating federate, with a stamp, if its order says
 * so. */
static bool may_be_ordered(const weft_lrc *lrc, const weft_send_options *options) {
    return options->time.kind != WEFT_TIME_NONE && lrc->in.time.regulation == WEFT_REGULATING;
}

static unsigned way_of(bool ordered, weft_transportation transportation) {
    return (ordered ? WEFT_FLAG_ORDERED : 0) |
           (transportation == WEFT_BEST_EFFORT ? WEFT_FLAG_BEST_EFFORT : 0);
}

weft_status weft_lrc_update(weft_lrc *lrc, uint64_t instance, const weft_value *values, size_t count,
                            const weft_send_options *options) {
    weft_known *known;
    WEFT_TRY(weft_lrc_known(lrc, instance, &known));
    WEFT_TRY(weft_check_payload(values, count, options->tag));
    if (!weft_vec_reserve(&lrc->value_ways, count + 1)) return weft_fail_memory();
    const weft_object *object = weft_map_get(&lrc->in.replica->objects, instance);
    const weft_set *owned = object ? weft_owners_share(object->owners, lrc->in.self->id) : NULL;
    const weft_fom_member *members = lrc->in.replica->fom->objects.members;
    outgoing message = {WEFT_MESSAGE_UPDATE, instance, values, count, lrc->value_ways.items};
    bool stamped = may_be_ordered(lrc, options);
    for (size_t i = 0; i < count; i++) {
        uint32_t id = values[i].id;
        if (!owned || !weft_set_has(owned, id))
            return weft_check_owned(lrc, known, id, WEFT_E_ATTRIBUTE_NOT_OWNED);
        unsigned way = way_of(stamped && weft_known_is_ordered(lrc, known, id), members[id].transportation);
        lrc->value_ways.items[i] = (uint8_t)way;
        message.ways |= 1U << way;
    }
    return send_to_subscribers(lrc, &message, WEFT_OBJECTS, object ? object->class_id : known->known_class,
                               options);
}

weft_status weft_lrc_send_interaction(weft_lrc *lrc, uint32_t class_id, const weft_value *values,
                                      size_t count, const weft_send_options *options) {
    WEFT_TRY(weft_check_published(lrc, WEFT_INTERACTIONS, class_id));
    WEFT_TRY(weft_check_payload(values, count, options->tag));
    for (size_t i = 0; i < count; i++)
        WEFT_TRY(weft_lrc_check_member(lrc, WEFT_INTERACTIONS, class_id, values[i].id,
                                       WEFT_E_INTERACTION_PARAMETER_NOT_DEFINED));
    const weft_fom_class *definition = &lrc->in.replica->fom->interactions.classes[class_id];
    bool by_stamp = (definition->order == WEFT_ORDER_TIMESTAMP) !=
                    weft_set_has(&lrc->in.reordered_interactions, class_id);
    outgoing message = {
        WEFT_MESSAGE_INTERACTION, class_id, values, count,
        .ways = 1U << way_of(by_stamp && may_be_ordered(lrc, options), definition->transportation)};
    return send_to_subscribers(lrc, &message, WEFT_INTERACTIONS, class_id, options);
}

/* To the owners of an instance, or with none given to every peer. */
static weft_status send_to_peers(weft_lrc *lrc, outgoing *message, const weft_owners *owners,
                                 weft_retraction *retraction) {
    lrc->listeners.count = 0;
    WEFT_EACH (peer, &lrc->in.peers)
        if ((!owners || weft_owners_share(owners, (*peer)->id)) &&
            !weft_vec_push(&lrc->listeners, (weft_listener){*peer}))
            return weft_fail_memory();
    return send_to(lrc, message, lrc->listeners.items, lrc->listeners.count, retraction);
}

weft_status weft_send_removal(weft_lrc *lrc, uint64_t instance, weft_stamp stamp,
                              const weft_send_options *options) {
    outgoing message = {WEFT_MESSAGE_REMOVE, instance,      .ways = 1U << WEFT_FLAG_ORDERED,
                        .tag = options->tag, .timed = true, .timing = {stamp}};
    return send_to_peers(lrc, &message, NULL, options->retraction);
}

static weft_status request_values(weft_lrc *lrc, outgoing message, const weft_owners *owners,
                                  const weft_attribute *attributes) {
    if (!weft_vec_reserve(&lrc->requested, message.count)) return weft_fail_memory();
    for (size_t i = 0; i < message.count; i++) lrc->requested.items[i] = (weft_value){attributes[i].id};
    message.values = lrc->requested.items;
    message.ways = 1;
    WEFT_TRY(weft_check_payload(message.values, message.count, message.tag));
    return send_to_peers(lrc, &message, owners, NULL);
}

weft_status weft_lrc_request_instance_update(weft_lrc *lrc, uint64_t instance,
                                             const weft_attribute *attributes, size_t count, weft_bytes tag) {
    weft_known *known;
    WEFT_TRY(weft_lrc_known(lrc, instance, &known));
    WEFT_TRY(weft_check_attributes(lrc, known->known_class, attributes, count));
    const weft_object *object = weft_map_get(&lrc->in.replica->objects, instance);
    if (!object) return WEFT_OK;
    return request_values(lrc, (outgoing){WEFT_MESSAGE_PROVIDE, instance, .count = count, .tag = tag},
                          object->owners, attributes);
}

weft_status weft_lrc_request_class_update(weft_lrc *lrc, uint32_t class_id, const weft_attribute *attributes,
                                          size_t count, weft_bytes tag) {
    WEFT_TRY(weft_lrc_check_class(lrc, WEFT_OBJECTS, class_id, WEFT_E_OBJECT_CLASS_NOT_DEFINED));
    WEFT_TRY(weft_check_attributes(lrc, class_id, attributes, count));
    return request_values(lrc, (outgoing){WEFT_MESSAGE_PROVIDE_CLASS, class_id, .count = count, .tag = tag},
                          NULL, attributes);
}
