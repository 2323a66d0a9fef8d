/* Who wants what: worked out per class from the replica's subscriptions, and kept until they change. */
#include "rti/internal.h"

static void forget_listeners(weft_audience *audience) {
    WEFT_EACH (listener, &audience->listeners) weft_set_free(&listener->wanted);
    audience->listeners.count = 0;
}

/* A receiver knows an instance as the class that it discovered, which may be any at or above the instance's.
 * So it is sent what it wants at any of them, and sorts out the rest itself. */
static bool add_listener(weft_audience *audience, const weft_fom_tree *classes, weft_tree tree,
                         uint32_t class_id, weft_peer *peer) {
    weft_listener listener = {peer};
    bool complete = true;
    for (; class_id; class_id = classes->classes[class_id].parent) {
        const weft_declaration *declaration = weft_member_declaration(peer->member, tree, class_id);
        if (declaration) complete &= weft_set_unite(&listener.wanted, &declaration->subscribed);
    }
    bool wants = !weft_set_empty(&listener.wanted);
    if (complete && wants && weft_vec_push(&audience->listeners, listener)) return true;
    weft_set_free(&listener.wanted);
    return complete && !wants;
}

const weft_audience *weft_audience_rebuild(weft_lrc *lrc, weft_tree tree, uint32_t class_id) {
    uint64_t key = weft_class_key(tree, class_id);
    weft_audience *audience = weft_map_get(&lrc->in.audiences, key);
    if (!audience) {
        audience = calloc(1, sizeof *audience);
        if (!audience || !weft_map_add(&lrc->in.audiences, key, audience)) {
            free(audience);
            return NULL;
        }
    }
    forget_listeners(audience);
    WEFT_EACH (peer, &lrc->in.peers)
        if (!add_listener(audience, weft_replica_tree(lrc->in.replica, tree), tree, class_id, *peer))
            return NULL;
    audience->declarations = lrc->in.replica->declarations;
    return audience;
}

void weft_audiences_free(weft_lrc *lrc) {
    WEFT_EACH_ENTRY (entry, &lrc->in.audiences) {
        weft_audience *audience = entry->value;
        forget_listeners(audience);
        weft_vec_free(&audience->listeners);
        free(audience);
    }
    weft_map_free(&lrc->in.audiences);
}

uint32_t weft_nearest_subscribed(const weft_lrc *lrc, weft_tree tree, uint32_t class_id,
                                 const weft_set **attributes) {
    const weft_fom_class *classes = weft_replica_tree(lrc->in.replica, tree)->classes;
    for (; class_id; class_id = classes[class_id].parent) {
        const weft_declaration *declaration = weft_member_declaration(lrc->in.self, tree, class_id);
        if (!declaration || weft_set_empty(&declaration->subscribed)) continue;
        *attributes = &declaration->subscribed;
        break;
    }
    return class_id;
}
