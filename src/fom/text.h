/* Words and numbers as object models spell them, whatever the program's locale. */
#ifndef WEFT_FOM_TEXT_H
#define WEFT_FOM_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "weft/types.h"

typedef struct {
    const char *start;
    size_t length;
} weft_fom_span;

#define WEFT_FOM_BLANKS " \t\r\n"

static inline bool weft_fom_is_blank(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

weft_fom_span weft_fom_trim(const char *start, size_t length);
/* Takes the next item, trimmed, off a list. False at its end. */
bool weft_fom_next_item(const char **list, const char *separators, weft_fom_span *item);
/* Takes "[first .. last]" apart. Some tools write it in parentheses. */
bool weft_fom_split_range(weft_fom_span text, weft_fom_span *first, weft_fom_span *last);

/* These two ignore the case of ASCII letters. */
bool weft_fom_span_is(weft_fom_span span, const char *word);
bool weft_fom_same_word(const char *a, const char *b);

bool weft_fom_parse_count(weft_fom_span text, uint64_t *count);
bool weft_fom_parse_whole(const char *text, uint64_t *count);
/* "[2..5)", or "[2)" or "2" for one point. */
bool weft_fom_parse_range(const char *text, weft_range *range);
/* Accepts finite decimal numbers only. */
bool weft_fom_parse_real(const char *text, double *real);

/* Finds the name that a misspelt one most likely means. Set `wanted`, then offer the candidates. */
typedef struct {
    const char *wanted, *nearest;
    size_t distance;
} weft_fom_guess;

void weft_fom_offer(weft_fom_guess *guess, const char *candidate);

/* Ends a message with the guess, if there is one. */
#define WEFT_FOM_GUESS_FORMAT "%s%s%s"
#define WEFT_FOM_GUESS_ARGUMENTS(guess)                                                                      \
    (guess).nearest ? "; did you mean \"" : "", (guess).nearest ? (guess).nearest : "",                      \
        (guess).nearest ? "\"?" : ""

#endif
