#include "sim/actions.h"

#include <math.h>

#include "sim/calls.h"
#include "sim/tokens.h"

typedef struct {
    sim_federate *self;
    const sim_temperament *temperament;
} actor;

static unsigned below(actor a, uint64_t limit) { return sim_below(&a.self->world->random, limit); }
static bool one_in(actor a, unsigned odds) { return sim_one_in(&a.self->world->random, odds); }

static unsigned some_of(actor a, unsigned mask) {
    unsigned some = mask & below(a, 1 << SIM_MEMBERS);
    return some && one_in(a, 2) ? some : mask;
}

/* Few distinct times, so that stamps are often equal. */
static double time_from(actor a, double earliest) {
    double unit = a.temperament->unit;
    if (one_in(a, 4)) return one_in(a, 10) ? fmax(earliest - unit, 0) : earliest;
    return fmax(earliest, unit * (ceil(earliest / unit) + below(a, one_in(a, 8) ? 20 : 4)));
}

static double some_lookahead(actor a) {
    return one_in(a, a.temperament->zero_lookahead_odds) ? 0 : a.temperament->unit * (1 + below(a, 3));
}

static sim_instance *some_instance(actor a, bool own) {
    sim_model *model = &a.self->world->model;
    for (unsigned i = 0, first = below(a, model->instance_count); i < model->instance_count; i++) {
        sim_instance *instance = &model->instances[(first + i) % model->instance_count];
        if (own ? instance->owner == a.self && !instance->deleted
                : a.self->view.instances[instance->index].known)
            return instance;
    }
    return NULL;
}

/* ---- Federation management ---- */

static void resign(actor a) { sim_resign(a.self, (weft_resign_action)below(a, WEFT_RESIGN_NO_ACTION + 1)); }

static void set_automatic_resign(actor a) {
    weft_resign_action action = (weft_resign_action)below(a, WEFT_RESIGN_NO_ACTION + 1);
    sim_expect(a.self, weft_lrc_set_automatic_resign(a.self->lrc, action), WEFT_OK);
}

static void register_point(actor a) {
    uint32_t parties = 0;
    SIM_EACH_FEDERATE (each, a.self->world)
        if (each->id && one_in(a, sim_is_live(each) ? 2 : 20)) parties |= 1U << each->index;
    unsigned label = below(a, SIM_LABELS);
    sim_register_point(a.self, label, one_in(a, 2) ? parties : 0);
}

static void achieve(actor a) {
    for (unsigned label = 0; label < SIM_LABELS; label++) sim_achieve(a.self, label, !one_in(a, 5));
}

/* ---- Declarations and objects ---- */

static void declare(actor a, weft_declaring what) {
    weft_tree tree = one_in(a, 2) ? WEFT_OBJECTS : WEFT_INTERACTIONS;
    unsigned level = below(a, sim_tree_of(tree)->levels);
    bool whole =
        tree == WEFT_INTERACTIONS || ((what == WEFT_UNPUBLISH || what == WEFT_UNSUBSCRIBE) && one_in(a, 3));
    sim_declare(a.self, what, tree, level, whole ? 0 : some_of(a, sim_tree_of(tree)->masks[level]));
}

static void publish(actor a) { declare(a, WEFT_PUBLISH); }
static void unpublish(actor a) { declare(a, WEFT_UNPUBLISH); }
static void subscribe(actor a) { declare(a, one_in(a, 4) ? WEFT_SUBSCRIBE_PASSIVELY : WEFT_SUBSCRIBE); }
static void unsubscribe(actor a) { declare(a, WEFT_UNSUBSCRIBE); }

static void use_name(actor a) {
    unsigned name = below(a, SIM_NAMES);
    if (!(a.self->view.held_names >> name & 1) || one_in(a, 3))
        sim_reserve_name(a.self, name);
    else if (one_in(a, 3))
        sim_release_name(a.self, name);
    else
        sim_register(a.self, below(a, SIM_OBJECT_LEVELS), (int)name);
}

static void register_instance(actor a) { sim_register(a.self, below(a, SIM_OBJECT_LEVELS), -1); }

static void send(actor a, sim_message_kind kind, sim_instance *instance, unsigned level, unsigned values) {
    const sim_clock *clock = &a.self->view.time;
    sim_message draft = {kind, instance, level, some_of(a, values)};
    draft.value_bytes = below(a, a.temperament->most_value_bytes + 1);
    draft.timed = kind != SIM_REQUEST && !one_in(a, 4);
    draft.stamp = time_from(
        a, clock->regulation == SIM_ON ? sim_earliest_stamp(a.self->world->setup.time_kind, clock) : 0);
    sim_send(a.self, draft);
}

