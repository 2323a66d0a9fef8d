/* Datatypes that could not be encoded, or not decoded without doubt. */
#include "fom/check.h"
#include "fom/datatypes.h"
#include "fom/model.h"

typedef struct {
    const weft_fom *fom;
    weft_fom_findings *findings;
    weft_name_map seen; /* within one datatype */
} checker;

/* `format` follows the entry's description. */
#define REPORT(check, kind, entry, other, format, ...)                                                       \
    weft_fom_report((check)->findings, WEFT_FOM_##kind, (entry)->first.node, other, "%s " format,            \
                    weft_fom_describe(entry).text, __VA_ARGS__)

static const weft_fom_datatype *base_of(const checker *check, const weft_fom_datatype *datatype) {
    return datatype->base.id ? &check->fom->datatypes[datatype->base.id] : NULL;
}

/* Sets *earlier to the node that had the same text before, or NULL. */
static weft_status see(checker *check, const weft_fom_node *node, const weft_fom_node **earlier) {
    *earlier = weft_name_map_get(&check->seen, node->text);
    return *earlier || weft_name_map_add(&check->seen, (void *)node) ? WEFT_OK : weft_fail_memory();
}

static weft_status require(checker *check, const weft_fom_entry *entry, weft_fom_tag property) {
    if (weft_fom_property(entry, property)) return WEFT_OK;
    return REPORT(check, INVALID_DATATYPE, entry, NULL, "has no %s", weft_fom_tag_name(property));
}

/* Either a signed or an unsigned reading will do, since a representation does not say which it is. */
static bool fits(const char *value, uint64_t bits) {
    bool negative = *value == '-';
    uint64_t magnitude;
    if (!bits || bits >= 64 || !weft_fom_parse_whole(value + negative, &magnitude)) return true;
    return negative ? magnitude <= (uint64_t)1 << (bits - 1) : magnitude >> bits == 0;
}

static weft_status check_enumerator(checker *check, const weft_fom_entry *entry,
                                    const weft_fom_datatype *base) {
    WEFT_TRY(require(check, entry, TAG_value));
    for (const weft_fom_node *value = weft_fom_property(entry, TAG_value), *earlier; value;
         value = weft_fom_seek(value->next, TAG_value)) {
        if (!value->text) continue;
        WEFT_TRY(see(check, value, &earlier));
        if (earlier)
            WEFT_TRY(REPORT(check, DUPLICATE, entry, earlier, "has the value %s, as another has in %s",
                            value->text, weft_fom_place(earlier).text));
        if (base && !fits(value->text, base->bits))
            WEFT_TRY(REPORT(check, INVALID_DATATYPE, entry, NULL, "has the value %s, which does not fit %s",
                            value->text, base->name));
    }
    return WEFT_OK;
}

static weft_status check_part_name(checker *check, const weft_fom_entry *entry) {
    const weft_fom_node *name = weft_fom_property(entry, TAG_name), *earlier = NULL;
    if (name) WEFT_TRY(see(check, name, &earlier));
    if (!earlier) return WEFT_OK;
    return REPORT(check, DUPLICATE, entry, earlier, "has the same name as another in %s",
                  weft_fom_place(earlier).text);
}

static weft_status check_selector(checker *check, const weft_fom_entry *alternative,
                                  const weft_fom_datatype *discriminant, weft_fom_span selector) {
    char name[WEFT_FOM_MAX_NAME_BYTES + 2] = "";
    memcpy(name, selector.start, WEFT_MIN(selector.length, sizeof name - 1));
    if (strcmp(name, "HLAother") == 0 ||
        weft_fom_entry_in(check->fom->entries, discriminant->entry, TAG_enumerator, name))
        return WEFT_OK;
    return REPORT(check, UNRESOLVED_NAME, alternative, NULL,
                  "is selected by \"%s\", which is no enumerator of %s", name, discriminant->name);
}

static weft_status check_alternative(checker *check, const weft_fom_part *part,
                                     const weft_fom_datatype *discriminant) {
    if (!part->value_count)
        return REPORT(check, INVALID_DATATYPE, part->entry, NULL, "has no %s", "enumerator");
    if (!discriminant || discriminant->kind != WEFT_FOM_ENUMERATED) return WEFT_OK;
    for (size_t i = 0; i < part->value_count; i++) {
        weft_fom_span first = {part->values[i], strlen(part->values[i])}, last;
        if (weft_fom_split_range(first, &first, &last))
            WEFT_TRY(check_selector(check, part->entry, discriminant, last));
        WEFT_TRY(check_selector(check, part->entry, discriminant, first));
    }
    return WEFT_OK;
}

static weft_status check_parts(checker *check, const weft_fom_datatype *datatype) {
    for (size_t i = 0; i < datatype->part_count; i++) {
        const weft_fom_part *part = &datatype->parts[i];
        if (datatype->kind == WEFT_FOM_ENUMERATED) {
            WEFT_TRY(check_enumerator(check, part->entry, base_of(check, datatype)));
            continue;
        }
        WEFT_TRY(check_part_name(check, part->entry));
        WEFT_TRY(datatype->kind == WEFT_FOM_FIXED_RECORD
                     ? require(check, part->entry, TAG_dataType)
                     : check_alternative(check, part, base_of(check, datatype)));
    }
    return WEFT_OK;
}

