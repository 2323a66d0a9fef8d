/* One shape and one spelling for what the editions write differently. */
#include "base/vec.h"
#include "fom/readers.h"

/* A short file could otherwise name a great many classes below one very long path. */
#define MAX_PATH_BYTES WEFT_FOM_MAX_BYTES

static const struct {
    weft_fom_tag parent, from, to;
} synonyms[] = {
    {TAG_time, TAG_logicalTime, TAG_timeStamp},
    {TAG_time, TAG_logicalTimeInterval, TAG_lookahead},
    {TAG_synchronizations, TAG_synchronization, TAG_synchronizationPoint},
    {TAG_transportation, TAG_description, TAG_semantics},
    {TAG_routingSpace, TAG_dimension, TAG_spaceDimension},
    {TAG_enumerator, TAG_values, TAG_value},
    {TAG_note, TAG_name, TAG_label},
};

/* Empties the node's list of children, for the caller to append them again. */
static weft_fom_node *detach_children(weft_fom_node *node) {
    weft_fom_node *first = node->first_child;
    node->first_child = node->last_child = NULL;
    return first;
}

static void add_items(weft_fom_node *parent, weft_fom_tag tag, const char *list, const char *separators) {
    for (weft_fom_span item; weft_fom_next_item(&list, separators, &item);)
        if (!weft_fom_span_is(item, "NA") || tag == TAG_value)
            weft_fom_add(parent, tag, weft_fom_keep(parent->module, item, parent->line));
}

static void add_note_references(weft_fom_node *node, const char *list) {
    add_items(node, TAG_noteReferences, list, "," WEFT_FOM_BLANKS);
}

static bool lists_notes(const weft_fom_node *node) {
    return node->is_xml_attribute && (node->tag == TAG_notes || node->tag == TAG_noteReferences);
}

/* Makes a node of each reference, so that each can be looked up and relabelled. */
static void split_note_references(weft_fom_node *node) {
    for (weft_fom_node *child = detach_children(node), *next; child; child = next) {
        next = child->next;
        if (lists_notes(child)) {
            add_note_references(node, child->text);
            continue;
        }
        weft_fom_append(node, child);
        if (child->first_child) split_note_references(child);
    }
}

/* The 2000 edition annotates the XML attribute x in another, xNotes. */
static void attach_notes_of_2000(weft_fom_node *node) {
    static const char suffix[] = "Notes";
    for (weft_fom_node *notes = node->first_child; notes && notes->is_xml_attribute; notes = notes->next) {
        const char *name = weft_fom_local_name(notes);
        size_t length = strlen(name), stem = length - strlen(suffix);
        if (length <= strlen(suffix) || strcmp(name + stem, suffix) != 0) continue;
        weft_fom_node *target = node->first_child;
        while (target && target->is_xml_attribute &&
               !weft_fom_span_is((weft_fom_span){name, stem}, weft_fom_local_name(target)))
            target = target->next;
        add_note_references(target && target->is_xml_attribute ? target : node, notes->text);
        notes->tag = TAG_none;
    }
}

/* The 2000 edition describes the model in XML attributes of its root. */
static void gather_identification(weft_fom_node *root) {
    weft_fom_node *identification = NULL;
    for (weft_fom_node *child = detach_children(root), *next; child; child = next) {
        next = child->next;
        if (!child->is_xml_attribute) {
            weft_fom_append(root, child);
        } else if (child->tag != TAG_none && child->text && !(child->spelling && child->spelling->uri)) {
            if (!identification) identification = weft_fom_add(root, TAG_modelIdentification, NULL);
            if (identification) weft_fom_append(identification, child);
        }
    }
}

static bool respell(weft_fom_node *property, const char *word, const char *spelling) {
    if (!weft_fom_same_word(property->text, word)) return false;
    property->text = spelling;
    return true;
}

static bool respell_as_one_of(weft_fom_node *property, const char *const *words) {
    while (*words && !respell(property, *words, *words)) words++;
    return *words;
}

