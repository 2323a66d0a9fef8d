/* Discoveries, reflections, interactions, removals, requests for values and retractions. */
#include <string.h>

#include "sim/checks.h"

static bool is_excused(const sim_federate *receiver, const sim_federate *sender) {
    return sender->lost || sim_is_cut(receiver, sender);
}

static uint32_t missing(const sim_federate *receiver, const sim_message *message) {
    return message->at[receiver->index].owed & ~message->at[receiver->index].got;
}

/* The values that the receiver may have queued by their stamp. */
static uint32_t maybe_ordered(const sim_federate *receiver, const sim_message *message) {
    const sim_clock *clock = &receiver->view.time;
    return clock->constraint == SIM_OFF && clock->constraint_tick < message->tick ? 0 : message->ordered;
}

bool sim_is_awaited(const sim_federate *receiver, const sim_message *message) {
    return missing(receiver, message) && !is_excused(receiver, message->sender);
}

bool sim_is_awaited_unordered(const sim_federate *receiver, const sim_message *message) {
    return sim_is_awaited(receiver, message) &&
           (missing(receiver, message) & ~maybe_ordered(receiver, message));
}

static sim_message *message_tagged(const sim_model *model, weft_bytes tag) {
    uint32_t index = UINT32_MAX;
    if (tag.size == sizeof index) memcpy(&index, tag.data, sizeof index);
    return index < model->messages.count ? model->messages.items[index] : NULL;
}

static unsigned retracted_removals(const sim_model *model, const sim_instance *instance) {
    unsigned count = 0;
    WEFT_EACH (message, &model->messages)
        count += (*message)->kind == SIM_REMOVAL && (*message)->instance == instance && (*message)->retracted;
    return count;
}

void sim_check_discovery(sim_federate *self, const weft_event *event) {
    sim_view *view = &self->view;
    sim_instance *instance = sim_instance_with_id(&self->world->model, event->discover.instance.id);
    SIM_REQUIRE(self, instance && instance->owner != self, "discovers what no other registered");
    sim_trace(self, "< discovers instance %u, \"%s\"", instance->index, event->discover.name);
    SIM_REQUIRE(self, !view->instances[instance->index].known, "discovers an instance twice");
    SIM_REQUIRE(
        self, view->instances[instance->index].removals <= retracted_removals(&self->world->model, instance),
        "discovers an instance that was removed");
    SIM_REQUIRE(self, instance->name < 0 || strcmp(event->discover.name, sim_names[instance->name]) == 0,
                "discovers under the wrong name");
    unsigned level = 0;
    while (level <= instance->level &&
           sim_tree_of(WEFT_OBJECTS)->classes[level] != event->discover.object_class.id)
        level++;
    bool settled = view->object_subscription_tick < instance->registered_tick;
    SIM_REQUIRE(self,
                settled ? (int)level == sim_nearest_subscribed(view, WEFT_OBJECTS, instance->level)
                        : level <= instance->level,
                "discovers as the wrong class");
    view->instances[instance->index].known = true;
    view->instances[instance->index].level = level;
}

/* The mask of the values, or UINT32_MAX if one is not as it was sent. */
static uint32_t whole_values(const sim_message *message, weft_tree tree, const void *items, size_t count) {
    uint32_t mask = 0;
    for (const weft_value *value = items; count--; value++) {
        unsigned bit = sim_member_bit(tree, value->id);
        if (!(bit & message->values & ~mask) || value->size != message->value_bytes ||
            memcmp(value->data, sim_value_bytes(message, bit), value->size) != 0)
            return UINT32_MAX;
        mask |= bit;
    }
    return mask;
}

static void check_sender_order(sim_federate *self, const sim_message *message) {
    unsigned *last_tick = &self->view.last_plain_tick[message->sender->index];
    SIM_REQUIRE(self, message->tick >= *last_tick, "m%u comes out of its sender's order", message->index);
    *last_tick = message->tick;
}

