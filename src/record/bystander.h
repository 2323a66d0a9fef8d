/* What the recorder and the replayer share as federates: a connection, a way to be stopped, and answers to
 * all that a federation waits for. */
#ifndef WEFT_RECORD_BYSTANDER_H
#define WEFT_RECORD_BYSTANDER_H

#include <signal.h>

#include <weft/rti.h>

typedef struct {
    const char *settings, *federation, *name;
    const volatile sig_atomic_t *stop;
    /* Called often. The total is zero if it is not known. */
    void (*progress)(const char *activity, uint64_t done, uint64_t total);
} weft_bystander_options;

typedef struct {
    weft_rti *rti;
    weft_status (*handle)(void *context, const weft_event *event);
    void *context;
    bool frozen;         /* by a save or restore, so services fail */
    weft_status failure; /* the first in a handler, after which events are ignored */
    char reason[1024];
} weft_bystander;

/* `handle` and `context` must be set. */
weft_status weft_bystander_connect(weft_bystander *self, const char *settings);
/* Also fails if a handler did. `handled` may be NULL. */
weft_status weft_bystander_poll(weft_bystander *self, double wait_seconds, size_t *handled);
/* Resigns, destroys the federation if one is named and nobody else is in it, and disconnects. Returns
 * `outcome` with its message intact, or else a failure to resign. */
weft_status weft_bystander_leave(weft_bystander *self, weft_resign_action action, const char *federation,
                                 weft_status outcome);

#endif
