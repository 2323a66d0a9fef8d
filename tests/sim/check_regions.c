/* At rest, scope and routing equal what comparing every region with every other gives. */
#include "sim/checks.h"
#include "sim/tokens.h"

static bool overlap(const sim_box *a, const sim_box *b) {
    for (unsigned i = 0; i < WEFT_MIN(a->dimensions, b->dimensions); i++)
        if (a->ranges[i].lower >= b->ranges[i].upper || b->ranges[i].lower >= a->ranges[i].upper)
            return false;
    return true;
}

/* What is sent in no region lies in the default one, which meets any. */
static bool meet(const sim_federate *sender, unsigned sent_in, const sim_federate *receiver,
                 unsigned heard_in) {
    for (unsigned i = 0; i < SIM_REGIONS; i++)
        for (unsigned j = 0; j < SIM_REGIONS; j++)
            if ((sent_in >> i & heard_in >> j & 1) &&
                overlap(&sender->view.regions[i].box, &receiver->view.regions[j].box))
                return true;
    return heard_in && !sent_in;
}

static unsigned regions_of(const sim_holding *holding, unsigned bit) {
    unsigned regions = 0;
    for (unsigned i = 0; i < SIM_REGIONS; i++) regions |= (unsigned)!!(holding->associated[i] & bit) << i;
    return regions;
}

static bool hears(const sim_federate *receiver, unsigned bit, const sim_federate *sender, unsigned sent_in) {
    unsigned heard_in = 0;
    for (unsigned i = 0; i < SIM_REGIONS; i++)
        heard_in |= (unsigned)!!(receiver->view.regions[i].subscribed & bit) << i;
    return receiver != sender &&
           ((receiver->view.token_subscribed & bit) || meet(sender, sent_in, receiver, heard_in));
}

static unsigned scope_from(const sim_federate *receiver, const sim_federate *owner, int token) {
    const sim_holding *holding = &owner->view.tokens[token];
    unsigned scope = 0;
    for (unsigned bit = 1; bit & SIM_TOKEN_VALUES; bit *= 2)
        if ((holding->owned & bit) && hears(receiver, bit, owner, regions_of(holding, bit))) scope |= bit;
    return scope;
}

static uint32_t asked_of(const sim_federate *owner, const sim_federate *requester, unsigned regions) {
    uint32_t asked = 0;
    for (int token = 0; token < owner->world->model.token_count; token++) {
        const sim_holding *holding = &owner->view.tokens[token];
        for (unsigned bit = 1; bit & SIM_TOKEN_VALUES; bit *= 2)
            if ((holding->owned & bit) && !sim_token_is_gone(owner, token) &&
                meet(owner, regions_of(holding, bit), requester, regions))
                asked |= bit << token * SIM_TOKEN_BITS;
    }
    return asked;
}

static void check_scope(sim_federate *self, int token) {
    const sim_holding *holding = &self->view.tokens[token];
    if (sim_token_is_gone(self, token)) return;
    unsigned scope = 0;
    SIM_EACH_LIVE (owner, self->world) scope |= scope_from(self, owner, token);
    SIM_REQUIRE(self, holding->known || !scope, "token %d was never discovered", token);
    SIM_REQUIRE(self, !self->view.advised || holding->in_scope == scope,
                "has %#x of token %d in scope, not %#x", holding->in_scope, token, scope);
}

static void check_heard(sim_world *world, unsigned tick, const uint32_t due[SIM_MOST_FEDERATES]) {
    if (!tick) return;
    world->model.probe_tick = tick;
    SIM_EACH_LIVE (each, world) each->view.probed = 0;
    sim_quiesce(world);
    SIM_EACH_LIVE (each, world)
        SIM_REQUIRE(each,
                    each->view.probed == due[each->index] ||
                        (!each->view.probed && sim_holds_back(&each->view.time)),
                    "hears %#x of the probe, not %#x", each->view.probed, due[each->index]);
}

static void probe_from(sim_federate *sender) {
    sim_world *world = sender->world;
    uint32_t due[SIM_MOST_FEDERATES] = {0};
    for (int token = 0; token < world->model.token_count; token++) {
        unsigned values = sender->view.tokens[token].owned & SIM_TOKEN_VALUES;
        if (!values) continue;
        SIM_EACH_LIVE (each, world) due[each->index] = scope_from(each, sender, token);
        check_heard(world, sim_update_token(sender, token, values), due);
    }
    unsigned regions = sim_committed_regions(sender) & sim_below(&world->random, 1 << SIM_REGIONS);
    SIM_EACH_LIVE (each, world) due[each->index] = hears(each, SIM_SIGNAL, sender, regions) ? SIM_SIGNAL : 0;
    check_heard(world, sim_signal(sender, regions), due);
    if (!regions) return;
    SIM_EACH_LIVE (each, world) due[each->index] = each == sender ? 0 : asked_of(each, sender, regions);
    check_heard(world, sim_request_in(sender, SIM_TOKEN_VALUES, regions), due);
}

void sim_probe_regions(sim_world *world) {
    if (!world->model.token_count || sim_is_damaging(world) || sim_is_ceremony_open(world)) return;
    SIM_EACH_FEDERATE (each, world)
        if (each->life != SIM_ENDED && (!sim_is_live(each) || sim_is_stalled(each))) return;
    SIM_EACH_LIVE (each, world)
        for (int token = 0; token < world->model.token_count; token++) check_scope(each, token);
    sim_federate *sender = world->nodes[sim_below(&world->random, SIM_MOST_NODES / 2)].federate;
    void (*react)(sim_federate *, const weft_event *) = world->react;
    world->react = NULL;
    if (sender) probe_from(sender);
    world->react = react;
}
