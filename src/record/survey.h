/* What the recorder and the replayer need to know of their federation, and the public API does not tell. */
#ifndef WEFT_RECORD_SURVEY_H
#define WEFT_RECORD_SURVEY_H

#include <weft/rti.h>

#include "record/format.h"

/* The connection must be joined. What these point to holds until it resigns, unless said otherwise. */
typedef struct {
    const weft_fom *fom;
    size_t module_count;
    uint32_t epoch;       /* changes when a federate joins or leaves */
    uint32_t last_joiner; /* handles count up */
    bool has_ceremony;    /* a save or restore that would fail if this federate left */
} weft_survey;

weft_survey weft_survey_take(weft_rti *rti);
weft_recorded_module weft_survey_module(weft_rti *rti, size_t index);
/* Makes a discovered instance known as the class that it was registered as. Returns that, or 0 if it is gone.
 * weft_forget_instance would have it discovered again, but at the cost of the updates queued for it. */
uint32_t weft_survey_know_as_registered(weft_rti *rti, weft_instance instance);

/* Holds only during the visit. */
typedef struct {
    uint32_t id;
    const char *name, *type;
    bool subscribes;
} weft_surveyed_federate;

/* A visitor must not call the RTI. */
weft_status weft_survey_federates(weft_rti *rti, weft_status (*visit)(void *, const weft_surveyed_federate *),
                                  void *context);
/* Those registered as exactly this class. */
weft_status weft_survey_instances(weft_rti *rti, uint32_t class_id,
                                  weft_status (*visit)(void *, weft_instance), void *context);

#endif
