/* The one shape of every control record: requests, replies, log entries, snapshots and notices. */
#ifndef WEFT_RTI_NOTE_H
#define WEFT_RTI_NOTE_H

#include <weft/types.h>

#include "base/error.h"
#include "base/outlet.h"
#include "rti/item.h"
#include "rti/wire.h"

typedef struct {
    uint8_t type, kind;
    uint32_t author, subject, option;
    uint64_t number;
    const char *name, *text; /* NULL is written as, and read back as, "" */
    weft_bytes tag, data, list;
} weft_note;

size_t weft_note_size(const weft_note *note);
void weft_note_write(const weft_note *note, void *record);
weft_status weft_note_send(const weft_note *note, weft_outlet *outlet);
weft_status weft_send_record(weft_bytes record, weft_outlet *outlet);
weft_status weft_note_to_item(const weft_note *note, weft_pool *pool, weft_item **item);
/* The note points into the record, which must be aligned and out of any peer's reach. */
weft_status weft_note_read(const void *record, size_t size, weft_note *note);

/* Refuses a name that is missing, empty or too long, with the given status. */
weft_status weft_check_name(const char *name, const char *what, weft_status refusal);

#define weft_fail_malformed(what) weft_fail(WEFT_E_PROTOCOL_ERROR, "malformed " what)

#endif
