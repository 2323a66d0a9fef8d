/* Logical times and intervals as ordered integers. The bits of a double that is not negative sort as the
 * double does, so both kinds of time compare alike, and "just after t" is t + 1. */
#ifndef WEFT_RTI_STAMP_H
#define WEFT_RTI_STAMP_H

#include <weft/status.h>
#include <weft/types.h>

typedef uint64_t weft_stamp;

/* Later than every time. */
#define WEFT_NEVER UINT64_MAX

/* Fails with `refusal` if the time is of the other kind or not a number, and with `negative` below zero. */
weft_status weft_stamp_from_time(weft_time_kind kind, weft_time time, weft_status refusal,
                                 weft_status negative, weft_stamp *stamp);
/* Stamps past the last time give the last time. */
weft_time weft_stamp_to_time(weft_time_kind kind, weft_stamp stamp);
weft_stamp weft_stamp_add(weft_time_kind kind, weft_stamp stamp, weft_stamp interval);
weft_stamp weft_stamp_distance(weft_time_kind kind, weft_stamp earlier, weft_stamp later);

typedef struct {
    char text[32];
} weft_stamp_text;

weft_stamp_text weft_stamp_format(weft_time_kind kind, weft_stamp stamp);
const char *weft_time_kind_name(weft_time_kind kind);

#endif
