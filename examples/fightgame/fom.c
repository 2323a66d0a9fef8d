#include "fom.h"

#include "must.h"

handles find_handles(weft_rti *rti) {
    static const char *const attribute_names[] = {"LunchMoney", "AmmoAmount", "Cleanliness",
                                                  "HLAprivilegeToDeleteObject"};
    handles fom;
    must(weft_find_object_class(rti, "Student", &fom.student));
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        must(weft_find_attribute(rti, fom.student, attribute_names[i], &fom.attributes[i]));
    must(weft_find_interaction_class(rti, "Splat", &fom.splat));
    must(weft_find_parameter(rti, fom.splat, "EnsuingMess", &fom.ensuing_mess));
    must(weft_find_parameter(rti, fom.splat, "Target", &fom.target));
    must(weft_find_interaction_class(rti, "Communication", &fom.communication));
    must(weft_find_parameter(rti, fom.communication, "Message", &fom.message));
    must(weft_find_dimension(rti, "FightGameRadioSpace.Channel", &fom.channel));
    return fom;
}
