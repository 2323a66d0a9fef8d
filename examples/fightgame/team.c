#include "team.h"

#include <arpa/inet.h>
#include <string.h>

#include "must.h"

#define FEDERATION "FightGame"
#define DEFECTION_TAG "defecting"
#define STEP 1.0

static const weft_bytes no_tag;

/* ---- Receiving ---- */

static void hear_radio(school *yard, const char *message) {
    char name[TEXT_SIZE];
    student *target = sscanf(message, "Get %31[^!]", name) == 1 ? student_named(yard, name) : NULL;
    if (!target) return;
    printf("  We overhear: Get %s!\n", target->name);
    target->warned = true;
}

static void read_letter(team *self) {
    letter news = next_letter(&self->mail, self->rti);
    if ((int)news.kind < EVENT_KINDS) self->unclaimed[news.kind]++;
    if (news.kind == WEFT_EVENT_INTERACTION && news.interaction_class.id == self->fom.communication.id) {
        hear_radio(&self->yard, news.text);
        return;
    }
    bool by_name = news.kind == WEFT_EVENT_DISCOVER || news.kind == WEFT_EVENT_INTERACTION;
    student *who = by_name ? student_named(&self->yard, news.text) : student_with(&self->yard, news.instance);
    if (!who) return;
    switch (news.kind) {
    case WEFT_EVENT_DISCOVER: who->instance = news.instance; break;
    case WEFT_EVENT_REMOVE: who->instance = (weft_instance){0}; break;
    case WEFT_EVENT_INTERACTION: who->incoming_mess += news.mess; break;
    case WEFT_EVENT_CONFIRM_DIVESTITURE: who->wanted |= news.attributes; break;
    case WEFT_EVENT_OWNERSHIP_ACQUIRED: who->owned |= news.attributes; break;
    case WEFT_EVENT_REFLECT:
        for (int i = 0; i < VALUE_COUNT; i++)
            if (news.attributes & 1U << i) who->values[i] = news.values[i];
        who->defecting = strcmp(news.text, DEFECTION_TAG) == 0;
        break;
    default: break;
    }
}

static void await(team *self, weft_event_kind kind) {
    while (!self->unclaimed[kind]) read_letter(self);
    self->unclaimed[kind]--;
}

/* ---- Arriving and leaving ---- */

static void create_and_join(team *self, const char *fed_file) {
    weft_create_options model = {.modules = (const char *[]){fed_file, NULL}};
    weft_status created = weft_create_federation(self->rti, FEDERATION, &model);
    if (created != WEFT_E_FEDERATION_EXECUTION_ALREADY_EXISTS) must(created);

    weft_join_options member = {.name = side_names[self->yard.us], .type = "Team"};
    must(weft_join(self->rti, FEDERATION, &member, NULL));
    /* If this process dies, its students must not linger into the next game. */
    must(weft_set_automatic_resign(self->rti, WEFT_RESIGN_CANCEL_THEN_DELETE_THEN_DIVEST));
}

static void enter_lockstep(team *self) {
    must(weft_enable_regulation(self->rti, weft_time_f64(STEP)));
    await(self, WEFT_EVENT_REGULATION_ENABLED);
    must(weft_enable_constrained(self->rti));
    await(self, WEFT_EVENT_CONSTRAINED_ENABLED);
}

static void declare_interests(team *self) {
    const handles *fom = &self->fom;
    must(weft_publish_attributes(self->rti, fom->student, fom->attributes, ATTRIBUTE_COUNT));
    must(weft_subscribe_attributes(self->rti, fom->student, fom->attributes, ATTRIBUTE_COUNT, NULL));
    must(weft_publish_interaction(self->rti, fom->splat));
    must(weft_subscribe_interaction(self->rti, fom->splat, NULL));

    must(weft_create_region(self->rti, &fom->channel, 1, &self->radio));
    tune_radio(self, 1);
    must(weft_publish_interaction(self->rti, fom->communication));
    must(weft_subscribe_interaction_in_regions(self->rti, fom->communication, &self->radio, 1, NULL));
}

static void enrol_students(team *self) {
    const char *const *names = self->yard.us == RED ? student_names : student_names + TEAM_SIZE;
    must(weft_reserve_names(self->rti, names, TEAM_SIZE));
    await(self, WEFT_EVENT_NAMES_RESERVED);
    EACH_STUDENT (each, &self->yard)
        if (each->owned)
            must(weft_register_instance(self->rti, self->fom.student, each->name, &each->instance));
}