static void update(actor a) {
    sim_instance *instance = some_instance(a, true);
    if (instance)
        send(a, SIM_UPDATE, instance, 0,
             one_in(a, 20) ? sim_tree_of(WEFT_OBJECTS)->masks[instance->level] : instance->owned);
}

static void interact(actor a) {
    unsigned level = below(a, one_in(a, 2) ? 2 : SIM_LEVELS);
    send(a, SIM_INTERACTION, NULL, level, one_in(a, 10) ? 0 : sim_tree_of(WEFT_INTERACTIONS)->masks[level]);
}

static void burst(actor a) {
    for (unsigned left = below(a, 12); left && !a.self->node->blocked; left--)
        (one_in(a, 2) ? update : interact)(a);
}

static void delete_instance(actor a) {
    sim_instance *instance = some_instance(a, true);
    if (instance) send(a, SIM_REMOVAL, instance, 0, 0);
}

static void request_values(actor a) {
    sim_instance *instance = one_in(a, 2) ? some_instance(a, false) : NULL;
    unsigned level = instance ? a.self->view.instances[instance->index].level : below(a, SIM_OBJECT_LEVELS);
    send(a, SIM_REQUEST, instance, level, sim_tree_of(WEFT_OBJECTS)->masks[level]);
}

static void change_order(actor a) {
    sim_instance *instance = one_in(a, 2) ? some_instance(a, true) : NULL;
    bool by_stamp = one_in(a, 2);
    if (instance)
        sim_order_attributes(a.self, instance, some_of(a, instance->owned), by_stamp);
    else
        sim_order_interaction(a.self, below(a, SIM_LEVELS), by_stamp);
}

/* ---- Time ---- */

static void enable_regulation(actor a) { sim_enable_regulation(a.self, some_lookahead(a)); }
static void disable_regulation(actor a) { sim_disable_regulation(a.self); }
static void enable_constraint(actor a) { sim_set_constrained(a.self, true); }
static void disable_constraint(actor a) { sim_set_constrained(a.self, false); }
static void toggle_asynchronous(actor a) { sim_set_asynchronous(a.self, !a.self->view.time.asynchronous); }
static void modify_lookahead(actor a) { sim_modify_lookahead(a.self, some_lookahead(a)); }

static void advance(actor a) {
    unsigned mode;
    do mode = below(a, WEFT_ADVANCE_FLUSH_QUEUE + 1);
    while (!(a.temperament->modes >> mode & 1));
    if (!a.self->view.time.advancing || one_in(a, 10))
        sim_advance(a.self, (weft_advance_mode)mode, time_from(a, a.self->view.time.now));
}

static void retract(actor a) {
    const sim_model *model = &a.self->world->model;
    for (size_t i = model->messages.count; i-- > 0;) {
        sim_message *message = model->messages.items[i];
        if (message->sender != a.self || !message->ordered || one_in(a, 3)) continue;
        sim_retract(a.self, message);
        return;
    }
}

static void query_galt(actor a) {
    if (weft_lrc_hear_regulators(a.self->lrc, false) != WEFT_OK) return;
    double galt = sim_time_value(weft_lrc_galt(a.self->lrc)),
           lits = sim_time_value(weft_lrc_lits(a.self->lrc));
    SIM_REQUIRE(a.self, lits <= galt, "LITS is beyond GALT");
    SIM_REQUIRE(a.self, weft_lrc_time_holder(a.self->lrc) != a.self->id, "it is said to hold itself up");
}

/* ---- Ownership and regions ---- */

static int some_token(actor a) {
    for (unsigned i = 0, first = below(a, SIM_MOST_TOKENS); i < SIM_MOST_TOKENS; i++)
        if (a.self->view.tokens[(first + i) % SIM_MOST_TOKENS].known)
            return (int)((first + i) % SIM_MOST_TOKENS);
    return -1;
}

static unsigned some_regions(actor a) { return sim_committed_regions(a.self) & below(a, 1 << SIM_REGIONS); }

static void publish_tokens(actor a) {
    sim_publish_tokens(a.self, !one_in(a, 3), some_of(a, SIM_TOKEN_VALUES));
}
static void register_token(actor a) { sim_register_token(a.self); }

static void delete_token(actor a) {
    int token = some_token(a);
    if (token >= 0 && !a.self->view.tokens[token].wanted) sim_delete_token(a.self, token);
}

