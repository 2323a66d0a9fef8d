#include "support/manager.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A datatype is a letter for each field: number, string, bytes, time, or the handle of a federate, object
 * class, attribute, interaction class or instance (x). A leading '*' makes an array of it. */
static const char *datatype_of(const char *name) {
    static const char *const datatypes[][2] = {
        {"HLAfederate", "f"},
        {"HLAfederateHandle", "f"},
        {"HLAfederatesInFederation", "*f"},
        {"HLAsyncPointFederates", "*fn"},
        {"HLAobjectClass", "o"},
        {"HLAregisteredClass", "o"},
        {"HLAknownClass", "o"},
        {"HLAobjectInstance", "x"},
        {"HLAattribute", "a"},
        {"*ttributeList", "*a"},
        {"HLAinteractionClass", "i"},
        {"HLAreportInteractionSubscription.HLAinteractionClassList", "*in"},
        {"HLAinteractionClassList", "*i"},
        {"HLAinteractionCounts", "*in"},
        {"*Counts", "*on"},
        {"HLAtag", "b"},
        {"HLAlogicalTime", "t"},
        {"HLAlookahead", "t"},
        {"HLAGALT", "t"},
        {"HLALITS", "t"},
        {"HLAtimeStamp", "t"},
        {"*SaveTime", "t"},
        {"HLAFOMmoduleDesignatorList", "*s"},
        {"HLAsyncPoints", "*s"},
        {"*Name", "s"},
        {"*[dD]ata", "s"},
        {"HLAfederateType", "s"},
        {"HLAfederateHost", "s"},
        {"HLARTIversion", "s"},
        {"HLAMIMdesignator", "s"},
        {"HLAcurrentFDD", "s"},
        {"HLAmaxUpdateRate", "s"},
        {"HLAtransportation", "s"},
        {"HLAservice", "s"},
        {"HLAexception", "s"},
        {"HLAfaultDescription", "s"},
        {"HLAlabel", "s"}};
    const char *member = strrchr(name, '.') + 1;
    for (size_t i = 0; i < COUNT_OF(datatypes); i++)
        if (!fnmatch(datatypes[i][0], member, 0) || strcmp(datatypes[i][0], name) == 0)
            return datatypes[i][1];
    return "n";
}

static const char *last_part(const char *path) { return strrchr(path, '.') ? strrchr(path, '.') + 1 : path; }

static const char *datatype_in(const char *class_name, const char *member) {
    char name[256];
    (void)snprintf(name, sizeof name, "%s.%s", last_part(class_name), member);
    return datatype_of(name);
}

/* ---- Reading ---- */

typedef struct {
    federate *self;
    FILE *line;
    const unsigned char *bytes;
    size_t size, at;
} reader;

static char text[1 << 18];

const char *last_mom_text(void) { return text; }

static uint64_t take(reader *in, size_t size) {
    CHECK_THAT(in->at + size <= in->size && size <= 8, "a MOM value is too short");
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++) number = number << 8 | in->bytes[in->at++];
    return number;
}

static void show_handle(reader *in, char kind, uint64_t id) {
    weft_rti *rti = in->self->rti;
    uint32_t narrow = (uint32_t)id;
    const char *name = "?";
    if (kind == 'f') weft_federate_name(rti, (weft_federate){narrow}, &name);
    if (kind == 'o') OK(weft_object_class_name(rti, (weft_object_class){narrow}, &name));
    if (kind == 'i') OK(weft_interaction_class_name(rti, (weft_interaction_class){narrow}, &name));
    if (kind == 'x') weft_instance_name(rti, (weft_instance){id}, &name);
    if (kind == 'a')
        OK(weft_attribute_name(rti, object_class(in->self, "Ship.Tanker"), (weft_attribute){narrow}, &name));
    (void)fputs(last_part(name), in->line);
}

static void show_field(reader *in, char kind) {
    in->at = (in->at + 3) / 4 * 4;
    uint64_t number = take(in, 4);
    if (kind == 'n') {
        (void)fprintf(in->line, "%d", (int)number);
    } else if (kind == 's') {
        CHECK(number < sizeof text);
        for (size_t i = 0; i < number; i++) {
            uint64_t unit = take(in, 2);
            text[i] = (char)(unit < 128 ? unit : '?');
        }
        text[number] = 0;
        (void)fprintf(in->line, "%.150s", *text == '/' ? strrchr(text, '/') + 1 : text);
    } else if (kind != 't') {
        show_handle(in, kind, take(in, number));
    } else if (number) {
        CHECK(number == 8);
        (void)fprintf(in->line, "%g", time_value((weft_time){scene.time_kind, .i64 = (int64_t)take(in, 8)}));
    }
}

static void show_value(reader in, const char *class_name, const char *name) {
    const char *datatype = datatype_in(class_name, name), *fields = datatype + (*datatype == '*');
    (void)fprintf(in.line, " %s=", name);
    for (uint64_t i = 0, count = *datatype == '*' ? take(&in, 4) : 1; i < count; i++)
        for (const char *field = fields; *field; field++) {
            if (i || field > fields) (void)fputc(field > fields ? ':' : ',', in.line);
            show_field(&in, *field);
        }
    CHECK_THAT(in.at == in.size, "%s has bytes left over", name);
}

