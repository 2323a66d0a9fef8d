#include "record/csv.h"

#include <string.h>

/* Past these, what is left of a value stays whole in one cell. */
enum { MOST_SPREAD_ELEMENTS = 16, MOST_SPREAD_DEPTH = 12, MOST_SPREAD_PARTS = 2048 };

static void begin_cell(weft_csv *csv) {
    if (csv->in_row) putc_unlocked(',', csv->out);
    csv->in_row = true;
}

static bool is_among(char c, const char *set) { return c && strchr(set, c); }

/* A text that starts with an apostrophe gets another, so that taking one off always gives the text back. */
static bool needs_apostrophe(const char *text, size_t length) {
    size_t at = 0;
    while (at < length && (text[at] == ' ' || !text[at])) at++;
    return at < length && is_among(text[at], "=+-@\t\r\n'");
}

void weft_csv_text(weft_csv *csv, const char *text, size_t length) {
    bool quoted = !length;
    for (size_t i = 0; i < length && !quoted; i++) quoted = is_among(text[i], ",;\"\t\r\n");
    begin_cell(csv);
    if (quoted) putc_unlocked('"', csv->out);
    if (needs_apostrophe(text, length)) putc_unlocked('\'', csv->out);
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '"') putc_unlocked('"', csv->out);
        putc_unlocked(text[i], csv->out);
    }
    if (quoted) putc_unlocked('"', csv->out);
}

void weft_csv_cell(weft_csv *csv, const json_t *value) {
    if (json_is_string(value)) {
        weft_csv_text(csv, json_string_value(value), json_string_length(value));
    } else if (json_is_array(value) || json_is_object(value)) {
        char *text = json_dumps(value, weft_values_dump_flags(csv->values));
        csv->out_of_memory |= !text;
        if (text) weft_csv_text(csv, text, strlen(text));
        free(text);
    } else {
        begin_cell(csv);
        double real = json_real_value(value);
        if (json_is_integer(value)) fprintf(csv->out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        if (json_is_real(value)) fprintf(csv->out, "%.*g", weft_digits_needed(real), real);
        if (json_is_true(value)) fputs("true", csv->out);
    }
}

void weft_csv_end_row(weft_csv *csv) {
    fputs("\r\n", csv->out);
    csv->in_row = false;
}

/* Headings and rows take the same walk, so they cannot disagree. */
typedef struct {
    weft_csv *csv;
    const json_t *misfit; /* waits for the first cell */
    const weft_layout *ancestors[MOST_SPREAD_DEPTH];
    size_t depth, parts;
} walk;

static bool spreads(const walk *self, const weft_layout *layout) {
    if (self->depth == MOST_SPREAD_DEPTH || self->parts > MOST_SPREAD_PARTS) return false;
    for (size_t i = 0; i < self->depth; i++)
        if (self->ancestors[i] == layout) return false;
    if (layout->shape == WEFT_SHAPE_ARRAY)
        return !weft_layout_is_string(layout) && layout->extent.least == layout->extent.most &&
               layout->extent.most >= 1 && layout->extent.most <= MOST_SPREAD_ELEMENTS;
    return layout->shape == WEFT_SHAPE_VARIANT || (layout->shape == WEFT_SHAPE_RECORD && layout->part_count);
}

static void visit(walk *self, const weft_layout *layout, const json_t *value, const char *heading);

static void visit_part(walk *self, const weft_layout *layout, const json_t *value, const char *heading,
                       const char *name) {
    if (!layout || layout->shape == WEFT_SHAPE_PADDING) return;
    char *longer = NULL;
    if (heading && asprintf(&longer, "%s.%s", heading, name) < 0) {
        self->csv->out_of_memory = true;
        return;
    }
    self->parts++;
    visit(self, layout, value, longer);
    free(longer);
}

static void visit(walk *self, const weft_layout *layout, const json_t *value, const char *heading) {
    if (!spreads(self, layout)) {
        if (heading)
            weft_csv_text(self->csv, heading, strlen(heading));
        else
            weft_csv_cell(self->csv, value ? value : self->misfit);
        self->misfit = NULL;
        return;
    }
    self->ancestors[self->depth++] = layout;
    for (unsigned i = 0; layout->shape == WEFT_SHAPE_ARRAY && i < layout->extent.most; i++) {
        char index[12] = "";
        if (heading) snprintf(index, sizeof index, "%u", i);
        visit_part(self, layout->base, json_array_get(value, i), heading, index);
    }
    if (layout->shape == WEFT_SHAPE_VARIANT)
        visit_part(self, layout->base, json_object_get(value, layout->discriminant), heading,
                   layout->discriminant);
    for (size_t i = 0; i < layout->part_count; i++) {
        const weft_layout_part *part = &layout->parts[i];
        visit_part(self, part->layout, json_object_get(value, part->name), heading, part->name);
    }
    if (layout->shape == WEFT_SHAPE_VARIANT && layout->framing == WEFT_FRAMING_LENGTH)
        visit_part(self, layout->base, json_object_get(value, WEFT_UNKNOWN_ALTERNATIVE), heading,
                   WEFT_UNKNOWN_ALTERNATIVE);
    self->depth--;
}

void weft_csv_leaf_headings(weft_csv *csv, const weft_layout *layout, const char *name) {
    visit(&(walk){csv}, layout, NULL, name);
}

void weft_csv_leaves(weft_csv *csv, const weft_layout *layout, const json_t *value) {
    visit(&(walk){csv, json_is_string(value) ? value : NULL}, layout, value, NULL);
}
