/* The vocabulary of the Object Model Template, and what may stand where. Every format is read into it. */
#ifndef WEFT_FOM_GRAMMAR_H
#define WEFT_FOM_GRAMMAR_H

#include <stdbool.h>
#include <stdint.h>

/* clang-format off */
#define WEFT_FOM_TAGS(X)                                                                                     \
    X(objectModel) X(modelIdentification) X(serviceUtilization)                                              \
    X(name) X(label) X(semantics) X(dataType) X(sharing) X(order) X(value)                                   \
    X(objects) X(objectClass) X(attribute) X(directedInteraction) X(updateType) X(updateCondition)           \
    X(valueRequired) X(ownership) X(interactions) X(interactionClass) X(parameter)                           \
    X(dimensions) X(dimension) X(inputDataTypes) X(inputDataDescription) X(upperBound) X(normalization)      \
    X(outputDataSemantics) X(routingSpace) X(spaceDimension) X(space)                                        \
    X(time) X(timeStamp) X(lookahead) X(logicalTime) X(logicalTimeInterval)                                  \
    X(tags) X(updateReflectTag) X(sendReceiveTag) X(deleteRemoveTag) X(divestitureRequestTag)                \
    X(divestitureCompletionTag) X(acquisitionRequestTag) X(requestUpdateTag) X(directedInteractionTag)       \
    X(synchronizations) X(synchronizationPoint) X(synchronization) X(capability)                             \
    X(transportations) X(transportation) X(reliable) X(description) X(updateRates) X(updateRate) X(rate)     \
    X(switches) X(autoProvide) X(conveyRegionDesignatorSets) X(conveyProducingFederate)                      \
    X(attributeScopeAdvisory) X(attributeRelevanceAdvisory) X(objectClassRelevanceAdvisory)                  \
    X(interactionRelevanceAdvisory) X(serviceReporting) X(exceptionReporting) X(delaySubscriptionEvaluation) \
    X(nonRegulatedGrant) X(automaticResignAction) X(allowRelaxedDDM) X(advisoriesUseKnownClass)              \
    X(sendServiceReportsToFile) X(isEnabled) X(resignAction)                                                 \
    X(dataTypes) X(basicDataRepresentations) X(simpleDataTypes) X(referenceDataTypes) X(enumeratedDataTypes) \
    X(arrayDataTypes) X(fixedRecordDataTypes) X(variantRecordDataTypes)                                      \
    X(basicData) X(simpleData) X(referenceDataType) X(enumeratedData) X(arrayData) X(fixedRecordData)        \
    X(variantRecordData) X(size) X(interpretation) X(endian) X(encoding) X(representation) X(units)          \
    X(resolution) X(accuracy) X(referenceClass) X(referencedAttribute) X(enumerator) X(values)               \
    X(cardinality) X(field) X(discriminant) X(alternative) X(notes) X(note) X(noteReferences)
/* clang-format on */

typedef enum {
    TAG_none,
#define WEFT_FOM_TAG_ENUMERATOR(name) TAG_##name,
    WEFT_FOM_TAGS(WEFT_FOM_TAG_ENUMERATOR)
#undef WEFT_FOM_TAG_ENUMERATOR
    /* Any other name: */
    TAG_unknown,
    WEFT_FOM_TAG_COUNT
} weft_fom_tag;

/* Where routing spaces, which the template has no place for, stand in XML. */
#define WEFT_FOM_EXTENSION_NAMESPACE "urn:weft:omt"
#define WEFT_FOM_EXTENSION_PREFIX "weft"

enum { WEFT_FOM_MAX_FACTS = 4, WEFT_FOM_ENTRY_BIT = 0x80 };

/* An entry is a table or something declared in one; a property describes an entry. */
typedef enum { WEFT_FOM_STRAY, WEFT_FOM_PROPERTY, WEFT_FOM_ENTRY } weft_fom_role;

typedef struct {
    const char *noun;
    uint8_t key;                       /* the property that names it; none if there is only one */
    uint8_t children[16];              /* in the template's order; entries carry WEFT_FOM_ENTRY_BIT */
    uint8_t facts[WEFT_FOM_MAX_FACTS]; /* the properties on which modules must agree */
    uint8_t part;                      /* the children that a repeated declaration must repeat */
    bool may_differ;                   /* disagreement does no harm: the first module stands */
} weft_fom_rule;

extern const weft_fom_rule weft_fom_rules[WEFT_FOM_TAG_COUNT];

const char *weft_fom_tag_name(weft_fom_tag tag);
weft_fom_tag weft_fom_tag_named(const char *name);

static inline weft_fom_role weft_fom_role_of(weft_fom_tag parent, weft_fom_tag tag) {
    for (const uint8_t *child = weft_fom_rules[parent].children; *child; child++)
        if ((*child & ~WEFT_FOM_ENTRY_BIT) == (int)tag)
            return *child & WEFT_FOM_ENTRY_BIT ? WEFT_FOM_ENTRY : WEFT_FOM_PROPERTY;
    return WEFT_FOM_STRAY;
}

static inline bool weft_fom_is_class(weft_fom_tag tag) {
    return tag == TAG_objectClass || tag == TAG_interactionClass;
}

static inline bool weft_fom_is_datatype(weft_fom_tag tag) {
    return tag >= TAG_basicData && tag <= TAG_variantRecordData;
}

static inline bool weft_fom_is_switch(weft_fom_tag tag) {
    return tag >= TAG_autoProvide && tag <= TAG_sendServiceReportsToFile;
}

/* The editions spell the roots and the privilege to delete differently. These know every spelling. */
const char *weft_fom_root_name(weft_fom_tag class_tag);
bool weft_fom_names_root(weft_fom_tag class_tag, const char *name);
#define WEFT_FOM_PRIVILEGE_NAME "HLAprivilegeToDeleteObject"
bool weft_fom_names_privilege(const char *name);

/* In the order of weft_resign_action, and ended by NULL. */
extern const char *const weft_fom_resign_actions[];

#endif
