/* Checks of the handles that callers give. */
#include "rti/internal.h"

weft_status weft_lrc_check_class(const weft_lrc *lrc, weft_tree tree, uint32_t class_id,
                                 weft_status refusal) {
    if (weft_fom_has_class(weft_replica_tree(lrc->in.replica, tree), class_id)) return WEFT_OK;
    return weft_fail(refusal, "no %s class has the handle %u",
                     tree == WEFT_INTERACTIONS ? "interaction" : "object", class_id);
}

weft_status weft_lrc_check_member(const weft_lrc *lrc, weft_tree tree, uint32_t class_id, uint32_t member,
                                  weft_status refusal) {
    const weft_fom_tree *classes = weft_replica_tree(lrc->in.replica, tree);
    if (weft_fom_has_member(classes, class_id, member)) return WEFT_OK;
    const char *what = tree == WEFT_OBJECTS ? "attribute" : "parameter",
               *path = classes->classes[class_id].path;
    if (member < 1 || member > classes->member_count)
        return weft_fail(refusal, "class %s has no %s with the handle %u", path, what, member);
    return weft_fail(refusal, "class %s has no %s %s, which belongs to %s", path, what,
                     classes->members[member].name,
                     classes->classes[classes->members[member].declared_in].path);
}

weft_status weft_check_attributes(const weft_lrc *lrc, uint32_t class_id, const weft_attribute *attributes,
                                  size_t count) {
    if (count && !attributes)
        return weft_fail(WEFT_E_INVALID_ARGUMENT, "the list of %zu attributes is NULL", count);
    for (size_t i = 0; i < count; i++)
        WEFT_TRY(weft_lrc_check_member(lrc, WEFT_OBJECTS, class_id, attributes[i].id,
                                       WEFT_E_ATTRIBUTE_NOT_DEFINED));
    return WEFT_OK;
}

weft_status weft_check_order(weft_order order) {
    if (order == WEFT_ORDER_RECEIVE || order == WEFT_ORDER_TIMESTAMP) return WEFT_OK;
    return weft_fail(WEFT_E_INVALID_ORDER_TYPE, "%d is not an order", (int)order);
}

weft_status weft_check_owned(const weft_lrc *lrc, const weft_known *known, uint32_t attribute,
                             weft_status refusal) {
    const weft_object *object = known->object;
    if (object && weft_owners_has(object->owners, lrc->in.self->id, attribute)) return WEFT_OK;
    WEFT_TRY(weft_lrc_check_member(lrc, WEFT_OBJECTS, known->known_class, attribute,
                                   WEFT_E_ATTRIBUTE_NOT_DEFINED));
    const weft_fom_tree *classes = &lrc->in.replica->fom->objects;
    char name[WEFT_MADE_UP_NAME_BYTES];
    const weft_member *owner =
        object ? weft_replica_member(lrc->in.replica, weft_owner_of(object->owners, attribute)) : NULL;
    bool never_owned = !owner && weft_object_registrar(known->id) == lrc->in.self->id &&
                       !(object && weft_owners_has(object->owners, WEFT_NOBODY, attribute));
    return weft_fail(refusal, "attribute %s of \"%s\", of class %s, is not owned%s%s",
                     classes->members[attribute].name, weft_known_name(known, name),
                     classes->classes[known->known_class].path,
                     owner         ? "; its owner is "
                     : never_owned ? "; publish it before registering"
                                   : "",
                     owner ? owner->name : "");
}

weft_status weft_check_federate(const weft_lrc *lrc, uint32_t id) {
    if (id >= 1 && id <= lrc->in.replica->last_member) return WEFT_OK;
    return weft_fail(WEFT_E_INVALID_FEDERATE_HANDLE, "no federate has had the handle %u", id);
}
