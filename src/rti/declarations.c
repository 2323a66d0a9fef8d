/* Declaration management: publishing, subscribing, and advice on whether anyone listens. */
#include "rti/internal.h"

bool weft_publishes(const weft_lrc *lrc, weft_tree tree, uint32_t class_id) {
    const weft_declaration *declaration = weft_member_declaration(lrc->in.self, tree, class_id);
    return declaration && !weft_set_empty(&declaration->published);
}

static weft_status check_defined(const weft_lrc *lrc, weft_tree tree, uint32_t class_id) {
    return weft_lrc_check_class(lrc, tree, class_id,
                                tree == WEFT_OBJECTS ? WEFT_E_OBJECT_CLASS_NOT_DEFINED
                                                     : WEFT_E_INTERACTION_CLASS_NOT_DEFINED);
}

weft_status weft_check_published(const weft_lrc *lrc, weft_tree tree, uint32_t class_id) {
    if (weft_publishes(lrc, tree, class_id)) return WEFT_OK;
    WEFT_TRY(check_defined(lrc, tree, class_id));
    return weft_fail(
        tree == WEFT_OBJECTS ? WEFT_E_OBJECT_CLASS_NOT_PUBLISHED : WEFT_E_INTERACTION_CLASS_NOT_PUBLISHED,
        "class %s is not published", weft_replica_tree(lrc->in.replica, tree)->classes[class_id].path);
}

static bool is_relevant(const weft_lrc *lrc, weft_tree tree, uint32_t class_id, const weft_set *published) {
    for (; class_id; class_id = weft_replica_tree(lrc->in.replica, tree)->classes[class_id].parent)
        WEFT_EACH (peer, &lrc->in.peers) {
            const weft_declaration *theirs = weft_member_declaration((*peer)->member, tree, class_id);
            if (theirs && weft_set_meets(&theirs->active, published)) return true;
        }
    return false;
}

void weft_review_relevance(weft_lrc *lrc, weft_tree tree, uint32_t class_id) {
    static const uint8_t events[2][2] = {{WEFT_EVENT_STOP_REGISTRATION, WEFT_EVENT_START_REGISTRATION},
                                         {WEFT_EVENT_INTERACTIONS_OFF, WEFT_EVENT_INTERACTIONS_ON}};
    if (!lrc->in.relevance_switch[tree]) return;
    const weft_fom_tree *classes = weft_replica_tree(lrc->in.replica, tree);
    weft_set *advised = &lrc->in.relevant[tree];
    WEFT_EACH_ENTRY (entry, &lrc->in.self->declarations) {
        uint32_t id = (uint32_t)entry->key;
        if (entry->key != weft_class_key(tree, id) || !weft_fom_is_a(classes, id, class_id)) continue;
        const weft_set *published = &((weft_declaration *)entry->value)->published;
        bool relevant = is_relevant(lrc, tree, id, published);
        if (relevant == weft_set_has(advised, id)) continue;
        if (relevant)
            weft_lrc_allocated(lrc, weft_set_add(advised, id));
        else
            weft_set_remove(advised, id);
        if (!weft_set_empty(published))
            weft_notify(lrc, (weft_note){.kind = events[tree][relevant], .subject = id});
    }
}

weft_status weft_lrc_set_switch(weft_lrc *lrc, weft_switch which, bool on) {
    static const weft_status already[2][2] = {{WEFT_E_OBJECT_CLASS_RELEVANCE_ADVISORY_SWITCH_IS_OFF,
                                               WEFT_E_OBJECT_CLASS_RELEVANCE_ADVISORY_SWITCH_IS_ON},
                                              {WEFT_E_INTERACTION_RELEVANCE_ADVISORY_SWITCH_IS_OFF,
                                               WEFT_E_INTERACTION_RELEVANCE_ADVISORY_SWITCH_IS_ON}};
    if ((unsigned)which > WEFT_SWITCH_INTERACTION_RELEVANCE)
        return weft_fail(WEFT_E_INVALID_ARGUMENT, "%d is not a switch", (int)which);
    weft_tree tree = which == WEFT_SWITCH_OBJECT_CLASS_RELEVANCE ? WEFT_OBJECTS : WEFT_INTERACTIONS;
    if (lrc->in.relevance_switch[tree] == on)
        return weft_fail(already[tree][on], "the switch is %s already", on ? "on" : "off");
    lrc->in.relevance_switch[tree] = on;
    weft_set_clear(&lrc->in.relevant[tree]);
    weft_review_relevance(lrc, tree, WEFT_FOM_ROOT);
    return WEFT_OK;
}

