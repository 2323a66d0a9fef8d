/* The ring against a plain queue, over seeded histories. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <sys/mman.h>

#include "link/ring.h"
#include "support/random.h"

enum { MOST_QUEUED = 1 << 16, GUARD_BYTES = 4 << 20 };

typedef struct {
    uint64_t number;
    size_t size;
    weft_ring_entry kind;
} model_entry;

typedef struct {
    uint64_t random;
    weft_ring_pair *pair;
    weft_ring_writer writer;
    weft_ring_reader reader;
    model_entry queue[MOST_QUEUED];
    uint64_t written, read;
    weft_bytes pinned;
    uint64_t pinned_number;
} history;

static history run;
static size_t wraps, lane_changes, refusals;

/* Pages that cannot be touched follow the ring. */
static void begin(uint64_t seed) {
    void *memory =
        mmap(NULL, sizeof(weft_ring_pair) + GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(memory, sizeof(weft_ring_pair), PROT_READ | PROT_WRITE), 0);
    memset(&run, 0, sizeof run);
    run.random = seed;
    run.pair = memory;
    run.writer.cursor = run.reader.cursor = weft_ring_start(run.pair, (int)(seed % 2));
}

static void end(void) { munmap(run.pair, sizeof(weft_ring_pair) + GUARD_BYTES); }

static bool write_one(size_t size) {
    if (run.written - run.read == MOST_QUEUED) return false;
    void *record = weft_ring_reserve(&run.writer, size);
    if (!record) {
        refusals++;
        /* Otherwise the writer would wait for ever. */
        assert_true(run.written > run.read || run.reader.pinned);
        return false;
    }
    assert_int_equal((uintptr_t)record % 8, 0);
    wraps += run.writer.turn && run.writer.turn_kind == WEFT_RING_WRAP;
    lane_changes += run.writer.turn && run.writer.turn_kind == WEFT_RING_CHANGE;
    pattern_fill(record, size, run.written);
    /* A writer that is killed here must leave nothing to see. */
    if (run.written == run.read) assert_false(weft_ring_has_entry(&run.reader));
    weft_ring_entry kind = random_below(&run.random, 4) ? WEFT_RING_RECORD : WEFT_RING_PIECE;
    weft_ring_publish(&run.writer, kind);
    run.queue[run.written % MOST_QUEUED] = (model_entry){run.written, size, kind};
    run.written++;
    return true;
}

static bool read_one(bool pin) {
    weft_bytes entry;
    assert_int_equal(weft_ring_has_entry(&run.reader), run.read < run.written);
    weft_ring_entry kind = weft_ring_peek(&run.reader, &entry);
    if (run.read == run.written) {
        assert_int_equal(kind, WEFT_RING_EMPTY);
        return false;
    }
    model_entry due = run.queue[run.read++ % MOST_QUEUED];
    assert_int_equal(kind, due.kind);
    assert_int_equal(entry.size, due.size);
    assert_true(pattern_matches(entry.data, entry.size, due.number));
    if (pin) {
        run.pinned = entry;
        run.pinned_number = due.number;
    }
    weft_ring_consume(&run.reader, pin);
    return true;
}

static void unpin(void) {
    if (!run.reader.pinned) return;
    assert_true(pattern_matches(run.pinned.data, run.pinned.size, run.pinned_number));
    weft_ring_unpin(&run.reader);
}

static void play(unsigned size_bits, int turns) {
    for (int turn = 0; turn < turns; turn++) {
        for (size_t left = random_size(&run.random, 7); left; left--) {
            size_t size = random_size(&run.random, size_bits);
            if (!write_one(size < WEFT_RING_MOST_RECORD_BYTES ? size : WEFT_RING_MOST_RECORD_BYTES)) break;
        }
        for (size_t left = random_size(&run.random, 8); left; left--)
            if (!read_one(!run.reader.pinned && !random_below(&run.random, 16))) break;
        if (!random_below(&run.random, 4)) unpin();
    }
}

static void records_come_whole_and_in_order(void **state) {
    (void)state;
    for (uint64_t seed = first_seed(); seed < first_seed() + 68; seed++) {
        begin(seed);
        unsigned size_bits = 6 + (unsigned)(seed % 17);
        play(size_bits, size_bits > 16 ? 40 : 400);
        while (read_one(false)) continue;
        unpin();
        assert_true(write_one(WEFT_RING_MOST_RECORD_BYTES) && read_one(false));
        end();
    }
    assert_true(wraps > 100 && lane_changes > 20 && refusals > 0);
}

