/* The steps from bytes to a module. Each leaves its failure in module->status. */
#ifndef WEFT_FOM_READERS_H
#define WEFT_FOM_READERS_H

#include "fom/module.h"

void weft_fom_read_fed(weft_fom_module *module, const char *bytes, size_t size);
void weft_fom_read_xml(weft_fom_module *module, const char *bytes, size_t size);
/* Gives every edition the same shape and spelling, and refuses values that an RTI could not act on. */
void weft_fom_normalize(weft_fom_module *module);

#endif
