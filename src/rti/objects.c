/* Object management, less the messages: names, registering, deleting and changes of order. */
#include "rti/internal.h"

/* Releasing and using a name apply when issued, and so overtake a reservation of it that is still out. */
typedef struct {
    char *text;
    uint64_t entry; /* the latest to change it */
} changed_name;

static weft_status note_change(weft_lrc *lrc, const char *text) {
    if (!lrc->in.reservations_out) return WEFT_OK;
    changed_name *name = weft_name_map_get(&lrc->in.changed_names, text);
    if (!name) {
        size_t size = strlen(text) + 1;
        name = malloc(sizeof *name + size);
        if (name) name->text = memcpy(name + 1, text, size);
        if (!name || !weft_name_map_add(&lrc->in.changed_names, name)) {
            free(name);
            return weft_lrc_vital(lrc, weft_fail_memory());
        }
    }
    name->entry = lrc->in.entries;
    return WEFT_OK;
}

void weft_forget_changed_names(weft_lrc *lrc) {
    WEFT_EACH_ENTRY (entry, &lrc->in.changed_names.by_hash) free(entry->value);
    weft_name_map_free(&lrc->in.changed_names);
}

weft_status weft_apply_own_reservation(weft_lrc *lrc, const weft_note *entry) {
    weft_membership *in = &lrc->in;
    const char *text;
    for (weft_bytes rest = entry->data; entry->option && weft_parts_take_text(&rest, &text);) {
        const changed_name *changed = weft_name_map_get(&in->changed_names, text);
        if (!changed || changed->entry <= in->self->entries)
            WEFT_TRY(weft_replica_reserve(in->replica, in->self->id, text, false));
    }
    if (!--in->reservations_out) weft_forget_changed_names(lrc);
    return WEFT_OK;
}

static weft_status issue_names(weft_lrc *lrc, weft_note entry, const char *const *names, size_t count) {
    weft_parts *parts = weft_lrc_parts(lrc);
    for (size_t i = 0; i < count; i++) weft_parts_add_text(parts, names[i]);
    entry.data = weft_parts_bytes(parts);
    return parts->out_of_memory ? weft_fail_memory() : weft_log_issue(lrc, entry);
}

weft_status weft_lrc_reserve_names(weft_lrc *lrc, const char *const *names, size_t count, bool multiple) {
    if (!names || !count) return weft_fail(WEFT_E_NAME_SET_WAS_EMPTY, "no names were given");
    for (size_t i = 0; i < count; i++) {
        WEFT_TRY(weft_check_name(names[i], "instance name", WEFT_E_ILLEGAL_NAME));
        if (strncmp(names[i], "HLA", 3) == 0)
            return weft_fail(WEFT_E_ILLEGAL_NAME, "\"%s\" starts with HLA, as only the RTI's own names may",
                             names[i]);
    }
    WEFT_TRY(issue_names(lrc, (weft_note){.kind = WEFT_ENTRY_RESERVE, .subject = multiple}, names, count));
    lrc->in.reservations_out++;
    return WEFT_OK;
}

static weft_status check_reserved(const weft_lrc *lrc, const char *text) {
    WEFT_TRY(weft_check_name(text, "instance name", WEFT_E_OBJECT_INSTANCE_NAME_NOT_RESERVED));
    const weft_object_name *name = weft_name_map_get(&lrc->in.replica->names, text);
    if (name && name->holder == lrc->in.self->id) return WEFT_OK;
    return weft_fail(WEFT_E_OBJECT_INSTANCE_NAME_NOT_RESERVED,
                     "the name \"%s\" is not reserved by this federate", text);
}

weft_status weft_lrc_release_names(weft_lrc *lrc, const char *const *names, size_t count) {
    if (count && !names) return weft_fail(WEFT_E_INVALID_ARGUMENT, "the list of %zu names is NULL", count);
    for (size_t i = 0; i < count; i++) WEFT_TRY(check_reserved(lrc, names[i]));
    WEFT_TRY(issue_names(lrc, (weft_note){.kind = WEFT_ENTRY_RELEASE}, names, count));
    for (size_t i = 0; i < count; i++) WEFT_TRY(note_change(lrc, names[i]));
    return WEFT_OK;
}

