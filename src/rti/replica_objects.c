/* A replica's declarations, instances and instance names. */
#include <string.h>

#include "rti/replica.h"

/* ---- Names ---- */

static weft_object_name *name_record(weft_replica *replica, const char *text) {
    weft_object_name *name = weft_name_map_get(&replica->names, text);
    if (name) return name;
    size_t size = strlen(text) + 1;
    name = calloc(1, sizeof *name + size);
    if (!name) return NULL;
    name->text = memcpy(name + 1, text, size);
    if (weft_name_map_add(&replica->names, name)) return name;
    free(name);
    return NULL;
}

static void forget_if_free(weft_replica *replica, weft_object_name *name) {
    if (!name->holder && !name->object) free(weft_name_map_remove(&replica->names, name->text));
}

bool weft_replica_may_reserve(const weft_replica *replica, uint32_t member, weft_bytes names) {
    const char *text;
    while (weft_parts_take_text(&names, &text)) {
        const weft_object_name *name = weft_name_map_get(&replica->names, text);
        /* RTIs differ on whether deleting an instance ends the reservation, so its holder may act either way.
         */
        if (name && (name->object || name->holder != member || !name->used)) return false;
    }
    return true;
}

weft_status weft_replica_reserve(weft_replica *replica, uint32_t member, const char *text, bool used) {
    weft_object_name *name = name_record(replica, text);
    if (!name) return weft_fail_memory();
    name->holder = member;
    name->used = used;
    return WEFT_OK;
}

void weft_replica_release(weft_replica *replica, uint32_t member, const char *text) {
    weft_object_name *name = weft_name_map_get(&replica->names, text);
    if (!name || name->holder != member) return;
    name->holder = 0;
    forget_if_free(replica, name);
}

static weft_status release_all(weft_replica *replica, uint32_t member) {
    WEFT_VEC(weft_object_name *) held = {0};
    bool complete = true;
    WEFT_EACH_ENTRY (entry, &replica->names.by_hash) {
        weft_object_name *name = entry->value;
        if (name->holder == member) complete &= weft_vec_push(&held, name);
    }
    WEFT_EACH (name, &held) weft_replica_release(replica, member, (*name)->text);
    weft_vec_free(&held);
    return complete ? WEFT_OK : weft_fail_memory();
}

/* ---- Instances ---- */

weft_status weft_replica_add_object(weft_replica *replica, const weft_note *entry, weft_owners *owners) {
    if (!owners || !weft_fom_has_class(&replica->fom->objects, entry->subject) ||
        weft_map_get(&replica->objects, entry->number))
        return weft_fail_malformed("instance");
    if (!weft_vec_reserve(&replica->objects_by_class, (size_t)entry->subject + 1)) return weft_fail_memory();
    weft_object_name *name = NULL;
    if (entry->name && *entry->name) {
        name = name_record(replica, entry->name);
        if (!name) return weft_fail_memory();
        if (name->object) return weft_fail_malformed("instance: its name is in use");
    }
    weft_object *object = malloc(sizeof *object);
    if (!object || !weft_map_add(&replica->objects, entry->number, object)) {
        free(object);
        return weft_fail_memory();
    }
    weft_object_list *list = &replica->objects_by_class.items[entry->subject];
    *object = (weft_object){entry->number, entry->subject, name, owners, list->last, NULL};
    *(list->last ? &list->last->next : &list->first) = object;
    list->last = object;
    owners->references++;
    if (name) {
        name->object = object;
        name->used = true;
    }
    return WEFT_OK;
}

weft_status weft_replica_register(weft_replica *replica, weft_member *member, const weft_note *entry) {
    weft_declaration *declaration = weft_member_declaration(member, WEFT_OBJECTS, entry->subject);
    if (!declaration || weft_set_empty(&declaration->published) ||
        weft_object_registrar(entry->number) != member->id)
        return weft_fail_malformed("registration");
    if (!declaration->registered)
        declaration->registered = weft_owners_new(&(weft_share){member->id, declaration->published}, 1);
    if (!declaration->registered) return weft_fail_memory();
    return weft_replica_add_object(replica, entry, declaration->registered);
}

static void remove_object(weft_replica *replica, weft_object *object, const weft_note *entry) {
    if (replica->observer.object_removed)
        replica->observer.object_removed(replica->observer.context, object, entry);
    weft_object_list *list = &replica->objects_by_class.items[object->class_id];
    *(object->previous ? &object->previous->next : &list->first) = object->next;
    *(object->next ? &object->next->previous : &list->last) = object->previous;
    if (object->name) {
        object->name->object = NULL;
        forget_if_free(replica, object->name);
    }
    weft_owners_release(object->owners);
    weft_map_remove(&replica->objects, object->id);
    free(object);
}

