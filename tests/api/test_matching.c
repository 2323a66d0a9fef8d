/* Random regions, moves and subscriptions, against a naive model of who is in scope and who gets what. */
#include <stdio.h>

#include "api/by_name.h"
#include "support/random.h"

enum {
    FEDERATES = 3,
    REGIONS = 3,
    SHIPS = 2 * FEDERATES,
    ATTRIBUTES = 2,
    AXES = 2,
    EXTENT = 16,
    STEPS = 150
};

typedef struct {
    weft_region handle;
    unsigned axes; /* a bit for each that it has */
    weft_range ranges[AXES];
} area;

/* Sets of regions and of attributes are bits. */
typedef struct {
    federate *federate;
    bool advised; /* one goes without, as its matching then takes short cuts */
    area regions[REGIONS];
    unsigned plain, subscribed_in[ATTRIBUTES], listens_in;

    /* What its events have said. */
    bool knows[SHIPS];
    unsigned in_scope[SHIPS], relevant[SHIPS], reflected[SHIPS], hails[FEDERATES], rounds_ended;
} party;

typedef struct {
    weft_instance handle;
    party *owner;
    unsigned lies_in[ATTRIBUTES];
} vessel;

static party parties[FEDERATES];
static vessel ships[SHIPS];
static weft_object_class ship_class;
static weft_interaction_class hail;
static weft_attribute attribute_of[ATTRIBUTES];
static weft_dimension axis_of[AXES];
static uint64_t seed;

#define EACH_PARTY(each) for (party *each = parties; each < parties + FEDERATES; each++)

/* ---- The model ---- */

static bool overlap(const area *a, const area *b) {
    for (int axis = 0; axis < AXES; axis++) {
        bool meet = false;
        for (uint64_t at = a->ranges[axis].lower; at < a->ranges[axis].upper; at++)
            meet |= at >= b->ranges[axis].lower && at < b->ranges[axis].upper;
        if ((a->axes & b->axes) >> axis & 1 && !meet) return false;
    }
    return a->axes & b->axes;
}

static bool reaches(const party *sender, unsigned sent_in, const party *receiver, unsigned heard_in) {
    bool found = heard_in && !sent_in;
    for (int i = 0; i < REGIONS; i++)
        for (int j = 0; j < REGIONS; j++)
            found |= sent_in >> i & heard_in >> j & 1 && overlap(&sender->regions[i], &receiver->regions[j]);
    return found && sender != receiver;
}

static unsigned scope_of(const party *receiver, const vessel *ship) {
    unsigned scope = ship->owner == receiver ? 0 : receiver->plain;
    for (int i = 0; i < ATTRIBUTES; i++)
        scope |= (unsigned)reaches(ship->owner, ship->lies_in[i], receiver, receiver->subscribed_in[i]) << i;
    return scope;
}

/* ---- What happens ---- */

static size_t index_of(weft_instance instance) {
    size_t index = 0;
    while (ships[index].handle.id != instance.id) CHECK(++index < SHIPS);
    return index;
}

static unsigned bit_of(weft_attribute handle) { return handle.id == attribute_of[0].id ? 1 : 2; }

static void take_advice(const weft_event *event, unsigned *advised, bool gained) {
    advised += index_of(event->about.instance);
    for (size_t i = 0; i < event->about.count; i++) {
        unsigned bit = bit_of(event->about.attributes[i]);
        CHECK_THAT(!(*advised & bit) == gained, "advice was repeated");
        *advised ^= bit;
    }
}

