/* Bringing a recording's modules into a federation, and sending in terms of the recording's model. */
#ifndef WEFT_RECORD_STAGE_H
#define WEFT_RECORD_STAGE_H

#include <weft/rti.h>

#include "base/map.h"
#include "base/vec.h"
#include "record/reader.h"

/* A federation that existed already may number classes and members differently, so these map the
 * recording's ids to its handles. */
typedef struct {
    weft_rti *rti;
    const weft_recording *recording;
    bool created;                      /* the federation */
    uint32_t *classes[2], *members[2]; /* of objects, then of interactions */
    weft_map directed;                 /* the pairs of classes that are published */
    WEFT_VEC(weft_attribute) attributes;
    WEFT_VEC(weft_attribute_value) attribute_values;
    WEFT_VEC(weft_parameter_value) parameter_values;
} weft_stage;

/* `rti` and `recording` must be set. Creates the federation unless it exists. */
weft_status weft_stage_join(weft_stage *stage, const char *federation, const char *name);
/* Publishes a class with all its members. */
weft_status weft_stage_publish(weft_stage *stage, bool interactions, uint32_t class_id);
weft_status weft_stage_publish_directed(weft_stage *stage, uint32_t target_class, uint32_t class_id);
/* After a restore, which may have undone those. */
static inline void weft_stage_forget_directed(weft_stage *stage) { weft_map_free(&stage->directed); }
/* Sends an update, a removal or an interaction, with its stamp, order and tag. An instance directs the last.
 */
weft_status weft_stage_send(weft_stage *stage, const weft_recorded *event, weft_instance instance);
void weft_stage_free(weft_stage *stage);

#endif
