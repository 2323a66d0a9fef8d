/* Writing and reading the record of an update, an interaction, a removal or a request for values. */
#ifndef WEFT_RTI_MESSAGE_H
#define WEFT_RTI_MESSAGE_H

#include <string.h>

#include <weft/types.h>

#include "base/outlet.h"
#include "rti/wire.h"

/* An attribute's or a parameter's value. */
typedef struct __attribute__((may_alias)) {
    uint32_t id;
    const void *data;
    size_t size;
} weft_value;

_Static_assert(sizeof(weft_value) == sizeof(weft_attribute_value) &&
                   sizeof(weft_value) == sizeof(weft_parameter_value),
               "the public value types are read through weft_value");

/* A record being read. Every size is copied before it is checked, as the record may lie in a peer's memory.
 */
typedef struct {
    weft_wire_message head;
    weft_wire_timing timing;
    weft_bytes tag, extra;
    const char *next, *end;
} weft_message;

static inline size_t weft_message_head_size(unsigned flags, size_t tag_size) {
    return sizeof(weft_wire_message) + (flags & WEFT_FLAG_TIMED ? sizeof(weft_wire_timing) : 0) +
           weft_padded(tag_size);
}

static inline size_t weft_value_size(const weft_value *value) {
    return sizeof(weft_wire_value) + weft_padded(value->size);
}

static inline char *weft_write_padded(char *at, const void *data, size_t size) {
    if (!size) return at;
    memset(at + weft_padded(size) - 8, 0, 8);
    memcpy(at, data, size);
    return at + weft_padded(size);
}

/* Each returns where the next value goes. */
static inline char *weft_message_write_head(void *record, weft_wire_message head, weft_wire_timing timing,
                                            const void *tag) {
    char *at = record;
    memcpy(at, &head, sizeof head);
    at += sizeof head;
    if (head.flags & WEFT_FLAG_TIMED) {
        memcpy(at, &timing, sizeof timing);
        at += sizeof timing;
    }
    return weft_write_padded(at, tag, head.tag_size);
}

static inline char *weft_message_write_value(char *at, const weft_value *value) {
    weft_wire_value head = {value->id, (uint32_t)value->size};
    memcpy(at, &head, sizeof head);
    return weft_write_padded(at + sizeof head, value->data, value->size);
}

static inline bool weft_message_take(weft_message *message, void *into, size_t size) {
    if ((size_t)(message->end - message->next) < size) return false;
    memcpy(into, message->next, size);
    __asm__("" ::: "memory"); /* or the compiler may read the record again in place of the copy */
    message->next += size;
    return true;
}

static inline bool weft_message_take_bytes(weft_message *message, size_t size, const void **data) {
    if ((size_t)(message->end - message->next) < weft_padded(size)) return false;
    *data = message->next;
    message->next += weft_padded(size);
    return true;
}

static inline bool weft_message_next_value(weft_message *message, weft_value *value) {
    weft_wire_value head;
    if (!weft_message_take(message, &head, sizeof head)) return false;
    value->id = head.id;
    value->size = head.size;
    return weft_message_take_bytes(message, head.size, &value->data);
}

static inline bool weft_message_open(const void *record, size_t size, weft_message *message) {
    message->next = record;
    message->end = (const char *)record + size;
    message->timing = (weft_wire_timing){0};
    weft_value extra = {0};
    if (!weft_message_take(message, &message->head, sizeof message->head)) return false;
    unsigned flags = message->head.flags;
    if ((flags & WEFT_FLAG_TIMED) && !weft_message_take(message, &message->timing, sizeof message->timing))
        return false;
    message->tag.size = message->head.tag_size;
    if (!weft_message_take_bytes(message, message->tag.size, &message->tag.data)) return false;
    if ((flags & WEFT_FLAG_EXTRA) && !weft_message_next_value(message, &extra)) return false;
    message->extra = (weft_bytes){extra.data, extra.size};
    return true;
}

#endif
