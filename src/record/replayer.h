/* The federate that plays a recording back. */
#ifndef WEFT_RECORD_REPLAYER_H
#define WEFT_RECORD_REPLAYER_H

#include "record/bystander.h"
#include "record/selection.h"

typedef struct {
    weft_bystander_options federate; /* with no federation, the recorded one */
    const char *path;
    weft_class_filter classes;
    weft_window window;
    double speed;           /* zero for flat out */
    uint32_t subscribers;   /* to wait for */
    const char *sync_label; /* a point to pass before playing */
    bool keep;              /* leave the instances behind */
} weft_replay_options;

weft_status weft_replay(const weft_replay_options *options, uint64_t *event_count);

#endif