static bool respell_truth(weft_fom_node *property, const char *yes, const char *no) {
    static const char *const pairs[][2] = {
        {"true", "false"}, {"Yes", "No"}, {"Enabled", "Disabled"}, {"1", "0"}};
    for (size_t i = 0; i < WEFT_COUNT_OF(pairs); i++)
        if (respell(property, pairs[i][0], yes) || respell(property, pairs[i][1], no)) return true;
    return false;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Returns what the value should have been, or NULL if it is good. */
static const char *normalize_value(weft_fom_node *property) {
    uint64_t count;
    double real;
    switch (property->tag) {
    case TAG_order:
        return respell_as_one_of(property, WORDS("Receive", "TimeStamp")) ? NULL : "Receive or TimeStamp";
    case TAG_endian: return respell_as_one_of(property, WORDS("Big", "Little")) ? NULL : "Big or Little";
    case TAG_reliable: return respell_truth(property, "Yes", "No") ? NULL : "Yes or No";
    case TAG_isEnabled: return respell_truth(property, "true", "false") ? NULL : "true or false";
    case TAG_resignAction:
        return respell_as_one_of(property, weft_fom_resign_actions)
                   ? NULL
                   : "a resign action, such as CancelThenDeleteThenDivest";
    case TAG_transportation: respell_as_one_of(property, WORDS("HLAreliable", "HLAbestEffort")); return NULL;
    case TAG_cardinality: respell_as_one_of(property, WORDS("Dynamic")); return NULL;
    case TAG_size:
    case TAG_upperBound:
        return weft_fom_parse_whole(property->text, &count) ? NULL : "a whole number from 0 to 2^64 - 1";
    case TAG_rate:
        return weft_fom_parse_real(property->text, &real) && real >= 0 ? NULL
                                                                       : "a number of hertz, such as 2.5";
    default: return NULL;
    }
}

/* Leaves a node for each dimension, before any other child. */
static void normalize_dimension_list(weft_fom_node *list) {
    weft_fom_node others = {0};
    for (weft_fom_node *child = detach_children(list), *next; child; child = next) {
        next = child->next;
        if (child->tag != TAG_dimension)
            weft_fom_append(&others, child);
        else if (weft_fom_is_given(child))
            weft_fom_append(list, child);
    }
    add_items(list, TAG_dimension, list->text, "," WEFT_FOM_BLANKS);
    list->text = NULL;
    for (weft_fom_node *child = others.first_child, *next; child; child = next) {
        next = child->next;
        weft_fom_append(list, child);
    }
}

static void normalize_property(weft_fom_node *property) {
    if (property->tag == TAG_dimensions) normalize_dimension_list(property);
    const char *expected = weft_fom_is_given(property) ? normalize_value(property) : NULL;
    if (expected)
        weft_fom_refuse(property->module, property->line, "the %s is \"%.80s\", but must be %s",
                        weft_fom_tag_name(property->tag), property->text, expected);
}

static void normalize_switch(weft_fom_node *node) {
    weft_fom_tag tag = weft_fom_rules[node->tag].facts[0];
    weft_fom_node *setting = weft_fom_child(node, tag);
    if (!setting) setting = weft_fom_add(node, tag, node->text);
    if (!setting) return;
    if (!weft_fom_is_given(setting))
        setting->text = tag == TAG_isEnabled
                            ? "false"
                            : weft_fom_resign_actions[WEFT_RESIGN_CANCEL_THEN_DELETE_THEN_DIVEST];
    setting->is_xml_attribute = true;
    node->text = NULL;
    normalize_property(setting);
}

static bool says_nothing(const weft_fom_node *node) {
    WEFT_FOM_EACH_CHILD (child, node)
        if (!says_nothing(child)) return false;
    return !node->text;
}

/* Words, such as "Excluded" or "NA", give no range. */
static void check_default_range(const weft_fom_node *value) {
    if (!value || !value->text || !strpbrk(value->text, "[0123456789") ||
        weft_fom_parse_range(value->text, &(weft_range){0}))
        return;
    weft_fom_refuse(value->module, value->line,
                    "a dimension's value is \"%.80s\", but must be Excluded or a range such as [2..5)",
                    value->text);
}

static void normalize_children(weft_fom_node *node, size_t path_length, size_t *path_bytes);

static void normalize_entry(weft_fom_node *node, size_t path_length, size_t *path_bytes) {
    weft_fom_module *module = node->module;
    const weft_fom_rule *rule = &weft_fom_rules[node->tag];
    if (module->edition == WEFT_FOM_2000) attach_notes_of_2000(node);
    if (weft_fom_is_switch(node->tag)) normalize_switch(node);
    for (size_t i = 0; i < WEFT_COUNT_OF(synonyms); i++)
        if (synonyms[i].parent == node->tag)
            WEFT_FOM_EACH_TAGGED (child, node, synonyms[i].from) child->tag = (uint8_t)synonyms[i].to;

    const char *name = weft_fom_key(node);
    if (!name) {
        /* Editors leave empty tags behind. */
        if (!says_nothing(node))
            weft_fom_refuse(module, node->line, "this %s has no %s", rule->noun,
                            weft_fom_tag_name(rule->key));
        node->tag = TAG_none;
        return;
    }
    if (node->tag == TAG_dimension) check_default_range(weft_fom_child(node, TAG_value));
    /* An alternative's key is a list, which may be long. */
    if (node->tag != TAG_alternative && strlen(name) > WEFT_FOM_MAX_NAME_BYTES)
        weft_fom_refuse(module, node->line, "a name may have at most %d bytes", WEFT_FOM_MAX_NAME_BYTES);
    if (weft_fom_is_class(node->tag) && strchr(name, '.'))
        weft_fom_refuse(module, node->line, "the class name \"%.200s\" holds a dot; nest the classes instead",
                        name);
    if (weft_fom_is_class(node->tag) || node->tag == TAG_routingSpace || node->tag == TAG_spaceDimension) {
        path_length += strlen(name) + 1;
        if ((*path_bytes += path_length) > MAX_PATH_BYTES)
            weft_fom_refuse(module, node->line, "the full names of the classes add up to more than %zu MiB",
                            MAX_PATH_BYTES >> 20);
    }
    normalize_children(node, path_length, path_bytes);
}

static void normalize_children(weft_fom_node *node, size_t path_length, size_t *path_bytes) {
    for (weft_fom_node *child = detach_children(node), *next; child; child = next) {
        next = child->next;
        if (node->module->status != WEFT_OK) return;
        weft_fom_role role = weft_fom_role_of(node->tag, child->tag);
        if (role == WEFT_FOM_ENTRY) normalize_entry(child, path_length, path_bytes);
        if (role == WEFT_FOM_PROPERTY) normalize_property(child);
        if (role != WEFT_FOM_STRAY) child->is_xml_attribute = false;
        if (child->tag == TAG_none) continue;
        weft_fom_append(node, child);

        /* The 2000 edition lists an enumerator's values in one text. */
        const char *comma = node->tag == TAG_enumerator && child->tag == TAG_value && child->text
                                ? strchr(child->text + 1, ',')
                                : NULL;
        if (!comma) continue;
        child->text = weft_fom_keep(node->module, weft_fom_trim(child->text, (size_t)(comma - child->text)),
                                    child->line);
        add_items(node, TAG_value, comma, ",");
    }
}

void weft_fom_normalize(weft_fom_module *module) {
    size_t path_bytes = 0;
    split_note_references(&module->root);
    if (module->edition == WEFT_FOM_2000) attach_notes_of_2000(&module->root);
    gather_identification(&module->root);
    normalize_children(&module->root, 0, &path_bytes);
}
