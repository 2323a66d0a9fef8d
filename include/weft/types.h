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

typedef enum { WEFT_SWITCH_OBJECT_CLASS_RELEVANCE, WEFT_SWITCH_INTERACTION_RELEVANCE } weft_switch;

#endif
