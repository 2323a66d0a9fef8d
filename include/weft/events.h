/* What the RTI tells a federate: HLA's callbacks, as one tagged event. */
#ifndef WEFT_EVENTS_H
#define WEFT_EVENTS_H

#include <weft/types.h>

/* Each kind names the member of weft_event that it fills. */
typedef enum {
    WEFT_EVENT_CONNECTION_LOST = 1, /* reason */
    WEFT_EVENT_FEDERATIONS,         /* federations */
    WEFT_EVENT_FEDERATE_LOST,       /* lost */
    WEFT_EVENT_SYNC_REGISTERED,     /* sync: label */
    WEFT_EVENT_SYNC_REFUSED,        /* sync: label, refusal */
    WEFT_EVENT_SYNC_ANNOUNCED,      /* sync: label, tag */
    WEFT_EVENT_SYNCHRONIZED,        /* sync: label, failed */
    WEFT_EVENT_START_REGISTRATION,  /* object_class */
    WEFT_EVENT_STOP_REGISTRATION,   /* object_class */
    WEFT_EVENT_INTERACTIONS_ON,     /* interaction_class */
    WEFT_EVENT_INTERACTIONS_OFF,    /* interaction_class */
    WEFT_EVENT_NAMES_RESERVED,      /* names */
    WEFT_EVENT_NAMES_REFUSED,       /* names */
    WEFT_EVENT_DISCOVER,            /* discover */
    WEFT_EVENT_REFLECT,             /* reflect, message */
    WEFT_EVENT_INTERACTION,         /* interaction, message */
    WEFT_EVENT_REMOVE,              /* removed, message */
    WEFT_EVENT_PROVIDE,             /* provide */
    WEFT_EVENT_REGULATION_ENABLED,  /* time */
    WEFT_EVENT_CONSTRAINED_ENABLED, /* time */
    WEFT_EVENT_GRANT,               /* time */
    WEFT_EVENT_RETRACT              /* retraction */
} weft_event_kind;

typedef enum { WEFT_SYNC_LABEL_NOT_UNIQUE = 1, WEFT_SYNC_MEMBER_NOT_JOINED } weft_sync_refusal;

typedef struct {
    const char *name;
    weft_time_kind time_kind;
} weft_federation_info;

/* How a reflection, interaction or removal travelled. */
typedef struct {
    weft_federate sender;
    weft_order sent_order, received_order;
    weft_transportation transportation;
    weft_bytes tag;
    weft_time time;             /* of kind WEFT_TIME_NONE if the sender gave none */
    weft_retraction retraction; /* zero unless sent in time-stamp order */
} weft_message_info;

/* Pointers in an event lead into the RTI's buffers and hold until the handler returns. */
typedef struct {
    weft_event_kind kind;
    weft_message_info message;
    union {
        const char *reason;
        struct {
            const weft_federation_info *items;
            size_t count;
        } federations;
        struct {
            weft_federate federate;
            const char *name, *reason;
        } lost;
        struct {
            const char *label;
            weft_bytes tag;
            weft_sync_refusal refusal;
            const weft_federate *failed;
            size_t failed_count;
        } sync;
        weft_object_class object_class;
        weft_interaction_class interaction_class;
        struct {
            const char *const *items;
            size_t count;
            bool multiple; /* answers weft_reserve_names rather than weft_reserve_name */
        } names;
        struct {
            weft_instance instance;
            weft_object_class object_class;
            const char *name;
            weft_federate producer;
        } discover;
        struct {
            weft_instance instance;
            weft_object_class object_class; /* as discovered */
            const weft_attribute_value *values;
            size_t count;
        } reflect;
        struct {
            weft_interaction_class interaction_class;
            const weft_parameter_value *values;
            size_t count;
        } interaction;
        weft_instance removed;
        struct {
            weft_instance instance;
            const weft_attribute *attributes;
            size_t count;
            weft_bytes tag;
        } provide;
        weft_time time;
        weft_retraction retraction;
    };
} weft_event;

/* A handler may call any service but connect, disconnect, join, resign and poll. It must return normally. */
typedef void weft_handler(void *user, const weft_event *event);

#endif
