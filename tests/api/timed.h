/* The pair of federates that tests of time management start from. */
#ifndef WEFT_TESTS_API_TIMED_H
#define WEFT_TESTS_API_TIMED_H

#include "support/federate.h"

#define UNDEFINED (-1.0)

static federate *a, *b;

static inline void a_regulates_b(int64_t lookahead) {
    a = join("a");
    b = join("b");
    publish_interaction(a, "Hail");
    subscribe_interaction(b, "Hail");
    CHECK(regulate(a, lookahead) == 0 && constrain(b) == 0);
}

static inline weft_instance ship_of_a(void) {
    publish(a, "Ship", "Position Cargo");
    subscribe(b, "Ship", "Position Cargo");
    weft_instance argo = register_named(a, "Ship", "Argo");
    EXPECT(b, "discover Argo as Ship");
    return argo;
}

static inline void request(federate *self, weft_advance_mode mode, int64_t time) {
    OK(weft_request_advance(self->rti, mode, at(time)));
}

static inline double query(federate *self, weft_status (*service)(weft_rti *, weft_time *)) {
    weft_time time;
    OK(service(self->rti, &time));
    return time.kind ? time_value(time) : UNDEFINED;
}

#endif
