#include "sim/calls.h"

/* ---- Declarations ---- */

void sim_waive_requests(sim_instance *instance) {
    WEFT_EACH (message, &instance->owner->world->model.messages)
        if ((*message)->kind == SIM_REQUEST)
            (*message)->at[instance->owner->index].owed &= ~(1U << instance->index);
}

static void unpublish(sim_federate *self, weft_tree tree, unsigned level, unsigned mask) {
    sim_model *model = &self->world->model;
    unsigned left = self->view.published[tree][level] &= ~mask;
    for (sim_instance *each = model->instances; each < model->instances + model->instance_count; each++) {
        if (tree != WEFT_OBJECTS || each->owner != self || each->level != level) continue;
        each->owned &= left;
        each->deletable &= left != 0;
        sim_waive_requests(each);
    }
}

/* The values of a message that the receiver wants, by subscriptions made no later than `tick`. */
static unsigned wanted(const sim_view *view, const sim_message *message, unsigned tick) {
    if (message->kind == SIM_INTERACTION) {
        for (unsigned level = 0; level <= message->level; level++)
            if (view->subscribed[WEFT_INTERACTIONS][level] &&
                view->subscribed_tick[WEFT_INTERACTIONS][level][0] <= tick)
                return 1;
        return 0;
    }
    const sim_instance *instance = message->instance;
    unsigned level = view->instances[instance->index].level, mask = 0;
    if (!view->instances[instance->index].known) {
        if (view->object_subscription_tick > instance->registered_tick ||
            !sim_should_discover(view, instance) || view->instances[instance->index].removals)
            return 0;
        level = (unsigned)sim_nearest_subscribed(view, WEFT_OBJECTS, instance->level);
    }
    for (unsigned i = 0; i < SIM_MEMBERS; i++)
        if (view->subscribed_tick[WEFT_OBJECTS][level][i] <= tick) mask |= 1U << i;
    return mask & view->subscribed[WEFT_OBJECTS][level];
}

static void change_subscription(sim_federate *self, bool on, weft_tree tree, unsigned level, unsigned mask) {
    sim_view *view = &self->view;
    sim_model *model = &self->world->model;
    unsigned tick = ++model->tick, *subscribed = &view->subscribed[tree][level];
    for (unsigned i = 0; i < SIM_MEMBERS; i++)
        if ((mask & ~*subscribed) >> i & 1) view->subscribed_tick[tree][level][i] = tick;
    *subscribed = on ? *subscribed | mask : *subscribed & ~mask;
    if (tree == WEFT_OBJECTS) view->object_subscription_tick = tick;
    WEFT_EACH (each, &model->messages) {
        sim_message *message = *each;
        if (message->at[self->index].owed &&
            message->kind == (tree == WEFT_OBJECTS ? SIM_UPDATE : SIM_INTERACTION))
            message->at[self->index].owed &= wanted(view, message, message->tick);
    }
}

void sim_declare(sim_federate *self, weft_declaring what, weft_tree tree, unsigned level, unsigned mask) {
    static const char *const verbs[] = {"publishes", "unpublishes", "subscribes to",
                                        "subscribes passively to", "unsubscribes from"};
    sim_trace(self, "%s %s class %u, attributes %#x", verbs[what], tree ? "interaction" : "object", level,
              mask);
    uint32_t class_id = sim_tree_of(tree)->classes[level];
    weft_attribute attributes[SIM_MEMBERS];
    if (!sim_expect(self,
                    mask ? weft_lrc_declare_attributes(self->lrc, what, class_id, attributes,
                                                       sim_attributes(mask, attributes), NULL)
                         : weft_lrc_declare_class(self->lrc, what, tree, class_id),
                    WEFT_OK))
        return;
    if (!mask) mask = tree == WEFT_OBJECTS ? sim_tree_of(tree)->masks[level] : 1;
    if (what == WEFT_PUBLISH)
        self->view.published[tree][level] |= mask;
    else if (what == WEFT_UNPUBLISH)
        unpublish(self, tree, level, mask);
    else
        change_subscription(self, what != WEFT_UNSUBSCRIBE, tree, level, mask);
}

/* ---- Names and instances ---- */

void sim_reserve_name(sim_federate *self, unsigned name) {
    sim_trace(self, "reserves \"%s\"", sim_names[name]);
    self->view.unanswered[name]++;
    sim_expect(self, weft_lrc_reserve_names(self->lrc, &sim_names[name], 1, false), WEFT_OK);
}

void sim_release_name(sim_federate *self, unsigned name) {
    sim_trace(self, "releases \"%s\"", sim_names[name]);
    self->view.held_names &= ~(1U << name);
    self->view.overtaken[name] = self->view.unanswered[name];
    sim_expect(self, weft_lrc_release_names(self->lrc, &sim_names[name], 1), WEFT_OK);
}

