/* What the RTI tells a federate unasked as declarations, regions and owners change: discoveries, scope and
 * relevance, and the switches that govern them. */
#include "rti/internal.h"

/* ---- Classes ---- */

void weft_review_relevance(weft_lrc *lrc, weft_tree tree, uint32_t class_id) {
    static const uint8_t events[2][2] = {{WEFT_EVENT_STOP_REGISTRATION, WEFT_EVENT_START_REGISTRATION},
                                         {WEFT_EVENT_INTERACTIONS_OFF, WEFT_EVENT_INTERACTIONS_ON}};
    if (tree == WEFT_DIRECTED ||
        !weft_lrc_switch(lrc, tree == WEFT_OBJECTS ? WEFT_SWITCH_OBJECT_CLASS_RELEVANCE
                                                   : WEFT_SWITCH_INTERACTION_RELEVANCE))
        return;
    weft_set *advised = &lrc->in.relevant[tree];
    for (uint32_t id = class_id; id;
         id = weft_next_class_below(weft_replica_tree(lrc->in.replica, tree), class_id, id)) {
        const weft_audience *audience =
            weft_publishes(lrc, tree, id) ? weft_audience_of(lrc, tree, id) : NULL;
        bool relevant =
            audience && weft_set_meets(&audience->active, &weft_view(lrc, tree, id)->own->published);
        if (relevant == weft_set_has(advised, id)) continue;
        weft_lrc_allocated(lrc, weft_set_put(advised, id, relevant));
        if (audience) weft_notify(lrc, (weft_note){.kind = events[tree][relevant], .subject = id});
    }
}

/* ---- Instances ---- */

/* Leaves in the first scratch set what `now` adds, having told of what it takes away. */
static weft_set *advise_losses(weft_lrc *lrc, const weft_known *known, weft_set *advised, const weft_set *now,
                               weft_event_kind lost) {
    weft_set *gained = &lrc->work[0];
    weft_lrc_allocated(lrc, weft_set_copy(gained, now));
    weft_set_subtract(gained, advised);
    weft_set_subtract(advised, now);
    weft_notify_about(lrc, (weft_note){.kind = lost, .number = known->id}, advised);
    weft_lrc_allocated(lrc, weft_set_copy(advised, now));
    return gained;
}

static void advise_scope(weft_lrc *lrc, weft_known *known, const weft_set *scope) {
    if ((!known->extras && weft_set_empty(scope)) || !weft_known_extras_of(lrc, known)) return;
    const weft_set *gained =
        advise_losses(lrc, known, &known->extras->in_scope, scope, WEFT_EVENT_OUT_OF_SCOPE);
    weft_notify_about(lrc, (weft_note){.kind = WEFT_EVENT_IN_SCOPE, .number = known->id}, gained);
}

/* The highest that any active subscriber asks for, or NULL if one wants every update. */
static const char *highest_rate(const weft_lrc *lrc, const weft_audience *audience, uint32_t class_id,
                                uint32_t attribute) {
    const weft_interest *highest = NULL;
    WEFT_EACH (listener, &audience->listeners)
        for (uint32_t id = class_id; id; id = lrc->in.replica->fom->objects.classes[id].parent) {
            const weft_declaration *theirs =
                weft_member_declaration(listener->peer->member, WEFT_OBJECTS, id);
            if (!theirs || !weft_set_has(&theirs->active, attribute)) continue;
            const weft_interest *interest = weft_declaration_interest(theirs, attribute);
            if (!interest || interest->hertz <= 0) return NULL;
            if (!highest || interest->hertz > highest->hertz) highest = interest;
        }
    return highest ? highest->rate : NULL;
}

