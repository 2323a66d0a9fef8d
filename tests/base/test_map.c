/* Maps by number and by name agree with an array of flags. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "base/map.h"
#include "sim/random.h"

enum { SEEDS = 200, STEPS = 1000, MOST_KEYS = 200 };

typedef struct {
    const char *name;
    char text[16];
    uint64_t key;
    bool present;
} thing;

static size_t make_things(sim_random *random, thing things[MOST_KEYS]) {
    static const uint64_t strides[] = {1, 4, (uint64_t)1 << 32, 0x9E3779B97F4A7C15U};
    uint64_t stride = strides[sim_below(random, 4)];
    unsigned count = 1 + sim_below(random, MOST_KEYS), salt = sim_below(random, 1000);
    for (unsigned i = 0; i < count; i++) {
        things[i] = (thing){things[i].text, .key = i * stride};
        if (i) (void)snprintf(things[i].text, sizeof things[i].text, "%u.%u", salt, i);
    }
    return count;
}

static void check_entries(const weft_map *map, const thing *things, size_t count) {
    size_t present = 0, visited = 0;
    for (size_t i = 0; i < count; i++) present += things[i].present;
    WEFT_EACH_ENTRY (entry, map) {
        assert_true(((const thing *)entry->value)->present);
        visited++;
    }
    assert_int_equal(map->count, present);
    assert_int_equal(visited, present);
}

static void run(uint64_t seed) {
    sim_random random = {seed};
    thing things[MOST_KEYS] = {0};
    size_t count = make_things(&random, things);
    weft_map by_key = {0};
    weft_name_map by_name = {0};
    for (int step = 0; step < STEPS; step++) {
        thing *chosen = &things[sim_below(&random, count)], *expected = chosen->present ? chosen : NULL;
        assert_ptr_equal(weft_map_get(&by_key, chosen->key), expected);
        assert_ptr_equal(weft_name_map_get(&by_name, chosen->name), expected);
        /* It fills, and then drains. */
        chosen->present = sim_one_in(&random, 4) == (step >= STEPS / 2);
        if (!chosen->present) {
            assert_ptr_equal(weft_map_remove(&by_key, chosen->key), expected);
            assert_ptr_equal(weft_name_map_remove(&by_name, chosen->name), expected);
        } else if (!expected) {
            assert_true(weft_map_add(&by_key, chosen->key, chosen) && weft_name_map_add(&by_name, chosen));
        }
        if (step % 50) continue;
        check_entries(&by_key, things, count);
        check_entries(&by_name.by_hash, things, count);
    }
    weft_map_free(&by_key);
    weft_name_map_free(&by_name);
}

static void maps_agree_with_flags(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) run(seed);
}

static void a_copy_in_visiting_order_keeps_its_runs_short(void **state) {
    weft_map from = {0}, to = {0};
    for (uint64_t key = 0; key < 100000; key++) assert_true(weft_map_add(&from, key, state));
    size_t displacement = 0;
    WEFT_EACH_ENTRY (entry, &from) {
        assert_true(weft_map_add(&to, entry->key, state));
        for (size_t at = weft_map_home(&to, entry->key); to.entries[at].key != entry->key;
             at = (at + 1) % to.capacity)
            displacement++;
    }
    assert_int_equal(to.count, from.count);
    assert_in_range(displacement, 0, 10 * from.count);
    weft_map_free(&from);
    weft_map_free(&to);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(maps_agree_with_flags),
                                       cmocka_unit_test(a_copy_in_visiting_order_keeps_its_runs_short)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
