/* The parts of `weft top`. A report is what --json prints, and the table is drawn from it. */
#ifndef WEFT_CLI_TOP_H
#define WEFT_CLI_TOP_H

#include "cli/inspect_text.h"

typedef struct weft_top weft_top;

/* ---- top_report.c ---- */

/* With no federation, it watches them all. NULL when memory ran out. */
weft_top *weft_top_new(const char *settings, const char *federation);
void weft_top_free(weft_top *top);
/* Rates are since the look before. */
weft_status weft_top_look(weft_top *top, json_t **report);

/* ---- top_table.c ---- */

typedef struct {
    size_t columns, rows; /* SIZE_MAX for no limit */
    bool is_live;         /* so each line clears what stood there */
} weft_page;

void weft_top_draw(const json_t *report, weft_page page);
/* Takes a row from the page, if one is left. */
void weft_top_draw_line(weft_page *page, const char *text);

#endif
