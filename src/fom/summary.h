/* How much modules declare. Nothing is inherited, or added from the MIM. */
#ifndef WEFT_FOM_SUMMARY_H
#define WEFT_FOM_SUMMARY_H

#include "fom/fom.h"

typedef struct {
    const char *format; /* "hla13-fed", "1516-2000", "1516-2010", "1516-2025" or "mixed" */
    size_t object_classes, attributes, interaction_classes, parameters, dimensions, datatypes;
    size_t extended_classes;     /* those to which modules give differing lists of members */
    size_t unresolved_datatypes; /* names that members use, but neither the modules nor the MIM define */
} weft_fom_summary;

/* Counts one module's declarations, or the union of several by name, whether or not they would merge. */
weft_status weft_fom_summarize(const weft_fom_module *const *modules, size_t count,
                               weft_fom_summary *summary);

#endif
