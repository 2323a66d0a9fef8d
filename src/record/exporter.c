#include "record/exporter.h"

#include <string.h>

#include "base/error.h"
#include "record/csv.h"

enum { EVENTS_BETWEEN_REPORTS = 1024 };

/* The keys of a row that are columns in every CSV. */
static const char *const common_columns[] = {"event",          "wall",  "time",     "kind",
                                             "sender",         "class", "instance", "order",
                                             "transportation", "tag",   "label",    "retracted"};

typedef struct {
    const weft_export_options *options;
    const weft_recording *recording;
    weft_window window;
    weft_codec *codec;
    weft_values values;
    weft_csv csv;
    /* For CSV of one class: its tree, and the members that have columns */
    const weft_fom_tree *tree;
    WEFT_VEC(uint32_t) columns;
    uint64_t undecoded_count;
} exporter;

static bool is_chosen(const exporter *self, const weft_recorded *event) {
    const weft_export_options *options = self->options;
    if (event->kind == WEFT_RECORDED_RETRACT) return false;
    if (!event->class_id) return !options->classes.included.count && !options->instances.count;
    if (!weft_class_filter_passes(&options->classes, weft_recorded_tree(self->recording->fom, event),
                                  event->class_id))
        return false;
    WEFT_EACH (name, &options->instances)
        if (event->instance_name && strcmp(*name, event->instance_name) == 0) return true;
    return !options->instances.count;
}

/* Leaves out null, and is false when memory ran out. */
static bool put(json_t *row, const char *key, json_t *value) {
    return json_is_null(value) || json_object_set_new_nocheck(row, key, value) == 0;
}

static json_t *time_value(exporter *self, weft_time time) {
    if (time.kind == WEFT_TIME_INTEGER64) return weft_values_integer(&self->values, time.i64);
    return time.kind ? weft_values_real(&self->values, time.f64) : json_null();
}

static bool describe(exporter *self, const weft_recorded *event, json_t *row) {
    const weft_message_info *message = &event->message;
    const weft_fom_tree *tree = weft_recorded_tree(self->recording->fom, event);
    return put(row, "event", json_integer(event->id)) &&
           put(row, "wall", weft_values_real(&self->values, (double)event->wall_ns / 1e9)) &&
           put(row, "time", time_value(self, message->time)) &&
           put(row, "kind", json_string(weft_recorded_kind_name(event->kind))) &&
           put(row, "sender", weft_values_name(event->sender_name)) &&
           put(row, "class",
               weft_values_name(event->class_id ? tree->classes[event->class_id].path : NULL)) &&
           put(row, "instance", weft_values_name(event->instance_name)) &&
           put(row, "order", weft_values_name(weft_recorded_order_name(message->sent_order))) &&
           put(row, "transportation",
               weft_values_name(weft_recorded_transportation_name(message->transportation))) &&
           put(row, "tag", message->tag.size ? weft_values_hex(message->tag) : json_null()) &&
           put(row, "label", weft_values_name(event->label)) &&
           put(row, "retracted", event->retracted ? json_true() : json_null());
}

static const weft_layout *layout_of(const exporter *self, const weft_fom_member *member) {
    return weft_codec_layout(self->codec, member->datatype_id);
}

static weft_status add_values(exporter *self, const weft_recorded *event, json_t *row) {
    if (event->kind != WEFT_RECORDED_UPDATE && event->kind != WEFT_RECORDED_INTERACTION) return WEFT_OK;
    json_t *values = json_object(), *undecoded = NULL;
    if (!put(row, "values", values)) return weft_fail_memory();
    for (size_t i = 0; i < event->value_count; i++) {
        const weft_fom_member *member =
            &weft_recorded_tree(self->recording->fom, event)->members[event->values[i].member];
        json_t *value = NULL;
        weft_status status =
            weft_values_decode(&self->values, layout_of(self, member), event->values[i].bytes, &value);
        if (status == WEFT_E_COULD_NOT_DECODE) {
            if (!undecoded && !put(row, "undecoded", undecoded = json_object())) return weft_fail_memory();
            const char *why = member->datatype ? weft_error_message() : "it has no datatype";
            if (!put(undecoded, member->name, weft_values_name(why))) return weft_fail_memory();
            value = weft_values_hex(event->values[i].bytes);
            self->undecoded_count++;
        } else if (status) {
            return status;
        }
        if (json_object_set_new(values, member->name, value)) return weft_fail_memory();
    }
    return WEFT_OK;
}