static void deal(actor a) {
    int token = some_token(a);
    if (token < 0) return;
    const sim_holding *holding = &a.self->view.tokens[token];
    weft_ownership_step step = (weft_ownership_step)below(a, WEFT_OWNERSHIP_CANCEL_ACQUISITION + 1);
    unsigned fitting = step == WEFT_OWNERSHIP_CONFIRM || step == WEFT_OWNERSHIP_CANCEL_OFFER
                           ? holding->offered
                           : holding->owned;
    if (step >= WEFT_OWNERSHIP_ACQUIRE) fitting = a.self->view.token_published & ~holding->owned;
    if (one_in(a, 8)) fitting = SIM_TOKEN_VALUES | SIM_PRIVILEGE;
    if (step >= WEFT_OWNERSHIP_ACQUIRE) fitting &= ~holding->wanted;
    if (step == WEFT_OWNERSHIP_CANCEL_ACQUISITION) fitting = holding->demanded;
    if (fitting) sim_ownership(a.self, step, token, some_of(a, fitting));
}

static void update_token(actor a) {
    int token = some_token(a);
    unsigned values =
        token < 0 || one_in(a, 8) ? SIM_TOKEN_VALUES : a.self->view.tokens[token].owned & SIM_TOKEN_VALUES;
    if (token >= 0 && values) sim_update_token(a.self, token, some_of(a, values));
}

static void shape_region(actor a) {
    sim_box box = {1 + below(a, SIM_DIMENSIONS)};
    for (weft_range *range = box.ranges; range < box.ranges + SIM_DIMENSIONS; range++) {
        range->lower = below(a, SIM_DIMENSION_END);
        range->upper = range->lower + 1 + below(a, SIM_DIMENSION_END - range->lower);
    }
    unsigned region = below(a, SIM_REGIONS);
    if (a.self->view.regions[region].id && one_in(a, 4))
        sim_delete_region(a.self, region);
    else
        sim_shape_region(a.self, region, box, !one_in(a, 5));
}

static void associate(actor a) {
    int token = some_token(a);
    unsigned regions = some_regions(a), mask = some_of(a, SIM_TOKEN_VALUES);
    if (token >= 0) sim_associate(a.self, token, mask, regions, !one_in(a, 4));
}

static void subscribe_in_regions(actor a) {
    unsigned regions = some_regions(a), mask = one_in(a, 3) ? SIM_SIGNAL : some_of(a, SIM_TOKEN_VALUES);
    sim_subscribe_in(a.self, mask, regions, regions ? !one_in(a, 4) : one_in(a, 3));
}

static void send_in_regions(actor a) {
    unsigned regions = some_regions(a);
    if (one_in(a, 2))
        sim_signal(a.self, regions);
    else
        sim_request_in(a.self, some_of(a, SIM_TOKEN_VALUES), regions);
}

static void start_with_tokens(actor a) {
    a.self->view.advised = !one_in(a, 3);
    if (a.self->view.advised)
        sim_expect(a.self, weft_lrc_set_switch(a.self->lrc, WEFT_SWITCH_ATTRIBUTE_SCOPE, true), WEFT_OK);
    shape_region(a);
    sim_publish_tokens(a.self, true, some_of(a, SIM_TOKEN_VALUES));
    sim_subscribe_in(a.self, SIM_TOKEN_VALUES, some_regions(a), true);
    if (one_in(a, 2)) register_token(a);
}

/* ---- Saves ---- */

static void request_save(actor a) {
    const sim_clock *clock = &a.self->view.time;
    bool timed = one_in(a, clock->regulation == SIM_ON ? 2 : 20);
    sim_request_save(a.self,
                     timed ? time_from(a, sim_earliest_stamp(a.self->world->setup.time_kind, clock)) : -1);
}

static void request_restore(actor a) {
    if (a.self->world->saved || one_in(a, 10)) sim_request_restore(a.self);
}

static void abort_save(actor a) { sim_abort(a.self); }

static void act_frozen(actor a) {
    if (one_in(a, 80))
        sim_abort(a.self);
    else if (one_in(a, 150))
        sim_kill(a.self);
    else if (one_in(a, 60))
        resign(a);
    else if (one_in(a, 100))
        sim_kill_coordinator(a.self->world);
    else
        sim_proceed(a.self, !one_in(a, 40));
}

/* ---- Faults ---- */

static void kill_coordinator(actor a) { sim_kill_coordinator(a.self->world); }
static void compact_journal(actor a) { sim_compact_journal(a.self->world); }

static void be_killed(actor a) { sim_kill(a.self); }

