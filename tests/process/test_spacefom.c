/* Twelve processes go through the Space Reference FOM's execution control, beside RPR traffic. */
#include <endian.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "support/federate.h"

#define SPACE(name) WEFT_SHARED_DIR "/data/fom/spacefom/SISO_SpaceFOM_" name ".xml"
#define RPR(name) WEFT_SHARED_DIR "/data/fom/rpr2-modules/RPR-" name "_v2.0.xml"
#define EXCO "ExecutionConfiguration"
#define EXCO_ATTRIBUTES                                                                                      \
    "current_execution_mode next_execution_mode next_mode_scenario_time least_common_time_step"

enum { MASTER, ROOT_FRAME, FREEZER, RESUMER, FIRST_RPR = 7, LATE = 11, FEDERATES, FOUNDERS = LATE };
enum { INITIALIZING = 1, RUNNING, FREEZE, SHUTDOWN };
enum { STEP_US = 250000, STEPS_OF_NOTICE = 3, STEPS_BEFORE_REQUEST = 5 };

static const char *const points[] = {"initialization_started",
                                     "objects_discovered",
                                     "root_frame_discovered",
                                     "initialization_completed",
                                     "mtr_run",
                                     "mtr_freeze",
                                     "mtr_shutdown"};
typedef enum { STARTED, DISCOVERED, ROOT_FOUND, COMPLETED, MTR_RUN, MTR_FREEZE, MTR_SHUTDOWN, POINTS } point;

static struct {
    _Atomic int64_t froze_us[FEDERATES], ended_us[FEDERATES];
    _Atomic bool resumed;
    _Atomic int resigned;
} * outcome;

/* It stands for an entity's state. */
typedef struct {
    int64_t sender, time_us;
} state_vector;

static struct {
    federate *member;
    int index;
    weft_instance entity, exco;
    int64_t now_us, moved_us[FEDERATES], fired_us[FEDERATES];
    bool advancing, root_frame_known, exco_wanted;
    int announced[POINTS], synchronized[POINTS], achieved[POINTS];
    int entities, requested_mode;
    weft_federate founders[FOUNDERS];
    size_t founder_count;
    int mode, next_mode;
    int64_t next_mode_us, step_us;
} own;

static bool is_rpr(int index) { return index >= FIRST_RPR && index < LATE; }

static const char *entity_class(int index) {
    return index == ROOT_FRAME ? "ReferenceFrame" : is_rpr(index) ? "Aircraft" : "DynamicalEntity";
}

static const char *state_attribute(int index) { return is_rpr(index) ? "Spatial" : "state"; }

/* ---- Events ---- */

static point point_named(const char *label) {
    point found = 0;
    while (strcmp(points[found], label) != 0) CHECK(++found < POINTS);
    return found;
}

/* Each sender's states come one for every step, during the advance to their time. */
static void take_state(const weft_event *event, const void *data, size_t size, int64_t *latest_us) {
    state_vector state;
    CHECK(size == sizeof state);
    memcpy(&state, data, size);
    CHECK(own.advancing && event->message.received_order == WEFT_ORDER_TIMESTAMP);
    CHECK(event->message.time.i64 == state.time_us && state.time_us > own.now_us);
    CHECK(!latest_us[state.sender] || state.time_us == latest_us[state.sender] + STEP_US);
    latest_us[state.sender] = state.time_us;
}

static uint64_t number_in(const void *data, size_t size, bool big_endian) {
    uint64_t number = 0;
    CHECK(size <= sizeof number);
    memcpy(&number, data, size);
    return big_endian ? be64toh(number) : le64toh(number);
}

static void take_exco(const weft_attribute_value *values, size_t count) {
    CHECK(count == 4);
    attribute_list list = attributes(own.member, EXCO, EXCO_ATTRIBUTES);
    uint64_t numbers[4];
    for (size_t i = 0; i < count; i++) {
        CHECK(values[i].attribute.id == list.items[i].id);
        numbers[i] = number_in(values[i].data, values[i].size, i == 3);
    }
    double seconds;
    memcpy(&seconds, &numbers[2], sizeof seconds);
    own.mode = (int)numbers[0];
    own.next_mode = (int)numbers[1];
    own.next_mode_us = (int64_t)(seconds * 1e6);
    own.step_us = (int64_t)numbers[3];
}

static bool is_class(weft_object_class found, const char *name) {
    return found.id == object_class(own.member, name).id;
}

