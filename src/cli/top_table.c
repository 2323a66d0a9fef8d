/* A report as a table for each federation. On a narrow page, the columns that say least go first. */
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include "base/error.h"
#include "base/vec.h"
#include "cli/top.h"

enum { CELL_BYTES = 128, WIDEST_CELL = 24, GAP = 2 };

typedef struct {
    char text[CELL_BYTES];
} cell;

WEFT_PRINTF(1) static cell formatted(const char *format, ...) {
    cell made;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

static const cell nothing = {"-"};

static cell plain(const json_t *federate, const char *key) {
    const json_t *value = json_object_get(federate, key);
    if (json_is_string(value)) return formatted("%s", json_string_value(value));
    if (json_is_integer(value)) return formatted("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    return json_is_real(value) ? formatted("%.15g", json_real_value(value)) : nothing;
}

static cell scaled(double amount) {
    const char *prefix = " kMGT";
    for (; amount >= 999.5 && prefix[1]; prefix++) amount /= 1000;
    return formatted("%.3g%.*s", amount, *prefix != ' ', prefix);
}

static cell rate(const json_t *federate, const char *key) {
    const json_t *value = json_object_get(json_object_get(federate, key), "per_second");
    return json_is_real(value) ? scaled(json_real_value(value)) : nothing;
}

static cell queue(const json_t *federate, const char *key) {
    const json_t *value = json_object_get(federate, key);
    double messages = json_number_value(json_object_get(value, "messages"));
    if (!messages) return value ? formatted("0") : nothing;
    return formatted("%s/%sB", scaled(messages).text,
                     scaled(json_number_value(json_object_get(value, "bytes"))).text);
}

static cell roles(const json_t *federate, const char *key) {
    bool regulating = json_is_true(json_object_get(federate, key));
    bool constrained = json_is_true(json_object_get(federate, "constrained"));
    return regulating || constrained ? formatted("%s%s", regulating ? "R" : "", constrained ? "C" : "")
                                     : nothing;
}

static cell state(const json_t *federate, const char *key) {
    cell word = plain(federate, key);
    return strcmp(word.text, "advancing") ? word : formatted("to %s", plain(federate, "requested").text);
}

static cell links(const json_t *federate, const char *key) {
    cell kinds = {""};
    const char *kind;
    const json_t *count;
    json_object_foreach(json_object_get(federate, key), kind, count) {
        if (json_integer_value(count)) kinds = formatted("%s%s%s", kinds.text, *kinds.text ? "+" : "", kind);
    }
    return *kinds.text ? kinds : nothing;
}

static const struct {
    const char *title, *key;
    cell (*show)(const json_t *federate, const char *key);
    unsigned rank; /* the lower, the longer it stays */
    bool is_number;
} columns[] = {
    {"FEDERATE", "name", plain, 0},
    {"TYPE", "type", plain, 16},
    {"HOST", "host", plain, 15},
    {"ROLE", "regulating", roles, 8},
    {"TIME", "time", plain, 2, true},
    {"LOOK", "lookahead", plain, 13, true},
    {"GALT", "galt", plain, 11, true},
    {"STATE", "state", state, 1},
    {"WAITS FOR", "waits_for", plain, 7},
    {"UPD>", "updates_sent", rate, 3, true},
    {"UPD<", "updates_received", rate, 4, true},
    {"INT>", "interactions_sent", rate, 9, true},
    {"INT<", "interactions_received", rate, 10, true},
    {"RO QUEUE", "receive_order_queue", queue, 5, true},
    {"TSO QUEUE", "time_stamp_queue", queue, 6, true},
    {"OWNS", "owned_instances", plain, 12, true},
    {"LINKS", "links", links, 14},
    {"SAVE", "save_phase", plain, 17},
};

enum { COLUMNS = WEFT_COUNT_OF(columns), SAVE_COLUMN = COLUMNS - 1 };

/* With no federate, the title. */
static cell cell_of(const json_t *federate, size_t column) {
    return federate ? columns[column].show(federate, columns[column].key)
                    : formatted("%s", columns[column].title);
}

static size_t width_of(const json_t *federates, size_t column) {
    size_t width = strlen(columns[column].title);
    for (size_t i = 0; i < json_array_size(federates); i++) {
        size_t needed = weft_put_text(NULL, cell_of(json_array_get(federates, i), column).text, SIZE_MAX);
        width = WEFT_MAX(width, needed);
    }
    return width;
}

/* A column that does not fit gets no width. */
static void fit(const json_t *federation, size_t room, size_t widths[COLUMNS]) {
    const json_t *federates = json_object_get(federation, "federates");
    bool saving = json_is_object(json_object_get(federation, "save")), is_limited = room != SIZE_MAX;
    for (unsigned rank = 0; rank < COLUMNS; rank++)
        for (size_t i = 0; i < COLUMNS; i++) {
            if ((saving && i == SAVE_COLUMN ? 1 : columns[i].rank) != rank) continue;
            size_t width = width_of(federates, i), gap = rank ? GAP : 0;
            if (is_limited && !columns[i].is_number) width = WEFT_MIN(width, WIDEST_CELL);
            if (!rank) width = WEFT_MIN(width, room);
            widths[i] = gap + width <= room ? width : 0;
            if (widths[i]) room -= gap + width;
        }
}

static bool begin_line(weft_page *page) {
    if (!page->rows) return false;
    if (page->is_live) fputs("\033[K", stdout);
    return true;
}

/* A newline on a screen's last row would scroll it. */
static void end_line(weft_page *page) {
    if (--page->rows) putchar('\n');
}

void weft_top_draw_line(weft_page *page, const char *text) {
    if (!begin_line(page)) return;
    weft_put_text(stdout, text, page->columns);
    end_line(page);
}

static void draw_row(weft_page *page, const json_t *federate, const size_t widths[COLUMNS]) {
    if (!begin_line(page)) return;
    bool stands_out = page->is_live && !federate;
    if (stands_out) fputs("\033[7m", stdout);
    size_t owed = 0;
    for (size_t i = 0; i < COLUMNS; i++) {
        if (!widths[i]) continue;
        cell shown = cell_of(federate, i);
        size_t spare = widths[i] - weft_put_text(NULL, shown.text, widths[i]);
        printf("%*s", (int)(owed + (columns[i].is_number ? spare : 0)), "");
        weft_put_text(stdout, shown.text, widths[i]);
        owed = GAP + (columns[i].is_number ? 0 : spare);
    }
    if (stands_out) fputs("\033[m", stdout);
    end_line(page);
}

static cell counted(size_t count, const char *what) {
    return formatted("%zu %s%s", count, what, count == 1 ? "" : "s");
}

static void draw_heading(weft_page *page, const json_t *federation) {
    const json_t *save = json_object_get(federation, "save");
    size_t points = json_array_size(json_object_get(federation, "synchronization_points"));
    char line[8 * CELL_BYTES];
    (void)snprintf(
        line, sizeof line, "%s: %s, %s%s%s%s", plain(federation, "name").text,
        counted(json_array_size(json_object_get(federation, "federates")), "federate").text,
        counted((size_t)json_integer_value(json_object_get(federation, "instances")), "instance").text,
        points ? ", " : "", points ? counted(points, "open synchronization point").text : "",
        json_is_object(save)
            ? formatted(", save \"%.64s\" %s", plain(save, "label").text, plain(save, "stage").text).text
            : "");
    weft_top_draw_line(page, line);
}

static size_t rows_of(const json_t *federation) {
    size_t federates = json_array_size(json_object_get(federation, "federates"));
    return 1 + !!federates + federates;
}

static void draw_federation(weft_page *page, const json_t *federation) {
    const json_t *federates = json_object_get(federation, "federates");
    size_t widths[COLUMNS] = {0}, count = json_array_size(federates);
    draw_heading(page, federation);
    fit(federation, page->columns, widths);
    if (count) draw_row(page, NULL, widths);
    for (size_t i = 0; i < count; i++) draw_row(page, json_array_get(federates, i), widths);
}

void weft_top_draw(const json_t *report, weft_page page) {
    const json_t *federations = json_object_get(report, "federations");
    size_t count = json_array_size(federations), needed = 0, room = page.rows;
    if (!count) weft_top_draw_line(&page, "There are no federations.");
    for (size_t i = 0; i < count; i++) needed += !!i + rows_of(json_array_get(federations, i));
    if (needed > room) page.rows--;
    for (size_t i = 0; i < count; i++) {
        if (i) weft_top_draw_line(&page, "");
        draw_federation(&page, json_array_get(federations, i));
    }
    if (needed <= room) return;
    if (room > 1) putchar('\n');
    page.rows = 1;
    weft_top_draw_line(&page, formatted("%zu more lines; --once prints them all", needed - room + 1).text);
}
