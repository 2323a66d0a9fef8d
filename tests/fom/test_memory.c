/* Each allocation fails in turn. The linker sends them here. */
#include "base/error.h"
#include "fom/check.h"
#include "fom/summary.h"
#include "fom/write.h"
#include "support.h"

static long allocations_left = -1;

static bool fails(void) { return allocations_left >= 0 && allocations_left-- == 0; }

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_reallocarray(void *old, size_t count, size_t size),
    *__wrap_reallocarray(void *old, size_t count, size_t size);

void *__wrap_malloc(size_t size) { return fails() ? NULL : __real_malloc(size); }
void *__wrap_calloc(size_t count, size_t size) { return fails() ? NULL : __real_calloc(count, size); }
void *__wrap_reallocarray(void *old, size_t count, size_t size) {
    return fails() ? NULL : __real_reallocarray(old, count, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static weft_status do_everything(fixture *set, const char *sample, weft_fom_findings *findings, char **text) {
    while (set->count < 2) {
        WEFT_TRY(weft_fom_module_parse("sample", sample, strlen(sample),
                                       (weft_fom_module **)&set->modules[set->count]));
        set->count++;
    }
    weft_fom_summary summary;
    size_t size;
    WEFT_TRY(weft_fom_summarize(set->modules, set->count, &summary));
    WEFT_TRY(weft_fom_check(set->modules, set->count, findings));
    WEFT_TRY(weft_fom_merge(NULL, set->modules, set->count, &set->fom));
    return weft_fom_write(set->fom, text, &size);
}

static void want_of_memory_is_a_status(void **state) {
    (void)state;
    for (const char *const *sample = samples; *sample; sample++) {
        long allowed = 0;
        for (bool failed = true; failed; allowed++) {
            fixture set = {0};
            weft_fom_findings findings = {0};
            char *text = NULL;
            allocations_left = allowed;
            weft_status status = do_everything(&set, *sample, &findings, &text);
            failed = allocations_left < 0;
            allocations_left = -1;
            assert_int_equal(status, failed ? WEFT_E_OUT_OF_MEMORY : WEFT_OK);
            free(text);
            weft_fom_findings_free(&findings);
            release(&set);
        }
        assert_true(allowed > 50);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(want_of_memory_is_a_status)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
