#include "base/parts.h"

#include <string.h>

#include "base/outlet.h"

static void *add_room(weft_parts *parts, size_t size) {
    uint64_t head = size;
    size_t start = parts->bytes.count, end = start + sizeof head + weft_padded(size);
    if (!weft_vec_reserve(&parts->bytes, end)) {
        parts->out_of_memory = true;
        return NULL;
    }
    memset(parts->bytes.items + end - 8, 0, 8);
    memcpy(parts->bytes.items + start, &head, sizeof head);
    parts->bytes.count = end;
    return parts->bytes.items + start + sizeof head;
}

static void *reserve(weft_outlet *outlet, size_t size) {
    return add_room(&((weft_parts_outlet *)outlet)->parts, size);
}

static void commit(weft_outlet *outlet) { (void)outlet; }

weft_parts_outlet weft_parts_outlet_new(void) { return (weft_parts_outlet){{reserve, commit}}; }

void weft_parts_add(weft_parts *parts, const void *data, size_t size) {
    void *room = add_room(parts, size);
    if (room && size) memcpy(room, data, size);
}

void weft_parts_add_text(weft_parts *parts, const char *text) {
    weft_parts_add(parts, text, strlen(text) + 1);
}

void weft_parts_add_number(weft_parts *parts, uint64_t number) {
    weft_parts_add(parts, &number, sizeof number);
}

void weft_parts_add_set(weft_parts *parts, const weft_set *set) {
    weft_parts_add(parts, set->words, set->count * sizeof *set->words);
}

bool weft_parts_take(weft_bytes *rest, weft_bytes *part) {
    uint64_t size;
    if (rest->size < sizeof size) return false;
    memcpy(&size, rest->data, sizeof size);
    size_t room = rest->size - sizeof size;
    if (size > room || weft_padded(size) > room) return false;
    const char *start = (const char *)rest->data + sizeof size;
    *part = (weft_bytes){start, size};
    *rest = (weft_bytes){start + weft_padded(size), room - weft_padded(size)};
    return true;
}

bool weft_parts_take_text(weft_bytes *rest, const char **text) {
    weft_bytes part;
    if (!weft_parts_take(rest, &part) || !part.size) return false;
    *text = part.data;
    return (*text)[part.size - 1] == 0;
}

bool weft_parts_take_number(weft_bytes *rest, uint64_t *number) {
    weft_bytes part;
    if (!weft_parts_take(rest, &part) || part.size != sizeof *number) return false;
    memcpy(number, part.data, sizeof *number);
    return true;
}

bool weft_parts_take_set(weft_bytes *rest, weft_set *view) {
    weft_bytes part;
    if (!weft_parts_take(rest, &part)) return false;
    *view = (weft_set){(uint64_t *)part.data, part.size / sizeof *view->words};
    return true;
}