static void check_receipt(sim_federate *self, sim_message *message, uint32_t part,
                          const weft_message_info *info) {
    sim_view *view = &self->view;
    sim_receipt *receipt = &message->at[self->index];
    bool sent_ordered = info->sent_order == WEFT_ORDER_TIMESTAMP,
         by_stamp = info->received_order == WEFT_ORDER_TIMESTAMP;
    bool reliable = info->transportation == WEFT_RELIABLE;
    sim_trace(self, "< m%u, values %#x, %s", message->index, part, by_stamp ? "by stamp" : "as received");
    SIM_REQUIRE(self, message->sender != self && info->sender.id == message->sender->id, "the wrong sender");
    SIM_REQUIRE(self, !(receipt->got & part), "m%u comes twice", message->index);
    SIM_REQUIRE(self, !receipt->retraction_requested || !sent_ordered, "m%u comes after its retraction",
                message->index);
    SIM_REQUIRE(self, (message->ordered & part) == (sent_ordered ? part : 0), "the wrong sent order");
    SIM_REQUIRE(self, (message->best_effort & part) == (reliable ? 0 : part), "the wrong transportation");
    SIM_REQUIRE(self, message->timed ? sim_time_value(info->time) == message->stamp : !info->time.kind,
                "the wrong stamp");
    SIM_REQUIRE(self, info->retraction.id == (sent_ordered ? message->handle.id : 0),
                "the wrong retraction handle");
    receipt->got |= part;
    unsigned *heard_tick = &view->heard_tick[message->sender->index];
    *heard_tick = WEFT_MAX(*heard_tick, message->tick);
    if (by_stamp) {
        SIM_REQUIRE(self, sent_ordered, "m%u gained an order on the way", message->index);
        sim_check_ordered_delivery(self, message);
        return;
    }
    SIM_REQUIRE(
        self, !sent_ordered || view->time.constraint != SIM_ON || message->tick < view->time.constraint_tick,
        "m%u lost its order on the way", message->index);
    SIM_REQUIRE(self, !sim_holds_back(&view->time) || view->time.regulation == SIM_PENDING,
                "m%u comes to a constrained federate at rest", message->index);
    if (reliable && !(maybe_ordered(self, message) & part)) check_sender_order(self, message);
}

static void check_reflection(sim_federate *self, sim_message *message, const weft_event *event) {
    SIM_REQUIRE(self,
                message && message->kind == SIM_UPDATE && message->instance->id == event->reflect.instance.id,
                "reflects what nobody sent");
    SIM_REQUIRE(self, self->view.instances[message->instance->index].known, "reflects an unknown instance");
    unsigned level = self->view.instances[message->instance->index].level;
    uint32_t values = whole_values(message, WEFT_OBJECTS, event->reflect.values, event->reflect.count);
    SIM_REQUIRE(self, values && !(values & ~self->view.subscribed[WEFT_OBJECTS][level]),
                "m%u has damaged or unwanted values", message->index);
    check_receipt(self, message, values, &event->message);
}

static void check_interaction(sim_federate *self, sim_message *message, const weft_event *event) {
    SIM_REQUIRE(self, message && message->kind == SIM_INTERACTION, "receives what nobody sent");
    const sim_tree *tree = sim_tree_of(WEFT_INTERACTIONS);
    int level = sim_nearest_subscribed(&self->view, WEFT_INTERACTIONS, message->level);
    SIM_REQUIRE(self, level >= 0 && event->interaction.interaction_class.id == tree->classes[level],
                "m%u comes as the wrong class", message->index);
    SIM_REQUIRE(self,
                whole_values(message, WEFT_INTERACTIONS, event->interaction.values,
                             event->interaction.count) == (message->values & tree->masks[level]),
                "m%u has the wrong parameters", message->index);
    check_receipt(self, message, 1, &event->message);
}

static void check_removal(sim_federate *self, sim_message *removal, const weft_event *event) {
    sim_instance *instance = sim_instance_with_id(&self->world->model, event->removed.id);
    SIM_REQUIRE(self, instance && self->view.instances[instance->index].known, "removes an unknown instance");
    sim_trace(self, "< instance %u is removed", instance->index);
    self->view.instances[instance->index].known = false;
    self->view.instances[instance->index].removals++;
    /* A resignation has no tag, nor has a timed removal for one who joined after it was sent. */
    SIM_REQUIRE(self,
                removal ? removal->kind == SIM_REMOVAL && removal->instance == instance
                        : instance->deleted || instance->owner->lost,
                "removes what nobody deleted");
    if (removal) check_receipt(self, removal, 1, &event->message);
    bool by_stamp = removal && event->message.received_order == WEFT_ORDER_TIMESTAMP;
    WEFT_EACH (each, &self->world->model.messages) {
        sim_message *message = *each;
        if (message->instance != instance || message->kind == SIM_REQUEST) continue;
        if (message->kind == SIM_UPDATE && (!removal || message->tick < removal->tick))
            SIM_REQUIRE(self,
                        !sim_is_awaited_unordered(self, message) &&
                            !(by_stamp && sim_is_awaited(self, message) && message->stamp <= removal->stamp),
                        "the removal overtook m%u", message->index);
        message->at[self->index].owed = 0;
    }
}

