/* Immediate handlers, and many threads in one connection. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/federate.h"

enum { THREADS = 4, MESSAGES = 1500, STEPS = 200 };

static federate *a, *b;
static _Atomic int handled, stage;

static void a_hails_b(federate_options options) {
    handled = stage = 0;
    a = join("a");
    b = join_with("b", options);
    publish_interaction(a, "Hail");
    subscribe_interaction(b, "Hail");
}

typedef struct {
    pthread_t threads[THREADS];
    int indices[THREADS];
} team;

static void team_start(team *self, void *(*work)(void *index)) {
    for (int i = 0; i < THREADS; i++) {
        self->indices[i] = i;
        CHECK(pthread_create(&self->threads[i], NULL, work, &self->indices[i]) == 0);
    }
}

static void team_finish(team *self) {
    for (int i = 0; i < THREADS; i++) pthread_join(self->threads[i], NULL);
}

SCENARIO(immediate_events_come_without_polling_unless_disabled) {
    setenv("WEFT_SETTINGS", "reconnect_s=1", 1);

    a_hails_b((federate_options){.immediate = true});
    REFUSED(weft_event_descriptor(b->rti, &(int){0}), UNSUPPORTED_CALLBACK_MODEL);
    OK(interact(a, "Hail", "Words=one", NULL));
    AWAIT(b->recorded == 1);
    EXPECT(b, "interaction Hail Words=one");
    OK(weft_enable_events(b->rti, false));
    OK(interact(a, "Hail", "Words=two", NULL));
    EXPECT_QUIET(b);
    OK(weft_enable_events(b->rti, true));
    AWAIT(b->recorded == 2);
    child_kill(scene.coordinator);
    AWAIT(b->recorded == 3);
    CHECK(b->records[2].event.kind == WEFT_EVENT_CONNECTION_LOST);
}

static bool step_on(federate *self, const weft_event *event) {
    if (event->kind == WEFT_EVENT_INTERACTION) {
        int *heard = self->options.context;
        CHECK(time_value(event->message.time) == ++*heard);
        return true;
    }
    if (event->kind != WEFT_EVENT_GRANT) return false;
    int64_t time = (int64_t)time_value(event->time);
    CHECK(*(int *)self->options.context == time);
    REFUSED(weft_resign(self->rti, WEFT_RESIGN_DIVEST), CALL_NOT_ALLOWED_FROM_WITHIN_CALLBACK);
    if (time == STEPS) return false;
    OK(interact(self, "Hail", "", STAMP(time + 1)));
    advance(self, time + 1);
    return true;
}

SCENARIO(immediate_federates_step_from_their_handlers) {
    int heard[2] = {0};
    federate *pair[2];
    for (int i = 0; i < 2; i++) {
        pair[i] = join_with(i ? "b" : "a", (federate_options){.immediate = true, step_on, &heard[i]});
        publish_interaction(pair[i], "Hail");
        subscribe_interaction(pair[i], "Hail");
        CHECK(regulate(pair[i], 1) == 0 && constrain(pair[i]) == 0);
    }
    for (int i = 0; i < 2; i++) advance(pair[i], 0);
    for (int i = 0; i < 2; i++) EXPECT(pair[i], "grant 200");
}

typedef struct {
    int thread, number;
} words;

/* The counts are plain, so ThreadSanitizer also checks that handlers never overlap. */
static bool count_in_order(federate *self, const weft_event *event) {
    int *next = self->options.context;
    if (event->kind != WEFT_EVENT_INTERACTION) return true;
    words said;
    memcpy(&said, event->interaction.values->data, sizeof said);
    CHECK(++stage == 1);
    CHECK(said.number == next[said.thread]++);
    stage--;
    handled++;
    return true;
}

static bool ignore(federate *self, const weft_event *event) {
    (void)self, (void)event;
    return true;
}

static void *call_many_services(void *index) {
    words said = {*(int *)index};
    weft_parameter_value value = {parameter(a, "Hail", "Words"), &said, sizeof said};
    for (; said.number < MESSAGES; said.number++) {
        OK(weft_send_interaction(a->rti, interaction_class(a, "Hail"), &value, 1, NULL));
        if (said.number % 50) continue;
        weft_instance ship;
        OK(weft_register_instance(a->rti, object_class(a, "Ship"), NULL, &ship));
        OK(update(a, ship, "Cargo=fish", NULL));
        OK(weft_delete_instance(a->rti, ship, NULL));
        OK(weft_list_federations(a->rti));
        OK(weft_poll(a->rti, 0, NULL));
    }
    return NULL;
}

static void *poll_b(void *index) {
    POLL_UNTIL(b, handled == THREADS * MESSAGES);
    return index;
}

static void send_from_many_threads(bool immediate) {
    static int next[THREADS];
    memset(next, 0, sizeof next);
    a_hails_b((federate_options){.immediate = immediate, count_in_order, next});
    a->options.hook = ignore;
    publish(a, "Ship", "Cargo");
    subscribe(b, "Ship", "Cargo");
    team senders, pollers;
    team_start(&senders, call_many_services);
    team_start(&pollers, poll_b);
    team_finish(&senders);
    team_finish(&pollers);
    for (int i = 0; i < THREADS; i++) CHECK(next[i] == MESSAGES);
}

