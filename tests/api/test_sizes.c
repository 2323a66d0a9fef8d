/* Messages from empty to the limit, and more of them than a receiver takes. */
#include "support/federate.h"
#include "support/random.h"

enum { CHUNK = 128 << 10, TAG_BYTES = 3 };

typedef struct {
    federate *federate;
    uint64_t sent, received;
    size_t last_size;
} party;

static party a, b;
static char payload[WEFT_MAX_MESSAGE_BYTES];

static bool check_words(federate *member, const weft_event *event) {
    party *self = member->options.context;
    if (event->kind != WEFT_EVENT_INTERACTION) return false;
    const weft_parameter_value *words = event->interaction.values;
    CHECK(event->interaction.count == 1 && pattern_matches(words->data, words->size, self->received));
    CHECK(event->message.tag.size == TAG_BYTES && memcmp(event->message.tag.data, "tag", TAG_BYTES) == 0);
    self->last_size = words->size;
    self->received++;
    return true;
}

static void enter(party *self, const char *name, const char *settings) {
    *self = (party){join_with(name, (federate_options){settings, .hook = check_words, .context = self})};
    publish_interaction(self->federate, "Hail");
    subscribe_interaction(self->federate, "Hail");
}

static weft_status hail(party *self, size_t size, weft_time time) {
    federate *member = self->federate;
    pattern_fill(payload, size, self->sent);
    weft_status status =
        weft_send_interaction(member->rti, interaction_class(member, "Hail"),
                              &(weft_parameter_value){parameter(member, "Hail", "Words"), payload, size}, 1,
                              &(weft_send_options){text_bytes("tag"), time});
    self->sent += !status;
    return status;
}

static const weft_time untimed;

static void pass(size_t size) {
    OK(hail(&a, size, untimed));
    POLL_UNTIL(b.federate, b.received == a.sent);
    assert_int_equal(b.last_size, size);
}

SCENARIO(messages_of_every_size_pass) {
    enter(&a, "a", NULL);
    enter(&b, "b", NULL);
    for (size_t size = 1; size <= 4 * MIB; size *= 2)
        for (size_t near = size - 1; near <= size + 1; near++) pass(near);
    /* Around the most that one record of a ring holds. */
    for (size_t size = 3 * MIB - 80; size <= 3 * MIB; size += 16) pass(size);
    pass(64 * MIB);
    pass(0);
}

SCENARIO(the_limit_is_exact_and_the_refusal_clear) {
    enter(&a, "a", NULL);
    enter(&b, "b", NULL);
    REFUSED(hail(&a, WEFT_MAX_MESSAGE_BYTES - TAG_BYTES + 1, untimed), MESSAGE_TOO_LARGE, "federate \"a\"",
            "80 MiB");
    pass(WEFT_MAX_MESSAGE_BYTES - TAG_BYTES);
}

SCENARIO(one_thread_runs_two_federates_that_send_far_more_than_a_window) {
    enter(&a, "a", NULL);
    enter(&b, "b", NULL);
    while (a.sent < 32 * MIB / CHUNK) {
        OK(hail(&a, CHUNK, untimed));
        OK(hail(&b, CHUNK, untimed));
    }
    POLL_UNTIL(a.federate, a.received == b.sent);
    POLL_UNTIL(b.federate, b.received == a.sent);
}

SCENARIO(a_send_fails_when_its_receiver_holds_the_limit_and_works_again_later) {
    enter(&a, "a", "queue_limit_mib=2");
    enter(&b, "hoarder", NULL);
    regulate(a.federate, 1);
    constrain(b.federate);
    weft_status status;
    while (!(status = hail(&a, CHUNK, at(5)))) CHECK(a.sent < 4 * MIB / CHUNK);
    REFUSED(status, RECEIVER_FULL, "federate \"a\"", "\"hoarder\"", "queue_limit_mib");
    CHECK(a.sent >= 2 * MIB / CHUNK - 1);

    advance(a.federate, 5);
    EXPECT(a.federate, "grant 5");
    advance(b.federate, 6);
    POLL_UNTIL(b.federate, b.received == a.sent);
    OK(hail(&a, CHUNK, at(6)));
    advance(a.federate, 6);
    POLL_UNTIL(b.federate, b.received == a.sent);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(messages_of_every_size_pass),
        TEST(the_limit_is_exact_and_the_refusal_clear),
        TEST(one_thread_runs_two_federates_that_send_far_more_than_a_window),
        TEST(a_send_fails_when_its_receiver_holds_the_limit_and_works_again_later),
    };
    return RUN_OVER_EVERY_LINK(tests);
}
