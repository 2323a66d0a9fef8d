#include "record/stage.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

/* The API reads modules from files. */
typedef struct {
    char *folder;
    WEFT_VEC(char *) paths; /* ending with NULL */
} module_files;

static weft_status write_module(module_files *files, const weft_recorded_module *module) {
    const char *slash = strrchr(module->name, '/');
    char *path;
    if (asprintf(&path, "%s/%zu-%.100s", files->folder, files->paths.count + 1,
                 slash ? slash + 1 : module->name) < 0)
        return weft_fail_memory();
    if (!weft_vec_push(&files->paths, path)) {
        free(path);
        return weft_fail_memory();
    }
    FILE *file = fopen(path, "wxe");
    bool written = file && fwrite(module->source.data, 1, module->source.size, file) == module->source.size;
    if (file && fclose(file)) written = false;
    return written ? WEFT_OK : weft_fail_errno(WEFT_E_SYSTEM_ERROR, "cannot write %s", path);
}

static weft_status write_modules(module_files *files, const weft_recording *recording) {
    const char *temporary = getenv("TMPDIR");
    char *folder;
    if (!weft_vec_reserve(&files->paths, recording->module_count + 1) ||
        asprintf(&folder, "%s/weft-replay-XXXXXX", temporary && *temporary ? temporary : P_tmpdir) < 0)
        return weft_fail_memory();
    if (!mkdtemp(folder)) {
        weft_error_set_errno("cannot create %s", folder);
        free(folder);
        return WEFT_E_SYSTEM_ERROR;
    }
    files->folder = folder;
    for (size_t i = 0; i < recording->module_count; i++)
        WEFT_TRY(write_module(files, &recording->modules[i]));
    return WEFT_OK;
}

static void remove_modules(module_files *files) {
    WEFT_EACH (path, &files->paths) {
        unlink(*path);
        free(*path);
    }
    weft_vec_free(&files->paths);
    if (files->folder) rmdir(files->folder);
    free(files->folder);
}

static weft_status create_and_join(weft_stage *stage, const char *federation, const char *name,
                                   const char *const *paths) {
    const weft_recording *recording = stage->recording;
    bool has_mim = recording->module_count && recording->modules[0].is_mim;
    weft_create_options create = {paths + has_mim, has_mim ? paths[0] : NULL, recording->time_kind};
    weft_status status = weft_create_federation(stage->rti, federation, &create);
    if (status && status != WEFT_E_FEDERATION_EXECUTION_ALREADY_EXISTS) return status;
    stage->created = !status;
    weft_join_options join = {name, "weft-replayer", create.modules, &create};
    WEFT_TRY(weft_join(stage->rti, federation, &join, NULL));
    weft_time_kind time_kind;
    WEFT_TRY(weft_query_time_kind(stage->rti, &time_kind));
    if (time_kind == recording->time_kind) return WEFT_OK;
    return weft_fail(WEFT_E_INVALID_LOGICAL_TIME,
                     "federation \"%s\" has another kind of time than the recording", federation);
}

weft_status weft_stage_join(weft_stage *stage, const char *federation, const char *name) {
    for (int i = 0; i < 2; i++) {
        const weft_fom_tree *tree = weft_tree_of(stage->recording->fom, i);
        stage->classes[i] = calloc((size_t)tree->class_count + 1, sizeof(uint32_t));
        stage->members[i] = calloc((size_t)tree->member_count + 1, sizeof(uint32_t));
        if (!stage->classes[i] || !stage->members[i]) return weft_fail_memory();
    }
    module_files files = {0};
    weft_status status = write_modules(&files, stage->recording);
    if (!status) status = create_and_join(stage, federation, name, (const char *const *)files.paths.items);
    remove_modules(&files);
    return status;
}

static weft_status publish_interaction(weft_stage *stage, uint32_t class_id) {
    const weft_fom_tree *tree = &stage->recording->fom->interactions;
    weft_interaction_class live;
    WEFT_TRY(weft_find_interaction_class(stage->rti, tree->classes[class_id].path, &live));
    stage->classes[true][class_id] = live.id;
    for (; class_id; class_id = tree->classes[class_id].parent)
        for (size_t i = 0; i < tree->classes[class_id].members.count; i++) {
            uint32_t member = tree->classes[class_id].members.items[i];
            weft_parameter parameter;
            WEFT_TRY(weft_find_parameter(stage->rti, live, tree->members[member].name, &parameter));
            stage->members[true][member] = parameter.id;
        }
    return weft_publish_interaction(stage->rti, live);
}

