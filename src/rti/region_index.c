#include "rti/region_index.h"

#include "base/map.h"

enum { GRID_AXES = 4 }; /* further dimensions are compared, but not indexed */

typedef struct weft_grid {
    weft_map cells; /* each the first of a list of places */
    WEFT_VEC(weft_index_place *) places;
    size_t dimension_count, axes;
    uint8_t shifts[GRID_AXES]; /* a cell is 2 to this power wide */
    uint64_t dimensions[];
} weft_grid;

static weft_range range_of(const weft_bound *bound) { return (weft_range){bound->lower, bound->upper}; }

/* A peer may name a dimension that the model lacks. */
static weft_range default_range(const weft_fom *fom, uint64_t dimension) {
    return dimension <= fom->dimension_count ? fom->dimensions[dimension].unspecified : (weft_range){0};
}

bool weft_bounds_overlap(const weft_fom *fom, const weft_bound *a, size_t a_count, const weft_bound *b,
                         size_t b_count) {
    bool share = false;
    for (size_t i = 0, j = 0; i < a_count || j < b_count;) {
        uint64_t first = i < a_count ? a[i].dimension : UINT64_MAX,
                 second = j < b_count ? b[j].dimension : UINT64_MAX;
        weft_range x = first <= second ? range_of(&a[i++]) : default_range(fom, second),
                   y = second <= first ? range_of(&b[j++]) : default_range(fom, first);
        if (!x.upper || !y.upper) continue;
        if (x.lower >= y.upper || y.lower >= x.upper) return false;
        share = true;
    }
    return share;
}

static uint8_t shift_for(const weft_bound *bound) {
    uint64_t reach = bound->upper - bound->lower - 1;
    return reach ? (uint8_t)((65 - __builtin_clzll(reach)) & ~1) : 0;
}

static uint64_t cell_along(uint64_t position, uint8_t shift) { return shift < 64 ? position >> shift : 0; }

static uint64_t cell_key(const uint64_t *cell, size_t axes) {
    uint64_t key = 0;
    for (size_t i = 0; i < axes; i++) {
        key *= 0xD6E8FEB86659FD93U;
        key = (key ^ key >> 32) * 0xD6E8FEB86659FD93U + cell[i];
    }
    return key;
}

static bool has_shape(const weft_grid *grid, const weft_bound *bounds, size_t count) {
    if (grid->dimension_count != count) return false;
    for (size_t i = 0; i < count; i++)
        if (grid->dimensions[i] != bounds[i].dimension ||
            (i < grid->axes && grid->shifts[i] != shift_for(&bounds[i])))
            return false;
    return true;
}

static weft_grid *grid_for(weft_region_index *index, const weft_bound *bounds, size_t count) {
    WEFT_EACH (grid, &index->grids)
        if (has_shape(*grid, bounds, count)) return *grid;
    weft_grid *grid = calloc(1, sizeof *grid + count * sizeof *grid->dimensions);
    if (!grid || !weft_vec_push(&index->grids, grid)) {
        free(grid);
        return NULL;
    }
    grid->dimension_count = count;
    grid->axes = WEFT_MIN(count, GRID_AXES);
    for (size_t i = 0; i < count; i++) grid->dimensions[i] = bounds[i].dimension;
    for (size_t i = 0; i < grid->axes; i++) grid->shifts[i] = shift_for(&bounds[i]);
    return grid;
}

static void free_grid(weft_grid *grid) {
    weft_map_free(&grid->cells);
    weft_vec_free(&grid->places);
    free(grid);
}

static void leave_cell(weft_index_place *place) {
    if (place->next) place->next->previous = place->previous;
    if (place->previous) {
        place->previous->next = place->next;
        return;
    }
    weft_map_remove(&place->grid->cells, place->cell);
    if (place->next)
        weft_map_add(&place->grid->cells, place->cell, place->next); /* into the room just made */
}

static bool enter_cell(weft_index_place *place) {
    weft_index_place *first = weft_map_get(&place->grid->cells, place->cell);
    place->previous = first;
    place->next = first ? first->next : NULL;
    if (!first) return weft_map_add(&place->grid->cells, place->cell, place);
    if (first->next) first->next->previous = place;
    first->next = place;
    return true;
}

void weft_region_index_remove(weft_region_index *index, weft_index_place *place) {
    if (place->deferral) {
        index->deferrals.items[index->deferrals.count - 1].place->deferral = place->deferral;
        weft_vec_swap_remove(&index->deferrals, &index->deferrals.items[place->deferral - 1]);
        place->deferral = 0;
    }
    weft_grid *grid = place->grid;
    if (!grid) return;
    leave_cell(place);
    weft_vec_swap_remove(&grid->places, &grid->places.items[place->position]);
    grid->places.items[place->position]->position = place->position;
    *place = (weft_index_place){0};
    if (grid->places.count) return;
    WEFT_EACH (each, &index->grids)
        if (*each == grid) weft_vec_swap_remove(&index->grids, each);
    free_grid(grid);
}

