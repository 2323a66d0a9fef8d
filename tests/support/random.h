/* Seeded random numbers. WEFT_TEST_SEED in the environment replays or varies a run. */
#ifndef WEFT_TESTS_RANDOM_H
#define WEFT_TESTS_RANDOM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static inline uint64_t first_seed(void) {
    const char *text = getenv("WEFT_TEST_SEED");
    return text ? strtoull(text, NULL, 10) : 1;
}

/* SplitMix64. */
static inline uint64_t random_next(uint64_t *state) {
    uint64_t mixed = *state += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    return mixed ^ mixed >> 31;
}

static inline size_t random_below(uint64_t *state, size_t bound) { return random_next(state) % bound; }

/* Below 2^bits, with every magnitude about as likely. */
static inline size_t random_size(uint64_t *state, unsigned bits) {
    return random_below(state, (size_t)1 << random_below(state, bits + 1));
}

/* Bytes that depend on the seed and on their place, so that a receiver can check them. */
static inline void pattern_fill(void *bytes, size_t size, uint64_t seed) {
    uint64_t word = random_next(&seed), step = random_next(&seed) | 1;
    size_t at = 0;
    for (; at + 8 <= size; at += 8, word += step) memcpy((char *)bytes + at, &word, 8);
    if (at < size) memcpy((char *)bytes + at, &word, size - at);
}

static inline bool pattern_matches(const void *bytes, size_t size, uint64_t seed) {
    uint64_t word = random_next(&seed), step = random_next(&seed) | 1;
    size_t at = 0;
    for (uint64_t found; at + 8 <= size; at += 8, word += step) {
        memcpy(&found, (const char *)bytes + at, 8);
        if (found != word) return false;
    }
    return at == size || memcmp((const char *)bytes + at, &word, size - at) == 0;
}

#endif