static void take_reflection(const weft_event *event) {
    const weft_attribute_value *first = event->reflect.values;
    if (is_class(event->reflect.object_class, EXCO))
        take_exco(first, event->reflect.count);
    else if (is_class(event->reflect.object_class, "HLAmanager.HLAfederate"))
        own.founders[own.founder_count++].id = (uint32_t)number_in(first->data, first->size, true);
    else if (first->attribute.id == attribute(own.member, "ReferenceFrame", "name").id)
        own.root_frame_known = true;
    else
        take_state(event, first->data, first->size, own.moved_us);
}

static void take_discovery(const weft_event *event) {
    bool exco = is_class(event->discover.object_class, EXCO);
    if (exco) own.exco = event->discover.instance;
    if (!is_class(event->discover.object_class, "HLAmanager.HLAfederate")) {
        own.entities += !exco;
        return;
    }
    weft_attribute handle = attribute(own.member, "HLAmanager.HLAfederate", "HLAfederateHandle");
    OK(weft_request_instance_update(own.member->rti, event->discover.instance, &handle, 1, (weft_bytes){0}));
}

static void take_interaction(const weft_event *event) {
    const weft_parameter_value *value = event->interaction.values;
    if (event->interaction.interaction_class.id == interaction_class(own.member, "WeaponFire").id)
        take_state(event, value->data, value->size, own.fired_us);
    else
        own.requested_mode = (int)number_in(value->data, value->size, false);
}

static bool on_event(federate *self, const weft_event *event) {
    (void)self;
    switch (event->kind) {
    case WEFT_EVENT_SYNC_ANNOUNCED: own.announced[point_named(event->sync.label)]++; break;
    case WEFT_EVENT_SYNCHRONIZED: own.synchronized[point_named(event->sync.label)]++; break;
    case WEFT_EVENT_DISCOVER: take_discovery(event); break;
    case WEFT_EVENT_REFLECT: take_reflection(event); break;
    case WEFT_EVENT_INTERACTION: take_interaction(event); break;
    case WEFT_EVENT_PROVIDE:
        own.exco_wanted |= own.index == MASTER && event->provide.instance.id == own.exco.id;
        break;
    case WEFT_EVENT_GRANT:
        own.now_us = event->time.i64;
        own.advancing = false;
        break;
    case WEFT_EVENT_NAMES_RESERVED:
    case WEFT_EVENT_REGULATION_ENABLED:
    case WEFT_EVENT_CONSTRAINED_ENABLED:
    case WEFT_EVENT_INTERACTION_TRANSPORTATION_CHANGED: return false;
    default:
        CHECK(event->kind != WEFT_EVENT_SYNC_REFUSED && event->kind != WEFT_EVENT_FEDERATE_LOST &&
              event->kind != WEFT_EVENT_CONNECTION_LOST);
    }
    return true;
}

/* ---- Execution control ---- */

#define UNTIL(condition) POLL_UNTIL(own.member, condition)

static void announce(point which, bool founders_only) {
    weft_sync_options options = {.members = own.founders, founders_only ? FOUNDERS : 0};
    if (own.index == MASTER) OK(weft_register_sync_point(own.member->rti, points[which], &options));
}

static void meet_at(point which) {
    int round = ++own.achieved[which];
    UNTIL(own.announced[which] == round);
    OK(weft_achieve_sync_point(own.member->rti, points[which], true));
    UNTIL(own.synchronized[which] == round);
}

static void set_modes(int mode, int next_mode, int64_t next_mode_us) {
    if (own.index != MASTER) return;
    double seconds = (double)next_mode_us / 1e6;
    uint64_t time_bits, step = htobe64(STEP_US);
    memcpy(&time_bits, &seconds, sizeof time_bits);
    attribute_list list = attributes(own.member, EXCO, EXCO_ATTRIBUTES);
    weft_attribute_value values[] = {{list.items[0], &(uint16_t){htole16((uint16_t)mode)}, 2},
                                     {list.items[1], &(uint16_t){htole16((uint16_t)next_mode)}, 2},
                                     {list.items[2], &(uint64_t){htole64(time_bits)}, 8},
                                     {list.items[3], &step, 8}};
    OK(weft_update(own.member->rti, own.exco, values, COUNT_OF(values), NULL));
    take_exco(values, COUNT_OF(values));
    own.exco_wanted = false;
}

static void request_mode(int mode) {
    weft_parameter_value value = {parameter(own.member, "ModeTransitionRequest", "execution_mode"),
                                  &(uint16_t){htole16((uint16_t)mode)}, 2};
    OK(weft_send_interaction(own.member->rti, interaction_class(own.member, "ModeTransitionRequest"), &value,
                             1, NULL));
}

static void advance_to(int64_t time_us) {
    own.advancing = true;
    advance(own.member, time_us);
    UNTIL(!own.advancing);
    CHECK(own.now_us == time_us);
}

