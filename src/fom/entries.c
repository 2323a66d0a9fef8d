#include "fom/entries.h"

#include <stdio.h>

static const weft_fom_entry *scope_of(const weft_fom_entry *parent, weft_fom_tag family) {
    return family == TAG_dataType ? NULL : parent;
}

/* Addresses go into the hash, so that no file can be made to collide. No order depends on it. */
static uint64_t hash_of(const weft_fom_entries *entries, const weft_fom_entry *scope, weft_fom_tag family,
                        const char *name) {
    const uint64_t multiplier = 0x9E3779B97F4A7C15U;
    uint64_t hash = ((uintptr_t)entries + 31 * (uintptr_t)scope + family) * multiplier, word;
    size_t length = strlen(name);
    for (; length >= sizeof word; name += sizeof word, length -= sizeof word) {
        memcpy(&word, name, sizeof word);
        hash = (hash ^ word) * multiplier;
        hash = (hash ^ hash >> 32) * multiplier;
    }
    for (word = 0; length; length--) word = word << 8 | (unsigned char)*name++;
    return (hash ^ word) * multiplier;
}

weft_fom_entry *weft_fom_entry_in(const weft_fom_entries *entries, const weft_fom_entry *parent,
                                  weft_fom_tag tag, const char *name) {
    weft_fom_tag family = weft_fom_family(tag);
    const weft_fom_entry *scope = scope_of(parent, family);
    weft_fom_entry *entry = weft_map_get(&entries->by_hash, hash_of(entries, scope, family, name));
    while (entry && (weft_fom_family(entry->tag) != family || scope_of(entry->parent, family) != scope ||
                     strcmp(entry->name, name) != 0))
        entry = entry->next_with_hash;
    return entry;
}

weft_fom_entry *weft_fom_only_entry(const weft_fom_entries *entries, const weft_fom_entry *parent,
                                    weft_fom_tag tag) {
    return weft_fom_entry_in(entries, parent, tag, weft_fom_tag_name(tag));
}

weft_fom_entry *weft_fom_entry_named(const weft_fom_entries *entries, weft_fom_tag family, const char *name) {
    if (!name) return NULL;
    const weft_fom_entry *parent = &entries->root;
    if (family == TAG_dimension) parent = weft_fom_only_entry(entries, parent, TAG_dimensions);
    if (family == TAG_transportation) parent = weft_fom_only_entry(entries, parent, TAG_transportations);
    if (family == TAG_updateRate) parent = weft_fom_only_entry(entries, parent, TAG_updateRates);
    return weft_fom_entry_in(entries, parent, family, name);
}

weft_fom_entry *weft_fom_entry_set_aside(weft_fom_entries *entries, weft_fom_entry *parent, weft_fom_tag tag,
                                         const char *name, const weft_fom_node *node) {
    weft_fom_entry *entry = weft_arena_new(&entries->arena, weft_fom_entry, 1);
    if (!entry) return NULL;
    entry->name = name;
    entry->parent = parent;
    entry->first.node = node;
    entry->last = &entry->first;
    entry->tag = (uint8_t)tag;
    entry->standard = node->module->built_in;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = entry;
    return parent->last_child = entry;
}

weft_fom_entry *weft_fom_entry_add(weft_fom_entries *entries, weft_fom_entry *parent, weft_fom_tag tag,
                                   const char *name, const weft_fom_node *node) {
    weft_fom_entry *entry = weft_fom_entry_set_aside(entries, parent, tag, name, node);
    if (!entry || !weft_vec_push(&entries->in_order, entry)) return NULL;
    weft_fom_tag family = weft_fom_family(tag);
    entry->id = ++entries->counts[family];
    uint64_t hash = hash_of(entries, scope_of(parent, family), family, name);
    weft_fom_entry *first = weft_map_get(&entries->by_hash, hash);
    if (!first) return weft_map_add(&entries->by_hash, hash, entry) ? entry : NULL;
    entry->next_with_hash = first->next_with_hash;
    return first->next_with_hash = entry;
}

void weft_fom_entries_free(weft_fom_entries *entries) {
    weft_map_free(&entries->by_hash);
    weft_vec_free(&entries->in_order);
    weft_vec_free(&entries->modules);
    weft_arena_free(&entries->arena);
}

const weft_fom_node *weft_fom_property(const weft_fom_entry *entry, weft_fom_tag tag) {
    if (!entry) return NULL;
    if (tag == TAG_space) return entry->space;
    for (size_t i = 0; i < WEFT_FOM_MAX_FACTS; i++)
        if (weft_fom_rules[entry->tag].facts[i] == tag) return entry->facts[i];
    for (const weft_fom_declaration *declaration = &entry->first; declaration;
         declaration = declaration->next)
        WEFT_FOM_EACH_TAGGED (property, declaration->node, tag)
            if (weft_fom_is_given(property)) return property;
    return NULL;
}

static bool is_named(const weft_fom_entry *entry) { return weft_fom_rules[entry->tag].key; }

/* The roots are left out of paths, except where nothing else would name the class. */
static void append_path(weft_fom_phrase *phrase, const weft_fom_entry *entry) {
    const weft_fom_entry *parent = entry->parent;
    bool nested = parent && is_named(parent) && (!weft_fom_is_class(entry->tag) || is_named(parent->parent));
    if (nested) append_path(phrase, parent);
    size_t length = strlen(phrase->text);
    (void)snprintf(phrase->text + length, sizeof phrase->text - length, "%c%s", nested ? '.' : ' ',
                   entry->name);
}

weft_fom_phrase weft_fom_describe(const weft_fom_entry *entry) {
    weft_fom_phrase phrase;
    (void)snprintf(phrase.text, sizeof phrase.text, "%s", weft_fom_rules[entry->tag].noun);
    append_path(&phrase, entry);
    return phrase;
}

weft_fom_phrase weft_fom_place(const weft_fom_node *node) {
    weft_fom_phrase phrase;
    if (node->module->built_in)
        (void)snprintf(phrase.text, sizeof phrase.text, "the standard MIM");
    else
        (void)snprintf(phrase.text, sizeof phrase.text, "%.380s:%u", node->module->name, node->line);
    return phrase;
}
