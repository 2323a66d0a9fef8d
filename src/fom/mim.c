#include "fom/mim.h"

#include <pthread.h>

#include "base/vec.h"

enum { DEEPEST_ROW = 8, STORAGE_BYTES = 128 << 10 };

static const uint8_t columns[WEFT_FOM_TAG_COUNT][4] = {
    [TAG_objectClass] = {TAG_name, TAG_sharing},
    [TAG_attribute] = {TAG_name, TAG_dataType, TAG_updateType, TAG_dimensions},
    [TAG_interactionClass] = {TAG_name, TAG_sharing, TAG_dimensions},
    [TAG_parameter] = {TAG_name, TAG_dataType},
    [TAG_dimension] = {TAG_name, TAG_dataType, TAG_upperBound},
    [TAG_transportation] = {TAG_name, TAG_reliable},
    [TAG_basicData] = {TAG_name, TAG_size, TAG_endian},
    [TAG_simpleData] = {TAG_name, TAG_representation, TAG_units, TAG_resolution},
    [TAG_referenceDataType] = {TAG_name, TAG_representation, TAG_referenceClass, TAG_referencedAttribute},
    [TAG_enumeratedData] = {TAG_name, TAG_representation},
    [TAG_enumerator] = {TAG_name, TAG_value},
    [TAG_arrayData] = {TAG_name, TAG_dataType, TAG_cardinality, TAG_encoding},
    [TAG_fixedRecordData] = {TAG_name, TAG_encoding},
    [TAG_field] = {TAG_name, TAG_dataType},
};

static weft_fom_module modules[WEFT_FOM_MIM_PART_COUNT];

static void add_properties(weft_fom_node *node, const weft_fom_mim_row *row) {
    for (size_t i = 0; i < WEFT_COUNT_OF(row->columns) && row->columns[i]; i++) {
        weft_fom_tag tag = columns[row->tag][i];
        const char *text = row->columns[i];
        weft_fom_node *property = weft_fom_add(node, tag, tag == TAG_dimensions ? NULL : text);
        for (weft_fom_span item; property && tag == TAG_dimensions && weft_fom_next_item(&text, " ", &item);)
            weft_fom_add(property, TAG_dimension, weft_fom_keep(node->module, item, 0));
    }
    if (row->tag != TAG_attribute && row->tag != TAG_interactionClass) return;
    /* All of the MIM is reliable, and only the two roots have time stamp order. */
    bool of_root = row->depth == (row->tag == TAG_attribute ? 3 : 2);
    weft_fom_add(node, TAG_transportation, "HLAreliable");
    weft_fom_add(node, TAG_order, of_root ? "TimeStamp" : "Receive");
}

static void add_rows(weft_fom_module *module, const weft_fom_mim_row *row) {
    weft_fom_node *open[DEEPEST_ROW + 1] = {&module->root};
    for (; row->depth; row++) {
        open[row->depth] = weft_fom_add(open[row->depth - 1], row->tag, NULL);
        add_properties(open[row->depth], row);
    }
}

static void build(void) {
    static const weft_fom_mim_row *const tables[WEFT_FOM_MIM_PART_COUNT][3] = {
        {weft_fom_mim_classes, weft_fom_mim_tables},
        {weft_fom_mim_hla4_dimensions},
        {weft_fom_mim_hla4_datatypes}};
    /* Static, so that nothing is left on the heap when the library is unloaded. */
    static _Alignas(weft_fom_node) char storage[STORAGE_BYTES];
    weft_arena arena = {.next = storage, .room = sizeof storage};
    for (size_t part = 0; part < WEFT_FOM_MIM_PART_COUNT; part++) {
        weft_fom_module *module = &modules[part];
        weft_fom_module_start(module, "HLAstandardMIM", part == WEFT_FOM_MIM ? WEFT_FOM_2010 : WEFT_FOM_2025);
        module->built_in = true;
        module->arena = arena;
        for (const weft_fom_mim_row *const *table = tables[part]; *table; table++) add_rows(module, *table);
        arena = module->arena;
    }
}

weft_status weft_fom_mim(weft_fom_mim_part part, const weft_fom_module **module) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build);
    *module = &modules[part];
    return modules[part].status == WEFT_OK ? WEFT_OK : weft_fail_memory();
}
