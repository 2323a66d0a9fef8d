/* Parts come back as they were added, and a damaged list never leads outside its bytes. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "base/parts.h"
#include "sim/random.h"

enum { SEEDS = 2000, MOST_PARTS = 8, WORDS = 4 };

typedef struct {
    enum { BYTES, TEXT, NUMBER, SET, KINDS } kind;
    uint64_t words[WORDS];
    size_t size, end;
} part;

static part add_part(sim_random *random, weft_parts *parts) {
    part made = {.kind = sim_below(random, KINDS)};
    made.size = sim_below(random, sizeof made.words);
    for (size_t i = 0; i < made.size; i++)
        ((unsigned char *)made.words)[i] = (unsigned char)(1 + sim_below(random, 255));
    if (made.kind == BYTES) weft_parts_add(parts, made.words, made.size);
    if (made.kind == TEXT) weft_parts_add_text(parts, (const char *)made.words);
    if (made.kind == NUMBER) weft_parts_add_number(parts, made.words[0]);
    if (made.kind == SET) weft_parts_add_set(parts, &(weft_set){made.words, made.size / 8});
    made.end = parts->bytes.count;
    return made;
}

static bool takes(weft_bytes *rest, const part *expected) {
    weft_bytes bytes;
    const char *text;
    uint64_t number;
    weft_set set;
    switch (expected->kind) {
    case TEXT: return weft_parts_take_text(rest, &text) && strcmp(text, (const char *)expected->words) == 0;
    case NUMBER: return weft_parts_take_number(rest, &number) && number == expected->words[0];
    case SET:
        return weft_parts_take_set(rest, &set) && set.count == expected->size / 8 &&
               memcmp(set.words, expected->words, set.count * 8) == 0;
    default:
        return weft_parts_take(rest, &bytes) && bytes.size == expected->size &&
               memcmp(bytes.data, expected->words, bytes.size) == 0;
    }
}

static void whole_parts_come_back_and_cut_ones_do_not(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        sim_random random = {seed};
        weft_parts parts = {0};
        part added[MOST_PARTS];
        for (size_t i = 0; i < MOST_PARTS; i++) added[i] = add_part(&random, &parts);
        weft_bytes rest = weft_parts_bytes(&parts), beyond;
        size_t kept = rest.size = seed % 2 ? rest.size : sim_below(&random, rest.size);
        for (size_t i = 0; i < MOST_PARTS; i++)
            assert_int_equal(takes(&rest, &added[i]), added[i].end <= kept);
        assert_false(weft_parts_take(&rest, &beyond));
        weft_parts_free(&parts);
    }
}

static void damaged_parts_stay_inside_the_list(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        sim_random random = {seed};
        weft_parts parts = {0};
        for (size_t i = 0; i < MOST_PARTS; i++) add_part(&random, &parts);
        uint64_t damage = sim_below(&random, 300) - (seed % 2 ? 0 : (uint64_t)300);
        memcpy(parts.bytes.items + (size_t)8 * sim_below(&random, parts.bytes.count / 8), &damage,
               sizeof damage);
        weft_bytes rest = weft_parts_bytes(&parts), taken;
        while (weft_parts_take(&rest, &taken)) {
            size_t start = (size_t)((const unsigned char *)taken.data - parts.bytes.items);
            assert_true(start % 8 == 0 && start <= parts.bytes.count &&
                        taken.size <= parts.bytes.count - start);
        }
        weft_parts_free(&parts);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(whole_parts_come_back_and_cut_ones_do_not),
                                       cmocka_unit_test(damaged_parts_stay_inside_the_list)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
