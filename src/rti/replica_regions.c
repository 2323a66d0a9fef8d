/* A replica's regions, and what is subscribed in them and associated with them. */
#include <string.h>

#include "rti/replica.h"

static weft_area *own_area(const weft_replica *replica, const weft_note *entry, uint64_t id) {
    return weft_object_registrar(id) == entry->author ? weft_map_get(&replica->regions, id) : NULL;
}

static bool bounds_fit(const weft_replica *replica, uint64_t id, weft_bytes part) {
    const weft_bound *bounds = part.data;
    size_t count = part.size / sizeof *bounds;
    const weft_area *area = weft_map_get(&replica->regions, id);
    if (count > WEFT_MAX_REGION_DIMENSIONS || (area && area->dimension_count != count)) return false;
    for (size_t i = 0; i < count; i++) {
        if (bounds[i].dimension <= (i ? bounds[i - 1].dimension : 0) ||
            bounds[i].dimension > replica->fom->dimension_count)
            return false;
        if (bounds[i].lower >= bounds[i].upper || (area && area->bounds[i].dimension != bounds[i].dimension))
            return false;
    }
    return true;
}

static weft_status commit(weft_replica *replica, uint64_t id, const weft_bound *bounds, size_t count) {
    weft_area *area = weft_map_get(&replica->regions, id);
    size_t size = count * sizeof *bounds;
    if (area) {
        if (area->dimension_count != count) return weft_fail_malformed("region");
        weft_bound before[WEFT_MAX_REGION_DIMENSIONS];
        memcpy(before, area->bounds, size);
        memcpy(area->bounds, bounds, size);
        WEFT_OBSERVE(replica, region_moved, area, before);
        return WEFT_OK;
    }
    area = calloc(1, sizeof *area + size);
    if (!area || !weft_map_add(&replica->regions, id, area)) {
        free(area);
        return weft_fail_memory();
    }
    area->id = id;
    area->dimension_count = count;
    memcpy(area->bounds, bounds, size);
    return WEFT_OK;
}

/* A long list's regions lie all over memory, and come much faster side by side than each as it is needed. */
static void prefetch_areas(const weft_replica *replica, weft_bytes list) {
    const weft_map *map = &replica->regions;
    uint64_t id;
    weft_bytes part;
    for (weft_bytes rest = list;
         map->count && weft_parts_take_number(&rest, &id) && weft_parts_take(&rest, &part);)
        __builtin_prefetch(&map->entries[weft_map_home(map, id)]);
    while (weft_parts_take_number(&list, &id) && weft_parts_take(&list, &part)) {
        const char *area = weft_map_get(map, id);
        for (size_t at = 0; area && at < sizeof(weft_area) + part.size; at += 64)
            __builtin_prefetch(area + at);
    }
}

weft_status weft_replica_commit_regions(weft_replica *replica, const weft_note *entry) {
    prefetch_areas(replica, entry->data);
    uint64_t id;
    weft_bytes part;
    for (weft_bytes rest = entry->data; rest.size;)
        if (!weft_parts_take_number(&rest, &id) || !weft_parts_take(&rest, &part) ||
            weft_object_registrar(id) != entry->author || !bounds_fit(replica, id, part))
            return weft_fail_malformed("region");
    for (weft_bytes rest = entry->data; weft_parts_take_number(&rest, &id) && weft_parts_take(&rest, &part);)
        WEFT_TRY(commit(replica, id, part.data, part.size / sizeof(weft_bound)));
    return WEFT_OK;
}

static void free_subscription(weft_region_subscription *subscription) {
    weft_set_free(&subscription->attributes);
    weft_set_free(&subscription->active);
}

static void free_area(weft_replica *replica, weft_area *area) {
    WEFT_EACH (subscription, &area->subscriptions) free_subscription(subscription);
    weft_vec_free(&area->subscriptions);
    weft_vec_free(&area->users);
    WEFT_OBSERVE(replica, region_used, area);
    free(area);
}

weft_status weft_replica_delete_region(weft_replica *replica, const weft_note *entry) {
    weft_area *area = own_area(replica, entry, entry->number);
    if (!area || area->subscriptions.count || area->users.count)
        return weft_fail_malformed("deletion of a region");
    free_area(replica, weft_map_remove(&replica->regions, area->id));
    return WEFT_OK;
}

weft_status weft_replica_drop_regions(weft_replica *replica, uint32_t member) {
    WEFT_VEC(uint64_t) ids = {0};
    bool complete = true;
    WEFT_EACH_ENTRY (entry, &replica->regions) {
        if (!member)
            free_area(replica, entry->value);
        else if (weft_object_registrar(entry->key) == member)
            complete &= weft_vec_push(&ids, entry->key);
    }
    WEFT_EACH (id, &ids) free_area(replica, weft_map_remove(&replica->regions, *id));
    weft_vec_free(&ids);
    if (!member) weft_map_free(&replica->regions);
    return complete ? WEFT_OK : weft_fail_memory();
}

static bool take_pair(const weft_replica *replica, const weft_note *entry, weft_bytes *rest, weft_area **area,
                      weft_set *attributes) {
    uint64_t id;
    return weft_parts_take_number(rest, &id) && weft_parts_take_set(rest, attributes) &&
           (*area = own_area(replica, entry, id));
}

