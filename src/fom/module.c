#include "fom/module.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* A character of one byte may take three as UTF-8. Only a DTD's default values can lead beyond that. */
#define MAX_TEXT_BYTES (3 * WEFT_FOM_MAX_BYTES)

const char *weft_fom_key(const weft_fom_node *node) {
    weft_fom_tag key = weft_fom_rules[node->tag].key;
    if (!key) return weft_fom_tag_name(node->tag);
    const char *text = weft_fom_text(weft_fom_child(node, key));
    /* An alternative that nothing selects is useless, but harms no federation. */
    return text || node->tag != TAG_alternative ? text : weft_fom_text(weft_fom_child(node, TAG_name));
}

const char *weft_fom_local_name(const weft_fom_node *node) {
    return node->spelling ? node->spelling->local : weft_fom_tag_name(node->tag);
}

void weft_fom_module_start(weft_fom_module *module, const char *name, weft_fom_edition edition) {
    module->name = name;
    module->edition = edition;
    module->root = (weft_fom_node){.tag = TAG_objectModel, .module = module};
}

void weft_fom_append(weft_fom_node *parent, weft_fom_node *child) {
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = child;
    parent->last_child = child;
    child->next = NULL;
}

weft_fom_node *weft_fom_add(weft_fom_node *parent, weft_fom_tag tag, const char *text) {
    if (!parent || parent->module->status != WEFT_OK) return NULL;
    weft_fom_module *module = parent->module;
    if (++module->node_count > WEFT_FOM_MAX_NODES) {
        weft_fom_refuse(module, (parent->last_child ? parent->last_child : parent)->line,
                        "a module may have at most %d elements and properties", WEFT_FOM_MAX_NODES);
        return NULL;
    }
    weft_fom_node *node = weft_arena_new(&module->arena, weft_fom_node, 1);
    if (!node) {
        weft_fom_out_of_memory(module);
        return NULL;
    }
    *node = (weft_fom_node){.text = text, .module = module, .line = parent->line, .tag = (uint8_t)tag};
    weft_fom_append(parent, node);
    return node;
}

const char *weft_fom_keep(weft_fom_module *module, weft_fom_span text, uint32_t line) {
    module->text_bytes += text.length;
    if (module->text_bytes > MAX_TEXT_BYTES)
        weft_fom_refuse(module, line, "the text grows to more than %zu MiB", MAX_TEXT_BYTES >> 20);
    if (!text.length || module->status != WEFT_OK) return NULL;
    const char *copy = weft_arena_text(&module->arena, text.start, text.length);
    if (!copy) weft_fom_out_of_memory(module);
    return copy;
}

void weft_fom_refuse(weft_fom_module *module, uint32_t line, const char *format, ...) {
    if (module->status != WEFT_OK) return;
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    module->status = weft_fail(WEFT_E_ERROR_READING_FDD, "%s:%u: %s", module->name, line, cause);
}

void weft_fom_out_of_memory(weft_fom_module *module) {
    if (module->status == WEFT_OK) module->status = weft_fail_memory();
}

void weft_fom_module_free(weft_fom_module *module) {
    if (!module) return;
    weft_arena_free(&module->arena);
    free(module);
}
