/* Federation management: the requests that the coordinator answers. */
#include <stdio.h>

#include "rti/internal.h"

static weft_status request(weft_lrc *lrc, weft_note note) {
    note.type = WEFT_RECORD_REQUEST;
    lrc->replied = false;
    return weft_note_send(&note, lrc->coordinator);
}

weft_status weft_lrc_create(weft_lrc *lrc, const char *federation, weft_time_kind kind, bool own_mim,
                            weft_bytes modules) {
    WEFT_TRY(weft_check_name(federation, "federation name", WEFT_E_INVALID_ARGUMENT));
    return request(lrc, (weft_note){.kind = WEFT_REQUEST_CREATE,
                                    .subject = own_mim,
                                    .option = kind ? kind : WEFT_TIME_FLOAT64,
                                    .name = federation,
                                    .data = modules});
}

weft_status weft_lrc_destroy(weft_lrc *lrc, const char *federation) {
    WEFT_TRY(weft_check_name(federation, "federation name", WEFT_E_FEDERATION_EXECUTION_DOES_NOT_EXIST));
    return request(lrc, (weft_note){.kind = WEFT_REQUEST_DESTROY, .name = federation});
}

weft_status weft_lrc_list(weft_lrc *lrc) { return request(lrc, (weft_note){.kind = WEFT_REQUEST_LIST}); }

weft_status weft_lrc_join(weft_lrc *lrc, const char *federation, const char *name, const char *type,
                          weft_bytes modules, weft_bytes contact) {
    WEFT_TRY(weft_check_name(federation, "federation name", WEFT_E_FEDERATION_EXECUTION_DOES_NOT_EXIST));
    if (type && *type) WEFT_TRY(weft_check_name(type, "federate type", WEFT_E_INVALID_ARGUMENT));
    weft_parts *parts = weft_lrc_parts(lrc);
    weft_parts_add_text(parts, type ? type : "");
    if (parts->out_of_memory) return weft_fail_memory();
    return request(lrc, (weft_note){.kind = WEFT_REQUEST_JOIN,
                                    .name = name,
                                    .text = federation,
                                    .tag = weft_parts_bytes(parts),
                                    .data = modules,
                                    .list = contact});
}

static weft_status check_action(weft_resign_action action) {
    if ((unsigned)action <= WEFT_RESIGN_NO_ACTION) return WEFT_OK;
    return weft_fail(WEFT_E_INVALID_RESIGN_ACTION, "%d is not a resign action", (int)action);
}

static weft_status check_resign(weft_lrc *lrc, weft_resign_action action) {
    WEFT_TRY(check_action(action));
    bool deletes = weft_resign_deletes(action);
    if (action == WEFT_RESIGN_DIVEST || (deletes && action != WEFT_RESIGN_DELETE)) return WEFT_OK;
    WEFT_EACH_ENTRY (entry, &lrc->in.replica->objects) {
        const weft_object *object = entry->value;
        const weft_set *owned = weft_owners_share(object->owners, lrc->in.self->id);
        if (!owned || (deletes && weft_set_has(owned, WEFT_FOM_PRIVILEGE_TO_DELETE))) continue;
        const weft_known *known = weft_map_get(&lrc->in.known, object->id);
        if (!known || known->deleting) continue;
        char name[WEFT_MADE_UP_NAME_BYTES];
        return weft_fail(WEFT_E_FEDERATE_OWNS_ATTRIBUTES,
                         "attributes of \"%s\" would stay owned; resign with an action that divests them",
                         weft_known_name(known, name));
    }
    return WEFT_OK;
}

weft_status weft_lrc_resign(weft_lrc *lrc, weft_resign_action action) {
    WEFT_TRY(check_resign(lrc, action));
    weft_retraction_finish_removals(lrc, true);
    weft_note note = {.kind = WEFT_REQUEST_RESIGN, .option = action};
    WEFT_TRY(weft_log_fence(lrc, &note.list));
    WEFT_TRY(weft_lrc_vital(lrc, request(lrc, note)));
    lrc->in.resigning = true;
    return WEFT_OK;
}

weft_status weft_lrc_set_automatic_resign(weft_lrc *lrc, weft_resign_action action) {
    WEFT_TRY(check_action(action));
    lrc->in.automatic_resign = action;
    return weft_log_issue(lrc, (weft_note){.kind = WEFT_ENTRY_AUTOMATIC_RESIGN, .option = action});
}

static weft_status complete_join(weft_lrc *lrc, uint32_t id) {
    weft_membership *in = &lrc->in;
    if (!in->replica || in->self) return weft_fail_malformed("reply to a join");
    in->self = weft_replica_member(in->replica, id);
    if (!in->self) return weft_fail_malformed("reply to a join");
    in->automatic_resign = in->self->automatic_resign;
    in->relevance_switch[WEFT_OBJECTS] = in->replica->fom->switches.object_class_relevance;
    in->relevance_switch[WEFT_INTERACTIONS] = in->replica->fom->switches.interaction_relevance;
    in->time = (weft_time_state){.hub_promise = WEFT_NEVER, .stale = true, .earliest_removal = WEFT_NEVER};
    weft_log_start(lrc);
    return lrc->fault;
}

void weft_lrc_take_reply(weft_lrc *lrc, const weft_note *reply) {
    lrc->replied = true;
    lrc->reply = (weft_status)reply->option;
    (void)snprintf(lrc->reply_text, sizeof lrc->reply_text, "%s", reply->text);
    if (lrc->reply) return;
    if (reply->kind == WEFT_REQUEST_JOIN) weft_lrc_vital(lrc, complete_join(lrc, reply->author));
    if (reply->kind == WEFT_REQUEST_RESIGN) weft_lrc_end_membership(lrc);
    if (reply->kind == WEFT_REQUEST_LIST)
        weft_notify(lrc, (weft_note){.kind = WEFT_EVENT_FEDERATIONS, .data = reply->data});
}
