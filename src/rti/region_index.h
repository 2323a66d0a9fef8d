/* Finds the regions that overlap a given one, at a cost that follows how many do.
 *
 * Regions of one shape (the same dimensions, and in each a width within a factor of four) share a hashed grid
 * whose cells are just large enough for them. A region lies in the cell of its lower corner, so moving it is
 * constant work, and a query looks at a few cells of each grid. */
#ifndef WEFT_RTI_REGION_INDEX_H
#define WEFT_RTI_REGION_INDEX_H

#include "base/vec.h"
#include "fom/fom.h"
#include "rti/wire.h"

/* One region's place in one index. All zero bytes mean that it is in none. */
typedef struct weft_index_place {
    struct weft_grid *grid;
    const weft_bound *bounds;
    uint64_t cell;
    uint32_t position; /* among all of its grid's */
    uint32_t deferral; /* from 1, among the index's */
    struct weft_index_place *previous, *next;
} weft_index_place;

typedef struct {
    weft_index_place *place;
    size_t dimension_count;
} weft_index_deferral;

typedef struct {
    WEFT_VEC(struct weft_grid *) grids;
    WEFT_VEC(weft_index_deferral) deferrals;
} weft_region_index;

/* [9.1] A dimension that only one has is compared with its default range, or ignored if it has none. */
bool weft_bounds_overlap(const weft_fom *fom, const weft_bound *a, size_t a_count, const weft_bound *b,
                         size_t b_count);

/* Adds a region, or moves it after its bounds have changed. It keeps the pointer. False when memory ran out.
 */
bool weft_region_index_put(weft_region_index *index, weft_index_place *place, const weft_bound *bounds,
                           size_t count);
/* The same, but left until weft_region_index_catch_up, which must come before the next search. */
bool weft_region_index_defer(weft_region_index *index, weft_index_place *place, const weft_bound *bounds,
                             size_t count);
bool weft_region_index_catch_up(weft_region_index *index);
void weft_region_index_remove(weft_region_index *index, weft_index_place *place);
void weft_region_index_free(weft_region_index *index);

/* Calls `found` for each overlapping region until it returns true. It must not change the index. */
bool weft_region_index_find(const weft_region_index *index, const weft_fom *fom, const weft_bound *bounds,
                            size_t count, bool (*found)(void *context, weft_index_place *place),
                            void *context);

#endif
