#include "sim/calls.h"
#include "sim/tokens.h"

sim_federate *sim_join(sim_world *world, sim_node *node) {
    sim_federate *self = &world->federates[world->federate_count];
    *self = (sim_federate){world, node, &node->lrc, world->federate_count++, .name = node->name};
    node->contact = ++world->joins;
    node->federate = node->connection->federate = self;
    self->view.joined_tick = ++world->model.tick;
    self->view.ordered_classes = sim_tree_of(WEFT_INTERACTIONS)->ordered;
    for (unsigned i = 0; i < SIM_MOST_FEDERATES; i++) self->view.heard_tick[i] = world->model.lull_tick;
    sim_trace(self, "joins");
    sim_expect(self,
               weft_lrc_join(self->lrc, "world", node->name, "type", (weft_bytes){0},
                             (weft_bytes){&node->contact, sizeof node->contact}),
               WEFT_OK);
    return self;
}

void sim_note_resignation(sim_federate *self, bool deletes) {
    sim_model *model = &self->world->model;
    self->life = SIM_RESIGNING;
    self->node->resigns_deleting = deletes;
    for (sim_instance *each = model->instances; each < model->instances + model->instance_count; each++) {
        if (each->owner != self) continue;
        each->before_resigning.deleted = each->deleted;
        each->before_resigning.owned = each->owned;
        each->before_resigning.holds = true;
        each->deleted |= deletes && each->deletable;
        each->owned = 0;
    }
}

void sim_resign(sim_federate *self, weft_resign_action action) {
    sim_model *model = &self->world->model;
    bool divests = action == WEFT_RESIGN_DIVEST || action == WEFT_RESIGN_DELETE_THEN_DIVEST ||
                   action == WEFT_RESIGN_CANCEL_THEN_DELETE_THEN_DIVEST;
    bool deletes = action == WEFT_RESIGN_DELETE || (divests && action != WEFT_RESIGN_DIVEST), keeps = false;
    for (sim_instance *each = model->instances; each < model->instances + model->instance_count; each++)
        keeps |= each->owner == self && !each->deleted && each->deletable && !deletes && !divests;
    sim_trace(self, "resigns with action %d", action);
    weft_status status = weft_lrc_resign(self->lrc, action);
    if (!sim_expect(self, status,
                    sim_token_resign_verdict(self, deletes || divests, status,
                                             keeps ? WEFT_E_FEDERATE_OWNS_ATTRIBUTES : WEFT_OK)))
        return;
    sim_note_resignation(self, deletes);
}

void sim_register_point(sim_federate *self, unsigned label, uint32_t parties) {
    sim_model *model = &self->world->model;
    uint32_t index = (uint32_t)model->points.count;
    sim_point *point = malloc(sizeof *point);
    if (!point || !weft_vec_push(&model->points, point)) abort();
    *point = (sim_point){self, label, ++model->tick, .open = !parties, .parties = parties};
    weft_federate members[SIM_MOST_FEDERATES];
    weft_sync_options options = {{&index, sizeof index}, members};
    SIM_EACH_FEDERATE (each, self->world) {
        if (parties >> each->index & 1) members[options.member_count++].id = each->id;
        if (!parties && sim_is_live(each)) point->parties |= 1U << each->index;
    }
    sim_trace(self, "registers point \"%s\" for %#x", sim_labels[label], parties);
    sim_expect(self, weft_lrc_register_sync_point(self->lrc, sim_labels[label], &options), WEFT_OK);
}

void sim_achieve(sim_federate *self, unsigned label, bool successfully) {
    sim_point *point = self->view.announced[label];
    if (!point || point->achieved_tick[self->index]) return;
    sim_trace(self, "achieves \"%s\"", sim_labels[label]);
    point->achieved_tick[self->index] = ++self->world->model.tick;
    if (!successfully) point->failed |= 1U << self->index;
    sim_expect(self, weft_lrc_achieve_sync_point(self->lrc, sim_labels[label], successfully), WEFT_OK);
}
