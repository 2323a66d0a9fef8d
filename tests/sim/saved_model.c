/* The model is saved and restored along with the federation, so every check holds on after a restore. */
#include <string.h>

#include "sim/calls.h"
#include "sim/checks.h"

/* Only the latest save is kept, so its messages and points are always the first of the model's. */
struct sim_saved {
    sim_model model;
    sim_federate federates[SIM_MOST_FEDERATES];
    unsigned federate_count;
    bool cut[SIM_MOST_FEDERATES][SIM_MOST_FEDERATES];
    WEFT_VEC(sim_message) messages;
    WEFT_VEC(sim_point) points;
};

void sim_saved_free(sim_saved *saved) {
    if (!saved) return;
    weft_vec_free(&saved->messages);
    weft_vec_free(&saved->points);
    free(saved);
}

static void undo_resignation(sim_model *model, const sim_federate *owner) {
    for (sim_instance *each = model->instances; each < model->instances + model->instance_count; each++) {
        if (each->owner != owner || !each->before_resigning.holds) continue;
        each->deleted = each->before_resigning.deleted;
        each->owned = each->before_resigning.owned;
        each->before_resigning.holds = false;
    }
}

void sim_save_model(sim_world *world) {
    sim_saved_free(world->saved);
    sim_saved *saved = world->saved = calloc(1, sizeof *saved);
    if (!saved) abort();
    saved->model = world->model;
    saved->federate_count = world->federate_count;
    WEFT_EACH (message, &world->model.messages)
        if (!weft_vec_push(&saved->messages, **message)) abort();
    WEFT_EACH (point, &world->model.points)
        if (!weft_vec_push(&saved->points, **point)) abort();
    SIM_EACH_FEDERATE (each, world) {
        bool member = weft_replica_member(sim_federation(world), each->id);
        sim_federate *copy = &saved->federates[each->index];
        *copy = *each;
        copy->life = member ? SIM_JOINED : SIM_ENDED;
        copy->lost &= !member;
        if (member) undo_resignation(&saved->model, each);
        each->view.ceremony.succeeded = member;
        SIM_EACH_FEDERATE (other, world)
            if (!member && sim_is_cut(each, other))
                saved->cut[each->index][other->index] = saved->cut[other->index][each->index] = true;
    }
    sim_trace(world->federates, "---- the save is written");
}

static void rewind_model(sim_model *model, const sim_saved *saved) {
    sim_model now = *model;
    while (now.messages.count > saved->messages.count) free(now.messages.items[--now.messages.count]);
    while (now.points.count > saved->points.count) free(now.points.items[--now.points.count]);
    for (size_t i = 0; i < now.messages.count; i++) *now.messages.items[i] = saved->messages.items[i];
    for (size_t i = 0; i < now.points.count; i++) *now.points.items[i] = saved->points.items[i];
    *model = saved->model;
    model->tick = now.tick;
    model->messages = now.messages;
    model->points = now.points;
}

/* Whoever is not a member is on its way in or out, and would belong to neither the saved world nor this. */
static void clear_stage(sim_world *world) {
    SIM_EACH_FEDERATE (each, world) {
        if (each->life == SIM_ENDED) continue;
        sim_connection *connection = each->node->connection;
        if (connection->client.federation && each->life != SIM_JOINING) {
            sim_leave_links(each);
        } else {
            sim_channel_cut(&connection->up, 0);
            sim_kill(each);
        }
    }
    sim_free_links(world);
}

void sim_restore_model(sim_world *world) {
    const sim_saved *saved = world->saved;
    clear_stage(world);
    rewind_model(&world->model, saved);
    memcpy(world->federates, saved->federates, sizeof world->federates);
    world->federate_count = saved->federate_count;
    sim_trace(world->federates, "---- the save is restored");
    SIM_EACH_FEDERATE (each, world) {
        SIM_EACH_FEDERATE (other, world)
            if (saved->cut[each->index][other->index]) sim_link_between(each, other)->cut = true;
        each->lost |= each->life == SIM_JOINED; /* unless a process turns out to have taken its place */
        each->life = SIM_ENDED;
    }
    WEFT_EACH (connection, &world->connections) (*connection)->federate = NULL;
    for (sim_node *node = world->nodes; node < world->nodes + SIM_MOST_NODES; node++) {
        if (!node->federate) continue;
        sim_federate *self = sim_federate_with_id(world, node->connection->client.member);
        node->federate = node->connection->federate = self;
        if (!self || !self->lost) { /* the save was damaged */
            node->federate = node->connection->federate = NULL;
            sim_node_restart(world, node);
            continue;
        }
        self->node = node;
        self->lrc = &node->lrc;
        self->life = SIM_JOINED;
        self->lost = false;
        self->view.ceremony = (sim_ceremony){SIM_RESTORE_DONE, .succeeded = true};
        node->restoring = true;
        if (node->lrc.in.resigning) sim_note_resignation(self, node->resigns_deleting);
    }
}
