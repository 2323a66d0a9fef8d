#include "fom/findings.h"

#include <stdarg.h>
#include <stdio.h>

#include "fom/entries.h"

#define KIND(name, word, is_error) {word, is_error},
static const struct {
    const char *word;
    bool is_error;
} kinds[] = {WEFT_FOM_FINDING_KINDS(KIND)};

const char *weft_fom_finding_word(weft_fom_finding_kind kind) { return kinds[kind].word; }

bool weft_fom_finding_is_error(weft_fom_finding_kind kind) { return kinds[kind].is_error; }

weft_status weft_fom_report(weft_fom_findings *findings, weft_fom_finding_kind kind, const weft_fom_node *at,
                            const weft_fom_node *other, const char *format, ...) {
    if (!findings && kind != WEFT_FOM_CONFLICT) return WEFT_OK;
    char text[1600];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!findings) return weft_fail(WEFT_E_INCONSISTENT_FDD, "%s: %s", weft_fom_place(at).text, text);
    weft_fom_finding finding = {kind, weft_arena_text(&findings->arena, text, strlen(text)), at, other};
    return finding.message && weft_vec_push(&findings->list, finding) ? WEFT_OK : weft_fail_memory();
}

void weft_fom_findings_free(weft_fom_findings *findings) {
    weft_vec_free(&findings->list);
    weft_arena_free(&findings->arena);
}
