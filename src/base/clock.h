/* The wall clock that never steps. */
#ifndef WEFT_BASE_CLOCK_H
#define WEFT_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define WEFT_MICROSECOND ((int64_t)1000)
#define WEFT_MILLISECOND (1000 * WEFT_MICROSECOND)
#define WEFT_SECOND (1000 * WEFT_MILLISECOND)
#define WEFT_FOREVER (INT64_MAX / 2)

static inline int64_t weft_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * WEFT_SECOND + now.tv_nsec;
}

static inline struct timespec weft_timespec(int64_t ns) {
    return (struct timespec){ns / WEFT_SECOND, ns % WEFT_SECOND};
}

/* Negative numbers and NaN give zero. */
static inline int64_t weft_seconds_to_ns(double seconds) {
    if (seconds >= 1e9) return WEFT_FOREVER;
    return seconds > 0 ? (int64_t)(seconds * 1e9) : 0;
}

#endif
