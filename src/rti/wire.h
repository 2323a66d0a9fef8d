/* The records that federates and the coordinator exchange. Each starts with its type, in one byte. */
#ifndef WEFT_RTI_WIRE_H
#define WEFT_RTI_WIRE_H

#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are little-endian structs");

/* Rises with any change to a record. Both ends of a link must agree on it. */
enum { WEFT_PROTOCOL_VERSION = 1 };

typedef enum {
    /* Notes between a client and the coordinator */
    WEFT_RECORD_HELLO = 1, /* opens any link; the same in every protocol version */
    WEFT_RECORD_REQUEST,
    WEFT_RECORD_REPLY,
    WEFT_RECORD_ENTRY,
    WEFT_RECORD_SNAPSHOT,
    WEFT_RECORD_EVICTED,
    /* Between a federate and the coordinator, as weft_wire_relay */
    WEFT_RECORD_RELAY,
    /* Between federates, acted on as they arrive */
    WEFT_RECORD_SWITCH,
    WEFT_RECORD_CREDIT,
    WEFT_RECORD_PROBE,
    WEFT_RECORD_DATAGRAM,
    /* Between federates, in step with the log */
    WEFT_RECORD_MARK,
    WEFT_RECORD_MESSAGE,
    WEFT_RECORD_PROMISE,
    WEFT_RECORD_CAP,
    WEFT_RECORD_RETRACT,
    /* A note that a federate queues for its own handler */
    WEFT_RECORD_NOTICE
} weft_record_type;

/* The fields of weft_note that each kind uses stand beside it. */
typedef enum {
    WEFT_REQUEST_CREATE =
        1, /* name, option: time kind, subject: 1 if the first module is a MIM, data: modules */
    WEFT_REQUEST_DESTROY, /* name */
    WEFT_REQUEST_LIST,    /* the reply's data: a name and a time kind for each federation */
    WEFT_REQUEST_JOIN,    /* text: federation, name, tag: type, data: modules, list: contact */
    WEFT_REQUEST_RESIGN,  /* option: action, list: fence */
    WEFT_REQUEST_SEVERED  /* subject: peer, option: 1 if it broke the protocol; has no reply */
} weft_request_kind;

/* Entries by a federate carry its fence, if they need one, in `list`. */
typedef enum {
    WEFT_ENTRY_JOIN = 1,         /* name, text: type, data: new modules, list: contact */
    WEFT_ENTRY_LEAVE,            /* option: action, subject: 1 if lost, text: why */
    WEFT_ENTRY_AUTOMATIC_RESIGN, /* option: action */
    WEFT_ENTRY_DECLARE,       /* subject: class, option: tree, data: published, subscribed and active sets */
    WEFT_ENTRY_RESERVE,       /* data: names, subject: 1 if multiple, option: verdict */
    WEFT_ENTRY_RELEASE,       /* data: names */
    WEFT_ENTRY_REGISTER,      /* number: instance, subject: class, name */
    WEFT_ENTRY_DELETE,        /* number: instance, tag, data: a stamp or nothing */
    WEFT_ENTRY_SYNC_REGISTER, /* name, tag, data: members, option: verdict */
    WEFT_ENTRY_SYNC_ACHIEVE,  /* name, option: 1 if successful */
    WEFT_ENTRY_REGULATE,      /* option: on */
    WEFT_ENTRY_CONSTRAIN,     /* option: on, subject: 1 to hear promises even when off */
    /* Only in snapshots */
    WEFT_SNAPSHOT_FEDERATION,  /* as WEFT_REQUEST_CREATE */
    WEFT_SNAPSHOT_PROGRESS,    /* number: the author's entries so far */
    WEFT_SNAPSHOT_RESERVATION, /* name, option: 1 if used */
    WEFT_SNAPSHOT_OWNERS,      /* data: shares, for the instances that follow */
    WEFT_SNAPSHOT_INSTANCE,    /* as WEFT_ENTRY_REGISTER */
    WEFT_SNAPSHOT_SYNC_POINT,  /* name, tag, option: 1 if open to joiners, data: parties */
    WEFT_SNAPSHOT_END          /* number: log position, subject: last member id, option: epoch */
} weft_entry_kind;

/* One item of a fence: the receiver applies the entry only after this many of its author's records. */
typedef struct {
    uint64_t receiver, records;
} weft_wire_fence;

enum {
    WEFT_RELAY_URGENT,
    WEFT_RELAY_PATIENT, /* of use only once every stepping federate's promise has risen */
    WEFT_RELAY_PROMISED /* for the coordinator itself: the sender's promise follows, or WEFT_NEVER */
};

/* Followed by a record between federates. `peer` is its receiver on the way in and its sender on the way out.
 */
typedef struct {
    uint8_t type, urgency;
    uint32_t peer;
} weft_wire_relay;

typedef struct {
    uint8_t type;
    uint64_t consumed_bytes, parked_bytes, signals;
} weft_wire_credit;

/* Follows a chain of blocked senders, to find out whether it is a cycle. */
typedef struct {
    uint8_t type;
    uint16_t hops;
    uint32_t origin;
} weft_wire_probe;

/* What follows it waits until the receiver has applied this much of the log and of the sender's entries.
 * As a WEFT_RECORD_DATAGRAM it leads one message. */
typedef struct {
    uint8_t type;
    uint64_t position, entries;
} weft_wire_mark;

enum {
    WEFT_MESSAGE_UPDATE,
    WEFT_MESSAGE_INTERACTION,
    WEFT_MESSAGE_REMOVE,
    WEFT_MESSAGE_PROVIDE,
    WEFT_MESSAGE_PROVIDE_CLASS
};
enum {
    WEFT_FLAG_BEST_EFFORT = 1,
    WEFT_FLAG_ORDERED = 2,
    WEFT_FLAG_TIMED = 4,
    WEFT_FLAG_SEQUEL = 8 /* an earlier record has the same serial */
};

/* Followed by weft_wire_timing if timed, the tag, and the values; each padded to 8 bytes. */
typedef struct {
    uint8_t type;
    uint8_t kind : 4, flags : 4;
    uint16_t value_count;
    uint32_t tag_size;
    uint64_t subject; /* an instance or a class */
} weft_wire_message;

typedef struct {
    uint64_t stamp, serial;
} weft_wire_timing;

typedef struct {
    uint32_t id, size;
} weft_wire_value;

/* A conditional one is followed by the `version` that its sender has seen from each member, in their order.
 */
typedef struct {
    uint8_t type, conditional;
    uint32_t epoch;
    uint64_t promise; /* no ordered message will follow with an earlier stamp */
    uint64_t claim;   /* the same, provided that no message wakes the sender first */
    uint64_t version; /* how many ordered messages the sender has sent to anyone */
} weft_wire_promise;

/* A constrained federate's answer to a new regulator: where it is, and the earliest stamp it can take. */
typedef struct {
    uint8_t type;
    uint64_t time, earliest;
} weft_wire_cap;

typedef struct {
    uint8_t type;
    uint64_t serial, removed_instance; /* zero unless the message was a removal */
} weft_wire_retract;

#endif