void sim_check_delivery(sim_federate *self, const weft_event *event) {
    sim_message *message = message_tagged(&self->world->model, event->message.tag);
    if (event->kind == WEFT_EVENT_REFLECT)
        check_reflection(self, message, event);
    else if (event->kind == WEFT_EVENT_INTERACTION)
        check_interaction(self, message, event);
    else
        check_removal(self, message, event);
}

void sim_check_provide(sim_federate *self, const weft_event *event) {
    sim_message *request = message_tagged(&self->world->model, event->provide.tag);
    sim_instance *instance = sim_instance_with_id(&self->world->model, event->provide.instance.id);
    SIM_REQUIRE(self,
                request && request->kind == SIM_REQUEST && instance && instance->owner == self &&
                    !instance->deleted &&
                    (request->instance ? request->instance == instance : instance->level >= request->level),
                "is asked for what it cannot provide, or nobody requested");
    sim_trace(self, "< m%u asks for instance %u", request->index, instance->index);
    unsigned asked = 0;
    for (size_t i = 0; i < event->provide.count; i++)
        asked |= sim_member_bit(WEFT_OBJECTS, event->provide.attributes[i].id);
    SIM_REQUIRE(self, asked == (request->values & instance->owned), "is asked for the wrong attributes");
    SIM_REQUIRE(self, !(request->at[self->index].got >> instance->index & 1), "is asked twice");
    request->at[self->index].got |= 1U << instance->index;
}

void sim_check_retraction(sim_federate *self, const weft_event *event) {
    WEFT_EACH (each, &self->world->model.messages) {
        sim_message *message = *each;
        if (!message->retracted || message->handle.id != event->retraction.id) continue;
        sim_trace(self, "< m%u is to be retracted", message->index);
        SIM_REQUIRE(self, !message->at[self->index].retraction_requested, "m%u is retracted twice",
                    message->index);
        message->at[self->index].retraction_requested = true;
        return;
    }
    sim_fail(self, "is asked to retract what nobody retracted");
}

static void check_instances_at_rest(sim_federate *self) {
    const sim_model *model = &self->world->model;
    const sim_clock *clock = &self->view.time;
    for (const sim_instance *each = model->instances; each < model->instances + model->instance_count;
         each++) {
        if (each->owner == self || is_excused(self, each->owner) || sim_holds_back(clock)) continue;
        bool known = self->view.instances[each->index].known;
        SIM_REQUIRE(self, known || !sim_should_discover(&self->view, each),
                    "instance %u was never discovered", each->index);
        const sim_message *removal = each->removal;
        bool waits = removal && removal->ordered && !removal->retracted &&
                     (!removal->was_final || (clock->constraint == SIM_ON && removal->stamp >= clock->past));
        SIM_REQUIRE(self, !known || !each->deleted || waits, "instance %u was never removed", each->index);
    }
}

void sim_check_messages_at_rest(sim_federate *self) {
    const sim_clock *clock = &self->view.time;
    WEFT_EACH (each, &self->world->model.messages) {
        const sim_message *message = *each;
        const sim_receipt *receipt = &message->at[self->index];
        bool reported = self->view.reported_lost >> message->sender->index & 1;
        bool may_wait = message->kind != SIM_REQUEST && sim_holds_back(clock);
        uint32_t queued = clock->constraint == SIM_ON && message->stamp >= clock->past ? message->ordered : 0;
        SIM_REQUIRE(self, reported || may_wait || !(missing(self, message) & ~queued), "m%u never came",
                    message->index);
        SIM_REQUIRE(self,
                    reported || !message->retracted || !(receipt->got & message->ordered) ||
                        receipt->retraction_requested,
                    "m%u was delivered and retracted, with no request", message->index);
    }
    check_instances_at_rest(self);
}
