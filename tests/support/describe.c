/* An event as a line of text. */
#include <stdio.h>
#include <string.h>

#include "support/federate.h"

enum { MOST_SHOWN_BYTES = 32 };

__attribute__((format(printf, 2, 3))) static void add(char *line, const char *format, ...) {
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line + length, LINE_BYTES - length, format, arguments);
    va_end(arguments);
}

static void add_value(char *line, const char *name, const void *data, size_t size) {
    if (size > MOST_SHOWN_BYTES)
        add(line, " %s=(%zu bytes)", name, size);
    else
        add(line, " %s=%.*s", name, (int)size, size ? (const char *)data : "");
}

static void add_tag(char *line, weft_bytes tag) {
    if (tag.size) add_value(line, "tag", tag.data, tag.size);
}

static void add_message(char *line, const weft_message_info *message) {
    if (message->time.kind) add(line, " at %g", time_value(message->time));
    if (message->received_order == WEFT_ORDER_TIMESTAMP) add(line, " ordered");
    if (message->transportation == WEFT_BEST_EFFORT) add(line, " best-effort");
    if (message->region_count) add(line, " regions=%zu", message->region_count);
    add_tag(line, message->tag);
}

/* Lookups may fail, as when the federate is resigning in another thread. */
#define NAME(lookup, ...) (lookup(self->rti, __VA_ARGS__, &name) ? "?" : name)

static const char *last_part(const char *path) { return strrchr(path, '.') ? strrchr(path, '.') + 1 : path; }

static void remember_name(federate *self, weft_instance instance, const char *name) {
    size_t slot = self->discovered_count++ % MOST_NAMED;
    self->discovered[slot].instance = instance;
    (void)snprintf(self->discovered[slot].name, sizeof self->discovered[slot].name, "%s", name);
}

static const char *instance_name(federate *self, weft_instance instance) {
    const char *name;
    for (size_t i = 0; i < MOST_NAMED; i++)
        if (self->discovered[i].instance.id == instance.id) return self->discovered[i].name;
    if (weft_instance_name(self->rti, instance, &name)) return "?";
    remember_name(self, instance, name);
    return name;
}

static void describe_discovery(federate *self, const weft_event *event, char *line) {
    const char *name;
    remember_name(self, event->discover.instance, event->discover.name);
    add(line, "discover %s as %s", event->discover.name,
        last_part(NAME(weft_object_class_name, event->discover.object_class)));
}

static void describe_reflection(federate *self, const weft_event *event, char *line) {
    const char *name;
    add(line, "reflect %s", instance_name(self, event->reflect.instance));
    for (size_t i = 0; i < event->reflect.count; i++) {
        const weft_attribute_value *value = &event->reflect.values[i];
        add_value(line, NAME(weft_attribute_name, event->reflect.object_class, value->attribute), value->data,
                  value->size);
    }
    add_message(line, &event->message);
}

static void describe_interaction(federate *self, const weft_event *event, char *line) {
    const char *name;
    weft_interaction_class sent_as = event->interaction.interaction_class;
    add(line, "interaction %s", last_part(NAME(weft_interaction_class_name, sent_as)));
    if (event->kind == WEFT_EVENT_DIRECTED_INTERACTION)
        add(line, " to %s", instance_name(self, event->interaction.target));
    for (size_t i = 0; i < event->interaction.count; i++) {
        const weft_parameter_value *value = &event->interaction.values[i];
        add_value(line, NAME(weft_parameter_name, sent_as, value->parameter), value->data, value->size);
    }
    add_message(line, &event->message);
}

static void add_attributes(federate *self, char *line, const char *verb, weft_instance instance,
                           const weft_attribute *items, size_t count) {
    const char *name;
    weft_object_class known_as = {0};
    weft_known_class(self->rti, instance, &known_as);
    add(line, "%s %s", verb, instance_name(self, instance));
    for (size_t i = 0; i < count; i++) add(line, " %s", NAME(weft_attribute_name, known_as, items[i]));
}

static void describe_request(federate *self, const weft_event *event, char *line) {
    add_attributes(self, line, "provide", event->provide.instance, event->provide.attributes,
                   event->provide.count);
    add_tag(line, event->provide.tag);
}

static const char *transportation_word(weft_transportation transportation) {
    return transportation == WEFT_BEST_EFFORT ? "best-effort"
           : transportation == WEFT_RELIABLE  ? "reliable"
                                              : "?";
}

