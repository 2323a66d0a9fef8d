/* The standard Management and Initialization Module, built in. */
#ifndef WEFT_FOM_MIM_H
#define WEFT_FOM_MIM_H

#include "fom/module.h"

/* The MIM of 2010, and what HLA 4's adds to its dimensions and datatypes. */
typedef enum {
    WEFT_FOM_MIM,
    WEFT_FOM_MIM_HLA4_DIMENSIONS,
    WEFT_FOM_MIM_HLA4_DATATYPES,
    WEFT_FOM_MIM_PART_COUNT
} weft_fom_mim_part;

/* The module is shared, and is never freed. */
weft_status weft_fom_mim(weft_fom_mim_part part, const weft_fom_module **module);

/* A row stands within the nearest one above it that is less deep. mim.c names each tag's columns. */
typedef struct {
    uint8_t depth, tag;
    const char *columns[4];
} weft_fom_mim_row;

/* Each ends with a row of zeros. */
extern const weft_fom_mim_row weft_fom_mim_classes[], weft_fom_mim_tables[], weft_fom_mim_hla4_dimensions[],
    weft_fom_mim_hla4_datatypes[];

#endif