void join_fight(team *self, const char *fed_file, bool immediate) {
    open_mailbox(&self->mail, &self->fom, immediate);
    weft_connect_options callbacks = {.handler = post_letter, .user = &self->mail, .immediate = immediate};
    must(weft_connect(&callbacks, &self->rti));
    create_and_join(self, fed_file);
    self->fom = find_handles(self->rti);
    enter_lockstep(self);
    declare_interests(self);
    enrol_students(self);

    /* Each team enrols last, so to discover the other's students is to know that it is ready. */
    printf("%s has joined, and waits for %s.\n", side_names[self->yard.us], side_names[self->yard.them]);
    fflush(stdout);
    while (head_count(&self->yard, self->yard.them) < TEAM_SIZE) read_letter(self);
}

void leave_fight(team *self) {
    meet(self);
    must(weft_resign(self->rti, WEFT_RESIGN_DELETE_THEN_DIVEST));
    weft_status destroyed = weft_destroy_federation(self->rti, FEDERATION);
    if (destroyed != WEFT_E_FEDERATES_CURRENTLY_JOINED &&
        destroyed != WEFT_E_FEDERATION_EXECUTION_DOES_NOT_EXIST)
        must(destroyed);
    must(weft_disconnect(self->rti));
    close_mailbox(&self->mail);
}

/* ---- Within a step ---- */

static weft_send_options next_step(const team *self) {
    return (weft_send_options){.time = weft_time_f64(self->time + STEP)};
}

void send_splat(team *self, const student *target) {
    uint32_t mess = htonl(MESS_OF_A_HIT);
    weft_parameter_value values[] = {{self->fom.ensuing_mess, &mess, sizeof mess},
                                     {self->fom.target, target->name, strlen(target->name)}};
    weft_send_options when = next_step(self);
    must(weft_send_interaction(self->rti, self->fom.splat, values, 2, &when));
}

void call_target(team *self, const student *target) {
    char message[TEXT_SIZE];
    snprintf(message, sizeof message, "Get %s!", target->name);
    weft_parameter_value value = {self->fom.message, message, strlen(message)};
    weft_send_options when = next_step(self);
    must(weft_send_in_regions(self->rti, self->fom.communication, &value, 1, &self->radio, 1, &when));
}

void send_update(team *self, const student *who) {
    uint32_t numbers[VALUE_COUNT];
    weft_attribute_value values[VALUE_COUNT];
    for (int i = 0; i < VALUE_COUNT; i++) {
        numbers[i] = htonl(who->values[i]);
        values[i] = (weft_attribute_value){self->fom.attributes[i], &numbers[i], sizeof numbers[i]};
    }
    weft_send_options when = next_step(self);
    if (who->defecting) when.tag = (weft_bytes){DEFECTION_TAG, strlen(DEFECTION_TAG)};
    must(weft_update(self->rti, who->instance, values, VALUE_COUNT, &when));
}

void send_home(team *self, student *who) {
    weft_send_options when = next_step(self);
    must(weft_delete_instance(self->rti, who->instance, &when));
    who->instance = (weft_instance){0};
}

void take_step(team *self) {
    must(weft_request_advance(self->rti, WEFT_ADVANCE_TIME, weft_time_f64(self->time + STEP)));
    await(self, WEFT_EVENT_GRANT);
    self->time += STEP;
}

/* ---- Between steps ---- */

void tune_radio(team *self, uint32_t channel) {
    must(weft_set_range(self->rti, self->radio, self->fom.channel, (weft_range){channel, channel + 1}));
    must(weft_commit_regions(self->rti, &self->radio, 1));
}

static size_t list_attributes(const team *self, attribute_set set, weft_attribute list[ATTRIBUTE_COUNT]) {
    size_t count = 0;
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        if (set & 1U << i) list[count++] = self->fom.attributes[i];
    return count;
}

void give_attributes(team *self, student *who, attribute_set set) {
    weft_attribute list[ATTRIBUTE_COUNT];
    size_t count = list_attributes(self, set, list);
    must(weft_offer_ownership(self->rti, who->instance, list, count, no_tag));
    while (who->wanted != set) read_letter(self);
    must(weft_confirm_divestiture(self->rti, who->instance, list, count, no_tag));
    who->owned &= ~set;
    who->wanted = 0;
}

void take_attributes(team *self, student *who, attribute_set set) {
    weft_attribute list[ATTRIBUTE_COUNT];
    size_t count = list_attributes(self, set, list);
    must(weft_acquire(self->rti, who->instance, list, count, no_tag));
    while ((who->owned & set) != set) read_letter(self);
}

void meet(team *self) {
    char label[TEXT_SIZE];
    snprintf(label, sizeof label, "Meeting %u", ++self->meetings);
    if (self->yard.us == RED) must(weft_register_sync_point(self->rti, label, NULL));
    await(self, WEFT_EVENT_SYNC_ANNOUNCED);
    must(weft_achieve_sync_point(self->rti, label, true));
    await(self, WEFT_EVENT_SYNCHRONIZED);
}
