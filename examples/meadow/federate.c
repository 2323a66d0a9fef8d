#include "federate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <weft/rti.h>

typedef struct {
    weft_rti *rti;
    weft_attribute size;
    weft_instance populations[SPECIES_COUNT];
    int discovered;
    weft_event_kind awaited; /* zero once it has come */
    diary diary;
} federate;

static void fail(const char *why) {
    fprintf(stderr, "meadow: %s\n", why);
    exit(EXIT_FAILURE);
}

static void must(weft_status status) {
    if (status != WEFT_OK) fail(weft_error_message());
}

static void on_event(void *user, const weft_event *event) {
    federate *self = user;
    if (event->kind == self->awaited) self->awaited = 0;
    switch (event->kind) {
    case WEFT_EVENT_DISCOVER:
        for (species each = 0; each < SPECIES_COUNT; each++)
            if (strcmp(event->discover.name, species_names[each]) == 0)
                self->populations[each] = event->discover.instance;
        self->discovered++;
        break;
    case WEFT_EVENT_REFLECT:
        if (event->reflect.values[0].size != sizeof(double)) fail("a size is not a 64-bit number");
        for (species each = 0; each < SPECIES_COUNT; each++)
            if (event->reflect.instance.id == self->populations[each].id)
                memcpy(&self->diary.seen.size[each], event->reflect.values[0].data, sizeof(double));
        self->diary.updates++;
        break;
    case WEFT_EVENT_GRANT: self->diary.time = event->time.f64; break;
    case WEFT_EVENT_FEDERATE_LOST: fail(event->lost.reason); break;
    case WEFT_EVENT_CONNECTION_LOST: fail(event->reason); break;
    default: break;
    }
}

static void await(federate *self, weft_event_kind kind) {
    for (self->awaited = kind; self->awaited;) must(weft_poll(self->rti, 1.0, NULL));
}

/* Regulating, it holds the others back; constrained, it waits for them. Together that is lockstep. */
static void enter_lockstep(federate *self) {
    must(weft_enable_regulation(self->rti, weft_time_f64(1)));
    await(self, WEFT_EVENT_REGULATION_ENABLED);
    must(weft_enable_constrained(self->rti));
    await(self, WEFT_EVENT_CONSTRAINED_ENABLED);
}

/* Each registers its population last, so to discover the others is to know that they are ready. */
static void meet_the_others(federate *self, species mine) {
    weft_object_class population;
    must(weft_find_object_class(self->rti, "Population", &population));
    must(weft_find_attribute(self->rti, population, "Size", &self->size));
    must(weft_publish_attributes(self->rti, population, &self->size, 1));
    must(weft_subscribe_attributes(self->rti, population, &self->size, 1, NULL));
    must(weft_reserve_name(self->rti, species_names[mine]));
    await(self, WEFT_EVENT_NAMES_RESERVED);
    must(weft_register_instance(self->rti, population, species_names[mine], &self->populations[mine]));
    while (self->discovered < SPECIES_COUNT - 1) await(self, WEFT_EVENT_DISCOVER);
}

/* The grant comes only after the others' updates for the day. */
static void live_a_day(federate *self, species mine, int day) {
    double size = next_size(mine, &self->diary.seen, day);
    weft_attribute_value value = {self->size, &size, sizeof size};
    weft_send_options stamped = {.time = weft_time_f64(day)};
    must(weft_update(self->rti, self->populations[mine], &value, 1, &stamped));
    must(weft_request_advance(self->rti, WEFT_ADVANCE_TIME, weft_time_f64(day)));
    await(self, WEFT_EVENT_GRANT);
    self->diary.seen.size[mine] = size;
}

static double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

diary run_federate(species mine, const char *federation, const char *fom) {
    federate self = {.diary.seen = first_meadow};
    weft_create_options create = {.modules = (const char *[]){fom, NULL}};
    weft_join_options join = {.name = species_names[mine], .create = &create};
    must(weft_connect(&(weft_connect_options){.handler = on_event, .user = &self}, &self.rti));
    must(weft_join(self.rti, federation, &join, NULL));
    printf("  The %s joined, as process %d.\n", species_names[mine], getpid());
    fflush(stdout);
    enter_lockstep(&self);
    meet_the_others(&self, mine);

    double start = wall_seconds();
    for (int day = 1; day <= LAST_DAY; day++) live_a_day(&self, mine, day);
    self.diary.seconds = wall_seconds() - start;

    must(weft_resign(self.rti, WEFT_RESIGN_DIVEST));
    weft_destroy_federation(self.rti, federation); /* refused unless this is the last to leave */
    weft_close(self.rti);
    return self.diary;
}
