/* A ring between two threads, which draw the same sizes from one seed. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <pthread.h>
#include <sched.h>

#include "link/ring.h"
#include "support/random.h"

enum { RECORDS = 200000 };

static weft_ring_pair pair;

static size_t size_of(uint64_t number) {
    uint64_t random = number ^ first_seed() << 32;
    return random_size(&random, number % 512 ? 11 : 21);
}

static void *write_all(void *unused) {
    weft_ring_writer writer = {weft_ring_start(&pair, 0)};
    for (uint64_t number = 0; number < RECORDS; number++) {
        void *record;
        while (!(record = weft_ring_reserve(&writer, size_of(number)))) sched_yield();
        pattern_fill(record, size_of(number), number);
        weft_ring_publish(&writer, WEFT_RING_RECORD);
    }
    return unused;
}

static void records_cross_whole_while_some_are_pinned(void **state) {
    (void)state;
    pthread_t writer;
    assert_int_equal(pthread_create(&writer, NULL, write_all, NULL), 0);
    weft_ring_reader reader = {weft_ring_start(&pair, 0)};
    weft_bytes entry, pinned = {0};
    uint64_t random = first_seed(), pinned_number = 0;
    for (uint64_t number = 0; number < RECORDS;) {
        weft_ring_entry kind = weft_ring_peek(&reader, &entry);
        if (reader.pinned && !random_below(&random, 200)) {
            assert_true(pattern_matches(pinned.data, pinned.size, pinned_number));
            weft_ring_unpin(&reader);
        }
        if (kind == WEFT_RING_EMPTY) {
            sched_yield();
            continue;
        }
        assert_int_equal(kind, WEFT_RING_RECORD);
        assert_int_equal(entry.size, size_of(number));
        assert_true(pattern_matches(entry.data, entry.size, number));
        bool pin = !reader.pinned && !random_below(&random, 50);
        if (pin) {
            pinned = entry;
            pinned_number = number;
        }
        weft_ring_consume(&reader, pin);
        number++;
    }
    pthread_join(writer, NULL);
    assert_int_equal(weft_ring_peek(&reader, &entry), WEFT_RING_EMPTY);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(records_cross_whole_while_some_are_pinned)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