static bool same_rate(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

static void advise_relevance(weft_lrc *lrc, weft_known *known, const weft_object *object) {
    const weft_audience *audience = weft_audience_of(lrc, WEFT_OBJECTS, object->class_id);
    if (!weft_lrc_allocated(lrc, audience) || !weft_known_extras_of(lrc, known)) return;
    weft_set *gained = advise_losses(lrc, known, &known->extras->relevant,
                                     weft_match_relevance(lrc, object, audience), WEFT_EVENT_UPDATES_OFF);
    if (!audience->has_rates)
        weft_notify_about(lrc, (weft_note){.kind = WEFT_EVENT_UPDATES_ON, .number = known->id}, gained);
    for (weft_set *group = &lrc->work[1]; audience->has_rates && !lrc->fault && !weft_set_empty(gained);
         weft_set_subtract(gained, group)) {
        const char *rate = highest_rate(lrc, audience, object->class_id, weft_set_next(gained, 0));
        weft_set_clear(group);
        WEFT_EACH_BIT (id, gained)
            if (same_rate(rate, highest_rate(lrc, audience, object->class_id, id)))
                weft_lrc_allocated(lrc, weft_set_add(group, id));
        weft_notify_about(lrc, (weft_note){.kind = WEFT_EVENT_UPDATES_ON, .number = known->id, .text = rate},
                          group);
    }
}

/* [6.1] An instance is discovered, as the nearest subscribed class, once an attribute of it is in scope
 * there. */
static void discover(weft_lrc *lrc, const weft_object *object) {
    uint32_t as_class = weft_nearest_subscribed(lrc, WEFT_OBJECTS, object->class_id);
    if (!as_class || weft_map_get(&lrc->in.known, object->id) || weft_map_get(&lrc->in.doomed, object->id))
        return;
    const weft_set *scope = weft_match_scope(lrc, object, as_class);
    weft_known *known =
        weft_set_empty(scope)
            ? NULL
            : weft_known_add(lrc, object->id, object->name ? object->name->text : NULL, as_class);
    if (!known) return;
    weft_notify(lrc, (weft_note){.kind = WEFT_EVENT_DISCOVER, .number = object->id, .name = known->name});
    if (weft_lrc_switch(lrc, WEFT_SWITCH_ATTRIBUTE_SCOPE)) advise_scope(lrc, known, scope);
    weft_tell_offers(lrc, known, NULL, (weft_bytes){0});
}

void weft_review_object(weft_lrc *lrc, const weft_object *object) {
    if (!object) return;
    bool scope = weft_lrc_switch(lrc, WEFT_SWITCH_ATTRIBUTE_SCOPE),
         relevance = weft_lrc_switch(lrc, WEFT_SWITCH_ATTRIBUTE_RELEVANCE);
    weft_known *known = scope || relevance ? weft_map_get(&lrc->in.known, object->id) : NULL;
    if (!known) discover(lrc, object);
    if (!known || known->deleting) return;
    if (scope) advise_scope(lrc, known, weft_match_scope(lrc, object, known->known_class));
    if (relevance && weft_owners_share(object->owners, lrc->in.self->id))
        advise_relevance(lrc, known, object);
}

void weft_review_objects(weft_lrc *lrc, uint32_t class_id) {
    WEFT_EACH_OBJECT (object, lrc->in.replica, class_id) weft_review_object(lrc, object);
}

/* ---- Switches ---- */

static weft_status check_switch(weft_switch which, weft_switch last) {
    return (unsigned)which <= last
               ? WEFT_OK
               : weft_fail(WEFT_E_INVALID_ARGUMENT, "%d is not a switch%s", (int)which,
                           last < WEFT_SWITCH_AUTO_PROVIDE ? " that a federate sets" : "");
}

weft_status weft_lrc_get_switch(const weft_lrc *lrc, weft_switch which, bool *on) {
    WEFT_TRY(check_switch(which, WEFT_SWITCH_NON_REGULATED_GRANT));
    const weft_fom_switches *fom = &lrc->in.replica->fom->switches;
    const bool shared[] = {lrc->in.replica->auto_provide, fom->delay_subscription_evaluation,
                           fom->advisories_use_known_class, fom->relaxed_ddm, fom->non_regulated_grant};
    *on = which < WEFT_SWITCH_AUTO_PROVIDE ? weft_lrc_switch(lrc, which)
                                           : shared[which - WEFT_SWITCH_AUTO_PROVIDE];
    return WEFT_OK;
}

/* Advice starts afresh, with how things stand. */
static void restart_advice(weft_lrc *lrc, weft_switch which) {
    if (which == WEFT_SWITCH_OBJECT_CLASS_RELEVANCE || which == WEFT_SWITCH_INTERACTION_RELEVANCE) {
        weft_tree tree = which == WEFT_SWITCH_OBJECT_CLASS_RELEVANCE ? WEFT_OBJECTS : WEFT_INTERACTIONS;
        weft_set_clear(&lrc->in.relevant[tree]);
        weft_review_relevance(lrc, tree, WEFT_FOM_ROOT);
        return;
    }
    WEFT_EACH_ENTRY (entry, &lrc->in.known) {
        weft_known_extras *extras = ((weft_known *)entry->value)->extras;
        if (extras)
            weft_set_clear(which == WEFT_SWITCH_ATTRIBUTE_SCOPE ? &extras->in_scope : &extras->relevant);
    }
    weft_review_objects(lrc, WEFT_FOM_ROOT);
}

weft_status weft_lrc_set_switch(weft_lrc *lrc, weft_switch which, bool on) {
    static const weft_status already[][2] = {
        {WEFT_E_OBJECT_CLASS_RELEVANCE_ADVISORY_SWITCH_IS_OFF,
         WEFT_E_OBJECT_CLASS_RELEVANCE_ADVISORY_SWITCH_IS_ON},
        {WEFT_E_INTERACTION_RELEVANCE_ADVISORY_SWITCH_IS_OFF,
         WEFT_E_INTERACTION_RELEVANCE_ADVISORY_SWITCH_IS_ON},
        {WEFT_E_ATTRIBUTE_RELEVANCE_ADVISORY_SWITCH_IS_OFF, WEFT_E_ATTRIBUTE_RELEVANCE_ADVISORY_SWITCH_IS_ON},
        {WEFT_E_ATTRIBUTE_SCOPE_ADVISORY_SWITCH_IS_OFF, WEFT_E_ATTRIBUTE_SCOPE_ADVISORY_SWITCH_IS_ON}};
    WEFT_TRY(check_switch(which, WEFT_SWITCH_SERVICE_REPORTS_TO_FILE));
    bool advisory = which < WEFT_COUNT_OF(already);
    if (weft_lrc_switch(lrc, which) == on)
        return advisory ? weft_fail(already[which][on], "the switch is %s already", on ? "on" : "off")
                        : WEFT_OK;
    uint32_t report = lrc->in.mom.invocation_report;
    if (which == WEFT_SWITCH_SERVICE_REPORTING && on &&
        weft_nearest_subscribed(lrc, WEFT_INTERACTIONS, report) == report)
        return weft_fail(WEFT_E_FEDERATE_SERVICE_INVOCATIONS_ARE_BEING_REPORTED_VIA_MOM,
                         "a federate that subscribes to service reports cannot have its own reported");
    lrc->in.switches ^= 1U << which;
    lrc->in.time.stale = true;
    if (advisory) restart_advice(lrc, which);
    if (which != WEFT_SWITCH_CONVEY_REGIONS) return WEFT_OK;
    return weft_log_issue(lrc, (weft_note){.kind = WEFT_ENTRY_SWITCH, .subject = which, .option = on});
}
