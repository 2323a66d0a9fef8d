/* Turning messages and notices into the events that the handler sees. What is delivered is decided here, by
 * the declarations of the moment. */
#include "rti/internal.h"

/* Room for an array that the event points to. */
static void *event_array(weft_lrc *lrc, size_t bytes) {
    return weft_lrc_allocated(lrc, weft_vec_reserve(&lrc->inbox.arrays, bytes / 8 + 1))
               ? lrc->inbox.arrays.items
               : NULL;
}

static bool make_room_for_values(weft_lrc *lrc, const weft_message *message) {
    return weft_lrc_allocated(lrc,
                              weft_vec_reserve(&lrc->inbox.values, (size_t)message->head.value_count + 1));
}

static bool reflect(weft_lrc *lrc, weft_message *message, weft_event *event) {
    const weft_known *known = weft_map_get(&lrc->in.known, message->head.subject);
    const weft_declaration *declaration =
        known ? weft_member_declaration(lrc->in.self, WEFT_OBJECTS, known->known_class) : NULL;
    if (!declaration || (event && (!known->announced || !make_room_for_values(lrc, message)))) return false;
    size_t count = 0;
    weft_value value;
    for (size_t i = 0; i < message->head.value_count && weft_message_next_value(message, &value); i++) {
        if (!weft_set_has(&declaration->subscribed, value.id)) continue;
        if (!event) return true;
        lrc->inbox.values.items[count++] = value;
    }
    if (!count) return false;
    event->kind = WEFT_EVENT_REFLECT;
    event->reflect.instance.id = known->id;
    event->reflect.object_class.id = known->known_class;
    event->reflect.values = (const weft_attribute_value *)lrc->inbox.values.items;
    event->reflect.count = count;
    return true;
}

/* [6.1] It arrives as the nearest subscribed class, without the parameters of the classes below that. */
static bool interaction(weft_lrc *lrc, weft_message *message, weft_event *event) {
    const weft_fom_tree *classes = &lrc->in.replica->fom->interactions;
    if (message->head.subject > classes->class_count) return false;
    const weft_set *unused;
    uint32_t class_id =
        weft_nearest_subscribed(lrc, WEFT_INTERACTIONS, (uint32_t)message->head.subject, &unused);
    if (!class_id || !event) return class_id;
    if (!make_room_for_values(lrc, message)) return false;
    size_t count = 0;
    weft_value value;
    for (size_t i = 0; i < message->head.value_count && weft_message_next_value(message, &value); i++)
        if (weft_fom_has_member(classes, class_id, value.id)) lrc->inbox.values.items[count++] = value;
    event->kind = WEFT_EVENT_INTERACTION;
    event->interaction.interaction_class.id = class_id;
    event->interaction.values = (const weft_parameter_value *)lrc->inbox.values.items;
    event->interaction.count = count;
    return true;
}

static bool removal(weft_lrc *lrc, const weft_message *message, weft_event *event) {
    weft_known *known = weft_map_get(&lrc->in.known, message->head.subject);
    if (!known || !event) return known;
    event->kind = WEFT_EVENT_REMOVE;
    event->removed.id = known->id;
    weft_known_forget(lrc, known);
    return true;
}

static bool provide(weft_lrc *lrc, weft_message *message, weft_event *event) {
    const weft_object *object = weft_map_get(&lrc->in.replica->objects, message->head.subject);
    const weft_known *known = weft_map_get(&lrc->in.known, message->head.subject);
    const weft_set *owned =
        object && known && !known->deleting ? weft_owners_share(object->owners, lrc->in.self->id) : NULL;
    weft_attribute *attributes =
        owned ? event_array(lrc, message->head.value_count * sizeof *attributes) : NULL;
    if (!attributes) return false;
    size_t count = 0;
    weft_value value;
    for (size_t i = 0; i < message->head.value_count && weft_message_next_value(message, &value); i++)
        if (weft_set_has(owned, value.id)) attributes[count++].id = value.id;
    event->kind = WEFT_EVENT_PROVIDE;
    event->provide.instance.id = object->id;
    event->provide.attributes = attributes;
    event->provide.count = count;
    event->provide.tag = message->tag;
    return count;
}

/* A request for a class becomes one for each instance of which this federate owns something. */
static void expand_request(weft_lrc *lrc, uint32_t class_id, weft_queue *requests) {
    const weft_item *request = lrc->inbox.current;
    for (const weft_object *object = weft_replica_first_object(lrc->in.replica, class_id); object;
         object = object->next) {
        if (!weft_owners_share(object->owners, lrc->in.self->id)) continue;
        weft_item *item = weft_pool_take(&lrc->inbox.pool, request->record, request->size);
        if (!weft_lrc_allocated(lrc, item)) return;
        weft_wire_message head;
        memcpy(&head, item->record, sizeof head);
        head.kind = WEFT_MESSAGE_PROVIDE;
        head.subject = object->id;
        memcpy(item->record, &head, sizeof head);
        item->sender = request->sender;
        weft_inbox_push(lrc, requests, item);
        item->sequence = request->sequence;
    }
    const weft_fom_ids *children = &lrc->in.replica->fom->objects.classes[class_id].children;
    for (size_t i = 0; i < children->count; i++) expand_request(lrc, children->items[i], requests);
}

