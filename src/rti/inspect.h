/* Looking at federations from outside. The coordinator tells an inspector what it knows itself, asks each
 * member's RTI for the rest, and passes the answers on as they come. */
#ifndef WEFT_RTI_INSPECT_H
#define WEFT_RTI_INSPECT_H

#include "rti/lrc.h"

/* The kinds of WEFT_RECORD_INSPECTION. Members and points belong to the federation before them. */
typedef enum {
    WEFT_INSPECTED_FEDERATION = 1, /* name, text: the save's label, data: weft_federation_facts */
    WEFT_INSPECTED_MEMBER,         /* name, text: type, data: weft_member_facts */
    WEFT_INSPECTED_POINT,          /* name, data: parties */
    WEFT_INSPECTION_QUESTION,      /* option: 1 for detail */
    WEFT_INSPECTION_ANSWER /* option: the same, text: host, data: weft_rti_status, list: weft_laggard, and for
                              detail tag: weft_traffic. The coordinator adds author, name: federation */
} weft_inspection_kind;

typedef struct {
    uint32_t time_kind, stage;
    weft_stamp save_stamp;
    uint64_t instances;
} weft_federation_facts;

typedef struct {
    uint64_t owned_instances;
    uint32_t id;
    uint8_t phase, regulating, constrained, ready_to_save;
} weft_member_facts;

typedef enum { WEFT_BY_MEMORY, WEFT_BY_TCP, WEFT_BY_COORDINATOR, WEFT_LINK_WAYS } weft_link_way;

typedef struct {
    weft_stamp now, lookahead, requested, galt; /* the last is WEFT_NEVER if there is none */
    uint64_t sent[2], received[2];              /* by tree */
    uint64_t queued[2], queued_bytes[2];        /* in receive order, then in time-stamp order */
    uint64_t front;                             /* changes when the handler takes what was queued first */
    uint64_t blocked_bytes;
    uint32_t blocked_on;
    uint32_t links[WEFT_LINK_WAYS];
    uint8_t regulation, constraint, advancing, freeze;
    uint8_t has_event, step_is_due, events_disabled, holds_back;
} weft_rti_status;

/* A peer that this federate's time waits for. The one furthest behind comes first. */
typedef struct {
    uint64_t member;
    weft_stamp promise;
} weft_laggard;

/* A class's totals, or with a sender what is queued of it from that sender. */
typedef struct {
    uint32_t tree, class_id;
    uint64_t sender, sent, received, queued[2];
    weft_stamp earliest;
} weft_traffic;

/* Sends the coordinator this federate's WEFT_INSPECTION_ANSWER. */
weft_status weft_answer_inspection(weft_lrc *lrc, bool detailed);

#endif
