/* The coordinator's rules: it keeps the federations, puts their entries in one order and relays records. */
#ifndef WEFT_RTI_SEQUENCER_H
#define WEFT_RTI_SEQUENCER_H

#include "rti/replica.h"

typedef struct weft_client {
    weft_outlet *outlet;
    weft_replica *federation; /* NULL unless joined */
    uint32_t member;
    bool evicted;               /* the caller closes its link, once that is flushed */
    weft_stamp promise;         /* WEFT_NEVER unless it steps through the coordinator */
    WEFT_VEC(uint32_t) severed; /* peers to which it has lost its link */
} weft_client;

typedef struct {
    weft_name_map federations;
    bool urgent; /* an outlet holds something that should not wait; the caller flushes them and clears this */
    WEFT_VEC(uint64_t) scratch;
    /* If set, hears one sentence about each federation and federate that comes or goes. */
    void (*report)(const char *sentence);
} weft_sequencer;

static inline weft_client weft_client_new(weft_outlet *outlet) {
    return (weft_client){.outlet = outlet, .promise = WEFT_NEVER};
}

/* A failure means that the client broke the protocol, and should be dropped. */
weft_status weft_sequencer_receive(weft_sequencer *sequencer, weft_client *client, const void *record,
                                   size_t size);
/* Ends a client. If it is joined, its federate is lost. */
void weft_sequencer_drop(weft_sequencer *sequencer, weft_client *client, const char *reason);
/* Tells a client that it is lost, and drops it. */
void weft_sequencer_evict(weft_sequencer *sequencer, weft_client *client, const char *reason);
void weft_sequencer_free(weft_sequencer *sequencer);

#endif
