/* What a check finds, and what it leaves alone. */
#include "fom/check.h"
#include "support.h"

/* Each expected text is part of one finding, in order. */
static void assert_finds(const char *const *texts, const char *const *expected) {
    fixture set = parsed(texts);
    weft_fom_findings findings = {0};
    assert_int_equal(weft_fom_check(set.modules, set.count, &findings), WEFT_OK);
    WEFT_EACH (finding, &findings.list) {
        char line[2048];
        (void)snprintf(line, sizeof line, "%s:%u %s: %s", finding->at->module->name, finding->at->line,
                       weft_fom_finding_word(finding->kind), finding->message);
        assert_contains(line, *expected ? *expected++ : "(no more findings)");
    }
    if (*expected) fail_msg("nothing says \"%s\"", *expected);
    weft_fom_findings_free(&findings);
    release(&set);
}

#define FINDS(body, ...) assert_finds(TEXTS(OMT2025(body)), TEXTS(__VA_ARGS__))

static void passes_sound_modules(void **state) {
    (void)state;
    assert_finds(TEXTS(samples[0]), TEXTS(NULL));
    assert_finds(TEXTS(samples[1]), TEXTS(NULL));
    assert_finds(TEXTS(samples[2], OMT2010(SIMPLE("Missing", "HLAoctet"))), TEXTS(NULL));
    assert_finds(TEXTS(samples[3]), TEXTS(NULL));
}

static void lists_every_conflict_in_order(void **state) {
    (void)state;
    assert_finds(
        TEXTS(OMT2010(OBJECTS(CLASS("A", ATTRIBUTE("x", TYPE("Gone")))) "\n" TAG(dimensions,
                                                                                 DIMENSION("D", "1"))),
              OMT2010(TAG(dimensions, DIMENSION("D", "2")) "\n" OBJECTS(CLASS("A", ATTRIBUTE("y", ""))))),
        TEXTS("1.xml:2 unresolved-datatype",
              "2.xml:2 conflict: dimension D has upperBound \"2\" here, but \"1\" in 1.xml:3",
              "2.xml:3 conflict: object class A"));
}

static void finds_names_that_lead_nowhere(void **state) {
    (void)state;
    FINDS(
        OBJECTS(
            ATTRIBUTE("x", TYPE("HLAboolen") "\n" TAG(dimensions, "Lane") "\n" TAG(transportation, "Owl"))),
        "attribute x uses the datatype \"HLAboolen\", which no module defines; did you mean \"HLAboolean\"?",
        ":3 unresolved-dimension", ":4 unresolved-name: attribute x uses the transportation \"Owl\"");
    FINDS(RECORD("R", FIELD("f", "A")) "\n" ARRAY("L", "B", "2") "\n" SIMPLE("S", "C") "\n" TAG(
              time, TAG(logicalTime, TYPE("D"))) "\n" TAG(dimensions, NAMED(dimension, "W",
                                                                            TAG(inputDataTypes, TYPE("E")))),
          "\"A\"", "\"B\"", "\"C\"", "\"D\"", "\"E\"");
    FINDS(OBJECTS(NAMED(directedInteraction, "Poke", "")),
          "\"Poke\" is not the full name of any interaction class");
    FINDS(TAG(dataTypes, TAG(referenceDataTypes,
                             NAMED(referenceDataType, "R",
                                   TAG(representation, "HLAoctet") TAG(referenceClass, "HLAobjectRoot")
                                       TAG(referencedAttribute, "Id")))),
          "has no attribute \"Id\"");
    FINDS("<objects noteReferences='N9'/>", "unresolved-note: no module has the note \"N9\"");
    assert_finds(TEXTS("(FED (interactions (class I reliable receive Sky)))"),
                 TEXTS("routing space \"Sky\""));
}

static void finds_duplicates(void **state) {
    (void)state;
    FINDS(ENUMERATION("E", ENUMERATOR("A", "1") "\n" ENUMERATOR("A", "2") "\n" ENUMERATOR("B", "1")),
          ":3 duplicate: enumerator E.A is declared again, after 1.xml:2",
          ":4 duplicate: enumerator E.B has the value 1");
    FINDS(RECORD("R", FIELD("f", "HLAoctet") FIELD("f", "HLAbyte")), "duplicate: field R.f");
    FINDS(SIMPLE("T", "HLAoctet") RECORD("T", ""), "duplicate: simple datatype T");
    FINDS(OBJECTS(CLASS("A", "") CLASS("A", "")), "repeated: object class A");
}

static void finds_only_endless_recursion(void **state) {
    (void)state;
    FINDS(RECORD("R", FIELD("self", "R")), "recursive-datatype: fixed record R contains itself, so");
    FINDS(RECORD("R", FIELD("pair", "Pair")) ARRAY("Pair", "R", "2"), "R contains itself through Pair");
    FINDS(RECORD("Tree", FIELD("below", "Trees") FIELD("maybe", "Option")) ARRAY("Trees", "Tree", "Dynamic")
              VARIANT("Option", "HLAboolean", ALTERNATIVE("HLAtrue", "some", "Tree")),
          NULL);
}

static void finds_datatypes_that_cannot_be_encoded(void **state) {
    (void)state;
    FINDS(ENUMERATION("E", ENUMERATOR("A", "255") ENUMERATOR("B", "-128") ENUMERATOR("C", "256")),
          "E.C has the value 256, which does not fit HLAoctet");
    FINDS(ARRAY("L", "HLAoctet", "[4..2]"), "invalid-datatype: array L has the cardinality");
    FINDS(DATATYPES(array, "L", TYPE("HLAoctet") TAG(cardinality, "Dynamic") TAG(encoding, "HLAfixedArray")),
          "encodes no count");
    FINDS(DATATYPES(simple, "S", ""), "S has no representation");
    FINDS(SIMPLE("S", "HLAboolean"), "doubtful-datatype");
    FINDS(VARIANT("V", "HLAoctet", ""), "which is not an enumeration");
    FINDS(VARIANT("V", "HLAboolean",
                  ALTERNATIVE("[HLAfalse..Maybe]", "a", "NA") ALTERNATIVE("HLAother", "b", "NA")),
          "\"Maybe\", which is no enumerator of HLAboolean");
}

static void warns_of_what_has_no_effect(void **state) {
    (void)state;
    FINDS(OBJECTS("<atribute/><v:extra xmlns:v='urn:vendor'/>"),
          "ignored: <atribute> means nothing within <objectClass>");
    FINDS(SIMPLE("HLAcount", "HLAoctet"), "overruled: the module departs from the standard MIM");
    assert_finds(
        TEXTS(OMT2000("<switches autoProvide='Enabled'/>"), OMT2010(TAG(switches, "<autoProvide/>"))),
        TEXTS("2.xml:2 overruled: switch autoProvide"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(passes_sound_modules),
        cmocka_unit_test(lists_every_conflict_in_order),
        cmocka_unit_test(finds_names_that_lead_nowhere),
        cmocka_unit_test(finds_duplicates),
        cmocka_unit_test(finds_only_endless_recursion),
        cmocka_unit_test(finds_datatypes_that_cannot_be_encoded),
        cmocka_unit_test(warns_of_what_has_no_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
