#include "rti/note.h"

#include <string.h>

enum { NAME, TEXT, TAG, DATA, LIST, FIELD_COUNT };

typedef struct {
    uint8_t type, kind;
    uint16_t unused;
    uint32_t author, subject, option;
    uint64_t number;
    uint32_t sizes[FIELD_COUNT + 1];
} note_head;

static weft_bytes with_terminator(const char *text) {
    return (weft_bytes){text, text && *text ? strlen(text) + 1 : 0};
}

#define FIELDS_OF(note)                                                                                      \
    { with_terminator((note)->name), with_terminator((note)->text), (note)->tag, (note)->data, (note)->list }

size_t weft_note_size(const weft_note *note) {
    const weft_bytes fields[FIELD_COUNT] = FIELDS_OF(note);
    size_t size = sizeof(note_head);
    for (int i = 0; i < FIELD_COUNT; i++) size += weft_padded(fields[i].size);
    return size;
}

void weft_note_write(const weft_note *note, void *record) {
    const weft_bytes fields[FIELD_COUNT] = FIELDS_OF(note);
    note_head head = {note->type, note->kind, 0, note->author, note->subject, note->option, note->number};
    char *at = (char *)record + sizeof head;
    for (int i = 0; i < FIELD_COUNT; i++) {
        if (!fields[i].size) continue;
        head.sizes[i] = (uint32_t)fields[i].size;
        memset(at + weft_padded(fields[i].size) - 8, 0, 8);
        memcpy(at, fields[i].data, fields[i].size);
        at += weft_padded(fields[i].size);
    }
    memcpy(record, &head, sizeof head);
}

static weft_status check_size(size_t size) {
    if (size <= WEFT_MAX_RECORD_BYTES) return WEFT_OK;
    return weft_fail(WEFT_E_MESSAGE_TOO_LARGE, "a request of %zu bytes is past the limit of %zu", size,
                     WEFT_MAX_RECORD_BYTES);
}

weft_status weft_note_to_item(const weft_note *note, weft_pool *pool, weft_item **item) {
    size_t size = weft_note_size(note);
    WEFT_TRY(check_size(size));
    *item = weft_pool_take(pool, NULL, size);
    if (!*item) return weft_fail_memory();
    weft_note_write(note, (*item)->record);
    return WEFT_OK;
}

weft_status weft_send_record(weft_bytes record, weft_outlet *outlet) {
    void *room = outlet->reserve(outlet, record.size);
    if (!room) return weft_fail_memory();
    memcpy(room, record.data, record.size);
    outlet->commit(outlet);
    return WEFT_OK;
}

weft_status weft_note_send(const weft_note *note, weft_outlet *outlet) {
    size_t size = weft_note_size(note);
    WEFT_TRY(check_size(size));
    void *record = outlet->reserve(outlet, size);
    if (!record) return weft_fail_memory();
    weft_note_write(note, record);
    outlet->commit(outlet);
    return WEFT_OK;
}

static const char *as_text(weft_bytes field) {
    const char *text = field.data;
    if (!field.size) return "";
    return text[field.size - 1] ? NULL : text;
}

weft_status weft_note_read(const void *record, size_t size, weft_note *note) {
    note_head head;
    if (size < sizeof head) return weft_fail_malformed("note");
    memcpy(&head, record, sizeof head);
    weft_bytes fields[FIELD_COUNT];
    size_t offset = sizeof head;
    for (int i = 0; i < FIELD_COUNT; i++) {
        if (weft_padded(head.sizes[i]) > size - offset) return weft_fail_malformed("note");
        fields[i] = (weft_bytes){(const char *)record + offset, head.sizes[i]};
        offset += weft_padded(head.sizes[i]);
    }
    *note = (weft_note){head.type,   head.kind,    head.author,           head.subject,
                        head.option, head.number,  as_text(fields[NAME]), as_text(fields[TEXT]),
                        fields[TAG], fields[DATA], fields[LIST]};
    return note->name && note->text ? WEFT_OK : weft_fail_malformed("text in a note");
}

weft_status weft_check_name(const char *name, const char *what, weft_status refusal) {
    if (!name || !*name) return weft_fail(refusal, "the %s is empty", what);
    if (strnlen(name, WEFT_MAX_NAME_BYTES + 1) > WEFT_MAX_NAME_BYTES)
        return weft_fail(refusal, "the %s \"%.40s...\" is longer than %d bytes", what, name,
                         WEFT_MAX_NAME_BYTES);
    return WEFT_OK;
}
