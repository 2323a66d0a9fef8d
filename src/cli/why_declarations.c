/* Whether declarations, instances and regions let anything pass from one federate to another. A class stands
 * for those below it too. */
#include <inttypes.h>

#include "cli/why_parts.h"

enum { MOST_SHOWN = 4 };

static const weft_fom_tree *tree_of(const weft_pairing *pairing) {
    return weft_replica_tree(pairing->replica, pairing->tree);
}

#define EACH_CLASS(id, pairing)                                                                              \
    for (uint32_t id = (pairing)->class_id; id;                                                              \
         id = weft_next_class_below(tree_of(pairing), (pairing)->class_id, id))

static void must(const weft_pairing *pairing, bool allocated) {
    pairing->inquiry->out_of_memory |= !allocated;
}

/* The nearest class, at or above this one, that the receiver subscribes to; or 0. */
static uint32_t heard_as(const weft_pairing *pairing, uint32_t class_id) {
    for (; class_id; class_id = tree_of(pairing)->classes[class_id].parent) {
        const weft_declaration *declaration =
            weft_member_declaration(pairing->receiver, pairing->tree, class_id);
        if (declaration && !weft_set_empty(&declaration->subscribed)) break;
    }
    return class_id;
}

static const weft_declaration *subscription_for(const weft_pairing *pairing, uint32_t class_id) {
    return weft_member_declaration(pairing->receiver, pairing->tree, heard_as(pairing, class_id));
}

/* ---- Regions ---- */

typedef WEFT_VEC(const weft_area *) area_list;

static bool subscribes_in(const weft_pairing *pairing, const weft_area *area, uint32_t class_id,
                          const weft_set *attributes) {
    if (weft_object_registrar(area->id) != pairing->receiver->id) return false;
    WEFT_EACH (subscription, &area->subscriptions)
        if (subscription->class_key >> 32 == pairing->tree &&
            weft_fom_is_a(tree_of(pairing), class_id, (uint32_t)subscription->class_key) &&
            weft_set_meets(&subscription->attributes, attributes ? attributes : &subscription->attributes))
            return true;
    return false;
}

static bool bears_on_class(const weft_pairing *pairing, const weft_area *area) {
    EACH_CLASS(id, pairing) {
        if (subscribes_in(pairing, area, id, NULL)) return true;
    }
    return false;
}

/* The receiver's regions, so that many of them and many instances take no time. */
typedef struct {
    const weft_pairing *pairing;
    weft_region_index index;
    area_list heard, sent; /* the latter only as far as they are shown */
    uint32_t class_id;     /* what is being looked for */
    const weft_set *attributes;
} region_search;

static region_search begin_search(const weft_pairing *pairing) {
    region_search search = {pairing};
    WEFT_EACH_ENTRY (entry, &pairing->replica->regions) {
        weft_area *area = entry->value;
        if (!bears_on_class(pairing, area)) continue;
        must(pairing,
             weft_vec_push(&search.heard, area) &&
                 weft_region_index_put(&search.index, area->places, area->bounds, area->dimension_count));
    }
    return search;
}

static void end_search(region_search *search) {
    WEFT_EACH (area, &search->heard) weft_region_index_remove(&search->index, ((weft_area *)*area)->places);
    weft_region_index_free(&search->index);
    weft_vec_free(&search->heard);
    weft_vec_free(&search->sent);
}

static bool is_wanted_there(void *context, weft_index_place *place) {
    const region_search *search = context;
    const weft_area *area = (const weft_area *)((const char *)place - offsetof(weft_area, places));
    return subscribes_in(search->pairing, area, search->class_id, search->attributes);
}

static bool is_heard(region_search *search, const weft_area *area, uint32_t class_id,
                     const weft_set *attributes) {
    bool listed = search->sent.count > MOST_SHOWN;
    WEFT_EACH (other, &search->sent) listed |= *other == area;
    if (!listed) must(search->pairing, weft_vec_push(&search->sent, area));
    search->class_id = class_id;
    search->attributes = attributes;
    return weft_region_index_find(&search->index, search->pairing->replica->fom, area->bounds,
                                  area->dimension_count, is_wanted_there, search);
}

static void say_regions(const weft_pairing *pairing, const area_list *areas) {
    weft_inquiry *inquiry = pairing->inquiry;
    for (size_t i = 0; i < WEFT_MIN(areas->count, MOST_SHOWN); i++) {
        const weft_area *area = areas->items[i];
        weft_say(inquiry, i ? ", {" : "{");
        for (const weft_bound *bound = area->bounds; bound < area->bounds + area->dimension_count; bound++)
            weft_say(inquiry, "%s%s [%" PRIu64 ", %" PRIu64 ")", bound == area->bounds ? "" : ", ",
                     pairing->replica->fom->dimensions[bound->dimension].name, bound->lower, bound->upper);
        weft_say(inquiry, "}");
    }
    if (areas->count > MOST_SHOWN) weft_say(inquiry, " and more");
}

