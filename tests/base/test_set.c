/* Sets of different widths agree with arrays of flags. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/set.h"
#include "sim/random.h"

enum { SEEDS = 200, STEPS = 100, RANGE = 200 };

typedef struct {
    weft_set set;
    bool has[RANGE];
    unsigned range;
} pair;

static void change(sim_random *random, pair *a, const pair *b) {
    unsigned number = sim_below(random, a->range);
    switch (sim_below(random, 12)) {
    case 0:
        assert_true(weft_set_unite(&a->set, &b->set));
        for (int i = 0; i < RANGE; i++) a->has[i] |= b->has[i];
        break;
    case 1:
        weft_set_subtract(&a->set, &b->set);
        for (int i = 0; i < RANGE; i++) a->has[i] &= !b->has[i];
        break;
    case 2:
        weft_set_intersect(&a->set, &b->set);
        for (int i = 0; i < RANGE; i++) a->has[i] &= b->has[i];
        break;
    case 3:
        (sim_one_in(random, 2) ? weft_set_clear : weft_set_free)(&a->set);
        for (int i = 0; i < RANGE; i++) a->has[i] = false;
        break;
    case 4:
        number = sim_one_in(random, 2) ? number : weft_set_next(&a->set, number) % RANGE;
        weft_set_remove(&a->set, number);
        a->has[number] = false;
        break;
    default: assert_true(weft_set_add(&a->set, number)); a->has[number] = true;
    }
}

static void compare(const pair *a, const pair *b) {
    bool meets = false, contains = true;
    uint32_t next = WEFT_SET_END, members = 0;
    for (uint32_t i = RANGE; i-- > 0;) {
        if (a->has[i]) next = i;
        assert_int_equal(weft_set_has(&a->set, i), a->has[i]);
        assert_int_equal(weft_set_next(&a->set, i), next);
        meets |= a->has[i] && b->has[i];
        contains &= a->has[i] || !b->has[i];
        members += a->has[i];
    }
    WEFT_EACH_BIT (number, &a->set) members--;
    assert_int_equal(members, 0);
    assert_int_equal(weft_set_empty(&a->set), next == WEFT_SET_END);
    assert_int_equal(weft_set_meets(&a->set, &b->set), meets);
    assert_int_equal(weft_set_contains(&a->set, &b->set), contains);
}

static void sets_agree_with_flags(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        sim_random random = {seed};
        pair pairs[2] = {0};
        for (int i = 0; i < 2; i++) pairs[i].range = 1 + sim_below(&random, RANGE);
        for (int step = 0; step < STEPS; step++) {
            unsigned which = sim_below(&random, 2);
            change(&random, &pairs[which], &pairs[!which]);
            compare(&pairs[which], &pairs[!which]);
        }
        for (int i = 0; i < 2; i++) weft_set_free(&pairs[i].set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sets_agree_with_flags)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