static weft_status check_pairs(const weft_replica *replica, const weft_note *entry, uint64_t tree,
                               uint32_t class_id) {
    weft_area *area;
    weft_set attributes = {0};
    bool fits = weft_replica_fits_class(replica, tree, class_id, &attributes);
    for (weft_bytes rest = entry->data; fits && rest.size;)
        fits = take_pair(replica, entry, &rest, &area, &attributes) &&
               weft_replica_fits_class(replica, tree, class_id, &attributes);
    return fits ? WEFT_OK : weft_fail_malformed("list of regions and attributes");
}

/* ---- Associations ---- */

static weft_association *find_association(const weft_object *object, const weft_area *area) {
    if (object->extras)
        WEFT_EACH (association, &object->extras->associations)
            if (association->area == area) return association;
    return NULL;
}

static void reduce_association(weft_replica *replica, weft_object *object, weft_association *association,
                               const weft_set *attributes) {
    if (attributes) weft_set_subtract(&association->attributes, attributes);
    if (attributes && !weft_set_empty(&association->attributes)) return;
    weft_area *area = association->area;
    weft_object *last = area->users.items[--area->users.count];
    area->users.items[association->user_index] = last;
    find_association(last, area)->user_index = association->user_index;
    weft_set_free(&association->attributes);
    weft_vec_swap_remove(&object->extras->associations, association);
    if (!area->users.count) WEFT_OBSERVE(replica, region_used, area);
}

void weft_replica_dissociate(weft_replica *replica, weft_object *object, uint32_t member,
                             const weft_set *attributes) {
    for (size_t i = object->extras ? object->extras->associations.count : 0; i-- > 0;) {
        weft_association *association = &object->extras->associations.items[i];
        if (!member || weft_object_registrar(association->area->id) == member)
            reduce_association(replica, object, association, attributes);
    }
}

static bool extend_association(weft_replica *replica, weft_object *object, weft_area *area,
                               const weft_set *attributes) {
    weft_association *association = find_association(object, area);
    if (association) return weft_set_unite(&association->attributes, attributes);
    weft_association added = {area, area->users.count};
    if (!weft_object_extras_of(object) || !weft_vec_reserve(&area->users, area->users.count + 1) ||
        !weft_set_unite(&added.attributes, attributes) ||
        !weft_vec_push(&object->extras->associations, added)) {
        weft_set_free(&added.attributes);
        return false;
    }
    area->users.items[area->users.count++] = object;
    if (area->users.count == 1) WEFT_OBSERVE(replica, region_used, area);
    return true;
}

weft_status weft_replica_associate(weft_replica *replica, weft_object *object, const weft_note *entry,
                                   bool add) {
    WEFT_TRY(check_pairs(replica, entry, WEFT_OBJECTS, object->class_id));
    weft_area *area;
    weft_set attributes;
    for (weft_bytes rest = entry->data; take_pair(replica, entry, &rest, &area, &attributes);) {
        weft_association *association = find_association(object, area);
        if (!add && association) reduce_association(replica, object, association, &attributes);
        if (add && !weft_set_empty(&attributes) && !extend_association(replica, object, area, &attributes))
            return weft_fail_memory();
    }
    weft_object_tidy_extras(object);
    return WEFT_OK;
}

/* ---- Subscriptions ---- */

static weft_region_subscription *subscription_for(weft_area *area, uint64_t class_key) {
    WEFT_EACH (subscription, &area->subscriptions)
        if (subscription->class_key == class_key) return subscription;
    return weft_vec_push(&area->subscriptions, (weft_region_subscription){class_key})
               ? &area->subscriptions.items[area->subscriptions.count - 1]
               : NULL;
}

static bool put_and_count(weft_set *set, uint32_t id, bool member, uint32_t *count) {
    *count += (uint32_t)member - (uint32_t)weft_set_has(set, id);
    return weft_set_put(set, id, member);
}

weft_status weft_replica_subscribe_regions(weft_replica *replica, weft_member *member,
                                           const weft_note *entry) {
    WEFT_TRY(check_pairs(replica, entry, entry->number, entry->subject));
    weft_declaration *declaration = weft_member_declare(member, (weft_tree)entry->number, entry->subject);
    if (!declaration) return weft_fail_memory();
    weft_area *area;
    weft_set attributes;
    for (weft_bytes rest = entry->data; take_pair(replica, entry, &rest, &area, &attributes);) {
        weft_region_subscription *subscription =
            subscription_for(area, weft_class_key((weft_tree)entry->number, entry->subject));
        if (!subscription) return weft_fail_memory();
        WEFT_EACH_BIT (id, &attributes) {
            weft_interest *interest = weft_declaration_add_interest(declaration, id);
            if (!interest ||
                !put_and_count(&subscription->attributes, id, entry->option != WEFT_REGION_UNSUBSCRIBED,
                               &interest->regions) ||
                !put_and_count(&subscription->active, id, entry->option == WEFT_REGION_ACTIVE,
                               &interest->active_regions))
                return weft_fail_memory();
        }
        if (weft_set_empty(&subscription->attributes)) {
            free_subscription(subscription);
            weft_vec_swap_remove(&area->subscriptions, subscription);
        }
        WEFT_OBSERVE(replica, region_used, area);
    }
    return weft_declaration_derive(replica, declaration);
}
