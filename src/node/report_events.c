/* The arguments of each event, for its service report. */
#include "node/report.h"

#define SHOW(name, value) WEFT_REPORT(report, WEFT_SUPPLIED, name, &(value))
#define SHOW_LIST(name, items, count) WEFT_REPORT_LIST(report, WEFT_SUPPLIED, name, items, count)
#define FIELD(record, field) SHOW(#field, (record).field)
#define FIELD_IF(record, field, is_set) ((is_set) ? FIELD(record, field) : (void)0)

static void show_message(weft_report *report, const weft_message_info *message) {
    FIELD_IF(*message, tag, message->tag.size);
    FIELD_IF(*message, time, message->time.kind);
    FIELD_IF(*message, retraction, message->retraction.id);
    if (message->region_count) SHOW_LIST("regions", message->regions, message->region_count);
    FIELD(*message, sent_order);
    FIELD(*message, received_order);
    FIELD_IF(*message, transportation, message->transportation);
    FIELD(*message, sender);
}

static void show_sync(weft_report *report, const weft_event *event) {
    FIELD(event->sync, label);
    FIELD_IF(event->sync, tag, event->kind == WEFT_EVENT_SYNC_ANNOUNCED);
    FIELD_IF(event->sync, refusal, event->kind == WEFT_EVENT_SYNC_REFUSED);
    if (event->kind == WEFT_EVENT_SYNCHRONIZED)
        SHOW_LIST("failed", event->sync.failed, event->sync.failed_count);
}

static void show_save(weft_report *report, const weft_event *event) {
    bool failed = event->kind == WEFT_EVENT_NOT_SAVED || event->kind == WEFT_EVENT_NOT_RESTORED;
    FIELD(event->save, label);
    FIELD_IF(event->save, time, event->kind == WEFT_EVENT_SAVE_INITIATED && event->save.time.kind);
    FIELD_IF(event->save, name, event->kind == WEFT_EVENT_RESTORE_INITIATED);
    FIELD_IF(event->save, federate, event->kind == WEFT_EVENT_RESTORE_INITIATED);
    FIELD_IF(event->save, failure, failed);
    FIELD_IF(event->save, reason, failed || event->kind == WEFT_EVENT_RESTORE_REFUSED);
}

static void show_about(weft_report *report, const weft_event *event) {
    FIELD(event->about, instance);
    SHOW_LIST("attributes", event->about.attributes, event->about.count);
    FIELD_IF(event->about, tag, event->about.tag.size);
    FIELD_IF(event->about, owner, event->kind == WEFT_EVENT_OWNED_BY_FEDERATE);
    FIELD_IF(event->about, transportation,
             event->kind == WEFT_EVENT_ATTRIBUTE_TRANSPORTATION ||
                 event->kind == WEFT_EVENT_ATTRIBUTE_TRANSPORTATION_CHANGED);
    FIELD_IF(event->about, update_rate, event->about.update_rate);
}

