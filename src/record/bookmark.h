/* How far a replay has come, and had come at each save, so that it can go on from there after a restore. */
#ifndef WEFT_RECORD_BOOKMARK_H
#define WEFT_RECORD_BOOKMARK_H

#include <weft/status.h>
#include <weft/types.h>

#include "base/vec.h"

typedef struct {
    uint64_t recorded;
    weft_instance live;
} weft_registration;

typedef struct {
    char *label;        /* of the save */
    int64_t last_event; /* that was played */
    weft_time now;
    bool answered; /* no request to the RTI is open */
    bool regulates, synchronized, has_audience;
    WEFT_VEC(weft_registration) registrations;
} weft_bookmark;

typedef struct {
    weft_bookmark current;
    weft_bookmark saving; /* until the save is known to have been made */
    WEFT_VEC(weft_bookmark) saved;
} weft_bookmarks;

weft_status weft_bookmarks_begin_save(weft_bookmarks *bookmarks, const char *label);
weft_status weft_bookmarks_keep_save(weft_bookmarks *bookmarks);
/* Fails if the save was not made during this replay. */
weft_status weft_bookmarks_restore(weft_bookmarks *bookmarks, const char *label);
void weft_bookmarks_free(weft_bookmarks *bookmarks);

#endif
