/* Time-managed federations of separate processes on published object models, with a late joiner. */
#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "support/federate.h"

enum { FOUNDERS = 2, STEPS_TOGETHER = 30 };

typedef struct {
    const char *modules;
    weft_time_kind time_kind;
    int64_t step;
    const char *registered_as, *subscribed_as, *moving, *fixed, *interaction, *parameter;
} model;

typedef struct {
    _Atomic int64_t time[FOUNDERS], end;
    _Atomic int ready;
} progress;

static model run;
static progress *shared;

/* What one process has seen of the others. */
static struct {
    weft_instance own, others[FOUNDERS + 1];
    int64_t latest[FOUNDERS + 1], now;
    bool described[FOUNDERS + 1];
    size_t discovered, interactions;
} seen;

static void take_reflection(federate *self, const weft_event *event) {
    CHECK(event->reflect.count == 1);
    size_t other = 0;
    while (other < FOUNDERS && seen.others[other].id != event->reflect.instance.id) other++;
    CHECK(other < seen.discovered);
    if (event->reflect.values->attribute.id == attribute(self, run.subscribed_as, run.fixed).id) {
        seen.described[other] = true;
        return;
    }
    int64_t stamp;
    CHECK(event->reflect.values->size == sizeof stamp);
    memcpy(&stamp, event->reflect.values->data, sizeof stamp);
    CHECK(event->message.received_order == WEFT_ORDER_TIMESTAMP);
    CHECK(time_value(event->message.time) == (double)stamp && stamp > seen.now);
    CHECK(!seen.latest[other] || stamp == seen.latest[other] + run.step);
    seen.latest[other] = stamp;
}

static bool on_event(federate *self, const weft_event *event) {
    attribute_list fixed = attributes(self, run.subscribed_as, run.fixed);
    switch (event->kind) {
    case WEFT_EVENT_DISCOVER:
        CHECK(event->discover.object_class.id == fixed.object_class.id && seen.discovered < FOUNDERS);
        seen.others[seen.discovered++] = event->discover.instance;
        OK(weft_request_instance_update(self->rti, event->discover.instance, fixed.items, 1,
                                        (weft_bytes){0}));
        return true;
    case WEFT_EVENT_PROVIDE: OK(update(self, seen.own, run.fixed, NULL)); return true;
    case WEFT_EVENT_REFLECT: take_reflection(self, event); return true;
    case WEFT_EVENT_INTERACTION: seen.interactions++; return true;
    case WEFT_EVENT_GRANT:
    case WEFT_EVENT_REGULATION_ENABLED:
    case WEFT_EVENT_CONSTRAINED_ENABLED: return false;
    default: return true;
    }
}

static void advance_to(federate *self, int64_t time) {
    advance(self, time);
    CHECK(time_value(EXPECT(self, "grant *")->time) == (double)time);
    seen.now = time;
}

static void step(federate *self) {
    int64_t next = seen.now + run.step;
    weft_attribute_value value = {attribute(self, run.registered_as, run.moving), &next, sizeof next};
    OK(weft_update(self->rti, seen.own, &value, 1, STAMP(next)));
    advance_to(self, next);
    for (size_t i = 0; i < seen.discovered; i++) CHECK(!seen.latest[i] || seen.latest[i] == next);
}

static federate *take_part(const char *name) {
    federate *self = join_with(name, (federate_options){.hook = on_event});
    constrain(self);
    /* A late joiner is placed between steps. */
    int64_t placed = (int64_t)regulate(self, run.step);
    advance_to(self, placed ? (placed / run.step + 1) * run.step : 0);

    char both[128];
    (void)snprintf(both, sizeof both, "%s %s", run.moving, run.fixed);
    publish(self, run.registered_as, both);
    publish_interaction(self, run.interaction);
    OK(weft_register_instance(self->rti, object_class(self, run.registered_as), NULL, &seen.own));
    weft_attribute moving = attribute(self, run.registered_as, run.moving);
    OK(weft_change_attribute_order(self->rti, seen.own, &moving, 1, WEFT_ORDER_TIMESTAMP));
    subscribe_interaction(self, run.interaction);
    subscribe(self, run.subscribed_as, both);
    return self;
}

static void check_both_others_were_seen(federate *self) {
    OK(weft_enable_asynchronous_delivery(self->rti));
    POLL_UNTIL(self, seen.described[0] && seen.described[1]);
    CHECK(seen.latest[0] == seen.now && seen.latest[1] == seen.now);
}

/* Nobody resigns, which deletes its instance, while another still has updates of it to take. */
static void leave_together(federate *self) {
    shared->ready--;
    POLL_UNTIL(self, shared->ready == 0);
    federate_close(self);
}

static void founder(int index) {
    federate *self = take_part(index ? "second" : "first");
    shared->ready++;
    POLL_UNTIL(self, shared->ready >= FOUNDERS);
    while (!shared->end || seen.now < shared->end) {
        step(self);
        shared->time[index] = seen.now;
    }
    check_both_others_were_seen(self);
    POLL_UNTIL(self, seen.interactions == 1);
    leave_together(self);
}

static void late_joiner(int index) {
    (void)index;
    AWAIT(shared->time[0] > 10 * run.step);
    scene.modules = NULL;
    federate *self = take_part("late");
    CHECK(seen.now > 10 * run.step);
    shared->ready++;
    OK(interact(self, run.interaction, run.parameter, NULL));
    shared->end = seen.now + STEPS_TOGETHER * run.step;
    while (seen.now < shared->end) step(self);
    check_both_others_were_seen(self);
    leave_together(self);
}

static void federate_on(model chosen) {
    static glob_t files;
    globfree(&files);
    if (glob(chosen.modules, 0, NULL, &files)) {
        print_message("There are no modules at %s.\n", chosen.modules);
        skip();
    }
    run = chosen;
    scene.modules = (const char *const *)files.gl_pathv;
    scene.time_kind = run.time_kind;
    shared = shared_memory(sizeof *shared);
    child *all[] = {child_start(founder, 0), child_start(founder, 1), child_start(late_joiner, 0)};
    for (size_t i = 0; i < COUNT_OF(all); i++) CHECK(child_status(all[i]) == 0);
}

SCENARIO(aircraft_fly_on_the_rpr_fom) {
    federate_on((model){WEFT_SHARED_DIR "/data/fom/rpr2-modules/*.xml", WEFT_TIME_FLOAT64, 2, "Aircraft",
                        "PhysicalEntity", "Spatial", "Marking", "WeaponFire", "EventIdentifier=1"});
}

SCENARIO(spacecraft_fly_on_the_space_fom) {
    federate_on((model){WEFT_SHARED_DIR "/data/fom/spacefom/*[a-z].xml", WEFT_TIME_INTEGER64, 250000,
                        "DynamicalEntity", "PhysicalEntity", "state", "name", "ModeTransitionRequest",
                        "execution_mode=2"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(aircraft_fly_on_the_rpr_fom),
        TEST(spacecraft_fly_on_the_space_fom),
    };
    return RUN_OVER_EVERY_LINK(tests);
}