bool weft_region_index_put(weft_region_index *index, weft_index_place *place, const weft_bound *bounds,
                           size_t count) {
    if (place->grid && !has_shape(place->grid, bounds, count)) weft_region_index_remove(index, place);
    weft_grid *grid = place->grid ? place->grid : grid_for(index, bounds, count);
    if (!grid) return false;
    uint64_t cell[GRID_AXES];
    for (size_t i = 0; i < grid->axes; i++) cell[i] = cell_along(bounds[i].lower, grid->shifts[i]);
    uint64_t key = cell_key(cell, grid->axes);
    if (place->grid && place->cell == key) return true;
    if (place->grid)
        leave_cell(place);
    else if (weft_vec_push(&grid->places, place))
        *place = (weft_index_place){grid, bounds, .position = (uint32_t)grid->places.count - 1};
    else
        return false;
    place->cell = key;
    return enter_cell(place);
}

bool weft_region_index_defer(weft_region_index *index, weft_index_place *place, const weft_bound *bounds,
                             size_t count) {
    if (place->deferral) return true;
    if (!weft_vec_push(&index->deferrals, (weft_index_deferral){place, count})) return false;
    place->deferral = (uint32_t)index->deferrals.count;
    place->bounds = bounds;
    return true;
}

bool weft_region_index_catch_up(weft_region_index *index) {
    bool complete = true;
    WEFT_EACH (each, &index->deferrals) {
        each->place->deferral = 0;
        complete &= weft_region_index_put(index, each->place, each->place->bounds, each->dimension_count);
    }
    index->deferrals.count = 0;
    return complete;
}

void weft_region_index_free(weft_region_index *index) {
    weft_vec_free(&index->deferrals);
    WEFT_EACH (grid, &index->grids) free_grid(*grid);
    weft_vec_free(&index->grids);
}

typedef struct {
    const weft_fom *fom;
    const weft_bound *bounds;
    size_t count;
    bool (*found)(void *context, weft_index_place *place);
    void *context;
} query;

static bool consider(const query *q, weft_index_place *place) {
    return weft_bounds_overlap(q->fom, q->bounds, q->count, place->bounds, place->grid->dimension_count) &&
           q->found(q->context, place);
}

/* The cells in which an overlapping region's corner can lie. False if they outnumber the regions. */
static bool span_of(const weft_grid *grid, const query *q, uint64_t *first, uint64_t *last) {
    uint64_t cells = 1;
    const weft_bound *bound = q->bounds, *end = bound + q->count;
    for (size_t i = 0; i < grid->axes; i++) {
        while (bound < end && bound->dimension < grid->dimensions[i]) bound++;
        if (bound == end || bound->dimension != grid->dimensions[i]) return false;
        uint8_t shift = grid->shifts[i];
        uint64_t reach = shift < 64 ? ((uint64_t)1 << shift) - 1 : UINT64_MAX;
        first[i] = cell_along(bound->lower - WEFT_MIN(bound->lower, reach), shift);
        last[i] = cell_along(bound->upper - 1, shift);
        if (__builtin_mul_overflow(cells, last[i] - first[i] + 1, &cells) || cells >= grid->places.count)
            return false;
    }
    return true;
}

static bool search(const weft_grid *grid, const query *q) {
    uint64_t first[GRID_AXES] = {0}, last[GRID_AXES] = {0}, cell[GRID_AXES];
    if (!span_of(grid, q, first, last)) {
        WEFT_EACH (place, &grid->places)
            if (consider(q, *place)) return true;
        return false;
    }
    for (size_t i = 0; i < GRID_AXES; i++) cell[i] = first[i];
    for (;;) {
        for (weft_index_place *place = weft_map_get(&grid->cells, cell_key(cell, grid->axes)); place;
             place = place->next)
            if (consider(q, place)) return true;
        size_t axis = grid->axes;
        for (; axis && cell[axis - 1] == last[axis - 1]; axis--) cell[axis - 1] = first[axis - 1];
        if (!axis) return false;
        cell[axis - 1]++;
    }
}

bool weft_region_index_find(const weft_region_index *index, const weft_fom *fom, const weft_bound *bounds,
                            size_t count, bool (*found)(void *context, weft_index_place *place),
                            void *context) {
    const query q = {fom, bounds, count, found, context};
    WEFT_EACH (grid, &index->grids)
        if (search(*grid, &q)) return true;
    return false;
}
