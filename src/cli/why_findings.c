/* Looking twice, which tells a hold from a passing moment, and writing down what is found. */
#include <stdarg.h>
#include <string.h>

#include "base/clock.h"
#include "base/os/descriptor.h"
#include "cli/why_parts.h"

#define BETWEEN_LOOKS_NS (200 * WEFT_MILLISECOND)

void weft_say(weft_inquiry *inquiry, const char *format, ...) {
    char *words;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&words, format, arguments);
    va_end(arguments);
    if (length >= 0 && weft_vec_reserve(&inquiry->text, inquiry->text.count + (size_t)length + 1)) {
        memcpy(inquiry->text.items + inquiry->text.count, words, (size_t)length + 1);
        inquiry->text.count += (size_t)length;
    } else {
        inquiry->out_of_memory = true;
    }
    if (length >= 0) free(words);
}

/* Fifteen digits, so that "just after 5" reads as 5. */
weft_stamp_text weft_time_text(const weft_inquiry *inquiry, weft_stamp stamp) {
    weft_time_kind kind = inquiry->federation->facts.time_kind;
    weft_stamp_text out = weft_stamp_format(kind, stamp);
    if (kind == WEFT_TIME_FLOAT64)
        (void)snprintf(out.text, sizeof out.text, "%.15g",
                       stamp == 1 ? 0 : weft_stamp_to_time(kind, stamp).f64);
    return out;
}

void weft_conclude(weft_inquiry *inquiry, const char *subject, const char *about, const char *reason) {
    json_t *chain = json_array();
    const char *holder = NULL;
    WEFT_EACH (member, &inquiry->chain) {
        holder = (*member)->name;
        inquiry->out_of_memory |= json_array_append_new(chain, weft_json_text(holder)) != 0;
    }
    json_t *finding = json_pack("{s:o, s:s, s:o, s:s, s:o, s:o, s:o}", "federation",
                                weft_json_text(inquiry->federation->name), "subject", subject, "about",
                                weft_json_text(about), "reason", reason, "holder", weft_json_text(holder),
                                "chain", chain, "text", weft_json_text(inquiry->text.items));
    inquiry->out_of_memory |= json_array_append_new(inquiry->findings, finding) != 0;
    inquiry->text.count = inquiry->chain.count = 0;
}

static bool has_member(const weft_seen_federation *federation, const char *name) {
    WEFT_EACH (member, &federation->members)
        if (strcmp(member->name, name) == 0) return true;
    return false;
}

/* The only one, or the only one with the most of the two federates. */
static weft_status choose_federation(const weft_question *question, const weft_inspection *inspection,
                                     const char **name) {
    int best = -1;
    *name = NULL;
    WEFT_EACH (federation, &inspection->federations) {
        int found = has_member(federation, question->sender) + has_member(federation, question->receiver);
        if (found >= best) *name = found > best ? federation->name : NULL;
        best = WEFT_MAX(best, found);
    }
    if (*name) return WEFT_OK;
    return weft_fail(WEFT_E_INVALID_ARGUMENT,
                     best < 0 ? "there are no federations" : "there are several federations; name one");
}

static weft_status look(const weft_inspect_options *options, weft_inspection *inspection) {
    WEFT_TRY(weft_inspect(options, inspection));
    if (!options->federation || inspection->federations.count) return WEFT_OK;
    return weft_fail(WEFT_E_FEDERATION_EXECUTION_DOES_NOT_EXIST, "there is no federation \"%s\"",
                     options->federation);
}

static weft_status inquire(const weft_question *question, weft_inspection looks[2], weft_inquiry *inquiry) {
    weft_inspect_options options = {question->settings, question->federation};
    WEFT_TRY(look(&options, &looks[0]));
    if (question->sender) WEFT_TRY(choose_federation(question, &looks[0], &options.federation));
    options.detailed = question->sender;
    weft_await_readable(NULL, 0, BETWEEN_LOOKS_NS);
    WEFT_TRY(look(&options, &looks[1]));
    WEFT_EACH (federation, &looks[1].federations) {
        inquiry->federation = federation;
        inquiry->earlier = weft_inspected_federation(&looks[0], federation->name);
        if (question->sender)
            WEFT_TRY(weft_explain_delivery(inquiry, question));
        else
            weft_explain_holds(inquiry);
    }
    return inquiry->out_of_memory ? weft_fail_memory() : WEFT_OK;
}

weft_status weft_why(const weft_question *question, json_t *findings) {
    weft_inspection looks[2] = {0};
    weft_inquiry inquiry = {.findings = findings};
    weft_status status = inquire(question, looks, &inquiry);
    weft_vec_free(&inquiry.text);
    weft_vec_free(&inquiry.chain);
    weft_inspection_free(&looks[0]);
    weft_inspection_free(&looks[1]);
    return status;
}
