#include "fom/grammar.h"

#include <string.h>

#include "fom/text.h"

_Static_assert((int)WEFT_FOM_TAG_COUNT <= (int)WEFT_FOM_ENTRY_BIT, "a tag must leave the entry bit free");

/* clang-format off */
#define HOLDS(tag) (TAG_##tag | WEFT_FOM_ENTRY_BIT)
#define TABLE(...) {"table", TAG_none, {__VA_ARGS__}}
#define TYPED(noun) {noun, TAG_none, {TAG_dataType, TAG_semantics}, {TAG_dataType}, .may_differ = true}
#define SWITCH(fact) {"switch", TAG_none, {0}, {fact}, .may_differ = true}

const weft_fom_rule weft_fom_rules[WEFT_FOM_TAG_COUNT] = {
    [TAG_objectModel] = TABLE(TAG_modelIdentification, HOLDS(serviceUtilization), HOLDS(objects),
        HOLDS(interactions), HOLDS(dimensions), HOLDS(time), HOLDS(tags), HOLDS(synchronizations),
        HOLDS(transportations), HOLDS(switches), HOLDS(updateRates), HOLDS(dataTypes), HOLDS(notes),
        HOLDS(routingSpace)),
    [TAG_serviceUtilization] = TABLE(TAG_none),

    [TAG_objects] = TABLE(HOLDS(objectClass)),
    [TAG_objectClass] = {"object class", TAG_name,
        {TAG_name, TAG_sharing, HOLDS(directedInteraction), TAG_dimensions, TAG_semantics, HOLDS(attribute),
         HOLDS(objectClass)},
        {TAG_dimensions}, TAG_attribute},
    [TAG_attribute] = {"attribute", TAG_name,
        {TAG_name, TAG_dataType, TAG_updateType, TAG_updateCondition, TAG_valueRequired, TAG_ownership,
         TAG_sharing, TAG_dimensions, TAG_transportation, TAG_order, TAG_semantics, TAG_space},
        {TAG_dataType, TAG_transportation, TAG_order, TAG_dimensions}},
    [TAG_directedInteraction] = {"directed interaction", TAG_name, {TAG_name, TAG_sharing}},

    [TAG_interactions] = TABLE(HOLDS(interactionClass)),
    [TAG_interactionClass] = {"interaction class", TAG_name,
        {TAG_name, TAG_sharing, TAG_dimensions, TAG_transportation, TAG_order, TAG_semantics,
         HOLDS(parameter), HOLDS(interactionClass), TAG_space},
        {TAG_transportation, TAG_order, TAG_dimensions}, TAG_parameter},
    [TAG_parameter] = {"parameter", TAG_name, {TAG_name, TAG_dataType, TAG_semantics}, {TAG_dataType}},

    [TAG_dimensions] = TABLE(HOLDS(dimension)),
    [TAG_dimension] = {"dimension", TAG_name,
        {TAG_name, TAG_dataType, TAG_inputDataTypes, TAG_inputDataDescription, TAG_upperBound,
         TAG_normalization, TAG_outputDataSemantics, TAG_value},
        {TAG_upperBound, TAG_dataType}},
    [TAG_routingSpace] = {"routing space", TAG_name, {TAG_name, HOLDS(spaceDimension)}, {0},
        TAG_spaceDimension},
    [TAG_spaceDimension] = {"dimension", TAG_name, {TAG_name}},

    [TAG_time] = TABLE(HOLDS(timeStamp), HOLDS(lookahead)),
    [TAG_timeStamp] = TYPED("time representation"),
    [TAG_lookahead] = TYPED("time representation"),

    [TAG_tags] = TABLE(HOLDS(updateReflectTag), HOLDS(sendReceiveTag), HOLDS(deleteRemoveTag),
        HOLDS(divestitureRequestTag), HOLDS(divestitureCompletionTag), HOLDS(acquisitionRequestTag),
        HOLDS(requestUpdateTag), HOLDS(directedInteractionTag)),
    [TAG_updateReflectTag] = TYPED("tag"),
    [TAG_sendReceiveTag] = TYPED("tag"),
    [TAG_deleteRemoveTag] = TYPED("tag"),
    [TAG_divestitureRequestTag] = TYPED("tag"),
    [TAG_divestitureCompletionTag] = TYPED("tag"),
    [TAG_acquisitionRequestTag] = TYPED("tag"),
    [TAG_requestUpdateTag] = TYPED("tag"),
    [TAG_directedInteractionTag] = TYPED("tag"),

    [TAG_synchronizations] = TABLE(HOLDS(synchronizationPoint)),
    [TAG_synchronizationPoint] = {"synchronization point", TAG_label,
        {TAG_label, TAG_dataType, TAG_capability, TAG_semantics}, {TAG_dataType}, .may_differ = true},
    [TAG_transportations] = TABLE(HOLDS(transportation)),
    [TAG_transportation] = {"transportation", TAG_name, {TAG_name, TAG_reliable, TAG_semantics},
        {TAG_reliable}},
    [TAG_updateRates] = TABLE(HOLDS(updateRate)),
    [TAG_updateRate] = {"update rate", TAG_name, {TAG_name, TAG_rate, TAG_semantics}, {TAG_rate}},
    [TAG_notes] = TABLE(HOLDS(note)),
    [TAG_note] = {"note", TAG_label, {TAG_label, TAG_semantics}},

    [TAG_switches] = TABLE(HOLDS(autoProvide), HOLDS(conveyRegionDesignatorSets),
        HOLDS(conveyProducingFederate), HOLDS(attributeScopeAdvisory), HOLDS(attributeRelevanceAdvisory),
        HOLDS(objectClassRelevanceAdvisory), HOLDS(interactionRelevanceAdvisory), HOLDS(serviceReporting),
        HOLDS(exceptionReporting), HOLDS(delaySubscriptionEvaluation), HOLDS(nonRegulatedGrant),
        HOLDS(automaticResignAction), HOLDS(allowRelaxedDDM), HOLDS(advisoriesUseKnownClass),
        HOLDS(sendServiceReportsToFile)),
    [TAG_autoProvide] = SWITCH(TAG_isEnabled),
    [TAG_conveyRegionDesignatorSets] = SWITCH(TAG_isEnabled),
    [TAG_conveyProducingFederate] = SWITCH(TAG_isEnabled),
    [TAG_attributeScopeAdvisory] = SWITCH(TAG_isEnabled),
    [TAG_attributeRelevanceAdvisory] = SWITCH(TAG_isEnabled),
    [TAG_objectClassRelevanceAdvisory] = SWITCH(TAG_isEnabled),
    [TAG_interactionRelevanceAdvisory] = SWITCH(TAG_isEnabled),
    [TAG_serviceReporting] = SWITCH(TAG_isEnabled),
    [TAG_exceptionReporting] = SWITCH(TAG_isEnabled),
    [TAG_delaySubscriptionEvaluation] = SWITCH(TAG_isEnabled),
    [TAG_nonRegulatedGrant] = SWITCH(TAG_isEnabled),
    [TAG_automaticResignAction] = SWITCH(TAG_resignAction),
    [TAG_allowRelaxedDDM] = SWITCH(TAG_isEnabled),
    [TAG_advisoriesUseKnownClass] = SWITCH(TAG_isEnabled),
    [TAG_sendServiceReportsToFile] = SWITCH(TAG_isEnabled),

    [TAG_dataTypes] = TABLE(HOLDS(basicDataRepresentations), HOLDS(simpleDataTypes),
        HOLDS(referenceDataTypes), HOLDS(enumeratedDataTypes), HOLDS(arrayDataTypes),
        HOLDS(fixedRecordDataTypes), HOLDS(variantRecordDataTypes)),
    [TAG_basicDataRepresentations] = TABLE(HOLDS(basicData)),
    [TAG_simpleDataTypes] = TABLE(HOLDS(simpleData)),
    [TAG_referenceDataTypes] = TABLE(HOLDS(referenceDataType)),
    [TAG_enumeratedDataTypes] = TABLE(HOLDS(enumeratedData)),
    [TAG_arrayDataTypes] = TABLE(HOLDS(arrayData)),
    [TAG_fixedRecordDataTypes] = TABLE(HOLDS(fixedRecordData)),
    [TAG_variantRecordDataTypes] = TABLE(HOLDS(variantRecordData)),
    [TAG_basicData] = {"basic representation", TAG_name,
        {TAG_name, TAG_size, TAG_interpretation, TAG_endian, TAG_encoding}, {TAG_size, TAG_endian}},
    [TAG_simpleData] = {"simple datatype", TAG_name,
        {TAG_name, TAG_representation, TAG_units, TAG_resolution, TAG_accuracy, TAG_semantics},
        {TAG_representation, TAG_units}},
    [TAG_referenceDataType] = {"reference datatype", TAG_name,
        {TAG_name, TAG_representation, TAG_referenceClass, TAG_referencedAttribute, TAG_semantics},
        {TAG_representation, TAG_referenceClass, TAG_referencedAttribute}},
    [TAG_enumeratedData] = {"enumeration", TAG_name,
        {TAG_name, TAG_representation, TAG_semantics, HOLDS(enumerator)}, {TAG_representation},
        TAG_enumerator},
    [TAG_enumerator] = {"enumerator", TAG_name, {TAG_name, TAG_value}, {TAG_value}},
    [TAG_arrayData] = {"array", TAG_name,
        {TAG_name, TAG_dataType, TAG_cardinality, TAG_encoding, TAG_semantics},
        {TAG_dataType, TAG_cardinality, TAG_encoding}},
    [TAG_fixedRecordData] = {"fixed record", TAG_name, {TAG_name, TAG_encoding, TAG_semantics, HOLDS(field)},
        {TAG_encoding}, TAG_field},
    [TAG_field] = {"field", TAG_name, {TAG_name, TAG_dataType, TAG_semantics}, {TAG_name, TAG_dataType}},
    [TAG_variantRecordData] = {"variant record", TAG_name,
        {TAG_name, TAG_discriminant, TAG_dataType, HOLDS(alternative), TAG_encoding, TAG_semantics},
        {TAG_discriminant, TAG_dataType, TAG_encoding}, TAG_alternative},
    [TAG_alternative] = {"alternative", TAG_enumerator,
        {TAG_enumerator, TAG_name, TAG_dataType, TAG_semantics}, {TAG_name, TAG_dataType}},
};
/* clang-format on */

