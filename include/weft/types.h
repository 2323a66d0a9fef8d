/* Handles, times and values, as the services and the events share them. */
#ifndef WEFT_TYPES_H
#define WEFT_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The most bytes of values and tag that one update or interaction carries. */
#define WEFT_MAX_MESSAGE_BYTES ((size_t)80 << 20)
/* The most bytes in the name of a federation, federate, instance or synchronization point. */
#define WEFT_MAX_NAME_BYTES 4096

/* A handle means the same to every federate of a federation and is never reused in it. Zero is no handle.
 * An inherited attribute or parameter has the same handle at every subclass. */
typedef struct {
    uint32_t id;
} weft_federate;
typedef struct {
    uint32_t id;
} weft_object_class;
typedef struct {
    uint32_t id;
} weft_attribute;
typedef struct {
    uint32_t id;
} weft_interaction_class;
typedef struct {
    uint32_t id;
} weft_parameter;
typedef struct {
    uint32_t id;
} weft_dimension;
typedef struct {
    uint64_t id;
} weft_instance;
typedef struct {
    uint64_t id;
} weft_retraction;

typedef struct {
    uint64_t id;
} weft_region;

/* From `lower` up to, but not including, `upper`. */
typedef struct {
    uint64_t lower, upper;
} weft_range;

/* Each of the regions goes with each of the attributes. */
typedef struct {
    const weft_attribute *attributes;
    size_t attribute_count;
    const weft_region *regions;
    size_t region_count;
} weft_attribute_regions;

typedef enum { WEFT_TIME_NONE, WEFT_TIME_FLOAT64, WEFT_TIME_INTEGER64 } weft_time_kind;

/* A logical time or interval, of the federation's kind. All zero bytes mean "no time". */
typedef struct {
    weft_time_kind kind;
    union {
        double f64;
        int64_t i64;
    };
} weft_time;

static inline weft_time weft_time_f64(double value) {
    weft_time time;
    time.kind = WEFT_TIME_FLOAT64;
    time.f64 = value;
    return time;
}

static inline weft_time weft_time_i64(int64_t value) {
    weft_time time;
    time.kind = WEFT_TIME_INTEGER64;
    time.i64 = value;
    return time;
}

typedef struct {
    const void *data;
    size_t size;
} weft_bytes;

typedef struct {
    weft_attribute attribute;
    const void *data;
    size_t size;
} weft_attribute_value;

typedef struct {
    weft_parameter parameter;
    const void *data;
    size_t size;
} weft_parameter_value;

typedef enum { WEFT_ORDER_RECEIVE = 1, WEFT_ORDER_TIMESTAMP } weft_order;
typedef enum { WEFT_RELIABLE = 1, WEFT_BEST_EFFORT } weft_transportation;

typedef enum {
    WEFT_RESIGN_DIVEST,
    WEFT_RESIGN_DELETE,
    WEFT_RESIGN_CANCEL,
    WEFT_RESIGN_DELETE_THEN_DIVEST,
    WEFT_RESIGN_CANCEL_THEN_DELETE_THEN_DIVEST,
    WEFT_RESIGN_NO_ACTION
} weft_resign_action;

/* Each starts as the FOM sets it. */
typedef enum {
    WEFT_SWITCH_OBJECT_CLASS_RELEVANCE,
    WEFT_SWITCH_INTERACTION_RELEVANCE,
    WEFT_SWITCH_ATTRIBUTE_RELEVANCE,
    WEFT_SWITCH_ATTRIBUTE_SCOPE,
    WEFT_SWITCH_CONVEY_REGIONS,
    WEFT_SWITCH_CONVEY_PRODUCER,
    WEFT_SWITCH_SERVICE_REPORTING,
    WEFT_SWITCH_EXCEPTION_REPORTING,
    WEFT_SWITCH_SERVICE_REPORTS_TO_FILE,
    /* These hold for the whole federation, and a federate only reads them. */
    WEFT_SWITCH_AUTO_PROVIDE,
    WEFT_SWITCH_DELAY_SUBSCRIPTION_EVALUATION,
    WEFT_SWITCH_ADVISORIES_USE_KNOWN_CLASS,
    WEFT_SWITCH_RELAXED_DDM,
    WEFT_SWITCH_NON_REGULATED_GRANT
} weft_switch;

typedef enum {
    WEFT_GROUP_FEDERATION,
    WEFT_GROUP_DECLARATION,
    WEFT_GROUP_OBJECT,
    WEFT_GROUP_OWNERSHIP,
    WEFT_GROUP_TIME,
    WEFT_GROUP_DATA_DISTRIBUTION,
    WEFT_GROUP_SUPPORT
} weft_service_group;

#endif
