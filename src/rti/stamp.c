#include "rti/stamp.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/vec.h"

static weft_stamp bits_of(double value) {
    weft_stamp bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double value_of(weft_stamp bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static weft_stamp last(weft_time_kind kind) {
    return kind == WEFT_TIME_FLOAT64 ? bits_of(INFINITY) : INT64_MAX;
}

const char *weft_time_kind_name(weft_time_kind kind) {
    if (kind == WEFT_TIME_FLOAT64) return "HLAfloat64Time";
    return kind == WEFT_TIME_INTEGER64 ? "HLAinteger64Time" : "no kind of time";
}

weft_status weft_stamp_from_time(weft_time_kind kind, weft_time time, weft_status refusal,
                                 weft_status negative, weft_stamp *stamp) {
    if (time.kind != kind)
        return weft_fail(refusal, "the federation runs on %s, and the value is of %s",
                         weft_time_kind_name(kind), weft_time_kind_name(time.kind));
    if (kind == WEFT_TIME_INTEGER64) {
        if (time.i64 < 0) return weft_fail(negative, "%" PRId64 " is negative", time.i64);
        *stamp = (weft_stamp)time.i64;
        return WEFT_OK;
    }
    if (isnan(time.f64)) return weft_fail(refusal, "the value is not a number");
    if (time.f64 < 0) return weft_fail(negative, "%g is negative", time.f64);
    *stamp = bits_of(fabs(time.f64)); /* -0 is 0 */
    return WEFT_OK;
}

weft_time weft_stamp_to_time(weft_time_kind kind, weft_stamp stamp) {
    stamp = WEFT_MIN(stamp, last(kind));
    return kind == WEFT_TIME_FLOAT64 ? weft_time_f64(value_of(stamp)) : weft_time_i64((int64_t)stamp);
}

weft_stamp weft_stamp_add(weft_time_kind kind, weft_stamp stamp, weft_stamp interval) {
    if (stamp > last(kind)) return stamp;
    return kind == WEFT_TIME_FLOAT64 ? bits_of(value_of(stamp) + value_of(interval)) : stamp + interval;
}

weft_stamp weft_stamp_distance(weft_time_kind kind, weft_stamp earlier, weft_stamp later) {
    if (later <= earlier) return 0;
    return kind == WEFT_TIME_FLOAT64 ? bits_of(value_of(later) - value_of(earlier)) : later - earlier;
}

weft_stamp_text weft_stamp_format(weft_time_kind kind, weft_stamp stamp) {
    weft_stamp_text out;
    weft_time time = weft_stamp_to_time(kind, stamp);
    if (kind == WEFT_TIME_FLOAT64)
        (void)snprintf(out.text, sizeof out.text, "%.17g", time.f64);
    else
        (void)snprintf(out.text, sizeof out.text, "%" PRId64, time.i64);
    return out;
}
