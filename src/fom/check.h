/* Everything in a list of modules that their modeller would want to know. */
#ifndef WEFT_FOM_CHECK_H
#define WEFT_FOM_CHECK_H

#include "fom/findings.h"

/* Adds to the findings, in the order of the modules and their lines. Fails only for want of memory. */
weft_status weft_fom_check(const weft_fom_module *const *modules, size_t count, weft_fom_findings *findings);
/* The part of that which judges the merged datatypes. */
weft_status weft_fom_check_datatypes(const weft_fom *fom, weft_fom_findings *findings);

#endif
