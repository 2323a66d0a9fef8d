/* One look at a coordinator's federations, by a tool that joins none of them. */
#ifndef WEFT_NODE_INSPECT_H
#define WEFT_NODE_INSPECT_H

#include "rti/inspect.h"

typedef struct {
    const char *name, *type;
    weft_member_facts facts;
    int64_t answered_ns; /* zero if it did not answer, and then so is all below */
    const char *host;
    weft_rti_status status;
    const weft_laggard *laggards;
    const weft_traffic *traffic;
    size_t laggard_count, traffic_count;
} weft_seen_member;

typedef struct {
    const char *label;
    const weft_party *parties;
    size_t party_count;
} weft_seen_point;

typedef struct {
    const char *name, *save_label;
    weft_federation_facts facts;
    WEFT_VEC(weft_seen_member) members;
    WEFT_VEC(weft_seen_point) points;
    weft_replica *replica; /* only in detail */
} weft_seen_federation;

typedef struct {
    WEFT_VEC(weft_seen_federation) federations; /* by name */
    WEFT_VEC(void *) records;                   /* what the above point into */
} weft_inspection;

typedef struct {
    const char *settings;
    const char *federation; /* NULL for all */
    bool detailed;
} weft_inspect_options;

/* Never starts a coordinator. The inspection starts as zeros, and is to be freed even after a failure. */
weft_status weft_inspect(const weft_inspect_options *options, weft_inspection *inspection);
void weft_inspection_free(weft_inspection *inspection);

/* These take NULL, and give NULL if there is none. */
weft_seen_federation *weft_inspected_federation(const weft_inspection *inspection, const char *name);
weft_seen_member *weft_inspected_member(const weft_seen_federation *federation, uint64_t id);
/* The same federate in another look, if it answered in both. */
const weft_seen_member *weft_inspected_before(const weft_seen_federation *earlier,
                                              const weft_seen_member *member);

#endif
