/* The only file here that looks inside a connection. */
#include "record/survey.h"

#include "node/connection.h"

weft_survey weft_survey_take(weft_rti *rti) {
    weft_lock(rti);
    const weft_replica *replica = rti->lrc.in.replica;
    weft_survey survey = {replica->fom, replica->modules.count, replica->epoch, replica->last_member,
                          replica->ceremony.stage > WEFT_SAVE_PENDING};
    weft_unlock(rti);
    return survey;
}

weft_recorded_module weft_survey_module(weft_rti *rti, size_t index) {
    weft_lock(rti);
    const weft_replica *replica = rti->lrc.in.replica;
    const weft_module *module = &replica->modules.items[index];
    weft_recorded_module found = {module->name, module->source, replica->own_mim && index == 0};
    weft_unlock(rti);
    return found;
}

uint32_t weft_survey_know_as_registered(weft_rti *rti, weft_instance instance) {
    weft_lock(rti);
    const weft_object *object = weft_map_get(&rti->lrc.in.replica->objects, instance.id);
    uint32_t class_id = object ? object->class_id : 0;
    weft_known *known = weft_map_get(&rti->lrc.in.known, instance.id);
    if (known && class_id) known->known_class = class_id;
    weft_unlock(rti);
    return class_id;
}

static bool subscribes(const weft_member *member) {
    WEFT_EACH_ENTRY (entry, &member->declarations) {
        const weft_declaration *declaration = entry->value;
        if (weft_set_meets(&declaration->subscribed, &declaration->subscribed)) return true;
    }
    return false;
}

weft_status weft_survey_federates(weft_rti *rti, weft_status (*visit)(void *, const weft_surveyed_federate *),
                                  void *context) {
    weft_status status = WEFT_OK;
    weft_lock(rti);
    WEFT_EACH (each, &rti->lrc.in.replica->members) {
        const weft_member *member = *each;
        status = visit(context,
                       &(weft_surveyed_federate){member->id, member->name, member->type, subscribes(member)});
        if (status) break;
    }
    weft_unlock(rti);
    return status;
}

weft_status weft_survey_instances(weft_rti *rti, uint32_t class_id,
                                  weft_status (*visit)(void *, weft_instance), void *context) {
    weft_status status = WEFT_OK;
    weft_lock(rti);
    for (const weft_object *object = weft_replica_first_object(rti->lrc.in.replica, class_id);
         object && !status; object = object->next)
        status = visit(context, (weft_instance){object->id});
    weft_unlock(rti);
    return status;
}
