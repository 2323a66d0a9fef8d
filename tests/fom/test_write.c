/* Writing several modules as one. */
#include "support.h"

/* Also asserts that the text gives the same model. */
static void assert_writes(const char *const *texts, const char *const *parts) {
    fixture set = merged(texts);
    char *text = round_trip(set.fom);
    for (; *parts; parts++) assert_contains(text, *parts);
    assert_null(strstr(text, "HLAmanager"));
    free(text);
    release(&set);
}

static void writes_older_formats_as_2010(void **state) {
    (void)state;
    assert_writes(TEXTS(samples[0]),
                  TEXTS("IEEE1516-2010", "<name>Traffic</name>", "<dimension>Map.X</dimension>",
                        "<name>HLAprivilegeToDeleteObject</name>"));
    assert_writes(TEXTS(samples[1]), TEXTS("<name notes=\"N1\">Car</name>", "How fast the &amp; driver goes",
                                           "sponsor: the &amp; driver", "<label>N1</label>",
                                           "<interactionRelevanceAdvisory isEnabled=\"true\"/>"));
}

static void keeps_every_table(void **state) {
    (void)state;
    assert_writes(TEXTS(samples[2]),
                  TEXTS("<other>Free to use</other>", "<semantics notes=\"N1\">a &lt; b</semantics>",
                        "<rate>2.5</rate>", "Over the ground", "<timeStamp>"));
    assert_writes(TEXTS(samples[2], samples[3]),
                  TEXTS("IEEE1516-2025", "other: Free to use", "noteReferences=\"N1\"", "<logicalTime>",
                        "Composed From"));
    assert_writes(
        TEXTS(
            OMT2010(TAG(tags,
                        TAG(deleteRemoveTag,
                            TAG(semantics,
                                "Why"))) "<serviceUtilization><connect isUsed='true'/></serviceUtilization>"),
            OMT2000(TAG(
                synchronizations,
                "<synchronization label='Ready'/>") "<v:extra xmlns:v='urn:vendor' v:on='1'>More</v:extra>")),
        TEXTS("Why", "<connect isUsed=\"true\"/>", "<label>Ready</label>", "v:on=\"1\"", ">More</v:extra>"));
}

#define NOTED(meaning, remark)                                                                               \
    OMT2010(OBJECTS("<objectClass notes='N'><name>A</name>" TAG(semantics, meaning) "</objectClass>")        \
                TAG(notes, TAG(note, TAG(label, "N") TAG(semantics, remark))))

static void keeps_what_each_module_says_of_a_class(void **state) {
    (void)state;
    assert_writes(TEXTS(NOTED("One", "First"), NOTED("Two", "Second"), NOTED("One", "First")),
                  TEXTS("<objectClass notes=\"N N_1\">", "<semantics>One\n\nTwo</semantics>",
                        "<label>N</label>\n      <semantics>First",
                        "<label>N_1</label>\n      <semantics>Second"));
}

static void keeps_what_has_no_effect(void **state) {
    (void)state;
    assert_writes(TEXTS(OMT2000(ENUMERATION("HLAresignAction", ENUMERATOR("Flee", "9"))
                                    SIMPLE("T", "HLAoctet") SIMPLE("T", "Second"))),
                  TEXTS("Flee", "Second"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_older_formats_as_2010),
        cmocka_unit_test(keeps_every_table),
        cmocka_unit_test(keeps_what_each_module_says_of_a_class),
        cmocka_unit_test(keeps_what_has_no_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