static bool on_event(federate *self, const weft_event *event) {
    party *receiver = self->options.context;
    switch (event->kind) {
    case WEFT_EVENT_DISCOVER:
        CHECK(!receiver->knows[index_of(event->discover.instance)]);
        receiver->knows[index_of(event->discover.instance)] = true;
        break;
    case WEFT_EVENT_IN_SCOPE: take_advice(event, receiver->in_scope, true); break;
    case WEFT_EVENT_OUT_OF_SCOPE: take_advice(event, receiver->in_scope, false); break;
    case WEFT_EVENT_UPDATES_ON: take_advice(event, receiver->relevant, true); break;
    case WEFT_EVENT_UPDATES_OFF: take_advice(event, receiver->relevant, false); break;
    case WEFT_EVENT_REFLECT:
        for (size_t i = 0; i < event->reflect.count; i++)
            receiver->reflected[index_of(event->reflect.instance)] +=
                bit_of(event->reflect.values[i].attribute);
        break;
    case WEFT_EVENT_INTERACTION:
        if (event->interaction.interaction_class.id != hail.id)
            receiver->rounds_ended++;
        else
            receiver->hails[*(const uint8_t *)event->message.tag.data]++;
        break;
    case WEFT_EVENT_OWNERSHIP_OFFERED:
    case WEFT_EVENT_OWNERSHIP_ACQUIRED: break;
    default: fail_at(HERE, "%s got event %d", self->name, (int)event->kind);
    }
    return true;
}

static void move(const party *self, area *region) {
    for (int axis = 0; axis < AXES; axis++) {
        uint64_t lower = random_below(&seed, EXTENT), upper = lower + 1 + random_size(&seed, 4);
        region->ranges[axis] = (weft_range){lower, upper < EXTENT ? upper : EXTENT};
        if (region->axes >> axis & 1)
            OK(weft_set_range(self->federate->rti, region->handle, axis_of[axis], region->ranges[axis]));
    }
    OK(weft_commit_regions(self->federate->rti, &region->handle, 1));
}

static bool toggle(unsigned *set, size_t bit) { return (*set ^= 1U << bit) >> bit & 1; }

static void hand_over(vessel *ship, party *taker) {
    size_t index = (size_t)(ship - ships);
    if (taker == ship->owner || !taker->knows[index]) return;
    OK(settled(weft_divest(ship->owner->federate->rti, ship->handle, attribute_of, ATTRIBUTES, NO_TAG)));
    EACH_PARTY(each) OK(weft_poll_for(each->federate->rti, 0, PATIENCE_S, NULL));
    OK(settled(weft_acquire(taker->federate->rti, ship->handle, attribute_of, ATTRIBUTES, NO_TAG)));
    OK(weft_poll_for(taker->federate->rti, 0, PATIENCE_S, NULL));
    ship->owner->relevant[index] = 0;
    *ship = (vessel){ship->handle, taker};
}

static void change_something(void) {
    vessel *ship = &ships[random_below(&seed, SHIPS)];
    size_t choice = random_below(&seed, 16), region = random_below(&seed, REGIONS),
           which = random_below(&seed, ATTRIBUTES);
    party *self = choice < 4 ? ship->owner : &parties[random_below(&seed, FEDERATES)];
    weft_rti *rti = self->federate->rti;
    weft_attribute_regions pair = {&attribute_of[which], 1, &self->regions[region].handle, 1};
    if (choice < 4)
        OK((toggle(&ship->lies_in[which], region) ? weft_associate_regions
                                                  : weft_unassociate_regions)(rti, ship->handle, &pair, 1));
    else if (choice < 7)
        OK(toggle(&self->subscribed_in[which], region)
               ? weft_subscribe_in_regions(rti, ship_class, &pair, 1, NULL)
               : weft_unsubscribe_in_regions(rti, ship_class, &pair, 1));
    else if (choice == 7)
        OK(toggle(&self->listens_in, region)
               ? weft_subscribe_interaction_in_regions(rti, hail, pair.regions, 1, NULL)
               : weft_unsubscribe_interaction_in_regions(rti, hail, pair.regions, 1));
    else if (choice == 8 && (self->plain >> which & 1 || region == 0))
        OK(toggle(&self->plain, which) ? weft_subscribe_attributes(rti, ship_class, pair.attributes, 1, NULL)
                                       : weft_unsubscribe_attributes(rti, ship_class, pair.attributes, 1));
    else if (choice == 9)
        hand_over(ship, self);
    else
        move(self, &self->regions[region]);
}

