/* Objects fly about a square world, each with an update region of its own, and every federate subscribes in
 * patches of that world. All positions follow from arithmetic, so a receiver can tell what it is due. */
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/vec.h"
#include "cli/bench_federate.h"

enum { AXES = 2, OBJECT_SIDE = 64, TOP_SPEED = BENCH_WORLD_SIDE / 64 };

typedef struct {
    weft_range along[AXES];
} box;

/* An update's value. */
typedef struct {
    uint64_t round, object;
} report;

/* The world is cut into a grid, and each federate has one patch somewhere in each cell. Object number n
 * belongs to the federate whose rank is n modulo their number. */
typedef struct {
    uint64_t cells[AXES], cell_side[AXES], patch_side[AXES];
    weft_object_class mover;
    weft_attribute attribute;
    weft_dimension axes[AXES];
    size_t own_count;
    weft_instance *instances;
    weft_region *regions;
    report *latest; /* from each federate */
    uint64_t matches;
} world;

/* ---- The model ---- */

static void lay_out_grid(world *map, const bench_job *job) {
    uint64_t rows = (uint64_t)sqrt((double)job->subscriptions);
    while (job->subscriptions % rows) rows--;
    map->cells[0] = job->subscriptions / rows;
    map->cells[1] = rows;
    for (int axis = 0; axis < AXES; axis++) {
        map->cell_side[axis] = BENCH_WORLD_SIDE / map->cells[axis];
        uint64_t side = (uint64_t)((double)map->cell_side[axis] * sqrt(job->overlap_percent / 100));
        map->patch_side[axis] = WEFT_MAX(side, 1);
    }
}

static box patch_box(const world *map, unsigned rank, uint64_t cell) {
    const uint64_t place[AXES] = {cell % map->cells[0], cell / map->cells[0]};
    box patch;
    for (unsigned axis = 0; axis < AXES; axis++) {
        uint64_t random = bench_scramble(~((cell * BENCH_MOST_FEDERATES + rank) * AXES + axis));
        uint64_t slack = map->cell_side[axis] - map->patch_side[axis];
        uint64_t lower = place[axis] * map->cell_side[axis] + random % (slack + 1);
        patch.along[axis] = (weft_range){lower, lower + map->patch_side[axis]};
    }
    return patch;
}

static box object_box(report at) {
    box object;
    for (unsigned axis = 0; axis < AXES; axis++) {
        uint64_t random = bench_scramble(at.object * AXES + axis), speed = 1 + (random >> 32) % TOP_SPEED;
        uint64_t lower = (random + speed * at.round) % BENCH_WORLD_SIDE;
        object.along[axis] = (weft_range){lower, WEFT_MIN(lower + OBJECT_SIDE, BENCH_WORLD_SIDE)};
    }
    return object;
}

static bool boxes_meet(box a, box b) {
    for (int axis = 0; axis < AXES; axis++)
        if (a.along[axis].lower >= b.along[axis].upper || b.along[axis].lower >= a.along[axis].upper)
            return false;
    return true;
}

static bool is_due(const bench_federate *self, const world *map, report at) {
    if (at.object % self->job->federates == self->rank) return false;
    box object = object_box(at);
    uint64_t first[AXES], last[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        first[axis] = object.along[axis].lower / map->cell_side[axis];
        last[axis] = WEFT_MIN((object.along[axis].upper - 1) / map->cell_side[axis], map->cells[axis] - 1);
    }
    for (uint64_t row = first[1]; row <= last[1]; row++)
        for (uint64_t column = first[0]; column <= last[0]; column++)
            if (boxes_meet(object, patch_box(map, self->rank, row * map->cells[0] + column))) return true;
    return false;
}

/* ---- The checks: each update is due and new, and in the end there are as many as were due ---- */

static void check_update(bench_federate *self, const weft_event *event) {
    if (event->kind != WEFT_EVENT_REFLECT) return;
    world *map = self->observer_state;
    report got;
    if (event->reflect.count != 1 || event->reflect.values->size != sizeof got)
        bench_fail(self, "an update has the wrong values");
    memcpy(&got, event->reflect.values->data, sizeof got);
    report *latest = &map->latest[got.object % self->job->federates];
    if (got.round != self->begun || (got.round == latest->round && got.object <= latest->object))
        bench_fail(self, "an update came twice, out of order or outside its round");
    if (got.object >= self->job->objects || !is_due(self, map, got))
        bench_fail(self, "an update came from a region that overlaps no subscription");
    *latest = got;
    map->matches++;
}

static void check_total(bench_federate *self, const world *map) {
    uint64_t due = 0;
    for (report at = {.round = 1}; at.round <= self->begun; at.round++)
        for (at.object = 0; at.object < self->job->objects; at.object++) due += is_due(self, map, at);
    if (map->matches != due)
        bench_fail(self, "%llu updates came where %llu were due", (unsigned long long)map->matches,
                   (unsigned long long)due);
}

