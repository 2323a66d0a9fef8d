/* Drives the sequencer as src/node/coordinator.c does. */
#include "sim/world.h"

enum { PATIENCE_TICKS = 60 };

sim_connection *sim_connect(sim_world *world) {
    sim_connection *connection = calloc(1, sizeof *connection);
    if (!connection || !weft_vec_push(&world->connections, connection)) abort();
    sim_channel_init(&connection->up, &world->network);
    sim_channel_init(&connection->down, &world->network);
    connection->down.buffered = true;
    connection->client = weft_client_new(&connection->down.outlet);
    return connection;
}

static bool visit(sim_world *world, sim_connection *connection) {
    weft_client *client = &connection->client;
    bool active = sim_channel_is_busy(&connection->up);
    for (sim_record *record;
         active && !sim_one_in(&world->network.random, 8) && (record = sim_channel_take(&connection->up));) {
        if (weft_sequencer_receive(&world->sequencer, client, record->bytes, record->size)) {
            sim_fail(connection->federate, "the coordinator refused a record: %s", weft_error_message());
            weft_sequencer_evict(&world->sequencer, client, weft_error_message());
        }
        free(record);
        if (client->member && connection->federate) connection->federate->id = client->member;
    }
    if (connection->dropped || !sim_channel_is_over(&connection->up)) return active;
    weft_sequencer_drop(&world->sequencer, client, "its connection ended");
    connection->dropped = true;
    return true;
}

static void note_eviction(sim_connection *connection) {
    sim_federate *federate = connection->federate;
    sim_channel_cut(&connection->down, SIZE_MAX);
    if (!federate || federate->lost) return;
    sim_trace(federate, "is evicted");
    federate->lost = true;
    bool has_cause = false;
    SIM_EACH_FEDERATE (other, federate->world) has_cause |= sim_is_cut(federate, other);
    SIM_REQUIRE(federate, has_cause, "evicted, though none of its links was cut");
}

bool sim_coordinator_turn(sim_world *world) {
    bool active = false, holding = false;
    WEFT_EACH (connection, &world->connections) active |= visit(world, *connection);
    bool flush = world->sequencer.urgent || (world->flush_due && world->network.clock >= world->flush_due);
    world->sequencer.urgent = false;
    WEFT_EACH (each, &world->connections) {
        sim_connection *connection = *each;
        active |= connection->down.unflushed;
        if (flush) connection->down.unflushed = 0;
        holding |= connection->down.unflushed;
        if (connection->client.evicted && !connection->down.ended) note_eviction(connection);
    }
    if (!holding)
        world->flush_due = 0;
    else if (!world->flush_due)
        world->flush_due = world->network.clock + PATIENCE_TICKS;
    return active;
}