static void write_common_cells(exporter *self, const json_t *row) {
    for (size_t i = 0; i < WEFT_COUNT_OF(common_columns); i++)
        weft_csv_cell(&self->csv, json_object_get(row, common_columns[i]));
}

static void write_wide_row(exporter *self, const weft_recorded *event, const json_t *row) {
    write_common_cells(self, row);
    weft_csv_cell(&self->csv, json_object_get(row, "undecoded"));
    const json_t *values = json_object_get(row, "values");
    WEFT_EACH (id, &self->columns) {
        const weft_fom_member *member = &self->tree->members[*id];
        /* Sibling classes may each declare a member of one name. */
        bool applies = weft_fom_has_member(self->tree, event->class_id, *id);
        weft_csv_leaves(&self->csv, layout_of(self, member),
                        applies ? json_object_get(values, member->name) : NULL);
    }
    weft_csv_end_row(&self->csv);
}

static void write_long_row(exporter *self, const json_t *row, const char *member, const json_t *value) {
    write_common_cells(self, row);
    weft_csv_cell(&self->csv, json_object_get(json_object_get(row, "undecoded"), member));
    if (member)
        weft_csv_text(&self->csv, member, strlen(member));
    else
        weft_csv_cell(&self->csv, NULL);
    weft_csv_cell(&self->csv, value);
    weft_csv_end_row(&self->csv);
}

static void write_row(exporter *self, const weft_recorded *event, const json_t *row) {
    json_t *values = json_object_get(row, "values");
    if (self->options->json) {
        char *line = json_dumps(row, weft_values_dump_flags(&self->values));
        self->csv.out_of_memory |= !line;
        if (line) fprintf(self->csv.out, "%s\n", line);
        free(line);
    } else if (self->tree) {
        write_wide_row(self, event, row);
    } else if (!json_object_size(values)) {
        write_long_row(self, row, NULL, NULL);
    } else {
        for (void *at = json_object_iter(values); at; at = json_object_iter_next(values, at))
            write_long_row(self, row, json_object_iter_key(at), json_object_iter_value(at));
    }
}

static weft_status check_output(const exporter *self) {
    if (self->csv.out_of_memory) return weft_fail_memory();
    return ferror(self->csv.out) ? weft_fail_errno(WEFT_E_SYSTEM_ERROR, "cannot write the output") : WEFT_OK;
}

static weft_status export_event(void *context, const weft_recorded *event) {
    exporter *self = context;
    if (event->id % EVENTS_BETWEEN_REPORTS == 0)
        self->options->progress("exporting", (uint64_t)event->id, (uint64_t)self->recording->last_event);
    if (weft_window_take(&self->window, event) != WEFT_IN_WINDOW || !is_chosen(self, event)) return WEFT_OK;
    self->values.digits = 0;
    json_t *row = json_object();
    weft_status status =
        row && describe(self, event, row) ? add_values(self, event, row) : weft_fail_memory();
    if (!status) write_row(self, event, row);
    json_decref(row);
    return status ? status : check_output(self);
}

static uint32_t count_named(const weft_fom_tree *tree, const char *name, uint32_t *class_id) {
    uint32_t count = 0;
    for (uint32_t id = 1; id <= tree->class_count; id++)
        if (weft_class_is_named(&tree->classes[id], name)) {
            *class_id = id;
            count++;
        }
    return count;
}

