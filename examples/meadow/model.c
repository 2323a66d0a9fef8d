#include "model.h"

#include <math.h>

const char *const species_names[SPECIES_COUNT] = {"grass", "hares", "foxes"};
const meadow first_meadow = {{[GRASS] = 8000, [HARES] = 100, [FOXES] = 10}};

double next_size(species which, const meadow *yesterday, int day) {
    double grass = yesterday->size[GRASS], hares = yesterday->size[HARES], foxes = yesterday->size[FOXES];
    double sunshine = 1 + 0.8 * sin(2 * M_PI * day / DAYS_PER_YEAR);
    double free_ground = 1 - grass / 10000;

    /* Each grows by what it feeds on, and shrinks by being eaten and by age. */
    double growth[SPECIES_COUNT] = {
        [GRASS] = 0.02 * sunshine * free_ground - 0.00002 * hares,
        [HARES] = 0.000004 * grass - 0.0004 * foxes - 0.004,
        [FOXES] = 0.00001 * hares - 0.005,
    };
    return yesterday->size[which] * (1 + growth[which]);
}
