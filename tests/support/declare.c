/* Services with names in place of handles. */
#include <stdio.h>
#include <string.h>

#include "support/federate.h"

typedef struct {
    char text[512];
    size_t count;
    const char *names[MOST_NAMED], *values[MOST_NAMED];
} word_list;

static void split(const char *text, word_list *list) {
    (void)snprintf(list->text, sizeof list->text, "%s", text);
    list->count = 0;
    for (char *rest = list->text, *word; (word = strsep(&rest, " ")) && *word; list->count++) {
        CHECK(list->count < MOST_NAMED);
        list->names[list->count] = strsep(&word, "=");
        list->values[list->count] = word ? word : "";
    }
}

weft_object_class object_class(federate *self, const char *name) {
    weft_object_class found;
    OK(weft_find_object_class(self->rti, name, &found));
    return found;
}

weft_interaction_class interaction_class(federate *self, const char *name) {
    weft_interaction_class found;
    OK(weft_find_interaction_class(self->rti, name, &found));
    return found;
}

weft_attribute attribute(federate *self, const char *class_name, const char *name) {
    weft_attribute found;
    OK(weft_find_attribute(self->rti, object_class(self, class_name), name, &found));
    return found;
}

weft_parameter parameter(federate *self, const char *class_name, const char *name) {
    weft_parameter found;
    OK(weft_find_parameter(self->rti, interaction_class(self, class_name), name, &found));
    return found;
}

attribute_list attributes(federate *self, const char *class_name, const char *names) {
    word_list words;
    split(names, &words);
    attribute_list list = {object_class(self, class_name), .count = words.count};
    for (size_t i = 0; i < words.count; i++) list.items[i] = attribute(self, class_name, words.names[i]);
    return list;
}

void publish(federate *self, const char *class_name, const char *names) {
    attribute_list list = attributes(self, class_name, names);
    OK(weft_publish_attributes(self->rti, list.object_class, list.items, list.count));
    settle();
}

void subscribe(federate *self, const char *class_name, const char *names) {
    attribute_list list = attributes(self, class_name, names);
    OK(weft_subscribe_attributes(self->rti, list.object_class, list.items, list.count, NULL));
    settle();
}

void publish_interaction(federate *self, const char *class_name) {
    OK(weft_publish_interaction(self->rti, interaction_class(self, class_name)));
    settle();
}

void subscribe_interaction(federate *self, const char *class_name) {
    OK(weft_subscribe_interaction(self->rti, interaction_class(self, class_name), NULL));
    settle();
}

weft_instance register_named(federate *self, const char *class_name, const char *name) {
    weft_instance instance;
    OK(weft_reserve_name(self->rti, name));
    EXPECT(self, "name reserved *");
    OK(weft_register_instance(self->rti, object_class(self, class_name), name, &instance));
    settle();
    return instance;
}

weft_status update(federate *self, weft_instance instance, const char *values,
                   const weft_send_options *options) {
    word_list words;
    split(values, &words);
    weft_object_class known_as;
    OK(weft_known_class(self->rti, instance, &known_as));
    weft_attribute_value list[MOST_NAMED];
    for (size_t i = 0; i < words.count; i++) {
        list[i] = (weft_attribute_value){.data = words.values[i], .size = strlen(words.values[i])};
        OK(weft_find_attribute(self->rti, known_as, words.names[i], &list[i].attribute));
    }
    return weft_update(self->rti, instance, list, words.count, options);
}

weft_status interact(federate *self, const char *class_name, const char *values,
                     const weft_send_options *options) {
    word_list words;
    split(values, &words);
    weft_parameter_value list[MOST_NAMED];
    for (size_t i = 0; i < words.count; i++)
        list[i] = (weft_parameter_value){parameter(self, class_name, words.names[i]), words.values[i],
                                         strlen(words.values[i])};
    return weft_send_interaction(self->rti, interaction_class(self, class_name), list, words.count, options);
}

weft_bytes text_bytes(const char *text) { return (weft_bytes){text, strlen(text)}; }

weft_time at(int64_t value) {
    return scene.time_kind == WEFT_TIME_INTEGER64 ? weft_time_i64(value) : weft_time_f64((double)value);
}

double time_value(weft_time time) {
    CHECK(time.kind == scene.time_kind);
    return time.kind == WEFT_TIME_INTEGER64 ? (double)time.i64 : time.f64;
}

double regulate(federate *self, int64_t lookahead) {
    OK(weft_enable_regulation(self->rti, at(lookahead)));
    double time = time_value(EXPECT(self, "regulating *")->time);
    settle();
    return time;
}

double constrain(federate *self) {
    OK(weft_enable_constrained(self->rti));
    double time = time_value(EXPECT(self, "constrained *")->time);
    settle();
    return time;
}

void advance(federate *self, int64_t time) {
    OK(weft_request_advance(self->rti, WEFT_ADVANCE_TIME, at(time)));
}