static void describe_about(federate *self, const weft_event *event, const char *verb, char *line) {
    const char *name;
    add_attributes(self, line, verb, event->about.instance, event->about.attributes, event->about.count);
    if (event->kind == WEFT_EVENT_OWNED_BY_FEDERATE)
        add(line, " by %s", NAME(weft_federate_name, event->about.owner));
    if (event->kind == WEFT_EVENT_ATTRIBUTE_TRANSPORTATION ||
        event->kind == WEFT_EVENT_ATTRIBUTE_TRANSPORTATION_CHANGED)
        add(line, " %s", transportation_word(event->about.transportation));
    if (event->about.update_rate) add(line, " rate=%s", event->about.update_rate);
    add_tag(line, event->about.tag);
}

static void describe_transport(federate *self, const weft_event *event, char *line) {
    const char *name;
    bool changed = event->kind == WEFT_EVENT_INTERACTION_TRANSPORTATION_CHANGED;
    add(line, "transportation %s%s %s", changed ? "changed " : "",
        last_part(NAME(weft_interaction_class_name, event->transport.interaction_class)),
        transportation_word(event->transport.transportation));
    if (!changed) add(line, " from %s", NAME(weft_federate_name, event->transport.federate));
}

static void describe_failure(const weft_event *event, const char *verb, char *line) {
    static const char *const failures[] = {"?",
                                           [WEFT_FAILED_RTI_UNABLE] = "rti unable",
                                           [WEFT_FAILED_FEDERATE_REPORTED] = "federate reported",
                                           [WEFT_FAILED_FEDERATE_RESIGNED] = "federate resigned",
                                           [WEFT_FAILED_RTI_DETECTED] = "rti detected",
                                           [WEFT_FAILED_TIME_PASSED] = "time passed",
                                           [WEFT_FAILED_ABORTED] = "aborted"};
    add(line, "%s %s (%s): %s", verb, event->save.label, failures[event->save.failure],
        event->save.reason ? event->save.reason : "");
}

static void describe_statuses(federate *self, const weft_event *event, const char *verb, char *line) {
    static const char *const phases[] = {"none", "instructed", "working", "waiting"};
    const char *name;
    add(line, "%s status", verb);
    for (size_t i = 0; i < event->statuses.count; i++)
        add(line, " %s:%s", NAME(weft_federate_name, event->statuses.items[i].federate),
            phases[event->statuses.items[i].phase]);
}