static weft_status name_verdict(const sim_model *model, const sim_federate *self, int name,
                                weft_status status) {
    for (const sim_instance *each = model->instances; each < model->instances + model->instance_count;
         each++) {
        if (name < 0 || each->name != name || each->owner != self) continue;
        /* A timed removal frees the name only when it can no longer be retracted. */
        bool lingers =
            each->removal && each->removal->ordered && status == WEFT_E_OBJECT_INSTANCE_NAME_IN_USE;
        if (!each->deleted || lingers) return WEFT_E_OBJECT_INSTANCE_NAME_IN_USE;
    }
    return WEFT_OK;
}

sim_instance *sim_register(sim_federate *self, unsigned level, int name) {
    sim_model *model = &self->world->model;
    if (model->instance_count == SIM_MOST_INSTANCES) return NULL;
    sim_trace(self, "registers instance %u of class %u, name %d", model->instance_count, level, name);
    const sim_tree *tree = sim_tree_of(WEFT_OBJECTS);
    unsigned published = self->view.published[WEFT_OBJECTS][level];
    weft_instance handle = {0};
    weft_status status = weft_lrc_register(self->lrc, tree->classes[level], name < 0 ? NULL : sim_names[name],
                                           NULL, 0, &handle);
    if (!sim_expect(self, status,
                    published ? name_verdict(model, self, name, status) : WEFT_E_OBJECT_CLASS_NOT_PUBLISHED))
        return NULL;
    sim_instance *instance = &model->instances[model->instance_count];
    *instance = (sim_instance){
        self, handle.id, model->instance_count++, level, published, tree->ordered, ++model->tick, name, true};
    return instance;
}

void sim_order_attributes(sim_federate *self, sim_instance *instance, unsigned mask, bool by_stamp) {
    sim_trace(self, "orders %#x of instance %u by %s", mask, instance->index, by_stamp ? "stamp" : "receipt");
    weft_attribute attributes[SIM_MEMBERS];
    weft_status status =
        weft_lrc_change_attribute_order(self->lrc, instance->id, attributes, sim_attributes(mask, attributes),
                                        by_stamp ? WEFT_ORDER_TIMESTAMP : WEFT_ORDER_RECEIVE);
    if (sim_expect(self, status, mask & ~instance->owned ? WEFT_E_ATTRIBUTE_NOT_OWNED : WEFT_OK))
        instance->ordered = by_stamp ? instance->ordered | mask : instance->ordered & ~mask;
}

void sim_order_interaction(sim_federate *self, unsigned level, bool by_stamp) {
    sim_trace(self, "orders interaction class %u by %s", level, by_stamp ? "stamp" : "receipt");
    weft_status status =
        weft_lrc_change_interaction_order(self->lrc, sim_tree_of(WEFT_INTERACTIONS)->classes[level],
                                          by_stamp ? WEFT_ORDER_TIMESTAMP : WEFT_ORDER_RECEIVE);
    bool published = self->view.published[WEFT_INTERACTIONS][level];
    if (sim_expect(self, status, published ? WEFT_OK : WEFT_E_INTERACTION_CLASS_NOT_PUBLISHED))
        self->view.ordered_classes = (self->view.ordered_classes & ~(1U << level)) | (unsigned)by_stamp
                                                                                         << level;
}

/* ---- Messages ---- */

static weft_status call(sim_federate *self, sim_message *message) {
    weft_send_options options = {.tag = {&message->index, sizeof message->index},
                                 .retraction = &message->handle};
    if (message->timed) options.time = sim_time(self->world->setup.time_kind, message->stamp);
    const sim_tree *tree = sim_tree_of(message->kind == SIM_INTERACTION ? WEFT_INTERACTIONS : WEFT_OBJECTS);
    uint32_t class_id = tree->classes[message->level];
    weft_value values[SIM_MEMBERS];
    weft_attribute attributes[SIM_MEMBERS];
    size_t count = 0;
    for (unsigned i = 0; i < SIM_MEMBERS; i++) {
        if (!(message->values >> i & 1)) continue;
        attributes[count].id = tree->members[i];
        values[count++] =
            (weft_value){tree->members[i], sim_value_bytes(message, 1U << i), message->value_bytes};
    }
    if (message->kind == SIM_INTERACTION)
        return weft_lrc_send_interaction(self->lrc, class_id, values, count, &options);
    if (!message->instance)
        return weft_lrc_request_class_update(self->lrc, class_id, attributes, count, options.tag);
    uint64_t id = message->instance->id;
    if (message->kind == SIM_UPDATE) return weft_lrc_update(self->lrc, id, values, count, &options);
    if (message->kind == SIM_REMOVAL) return weft_lrc_delete(self->lrc, id, &options);
    return weft_lrc_request_instance_update(self->lrc, id, attributes, count, options.tag);
}

