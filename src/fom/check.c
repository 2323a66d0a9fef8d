/* Names that lead nowhere, and elements that have no effect. */
#include "fom/check.h"

#include "fom/model.h"

/* Each guess looks at every name, and nobody reads more of them than this. */
enum { MAX_GUESSES = 100 };

typedef struct {
    weft_fom *fom;
    weft_fom_findings *findings;
    weft_name_map note_labels;
    size_t guesses;
} checker;

static weft_status check_use(checker *check, const weft_fom_node *user, const weft_fom_node *use,
                             weft_fom_tag family) {
    if (!weft_fom_is_given(use) || weft_fom_id_named(check->fom, family, use->text)) return WEFT_OK;
    weft_fom_guess guess = {use->text};
    if (check->guesses++ < MAX_GUESSES)
        WEFT_EACH (entry, &check->fom->entries->in_order)
            if (weft_fom_family((*entry)->tag) == family) weft_fom_offer(&guess, (*entry)->name);
    weft_fom_finding_kind kind = family == TAG_dataType         ? WEFT_FOM_UNRESOLVED_DATATYPE
                                 : family == TAG_transportation ? WEFT_FOM_UNRESOLVED_NAME
                                                                : WEFT_FOM_UNRESOLVED_DIMENSION;
    return weft_fom_report(check->findings, kind, use, NULL,
                           "%s %s uses the %s \"%s\", which no module defines" WEFT_FOM_GUESS_FORMAT,
                           weft_fom_rules[user->tag].noun, weft_fom_key(user),
                           family == TAG_dataType ? "datatype" : weft_fom_rules[family].noun, use->text,
                           WEFT_FOM_GUESS_ARGUMENTS(guess));
}

static weft_status check_uses(checker *check, const weft_fom_node *user, const weft_fom_node *list,
                              weft_fom_tag family) {
    WEFT_FOM_EACH_TAGGED (use, list, family) WEFT_TRY(check_use(check, user, use, family));
    return WEFT_OK;
}

static weft_status check_class_use(checker *check, const weft_fom_node *use, const weft_fom_tree *tree) {
    if (!weft_fom_is_given(use) || weft_fom_class_id(tree, use->text)) return WEFT_OK;
    return weft_fom_report(check->findings, WEFT_FOM_UNRESOLVED_NAME, use, NULL,
                           "\"%s\" is not the full name of any %s", use->text,
                           weft_fom_rules[tree->index->class_tag].noun);
}

static weft_status check_referenced_attribute(checker *check, const weft_fom_node *reference,
                                              const weft_fom_node *use) {
    const weft_fom_tree *objects = &check->fom->objects;
    const char *class_name = weft_fom_text(weft_fom_child(reference, TAG_referenceClass));
    uint32_t class_id = class_name ? weft_fom_class_id(objects, class_name) : 0;
    /* Any instance can also be referred to by its handle or its name. */
    if (!class_id || !weft_fom_is_given(use) || strcmp(use->text, "HLAobjectInstanceHandle") == 0 ||
        strcmp(use->text, "HLAobjectInstanceName") == 0 || weft_fom_member_id(objects, class_id, use->text))
        return WEFT_OK;
    return weft_fom_report(check->findings, WEFT_FOM_UNRESOLVED_NAME, use, NULL, "%s has no attribute \"%s\"",
                           objects->classes[class_id].path, use->text);
}

static weft_status check_property(checker *check, const weft_fom_node *owner, const weft_fom_node *property) {
    switch (property->tag) {
    case TAG_dataType:
    case TAG_representation: return check_use(check, owner, property, TAG_dataType);
    case TAG_inputDataTypes: return check_uses(check, owner, property, TAG_dataType);
    case TAG_dimensions: return check_uses(check, owner, property, TAG_dimension);
    case TAG_space: return check_use(check, owner, property, TAG_routingSpace);
    case TAG_transportation: return check_use(check, owner, property, TAG_transportation);
    case TAG_referenceClass: return check_class_use(check, property, &check->fom->objects);
    case TAG_referencedAttribute: return check_referenced_attribute(check, owner, property);
    case TAG_name:
        return owner->tag == TAG_directedInteraction
                   ? check_class_use(check, property, &check->fom->interactions)
                   : WEFT_OK;
    default: return WEFT_OK;
    }
}