static weft_status check_array(checker *check, const weft_fom_datatype *array) {
    const char *cardinality = weft_fom_property_text(array->entry, TAG_cardinality);
    WEFT_TRY(require(check, array->entry, TAG_dataType));
    WEFT_TRY(require(check, array->entry, TAG_cardinality));
    if (cardinality && !array->extent_count)
        return REPORT(check, INVALID_DATATYPE, array->entry, NULL,
                      "has the cardinality \"%s\", which is not a number, a range such as [1..8] or Dynamic",
                      cardinality);
    if (!array->encoding || strcmp(array->encoding, "HLAfixedArray") != 0) return WEFT_OK;
    for (size_t i = 0; i < array->extent_count; i++)
        if (array->extents[i].least != array->extents[i].most)
            return REPORT(check, INVALID_DATATYPE, array->entry, NULL,
                          "has the cardinality \"%s\", but HLAfixedArray encodes no count", cardinality);
    return WEFT_OK;
}

static weft_status check_datatype(checker *check, const weft_fom_datatype *datatype) {
    const weft_fom_entry *entry = datatype->entry;
    const weft_fom_datatype *base = base_of(check, datatype);
    switch (datatype->kind) {
    case WEFT_FOM_BASIC: return require(check, entry, TAG_size);
    case WEFT_FOM_REFERENCE: return require(check, entry, TAG_representation);
    case WEFT_FOM_ARRAY: return check_array(check, datatype);
    case WEFT_FOM_SIMPLE:
    case WEFT_FOM_ENUMERATED:
        WEFT_TRY(require(check, entry, TAG_representation));
        if (base && base->kind != WEFT_FOM_BASIC)
            WEFT_TRY(REPORT(check, DOUBTFUL_DATATYPE, entry, NULL,
                            "is represented by %s, which is not a basic representation", base->name));
        break;
    case WEFT_FOM_VARIANT_RECORD:
        WEFT_TRY(require(check, entry, TAG_dataType));
        if (base && base->kind != WEFT_FOM_ENUMERATED)
            WEFT_TRY(REPORT(check, INVALID_DATATYPE, entry, NULL,
                            "has a discriminant of %s, which is not an enumeration", base->name));
        break;
    case WEFT_FOM_FIXED_RECORD: break;
    }
    return check_parts(check, datatype);
}

/* The datatypes that every value of this one holds. An array that may be empty, or a variant, can end a
 * recursion, as in a tree. */
static size_t contained_count(const weft_fom_datatype *datatype) {
    if (datatype->kind == WEFT_FOM_FIXED_RECORD) return datatype->part_count;
    for (size_t i = 0; i < datatype->extent_count; i++)
        if (!datatype->extents[i].least) return 0;
    return datatype->kind != WEFT_FOM_ARRAY || datatype->extent_count;
}

static uint32_t contained_id(const weft_fom_datatype *datatype, size_t index) {
    return datatype->kind == WEFT_FOM_FIXED_RECORD ? datatype->parts[index].datatype.id : datatype->base.id;
}

typedef struct {
    enum { UNSEEN, OPEN, CLOSED } state;
    uint32_t came_from;
    size_t next;
} visit;

/* Depth first without the call stack, since a chain of records may be as long as the file. */
static weft_status find_cycles(checker *check, visit *visits, uint32_t id) {
    const weft_fom_datatype *datatypes = check->fom->datatypes;
    while (id) {
        visits[id].state = OPEN;
        if (visits[id].next == contained_count(&datatypes[id])) {
            visits[id].state = CLOSED;
            id = visits[id].came_from;
            continue;
        }
        uint32_t inner = contained_id(&datatypes[id], visits[id].next++);
        if (inner && visits[inner].state == OPEN) {
            WEFT_TRY(REPORT(check, RECURSIVE_DATATYPE, datatypes[inner].entry,
                            datatypes[id].entry->first.node,
                            "contains itself%s%s, so no value of it could end",
                            inner == id ? "" : " through ", inner == id ? "" : datatypes[id].name));
        } else if (inner && visits[inner].state == UNSEEN) {
            visits[inner].came_from = id;
            id = inner;
        }
    }
    return WEFT_OK;
}

weft_status weft_fom_check_datatypes(const weft_fom *fom, weft_fom_findings *findings) {
    checker check = {fom, findings};
    visit *visits = calloc((size_t)fom->datatype_count + 1, sizeof *visits);
    if (!visits) return weft_fail_memory();
    weft_status status = WEFT_OK;
    for (uint32_t id = 1; id <= fom->datatype_count && status == WEFT_OK; id++) {
        if (!fom->datatypes[id].entry->standard) status = check_datatype(&check, &fom->datatypes[id]);
        weft_name_map_free(&check.seen);
        if (status == WEFT_OK && visits[id].state == UNSEEN) status = find_cycles(&check, visits, id);
    }
    free(visits);
    return status;
}