/* [5.1.2] The privilege to delete is published along with a class's first attribute, and goes with its last.
 */
static bool change_published(weft_set *published, weft_declaring what, weft_tree tree,
                             const weft_set *change) {
    if (what == WEFT_PUBLISH) {
        bool first = tree == WEFT_OBJECTS && weft_set_empty(published);
        return (!first || weft_set_add(published, WEFT_FOM_PRIVILEGE_TO_DELETE)) &&
               weft_set_unite(published, change);
    }
    bool loses_any = weft_set_meets(published, change);
    weft_set_subtract(published, change);
    if (loses_any && weft_set_next(published, WEFT_FOM_PRIVILEGE_TO_DELETE + 1) == WEFT_SET_END)
        weft_set_clear(published);
    return true;
}

static bool change_declaration(weft_declaration *next, weft_declaring what, weft_tree tree,
                               const weft_set *change) {
    if (what == WEFT_PUBLISH || what == WEFT_UNPUBLISH)
        return change_published(&next->published, what, tree, change);
    weft_set_subtract(&next->subscribed, change);
    weft_set_subtract(&next->active, change);
    if (what == WEFT_UNSUBSCRIBE) return true;
    return weft_set_unite(&next->subscribed, change) &&
           (what != WEFT_SUBSCRIBE || weft_set_unite(&next->active, change));
}

static weft_status declare(weft_lrc *lrc, weft_declaring what, weft_tree tree, uint32_t class_id,
                           const weft_set *change) {
    const weft_declaration *now = weft_member_declaration(lrc->in.self, tree, class_id);
    weft_declaration next = {0};
    bool complete = !now || (weft_set_unite(&next.published, &now->published) &&
                             weft_set_unite(&next.subscribed, &now->subscribed) &&
                             weft_set_unite(&next.active, &now->active));
    complete = complete && change_declaration(&next, what, tree, change);
    weft_parts *parts = weft_lrc_parts(lrc);
    weft_declaration_write(&next, parts);
    weft_declaration_clear(&next);
    if (!complete || parts->out_of_memory) return weft_fail_memory();
    WEFT_TRY(weft_log_issue(lrc, (weft_note){.kind = WEFT_ENTRY_DECLARE,
                                             .subject = class_id,
                                             .option = tree,
                                             .data = weft_parts_bytes(parts)}));
    if (what == WEFT_PUBLISH || what == WEFT_UNPUBLISH)
        weft_review_relevance(lrc, tree, class_id);
    else if (tree == WEFT_OBJECTS)
        weft_consider_discoveries(lrc, class_id);
    return WEFT_OK;
}

weft_status weft_lrc_declare_attributes(weft_lrc *lrc, weft_declaring what, uint32_t class_id,
                                        const weft_attribute *attributes, size_t count) {
    WEFT_TRY(check_defined(lrc, WEFT_OBJECTS, class_id));
    WEFT_TRY(weft_check_attributes(lrc, class_id, attributes, count));
    weft_set change = {0};
    bool complete = true;
    for (size_t i = 0; i < count; i++) complete &= weft_set_add(&change, attributes[i].id);
    weft_status status = complete ? declare(lrc, what, WEFT_OBJECTS, class_id, &change) : weft_fail_memory();
    weft_set_free(&change);
    return status;
}

weft_status weft_lrc_declare_class(weft_lrc *lrc, weft_declaring what, weft_tree tree, uint32_t class_id) {
    WEFT_TRY(check_defined(lrc, tree, class_id));
    uint64_t whole = 1 << WEFT_WHOLE_INTERACTION;
    if (tree == WEFT_INTERACTIONS) return declare(lrc, what, tree, class_id, &(weft_set){&whole, 1});
    const weft_declaration *now = weft_member_declaration(lrc->in.self, tree, class_id);
    return now ? declare(lrc, what, tree, class_id,
                         what == WEFT_UNPUBLISH ? &now->published : &now->subscribed)
               : WEFT_OK;
}
