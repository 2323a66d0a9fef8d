/* Who wants what: worked out per class from the replica's subscriptions, and kept until they change. */
#include "rti/internal.h"

static void free_listener(weft_listener *listener) {
    weft_set_free(&listener->wanted);
    weft_set_free(&listener->plain);
    weft_set_free(&listener->matched);
}

void weft_audience_free(weft_audience *audience) {
    WEFT_EACH (listener, &audience->listeners) free_listener(listener);
    weft_vec_free(&audience->listeners);
    weft_set_free(&audience->plain_active);
    weft_set_free(&audience->active);
    *audience = (weft_audience){0};
}

/* HLA 4 can have subscriptions judged at delivery, and a constrained federate may change them before that.
 * The MOM's messages have no stamps, and do not carry the regions to be judged by. */
static bool judges_at_delivery(const weft_replica *replica, const weft_member *member, weft_tree tree,
                               uint32_t class_id) {
    return replica->fom->switches.delay_subscription_evaluation && member->constrained &&
           !strstr(weft_replica_tree(replica, tree)->classes[class_id].path, "Root.HLAmanager");
}

static bool want_everything(const weft_replica *replica, weft_tree tree, uint32_t class_id,
                            weft_set *wanted) {
    bool complete = tree != WEFT_INTERACTIONS || weft_set_add(wanted, WEFT_WHOLE_INTERACTION);
    for (; tree == WEFT_OBJECTS && class_id; class_id = replica->fom->objects.classes[class_id].parent) {
        const weft_fom_ids *members = &replica->fom->objects.classes[class_id].members;
        for (size_t i = 0; i < members->count; i++) complete &= weft_set_add(wanted, members->items[i]);
    }
    return complete;
}

/* A receiver knows an instance as the class that it discovered, which may be any at or above the instance's.
 * So it is sent what it wants at any of them, and sorts out the rest itself. */
static bool add_listener(const weft_replica *replica, weft_audience *audience, weft_tree tree,
                         uint32_t class_id, weft_peer *peer) {
    weft_listener listener = {peer};
    bool complete = true, has_regions = false;
    size_t layers = 0;
    for (uint32_t id = class_id; id; id = weft_replica_tree(replica, tree)->classes[id].parent) {
        const weft_declaration *declaration = weft_member_declaration(peer->member, tree, id);
        if (!declaration) continue;
        /* A directed interaction is wanted whoever owns its target only if subscribed universally. */
        complete &= weft_set_unite(&listener.wanted, &declaration->subscribed) &&
                    weft_set_unite(&listener.plain, tree == WEFT_DIRECTED ? &declaration->plain_active
                                                                          : &declaration->plain) &&
                    weft_set_unite(&audience->plain_active, &declaration->plain_active) &&
                    weft_set_unite(&audience->active, &declaration->active);
        has_regions |= declaration->has_regions;
        layers += !weft_set_empty(&declaration->subscribed);
        audience->has_rates |= declaration->has_rates;
    }
    audience->has_regions |= has_regions;
    bool judges_later = judges_at_delivery(replica, peer->member, tree, class_id);
    audience->has_layers |= judges_later || (has_regions && layers > 1);
    if (judges_later)
        complete &= want_everything(replica, tree, class_id, &listener.wanted) &&
                    want_everything(replica, tree, class_id, &listener.plain);
    bool wants = !weft_set_empty(&listener.wanted);
    if (complete && wants && weft_vec_push(&audience->listeners, listener)) return true;
    free_listener(&listener);
    return complete && !wants;
}

weft_audience *weft_audience_rebuild(weft_lrc *lrc, weft_tree tree, uint32_t class_id) {
    weft_audience *audience = &weft_view(lrc, tree, class_id)->audience;
    weft_audience_free(audience);
    WEFT_EACH (peer, &lrc->in.peers)
        if (!add_listener(lrc->in.replica, audience, tree, class_id, *peer)) return NULL;
    audience->declarations = lrc->in.replica->declarations;
    return audience;
}

uint32_t weft_nearest_subscribed(const weft_lrc *lrc, weft_tree tree, uint32_t class_id) {
    for (; class_id; class_id = weft_replica_tree(lrc->in.replica, tree)->classes[class_id].parent) {
        const weft_declaration *declaration = weft_view(lrc, tree, class_id)->own;
        if (declaration && !weft_set_empty(&declaration->subscribed)) break;
    }
    return class_id;
}

uint32_t weft_next_subscribed(const weft_lrc *lrc, weft_tree tree, uint32_t class_id) {
    return weft_nearest_subscribed(lrc, tree,
                                   weft_replica_tree(lrc->in.replica, tree)->classes[class_id].parent);
}
