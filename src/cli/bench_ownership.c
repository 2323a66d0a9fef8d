/* Two federates pass an attribute back and forth by negotiation: offer, acquire, confirm, notify. */
#include "base/clock.h"
#include "cli/bench_federate.h"

enum { SINGLE_TRANSFERS = 100, BULK_PASSES = 2 }; /* in each round; even, to end where they began */

typedef struct {
    const weft_instance *objects;
    uint64_t given, taken, due_to_give, due_to_take;
} ledger;

static void negotiate(bench_federate *self, const weft_event *event) {
    ledger *book = self->observer_state;
    const weft_attribute *attribute = &self->payload_attribute;
    switch (event->kind) {
    case WEFT_EVENT_OWNERSHIP_OFFERED:
        bench_must(self, weft_acquire(self->rti, event->about.instance, attribute, 1, (weft_bytes){0}));
        break;
    case WEFT_EVENT_CONFIRM_DIVESTITURE:
        bench_must(self,
                   weft_confirm_divestiture(self->rti, event->about.instance, attribute, 1, (weft_bytes){0}));
        book->given++;
        break;
    case WEFT_EVENT_OWNERSHIP_ACQUIRED: book->taken++; break;
    case WEFT_EVENT_OWNERSHIP_UNAVAILABLE: bench_fail(self, "an attribute on offer was unavailable");
    default: break;
    }
}

/* Plays this federate's part in handing over the first `count` objects. */
static void transfer(bench_federate *self, ledger *book, bool gives, uint64_t count) {
    if (!gives) {
        bench_await(self, &book->taken, book->due_to_take += count);
        return;
    }
    for (uint64_t i = 0; i < count; i++)
        bench_must(self, weft_offer_ownership(self->rti, book->objects[i], &self->payload_attribute, 1,
                                              (weft_bytes){0}));
    bench_await(self, &book->given, book->due_to_give += count);
}

static void check_owner(bench_federate *self, const ledger *book, bool owns_all) {
    if (book->given != book->due_to_give || book->taken != book->due_to_take)
        bench_fail(self, "more was transferred than offered");
    for (uint64_t i = 0; i < self->job->objects; i++) {
        bool owned;
        bench_must(self, weft_owns_attribute(self->rti, book->objects[i], self->payload_attribute, &owned));
        if (owned != owns_all) bench_fail(self, "an attribute has the wrong owner after its transfer");
    }
}

static double time_singles(bench_federate *self, ledger *book) {
    int64_t mark_ns = weft_now_ns();
    for (unsigned i = 0; i < SINGLE_TRANSFERS; i++) transfer(self, book, i % 2 == self->rank, 1);
    return bench_lap(&mark_ns);
}

static double time_bulk(bench_federate *self, ledger *book, bool gives) {
    int64_t mark_ns = weft_now_ns();
    transfer(self, book, gives, self->job->objects);
    bench_meet(self);
    double seconds = bench_lap(&mark_ns);
    check_owner(self, book, !gives);
    bench_meet(self);
    return seconds;
}

static void run(bench_federate *self) {
    static ledger book;
    book.objects = bench_share_objects(self);
    self->observer_state = &book;
    self->observe = negotiate;
    bench_meet(self);
    double single_seconds = 0, bulk_seconds = 0;
    bench_start_clock(self);
    while (bench_next_batch(self, 1)) {
        single_seconds += time_singles(self, &book);
        for (unsigned i = 0; i < BULK_PASSES; i++)
            bulk_seconds += time_bulk(self, &book, i % 2 == self->rank);
    }
    bench_stop_clock(self, 1);
    if (!self->leads) return;
    double rounds = (double)self->begun, *figures = self->board->result.figures;
    figures[0] = 1e6 * single_seconds / (rounds * SINGLE_TRANSFERS);
    figures[1] = rounds * BULK_PASSES * (double)self->job->objects / bulk_seconds;
}

const bench_workload bench_ownership = {
    .name = "ownership",
    .purpose = "negotiated transfers, of one object at a time and of all at once; counts rounds",
    .figures = {{"transfer_us", "us mean from offer to acquisition"},
                {"transfers_per_s", "transfers/s in bulk"}},
    .only_federates = 2,
    .usual_objects = 10000,
    .sends_no_payload = true,
    .run = run,
};