weft_status weft_replica_delete(weft_replica *replica, const weft_note *entry) {
    weft_object *object = weft_map_get(&replica->objects, entry->number);
    if (!object) return weft_fail_malformed("deletion");
    remove_object(replica, object, entry);
    return WEFT_OK;
}

/* Takes from a member all but the `kept` attributes of each instance of a class. */
static weft_status divest_class(weft_replica *replica, uint32_t class_id, uint32_t member,
                                const weft_set *kept) {
    weft_owners *before = NULL, *after = NULL; /* neighbours mostly share a table, and go on sharing */
    for (weft_object *object = weft_replica_first_object(replica, class_id); object; object = object->next) {
        const weft_set *share = weft_owners_share(object->owners, member);
        if (!share || (kept && weft_set_contains(kept, share))) continue;
        weft_owners *old = object->owners;
        if (old == before) {
            after->references++;
            weft_owners_release(old);
        } else {
            weft_owners_release(before);
            after = weft_owners_reduced(old, member, kept);
            if (!after) return weft_fail_memory();
            before = old;
        }
        object->owners = after;
    }
    weft_owners_release(before);
    return WEFT_OK;
}

weft_status weft_replica_dispossess(weft_replica *replica, const weft_note *leave) {
    bool deletes = weft_resign_deletes((weft_resign_action)leave->option);
    for (uint32_t class_id = 1; class_id <= replica->fom->objects.class_count; class_id++) {
        weft_object *next;
        for (weft_object *object = weft_replica_first_object(replica, class_id); deletes && object;
             object = next) {
            next = object->next;
            if (weft_owners_has(object->owners, leave->author, WEFT_FOM_PRIVILEGE_TO_DELETE))
                remove_object(replica, object, leave);
        }
        WEFT_TRY(divest_class(replica, class_id, leave->author, NULL));
    }
    return release_all(replica, leave->author);
}

void weft_replica_free_objects(weft_replica *replica) {
    WEFT_EACH_ENTRY (entry, &replica->objects) {
        weft_owners_release(((weft_object *)entry->value)->owners);
        free(entry->value);
    }
    WEFT_EACH_ENTRY (entry, &replica->names.by_hash) free(entry->value);
    weft_map_free(&replica->objects);
    weft_name_map_free(&replica->names);
    weft_vec_free(&replica->objects_by_class);
    weft_owners_release(replica->loading_owners);
}

/* ---- Declarations ---- */

void weft_declaration_clear(weft_declaration *declaration) {
    weft_set_free(&declaration->published);
    weft_set_free(&declaration->subscribed);
    weft_set_free(&declaration->active);
    weft_owners_release(declaration->registered);
    declaration->registered = NULL;
}

void weft_declaration_write(const weft_declaration *declaration, weft_parts *parts) {
    weft_parts_add_set(parts, &declaration->published);
    weft_parts_add_set(parts, &declaration->subscribed);
    weft_parts_add_set(parts, &declaration->active);
}

static bool fits_class(const weft_replica *replica, const weft_note *entry, const weft_set *set) {
    WEFT_EACH_BIT (id, set)
        if (entry->option == WEFT_OBJECTS ? !weft_fom_has_member(&replica->fom->objects, entry->subject, id)
                                          : id != WEFT_WHOLE_INTERACTION)
            return false;
    return true;
}

weft_status weft_replica_declare(weft_replica *replica, weft_member *member, const weft_note *entry) {
    weft_tree tree = (weft_tree)entry->option;
    if (entry->option > WEFT_INTERACTIONS ||
        !weft_fom_has_class(weft_replica_tree(replica, tree), entry->subject))
        return weft_fail_malformed("declaration");
    weft_set sets[3];
    weft_bytes rest = entry->data;
    for (size_t i = 0; i < WEFT_COUNT_OF(sets); i++)
        if (!weft_parts_take_set(&rest, &sets[i]) || !fits_class(replica, entry, &sets[i]))
            return weft_fail_malformed("declaration");

    weft_declaration *declaration = weft_member_declaration(member, tree, entry->subject);
    if (!declaration) {
        declaration = calloc(1, sizeof *declaration);
        if (!declaration ||
            !weft_map_add(&member->declarations, weft_class_key(tree, entry->subject), declaration)) {
            free(declaration);
            return weft_fail_memory();
        }
    }
    /* [5.3] What is no longer published is no longer owned. */
    if (tree == WEFT_OBJECTS && !weft_set_contains(&sets[0], &declaration->published))
        WEFT_TRY(divest_class(replica, entry->subject, member->id, &sets[0]));
    weft_declaration_clear(declaration);
    replica->declarations++;
    bool copied = weft_set_unite(&declaration->published, &sets[0]) &&
                  weft_set_unite(&declaration->subscribed, &sets[1]) &&
                  weft_set_unite(&declaration->active, &sets[2]);
    return copied ? WEFT_OK : weft_fail_memory();
}
