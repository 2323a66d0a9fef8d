/* What is wrong or doubtful in a list of modules. */
#ifndef WEFT_FOM_FINDINGS_H
#define WEFT_FOM_FINDINGS_H

#include "base/vec.h"
#include "fom/module.h"

/* X(name, word, is it an error?). Of the errors, only a conflict stops a merge. */
#define WEFT_FOM_FINDING_KINDS(X)                                                                            \
    X(CONFLICT, "conflict", true)                                                                            \
    X(UNRESOLVED_DATATYPE, "unresolved-datatype", true)                                                      \
    X(UNRESOLVED_DIMENSION, "unresolved-dimension", true)                                                    \
    X(UNRESOLVED_NAME, "unresolved-name", true)                                                              \
    X(DUPLICATE, "duplicate", true)                                                                          \
    X(RECURSIVE_DATATYPE, "recursive-datatype", true)                                                        \
    X(INVALID_DATATYPE, "invalid-datatype", true)                                                            \
    X(DOUBTFUL_DATATYPE, "doubtful-datatype", false)                                                         \
    X(REPEATED, "repeated", false)                                                                           \
    X(OVERRULED, "overruled", false)                                                                         \
    X(UNRESOLVED_NOTE, "unresolved-note", false)                                                             \
    X(IGNORED, "ignored", false)

typedef enum {
#define WEFT_FOM_KIND_ENUMERATOR(name, word, is_error) WEFT_FOM_##name,
    WEFT_FOM_FINDING_KINDS(WEFT_FOM_KIND_ENUMERATOR)
#undef WEFT_FOM_KIND_ENUMERATOR
} weft_fom_finding_kind;

typedef struct {
    weft_fom_finding_kind kind;
    const char *message;
    const weft_fom_node *at;
    const weft_fom_node *other; /* the second place, if two are involved */
} weft_fom_finding;

/* All zero bytes make an empty list. It points into the modules. */
typedef struct {
    WEFT_VEC(weft_fom_finding) list;
    weft_arena arena;
} weft_fom_findings;

const char *weft_fom_finding_word(weft_fom_finding_kind kind);
bool weft_fom_finding_is_error(weft_fom_finding_kind kind);

/* With no list to add to, a conflict fails with InconsistentFDD, and all else passes. */
weft_status weft_fom_report(weft_fom_findings *findings, weft_fom_finding_kind kind, const weft_fom_node *at,
                            const weft_fom_node *other, const char *format, ...) WEFT_PRINTF(5);
void weft_fom_findings_free(weft_fom_findings *findings);

#endif
