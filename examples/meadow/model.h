/* A food chain: hares eat grass, and foxes eat hares. It knows nothing of the RTI. */
#ifndef MEADOW_MODEL_H
#define MEADOW_MODEL_H

typedef enum { GRASS, HARES, FOXES, SPECIES_COUNT } species;

enum { DAYS_PER_YEAR = 365, YEARS = 100, LAST_DAY = YEARS * DAYS_PER_YEAR };

typedef struct {
    double size[SPECIES_COUNT];
} meadow;

extern const char *const species_names[SPECIES_COUNT];
extern const meadow first_meadow;

/* The size of one population on `day`, given the meadow of the day before. */
double next_size(species which, const meadow *yesterday, int day);

#endif
