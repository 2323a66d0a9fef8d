/* A federate that looks after one species, and learns of the others only through the RTI. */
#ifndef MEADOW_FEDERATE_H
#define MEADOW_FEDERATE_H

#include "model.h"

typedef struct {
    meadow seen; /* as of `time` */
    double time, seconds;
    long updates;
} diary;

/* Joins, lives through all the days and resigns. On failure it prints why and ends the process. */
diary run_federate(species mine, const char *federation, const char *fom);

#endif
