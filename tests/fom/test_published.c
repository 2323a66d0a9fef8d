/* Real object models, from the shared folder beside the repository. */
#include <glob.h>
#include <unistd.h>

#include "fom/check.h"
#include "fom/entries.h"
#include "support.h"

#define FOLDER WEFT_SHARED_DIR "/data/fom"

/* Patterns are separated by " + ", as in merged.tsv. */
static fixture load(const char *patterns) {
    fixture set = {0};
    for (weft_fom_span item; weft_fom_next_item(&patterns, "+", &item);) {
        char *pattern = strndup(item.start, item.length);
        glob_t files;
        assert_int_equal(glob(pattern, 0, NULL, &files), 0);
        for (size_t i = 0; i < files.gl_pathc; i++) {
            void *bytes;
            size_t size;
            assert_int_equal(weft_fom_read_file(files.gl_pathv[i], &bytes, &size), WEFT_OK);
            add_module(&set, bytes, size);
            free(bytes);
        }
        globfree(&files);
        free(pattern);
    }
    return set;
}

static void assert_merges_and_round_trips(const char *patterns) {
    fixture set = load(patterns);
    merge(&set);
    free(round_trip(set.fom));
    assert_merges_again(&set);
    release(&set);
}

static void assert_each_row_merges(const char *table, size_t at_least) {
    FILE *in = fopen(table, "r");
    assert_non_null(in);
    size_t rows = 0;
    for (char line[1024]; fgets(line, sizeof line, in);) {
        if (line[0] == '#' || strstr(line, "\tobject_classes") || strstr(line, "malformed-xml")) continue;
        line[strcspn(line, "\t")] = '\0';
        assert_merges_and_round_trips(line);
        rows++;
    }
    fclose(in);
    assert_true(rows >= at_least);
}

static void every_file_makes_a_federation(void **state) {
    (void)state;
    assert_each_row_merges("expected.tsv", 100);
}

static void every_set_makes_a_federation(void **state) {
    (void)state;
    assert_each_row_merges("merged.tsv", 10);
    assert_merges_and_round_trips("netn4-hla4/* + rpr2-modules/*");
    assert_merges_and_round_trips("spacefom/* + rpr2-modules/*");
    assert_merges_and_round_trips("rpr2-single/*");
}

static void the_rpr_modules_add_up_to_the_single_file(void **state) {
    (void)state;
    fixture modules = load("rpr2-modules/*"), single = load("rpr2-single/*2010.xml");
    merge(&modules);
    merge(&single);
    assert_same_model(modules.fom, single.fom);
    release(&modules);
    release(&single);
}

static void the_pairs_made_to_conflict_do(void **state) {
    (void)state;
    for (const char *const *stem =
             TEXTS("Dimension1", "Dimension2", "UpdateRate1", "UpdateRate2", "ObjectClass1", "ObjectClass2",
                   "ObjectClass3", "InteractionClass1", "InteractionClass2", "InteractionClass3");
         *stem; stem++) {
        char patterns[128];
        (void)snprintf(patterns, sizeof patterns, "openrti-merge/%s-?.xml", *stem);
        fixture pair = load(patterns);
        assert_int_equal(weft_fom_merge(NULL, pair.modules, pair.count, &pair.fom), WEFT_E_INCONSISTENT_FDD);
        release(&pair);
        if (!strstr(*stem, "Class")) continue;
        (void)snprintf(patterns, sizeof patterns, "openrti-merge/%s.xml + openrti-merge/%s-2.xml", *stem,
                       *stem);
        assert_merges_and_round_trips(patterns);
    }
}

/* Ours says nothing that the published one does not say in the same place. */
static void assert_agrees(const weft_fom_node *ours, const weft_fom_node *published) {
    if (ours->text) assert_string_equal(ours->text, published->text ? published->text : "");
    const weft_fom_node *matched[WEFT_FOM_TAG_COUNT] = {0};
    WEFT_FOM_EACH_CHILD(child, ours) {
        const weft_fom_node *last = matched[child->tag];
        const weft_fom_node *twin = weft_fom_seek(last ? last->next : published->first_child, child->tag);
        if (twin)
            assert_agrees(child, matched[child->tag] = twin);
        else
            fail_msg("the published MIM has no %s near line %u", weft_fom_tag_name(child->tag),
                     published->line);
    }
}

static void the_built_in_mim_is_the_published_one(void **state) {
    (void)state;
    fixture published = load("ieee-2010/HLAstandardMIM.xml"), ours = {0};
    merge(&published);
    merge(&ours);
    assert_agrees(ours.fom->entries->root.first.node, &published.modules[0]->root);
    assert_same_model(ours.fom, published.fom);
    WEFT_EACH (item, &published.fom->entries->in_order) {
        const weft_fom_entry *entry = *item;
        const weft_fom_rule *rule = &weft_fom_rules[entry->tag];
        for (size_t i = 0; i < WEFT_FOM_MAX_FACTS && rule->facts[i]; i++) {
            const weft_fom_node *fact = weft_fom_child(entry->last->node, rule->facts[i]);
            assert_int_equal(entry->facts[i] != NULL, fact && weft_fom_is_given(fact));
        }
    }
    weft_fom_findings findings = {0};
    assert_int_equal(weft_fom_check(published.modules, 1, &findings), WEFT_OK);
    assert_int_equal(findings.list.count, 0);
    weft_fom_findings_free(&findings);
    release(&published);
    release(&ours);
}

static void hla4_modules_get_that_editions_datatypes_and_dimensions(void **state) {
    (void)state;
    fixture published = load("ieee-2025/HLAstandardMIM-2025.xml"), ours = merged(TEXTS(OMT2025("")));
    merge(&published);
    assert_int_equal(ours.fom->dimension_count, published.fom->dimension_count);
    char *our_text = describe_model(ours.fom), *their_text = describe_model(published.fom);
    *strstr(our_text, "\nmember ") = *strstr(their_text, "\nmember ") = '\0';
    assert_string_equal(strstr(our_text, "\ndatatype "), strstr(their_text, "\ndatatype "));
    free(our_text);
    free(their_text);
    release(&published);
    release(&ours);
}

int main(void) {
    if (chdir(FOLDER) != 0) {
        puts("skipped: " FOLDER " is absent");
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_makes_a_federation),
        cmocka_unit_test(every_set_makes_a_federation),
        cmocka_unit_test(the_rpr_modules_add_up_to_the_single_file),
        cmocka_unit_test(the_pairs_made_to_conflict_do),
        cmocka_unit_test(the_built_in_mim_is_the_published_one),
        cmocka_unit_test(hla4_modules_get_that_editions_datatypes_and_dimensions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
