/* Living inside another's program: its threads, its signals and its memory. */
#include <string.h>

#include "support/federate.h"

static _Atomic int stage;

static void *poll_until_refused(void *rti) {
    stage = 1;
    REFUSED(weft_poll(rti, 1000, NULL), NOT_CONNECTED, "closed");
    return NULL;
}

SCENARIO(closing_ends_a_poll_in_another_thread) {
    for (int immediate = 0; immediate < 2; immediate++) {
        weft_rti *rti;
        OK(weft_connect(&(weft_connect_options){scene.settings, .immediate = immediate}, &rti));
        pthread_t poller;
        stage = 0;
        CHECK(pthread_create(&poller, NULL, poll_until_refused, rti) == 0);
        AWAIT(stage == 1);
        sleep_s(0.2); /* nothing shows that it has entered the call */
        weft_close(rti);
        pthread_join(poller, NULL);
    }
}

SCENARIO(a_name_from_the_fom_outlives_resigning) {
    federate *a = join("a");
    const char *name;
    OK(weft_interaction_class_name(a->rti, interaction_class(a, "Hail"), &name));
    OK(weft_resign(a->rti, WEFT_RESIGN_NO_ACTION));
    CHECK(strcmp(name, "HLAinteractionRoot.Hail") == 0);
}

static bool check_signal_mask(federate *self, const weft_event *event) {
    (void)self, (void)event;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    CHECK(!sigismember(&blocked, SIGSEGV) && !sigismember(&blocked, SIGTERM));
    return false;
}

SCENARIO(an_immediate_handler_has_the_programs_signal_mask) {
    federate *a = join_with("a", (federate_options){.immediate = true, .hook = check_signal_mask});
    OK(weft_list_federations(a->rti));
    AWAIT(a->recorded == 1);
}

SCENARIO(a_first_flush_brings_what_senders_were_holding_back) {
    federate *a = join("a"), *b = join("b");
    publish_interaction(a, "Hail");
    subscribe_interaction(b, "Hail");
    regulate(a, 1);
    constrain(b);
    sleep_s(0.05); /* for the direct link */
    OK(interact(a, "Hail", "Words=later", STAMP(9)));
    OK(weft_request_advance(b->rti, WEFT_ADVANCE_FLUSH_QUEUE, at(20)));
    EXPECT(b, "interaction Hail Words=later at 9 ordered", "*grant*");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(closing_ends_a_poll_in_another_thread),
        TEST(a_name_from_the_fom_outlives_resigning),
        TEST(an_immediate_handler_has_the_programs_signal_mask),
        TEST(a_first_flush_brings_what_senders_were_holding_back),
    };
    return RUN_OVER_EVERY_LINK(tests);
}