/* An interaction and a removal go whole, as bit 0. */
static void choose_ways(const sim_federate *self, sim_message *message) {
    if (message->kind == SIM_UPDATE) {
        message->ordered = message->values & message->instance->ordered;
        message->best_effort = message->values & sim_tree_of(WEFT_OBJECTS)->best_effort;
    } else if (message->kind == SIM_INTERACTION) {
        message->ordered = self->view.ordered_classes >> message->level & 1;
        message->best_effort = sim_tree_of(WEFT_INTERACTIONS)->best_effort >> message->level & 1;
    } else {
        message->ordered = message->kind == SIM_REMOVAL;
    }
    if (!message->timed || self->view.time.regulation != SIM_ON) message->ordered = 0;
}

static weft_status verdict(const sim_federate *self, const sim_message *message, weft_status status) {
    const sim_clock *clock = &self->view.time;
    if (message->kind == SIM_UPDATE && (message->values & ~message->instance->owned))
        return WEFT_E_ATTRIBUTE_NOT_OWNED;
    if (message->kind == SIM_REMOVAL && !message->instance->deletable)
        return WEFT_E_DELETE_PRIVILEGE_NOT_HELD;
    if (message->kind == SIM_INTERACTION && !self->view.published[WEFT_INTERACTIONS][message->level])
        return WEFT_E_INTERACTION_CLASS_NOT_PUBLISHED;
    if (!message->ordered) return WEFT_OK;
    bool closed_by_others = clock->just_placed && message->stamp == clock->now && status;
    return closed_by_others || message->stamp < sim_earliest_stamp(self->world->setup.time_kind, clock)
               ? WEFT_E_INVALID_LOGICAL_TIME
               : WEFT_OK;
}

static uint32_t instances_asked_of(const sim_federate *owner, const sim_message *request) {
    const sim_model *model = &owner->world->model;
    uint32_t asked = 0;
    for (const sim_instance *each = model->instances; each < model->instances + model->instance_count; each++)
        if (each->owner == owner && !each->deleted && (each->owned & request->values) &&
            (request->instance ? request->instance == each : each->level >= request->level))
            asked |= 1U << each->index;
    return asked;
}

static uint32_t owed_to(const sim_federate *receiver, const sim_message *message) {
    unsigned heard_tick = message->sender->view.heard_tick[receiver->index];
    if (heard_tick < receiver->view.joined_tick) return 0;
    if (message->kind == SIM_REQUEST) return instances_asked_of(receiver, message);
    if (message->kind == SIM_REMOVAL) return receiver->view.instances[message->instance->index].known;
    unsigned sent = message->kind == SIM_UPDATE ? message->values : 1;
    return sent & ~message->best_effort & wanted(&receiver->view, message, heard_tick);
}

sim_message *sim_send(sim_federate *self, sim_message draft) {
    static const char *const verbs[] = {"updates instance", "sends interaction", "deletes instance",
                                        "requests"};
    sim_model *model = &self->world->model;
    draft.sender = self;
    draft.index = (uint32_t)model->messages.count;
    choose_ways(self, &draft);
    sim_trace(self, "m%u: %s %u, values %#x, ordered %#x, stamp %.17g", draft.index, verbs[draft.kind],
              draft.instance ? draft.instance->index : draft.level, draft.values, draft.ordered,
              draft.timed ? draft.stamp : -1);
    weft_status status = call(self, &draft);
    if (status == WEFT_WOULD_WAIT && self->lrc->full_peer) {
        sim_trace(self, "  waits for room");
        self->node->blocked = true;
        self->node->unsent = draft;
        self->lrc->blocked_on = self->lrc->full_peer;
        return NULL;
    }
    if (!sim_expect(self, status, verdict(self, &draft, status))) return NULL;

    sim_message *message = malloc(sizeof *message);
    if (!message || !weft_vec_push(&model->messages, message)) abort();
    *message = draft;
    message->tick = ++model->tick;
    message->was_final = message->stamp <= sim_retraction_limit(&self->view.time);
    SIM_EACH_LIVE (receiver, self->world) {
        if (receiver == self) continue;
        message->at[receiver->index].owed = owed_to(receiver, message);
        if (message->ordered && !self->lost && receiver->view.time.constraint == SIM_ON &&
            message->stamp < receiver->view.time.past)
            sim_fail(self, "m%u was sent into the past of %s", message->index, receiver->node->name);
    }
    if (message->kind == SIM_REMOVAL) {
        message->instance->deleted = true;
        message->instance->removal = message;
        sim_waive_requests(message->instance);
    }
    return message;
}
