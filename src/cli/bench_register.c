/* The leader registers instances, and the clock stops when all others have discovered them. */
#include "cli/bench_federate.h"

enum { BATCH = 1000 };

static void register_all(bench_federate *self) {
    uint64_t checksum = 0;
    bench_start_clock(self);
    for (uint64_t batch; (batch = bench_next_batch(self, BATCH));)
        for (; batch; batch--) {
            weft_instance instance;
            bench_must(self, weft_register_instance(self->rti, self->source_class, NULL, &instance));
            checksum += bench_scramble(instance.id);
        }
    bench_await(self, &self->receipts, self->job->federates - 1);
    bench_stop_clock(self, 1);
    self->board->checksum = checksum;
}

static void discover_all(bench_federate *self) {
    while (bench_next_batch(self, BATCH)) bench_await(self, &self->discoveries, self->begun);
    bench_send_receipt(self);
}

static void sum_discoveries(bench_federate *self, const weft_event *event) {
    uint64_t *checksum = self->observer_state;
    if (event->kind == WEFT_EVENT_DISCOVER) *checksum += bench_scramble(event->discover.instance.id);
}

static void run(bench_federate *self) {
    static uint64_t checksum;
    self->observer_state = &checksum;
    self->observe = sum_discoveries;
    bench_declare_one_to_all(self);
    (self->leads ? register_all : discover_all)(self);
    bench_meet(self);
    if (!self->leads && (self->discoveries != self->begun || checksum != self->board->checksum))
        bench_fail(self, "the instances discovered are not those registered");
}

const bench_workload bench_register = {
    .name = "register",
    .purpose = "one federate registers objects that all others discover; counts objects",
    .figures = {{"objects_per_s", "objects/s"}},
    .sends_no_payload = true,
    .run = run,
};