/* Returns whether all the others were heard. */
static bool step(void) {
    federate *self = own.member;
    state_vector state = {own.index, own.now_us + STEP_US};
    weft_attribute_value value = {attribute(self, entity_class(own.index), state_attribute(own.index)),
                                  &state, sizeof state};
    OK(weft_update(self->rti, own.entity, &value, 1, STAMP(state.time_us)));
    if (is_rpr(own.index)) {
        weft_parameter_value fire = {parameter(self, "WeaponFire", "FiringLocation"), &state, sizeof state};
        OK(weft_send_interaction(self->rti, interaction_class(self, "WeaponFire"), &fire, 1,
                                 STAMP(state.time_us)));
    }
    advance_to(state.time_us);
    bool all = true;
    for (int i = 0; i < FEDERATES; i++) {
        if (i == own.index) continue;
        bool moved = own.moved_us[i] == own.now_us, fired = own.fired_us[i] == own.now_us || !is_rpr(i);
        bool just_met = i == LATE || own.index == LATE;
        CHECK_THAT((moved || (just_met && !own.moved_us[i])) && (fired || (just_met && !own.fired_us[i])),
                   "federate %d was granted %ld without federate %d", own.index, (long)own.now_us, i);
        all &= moved && fired;
    }
    return all;
}

/* Steps until the time of the next mode. `asker` requests that mode after some steps. */
static void run_until(int mode, int asker) {
    for (int steps = 0; own.next_mode == RUNNING || own.now_us < own.next_mode_us;) {
        bool counts = step() || asker != LATE;
        if (counts && ++steps == STEPS_BEFORE_REQUEST && own.index == asker) request_mode(mode);
        if (own.requested_mode == mode && own.next_mode == RUNNING)
            set_modes(RUNNING, mode, own.now_us + (int64_t)STEPS_OF_NOTICE * STEP_US);
        if (own.exco_wanted) set_modes(own.mode, own.next_mode, own.next_mode_us);
    }
    CHECK(own.next_mode == mode && own.now_us == own.next_mode_us);
}

static void go_to_run(void) {
    set_modes(own.mode, RUNNING, own.now_us);
    announce(MTR_RUN, true);
    meet_at(MTR_RUN);
    CHECK(own.next_mode == RUNNING);
    set_modes(RUNNING, RUNNING, own.now_us);
}

static void freeze_and_resume(void) {
    outcome->froze_us[own.index] = own.now_us;
    announce(MTR_FREEZE, true);
    meet_at(MTR_FREEZE);
    set_modes(FREEZE, FREEZE, own.now_us);
    if (own.index == RESUMER) {
        UNTIL(own.mode == FREEZE);
        request_mode(RUNNING);
    }
    if (own.index == MASTER) UNTIL(own.requested_mode == RUNNING);
    go_to_run();
    outcome->resumed = true;
}

/* ---- Initialization ---- */

static void declare_and_register(void) {
    federate *self = own.member;
    const char *class_name = entity_class(own.index);
    attribute_list state = attributes(self, class_name, state_attribute(own.index));
    publish(self, class_name, own.index == ROOT_FRAME ? "name state" : state_attribute(own.index));
    publish_interaction(self, "ModeTransitionRequest");
    if (is_rpr(own.index)) { /* the RPR FOM has them unordered and best-effort */
        weft_interaction_class fire = interaction_class(self, "WeaponFire");
        publish_interaction(self, "WeaponFire");
        OK(weft_change_default_order(self->rti, state.object_class, state.items, 1, WEFT_ORDER_TIMESTAMP));
        OK(weft_change_default_transportation(self->rti, state.object_class, state.items, 1, WEFT_RELIABLE));
        OK(weft_change_interaction_order(self->rti, fire, WEFT_ORDER_TIMESTAMP));
        OK(weft_change_interaction_transportation(self->rti, fire, WEFT_RELIABLE));
        EXPECT(self, "transportation changed WeaponFire reliable");
    }
    own.entity = register_named(self, class_name, self->name);
    subscribe(self, "ReferenceFrame", "name state");
    subscribe(self, "HLAobjectRoot.PhysicalEntity", "state");
    subscribe(self, "BaseEntity", "Spatial");
    subscribe_interaction(self, "WeaponFire");
    if (own.index == MASTER) {
        publish(self, EXCO, EXCO_ATTRIBUTES);
        subscribe_interaction(self, "ModeTransitionRequest");
        own.exco = register_named(self, EXCO, "ExCO");
    } else {
        subscribe(self, EXCO, EXCO_ATTRIBUTES);
    }
    UNTIL(own.exco.id && own.entities >= FOUNDERS - 1);
}