bool describe_mom_event(federate *self, const weft_event *event) {
    const char *class_name = "", *name;
    bool reflects = event->kind == WEFT_EVENT_REFLECT;
    if (reflects) OK(weft_object_class_name(self->rti, event->reflect.object_class, &class_name));
    if (event->kind == WEFT_EVENT_INTERACTION)
        OK(weft_interaction_class_name(self->rti, event->interaction.interaction_class, &class_name));
    if (!strstr(class_name, "HLAmanager")) return false;
    record *entry = &self->records[self->recorded % MOST_RECORDS];
    *entry = (record){.event = *event};
    FILE *line = fmemopen(entry->line, LINE_BYTES - 1, "w");
    CHECK(line);
    (void)fprintf(line, "%s%s", last_part(class_name), reflects ? ":" : "");
    for (size_t i = 0; reflects && i < event->reflect.count; i++) {
        const weft_attribute_value *value = &event->reflect.values[i];
        OK(weft_attribute_name(self->rti, event->reflect.object_class, value->attribute, &name));
        show_value((reader){self, line, value->data, value->size}, class_name, name);
    }
    for (size_t i = 0; !reflects && i < event->interaction.count; i++) {
        const weft_parameter_value *value = &event->interaction.values[i];
        OK(weft_parameter_name(self->rti, event->interaction.interaction_class, value->parameter, &name));
        show_value((reader){self, line, value->data, value->size}, class_name, name);
    }
    (void)fclose(line);
    self->recorded++;
    return true;
}

federate *join_manager(const char *name) {
    return join_with(name, (federate_options){.hook = describe_mom_event});
}

void subscribe_reports(federate *self, const char *classes) {
    char name[128];
    for (int length; sscanf(classes, "%127s%n", name, &length) == 1; classes += length)
        subscribe_interaction(self, name);
}

weft_region region_around(federate *self, const federate *subject) {
    weft_dimension dimension;
    weft_region region;
    uint64_t point;
    OK(weft_find_dimension(self->rti, "HLAfederate", &dimension));
    OK(weft_normalize_federate(self->rti, subject->handle, &point));
    OK(weft_create_region(self->rti, &dimension, 1, &region));
    OK(weft_set_range(self->rti, region, dimension, (weft_range){point, point + 1}));
    OK(weft_commit_regions(self->rti, &region, 1));
    return region;
}

/* ---- Writing ---- */

typedef struct {
    unsigned char bytes[128];
    size_t size;
} encoding;

static void put(encoding *out, uint64_t number, size_t size) {
    CHECK(out->size + size <= sizeof out->bytes);
    while (size--) out->bytes[out->size++] = (unsigned char)(number >> 8 * size);
}

static void put_counted(encoding *out, uint64_t number, size_t size) {
    put(out, size, 4);
    put(out, number, size);
}

/* "!" stands for a single byte, which is no value of any of these datatypes. */
static void put_field(federate *self, encoding *out, char kind, const char *word) {
    weft_instance instance;
    long number = strtol(word, NULL, 10);
    switch (*word == '!' ? '!' : kind) {
    case '!': put(out, 0, 1); break;
    case 'n': put(out, (uint64_t)number, 4); break;
    case 't': put_counted(out, (uint64_t)at(number).i64, 8); break;
    case 'f': put_counted(out, (uint64_t)number, 4); break;
    case 'o': put_counted(out, object_class(self, word).id, 4); break;
    case 'a': put_counted(out, attribute(self, "Ship.Tanker", word).id, 4); break;
    case 'i': put_counted(out, interaction_class(self, word).id, 4); break;
    case 'x':
        OK(weft_find_instance(self->rti, word, &instance));
        put_counted(out, instance.id, 8);
        break;
    default:
        put(out, strlen(word), 4);
        for (; *word; word++) put(out, (unsigned char)*word, kind == 's' ? 2 : 1);
    }
}

void order(federate *self, const federate *target, const char *class_name, const char *values) {
    char words[512];
    (void)snprintf(words, sizeof words, "%s", values);
    if (target) (void)snprintf(words, sizeof words, "HLAfederate=%u %s", target->handle.id, values);
    encoding encodings[8] = {0};
    weft_parameter_value list[COUNT_OF(encodings)];
    size_t count = 0;
    for (char *rest = words, *value; (value = strsep(&rest, " ")) && *value; count++) {
        CHECK(count < COUNT_OF(list));
        const char *name = strsep(&value, "="), *datatype = datatype_in(class_name, name);
        encoding *out = &encodings[count];
        bool array = *datatype == '*';
        if (array) put(out, 0, 4);
        for (const char *word; (word = strsep(&value, ",")); out->bytes[3] += array)
            put_field(self, out, datatype[array], word);
        list[count] = (weft_parameter_value){parameter(self, class_name, name), out->bytes, out->size};
    }
    OK(weft_publish_interaction(self->rti, interaction_class(self, class_name)));
    OK(weft_send_interaction(self->rti, interaction_class(self, class_name), list, count, NULL));
}
