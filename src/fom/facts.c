/* Whether two modules say the same thing, however they spell it. */
#include <stdio.h>

#include "fom/model.h"

static bool same_but_for_blanks(const char *a, const char *b) {
    for (;; a++, b++) {
        while (weft_fom_is_blank(*a)) a++;
        while (weft_fom_is_blank(*b)) b++;
        if (*a != *b || !*a) return *a == *b;
    }
}

static bool same_text(const weft_fom_node *a, const weft_fom_node *b) {
    if (!a->text || !b->text) return a->text == b->text;
    if (strcmp(a->text, b->text) == 0) return true;
    uint64_t a_count, b_count;
    double a_real, b_real;
    if (a->tag == TAG_rate)
        return weft_fom_parse_real(a->text, &a_real) && weft_fom_parse_real(b->text, &b_real) &&
               a_real == b_real;
    if (a->tag == TAG_cardinality) return same_but_for_blanks(a->text, b->text);
    return weft_fom_parse_whole(a->text, &a_count) && weft_fom_parse_whole(b->text, &b_count) &&
           a_count == b_count;
}

/* An enumerator may have several values. */
static bool same_texts(const weft_fom_node *a, const weft_fom_node *b) {
    if (a->tag != TAG_value) return same_text(a, b);
    for (; a && b && same_text(a, b); a = weft_fom_seek(a->next, TAG_value))
        b = weft_fom_seek(b->next, TAG_value);
    return !a && !b;
}

/* The dimensions come first in their list. */
static bool is_dimension(const weft_fom_node *node) { return node && node->tag == TAG_dimension; }

static weft_status lists_all_of(const weft_fom_node *list, const weft_fom_node *other, bool *all) {
    weft_name_map names = {0};
    bool fits = true;
    for (weft_fom_node *item = list->first_child; is_dimension(item) && fits; item = item->next)
        fits = weft_name_map_get(&names, item->text) || weft_name_map_add(&names, item);
    for (const weft_fom_node *item = other->first_child; is_dimension(item) && *all; item = item->next)
        *all = weft_name_map_get(&names, item->text);
    weft_name_map_free(&names);
    return fits ? WEFT_OK : weft_fail_memory();
}

weft_status weft_fom_same_fact(const weft_fom_node *a, const weft_fom_node *b, bool *same) {
    if (a->tag != TAG_dimensions) {
        *same = same_texts(a, b);
        return WEFT_OK;
    }
    /* Lengths first, so that a short list never pays for a long one. */
    const weft_fom_node *in_a = a->first_child, *in_b = b->first_child;
    for (; is_dimension(in_a) && is_dimension(in_b); in_a = in_a->next) in_b = in_b->next;
    *same = !is_dimension(in_a) && !is_dimension(in_b);
    if (*same) WEFT_TRY(lists_all_of(a, b, same));
    return *same ? lists_all_of(b, a, same) : WEFT_OK;
}

bool weft_fom_same_datatype(const weft_fom_node *a, const weft_fom_node *b) {
    const weft_fom_rule *rule = &weft_fom_rules[a->tag];
    if (a->tag != b->tag || strcmp(weft_fom_key(a), weft_fom_key(b)) != 0) return false;
    for (size_t i = 0; i < WEFT_FOM_MAX_FACTS && rule->facts[i]; i++) {
        const weft_fom_node *in_a = weft_fom_child(a, rule->facts[i]),
                            *in_b = weft_fom_child(b, rule->facts[i]);
        if (in_a && in_b && weft_fom_is_given(in_a) && weft_fom_is_given(in_b) && !same_texts(in_a, in_b))
            return false;
    }
    if (!rule->part) return true;
    a = weft_fom_child(a, rule->part);
    b = weft_fom_child(b, rule->part);
    for (; a && b && weft_fom_same_datatype(a, b); a = weft_fom_seek(a->next, rule->part))
        b = weft_fom_seek(b->next, rule->part);
    return !a && !b;
}

weft_fom_phrase weft_fom_fact_phrase(const weft_fom_node *property) {
    weft_fom_phrase phrase = {""};
    const weft_fom_node *item =
        property->tag == TAG_dimensions ? weft_fom_child(property, TAG_dimension) : property;
    for (size_t length = 0; item && length + 1 < sizeof phrase.text; length = strlen(phrase.text)) {
        (void)snprintf(phrase.text + length, sizeof phrase.text - length, "%s%.200s", length ? ", " : "",
                       item->text ? item->text : "");
        item = weft_fom_seek(item->next, item->tag);
    }
    return phrase;
}