/* ---- The federate ---- */

static report own_report(const bench_federate *self, size_t index) {
    return (report){self->begun, index * self->job->federates + self->rank};
}

static weft_region *create_regions(bench_federate *self, const world *map, size_t count) {
    weft_region *regions = bench_allocate(self, count, sizeof *regions);
    for (size_t i = 0; i < count; i++)
        bench_must(self, weft_create_region(self->rti, map->axes, AXES, &regions[i]));
    return regions;
}

static void place(bench_federate *self, const world *map, weft_region region, box where) {
    for (int axis = 0; axis < AXES; axis++)
        bench_must(self, weft_set_range(self->rti, region, map->axes[axis], where.along[axis]));
}

static void move_objects(bench_federate *self, const world *map) {
    for (size_t i = 0; i < map->own_count; i++)
        place(self, map, map->regions[i], object_box(own_report(self, i)));
    bench_must(self, weft_commit_regions(self->rti, map->regions, map->own_count));
}

static void update_objects(bench_federate *self, const world *map) {
    for (size_t i = 0; i < map->own_count; i++) {
        report now = own_report(self, i);
        weft_attribute_value value = {map->attribute, &now, sizeof now};
        bench_must(self, weft_update(self->rti, map->instances[i], &value, 1, NULL));
    }
}

static void subscribe(bench_federate *self, const world *map) {
    size_t count = self->job->subscriptions;
    weft_region *patches = create_regions(self, map, count);
    for (size_t i = 0; i < count; i++) place(self, map, patches[i], patch_box(map, self->rank, i));
    bench_must(self, weft_commit_regions(self->rti, patches, count));
    weft_attribute_regions pair = {&map->attribute, 1, patches, count};
    bench_must(self, weft_subscribe_in_regions(self->rti, map->mover, &pair, 1, NULL));
    free(patches);
}

static void register_objects(bench_federate *self, world *map) {
    const bench_job *job = self->job;
    map->own_count = job->objects / job->federates + (self->rank < job->objects % job->federates);
    map->instances = bench_allocate(self, map->own_count, sizeof *map->instances);
    map->regions = create_regions(self, map, map->own_count);
    move_objects(self, map);
    bench_must(self, weft_publish_attributes(self->rti, map->mover, &map->attribute, 1));
    for (size_t i = 0; i < map->own_count; i++) {
        weft_attribute_regions pair = {&map->attribute, 1, &map->regions[i], 1};
        bench_must(self, weft_register_in_regions(self->rti, map->mover, NULL, &pair, 1, &map->instances[i]));
    }
}

static void set_up(bench_federate *self, world *map) {
    lay_out_grid(map, self->job);
    map->latest = bench_allocate(self, self->job->federates, sizeof *map->latest);
    self->observer_state = map;
    self->observe = check_update;
    bench_must(self, weft_find_object_class(self->rti, "Mover", &map->mover));
    bench_must(self, weft_find_attribute(self->rti, map->mover, "Report", &map->attribute));
    bench_must(self, weft_find_dimension(self->rti, "X", &map->axes[0]));
    bench_must(self, weft_find_dimension(self->rti, "Y", &map->axes[1]));
    subscribe(self, map);
    register_objects(self, map);
    bench_meet(self);
}

static void run(bench_federate *self) {
    static world map;
    set_up(self, &map);
    double moving_seconds = 0, updating_seconds = 0;
    int64_t mark_ns = weft_now_ns();
    bench_start_clock(self);
    while (bench_next_batch(self, 1)) {
        move_objects(self, &map);
        bench_meet(self);
        moving_seconds += bench_lap(&mark_ns);
        update_objects(self, &map);
        bench_meet(self);
        updating_seconds += bench_lap(&mark_ns);
    }
    bench_stop_clock(self, 1);

    /* The model costs time for every object, so it waits until the clock has stopped. */
    bench_meet(self);
    check_total(self, &map);
    self->board->matches += map.matches;
    bench_meet(self);
    if (!self->leads) return;
    double rounds = (double)self->begun, moves = rounds * (double)self->job->objects;
    double matches = (double)self->board->matches, *figures = self->board->result.figures;
    figures[0] = 1e3 * (moving_seconds + updating_seconds) / rounds;
    figures[1] = moves / moving_seconds;
    figures[2] = moves / updating_seconds;
    figures[3] = matches / rounds;
    figures[4] = 100 * matches / (moves * (self->job->federates - 1));
}

const bench_workload bench_regions = {
    .name = "regions",
    .purpose = "every object moves its region and then updates; counts rounds",
    .figures = {{"round_ms", "ms a round"},
                {"moves_per_s", "moves/s"},
                {"updates_per_s", "updates/s"},
                {"matches_per_round", "matches a round"},
                {"overlap_percent", "% overlap"}},
    .usual_federates = 8,
    .usual_objects = 100000,
    .sends_no_payload = true,
    .run = run,
};
