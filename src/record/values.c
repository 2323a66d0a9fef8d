#include "record/values.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/error.h"

#define LARGEST_EXACT (((int64_t)1 << 53) - 1)

typedef struct {
    weft_values *values;
    json_t *root, *open[WEFT_CODEC_MAX_DEPTH];
    size_t depth;
} builder;

static bool is_open(iconv_t converter) { return (intptr_t)converter != -1; }

weft_status weft_values_open(weft_values *values, bool quote_large) {
    *values = (weft_values){quote_large, 0, iconv_open("UTF-8", "ASCII"), iconv_open("UTF-8", "UTF-16BE")};
    if (is_open(values->from_ascii) && is_open(values->from_utf16)) return WEFT_OK;
    weft_error_set_errno("cannot convert text to UTF-8");
    weft_values_close(values);
    return WEFT_E_SYSTEM_ERROR;
}

void weft_values_close(weft_values *values) {
    if (is_open(values->from_ascii)) iconv_close(values->from_ascii);
    if (is_open(values->from_utf16)) iconv_close(values->from_utf16);
}

json_t *weft_values_integer(const weft_values *values, int64_t number) {
    bool is_large = number > LARGEST_EXACT || number < -LARGEST_EXACT;
    return is_large && values->quote_large ? json_sprintf("%" PRId64, number) : json_integer(number);
}

int weft_digits_needed(double number) {
    char text[32];
    int digits = DBL_DIG;
    for (; digits < DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number) break;
    }
    return digits;
}

json_t *weft_values_real(weft_values *values, double number) {
    if (!isfinite(number)) return json_string(isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
    /* At 16 digits, a number that 15 fit may read back as its neighbour. */
    if (values->digits < DBL_DECIMAL_DIG)
        values->digits = weft_digits_needed(number) > DBL_DIG ? DBL_DECIMAL_DIG : DBL_DIG;
    return json_real(number);
}

/* The short decimal that stands for the same float: 0.1 rather than 0.10000000149011612. */
static double shortened(float number) {
    char text[32];
    for (int digits = FLT_DIG; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        double candidate = strtod(text, NULL);
        if ((float)candidate == number) return candidate;
    }
    return number;
}

json_t *weft_values_hex(weft_bytes bytes) {
    static const char digits[] = "0123456789abcdef";
    const uint8_t *data = bytes.data;
    char *text = malloc(2 * bytes.size + 3);
    if (!text) return NULL;
    char *at = stpcpy(text, "0x");
    for (size_t i = 0; i < bytes.size; i++) {
        *at++ = digits[data[i] >> 4];
        *at++ = digits[data[i] & 15];
    }
    json_t *hex = json_stringn_nocheck(text, (size_t)(at - text));
    free(text);
    return hex;
}

json_t *weft_values_name(const char *name) {
    if (!name) return json_null();
    json_t *text = json_string(name);
    return text ? text : weft_values_hex((weft_bytes){name, strlen(name)});
}

static weft_status convert(iconv_t converter, weft_bytes bytes, json_t **value) {
    size_t capacity = 2 * bytes.size + 1, room = capacity;
    char *text = malloc(capacity), *in = (char *)bytes.data, *out = text;
    if (!text) return weft_fail_memory();
    bool is_text = iconv(converter, &in, &bytes.size, &out, &room) == 0;
    if (is_text) *value = json_stringn(text, capacity - room);
    free(text);
    return is_text ? WEFT_OK : weft_fail(WEFT_E_COULD_NOT_DECODE, "the bytes are not text of their datatype");
}

static json_t *integer_of(const weft_values *values, const weft_token *token) {
    if (token->enumerator) return json_string(token->enumerator);
    if (token->kind == WEFT_TOKEN_UNSIGNED && token->u64 > INT64_MAX)
        return json_sprintf("%" PRIu64, token->u64);
    return weft_values_integer(values, token->i64);
}

static weft_status take_token(void *context, const weft_token *token) {
    builder *self = context;
    json_t *value = NULL;
    switch (token->kind) {
    case WEFT_TOKEN_END: self->depth--; return WEFT_OK;
    case WEFT_TOKEN_ARRAY: value = json_array(); break;
    case WEFT_TOKEN_RECORD: value = json_object(); break;
    case WEFT_TOKEN_SIGNED:
    case WEFT_TOKEN_UNSIGNED: value = integer_of(self->values, token); break;
    case WEFT_TOKEN_FLOAT:
        value = weft_values_real(
            self->values, token->layout->size == sizeof(float) ? shortened((float)token->f64) : token->f64);
        break;
    case WEFT_TOKEN_OCTETS: value = weft_values_hex(token->bytes); break;
    case WEFT_TOKEN_ASCII: WEFT_TRY(convert(self->values->from_ascii, token->bytes, &value)); break;
    case WEFT_TOKEN_UTF16BE: WEFT_TRY(convert(self->values->from_utf16, token->bytes, &value)); break;
    }
    if (!value) return weft_fail_memory();
    json_t *parent = self->depth ? self->open[self->depth - 1] : NULL;
    if (parent && token->name && json_object_get(parent, token->name)) {
        json_decref(value);
        return weft_fail(WEFT_E_COULD_NOT_DECODE, "two fields are named %s", token->name);
    }
    if (!parent)
        self->root = value;
    else if (token->name ? json_object_set_new(parent, token->name, value)
                         : json_array_append_new(parent, value))
        return weft_fail_memory();
    if (token->kind == WEFT_TOKEN_ARRAY || token->kind == WEFT_TOKEN_RECORD)
        self->open[self->depth++] = value;
    return WEFT_OK;
}

weft_status weft_values_decode(weft_values *values, const weft_layout *layout, weft_bytes bytes,
                               json_t **value) {
    builder self = {values};
    weft_status status = weft_codec_decode(layout, bytes, take_token, &self);
    if (status)
        json_decref(self.root);
    else
        *value = self.root ? self.root : json_null();
    return status;
}
