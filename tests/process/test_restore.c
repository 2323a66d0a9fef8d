/* A federation that is restored, in place or into new processes, goes on as the original did. */
#include <inttypes.h>
#include <stdio.h>

#include "support/random.h"
#include "support/saving.h"

#define FORMAT_1 WEFT_TESTS_DIR "/process/format1"

/* ---- A federation with some of every kind of state ---- */

/* What the pilot keeps of its own. */
typedef struct {
    weft_retraction mistake;
    weft_region berth;
} logbook;
static logbook *kept;

static weft_dimension berth_dimension(federate *self) {
    weft_dimension berth;
    OK(weft_find_dimension(self->rti, "Berth", &berth));
    return berth;
}

static void move_region(federate *self, weft_region region, weft_range range) {
    OK(weft_set_range(self->rti, region, berth_dimension(self), range));
    OK(weft_commit_regions(self->rti, &region, 1));
    settle();
}

static weft_region make_region(federate *self, weft_range range) {
    weft_region region;
    OK(weft_create_region(self->rti, (weft_dimension[]){berth_dimension(self)}, 1, &region));
    move_region(self, region, range);
    return region;
}

static void build_up(federate *a, federate *b, federate *c) {
    attribute_list position = attributes(a, "Ship", "Position"), cargo = attributes(a, "Ship", "Cargo");
    publish(a, "Ship", "Position Cargo Wake");
    publish(b, "Ship", "Cargo");
    publish(c, "Ship", "Position");
    subscribe(a, "Ship", "Cargo");
    subscribe(b, "Ship", "Position Wake");
    weft_region near = make_region(c, (weft_range){0, 4});
    OK(weft_subscribe_in_regions(c->rti, position.object_class,
                                 &(weft_attribute_regions){position.items, 1, &near, 1}, 1, NULL));
    publish_interaction(a, "Hail");
    subscribe_interaction(b, "Hail");
    weft_instance ark = register_named(a, "Ship", "ark");
    EXPECT_OF(ALL(b, c), "discover ark as Ship");
    kept->berth = make_region(a, (weft_range){2, 3});
    OK(weft_associate_regions(a->rti, ark, &(weft_attribute_regions){position.items, 1, &kept->berth, 1}, 1));

    OK(weft_acquire(b->rti, ark, cargo.items, 1, (weft_bytes){0}));
    EXPECT(a, "release ark Cargo");
    OK(weft_divest(a->rti, ark, cargo.items, 1, (weft_bytes){0}));
    EXPECT(b, "acquired ark Cargo");
    OK(weft_acquire(c->rti, ark, position.items, 1, (weft_bytes){0}));
    EXPECT(a, "release ark Position");
    OK(weft_reserve_name(a->rti, "spare"));
    OK(weft_register_sync_point(a->rti, "tide", NULL));
    EXPECT(a, "name reserved spare", "registered tide");
    EXPECT_OF(ALL(a, b, c), "announced tide");
    OK(weft_achieve_sync_point(a->rti, "tide", true));

    regulate(a, 2);
    constrain(b);
    constrain(c);
    advance(a, 1);
    advance(b, 1);
    EXPECT_OF(ALL(a, b), "grant 1");
    OK(interact(a, "Hail", "Words=later", STAMP(6)));
    OK(interact(a, "Hail", "Words=mistake",
                &(weft_send_options){.time = at(5), .retraction = &kept->mistake}));
    OK(interact(a, "Hail", "Words=unstamped", NULL));
    OK(update(a, ark, "Position=north", STAMP(4)));
    advance(c, 8);
}

/* Datagrams may be dropped, and an earlier one may come late. */
static bool count_wakes(federate *self, const weft_event *event) {
    if (event->kind != WEFT_EVENT_REFLECT || event->message.transportation != WEFT_BEST_EFFORT) return false;
    ++*(int *)self->options.context;
    return true;
}