static void be_paused(actor a) {
    sim_trace(a.self, "is paused");
    a.self->node->paused = true;
}

static void get_busy(actor a) {
    sim_trace(a.self, "is busy");
    a.self->node->busy = true;
}

static void lose_link(actor a) {
    sim_federate *other = &a.self->world->federates[below(a, a.self->world->federate_count)];
    if (other != a.self && other->id) sim_cut(a.self, other);
}

static const struct {
    void (*run)(actor);
    unsigned weight;
    bool outside_handlers;
} actions[] = {
    {resign, 3, true},
    {set_automatic_resign, 1},
    {register_point, 3},
    {achieve, 12},
    {publish, 6},
    {unpublish, 2},
    {subscribe, 6},
    {unsubscribe, 3},
    {use_name, 10},
    {register_instance, 5},
    {update, 25},
    {interact, 25},
    {burst, 5},
    {delete_instance, 5},
    {request_values, 3},
    {change_order, 3},
    {enable_regulation, 8},
    {disable_regulation, 3},
    {enable_constraint, 8},
    {disable_constraint, 3},
    {toggle_asynchronous, 3},
    {modify_lookahead, 5},
    {advance, 70},
    {retract, 10},
    {query_galt, 2},
    {publish_tokens, 5},
    {register_token, 2},
    {delete_token, 1},
    {deal, 60},
    {update_token, 20},
    {shape_region, 10},
    {associate, 8},
    {subscribe_in_regions, 8},
    {send_in_regions, 5},
    {request_save, 3},
    {request_restore, 3},
    {abort_save, 1},
    {kill_coordinator, 2, true},
    {compact_journal, 4, true},
    {be_killed, 1, true},
    {be_paused, 2, true},
    {get_busy, 4},
    {lose_link, 1},
};

_Static_assert(WEFT_COUNT_OF(actions) <= SIM_MOST_ACTIONS, "each action needs a weight");

sim_temperament sim_choose_temperament(sim_world *world) {
    static const unsigned factors[] = {0, 0, 1, 1, 1, 1, 4};
    sim_random *random = &world->random;
    sim_temperament chosen = {.modes = 1 + sim_below(random, 31), .unit = 1};
    chosen.plays_with_tokens = !sim_one_in(random, 3);
    chosen.zero_lookahead_odds = sim_below(random, 4);
    chosen.most_value_bytes = sim_one_in(random, 10) ? SIM_MOST_VALUE_BYTES : 40;
    if (world->setup.time_kind == WEFT_TIME_FLOAT64) chosen.unit = sim_one_in(random, 2) ? 0.25 : 0.1;
    bool trades = chosen.plays_with_tokens && sim_one_in(random, 2), saves = sim_one_in(random, 4);
    for (size_t i = 0; i < WEFT_COUNT_OF(actions); i++) {
        void (*run)(actor) = actions[i].run;
        bool favoured = (trades && (run == deal || run == update_token)) ||
                        (saves && (run == request_save || run == request_restore));
        chosen.total_weight += chosen.weights[i] =
            actions[i].weight * (favoured ? 6 : factors[sim_below(random, WEFT_COUNT_OF(factors))]);
    }
    return chosen;
}

void sim_act_first(sim_federate *self, const sim_temperament *temperament) {
    actor a = {self, temperament};
    for (weft_tree tree = WEFT_OBJECTS; tree <= WEFT_INTERACTIONS; tree++)
        for (unsigned level = 0; level < sim_tree_of(tree)->levels; level++) {
            unsigned mask = tree == WEFT_OBJECTS ? some_of(a, sim_tree_of(tree)->masks[level]) : 0;
            if (!one_in(a, 4)) sim_declare(self, WEFT_PUBLISH, tree, level, mask);
            if (one_in(a, 2)) sim_declare(self, WEFT_SUBSCRIBE, tree, level, mask);
        }
    register_instance(a);
    if (temperament->plays_with_tokens) start_with_tokens(a);
    if (!one_in(a, 4)) enable_regulation(a);
    if (!one_in(a, 4)) enable_constraint(a);
}

void sim_act(sim_federate *self, const sim_temperament *temperament, bool in_handler) {
    if (!temperament->total_weight) return;
    actor a = {self, temperament};
    if (sim_is_frozen(self)) {
        act_frozen(a);
        return;
    }
    size_t i = 0;
    for (unsigned lot = below(a, temperament->total_weight); lot >= temperament->weights[i]; i++)
        lot -= temperament->weights[i];
    if (!in_handler || !actions[i].outside_handlers) actions[i].run(a);
}