/* Extensions in a namespace of their own, and XML attributes, are the modeller's business. */
static bool is_misplaced(const weft_fom_node *parent, const weft_fom_node *node) {
    return !node->is_xml_attribute && !(node->spelling && node->spelling->uri) &&
           node->tag != TAG_noteReferences && parent->tag != TAG_serviceUtilization;
}

static weft_status check_entry(checker *check, const weft_fom_node *node) {
    WEFT_FOM_EACH_CHILD (child, node) {
        weft_fom_role role = weft_fom_role_of(node->tag, child->tag);
        if (role == WEFT_FOM_ENTRY) WEFT_TRY(check_entry(check, child));
        if (role == WEFT_FOM_PROPERTY) WEFT_TRY(check_property(check, node, child));
        if (role == WEFT_FOM_STRAY && is_misplaced(node, child))
            WEFT_TRY(weft_fom_report(check->findings, WEFT_FOM_IGNORED, child, NULL,
                                     "<%s> means nothing within <%s>, and is ignored",
                                     weft_fom_local_name(child), weft_fom_local_name(node)));
    }
    return WEFT_OK;
}

static weft_status gather_note_labels(checker *check, const weft_fom_module *module) {
    WEFT_FOM_EACH_TAGGED (notes, &module->root, TAG_notes)
        WEFT_FOM_EACH_TAGGED (note, notes, TAG_note) {
            weft_fom_node *label = weft_fom_child(note, TAG_label);
            if (!weft_name_map_get(&check->note_labels, label->text) &&
                !weft_name_map_add(&check->note_labels, label))
                return weft_fail_memory();
        }
    return WEFT_OK;
}

static weft_status check_note_references(checker *check, const weft_fom_node *node) {
    if (node->tag == TAG_noteReferences && node->text && !weft_name_map_get(&check->note_labels, node->text))
        return weft_fom_report(check->findings, WEFT_FOM_UNRESOLVED_NOTE, node, NULL,
                               "no module has the note \"%s\"", node->text);
    WEFT_FOM_EACH_CHILD (child, node) WEFT_TRY(check_note_references(check, child));
    return WEFT_OK;
}

static weft_status check_modules(checker *check) {
    WEFT_EACH (module, &check->fom->entries->modules) WEFT_TRY(gather_note_labels(check, *module));
    WEFT_EACH (module, &check->fom->entries->modules) {
        WEFT_TRY(check_entry(check, &(*module)->root));
        WEFT_TRY(check_note_references(check, &(*module)->root));
    }
    return weft_fom_check_datatypes(check->fom, check->findings);
}

static int by_place(const void *a_item, const void *b_item, void *places) {
    const weft_fom_finding *a = a_item, *b = b_item;
    /* Each module maps to its place in the list. */
    uintptr_t a_place = (uintptr_t)weft_map_get(places, (uintptr_t)a->at->module);
    uintptr_t b_place = (uintptr_t)weft_map_get(places, (uintptr_t)b->at->module);
    if (a_place != b_place) return a_place < b_place ? -1 : 1;
    if (a->at->line != b->at->line) return a->at->line < b->at->line ? -1 : 1;
    return strcmp(a->message, b->message);
}

static weft_status sort_findings(const checker *check) {
    weft_map places = {0};
    bool fits = true;
    WEFT_EACH (module, &check->fom->entries->modules)
        fits = fits && (weft_map_get(&places, (uintptr_t)*module) ||
                        weft_map_add(&places, (uintptr_t)*module, module));
    if (fits && check->findings->list.count)
        qsort_r(check->findings->list.items, check->findings->list.count, sizeof(weft_fom_finding), by_place,
                &places);
    weft_map_free(&places);
    return fits ? WEFT_OK : weft_fail_memory();
}

weft_status weft_fom_check(const weft_fom_module *const *modules, size_t count, weft_fom_findings *findings) {
    checker check = {.findings = findings};
    WEFT_TRY(weft_fom_build(NULL, modules, count, findings, &check.fom));
    weft_status status = check_modules(&check);
    if (status == WEFT_OK) status = sort_findings(&check);
    weft_name_map_free(&check.note_labels);
    weft_fom_free(check.fom);
    return status;
}
