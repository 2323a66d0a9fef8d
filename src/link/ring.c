#include "link/ring.h"

#include "base/vec.h"

enum { LEAST_SPAN = 8 << 10 };

static void turn(weft_ring_writer *writer, weft_ring_entry kind, uint32_t free_until) {
    writer->turn = weft_ring_head(writer->ring, writer->changes, writer->at);
    writer->turn_kind = kind;
    writer->changes += kind == WEFT_RING_CHANGE;
    writer->at = 0;
    writer->free_until = free_until;
}

static void widen(weft_ring_writer *writer, uint32_t least) {
    writer->span = WEFT_MIN(WEFT_MAX(WEFT_MAX(writer->span * 2, least), LEAST_SPAN), WEFT_RING_LANE_BYTES);
}

bool weft_ring_find_room(weft_ring_writer *writer, uint32_t bytes) {
    weft_ring *ring = writer->ring;
    uint32_t released = atomic_load_explicit(&ring->released[writer->changes & 1], memory_order_acquire);
    released = WEFT_MIN(released, WEFT_RING_LANE_BYTES);
    uint32_t end = writer->at + bytes;
    bool reader_ahead = released > writer->at;
    if (reader_ahead ? end <= released : end <= writer->span) {
        writer->free_until = reader_ahead ? released : writer->span;
        return true;
    }
    /* Wrapping close behind the reader would only run into it. */
    if (!reader_ahead && bytes <= released && (released >= writer->at / 2 || end > WEFT_RING_LANE_BYTES)) {
        turn(writer, WEFT_RING_WRAP, released);
        return true;
    }
    if (!reader_ahead && end <= WEFT_RING_LANE_BYTES) {
        widen(writer, end);
        writer->free_until = writer->span;
        return true;
    }
    if (atomic_load_explicit(&ring->lanes_left, memory_order_acquire) != writer->changes) return false;
    widen(writer, bytes);
    turn(writer, WEFT_RING_CHANGE, writer->span);
    atomic_store_explicit(&ring->released[writer->changes & 1], 0, memory_order_relaxed);
    return true;
}

static void release(weft_ring_reader *reader) {
    if (!reader->pinned || reader->pinned_changes != reader->changes)
        atomic_store_explicit(&reader->ring->released[reader->changes & 1], reader->at, memory_order_release);
}

static void leave_lane(weft_ring_reader *reader) {
    if (!reader->pinned)
        atomic_store_explicit(&reader->ring->lanes_left, reader->changes, memory_order_release);
}

weft_ring_entry weft_ring_peek(weft_ring_reader *reader, weft_bytes *entry) {
    for (int turns = 0; turns < 2; turns++) {
        _Atomic uint64_t *head = weft_ring_head(reader->ring, reader->changes, reader->at);
        uint64_t word = atomic_load_explicit(head, memory_order_acquire), kind = word >> 32;
        if (!word) return WEFT_RING_EMPTY;
        if (kind == WEFT_RING_RECORD || kind == WEFT_RING_PIECE) {
            reader->size = (uint32_t)word;
            if (reader->size > WEFT_RING_MOST_RECORD_BYTES ||
                reader->at + weft_ring_footprint(reader->size) >= WEFT_RING_LANE_BYTES)
                break;
            *entry = (weft_bytes){(const void *)(head + 1), reader->size};
            return (weft_ring_entry)kind;
        }
        if (kind != WEFT_RING_WRAP && kind != WEFT_RING_CHANGE) break;
        reader->at = 0;
        reader->changes += kind == WEFT_RING_CHANGE;
        if (kind == WEFT_RING_CHANGE) leave_lane(reader);
    }
    return WEFT_RING_BROKEN;
}

void weft_ring_consume(weft_ring_reader *reader, bool pin) {
    reader->at += weft_ring_footprint(reader->size);
    if (pin) {
        reader->pinned = true;
        reader->pinned_changes = reader->changes;
    }
    release(reader);
}

void weft_ring_unpin(weft_ring_reader *reader) {
    reader->pinned = false;
    if (reader->pinned_changes != reader->changes) leave_lane(reader);
    release(reader);
}
