/* The federate that writes down what it hears. */
#ifndef WEFT_RECORD_RECORDER_H
#define WEFT_RECORD_RECORDER_H

#include "record/bystander.h"
#include "record/selection.h"

typedef struct {
    weft_bystander_options federate;
    const char *path;
    weft_class_filter classes;
    bool replace, wait, mom;
    double seconds; /* zero for no limit */
    /* Hears of a filter that names no class so far. A later module may yet bring it. */
    void (*warn)(const char *message);
} weft_record_options;

/* Records until it is stopped, the time is up, or the last other federate has left. */
weft_status weft_record(const weft_record_options *options, uint64_t *event_count);

#endif
