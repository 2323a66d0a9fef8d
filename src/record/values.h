/* Decoded values as JSON, with nothing lost. */
#ifndef WEFT_RECORD_VALUES_H
#define WEFT_RECORD_VALUES_H

#include <iconv.h>
#include <jansson.h>

#include "fom/codec.h"

typedef struct {
    /* Write integers past 2^53 as strings, since most readers of JSON round them. */
    bool quote_large;
    /* How many digits the reals that were made since this was last zeroed need. */
    int digits;
    iconv_t from_ascii, from_utf16;
} weft_values;

weft_status weft_values_open(weft_values *values, bool quote_large);
void weft_values_close(weft_values *values);

/* Fails with CouldNotDecode if the bytes do not fit the layout. */
weft_status weft_values_decode(weft_values *values, const weft_layout *layout, weft_bytes bytes,
                               json_t **value);

/* These return NULL when memory ran out. */
json_t *weft_values_integer(const weft_values *values, int64_t number);
json_t *weft_values_real(weft_values *values, double number);
/* As "0x" and two digits a byte. */
json_t *weft_values_hex(weft_bytes bytes);
/* Null for NULL, and hex for what is not UTF-8. */
json_t *weft_values_name(const char *name);

/* The fewest significant digits, from 15 up, with which the number reads back the same. */
int weft_digits_needed(double number);

static inline size_t weft_values_dump_flags(const weft_values *values) {
    return JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(values->digits);
}

#endif