static void check_best_effort(federate *a, federate *b, weft_instance ark) {
    static int wakes;
    b->options = (federate_options){.hook = count_wakes, .context = &wakes};
    OK(weft_enable_asynchronous_delivery(b->rti));
    for (int goal = wakes + 20; wakes < goal;) {
        int before = wakes;
        REPEAT_UNTIL(wakes > before,
                     (OK(update(a, ark, "Wake=foam", NULL)), OK(weft_poll(b->rti, 0.1, NULL))));
    }
}

static void carry_on(federate *a, federate *b, federate *c) {
    attribute_list position = attributes(a, "Ship", "Position");
    weft_instance ark, spare;
    weft_time time;
    OK(weft_find_instance(c->rti, "ark", &ark));
    OK(weft_query_time(b->rti, &time));
    CHECK(time_value(time) == 1);
    REFUSED(interact(a, "Hail", "", STAMP(2)), INVALID_LOGICAL_TIME);
    REFUSED(update(a, ark, "Cargo=oil", NULL), ATTRIBUTE_NOT_OWNED);
    OK(update(b, ark, "Cargo=fish", NULL));
    EXPECT(a, "reflect ark Cargo=fish");

    OK(weft_retract(a->rti, kept->mistake));
    move_region(a, kept->berth, (weft_range){8, 9});
    OK(update(a, ark, "Position=south", STAMP(7)));
    advance(a, 8);
    EXPECT(a, "grant 8");
    EXPECT(c, "reflect ark Position=north at 4 ordered", "grant 8");
    advance(b, 8);
    EXPECT(b, "interaction Hail Words=unstamped", "reflect ark Position=north at 4 ordered",
           "interaction Hail Words=later at 6 ordered", "reflect ark Position=south at 7 ordered", "grant 8");

    OK(weft_divest(a->rti, ark, position.items, 1, (weft_bytes){0}));
    EXPECT(c, "acquired ark Position");
    OK(weft_achieve_sync_point(b->rti, "tide", true));
    OK(weft_achieve_sync_point(c->rti, "tide", true));
    EXPECT_OF(ALL(a, b, c), "synchronized tide");
    OK(weft_register_instance(a->rti, position.object_class, "spare", &spare));
    CHECK(spare.id != ark.id);
    EXPECT_OF(ALL(b, c), "discover spare as Ship");
    check_best_effort(a, b, ark);
}

static void original(int restores) {
    federate *a = join_as("a", "pilot"), *b = join_as("b", "tug"), *c = join_as("c", "tug");
    build_up(a, b, c);
    save_all(ALL(a, b, c), "dawn");
    carry_on(a, b, c);
    for (int i = 0; i < restores; i++) {
        restore_all(ALL(c, a, b), "dawn");
        carry_on(a, b, c);
    }
    federates_close();
}

static void successor(int index) {
    (void)index;
    federate *c = join_as("stranger", "tug"), *b = join_as("b", "tug"), *a = join_as("other", "pilot");
    restore_all(ALL(b, a, c), "dawn");
    carry_on(a, b, c);
    federates_close();
}

static void replace_coordinator(void) {
    kill(scene.coordinator->pid, SIGTERM);
    CHECK(child_status(scene.coordinator) == 0);
    coordinator_start("--listen 127.0.0.1:0");
}

SCENARIO(it_is_restored_in_place_twice_and_then_under_a_new_coordinator) {
    kept = shared_memory(sizeof *kept);
    CHECK(child_status(child_start(original, 2)) == 0);
    replace_coordinator();
    CHECK(child_status(child_start(successor, 0)) == 0);
}

/* The save is that of `original`, as the first release wrote it. It is never to be made again. */
SCENARIO(a_save_in_format_1_still_restores) {
    static logbook of_the_save = {{0x100000000002}, {0x100000001}};
    kept = &of_the_save;
    scene.modules = (const char *[]){FORMAT_1 "/harbour.xml", NULL};
    coordinator_start("--listen 127.0.0.1:0 --saves '" FORMAT_1 "'");
    successor(0);
}

/* ---- A process for each federate, each of whose messages depends on all that it has received ---- */