static weft_status publish_object_class(weft_stage *stage, uint32_t class_id) {
    const weft_fom_tree *tree = &stage->recording->fom->objects;
    weft_object_class live;
    WEFT_TRY(weft_find_object_class(stage->rti, tree->classes[class_id].path, &live));
    stage->classes[false][class_id] = live.id;
    stage->attributes.count = 0;
    for (; class_id; class_id = tree->classes[class_id].parent)
        for (size_t i = 0; i < tree->classes[class_id].members.count; i++) {
            uint32_t member = tree->classes[class_id].members.items[i];
            weft_attribute attribute;
            WEFT_TRY(weft_find_attribute(stage->rti, live, tree->members[member].name, &attribute));
            stage->members[false][member] = attribute.id;
            if (!weft_vec_push(&stage->attributes, attribute)) return weft_fail_memory();
        }
    return weft_publish_attributes(stage->rti, live, stage->attributes.items, stage->attributes.count);
}

weft_status weft_stage_publish(weft_stage *stage, bool interactions, uint32_t class_id) {
    return interactions ? publish_interaction(stage, class_id) : publish_object_class(stage, class_id);
}

weft_status weft_stage_publish_directed(weft_stage *stage, uint32_t target_class, uint32_t class_id) {
    uint64_t key = (uint64_t)target_class << 32 | class_id;
    if (weft_map_get(&stage->directed, key)) return WEFT_OK;
    if (!weft_map_add(&stage->directed, key, stage)) return weft_fail_memory();
    return weft_publish_directed(stage->rti, (weft_object_class){stage->classes[false][target_class]},
                                 &(weft_interaction_class){stage->classes[true][class_id]}, 1);
}

static weft_status send_interaction(weft_stage *stage, const weft_recorded *event, weft_instance target,
                                    const weft_send_options *options) {
    weft_interaction_class live = {stage->classes[true][event->class_id]};
    if (!weft_vec_reserve(&stage->parameter_values, event->value_count)) return weft_fail_memory();
    for (size_t i = 0; i < event->value_count; i++) {
        const weft_recorded_value *value = &event->values[i];
        stage->parameter_values.items[i] = (weft_parameter_value){
            {stage->members[true][value->member]}, value->bytes.data, value->bytes.size};
    }
    if (options->time.kind)
        WEFT_TRY(weft_change_interaction_order(stage->rti, live, event->message.sent_order));
    if (target.id)
        return weft_send_directed(stage->rti, live, target, stage->parameter_values.items, event->value_count,
                                  options);
    return weft_send_interaction(stage->rti, live, stage->parameter_values.items, event->value_count,
                                 options);
}

static weft_status send_update(weft_stage *stage, const weft_recorded *event, weft_instance instance,
                               const weft_send_options *options) {
    size_t count = event->value_count;
    if (!weft_vec_reserve(&stage->attribute_values, count) || !weft_vec_reserve(&stage->attributes, count))
        return weft_fail_memory();
    for (size_t i = 0; i < count; i++) {
        const weft_recorded_value *value = &event->values[i];
        weft_attribute attribute = {stage->members[false][value->member]};
        stage->attributes.items[i] = attribute;
        stage->attribute_values.items[i] =
            (weft_attribute_value){attribute, value->bytes.data, value->bytes.size};
    }
    if (options->time.kind)
        WEFT_TRY(weft_change_attribute_order(stage->rti, instance, stage->attributes.items, count,
                                             event->message.sent_order));
    return weft_update(stage->rti, instance, stage->attribute_values.items, count, options);
}

weft_status weft_stage_send(weft_stage *stage, const weft_recorded *event, weft_instance instance) {
    weft_send_options options = {event->message.tag, event->message.time};
    if (event->kind == WEFT_RECORDED_INTERACTION) return send_interaction(stage, event, instance, &options);
    if (event->kind == WEFT_RECORDED_UPDATE) return send_update(stage, event, instance, &options);
    weft_attribute privilege = {WEFT_FOM_PRIVILEGE_TO_DELETE};
    if (options.time.kind)
        WEFT_TRY(weft_change_attribute_order(stage->rti, instance, &privilege, 1, event->message.sent_order));
    return weft_delete_instance(stage->rti, instance, &options);
}

void weft_stage_free(weft_stage *stage) {
    for (int i = 0; i < 2; i++) {
        free(stage->classes[i]);
        free(stage->members[i]);
    }
    weft_stage_forget_directed(stage);
    weft_vec_free(&stage->attributes);
    weft_vec_free(&stage->attribute_values);
    weft_vec_free(&stage->parameter_values);
}
