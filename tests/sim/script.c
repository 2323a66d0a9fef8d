#include "sim/script.h"

#include <string.h>

sim_federate *sim_enter(sim_world *world, const char *name, unsigned roles, double lookahead) {
    sim_node *node = world->nodes;
    while (strcmp(node->name, name) != 0) node++;
    sim_federate *self = sim_join(world, node);
    sim_lull(world);
    for (weft_tree tree = WEFT_OBJECTS; tree <= WEFT_INTERACTIONS; tree++)
        for (unsigned level = 0; level < sim_tree_of(tree)->levels; level++) {
            unsigned mask = tree == WEFT_OBJECTS ? sim_tree_of(tree)->masks[level] : 0;
            sim_declare(self, WEFT_PUBLISH, tree, level, mask);
            sim_declare(self, WEFT_SUBSCRIBE, tree, level, mask);
        }
    if (roles & SIM_REGULATING) sim_enable_regulation(self, lookahead);
    if (roles & SIM_CONSTRAINED) sim_set_constrained(self, true);
    sim_lull(world);
    return self;
}

sim_message *sim_interact_at(sim_federate *self, double stamp) {
    return sim_send(
        self, (sim_message){SIM_INTERACTION, .level = SIM_ORDERED_CLASS, .timed = true, .stamp = stamp});
}

sim_message *sim_update_at(sim_federate *self, sim_instance *instance, unsigned values, double stamp) {
    return sim_send(self,
                    (sim_message){SIM_UPDATE, instance, .values = values, .timed = true, .stamp = stamp});
}

void sim_conclude(sim_world *world) {
    sim_finish(world);
    sim_world_free(world);
}