enum { ROWERS = 4, SAVE_TIME = 20, END_TIME = 40 };

typedef struct {
    uint64_t digest;
    int64_t requested;
    bool granted;
} rower;

static struct {
    rower saved[ROWERS];
    uint64_t outcome[ROWERS];
    _Atomic int ready;
} * boat;

static rower own;
static int seat = -1;

static bool on_rower_event(federate *self, const weft_event *event) {
    uint64_t heard;
    switch (event->kind) {
    case WEFT_EVENT_INTERACTION:
        memcpy(&heard, event->interaction.values->data, sizeof heard);
        own.digest = random_next(&own.digest) ^ heard ^ (uint64_t)time_value(event->message.time);
        return true;
    case WEFT_EVENT_GRANT: own.granted = true; return true;
    case WEFT_EVENT_SAVE_INITIATED:
        CHECK(own.requested == SAVE_TIME && !own.granted);
        boat->saved[seat] = own;
        complete_save(ALL(self));
        return true;
    case WEFT_EVENT_RESTORE_INITIATED:
        seat = event->save.name[0] - '0';
        own = boat->saved[seat];
        OK(weft_complete_restore(self->rti, true));
        return true;
    case WEFT_EVENT_SAVED:
    case WEFT_EVENT_RESTORE_ACCEPTED:
    case WEFT_EVENT_RESTORE_BEGUN: return true;
    default: return false;
    }
}

static void row_to_the_end(federate *self) {
    for (;;) {
        POLL_UNTIL(self, own.granted);
        if (own.requested == END_TIME) break;
        weft_parameter_value words = {parameter(self, "Hail", "Words"), &own.digest, sizeof own.digest};
        OK(weft_send_interaction(self->rti, interaction_class(self, "Hail"), &words, 1,
                                 STAMP(own.requested + 1 + (int64_t)(own.digest % 5))));
        own.granted = false;
        advance(self, ++own.requested);
    }
    CHECK(self->taken == self->recorded);
    federate_close(self);
}

static void first_rower(int index) {
    federate *self = join_with((char[]){(char)('0' + index), 0}, (federate_options){.hook = on_rower_event});
    seat = index;
    own = (rower){(uint64_t)index, .granted = true};
    publish_interaction(self, "Hail");
    subscribe_interaction(self, "Hail");
    CHECK(regulate(self, 1) == 0 && constrain(self) == 0);
    if (index == 0) OK(weft_request_save(self->rti, "midway", at(SAVE_TIME)));
    boat->ready++;
    AWAIT(boat->ready == ROWERS);
    settle();
    row_to_the_end(self);
    boat->outcome[seat] = own.digest;
}

static void relief_rower(int index) {
    federate *self = join_with((char[]){(char)('w' + index), 0}, (federate_options){.hook = on_rower_event});
    if (++boat->ready == 2 * ROWERS) OK(weft_request_restore(self->rti, "midway"));
    EXPECT(self, "restored midway");
    row_to_the_end(self);
    CHECK_THAT(own.digest == boat->outcome[seat], "seat %d ended with %" PRIx64, seat, own.digest);
}

static void row(void (*role)(int index)) {
    child *rowers[ROWERS];
    for (int i = 0; i < ROWERS; i++) rowers[i] = child_start(role, i);
    for (int i = 0; i < ROWERS; i++) CHECK(child_status(rowers[i]) == 0);
}

SCENARIO(new_processes_reach_the_same_outcome_from_a_timed_save) {
    boat = shared_memory(sizeof *boat);
    row(first_rower);
    replace_coordinator();
    row(relief_rower);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(it_is_restored_in_place_twice_and_then_under_a_new_coordinator),
        TEST(new_processes_reach_the_same_outcome_from_a_timed_save),
    };
    const struct CMUnitTest kept_saves[] = {BARE_TEST(a_save_in_format_1_still_restores)};
    return RUN_OVER_EVERY_LINK(tests) + RUN_OVER("auto", kept_saves);
}