static bool provide_class(weft_lrc *lrc, const weft_message *message) {
    weft_queue requests = {0};
    if (message->head.subject >= 1 && message->head.subject <= lrc->in.replica->fom->objects.class_count)
        expand_request(lrc, (uint32_t)message->head.subject, &requests);
    weft_queue_prepend(&lrc->inbox.notices, requests);
    return false;
}

bool weft_event_from_message(weft_lrc *lrc, weft_peer *sender, weft_message *message, weft_order received,
                             weft_event *event) {
    if (event) {
        unsigned flags = message->head.flags;
        event->message = (weft_message_info){
            .sender = {sender->id},
            .sent_order = flags & WEFT_FLAG_ORDERED ? WEFT_ORDER_TIMESTAMP : WEFT_ORDER_RECEIVE,
            .received_order = received,
            .transportation = flags & WEFT_FLAG_BEST_EFFORT ? WEFT_BEST_EFFORT : WEFT_RELIABLE,
            .tag = message->tag};
        if (flags & WEFT_FLAG_TIMED)
            event->message.time = weft_stamp_to_time(lrc->in.replica->time_kind, message->timing.stamp);
        if (flags & WEFT_FLAG_ORDERED)
            event->message.retraction = weft_retraction_handle(sender->id, message->timing.serial);
    }
    switch (message->head.kind) {
    case WEFT_MESSAGE_UPDATE: return reflect(lrc, message, event);
    case WEFT_MESSAGE_INTERACTION: return interaction(lrc, message, event);
    case WEFT_MESSAGE_REMOVE: return removal(lrc, message, event);
    case WEFT_MESSAGE_PROVIDE: return event && provide(lrc, message, event);
    default: return event && provide_class(lrc, message);
    }
}

static bool discovery(weft_lrc *lrc, const weft_note *notice, weft_event *event) {
    weft_known *known = weft_map_get(&lrc->in.known, notice->number);
    if (!known || known->announced) return false;
    weft_known_announce(lrc, known);
    event->discover.instance.id = known->id;
    event->discover.object_class.id = known->known_class;
    event->discover.name = known->name ? notice->name : weft_known_name(known, lrc->inbox.name);
    event->discover.producer.id = weft_object_registrar(known->id);
    return true;
}

/* A part takes at least 8 bytes, so the size of the parts bounds the size of an array that points to them. */
static bool names(weft_lrc *lrc, const weft_note *notice, weft_event *event) {
    const char **items = event_array(lrc, notice->data.size);
    size_t count = 0;
    for (weft_bytes rest = notice->data; items && weft_parts_take_text(&rest, &items[count]);) count++;
    event->names.items = items;
    event->names.count = count;
    event->names.multiple = notice->option;
    return count;
}

static bool federations(weft_lrc *lrc, const weft_note *notice, weft_event *event) {
    weft_federation_info *items = event_array(lrc, notice->data.size);
    size_t count = 0;
    const char *name;
    uint64_t kind;
    for (weft_bytes rest = notice->data;
         items && weft_parts_take_text(&rest, &name) && weft_parts_take_number(&rest, &kind);)
        items[count++] = (weft_federation_info){name, (weft_time_kind)kind};
    event->federations.items = items;
    event->federations.count = count;
    return items;
}

bool weft_event_from_notice(weft_lrc *lrc, const weft_item *item, weft_event *event) {
    weft_note notice;
    if (weft_note_read(item->record, item->size, &notice)) return false;
    *event = (weft_event){.kind = (weft_event_kind)notice.kind};
    switch (event->kind) {
    case WEFT_EVENT_DISCOVER: return discovery(lrc, &notice, event);
    case WEFT_EVENT_NAMES_RESERVED:
    case WEFT_EVENT_NAMES_REFUSED: return names(lrc, &notice, event);
    case WEFT_EVENT_FEDERATIONS: return federations(lrc, &notice, event);
    case WEFT_EVENT_CONNECTION_LOST: event->reason = notice.text; return true;
    case WEFT_EVENT_RETRACT: event->retraction.id = notice.number; return true;
    case WEFT_EVENT_START_REGISTRATION:
    case WEFT_EVENT_STOP_REGISTRATION: event->object_class.id = notice.subject; return true;
    case WEFT_EVENT_INTERACTIONS_ON:
    case WEFT_EVENT_INTERACTIONS_OFF: event->interaction_class.id = notice.subject; return true;
    case WEFT_EVENT_FEDERATE_LOST:
        event->lost.federate.id = notice.author;
        event->lost.name = notice.name;
        event->lost.reason = notice.text;
        return true;
    default:
        event->sync.label = notice.name;
        event->sync.tag = notice.tag;
        event->sync.refusal = (weft_sync_refusal)notice.option;
        event->sync.failed = notice.data.data;
        event->sync.failed_count = notice.data.size / sizeof(weft_federate);
        return true;
    }
}