static const char *say_apart(const region_search *search, const char *verb) {
    const weft_pairing *pairing = search->pairing;
    weft_say(pairing->inquiry, "The regions do not overlap: \"%s\" %s %s in ", pairing->sender->name, verb,
             pairing->class_name);
    say_regions(pairing, &search->sent);
    weft_say(pairing->inquiry, ", and \"%s\" subscribes in ", pairing->receiver->name);
    say_regions(pairing, &search->heard);
    weft_say(pairing->inquiry, ".");
    return "regions_apart";
}

/* ---- Interactions ---- */

static bool is_heard_only_in_regions(const weft_pairing *pairing) {
    bool in_regions = false;
    EACH_CLASS(below, pairing) {
        for (uint32_t id = below; id; id = tree_of(pairing)->classes[id].parent) {
            const weft_declaration *theirs = weft_member_declaration(pairing->receiver, pairing->tree, id);
            if (theirs && !weft_set_empty(&theirs->plain)) return false;
            in_regions |= theirs && theirs->has_regions;
        }
    }
    return in_regions;
}

static bool could_carry(const weft_pairing *pairing, const weft_area *area, uint32_t class_id) {
    size_t available = 0;
    for (size_t d = 0; d < area->dimension_count; d++) {
        bool found = false;
        for (uint32_t id = class_id; id; id = tree_of(pairing)->classes[id].parent) {
            const weft_fom_ids *dimensions = &tree_of(pairing)->classes[id].dimensions;
            for (size_t i = 0; i < dimensions->count; i++)
                found |= dimensions->items[i] == area->bounds[d].dimension;
        }
        available += found;
    }
    return weft_object_registrar(area->id) == pairing->sender->id && available == area->dimension_count;
}

/* A sender names its regions at each send, so all that it has are tried. */
static const char *explain_interaction_regions(const weft_pairing *pairing) {
    if (!is_heard_only_in_regions(pairing)) return NULL;
    region_search search = begin_search(pairing);
    bool heard = false;
    WEFT_EACH_ENTRY (entry, &pairing->replica->regions) {
        EACH_CLASS(id, pairing) {
            heard = heard ||
                    (could_carry(pairing, entry->value, id) && is_heard(&search, entry->value, id, NULL));
        }
    }
    const char *reason = heard || !search.sent.count ? NULL : say_apart(&search, "can send");
    if (reason) weft_say(pairing->inquiry, " Only what is sent without regions arrives.");
    end_search(&search);
    return reason;
}

void weft_mention_regions(const weft_pairing *pairing) {
    if (pairing->tree != WEFT_INTERACTIONS || !is_heard_only_in_regions(pairing)) return;
    region_search search = begin_search(pairing);
    weft_say(pairing->inquiry, " \"%s\" subscribes only in ", pairing->receiver->name);
    say_regions(pairing, &search.heard);
    weft_say(pairing->inquiry, ", and misses what is sent elsewhere.");
    end_search(&search);
}

static bool declares_directed(const weft_pairing *pairing, const weft_member *member, bool publishing) {
    WEFT_EACH_ENTRY (entry, &member->declarations) {
        const weft_declaration *declaration = entry->value;
        if (entry->key >> 32 != WEFT_DIRECTED) continue;
        WEFT_EACH_BIT (id, publishing ? &declaration->published : &declaration->subscribed)
            if (weft_fom_is_a(tree_of(pairing), id, pairing->class_id) ||
                (!publishing && weft_fom_is_a(tree_of(pairing), pairing->class_id, id)))
                return true;
    }
    return false;
}

/* ---- Instances ---- */

/* `rest` is what the sender owns of what is wanted, and is used up. */
static bool reaches(region_search *search, const weft_object *object, weft_set *rest, weft_set *scratch) {
    const weft_pairing *pairing = search->pairing;
    if (!object->extras || weft_set_meets(rest, &subscription_for(pairing, object->class_id)->plain))
        return true;
    WEFT_EACH (association, &object->extras->associations) {
        if (weft_object_registrar(association->area->id) != pairing->sender->id) continue;
        weft_set_clear(scratch);
        must(pairing, weft_set_unite_common(scratch, rest, &association->attributes));
        if (!weft_set_empty(scratch) && is_heard(search, association->area, object->class_id, scratch))
            return true;
    }
    /* An attribute with no region is everywhere. */
    WEFT_EACH (association, &object->extras->associations)
        if (weft_object_registrar(association->area->id) == pairing->sender->id)
            weft_set_subtract(rest, &association->attributes);
    return !weft_set_empty(rest);
}

static const char *say_unowned(const weft_pairing *pairing, uint64_t instances) {
    if (!instances) {
        weft_say(pairing->inquiry, "No instance of %s is registered.", pairing->class_name);
        return "no_instance";
    }
    weft_say(pairing->inquiry,
             "Of the %" PRIu64 " instance%s of %s, \"%s\" owns no attribute that \"%s\" subscribes to.",
             instances, weft_plural(instances), pairing->class_name, pairing->sender->name,
             pairing->receiver->name);
    return "not_owned";
}

