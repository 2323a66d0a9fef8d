#include "fom/summary.h"

#include "fom/model.h"

/* Entries serve here as a set of names, with none of the merge's rules. */
typedef struct {
    weft_fom_entries names;
    size_t declarations[WEFT_FOM_TAG_COUNT]; /* by family */
    weft_map extended;                       /* classes, by address */
} tally;

static weft_status enter(tally *counts, weft_fom_entry *parent, weft_fom_tag tag, const char *name,
                         const weft_fom_node *node, weft_fom_entry **entry) {
    *entry = weft_fom_entry_in(&counts->names, parent, tag, name);
    if (!*entry) *entry = weft_fom_entry_add(&counts->names, parent, tag, name, node);
    return *entry ? WEFT_OK : weft_fail_memory();
}

/* A list is the same as the first if it is as long and has brought no new name. */
static weft_status compare_members(tally *counts, weft_fom_entry *class, const weft_fom_node *node,
                                   uint32_t listed, bool any_new) {
    if (!listed) return WEFT_OK;
    if (!class->fixed_by) {
        class->fixed_by = node;
        class->required_count = listed;
    }
    bool differs = class->fixed_by->module != node->module && (any_new || listed != class->required_count);
    if (!differs || weft_map_get(&counts->extended, (uintptr_t) class)) return WEFT_OK;
    return weft_map_add(&counts->extended, (uintptr_t) class, class) ? WEFT_OK : weft_fail_memory();
}

static weft_status count_within(tally *counts, weft_fom_entry *parent, const weft_fom_node *node) {
    uint32_t members = 0;
    bool any_new = false;
    WEFT_FOM_EACH_CHILD (child, node) {
        if (weft_fom_role_of(node->tag, child->tag) != WEFT_FOM_ENTRY) continue;
        weft_fom_entry *entry;
        WEFT_TRY(enter(counts, parent, child->tag, weft_fom_key(child), child, &entry));
        counts->declarations[weft_fom_family(child->tag)]++;
        if (child->tag == TAG_attribute || child->tag == TAG_parameter) {
            members++;
            any_new |= entry->first.node == child;
        }
        if (!weft_fom_is_datatype(child->tag)) WEFT_TRY(count_within(counts, entry, child));
    }
    return compare_members(counts, parent, node, members, any_new);
}

/* Enters each name that a member uses in vain, as a TAG_unknown. */
static weft_status find_unresolved(tally *counts, const weft_fom *mim, const weft_fom_node *node) {
    WEFT_FOM_EACH_CHILD (child, node)
        if (weft_fom_role_of(node->tag, child->tag) == WEFT_FOM_ENTRY)
            WEFT_TRY(find_unresolved(counts, mim, child));
    const weft_fom_node *use =
        node->tag == TAG_attribute || node->tag == TAG_parameter ? weft_fom_child(node, TAG_dataType) : NULL;
    if (!use || !weft_fom_is_given(use) || weft_fom_id_named(mim, TAG_dataType, use->text) ||
        weft_fom_entry_named(&counts->names, TAG_dataType, use->text))
        return WEFT_OK;
    weft_fom_entry *entry;
    return enter(counts, &counts->names.root, TAG_unknown, use->text, use, &entry);
}

static weft_status count_modules(tally *counts, const weft_fom_module *const *modules, size_t count) {
    /* An empty module of HLA 4 brings in that edition's standard datatypes. */
    weft_fom_module empty = {0};
    weft_fom_module_start(&empty, "", WEFT_FOM_2010);
    for (size_t i = 0; i < count; i++) {
        WEFT_TRY(count_within(counts, &counts->names.root, &modules[i]->root));
        empty.edition = WEFT_MAX(empty.edition, modules[i]->edition);
    }
    weft_fom *mim;
    WEFT_TRY(weft_fom_merge(&empty, NULL, 0, &mim));
    weft_status status = WEFT_OK;
    for (size_t i = 0; i < count && status == WEFT_OK; i++)
        status = find_unresolved(counts, mim, &modules[i]->root);
    weft_fom_free(mim);
    return status;
}

static const char *format_of(const weft_fom_module *const *modules, size_t count) {
    static const char *const formats[] = {[WEFT_FOM_HLA13] = "hla13-fed",
                                          [WEFT_FOM_2000] = "1516-2000",
                                          [WEFT_FOM_2010] = "1516-2010",
                                          [WEFT_FOM_2025] = "1516-2025"};
    for (size_t i = 1; i < count; i++)
        if (modules[i]->edition != modules[0]->edition) return "mixed";
    return count ? formats[modules[0]->edition] : "mixed";
}

weft_status weft_fom_summarize(const weft_fom_module *const *modules, size_t count,
                               weft_fom_summary *summary) {
    tally counts = {0};
    weft_status status = count_modules(&counts, modules, count);
    size_t totals[WEFT_FOM_TAG_COUNT];
    for (size_t tag = 0; tag < WEFT_FOM_TAG_COUNT; tag++)
        totals[tag] = count == 1 ? counts.declarations[tag] : counts.names.counts[tag];
    size_t space_dimensions = 0;
    /* CERTI's XML has routing spaces too, but XML is counted by its table of dimensions alone. */
    WEFT_EACH (entry, &counts.names.in_order)
        space_dimensions +=
            (*entry)->tag == TAG_spaceDimension && (*entry)->first.node->module->edition == WEFT_FOM_HLA13;
    *summary = (weft_fom_summary){
        .format = format_of(modules, count),
        .object_classes = totals[TAG_objectClass],
        .attributes = totals[TAG_attribute],
        .interaction_classes = totals[TAG_interactionClass],
        .parameters = totals[TAG_parameter],
        .dimensions = totals[TAG_dimension] + space_dimensions,
        .datatypes = totals[TAG_dataType],
        .extended_classes = counts.extended.count,
        .unresolved_datatypes = counts.names.counts[TAG_unknown],
    };
    weft_map_free(&counts.extended);
    weft_fom_entries_free(&counts.names);
    return status;
}