static void show_arguments(weft_report *report, const weft_event *event) {
    switch (event->kind) {
    case WEFT_EVENT_CONNECTION_LOST:
    case WEFT_EVENT_RESIGNED: FIELD(*event, reason); break;
    case WEFT_EVENT_FEDERATIONS:
        SHOW_LIST("federations", event->federations.items, event->federations.count);
        break;
    case WEFT_EVENT_MEMBERS:
    case WEFT_EVENT_NO_SUCH_FEDERATION:
        FIELD(event->members, federation);
        if (event->kind == WEFT_EVENT_MEMBERS)
            SHOW_LIST("members", event->members.items, event->members.count);
        break;
    case WEFT_EVENT_SYNC_REGISTERED:
    case WEFT_EVENT_SYNC_REFUSED:
    case WEFT_EVENT_SYNC_ANNOUNCED:
    case WEFT_EVENT_SYNCHRONIZED: show_sync(report, event); break;
    case WEFT_EVENT_SAVE_INITIATED:
    case WEFT_EVENT_SAVED:
    case WEFT_EVENT_NOT_SAVED:
    case WEFT_EVENT_RESTORE_ACCEPTED:
    case WEFT_EVENT_RESTORE_REFUSED:
    case WEFT_EVENT_RESTORE_BEGUN:
    case WEFT_EVENT_RESTORE_INITIATED:
    case WEFT_EVENT_RESTORED:
    case WEFT_EVENT_NOT_RESTORED: show_save(report, event); break;
    case WEFT_EVENT_SAVE_STATUS:
    case WEFT_EVENT_RESTORE_STATUS:
        SHOW_LIST("statuses", event->statuses.items, event->statuses.count);
        break;
    case WEFT_EVENT_START_REGISTRATION:
    case WEFT_EVENT_STOP_REGISTRATION: FIELD(*event, object_class); break;
    case WEFT_EVENT_INTERACTIONS_ON:
    case WEFT_EVENT_INTERACTIONS_OFF: FIELD(*event, interaction_class); break;
    case WEFT_EVENT_NAMES_RESERVED:
    case WEFT_EVENT_NAMES_REFUSED: SHOW_LIST("names", event->names.items, event->names.count); break;
    case WEFT_EVENT_DISCOVER:
        FIELD(event->discover, instance);
        FIELD(event->discover, object_class);
        FIELD(event->discover, name);
        FIELD(event->discover, producer);
        break;
    case WEFT_EVENT_REFLECT:
        FIELD(event->reflect, instance);
        SHOW_LIST("values", event->reflect.values, event->reflect.count);
        show_message(report, &event->message);
        break;
    case WEFT_EVENT_INTERACTION:
    case WEFT_EVENT_DIRECTED_INTERACTION:
        FIELD(event->interaction, interaction_class);
        FIELD_IF(event->interaction, target, event->kind == WEFT_EVENT_DIRECTED_INTERACTION);
        SHOW_LIST("values", event->interaction.values, event->interaction.count);
        show_message(report, &event->message);
        break;
    case WEFT_EVENT_REMOVE:
        SHOW("instance", event->removed);
        show_message(report, &event->message);
        break;
    case WEFT_EVENT_PROVIDE:
        FIELD(event->provide, instance);
        SHOW_LIST("attributes", event->provide.attributes, event->provide.count);
        FIELD_IF(event->provide, tag, event->provide.tag.size);
        break;
    case WEFT_EVENT_INTERACTION_TRANSPORTATION_CHANGED:
    case WEFT_EVENT_INTERACTION_TRANSPORTATION:
        FIELD_IF(event->transport, federate, event->kind == WEFT_EVENT_INTERACTION_TRANSPORTATION);
        FIELD(event->transport, interaction_class);
        FIELD(event->transport, transportation);
        break;
    case WEFT_EVENT_REGULATION_ENABLED:
    case WEFT_EVENT_CONSTRAINED_ENABLED:
    case WEFT_EVENT_GRANT: FIELD(*event, time); break;
    case WEFT_EVENT_RETRACT: FIELD(*event, retraction); break;
    default: show_about(report, event);
    }
}

/* Two reported federates that subscribe above the class of service reports would else report each other's for
 * ever. */
static bool may_be_service_report(weft_rti *rti, const weft_event *event) {
    if (event->kind != WEFT_EVENT_INTERACTION) return false;
    const weft_lrc *lrc = &rti->lrc;
    weft_lock(rti);
    bool may_be =
        lrc->in.self && weft_fom_is_a(&lrc->in.replica->fom->interactions, lrc->in.mom.invocation_report,
                                      event->interaction.interaction_class.id);
    weft_unlock(rti);
    return may_be;
}

void weft_report_event(weft_rti *rti, const weft_event *event) {
    weft_report report;
    if (may_be_service_report(rti, event)) return;
    if (!weft_report_begin(&report, rti, weft_callback_name(event), WEFT_OK)) return;
    show_arguments(&report, event);
    weft_report_end(&report);
}
