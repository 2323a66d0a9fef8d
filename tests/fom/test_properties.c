/* What holds for any modules. WEFT_SEED picks other ones, and WEFT_ROUNDS more of them. */
#include "fom/check.h"
#include "fom/summary.h"
#include "support.h"

enum { MODULES = 4 };

static unsigned short seed[3];

static unsigned below(size_t bound) { return (unsigned)((size_t)nrand48(seed) % bound); }

static unsigned long setting(const char *name, unsigned long otherwise) {
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 10) : otherwise;
}

/* A class's number decides its members and their properties, so generated modules never conflict. */
static void generate_class(FILE *out, bool objects, bool hla4, unsigned number) {
    const char *class = objects ? "objectClass" : "interactionClass",
               *member = objects ? "attribute" : "parameter";
    fprintf(out, "<%s><name>C%u</name><semantics>S&amp;%u</semantics>", class, number % 3, below(3));
    bool defines = below(2);
    if (defines && !objects) fprintf(out, "<order>%s</order>", number % 2 ? "Receive" : "TimeStamp");
    for (unsigned i = 0; defines && i < (hla4 ? 5 : number % 4); i++) {
        if (hla4 && below(2)) continue;
        fprintf(out, "<%s><name>m%u_%u</name><dataType>T%u</dataType>", member, number, i, (number + i) % 6);
        if (objects && i % 2)
            fprintf(out, "<transportation>HLAbestEffort</transportation><dimensions>D%u</dimensions>",
                    number % 5);
        fprintf(out, "</%s>", member);
    }
    for (unsigned i = 0, first = below(3); i < 3 && number < 40; i++)
        if (below(2)) generate_class(out, objects, hla4, number * 3 + (first + i) % 3);
    fprintf(out, "</%s>", class);
}

static void add_generated_module(fixture *set) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    bool hla4 = below(2);
    unsigned dimension = below(5), type = below(6);
    fprintf(out, "<objectModel xmlns='http://standards.ieee.org/IEEE1516-%s'><objects>",
            hla4 ? "2025" : "2010");
    generate_class(out, true, hla4, 3 + below(3));
    fputs("</objects><interactions>", out);
    generate_class(out, false, hla4, 3 + below(3));
    fprintf(out, "</interactions>" TAG(dimensions, DIMENSION("D%u", "%u")), dimension, dimension + 1);
    if (type % 2)
        fprintf(out, RECORD("T%u", FIELD("a", "T%u") FIELD("b", "HLAoctet")), type, type - 1);
    else
        fprintf(out, ENUMERATION("T%u", ENUMERATOR("e%u", "1")), type, hla4 ? below(4) : 0);
    fputs("</objectModel>", out);
    fclose(out);
    add_module(set, text, size);
    free(text);
}

static void assert_ids_kept(const weft_fom_tree *before, const weft_fom_tree *after) {
    for (uint32_t id = 1; id <= before->class_count; id++) {
        assert_int_equal(class_named(after, before->classes[id].path), id);
        assert_true(after->classes[id].parent < id);
    }
    for (uint32_t id = 1; id <= before->member_count; id++) {
        const weft_fom_member *member = &before->members[id];
        assert_ptr_equal(member_named(after, before->classes[member->declared_in].path, member->name),
                         &after->members[id]);
    }
}

static void generated_models_keep_ids_and_round_trip(void **state) {
    (void)state;
    for (unsigned long round = setting("WEFT_ROUNDS", 60); round; round--) {
        fixture set = {0};
        merge(&set);
        while (set.count < MODULES) {
            weft_fom *before = set.fom;
            add_generated_module(&set);
            merge(&set);
            assert_ids_kept(&before->objects, &set.fom->objects);
            assert_ids_kept(&before->interactions, &set.fom->interactions);
            for (uint32_t id = 1; id <= before->dimension_count; id++)
                assert_string_equal(before->dimensions[id].name, set.fom->dimensions[id].name);
            weft_fom_free(before);
        }
        free(round_trip(set.fom));
        assert_merges_again(&set);
        release(&set);
    }
}

/* Moves whole elements as well as bytes, so that many mutants get past the XML parser. */
static size_t mutate(char *text, size_t size, size_t capacity) {
    size_t from = below(size), to = below(size), length = 1 + below(WEFT_MIN(24, size - from));
    text[size] = '\0';
    unsigned kind = below(8);
    if (kind >= 3) {
        char closing[40], *name = strchr(text + from, '<'), *gap = strchr(text + to, '<');
        if (!name || !gap) return size;
        (void)snprintf(closing, sizeof closing, "</%.*s>", (int)strcspn(name + 1, " >"), name + 1);
        const char *end = strstr(name, closing);
        if (!end) return size;
        from = (size_t)(name - text);
        to = (size_t)(gap - text);
        length = (size_t)(end - name) + strlen(closing);
    }
    if (kind == 0) {
        text[from] = (char)below(256);
    } else if (kind % 3 == 1 && length < size) {
        memmove(text + from, text + from + length, size - from - length);
        size -= length;
    } else if (size + length < capacity) {
        char *piece = memcpy(malloc(length), text + from, length);
        memmove(text + to + length, text + to, size - to);
        memcpy(text + to, piece, length);
        free(piece);
        size += length;
    }
    return size;
}

/* Merging fails exactly when a check finds a conflict, and what merges can be written and read again. */
static void exercise(fixture *set) {
    weft_fom_findings findings = {0};
    weft_fom_summary summary;
    assert_int_equal(weft_fom_summarize(set->modules, set->count, &summary), WEFT_OK);
    assert_int_equal(weft_fom_check(set->modules, set->count, &findings), WEFT_OK);
    bool conflicts = false;
    WEFT_EACH (finding, &findings.list) conflicts |= finding->kind == WEFT_FOM_CONFLICT;
    weft_fom_findings_free(&findings);
    assert_int_equal(weft_fom_merge(NULL, set->modules, set->count, &set->fom),
                     conflicts ? WEFT_E_INCONSISTENT_FDD : WEFT_OK);
    if (conflicts) return;
    free(round_trip(set->fom));
    assert_merges_again(set);
}

static void mutated_modules_load_or_are_refused(void **state) {
    (void)state;
    unsigned long loaded = 0, rounds = 25 * setting("WEFT_ROUNDS", 60);
    for (unsigned long round = 0; round < rounds; round++) {
        char text[8192];
        const char *sample = samples[below(4)];
        size_t size = (size_t)(stpcpy(text, sample) - text);
        for (unsigned changes = 1 + below(3); changes; changes--) size = mutate(text, size, sizeof text);
        weft_fom_module *module;
        weft_status status = weft_fom_module_parse("mutant", text, size, &module);
        if (status != WEFT_OK) {
            assert_int_equal(status, WEFT_E_ERROR_READING_FDD);
            assert_contains(weft_error_message(), "mutant:");
            continue;
        }
        loaded++;
        fixture set = {{module}, 1};
        if (below(2)) add_module(&set, sample, strlen(sample));
        exercise(&set);
        release(&set);
    }
    assert_in_range(loaded, rounds / 5, rounds - rounds / 10);
}

int main(void) {
    unsigned long chosen = setting("WEFT_SEED", 1);
    memcpy(seed, &chosen, sizeof seed);
    print_message("WEFT_SEED=%lu\n", chosen);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_models_keep_ids_and_round_trip),
        cmocka_unit_test(mutated_modules_load_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
