/* Two looks at the federations, as figures and rates. */
#include "cli/top.h"
#include "node/inspect.h"

struct weft_top {
    weft_inspect_options options;
    weft_inspection earlier;
};

weft_top *weft_top_new(const char *settings, const char *federation) {
    weft_top *top = malloc(sizeof *top);
    if (top) *top = (weft_top){{settings, federation}};
    return top;
}

void weft_top_free(weft_top *top) {
    if (top) weft_inspection_free(&top->earlier);
    free(top);
}

static json_t *time_if(bool defined, const weft_seen_federation *federation, weft_stamp stamp) {
    return defined && stamp != WEFT_NEVER
               ? weft_json_time(weft_stamp_to_time(federation->facts.time_kind, stamp))
               : json_null();
}

static const char *state_of(const weft_seen_member *member) {
    const weft_rti_status *status = &member->status;
    if (!member->answered_ns) return "not answering";
    if (status->blocked_on) return "blocked";
    if (status->regulation == WEFT_ASKING_CAPS || status->regulation == WEFT_TAKING_PLACE ||
        status->constraint == WEFT_CONSTRAINT_PENDING)
        return "enabling";
    return status->advancing ? "advancing" : "granted";
}

static const char *phase_of(const weft_seen_federation *federation, const weft_seen_member *member) {
    static const char *const saving[] = {NULL, "instructed", "saving", "saved"};
    static const char *const restoring[] = {NULL, "instructed", "restoring", "restored"};
    if (member->facts.ready_to_save) return "ready";
    return (federation->facts.stage == WEFT_RESTORING ? restoring : saving)[member->facts.phase];
}

/* A restore may set the totals back. */
static json_t *flow_of(uint64_t total, uint64_t total_before, double seconds) {
    json_t *rate = seconds > 0 && total >= total_before ? json_real((double)(total - total_before) / seconds)
                                                        : json_null();
    return json_pack("{s:I, s:o}", "total", (json_int_t)total, "per_second", rate);
}

static json_t *queue_of(const weft_rti_status *status, bool ordered) {
    return json_pack("{s:I, s:I}", "messages", (json_int_t)status->queued[ordered], "bytes",
                     (json_int_t)status->queued_bytes[ordered]);
}

static json_t *answer_of(const weft_seen_federation *federation, const weft_seen_member *member,
                         const weft_seen_member *before) {
    const weft_rti_status *now = &member->status, *then = before ? &before->status : now;
    double seconds = before ? (double)(member->answered_ns - before->answered_ns) / 1e9 : 0;
    const weft_seen_member *awaited = weft_inspected_member(
        federation, now->blocked_on || !member->laggard_count ? now->blocked_on : member->laggards[0].member);
    /* clang-format off */
    return json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:{s:i, s:i, s:i}}",
        "host", weft_json_text(member->host),
        "time", time_if(true, federation, now->now),
        "lookahead", time_if(now->regulation, federation, now->lookahead),
        "galt", time_if(true, federation, now->galt),
        "requested", time_if(now->advancing, federation, now->requested),
        "waits_for", weft_json_text(awaited ? awaited->name : NULL),
        "updates_sent", flow_of(now->sent[WEFT_OBJECTS], then->sent[WEFT_OBJECTS], seconds),
        "updates_received", flow_of(now->received[WEFT_OBJECTS], then->received[WEFT_OBJECTS], seconds),
        "interactions_sent", flow_of(now->sent[WEFT_INTERACTIONS], then->sent[WEFT_INTERACTIONS], seconds),
        "interactions_received",
            flow_of(now->received[WEFT_INTERACTIONS], then->received[WEFT_INTERACTIONS], seconds),
        "receive_order_queue", queue_of(now, false),
        "time_stamp_queue", queue_of(now, true),
        "links", "shm", now->links[WEFT_BY_MEMORY], "tcp", now->links[WEFT_BY_TCP],
            "relay", now->links[WEFT_BY_COORDINATOR]);
    /* clang-format on */
}

static json_t *federate_of(const weft_seen_federation *federation, const weft_seen_member *member,
                           const weft_seen_federation *earlier) {
    const weft_member_facts *facts = &member->facts;
    json_t *federate =
        json_pack("{s:o, s:o, s:I, s:s, s:b, s:b, s:I, s:s?}", "name", weft_json_text(member->name), "type",
                  weft_json_text(member->type), "handle", (json_int_t)facts->id, "state", state_of(member),
                  "regulating", facts->regulating, "constrained", facts->constrained, "owned_instances",
                  (json_int_t)facts->owned_instances, "save_phase", phase_of(federation, member));
    if (!member->answered_ns ||
        !json_object_update_new(federate,
                                answer_of(federation, member, weft_inspected_before(earlier, member))))
        return federate;
    json_decref(federate);
    return NULL;
}

static json_t *save_of(const weft_seen_federation *federation) {
    static const char *const stages[] = {NULL, "pending", "saving", "writing", "restoring"};
    if (!federation->facts.stage) return json_null();
    return json_pack("{s:o, s:s, s:o}", "label", weft_json_text(federation->save_label), "stage",
                     stages[federation->facts.stage], "time",
                     time_if(true, federation, federation->facts.save_stamp));
}

static json_t *federation_of(const weft_seen_federation *federation, const weft_seen_federation *earlier) {
    json_t *federates = json_array(), *points = json_array();
    int failed = 0;
    WEFT_EACH (member, &federation->members)
        failed |= json_array_append_new(federates, federate_of(federation, member, earlier));
    WEFT_EACH (point, &federation->points)
        failed |= json_array_append_new(points, weft_json_text(point->label));
    json_t *report = json_pack("{s:o, s:s, s:I, s:o, s:o, s:o}", "name", weft_json_text(federation->name),
                               "time_kind", weft_time_kind_name(federation->facts.time_kind), "instances",
                               (json_int_t)federation->facts.instances, "synchronization_points", points,
                               "save", save_of(federation), "federates", federates);
    if (!failed) return report;
    json_decref(report);
    return NULL;
}

static weft_status report_on(const weft_top *top, const weft_inspection *latest, json_t **report) {
    json_t *federations = json_array();
    int failed = 0;
    WEFT_EACH (federation, &latest->federations)
        failed |= json_array_append_new(
            federations,
            federation_of(federation, weft_inspected_federation(&top->earlier, federation->name)));
    *report = json_pack("{s:o}", "federations", federations);
    return failed || !*report ? weft_fail_memory() : WEFT_OK;
}

weft_status weft_top_look(weft_top *top, json_t **report) {
    weft_inspection latest = {0};
    weft_status status = weft_inspect(&top->options, &latest);
    if (!status) status = report_on(top, &latest, report);
    weft_inspection_free(&top->earlier);
    top->earlier = latest;
    return status;
}
