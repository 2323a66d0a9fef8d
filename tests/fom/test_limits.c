/* Large modules load in linear time, and unreasonable ones are refused. */
#include <sys/inotify.h>
#include <time.h>
#include <unistd.h>

#include "fom/check.h"
#include "support.h"

/* Text repeated, with each # replaced by the repetition's number. */
typedef struct {
    const char *text;
    size_t times;
} stretch;

#define STRETCHES(...) ((const stretch[]){__VA_ARGS__, {0}})

static char *spell_out(const stretch *part) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (; part->text; part++)
        for (size_t i = 0; i < WEFT_MAX(part->times, 1); i++)
            for (const char *c = part->text; *c; c++)
                *c == '#' ? fprintf(out, "%zu", i) : fputc_unlocked(*c, out);
    fclose(out);
    return text;
}

static double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static void assert_refused_quickly(const stretch *parts, const char *message) {
    char *text = spell_out(parts);
    double start = cpu_seconds();
    assert_unreadable(text, strlen(text), message);
    assert_true(cpu_seconds() - start < 3);
    free(text);
}

static void refuses_deep_nesting(void **state) {
    (void)state;
    assert_refused_quickly(STRETCHES({"<objectModel>"}, {"<a>", 100000}), "nest at most 200 deep");
    assert_refused_quickly(STRETCHES({"(FED (objects"}, {"(class A ", 100000}), "nest at most 199 deep");
}

static void refuses_great_sizes(void **state) {
    (void)state;
    char *blank = calloc(WEFT_FOM_MAX_BYTES + 1, 1);
    assert_unreadable(blank, WEFT_FOM_MAX_BYTES + 1, "at most 64 MiB");
    free(blank);
    assert_refused_quickly(STRETCHES({"(FED (objects (class "}, {"x", 1025}, {")))"}), "at most 1024 bytes");
    assert_refused_quickly(STRETCHES({"<objectModel><a notes='"}, {"n ", 4000000}, {"'/></objectModel>"}),
                           "at most 4000000 elements");
    assert_refused_quickly(STRETCHES({"(FED (objects (class "}, {"x", 1000}, {"(class A#)", 70000}, {")))"}),
                           "full names of the classes add up");
}

static void refuses_what_would_stall_the_xml_parser(void **state) {
    (void)state;
    assert_refused_quickly(STRETCHES({"<objectModel"}, {" a#=''", 257}, {"/>"}),
                           "at most 256 XML attributes");
    assert_refused_quickly(STRETCHES({"<objectModel"}, {" a#=''", 500000}, {"/>"}),
                           "at most 256 XML attributes");
    assert_refused_quickly(STRETCHES({"<objectModel"}, {" xmlns:a#='u:v'", 500000}, {"/>"}), "namespaces");
    assert_refused_quickly(STRETCHES({"<objectModel>"}, {"<a#/>", 500000}), "different XML names");
    assert_refused_quickly(STRETCHES({"<!DOCTYPE objectModel [<!ATTLIST a b (x"}, {"|value#", 500000}),
                           "at most 64 KiB");
}

static void limits_entity_expansion(void **state) {
    (void)state;
    static const char doubling[] =
        "<!DOCTYPE objectModel [<!ENTITY a ''><!ENTITY b '&a;&a;&a;&a;&a;&a;&a;&a;&a;&a;&a;&a;&a;&a;&a;&a;'>"
        "<!ENTITY c '&b;&b;&b;&b;&b;&b;&b;&b;&b;&b;&b;&b;&b;&b;&b;&b;'>"
        "<!ENTITY d '&c;&c;&c;&c;&c;&c;&c;&c;&c;&c;&c;&c;&c;&c;&c;&c;'><!ENTITY e '";
    assert_refused_quickly(STRETCHES({doubling}, {"&d;", 5000}, {"'>]><objectModel>&e;</objectModel>"}),
                           "expand");
    assert_refused_quickly(STRETCHES({doubling}, {"&d;", 5000}, {"'>]><objectModel a='&e;'/>"}), "expand");
    assert_refused_quickly(STRETCHES({"<!DOCTYPE objectModel [<!ENTITY a '"}, {"x", 50000},
                                     {"'>]><objectModel>"}, {"<b>&a;</b>", 100000}),
                           "expand");
    assert_refused_quickly(
        STRETCHES({"<!DOCTYPE objectModel [<!ENTITY a '&a;'>]><objectModel>&a;</objectModel>"}),
        "refer to themselves");
}