weft_status weft_lrc_register(weft_lrc *lrc, uint32_t class_id, const char *name, weft_instance *instance) {
    weft_membership *in = &lrc->in;
    WEFT_TRY(weft_check_published(lrc, WEFT_OBJECTS, class_id));
    if (name) {
        const weft_object_name *taken = weft_name_map_get(&in->replica->names, name);
        if (taken && taken->object)
            return weft_fail(WEFT_E_OBJECT_INSTANCE_NAME_IN_USE, "an instance is named \"%s\" already", name);
        WEFT_TRY(check_reserved(lrc, name));
    }
    if (in->last_registered == UINT32_MAX)
        return weft_fail(WEFT_E_RTI_INTERNAL_ERROR, "a federate can register %u instances each time it joins",
                         UINT32_MAX);
    uint64_t id = (uint64_t)in->self->id << 32 | ++in->last_registered;
    WEFT_TRY(weft_log_issue(
        lrc, (weft_note){.kind = WEFT_ENTRY_REGISTER, .subject = class_id, .number = id, .name = name}));
    if (name) WEFT_TRY(note_change(lrc, name));
    weft_known *known = weft_known_add(lrc, weft_map_get(&in->replica->objects, id), class_id);
    if (!known) return WEFT_E_OUT_OF_MEMORY;
    weft_known_announce(lrc, known);
    instance->id = id;
    return WEFT_OK;
}

weft_status weft_lrc_delete(weft_lrc *lrc, uint64_t instance, const weft_send_options *options) {
    weft_known *known;
    WEFT_TRY(weft_lrc_known(lrc, instance, &known));
    WEFT_TRY(weft_check_owned(lrc, known, WEFT_FOM_PRIVILEGE_TO_DELETE, WEFT_E_DELETE_PRIVILEGE_NOT_HELD));
    WEFT_TRY(weft_check_payload(NULL, 0, options->tag));
    bool timed = options->time.kind != WEFT_TIME_NONE;
    bool ordered = timed && lrc->in.time.regulation == WEFT_REGULATING &&
                   weft_known_is_ordered(lrc, known, WEFT_FOM_PRIVILEGE_TO_DELETE);
    weft_stamp stamp = 0;
    if (timed) WEFT_TRY(weft_check_send_time(lrc, options->time, ordered, &stamp));
    /* An ordered removal reaches the log only when it can no longer be retracted. */
    if (ordered) {
        WEFT_TRY(weft_send_removal(lrc, instance, stamp, options));
        known->deleting = lrc->in.time.stale = true;
        return WEFT_OK;
    }
    if (options->retraction) options->retraction->id = 0;
    return weft_log_issue_fenced(lrc, (weft_note){.kind = WEFT_ENTRY_DELETE,
                                                  .number = instance,
                                                  .tag = options->tag,
                                                  .data = {&stamp, timed ? sizeof stamp : 0}});
}

static weft_status set_reordered(weft_set *reordered, uint32_t id, bool differs) {
    weft_set_remove(reordered, id);
    return !differs || weft_set_add(reordered, id) ? WEFT_OK : weft_fail_memory();
}

weft_status weft_lrc_change_attribute_order(weft_lrc *lrc, uint64_t instance,
                                            const weft_attribute *attributes, size_t count,
                                            weft_order order) {
    weft_known *known;
    WEFT_TRY(weft_check_order(order));
    WEFT_TRY(weft_lrc_known(lrc, instance, &known));
    WEFT_TRY(weft_check_attributes(lrc, known->known_class, attributes, count));
    for (size_t i = 0; i < count; i++)
        WEFT_TRY(weft_check_owned(lrc, known, attributes[i].id, WEFT_E_ATTRIBUTE_NOT_OWNED));
    const weft_fom_member *members = lrc->in.replica->fom->objects.members;
    for (size_t i = 0; i < count; i++)
        WEFT_TRY(
            set_reordered(&known->reordered, attributes[i].id, order != members[attributes[i].id].order));
    return WEFT_OK;
}

weft_status weft_lrc_change_interaction_order(weft_lrc *lrc, uint32_t class_id, weft_order order) {
    WEFT_TRY(weft_check_order(order));
    WEFT_TRY(weft_check_published(lrc, WEFT_INTERACTIONS, class_id));
    return set_reordered(&lrc->in.reordered_interactions, class_id,
                         order != lrc->in.replica->fom->interactions.classes[class_id].order);
}
