/* What each member of a replica publishes and subscribes to. */
#include <string.h>

#include "rti/replica.h"

void weft_declaration_clear(weft_declaration *declaration) {
    weft_set *sets[] = {&declaration->published, &declaration->plain, &declaration->plain_active,
                        &declaration->subscribed, &declaration->active};
    for (size_t i = 0; i < WEFT_COUNT_OF(sets); i++) weft_set_free(sets[i]);
    WEFT_EACH (interest, &declaration->interests) free(interest->rate);
    weft_vec_free(&declaration->interests);
    weft_owners_release(declaration->registered);
}

void weft_declaration_write(const weft_declaration *declaration, weft_parts *parts) {
    weft_parts_add_set(parts, &declaration->published);
    weft_parts_add_set(parts, &declaration->plain);
    weft_parts_add_set(parts, &declaration->plain_active);
}

bool weft_replica_fits_class(const weft_replica *replica, uint64_t tree, uint32_t class_id,
                             const weft_set *set) {
    const weft_fom *fom = replica->fom;
    if (tree >= WEFT_TREE_COUNT || !weft_fom_has_class(weft_replica_tree(replica, (weft_tree)tree), class_id))
        return false;
    WEFT_EACH_BIT (id, set) {
        if (tree == WEFT_OBJECTS && !weft_fom_has_member(&fom->objects, class_id, id)) return false;
        if (tree == WEFT_INTERACTIONS && id != WEFT_WHOLE_INTERACTION) return false;
        if (tree == WEFT_DIRECTED && !weft_fom_has_class(&fom->interactions, id)) return false;
    }
    return true;
}

weft_declaration *weft_member_declare(weft_member *member, weft_tree tree, uint32_t class_id) {
    weft_declaration *declaration = weft_member_declaration(member, tree, class_id);
    if (declaration) return declaration;
    declaration = calloc(1, sizeof *declaration);
    if (declaration && weft_map_add(&member->declarations, weft_class_key(tree, class_id), declaration))
        return declaration;
    free(declaration);
    return NULL;
}

weft_interest *weft_declaration_interest(const weft_declaration *declaration, uint32_t attribute) {
    WEFT_EACH (interest, &declaration->interests)
        if (interest->attribute == attribute) return interest;
    return NULL;
}

weft_interest *weft_declaration_add_interest(weft_declaration *declaration, uint32_t attribute) {
    weft_interest *interest = weft_declaration_interest(declaration, attribute);
    if (interest || !weft_vec_push(&declaration->interests, (weft_interest){attribute})) return interest;
    return &declaration->interests.items[declaration->interests.count - 1];
}

static bool take_over(weft_set *set, weft_set *next) {
    bool differs = !weft_set_contains(set, next) || !weft_set_contains(next, set);
    weft_set_free(set);
    *set = *next;
    return differs;
}

weft_status weft_declaration_derive(weft_replica *replica, weft_declaration *declaration) {
    weft_set subscribed = {0}, active = {0};
    bool complete = weft_set_unite(&subscribed, &declaration->plain) &&
                    weft_set_unite(&active, &declaration->plain_active);
    bool had_regions = declaration->has_regions;
    declaration->has_regions = declaration->has_rates = false;
    for (size_t i = declaration->interests.count; i-- > 0;) {
        weft_interest *interest = &declaration->interests.items[i];
        if (interest->regions) complete &= weft_set_add(&subscribed, interest->attribute);
        if (interest->active_regions) complete &= weft_set_add(&active, interest->attribute);
        bool reduced = interest->hertz > 0 && weft_set_has(&subscribed, interest->attribute);
        declaration->has_regions |= interest->regions > 0;
        declaration->has_rates |= reduced;
        if (interest->regions || reduced) continue;
        free(interest->rate);
        weft_vec_swap_remove(&declaration->interests, interest);
    }
    bool changed = take_over(&declaration->subscribed, &subscribed);
    changed |= take_over(&declaration->active, &active) || had_regions != declaration->has_regions;
    replica->declarations += changed;
    return complete ? WEFT_OK : weft_fail_memory();
}

weft_status weft_replica_declare(weft_replica *replica, weft_member *member, const weft_note *entry) {
    weft_set sets[3];
    weft_bytes rest = entry->data;
    for (size_t i = 0; i < WEFT_COUNT_OF(sets); i++)
        if (!weft_parts_take_set(&rest, &sets[i]) ||
            !weft_replica_fits_class(replica, entry->option, entry->subject, &sets[i]))
            return weft_fail_malformed("declaration");
    weft_declaration *declaration = weft_member_declare(member, (weft_tree)entry->option, entry->subject);
    if (!declaration || !weft_set_copy(&declaration->published, &sets[0]) ||
        !weft_set_copy(&declaration->plain, &sets[1]) || !weft_set_copy(&declaration->plain_active, &sets[2]))
        return weft_fail_memory();
    weft_owners_release(declaration->registered);
    declaration->registered = NULL;
    replica->declarations++;
    return weft_declaration_derive(replica, declaration);
}

/* It comes ahead of the subscription that it is for, so that the owner is advised once. */
weft_status weft_replica_set_rate(weft_replica *replica, weft_member *member, const weft_note *entry) {
    weft_bytes rest = entry->data;
    weft_set attributes;
    double hertz = 0;
    const char *name = entry->name ? entry->name : "";
    if (!weft_parts_take_set(&rest, &attributes) ||
        !weft_replica_fits_class(replica, WEFT_OBJECTS, entry->subject, &attributes) ||
        (*name && weft_fom_find_update_rate(replica->fom, name, &hertz)))
        return weft_fail_malformed("update rate");
    weft_declaration *declaration = weft_member_declare(member, WEFT_OBJECTS, entry->subject);
    if (!declaration) return weft_fail_memory();
    WEFT_EACH_BIT (id, &attributes) {
        weft_interest *interest = weft_declaration_add_interest(declaration, id);
        char *copy = interest ? strdup(name) : NULL;
        if (!copy) return weft_fail_memory();
        free(interest->rate);
        interest->rate = copy;
        interest->hertz = hertz;
    }
    declaration->has_rates |= hertz > 0;
    replica->declarations++;
    return WEFT_OK;
}
