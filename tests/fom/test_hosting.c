/* Living inside another program: its threads, its output, its locale and its use of libxml2. */
#include <locale.h>
#include <pthread.h>
#include <unistd.h>

#include "fom/libxml.h"
#include "support.h"

static const char *const bad_texts[] = {
    "<objectModel><a></b>", "<objectModel>\xFF</objectModel>",
    "<?xml version='1.0' encoding='GB2312'?><objectModel>\xFF\xFF</objectModel>",
    "\xFF\xFE(\x01\x01\xD8\x01\x01", NULL};

static void *load_samples(void *failures) {
    for (size_t round = 0; round < 40; round++) {
        const char *good = samples[round % 4], *bad = bad_texts[round % 4];
        weft_fom_module *module;
        weft_fom *fom = NULL;
        uint32_t id;
        *(int *)failures += weft_fom_module_parse("bad", bad, strlen(bad), &module) == WEFT_OK ||
                            weft_fom_module_parse("good", good, strlen(good), &module) != WEFT_OK ||
                            weft_fom_merge(module, NULL, 0, &fom) != WEFT_OK ||
                            weft_fom_find_class(&fom->objects, "Car", &id) != WEFT_OK;
        weft_fom_free(fom);
        weft_fom_module_free(module);
    }
    return NULL;
}

/* This runs first, so that the threads also race to set up libxml2 and the MIM. */
static void threads_load_at_once_and_print_nothing(void **state) {
    (void)state;
    FILE *captured = tmpfile();
    int saved = dup(STDERR_FILENO), failures[4] = {0};
    pthread_t threads[4];
    dup2(fileno(captured), STDERR_FILENO);
    for (size_t i = 0; i < 4; i++) pthread_create(&threads[i], NULL, load_samples, &failures[i]);
    for (size_t i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    dup2(saved, STDERR_FILENO);
    close(saved);
    char output[4096] = "";
    assert_true(pread(fileno(captured), output, sizeof output - 1, 0) >= 0);
    fclose(captured);
    assert_string_equal(output, "");
    for (size_t i = 0; i < 4; i++) assert_int_equal(failures[i], 0);
}

static void count_error(void *count, weft_xml_error *error) {
    (void)error;
    ++*(int *)count;
}

static void the_programs_own_handler_hears_only_its_own_errors(void **state) {
    (void)state;
    int errors = 0;
    xmlSetStructuredErrorFunc(&errors, count_error);
    for (const char *const *text = bad_texts; *text; text++) assert_unreadable(*text, strlen(*text), "bad:1");
    assert_int_equal(errors, 0);
    assert_null(xmlReadMemory("<a>", 3, NULL, NULL, 0));
    assert_true(errors > 0);
    xmlSetStructuredErrorFunc(NULL, NULL);
}

static void numbers_ignore_the_locale(void **state) {
    (void)state;
    if (!setlocale(LC_ALL, "de_DE.UTF-8")) {
        print_message("the locale de_DE.UTF-8 is not installed\n");
        skip();
    }
    fixture set = merged(TEXTS(samples[2]));
    double hertz;
    assert_int_equal(weft_fom_find_update_rate(set.fom, "Slow", &hertz), WEFT_OK);
    setlocale(LC_ALL, "C");
    assert_true(hertz == 2.5);
    release(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_load_at_once_and_print_nothing),
        cmocka_unit_test(the_programs_own_handler_hears_only_its_own_errors),
        cmocka_unit_test(numbers_ignore_the_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