/* If one class is asked for, its members and those of its subclasses get columns. */
static weft_status choose_columns(exporter *self) {
    const weft_class_filter *filter = &self->options->classes;
    const weft_fom *fom = self->recording->fom;
    if (filter->included.count != 1) return WEFT_OK;
    uint32_t class_id = 0, objects = count_named(&fom->objects, filter->included.items[0], &class_id);
    if (objects + count_named(&fom->interactions, filter->included.items[0], &class_id) != 1)
        return weft_fail(WEFT_E_NAME_NOT_FOUND, "several classes are named \"%s\"; give more of the path",
                         filter->included.items[0]);
    const weft_fom_tree *tree = self->tree = weft_tree_of(fom, !objects);
    for (uint32_t id = objects ? WEFT_FOM_PRIVILEGE_TO_DELETE + 1 : 1; id <= tree->member_count; id++)
        if ((weft_fom_has_member(tree, class_id, id) ||
             weft_class_filter_passes(filter, tree, tree->members[id].declared_in)) &&
            !weft_vec_push(&self->columns, id))
            return weft_fail_memory();
    return WEFT_OK;
}

static bool is_heading_taken(const exporter *self, const uint32_t *column) {
    const char *name = self->tree->members[*column].name;
    for (size_t i = 0; i < WEFT_COUNT_OF(common_columns); i++)
        if (strcmp(name, common_columns[i]) == 0) return true;
    WEFT_EACH (other, &self->columns)
        if (other != column && strcmp(name, self->tree->members[*other].name) == 0) return true;
    return strcmp(name, "undecoded") == 0;
}

static weft_status write_member_headings(exporter *self, const uint32_t *column) {
    const weft_fom_member *member = &self->tree->members[*column];
    char *qualified = NULL;
    if (is_heading_taken(self, column) &&
        asprintf(&qualified, "%s.%s", self->tree->classes[member->declared_in].path, member->name) < 0)
        return weft_fail_memory();
    weft_csv_leaf_headings(&self->csv, layout_of(self, member), qualified ? qualified : member->name);
    free(qualified);
    return WEFT_OK;
}

static weft_status write_headings(exporter *self) {
    WEFT_TRY(choose_columns(self));
    for (size_t i = 0; i < WEFT_COUNT_OF(common_columns); i++)
        weft_csv_text(&self->csv, common_columns[i], strlen(common_columns[i]));
    fputs(self->tree ? ",undecoded" : ",undecoded,member,value", self->csv.out);
    WEFT_EACH (column, &self->columns) WEFT_TRY(write_member_headings(self, column));
    weft_csv_end_row(&self->csv);
    return check_output(self);
}

weft_status weft_export_check(weft_reader *reader, const weft_export_options *options) {
    WEFT_EACH (name, &options->instances) {
        bool found;
        WEFT_TRY(weft_reader_has_instance(reader, *name, &found));
        if (!found) return weft_fail(WEFT_E_NAME_NOT_FOUND, "no instance is named \"%s\"", *name);
    }
    return weft_class_filter_check(&options->classes, weft_reader_recording(reader)->fom);
}

weft_status weft_export(weft_reader *reader, const weft_export_options *options, FILE *out,
                        uint64_t *undecoded_count) {
    exporter self = {options, weft_reader_recording(reader), options->window, .csv = {out, &self.values}};
    WEFT_TRY(weft_values_open(&self.values, options->json));
    weft_status status = weft_codec_new(self.recording->fom, &self.codec);
    if (!status && !options->json) status = write_headings(&self);
    if (!status) status = weft_reader_scan(reader, export_event, &self, NULL);
    weft_vec_free(&self.columns);
    weft_codec_free(self.codec);
    weft_values_close(&self.values);
    *undecoded_count = self.undecoded_count;
    return status;
}
