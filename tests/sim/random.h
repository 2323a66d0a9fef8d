/* Seeded random numbers (splitmix64), the same on every machine. */
#ifndef WEFT_SIM_RANDOM_H
#define WEFT_SIM_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} sim_random;

static inline uint64_t sim_next(sim_random *random) {
    uint64_t mixed = random->state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31;
}

static inline unsigned sim_below(sim_random *random, uint64_t limit) {
    return (unsigned)((sim_next(random) >> 32) * limit >> 32);
}

/* Never true for zero. */
static inline bool sim_one_in(sim_random *random, unsigned odds) { return odds && !sim_below(random, odds); }

#endif
