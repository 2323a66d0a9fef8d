/* Writing a recording out as CSV or as lines of JSON. */
#ifndef WEFT_RECORD_EXPORTER_H
#define WEFT_RECORD_EXPORTER_H

#include <stdio.h>

#include "record/reader.h"
#include "record/selection.h"

typedef struct {
    bool json;
    weft_class_filter classes;
    weft_names instances; /* none means all */
    weft_window window;
    void (*progress)(const char *activity, uint64_t done, uint64_t total);
} weft_export_options;

/* Fails if the options name a class or an instance that the recording lacks. */
weft_status weft_export_check(weft_reader *reader, const weft_export_options *options);
/* Counts the values that came out as hex because they could not be decoded. */
weft_status weft_export(weft_reader *reader, const weft_export_options *options, FILE *out,
                        uint64_t *undecoded_count);

#endif