void describe_event(federate *self, const weft_event *event, char line[LINE_BYTES]) {
    const char *name;
    *line = 0;
    switch (event->kind) {
    case WEFT_EVENT_CONNECTION_LOST: add(line, "connection lost: %s", event->reason); break;
    case WEFT_EVENT_FEDERATIONS:
        add(line, "federations");
        for (size_t i = 0; i < event->federations.count; i++)
            add(line, " %s:%s", event->federations.items[i].name,
                event->federations.items[i].time_kind == WEFT_TIME_FLOAT64 ? "float64" : "integer64");
        break;
    case WEFT_EVENT_FEDERATE_LOST: add(line, "lost %s: %s", event->lost.name, event->lost.reason); break;
    case WEFT_EVENT_SYNC_REGISTERED: add(line, "registered %s", event->sync.label); break;
    case WEFT_EVENT_SYNC_REFUSED:
        add(line, "refused %s: %s", event->sync.label,
            event->sync.refusal == WEFT_SYNC_LABEL_NOT_UNIQUE ? "not unique" : "member not joined");
        break;
    case WEFT_EVENT_SYNC_ANNOUNCED:
        add(line, "announced %s", event->sync.label);
        add_tag(line, event->sync.tag);
        break;
    case WEFT_EVENT_SYNCHRONIZED:
        add(line, "synchronized %s", event->sync.label);
        for (size_t i = 0; i < event->sync.failed_count; i++)
            add(line, " failed=%s", NAME(weft_federate_name, event->sync.failed[i]));
        break;
    case WEFT_EVENT_START_REGISTRATION:
    case WEFT_EVENT_STOP_REGISTRATION:
        add(line, "%s registering %s", event->kind == WEFT_EVENT_START_REGISTRATION ? "start" : "stop",
            last_part(NAME(weft_object_class_name, event->object_class)));
        break;
    case WEFT_EVENT_INTERACTIONS_ON:
    case WEFT_EVENT_INTERACTIONS_OFF:
        add(line, "%s sending %s", event->kind == WEFT_EVENT_INTERACTIONS_ON ? "start" : "stop",
            last_part(NAME(weft_interaction_class_name, event->interaction_class)));
        break;
    case WEFT_EVENT_NAMES_RESERVED:
    case WEFT_EVENT_NAMES_REFUSED:
        add(line, "%s %s", event->names.multiple ? "names" : "name",
            event->kind == WEFT_EVENT_NAMES_RESERVED ? "reserved" : "refused");
        for (size_t i = 0; i < event->names.count; i++) add(line, " %s", event->names.items[i]);
        break;
    case WEFT_EVENT_DISCOVER: describe_discovery(self, event, line); break;
    case WEFT_EVENT_REFLECT: describe_reflection(self, event, line); break;
    case WEFT_EVENT_DIRECTED_INTERACTION:
    case WEFT_EVENT_INTERACTION: describe_interaction(self, event, line); break;
    case WEFT_EVENT_REMOVE:
        add(line, "remove %s", instance_name(self, event->removed));
        add_message(line, &event->message);
        break;
    case WEFT_EVENT_PROVIDE: describe_request(self, event, line); break;
    case WEFT_EVENT_REGULATION_ENABLED: add(line, "regulating %g", time_value(event->time)); break;
    case WEFT_EVENT_CONSTRAINED_ENABLED: add(line, "constrained %g", time_value(event->time)); break;
    case WEFT_EVENT_GRANT: add(line, "grant %g", time_value(event->time)); break;
    case WEFT_EVENT_RETRACT: add(line, "retract"); break;
    case WEFT_EVENT_MEMBERS:
        add(line, "members of %s", event->members.federation);
        for (size_t i = 0; i < event->members.count; i++)
            add(line, " %s:%s", event->members.items[i].name, event->members.items[i].type);
        break;
    case WEFT_EVENT_NO_SUCH_FEDERATION: add(line, "no federation %s", event->members.federation); break;
    case WEFT_EVENT_RESIGNED: add(line, "resigned: %s", event->reason); break;
    case WEFT_EVENT_SAVE_INITIATED:
        add(line, "save %s", event->save.label);
        if (event->save.time.kind) add(line, " at %g", time_value(event->save.time));
        break;
    case WEFT_EVENT_SAVED: add(line, "saved %s", event->save.label); break;
    case WEFT_EVENT_NOT_SAVED: describe_failure(event, "not saved", line); break;
    case WEFT_EVENT_SAVE_STATUS: describe_statuses(self, event, "save", line); break;
    case WEFT_EVENT_RESTORE_ACCEPTED: add(line, "restore accepted %s", event->save.label); break;
    case WEFT_EVENT_RESTORE_REFUSED:
        add(line, "restore refused %s: %s", event->save.label, event->save.reason);
        break;
    case WEFT_EVENT_RESTORE_BEGUN: add(line, "restore begun %s", event->save.label); break;
    case WEFT_EVENT_RESTORE_INITIATED:
        add(line, "restore %s as %s", event->save.label, event->save.name);
        break;
    case WEFT_EVENT_RESTORED: add(line, "restored %s", event->save.label); break;
    case WEFT_EVENT_NOT_RESTORED: describe_failure(event, "not restored", line); break;
    case WEFT_EVENT_RESTORE_STATUS: describe_statuses(self, event, "restore", line); break;
    case WEFT_EVENT_INTERACTION_TRANSPORTATION_CHANGED:
    case WEFT_EVENT_INTERACTION_TRANSPORTATION: describe_transport(self, event, line); break;
    case WEFT_EVENT_IN_SCOPE: describe_about(self, event, "in scope", line); break;
    case WEFT_EVENT_OUT_OF_SCOPE: describe_about(self, event, "out of scope", line); break;
    case WEFT_EVENT_UPDATES_ON: describe_about(self, event, "start updating", line); break;
    case WEFT_EVENT_UPDATES_OFF: describe_about(self, event, "stop updating", line); break;
    case WEFT_EVENT_ATTRIBUTE_TRANSPORTATION_CHANGED:
        describe_about(self, event, "transportation changed", line);
        break;
    case WEFT_EVENT_ATTRIBUTE_TRANSPORTATION: describe_about(self, event, "transportation", line); break;
    case WEFT_EVENT_OWNERSHIP_OFFERED: describe_about(self, event, "offered", line); break;
    case WEFT_EVENT_CONFIRM_DIVESTITURE: describe_about(self, event, "confirm", line); break;
    case WEFT_EVENT_OWNERSHIP_ACQUIRED: describe_about(self, event, "acquired", line); break;
    case WEFT_EVENT_OWNERSHIP_UNAVAILABLE: describe_about(self, event, "unavailable", line); break;
    case WEFT_EVENT_RELEASE_REQUESTED: describe_about(self, event, "release", line); break;
    case WEFT_EVENT_ACQUISITION_CANCELLED: describe_about(self, event, "cancelled", line); break;
    case WEFT_EVENT_OWNED_BY_FEDERATE: describe_about(self, event, "owned", line); break;
    case WEFT_EVENT_NOT_OWNED: describe_about(self, event, "unowned", line); break;
    case WEFT_EVENT_OWNED_BY_RTI: describe_about(self, event, "rti owns", line); break;
    default: add(line, "event %d", (int)event->kind);
    }
}
