/* Writing CSV (RFC 4180) in which text stays text in a spreadsheet. */
#ifndef WEFT_RECORD_CSV_H
#define WEFT_RECORD_CSV_H

#include <stdio.h>

#include "record/values.h"

typedef struct {
    FILE *out;
    const weft_values *values;
    bool in_row, out_of_memory;
} weft_csv;

void weft_csv_text(weft_csv *csv, const char *text, size_t length);
/* NULL and null leave the cell empty, and an array or an object fills it as JSON. */
void weft_csv_cell(weft_csv *csv, const json_t *value);
void weft_csv_end_row(weft_csv *csv);

/* These two give one cell for each leaf of a layout: its heading, or its part of a value. A value that is not
 * of the layout's form, such as hex, goes into the first. */
void weft_csv_leaf_headings(weft_csv *csv, const weft_layout *layout, const char *name);
void weft_csv_leaves(weft_csv *csv, const weft_layout *layout, const json_t *value);

#endif
