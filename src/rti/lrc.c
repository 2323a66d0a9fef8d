/* The life of a local RTI component. */
#include <stdio.h>

#include "rti/internal.h"

enum {
    DEFAULT_QUEUE_LIMIT_BYTES = 256 << 20,
    DEFAULT_CREDIT_STEP_BYTES = 128 << 10,
    DEFAULT_HUB_THRESHOLD = 4
};

void weft_lrc_init(weft_lrc *lrc, weft_outlet *coordinator) {
    *lrc = (weft_lrc){.coordinator = coordinator,
                      .queue_limit_bytes = DEFAULT_QUEUE_LIMIT_BYTES,
                      .credit_step_bytes = DEFAULT_CREDIT_STEP_BYTES,
                      .hub_threshold = DEFAULT_HUB_THRESHOLD};
}

weft_status weft_lrc_vital(weft_lrc *lrc, weft_status status) {
    if (status && !lrc->fault) {
        lrc->fault = status;
        (void)snprintf(lrc->fault_text, sizeof lrc->fault_text, "%s", weft_error_message());
    }
    return status;
}

weft_parts *weft_lrc_parts(weft_lrc *lrc) {
    lrc->parts.bytes.count = 0;
    lrc->parts.out_of_memory = false;
    return &lrc->parts;
}

void weft_lrc_end_membership(weft_lrc *lrc) {
    weft_membership *in = &lrc->in;
    weft_inbox_clear(lrc);
    weft_pool_give_all(&lrc->inbox.pool, &in->log);
    weft_audiences_free(lrc);
    weft_peers_free(lrc);
    weft_known_free_all(lrc);
    weft_forget_changed_names(lrc);
    WEFT_EACH_ENTRY (rate, &in->rates) free(rate->value);
    weft_map_free(&in->rates);
    weft_set_free(&in->reordered_interactions);
    weft_set_free(&in->relevant[WEFT_OBJECTS]);
    weft_set_free(&in->relevant[WEFT_INTERACTIONS]);
    WEFT_EACH (label, &in->achieved) free(*label);
    weft_vec_free(&in->achieved);
    weft_vec_free(&in->time.sent);
    weft_replica_free(in->replica);
    *in = (weft_membership){0};
    lrc->peers_changed = true;
}

void weft_lrc_abandon(weft_lrc *lrc, const char *reason) {
    lrc->abandoned = lrc->in.replica;
    lrc->in.replica = NULL;
    weft_lrc_end_membership(lrc);
    weft_notify(lrc, (weft_note){.kind = WEFT_EVENT_CONNECTION_LOST, .text = reason});
}

void weft_lrc_free(weft_lrc *lrc) {
    weft_lrc_end_membership(lrc);
    weft_replica_free(lrc->abandoned);
    weft_inbox_free(&lrc->inbox);
    weft_parts_free(&lrc->parts);
    weft_vec_free(&lrc->value_ways);
    weft_vec_free(&lrc->listeners);
    weft_vec_free(&lrc->requested);
}