static void never_opens_what_a_module_names(void **state) {
    (void)state;
    char path[] = "/tmp/weft-entity-XXXXXX", event[256];
    close(mkstemp(path));
    int watch = inotify_init1(IN_NONBLOCK);
    assert_true(inotify_add_watch(watch, path, IN_OPEN) >= 0);

    assert_refused_quickly(STRETCHES({"<!DOCTYPE objectModel [<!ENTITY a SYSTEM '"}, {path},
                                     {"'>]><objectModel>&a;</objectModel>"}),
                           "never fetched");
    assert_refused_quickly(
        STRETCHES({"<!DOCTYPE objectModel [<!ENTITY % a SYSTEM '"}, {path}, {"'>%a;]><objectModel/>"}),
        "never fetched");
    assert_refused_quickly(
        STRETCHES({"<!DOCTYPE objectModel SYSTEM '"}, {path}, {"'><objectModel>&a;</objectModel>"}),
        "Entity 'a' not defined");
    char *text =
        spell_out(STRETCHES({"<!DOCTYPE objectModel SYSTEM '"}, {path},
                            {"'><objectModel><include xmlns='http://www.w3.org/2001/XInclude' href='"},
                            {path}, {"'/></objectModel>"}));
    fixture set = merged(TEXTS(text));
    assert_int_equal(read(watch, event, sizeof event), -1);
    release(&set);
    free(text);
    close(watch);
    unlink(path);
}

/* Reads a module, merges it with itself, checks it and looks its classes up. */
static double seconds_for_classes(size_t count) {
    char *text = spell_out(
        STRETCHES({"<objectModel><objects><objectClass name='Base'>"},
                  {"<attribute name='a#' dataType='T#' order='Receive'/>", count * 4},
                  {"<objectClass name='C#'><attribute name='own'/></objectClass>", count},
                  {"</objectClass></objects><dataTypes><enumeratedDataTypes><enumeratedData name='E'>"},
                  {"<enumerator name='e#' values='#'/>", count},
                  {"</enumeratedData></enumeratedDataTypes></dataTypes></objectModel>"}));
    double start = cpu_seconds();
    fixture set = merged(TEXTS(text, text));
    for (size_t i = 0; i < count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "C%zu", i);
        assert_string_equal(member_named(&set.fom->objects, name, "a7")->datatype, "T7");
    }
    weft_fom_findings findings = {0};
    assert_int_equal(weft_fom_check(set.modules, 1, &findings), WEFT_OK);
    assert_int_equal(findings.list.count, count * 4 + 1);
    weft_fom_findings_free(&findings);
    free(round_trip(set.fom));
    double seconds = cpu_seconds() - start;
    release(&set);
    free(text);
    return seconds;
}

static void takes_linear_time(void **state) {
    (void)state;
    double small = seconds_for_classes(1000), large = seconds_for_classes(10000);
    print_message("5,000 attributes: %.3f s; 50,000: %.3f s\n", small, large);
    assert_true(large < 40 * small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_deep_nesting),
        cmocka_unit_test(refuses_great_sizes),
        cmocka_unit_test(refuses_what_would_stall_the_xml_parser),
        cmocka_unit_test(limits_entity_expansion),
        cmocka_unit_test(never_opens_what_a_module_names),
        cmocka_unit_test(takes_linear_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
