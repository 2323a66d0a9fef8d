/* A queue of records in shared memory, with one writer and one reader.
 *
 * The reader polls the place of the next record, which the writer makes visible with one store. So a record
 * costs no more than its own cache lines, and a writer that is killed leaves nothing partial. The writer goes
 * round only as much of a lane as its traffic has needed, which keeps quiet rings small. When that is full it
 * changes to the other lane, which also lets the ring flow while the reader keeps one record pinned. */
#ifndef WEFT_LINK_RING_H
#define WEFT_LINK_RING_H

#include <stdatomic.h>

#include <weft/types.h>

enum { WEFT_RING_LANE_BYTES = 8 << 20, WEFT_RING_MOST_RECORD_BYTES = 3 << 20, WEFT_RING_SLOT = 64 };

/* All zero bytes make an empty one. */
typedef struct {
    _Alignas(128) _Atomic uint32_t released[2]; /* per lane: the offset before which the reader is done */
    _Atomic uint32_t lanes_left;                /* how often the reader has given a lane up */
    _Atomic uint32_t writer_waits;
    _Alignas(128) char lanes[2][WEFT_RING_LANE_BYTES];
} weft_ring;

typedef enum {
    WEFT_RING_EMPTY,
    WEFT_RING_RECORD,
    WEFT_RING_PIECE,
    WEFT_RING_WRAP,
    WEFT_RING_CHANGE,
    WEFT_RING_BROKEN
} weft_ring_entry;

typedef struct {
    weft_ring *ring;
    uint32_t changes; /* of lane; its low bit is the lane */
    uint32_t at, free_until, span;
    uint32_t size;          /* of the reserved record */
    _Atomic uint64_t *turn; /* where a wrap or change is to be announced, after the record that it leads to */
    weft_ring_entry turn_kind;
} weft_ring_writer;

typedef struct {
    weft_ring *ring;
    uint32_t changes, at, size;
    bool pinned;
    uint32_t pinned_changes;
} weft_ring_reader;

static inline uint32_t weft_ring_footprint(size_t size) {
    return (uint32_t)(size + sizeof(uint64_t) + WEFT_RING_SLOT - 1) & ~(uint32_t)(WEFT_RING_SLOT - 1);
}

static inline _Atomic uint64_t *weft_ring_head(weft_ring *ring, uint32_t changes, uint32_t at) {
    return (_Atomic uint64_t *)(ring->lanes[changes & 1] + at);
}

bool weft_ring_find_room(weft_ring_writer *writer, uint32_t bytes);

/* NULL if the ring is full. A record that is reserved must be published. */
static inline void *weft_ring_reserve(weft_ring_writer *writer, size_t size) {
    uint32_t bytes =
        weft_ring_footprint(size) + WEFT_RING_SLOT; /* with the next head, which must read as empty */
    if (writer->at + bytes > writer->free_until && !weft_ring_find_room(writer, bytes)) return NULL;
    writer->size = (uint32_t)size;
    return (void *)(weft_ring_head(writer->ring, writer->changes, writer->at) + 1);
}

static inline void weft_ring_publish(weft_ring_writer *writer, weft_ring_entry kind) {
    _Atomic uint64_t *head = weft_ring_head(writer->ring, writer->changes, writer->at);
    writer->at += weft_ring_footprint(writer->size);
    atomic_store_explicit(weft_ring_head(writer->ring, writer->changes, writer->at), 0, memory_order_relaxed);
    atomic_store_explicit(head, (uint64_t)kind << 32 | writer->size, memory_order_release);
    if (!writer->turn) return;
    atomic_store_explicit(writer->turn, (uint64_t)writer->turn_kind << 32, memory_order_release);
    writer->turn = NULL;
}

static inline bool weft_ring_has_entry(const weft_ring_reader *reader) {
    return atomic_load_explicit(weft_ring_head(reader->ring, reader->changes, reader->at),
                                memory_order_acquire);
}

/* Gives EMPTY, RECORD, PIECE or BROKEN. */
weft_ring_entry weft_ring_peek(weft_ring_reader *reader, weft_bytes *entry);
/* Moves past the entry. A pinned one stays as it is until it is unpinned; there is at most one. */
void weft_ring_consume(weft_ring_reader *reader, bool pin);
void weft_ring_unpin(weft_ring_reader *reader);

#endif