SCENARIO(many_threads_send_to_an_immediate_handler) { send_from_many_threads(true); }

SCENARIO(many_threads_send_while_many_poll) { send_from_many_threads(false); }

static void *make_requests(void *index) {
    char missing[32];
    (void)snprintf(missing, sizeof missing, "missing-%d", *(int *)index);
    double deadline_s = now_s() + PATIENCE_S;
    for (int i = 0; i < MESSAGES && now_s() < deadline_s; i++, handled++)
        REFUSED(weft_destroy_federation(a->rti, missing), FEDERATION_EXECUTION_DOES_NOT_EXIST, missing);
    return NULL;
}

/* So many that a wake-up lost now and then, which a timer would make up for, adds up to a failure. */
SCENARIO(threads_take_turns_at_requests_and_get_their_own_replies) {
    a_hails_b((federate_options){0});
    team askers;
    team_start(&askers, make_requests);
    team_finish(&askers);
    CHECK(handled == THREADS * MESSAGES);
}

static bool outstay_the_federate(federate *self, const weft_event *event) {
    if (event->kind != WEFT_EVENT_INTERACTION || handled++) return true;
    stage = 1;
    sleep_s(0.1);
    CHECK(event->interaction.values->size == 4 && memcmp(event->interaction.values->data, "ahoy", 4) == 0);
    weft_status status = weft_query_time(self->rti, &(weft_time){0});
    CHECK(status == WEFT_OK || status == WEFT_E_FEDERATE_NOT_EXECUTION_MEMBER ||
          status == WEFT_E_NOT_CONNECTED);
    stage = 2;
    return true;
}

static void start_a_long_handler(void) {
    a_hails_b((federate_options){.immediate = true, outstay_the_federate});
    for (int i = 0; i < 3; i++) OK(interact(a, "Hail", "Words=ahoy", NULL));
    AWAIT(stage);
}

SCENARIO(an_event_stays_whole_while_another_thread_resigns) {
    start_a_long_handler();
    OK(weft_resign(b->rti, WEFT_RESIGN_DIVEST));
    int at_resignation = handled;
    federate_join(b);
    AWAIT(stage == 2);
    EXPECT_QUIET(b);
    CHECK(handled == at_resignation);
}

SCENARIO(closing_waits_for_a_running_handler) {
    start_a_long_handler();
    weft_close(b->rti);
    b->rti = NULL;
    CHECK(stage == 2);
}

static void *send_until_resigned(void *index) {
    weft_interaction_class hail = interaction_class(a, "Hail");
    stage++;
    weft_status status;
    while (!(status = weft_send_interaction(a->rti, hail, NULL, 0, NULL))) sleep_s(0.00001);
    REFUSED(status, FEDERATE_NOT_EXECUTION_MEMBER);
    return index;
}

static bool count(federate *self, const weft_event *event) {
    (void)self;
    handled += event->kind == WEFT_EVENT_INTERACTION;
    return event->kind == WEFT_EVENT_INTERACTION;
}

SCENARIO(resigning_stops_threads_that_are_sending) {
    a_hails_b((federate_options){.immediate = true, count});
    team senders;
    team_start(&senders, send_until_resigned);
    AWAIT(stage == THREADS && handled > 100);
    OK(weft_resign(a->rti, WEFT_RESIGN_NO_ACTION));
    team_finish(&senders);
    EXPECT_QUIET(b);
}

static void *come_and_go(void *index) {
    for (int visit = 0; visit < 8; visit++) {
        weft_rti *rti;
        weft_interaction_class hail;
        OK(weft_connect(&(weft_connect_options){scene.settings, .immediate = visit % 2}, &rti));
        OK(weft_join(rti, FEDERATION, NULL, NULL));
        OK(weft_find_interaction_class(rti, "Hail", &hail));
        OK(weft_subscribe_interaction(rti, hail, NULL));
        OK(weft_publish_interaction(rti, hail));
        OK(weft_send_interaction(rti, hail, NULL, 0, NULL));
        weft_close(rti);
    }
    return index;
}

SCENARIO(threads_connect_and_leave_at_once) {
    a_hails_b((federate_options){.immediate = true, count});
    team visitors;
    team_start(&visitors, come_and_go);
    team_finish(&visitors);
    AWAIT(handled == THREADS * 8);
    EXPECT_QUIET(b);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(immediate_events_come_without_polling_unless_disabled),
        TEST(immediate_federates_step_from_their_handlers),
        TEST(many_threads_send_to_an_immediate_handler),
        TEST(many_threads_send_while_many_poll),
        TEST(threads_take_turns_at_requests_and_get_their_own_replies),
        TEST(an_event_stays_whole_while_another_thread_resigns),
        TEST(closing_waits_for_a_running_handler),
        TEST(resigning_stops_threads_that_are_sending),
        TEST(threads_connect_and_leave_at_once),
    };
    return RUN_OVER_EVERY_LINK(tests);
}
