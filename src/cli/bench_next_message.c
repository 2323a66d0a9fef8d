/* One event goes round a ring of federates that have zero lookahead and ask for their next message. Only its
 * holder knows when it is due, so every hop takes the whole federation's agreement. */
#include "cli/bench_federate.h"

#define END_OF_TIME 1e18

enum { NAME_BYTES = 32 };

/* A class for each federate, so that the event reaches no other. */
static const char *baton_name(char name[NAME_BYTES], unsigned receiver) {
    snprintf(name, NAME_BYTES, "BatonFor%u", receiver);
    return name;
}

static void write_batons(FILE *fom, unsigned federates) {
    char name[NAME_BYTES];
    for (unsigned rank = 0; rank < federates; rank++)
        bench_write_interaction(fom, baton_name(name, rank), WEFT_ORDER_TIMESTAMP);
}

static weft_interaction_class find_baton(bench_federate *self, unsigned receiver) {
    char name[NAME_BYTES];
    weft_interaction_class baton;
    bench_must(self, weft_find_interaction_class(self->rti, baton_name(name, receiver), &baton));
    return baton;
}

/* When the baton that `sender` passes on in this lap is due. Each hop takes one unit of time. */
static double due_time(const bench_federate *self, unsigned sender) {
    return (double)((self->begun - 1) * self->job->federates + sender + 1);
}

static void check_time(bench_federate *self, const weft_event *event) {
    unsigned federates = self->job->federates;
    double due = due_time(self, (self->rank + federates - 1) % federates);
    if (event->kind == WEFT_EVENT_INTERACTION && event->message.time.f64 != due)
        bench_fail(self, "the event due at %.0f came stamped %.0f", due, event->message.time.f64);
    if (event->kind == WEFT_EVENT_GRANT && (event->time.f64 != due || self->payloads != self->begun))
        bench_fail(self, "a grant of %.0f does not follow the event due at %.0f", event->time.f64, due);
}

static void pass_on(bench_federate *self, weft_interaction_class baton, weft_parameter parameter) {
    weft_bytes payload = bench_next_payload(self);
    weft_parameter_value value = {parameter, payload.data, payload.size};
    weft_send_options stamped = {.time = weft_time_f64(due_time(self, self->rank))};
    bench_must(self, weft_send_interaction(self->rti, baton, &value, 1, &stamped));
}

static void run(bench_federate *self) {
    weft_interaction_class baton = find_baton(self, (self->rank + 1) % self->job->federates);
    weft_parameter parameter;
    bench_must(self, weft_find_parameter(self->rti, baton, "Payload", &parameter));
    bench_must(self, weft_publish_interaction(self->rti, baton));
    bench_must(self, weft_subscribe_interaction(self->rti, find_baton(self, self->rank), NULL));
    bench_manage_time(self, 0);
    self->observe = check_time;
    bench_start_clock(self);
    while (bench_next_batch(self, 1)) {
        if (self->leads) pass_on(self, baton, parameter);
        bench_advance(self, WEFT_ADVANCE_NEXT_MESSAGE, END_OF_TIME);
        if (!self->leads) pass_on(self, baton, parameter);
    }
    bench_stop_clock(self, self->job->federates);
    /* Or it would hold back the rest of the last lap. */
    bench_must(self, weft_disable_regulation(self->rti));
}

const bench_workload bench_next_message = {
    .name = "next-message",
    .purpose = "one event goes round a ring, with zero lookahead; counts laps",
    .figures = {{"events_per_s", "events/s"}},
    .run = run,
    .write_interactions = write_batons,
};
