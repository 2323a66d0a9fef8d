/* Taking federates of this process through a save or a restore. Lists end with NULL. */
#ifndef WEFT_TESTS_SAVING_H
#define WEFT_TESTS_SAVING_H

#include "support/federate.h"

#define ALL(...) ((federate *const[]){__VA_ARGS__, NULL})
#define NOW ((weft_time){0})

federate *join_as(const char *name, const char *type);
void expect_of_all(place where, federate *const *all, const char *pattern);
#define EXPECT_OF(all, pattern) expect_of_all(HERE, all, pattern)

/* The first of the list asks. These return once all have been told to start. */
void start_save(federate *const *all, const char *label);
void start_restore(federate *const *all, const char *label);
void complete_save(federate *const *all);
/* These go through to success. */
void save_all(federate *const *all, const char *label);
void restore_all(federate *const *all, const char *label);

/* Where the scene's coordinator keeps a save with a plain label. The path holds until the next call. */
const char *save_path(const char *label);

#endif
