/* A list of byte strings in one buffer. Each is led by its size and starts on a multiple of 8 bytes. */
#ifndef WEFT_BASE_PARTS_H
#define WEFT_BASE_PARTS_H

#include <weft/types.h>

#include "base/outlet.h"
#include "base/set.h"
#include "base/vec.h"

typedef struct {
    WEFT_VEC(unsigned char) bytes;
    bool out_of_memory; /* sticks, so that a writer checks once at the end */
} weft_parts;

void weft_parts_add(weft_parts *parts, const void *data, size_t size);
void weft_parts_add_text(weft_parts *parts, const char *text);
void weft_parts_add_number(weft_parts *parts, uint64_t number);
void weft_parts_add_set(weft_parts *parts, const weft_set *set);
static inline void weft_parts_free(weft_parts *parts) { weft_vec_free(&parts->bytes); }
static inline weft_bytes weft_parts_bytes(const weft_parts *parts) {
    return (weft_bytes){parts->bytes.items, parts->bytes.count};
}

/* An outlet that adds each record as a part. */
typedef struct {
    weft_outlet outlet;
    weft_parts parts;
} weft_parts_outlet;

weft_parts_outlet weft_parts_outlet_new(void);

/* Each takes the first part off `rest` and points into it. False at the end, or if the part is malformed. */
bool weft_parts_take(weft_bytes *rest, weft_bytes *part);
bool weft_parts_take_text(weft_bytes *rest, const char **text);
bool weft_parts_take_number(weft_bytes *rest, uint64_t *number);
bool weft_parts_take_set(weft_bytes *rest, weft_set *view);

#endif