static void manage_time(void) {
    OK(weft_enable_asynchronous_delivery(own.member->rti));
    constrain(own.member);
    own.now_us = (int64_t)regulate(own.member, STEP_US);
}

static void initialize_as_founder(void) {
    if (own.index == MASTER) {
        subscribe(own.member, "HLAmanager.HLAfederate", "HLAfederateHandle");
        UNTIL(own.founder_count == FOUNDERS);
        OK(weft_unsubscribe_object_class(own.member->rti,
                                         object_class(own.member, "HLAmanager.HLAfederate")));
    }
    for (point which = STARTED; which <= ROOT_FOUND; which++) announce(which, true);
    UNTIL(own.announced[STARTED]);
    declare_and_register();
    meet_at(DISCOVERED);
    set_modes(INITIALIZING, INITIALIZING, 0);
    if (own.index == ROOT_FRAME) OK(update(own.member, own.entity, "name", NULL));
    meet_at(ROOT_FOUND);
    CHECK(own.mode == INITIALIZING && own.step_us == STEP_US &&
          (own.root_frame_known || own.index == ROOT_FRAME));
    manage_time();
    CHECK(own.now_us == 0);
    meet_at(STARTED);
    announce(COMPLETED, false);
    UNTIL(own.announced[COMPLETED]);
}

static void initialize_late(void) {
    UNTIL(own.announced[COMPLETED]);
    CHECK(!own.announced[STARTED]);
    subscribe(own.member, EXCO, EXCO_ATTRIBUTES);
    UNTIL(own.exco.id);
    attribute_list list = attributes(own.member, EXCO, EXCO_ATTRIBUTES);
    OK(weft_request_instance_update(own.member->rti, own.exco, list.items, list.count, (weft_bytes){0}));
    UNTIL(own.mode);
    CHECK(own.mode == RUNNING);
    manage_time();
    declare_and_register();
    advance_to((own.now_us / own.step_us + 1) * own.step_us);
}

static void take_part(int index) {
    char name[16];
    (void)snprintf(name, sizeof name, "federate%d", index);
    own.index = index;
    own.member = join_with(name, (federate_options){.hook = on_event});
    if (index == LATE) {
        initialize_late();
    } else {
        initialize_as_founder();
        go_to_run();
        run_until(FREEZE, FREEZER);
        freeze_and_resume();
    }
    run_until(SHUTDOWN, LATE);
    outcome->ended_us[index] = own.now_us;
    CHECK(own.entities == FEDERATES - 1 && !own.synchronized[COMPLETED]);
    for (int i = 0; i < FEDERATES; i++) CHECK(i == index || own.moved_us[i] == own.now_us);
    announce(MTR_SHUTDOWN, false);
    UNTIL(own.announced[MTR_SHUTDOWN]);
    OK(weft_resign(own.member->rti, WEFT_RESIGN_DIVEST));
    if (++outcome->resigned == FEDERATES) OK(weft_destroy_federation(own.member->rti, FEDERATION));
    federate_close(own.member);
}

SCENARIO(initialize_run_freeze_resume_take_in_a_late_joiner_and_shut_down) {
    static const char *const modules[] = {SPACE("switches"),
                                          SPACE("datatypes"),
                                          SPACE("management"),
                                          SPACE("environment"),
                                          SPACE("entity"),
                                          RPR("Foundation"),
                                          RPR("Enumerations"),
                                          RPR("Base"),
                                          RPR("Physical"),
                                          RPR("Warfare"),
                                          NULL};
    for (const char *const *path = modules; *path; path++) {
        if (access(*path, R_OK) == 0) continue;
        print_message("%s is not there.\n", *path);
        skip();
    }
    scene.modules = modules;
    outcome = shared_memory(sizeof *outcome);
    child *processes[FEDERATES];
    for (int i = 0; i < FOUNDERS; i++) processes[i] = child_start(take_part, i);
    AWAIT(outcome->resumed);
    processes[LATE] = child_start(take_part, LATE);
    AWAIT(outcome->resigned == FEDERATES);
    for (int i = 0; i < FEDERATES; i++) {
        CHECK(child_status(processes[i]) == 0 && outcome->ended_us[i] == outcome->ended_us[MASTER]);
        CHECK(i == LATE || outcome->froze_us[i] == outcome->froze_us[MASTER]);
    }
    CHECK(outcome->froze_us[MASTER] > 0 && outcome->ended_us[MASTER] > outcome->froze_us[MASTER]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(initialize_run_freeze_resume_take_in_a_late_joiner_and_shut_down)};
    scene.time_kind = WEFT_TIME_INTEGER64;
    return RUN_OVER("auto", tests) + RUN_OVER("tcp", tests);
}
