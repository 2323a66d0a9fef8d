#include "base/set.h"

#include <string.h>

#include "base/vec.h"

static uint64_t word_at(const weft_set *set, size_t index) {
    return index < set->count ? set->words[index] : 0;
}

static bool widen(weft_set *set, size_t count) {
    if (count <= set->count) return true;
    uint64_t *words = reallocarray(set->words, count, sizeof *words);
    if (!words) return false;
    memset(words + set->count, 0, (count - set->count) * sizeof *words);
    *set = (weft_set){words, count};
    return true;
}

bool weft_set_add(weft_set *set, uint32_t number) {
    if (!widen(set, (size_t)number / 64 + 1)) return false;
    set->words[number / 64] |= (uint64_t)1 << (number % 64);
    return true;
}

bool weft_set_unite(weft_set *set, const weft_set *other) {
    if (!widen(set, other->count)) return false;
    for (size_t i = 0; i < other->count; i++) set->words[i] |= other->words[i];
    return true;
}

bool weft_set_put(weft_set *set, uint32_t number, bool member) {
    weft_set_remove(set, number);
    return !member || weft_set_add(set, number);
}

bool weft_set_copy(weft_set *set, const weft_set *other) {
    weft_set_clear(set);
    return weft_set_unite(set, other);
}

bool weft_set_unite_common(weft_set *set, const weft_set *a, const weft_set *b) {
    size_t count = WEFT_MIN(a->count, b->count);
    if (!widen(set, count)) return false;
    for (size_t i = 0; i < count; i++) set->words[i] |= a->words[i] & b->words[i];
    return true;
}

void weft_set_remove(weft_set *set, uint32_t number) {
    if (number / 64 < set->count) set->words[number / 64] &= ~((uint64_t)1 << (number % 64));
}

void weft_set_subtract(weft_set *set, const weft_set *other) {
    for (size_t i = 0; i < set->count; i++) set->words[i] &= ~word_at(other, i);
}

void weft_set_intersect(weft_set *set, const weft_set *other) {
    for (size_t i = 0; i < set->count; i++) set->words[i] &= word_at(other, i);
}

void weft_set_clear(weft_set *set) {
    for (size_t i = 0; i < set->count; i++) set->words[i] = 0;
}

void weft_set_free(weft_set *set) {
    free(set->words);
    *set = (weft_set){0};
}

bool weft_set_meets(const weft_set *set, const weft_set *other) {
    for (size_t i = 0; i < WEFT_MIN(set->count, other->count); i++)
        if (set->words[i] & other->words[i]) return true;
    return false;
}

bool weft_set_contains(const weft_set *set, const weft_set *other) {
    for (size_t i = 0; i < other->count; i++)
        if (other->words[i] & ~word_at(set, i)) return false;
    return true;
}

uint32_t weft_set_next(const weft_set *set, uint32_t from) {
    uint64_t mask = ~(uint64_t)0 << (from % 64);
    for (size_t i = from / 64; i < set->count; i++, mask = ~(uint64_t)0)
        if (set->words[i] & mask) return (uint32_t)(i * 64) + (uint32_t)__builtin_ctzll(set->words[i] & mask);
    return WEFT_SET_END;
}
