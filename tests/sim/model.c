#include "sim/model.h"

#include <math.h>

#include "sim/random.h"

const char *const sim_names[] = {"ash", "birch", "cedar"}, *const sim_labels[] = {"ready", "set", "go"};

void sim_model_free(sim_model *model) {
    WEFT_EACH (message, &model->messages) free(*message);
    WEFT_EACH (point, &model->points) free(*point);
    weft_vec_free(&model->messages);
    weft_vec_free(&model->points);
}

sim_instance *sim_instance_with_id(sim_model *model, uint64_t id) {
    for (unsigned i = 0; i < model->instance_count; i++)
        if (model->instances[i].id == id) return &model->instances[i];
    return NULL;
}

const void *sim_value_bytes(const sim_message *message, unsigned bit) {
    enum { STARTS = 1021 };
    static unsigned char noise[SIM_MOST_VALUE_BYTES + STARTS];
    static sim_random random;
    if (!random.state)
        for (size_t i = 0; i < sizeof noise; i++) noise[i] = (unsigned char)sim_next(&random);
    return noise + (message->index * 32 + bit) % STARTS;
}

int sim_nearest_subscribed(const sim_view *view, weft_tree tree, unsigned level) {
    int nearest = (int)level;
    while (nearest >= 0 && !view->subscribed[tree][nearest]) nearest--;
    return nearest;
}

bool sim_should_discover(const sim_view *view, const sim_instance *instance) {
    int level = sim_nearest_subscribed(view, WEFT_OBJECTS, instance->level);
    return level >= 0 && !instance->deleted && (view->subscribed[WEFT_OBJECTS][level] & instance->owned);
}

weft_time sim_time(weft_time_kind kind, double value) {
    return kind == WEFT_TIME_FLOAT64 ? weft_time_f64(value)
                                     : weft_time_i64(value < 0x1p62 ? (int64_t)value : INT64_MAX);
}

double sim_time_value(weft_time time) {
    if (time.kind == WEFT_TIME_NONE) return INFINITY;
    return time.kind == WEFT_TIME_FLOAT64 ? time.f64 : (double)time.i64;
}

double sim_just_after(weft_time_kind kind, double time) {
    return kind == WEFT_TIME_FLOAT64 ? nextafter(time, INFINITY) : time + 1;
}

bool sim_is_strict(weft_advance_mode mode) {
    return mode == WEFT_ADVANCE_TIME || mode == WEFT_ADVANCE_NEXT_MESSAGE;
}

double sim_reach_from(weft_time_kind kind, const sim_clock *clock, double time, bool closed) {
    return closed && clock->lookahead == 0 ? sim_just_after(kind, time) : time + clock->lookahead;
}

double sim_earliest_stamp(weft_time_kind kind, const sim_clock *clock) {
    if (!clock->advancing) return clock->reach;
    return fmax(clock->reach, sim_reach_from(kind, clock, clock->requested, sim_is_strict(clock->mode)));
}

double sim_retraction_limit(const sim_clock *clock) {
    return fmax(clock->final_up_to, (clock->advancing ? clock->requested : clock->now) + clock->lookahead);
}

bool sim_holds_back(const sim_clock *clock) {
    return clock->constraint == SIM_ON && !clock->advancing && !clock->asynchronous;
}
