/* The index of regions against brute force. */
#include "rti/region_index.h"
#include "support/check.h"
#include "support/random.h"

enum { REGIONS = 400, DIMENSIONS = 6, STEPS = 4000 };

typedef struct {
    weft_index_place place; /* first, so that a place is its region */
    weft_bound bounds[DIMENSIONS];
    size_t count;
    bool present;
    unsigned times_found;
} region;

typedef struct {
    unsigned dimension_sets[4];
    unsigned position_bits, width_bits;
} population;

static uint64_t seed;
static const weft_fom_dimension dimensions[DIMENSIONS + 1] = {
    [2].unspecified = {3, 40}, [5].unspecified = {0, 1}};
static const weft_fom fom = {.dimensions = dimensions, .dimension_count = DIMENSIONS};

/* Half of the ranges are mirrored, to crowd the top of a dimension as well. */
static void scatter(region *r, const population *kind) {
    for (size_t i = 0; i < r->count; i++) {
        unsigned bits = (unsigned)random_below(&seed, kind->width_bits + 1);
        uint64_t lower = random_next(&seed) >> (64 - kind->position_bits),
                 width = bits ? random_next(&seed) >> (64 - bits) : 0, upper;
        if (bits == 64 && random_below(&seed, 2)) lower = 0, width = UINT64_MAX;
        lower -= lower == UINT64_MAX;
        if (__builtin_add_overflow(lower + 1, width, &upper)) upper = UINT64_MAX;
        bool mirrored = random_below(&seed, 2);
        r->bounds[i].lower = mirrored ? UINT64_MAX - upper : lower;
        r->bounds[i].upper = mirrored ? UINT64_MAX - lower : upper;
    }
}

static void make(region *r, const population *kind) {
    unsigned set = kind->dimension_sets[random_below(&seed, COUNT_OF(kind->dimension_sets))];
    r->count = 0;
    for (unsigned i = 0; i < DIMENSIONS; i++)
        if (set >> i & 1) r->bounds[r->count++].dimension = i + 1;
    scatter(r, kind);
}

static bool find_range(const region *r, uint64_t dimension, weft_range *range) {
    *range = dimensions[dimension].unspecified;
    for (const weft_bound *bound = r->bounds; bound < r->bounds + r->count; bound++)
        if (bound->dimension == dimension) {
            *range = (weft_range){bound->lower, bound->upper};
            return true;
        }
    return false;
}

static bool overlap(const region *a, const region *b) {
    size_t shared = 0, meeting = 0;
    for (uint64_t dimension = 1; dimension <= DIMENSIONS; dimension++) {
        weft_range x, y;
        bool in_a = find_range(a, dimension, &x), in_b = find_range(b, dimension, &y);
        if ((!in_a && !in_b) || x.lower == x.upper || y.lower == y.upper) continue;
        shared++;
        meeting += x.lower < y.upper && y.lower < x.upper;
    }
    return shared && meeting == shared;
}

static bool count_and_go_on(void *context, weft_index_place *found) {
    (void)context;
    ((region *)found)->times_found++;
    return false;
}

static bool stop(void *calls, weft_index_place *found) {
    (void)found;
    ++*(size_t *)calls;
    return true;
}

static size_t check_query(const weft_region_index *index, region *regions, const region *query) {
    size_t matches = 0;
    assert_false(weft_region_index_find(index, &fom, query->bounds, query->count, count_and_go_on, NULL));
    for (region *r = regions; r < regions + REGIONS; r++) {
        assert_int_equal(r->times_found, r->present && overlap(r, query));
        matches += r->times_found;
        r->times_found = 0;
    }
    size_t calls = 0;
    assert_int_equal(weft_region_index_find(index, &fom, query->bounds, query->count, stop, &calls),
                     matches > 0);
    assert_int_equal(calls, matches > 0);
    return matches;
}

static void the_index_finds_what_brute_force_finds(void **state) {
    const population *kind = *state;
    static region regions[REGIONS];
    memset(regions, 0, sizeof regions);
    weft_region_index index = {0};
    size_t matches = 0;
    seed = first_seed();
    for (int step = 0; step < STEPS; step++) {
        region *r = &regions[random_below(&seed, REGIONS)], query;
        (r->present ? scatter : make)(r, kind);
        r->present = random_below(&seed, 5);
        if (r->present)
            assert_true(((r - regions) % 2 ? weft_region_index_defer
                                           : weft_region_index_put)(&index, &r->place, r->bounds, r->count));
        else
            weft_region_index_remove(&index, &r->place);
        if (random_below(&seed, step < STEPS / 2 ? 4 : 100)) continue;
        assert_true(weft_region_index_catch_up(&index));
        make(&query, kind);
        matches += check_query(&index, regions, &query);
    }
    assert_true(matches > 0);
    for (region *r = regions; r < regions + REGIONS; r++) weft_region_index_remove(&index, &r->place);
    assert_int_equal(index.grids.count, 0);
    weft_region_index_free(&index);
}

#define AMONG(name, ...)                                                                                     \
    {                                                                                                        \
        name, the_index_finds_what_brute_force_finds, .initial_state = &(population) { __VA_ARGS__ }         \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        AMONG("points on a line", {1, 1, 1, 1}, 6, 0),
        AMONG("small boxes in a plane", {3, 3, 3, 3}, 5, 3),
        AMONG("mixed and empty sets of dimensions", {0, 1, 3, 6}, 7, 4),
        AMONG("more dimensions than the grids have", {63, 63, 63, 48}, 1, 1),
        AMONG("every width on a line", {1, 1, 1, 1}, 64, 64),
        AMONG("every width in mixed dimensions", {1, 2, 3, 63}, 40, 64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