const char *const weft_fom_resign_actions[] = {"UnconditionallyDivestAttributes",
                                               "DeleteObjects",
                                               "CancelPendingOwnershipAcquisitions",
                                               "DeleteObjectsThenDivest",
                                               "CancelThenDeleteThenDivest",
                                               "NoAction",
                                               NULL};

#define NAME(name) #name,
static const char *const tag_names[WEFT_FOM_TAG_COUNT] = {"", WEFT_FOM_TAGS(NAME) ""};

const char *weft_fom_tag_name(weft_fom_tag tag) { return tag_names[tag]; }

weft_fom_tag weft_fom_tag_named(const char *name) {
    for (weft_fom_tag tag = TAG_none + 1; tag < TAG_unknown; tag++)
        if (strcmp(tag_names[tag], name) == 0) return tag;
    return TAG_unknown;
}

const char *weft_fom_root_name(weft_fom_tag class_tag) {
    return class_tag == TAG_objectClass ? "HLAobjectRoot" : "HLAinteractionRoot";
}

static const char *without_prefix(const char *name) { return strncmp(name, "HLA", 3) == 0 ? name + 3 : name; }

bool weft_fom_names_root(weft_fom_tag class_tag, const char *name) {
    return weft_fom_same_word(without_prefix(name), without_prefix(weft_fom_root_name(class_tag)));
}

bool weft_fom_names_privilege(const char *name) {
    name = without_prefix(name);
    return weft_fom_same_word(name, "privilegeToDelete") ||
           weft_fom_same_word(name, "privilegeToDeleteObject");
}
