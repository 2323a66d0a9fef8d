/* `weft bench` vouches for deliveries, so its check must notice bad ones. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "cli/bench_payload.h"

enum { SENDERS = 3, SIZE = 40 };

static const char *deliver(uint64_t *received, unsigned sender, uint64_t sequence, size_t size) {
    uint8_t bytes[SIZE];
    bench_payload_write(bytes, size, sender, sequence);
    return bench_payload_check((weft_bytes){bytes, size}, size, received, SENDERS);
}

static void interleaved_senders_pass(void **state) {
    (void)state;
    uint64_t received[SENDERS] = {0};
    for (uint64_t sequence = 0; sequence < 200; sequence++) {
        assert_null(deliver(received, 0, sequence, BENCH_LEAST_BYTES));
        assert_null(deliver(received, 2, sequence, SIZE));
    }
    assert_memory_equal(received, ((uint64_t[]){200, 0, 200}), sizeof received);
}

static void gaps_repeats_and_strangers_fail(void **state) {
    (void)state;
    uint64_t received[SENDERS] = {5};
    assert_non_null(deliver(received, 0, 6, SIZE));
    assert_non_null(deliver(received, 0, 4, SIZE));
    assert_non_null(deliver(received, SENDERS, 0, SIZE));
    assert_null(deliver(received, 0, 5, SIZE));
}

static void altered_or_cut_payloads_fail(void **state) {
    (void)state;
    uint64_t received[SENDERS] = {0};
    uint8_t bytes[SIZE];
    bench_payload_write(bytes, SIZE, 1, 0);
    for (size_t i = 0; i < SIZE; i++) {
        bytes[i] ^= 1;
        assert_non_null(bench_payload_check((weft_bytes){bytes, SIZE}, SIZE, received, SENDERS));
        bytes[i] ^= 1;
    }
    assert_non_null(bench_payload_check((weft_bytes){bytes, SIZE - 1}, SIZE, received, SENDERS));
    assert_null(bench_payload_check((weft_bytes){bytes, SIZE}, SIZE, received, SENDERS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interleaved_senders_pass),
        cmocka_unit_test(gaps_repeats_and_strangers_fail),
        cmocka_unit_test(altered_or_cut_payloads_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
