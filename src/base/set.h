/* Sets of small numbers, as bits. All zero bytes make an empty one. */
#ifndef WEFT_BASE_SET_H
#define WEFT_BASE_SET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t *words;
    size_t count;
} weft_set;

#define WEFT_SET_END UINT32_MAX

static inline bool weft_set_has(const weft_set *set, uint32_t number) {
    return number / 64 < set->count && (set->words[number / 64] >> (number % 64) & 1);
}

/* These are false when memory ran out. */
bool weft_set_add(weft_set *set, uint32_t number);
bool weft_set_put(weft_set *set, uint32_t number, bool member);
bool weft_set_unite(weft_set *set, const weft_set *other);
bool weft_set_copy(weft_set *set, const weft_set *other);
/* Adds what `a` and `b` have in common. */
bool weft_set_unite_common(weft_set *set, const weft_set *a, const weft_set *b);

void weft_set_remove(weft_set *set, uint32_t number);
void weft_set_subtract(weft_set *set, const weft_set *other);
void weft_set_intersect(weft_set *set, const weft_set *other);
void weft_set_clear(weft_set *set);
void weft_set_free(weft_set *set);

bool weft_set_meets(const weft_set *set, const weft_set *other);
bool weft_set_contains(const weft_set *set, const weft_set *other);
/* The least member that is at least `from`, or WEFT_SET_END. */
uint32_t weft_set_next(const weft_set *set, uint32_t from);
static inline bool weft_set_empty(const weft_set *set) { return weft_set_next(set, 0) == WEFT_SET_END; }

#define WEFT_EACH_BIT(number, set)                                                                           \
    for (uint32_t number = weft_set_next(set, 0); number != WEFT_SET_END;                                    \
         number = weft_set_next(set, number + 1))

#endif