/* Every ship is updated and everyone hails. Gossip then tells each receiver that nothing more is to come. */
static void exchange(size_t hailed_in) {
    const weft_attribute_value values[] = {{attribute_of[0]}, {attribute_of[1]}};
    for (size_t i = 0; i < SHIPS; i++)
        OK(weft_update(ships[i].owner->federate->rti, ships[i].handle, values, ATTRIBUTES, NULL));
    EACH_PARTY(each) {
        uint8_t index = (uint8_t)(each - parties);
        OK(weft_send_in_regions(each->federate->rti, hail, NULL, 0, &each->regions[hailed_in].handle, 1,
                                &(weft_send_options){.tag = {&index, 1}}));
        OK(interact(each->federate, "Gossip", "", NULL));
    }
    EACH_PARTY(each) POLL_UNTIL(each->federate, each->rounds_ended == FEDERATES - 1);
}

static void compare(party *self, size_t hailed_in, int step) {
    for (size_t i = 0; i < SHIPS; i++) {
        unsigned scope = scope_of(self, &ships[i]), relevant = 0, advice = self->advised ? ~0U : 0;
        EACH_PARTY(each) relevant |= ships[i].owner == self ? scope_of(each, &ships[i]) : 0;
        CHECK_THAT(self->in_scope[i] == (scope & advice) && self->reflected[i] == scope &&
                       self->relevant[i] == (relevant & advice) && (self->knows[i] || !scope),
                   "step %d, %s, ship %zu: scope %u and reflected %u for %u, relevant %u for %u", step,
                   self->federate->name, i, self->in_scope[i], self->reflected[i], scope, self->relevant[i],
                   relevant);
        self->reflected[i] = 0;
    }
    for (size_t i = 0; i < FEDERATES; i++) {
        CHECK_THAT(self->hails[i] == reaches(&parties[i], 1U << hailed_in, self, self->listens_in),
                   "step %d, %s: %u hails from %zu", step, self->federate->name, self->hails[i], i);
        self->hails[i] = 0;
    }
    self->rounds_ended = 0;
}

static void set_up(party *self) {
    char name[8];
    (void)snprintf(name, sizeof name, "f%d", (int)(self - parties));
    *self = (party){join_with(name, (federate_options){.hook = on_event, .context = self})};
    federate *joined = self->federate;
    ship_class = object_class(joined, "Ship");
    hail = interaction_class(joined, "Hail");
    memcpy(attribute_of, attributes(joined, "Ship", "Position Cargo").items, sizeof attribute_of);
    axis_of[0] = dimension(joined, "East");
    axis_of[1] = dimension(joined, "North");
    publish(joined, "Ship", "Position Cargo");
    publish_interaction(joined, "Hail");
    publish_interaction(joined, "Gossip");
    subscribe_interaction(joined, "Gossip");
    self->advised = self != parties;
    if (self->advised) switch_on(joined, WEFT_SWITCH_ATTRIBUTE_SCOPE);
    if (self->advised) switch_on(joined, WEFT_SWITCH_ATTRIBUTE_RELEVANCE);
    for (unsigned axes = 1; axes <= REGIONS; axes++) {
        area *region = &self->regions[axes - 1];
        region->axes = axes;
        OK(weft_create_region(joined->rti, &axis_of[axes == 2], axes == 3 ? 2 : 1, &region->handle));
        move(self, region);
    }
    for (size_t i = (size_t)(self - parties); i < SHIPS; i += FEDERATES) {
        ships[i] = (vessel){.owner = self};
        OK(weft_register_instance(joined->rti, ship_class, NULL, &ships[i].handle));
        self->knows[i] = true;
    }
}

SCENARIO(scope_relevance_and_delivery_agree_with_the_model) {
    static uint64_t runs;
    seed = first_seed() * 16 + runs++;
    use_modules(MODULE("chart"), NULL);
    EACH_PARTY(each) set_up(each);
    for (int step = 0; step < STEPS; step++) {
        for (size_t changes = 1 + random_below(&seed, 3); changes; changes--) change_something();
        settle();
        size_t hailed_in = random_below(&seed, REGIONS);
        exchange(hailed_in);
        EACH_PARTY(each) compare(each, hailed_in, step);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(scope_relevance_and_delivery_agree_with_the_model)};
    return RUN_OVER_EVERY_LINK(tests);
}