static const char *explain_instances(const weft_pairing *pairing) {
    region_search search = begin_search(pairing);
    weft_set common = {0}, scratch = {0};
    uint64_t instances = 0;
    bool owned = false, heard = false;
    WEFT_EACH_OBJECT (object, pairing->replica, pairing->class_id) {
        const weft_set *share = weft_owners_share(object->owners, pairing->sender->id);
        const weft_declaration *subscription = subscription_for(pairing, object->class_id);
        instances++;
        if (heard || !share || !subscription) continue;
        weft_set_clear(&common);
        must(pairing, weft_set_unite_common(&common, share, &subscription->subscribed));
        weft_set_remove(&common, WEFT_FOM_PRIVILEGE_TO_DELETE);
        if (weft_set_empty(&common)) continue;
        owned = true;
        heard = reaches(&search, object, &common, &scratch);
    }
    const char *reason = heard   ? NULL
                         : owned ? say_apart(&search, "updates")
                                 : say_unowned(pairing, instances);
    weft_set_free(&common);
    weft_set_free(&scratch);
    end_search(&search);
    return reason;
}

/* ---- Declarations ---- */

/* A relative that is declared instead is the usual mistake. */
static const char *say_undeclared(const weft_pairing *pairing, bool publishing) {
    const weft_member *member = publishing ? pairing->sender : pairing->receiver;
    const weft_fom_tree *tree = tree_of(pairing);
    weft_say(pairing->inquiry, "\"%s\" does not %s %s.", member->name,
             publishing ? "publish" : "subscribe to", pairing->class_name);
    for (uint32_t id = 1; id <= tree->class_count; id++) {
        const weft_declaration *declaration = weft_member_declaration(member, pairing->tree, id);
        if (!declaration || weft_set_empty(publishing ? &declaration->published : &declaration->subscribed))
            continue;
        if (publishing && weft_fom_is_a(tree, pairing->class_id, id))
            weft_say(pairing->inquiry, " It publishes %s, which lies above that.", tree->classes[id].name);
        if (!publishing && weft_fom_is_a(tree, id, pairing->class_id))
            weft_say(pairing->inquiry, " It subscribes to %s, which lies below what \"%s\" publishes.",
                     tree->classes[id].name, pairing->sender->name);
    }
    return publishing ? "not_published" : "not_subscribed";
}

static void say_attributes(const weft_pairing *pairing, const weft_set *attributes) {
    const char *separator = "";
    WEFT_EACH_BIT (id, attributes) {
        if (id == WEFT_FOM_PRIVILEGE_TO_DELETE && weft_set_next(attributes, id + 1) != WEFT_SET_END) continue;
        weft_say(pairing->inquiry, "%s%s", separator, tree_of(pairing)->members[id].name);
        separator = ", ";
    }
}

static const char *say_disjoint(const weft_pairing *pairing, const weft_set *published,
                                const weft_set *subscribed) {
    weft_say(pairing->inquiry, "They have no attribute of %s in common: \"%s\" publishes ",
             pairing->class_name, pairing->sender->name);
    say_attributes(pairing, published);
    weft_say(pairing->inquiry, ", and \"%s\" subscribes to ", pairing->receiver->name);
    say_attributes(pairing, subscribed);
    weft_say(pairing->inquiry, ".");
    return "no_common_attribute";
}

const char *weft_explain_declarations(const weft_pairing *pairing) {
    weft_set published = {0}, subscribed = {0}, common = {0};
    EACH_CLASS(id, pairing) {
        const weft_declaration *offer = weft_member_declaration(pairing->sender, pairing->tree, id);
        const weft_declaration *wish = subscription_for(pairing, id);
        if (!offer || weft_set_empty(&offer->published)) continue;
        must(pairing, weft_set_unite(&published, &offer->published));
        if (wish)
            must(pairing, weft_set_unite(&subscribed, &wish->subscribed) &&
                              weft_set_unite_common(&common, &offer->published, &wish->subscribed));
    }
    weft_set_remove(&common, WEFT_FOM_PRIVILEGE_TO_DELETE);
    bool is_interaction = pairing->tree == WEFT_INTERACTIONS;
    bool directed = is_interaction && declares_directed(pairing, pairing->sender, true);
    const char *reason;
    if (directed && declares_directed(pairing, pairing->receiver, false))
        reason = NULL;
    else if (weft_set_empty(&subscribed))
        reason = say_undeclared(pairing, weft_set_empty(&published) && !directed);
    else if (is_interaction)
        reason = explain_interaction_regions(pairing);
    else
        reason = weft_set_empty(&common) ? say_disjoint(pairing, &published, &subscribed)
                                         : explain_instances(pairing);
    weft_set_free(&published);
    weft_set_free(&subscribed);
    weft_set_free(&common);
    return reason;
}
