/* Ownership, region and switch services with names in place of handles. Those that succeed also settle. */
#ifndef WEFT_TESTS_API_BY_NAME_H
#define WEFT_TESTS_API_BY_NAME_H

#include <string.h>

#include "support/federate.h"

#define NO_TAG ((weft_bytes){0})

static inline weft_status settled(weft_status status) {
    if (status == WEFT_OK) settle();
    return status;
}

static inline void switch_on(federate *self, weft_switch which) {
    OK(settled(weft_set_switch(self->rti, which, true)));
}

/* Before the first join. The second module may be NULL. */
static inline void use_modules(const char *first, const char *second) {
    static const char *modules[3];
    modules[0] = first;
    modules[1] = second;
    scene.modules = modules;
}

#define USE_HARBOUR_WITH(switches)                                                                           \
    use_modules(                                                                                             \
        MODULE("harbour"),                                                                                   \
        scene_file("switches.xml",                                                                           \
                   "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2025'><switches>" switches        \
                   "</switches></objectModel>"))
#define ENABLED(name) "<" name " isEnabled='true'/>"

/* ---- Attributes of a Ship or a Tanker ---- */

typedef weft_status tagged_service(weft_rti *, weft_instance, const weft_attribute *, size_t, weft_bytes);
typedef weft_status untagged_service(weft_rti *, weft_instance, const weft_attribute *, size_t);

static inline weft_status tagged(federate *self, tagged_service *service, weft_instance ship,
                                 const char *names, const char *tag) {
    attribute_list list = attributes(self, "Tanker", names);
    return settled(service(self->rti, ship, list.items, list.count, text_bytes(tag)));
}

static inline weft_status untagged(federate *self, untagged_service *service, weft_instance ship,
                                   const char *names) {
    attribute_list list = attributes(self, "Tanker", names);
    return settled(service(self->rti, ship, list.items, list.count));
}

static inline bool owns(federate *self, weft_instance ship, const char *name) {
    bool owned;
    OK(weft_owns_attribute(self->rti, ship, attribute(self, "Tanker", name), &owned));
    return owned;
}

/* ---- Regions ---- */

static inline weft_dimension dimension(federate *self, const char *name) {
    weft_dimension found;
    OK(weft_find_dimension(self->rti, name, &found));
    return found;
}

static inline void move_region(federate *self, weft_region region, const char *along, uint64_t lower,
                               uint64_t upper) {
    OK(weft_set_range(self->rti, region, dimension(self, along), (weft_range){lower, upper}));
    OK(settled(weft_commit_regions(self->rti, &region, 1)));
}

static inline weft_region region_along(federate *self, const char *along, uint64_t lower, uint64_t upper) {
    weft_region region;
    weft_dimension only = dimension(self, along);
    OK(weft_create_region(self->rti, &only, 1, &region));
    move_region(self, region, along, lower, upper);
    return region;
}

static inline weft_region berths(federate *self, uint64_t lower, uint64_t upper) {
    return region_along(self, "Berth", lower, upper);
}

/* One attribute of a class in one region, as the two arguments that services take. */
#define PAIR(self, class_name, name, region)                                                                 \
    &(weft_attribute_regions){(weft_attribute[]){attribute(self, class_name, name)}, 1,                      \
                              (weft_region[]){region}, 1},                                                   \
        1
#define POSITION_IN(self, region) PAIR(self, "Ship", "Position", region)

static inline void watch_ships_in(federate *self, weft_region region) {
    OK(settled(
        weft_subscribe_in_regions(self->rti, object_class(self, "Ship"), POSITION_IN(self, region), NULL)));
}

static inline weft_instance moor(federate *self, const char *name, weft_region region) {
    weft_instance ship;
    OK(weft_reserve_name(self->rti, name));
    EXPECT(self, "name reserved *");
    OK(settled(weft_register_in_regions(self->rti, object_class(self, "Ship"), name,
                                        POSITION_IN(self, region), &ship)));
    return ship;
}

#endif