static void traffic_flows_past_a_pinned_record(void **state) {
    (void)state;
    begin(1);
    assert_true(write_one(100) && read_one(true));
    for (int i = 0; i < 40000; i++) assert_true(write_one(1000) && read_one(false));
    unpin();
    assert_true(write_one(100) && read_one(true)); /* now in a long lane */
    for (int i = 0; i < 40000; i++) assert_true(write_one(1000) && read_one(false));
    unpin();
    end();
}

static void a_quiet_ring_stays_small(void **state) {
    (void)state;
    begin(1);
    for (int i = 0; i < 100000; i++) assert_true(write_one(100) && read_one(false));
    assert_ptr_equal(run.writer.cursor.lane, run.writer.cursor.ring->short_lane);
    end();
}

static bool is_within(const char *lane, size_t lane_bytes, const char *data, size_t size) {
    return data >= lane && data + size <= lane + lane_bytes;
}

static void assert_within_a_lane(const void *data, size_t size) {
    const weft_ring *ring = run.writer.cursor.ring;
    ptrdiff_t side = ring - run.pair->rings;
    assert_true(is_within(ring->short_lane, sizeof ring->short_lane, data, size) ||
                is_within(run.pair->lanes[side][0], WEFT_RING_LANE_BYTES, data, size) ||
                is_within(run.pair->lanes[side][1], WEFT_RING_LANE_BYTES, data, size));
}

static void a_reader_keeps_inside_a_damaged_ring(void **state) {
    (void)state;
    size_t broken = 0, followed = 0;
    begin(first_seed());
    for (int i = 0; i < 20000; i++) {
        if (i % 50 == 0) run.reader.cursor = run.writer.cursor; /* back to the short lane */
        uint64_t head = (uint64_t)random_below(&run.random, 7) << 32 | random_size(&run.random, 32);
        *weft_ring_head(&run.reader.cursor) = head;
        weft_bytes entry;
        weft_ring_entry kind = weft_ring_peek(&run.reader, &entry);
        broken += kind == WEFT_RING_BROKEN;
        if (kind == WEFT_RING_BROKEN || kind == WEFT_RING_EMPTY) continue;
        assert_true(kind == WEFT_RING_RECORD || kind == WEFT_RING_PIECE);
        assert_within_a_lane(entry.data, entry.size);
        weft_ring_consume(&run.reader, false);
        followed++;
    }
    assert_true(broken && followed);
    end();
}

static void endless_turns_are_damage(void **state) {
    (void)state;
    for (uint64_t turn = WEFT_RING_WRAP; turn <= WEFT_RING_CHANGE; turn++) {
        begin(1);
        uint64_t head = turn << 32;
        *weft_ring_head(&run.reader.cursor) = head;
        for (int lane = 0; lane < 2; lane++) memcpy(run.pair->lanes[1][lane], &head, sizeof head);
        assert_int_equal(weft_ring_peek(&run.reader, &(weft_bytes){0}), WEFT_RING_BROKEN);
        end();
    }
}

static void a_writer_keeps_inside_a_damaged_ring(void **state) {
    (void)state;
    begin(first_seed());
    weft_ring *ring = run.writer.cursor.ring;
    for (int i = 0; i < 100000; i++) {
        if (i % 500 == 0) run.writer = (weft_ring_writer){run.reader.cursor}; /* back to the short lane */
        ring->released[i % 2] = (uint32_t)random_size(&run.random, 32);
        ring->lanes_left = run.writer.cursor.changes - (uint32_t)random_below(&run.random, 2);
        size_t size = random_size(&run.random, 21);
        void *record = weft_ring_reserve(&run.writer, size);
        if (!record) continue;
        assert_within_a_lane(record, size + sizeof(uint64_t));
        weft_ring_publish(&run.writer, WEFT_RING_RECORD);
    }
    end();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_come_whole_and_in_order),
        cmocka_unit_test(traffic_flows_past_a_pinned_record),
        cmocka_unit_test(a_quiet_ring_stays_small),
        cmocka_unit_test(a_reader_keeps_inside_a_damaged_ring),
        cmocka_unit_test(endless_turns_are_damage),
        cmocka_unit_test(a_writer_keeps_inside_a_damaged_ring),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
