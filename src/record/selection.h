/* Choosing part of a federation's traffic, by class and by time. */
#ifndef WEFT_RECORD_SELECTION_H
#define WEFT_RECORD_SELECTION_H

#include "base/vec.h"
#include "record/format.h"

typedef WEFT_VEC(const char *) weft_names;

/* A name is any dotted end of a class's path, and covers the subclasses too. */
typedef struct {
    weft_names included; /* none means all */
    weft_names excluded;
} weft_class_filter;

bool weft_class_filter_passes(const weft_class_filter *filter, const weft_fom_tree *tree, uint32_t class_id);
/* Fails with NameNotFound if one of its names fits no class. */
weft_status weft_class_filter_check(const weft_class_filter *filter, const weft_fom *fom);
bool weft_class_is_named(const weft_fom_class *definition, const char *name);
bool weft_class_is_of_mom(const weft_fom_tree *tree, uint32_t class_id);

/* Which kind of time it is compared with is not known until the file is open. */
typedef struct {
    bool given;
    double rounded;
    long double precise; /* holds every 64-bit integer */
} weft_window_edge;

/* Both ends are inside. */
typedef struct {
    weft_window_edge from_wall_s, until_wall_s, from_time, until_time;
    bool began, ended; /* a stamp has reached `from_time`, or passed `until_time` */
} weft_window;

typedef enum { WEFT_BEFORE_WINDOW, WEFT_IN_WINDOW, WEFT_AFTER_WINDOW } weft_window_place;

/* Give it the events in order, since one with no stamp is placed by the stamps that came before it. */
weft_window_place weft_window_take(weft_window *window, const weft_recorded *event);

static inline bool weft_time_is_before(weft_time a, weft_time b) {
    return a.kind == WEFT_TIME_INTEGER64 ? a.i64 < b.i64 : a.f64 < b.f64;
}

#endif
