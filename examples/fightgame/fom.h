/* The RTI's handles for the names in fightgame.fed. */
#ifndef FIGHTGAME_FOM_H
#define FIGHTGAME_FOM_H

#include <weft/rti.h>

#include "school.h"

typedef struct {
    weft_object_class student;
    weft_attribute attributes[ATTRIBUTE_COUNT];
    weft_interaction_class splat, communication;
    weft_parameter ensuing_mess, target, message;
    weft_dimension channel;
} handles;

handles find_handles(weft_rti *rti);

#endif
