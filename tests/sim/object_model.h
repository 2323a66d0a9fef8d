/* The FOM of every simulated federation: one chain of object classes and one of interaction classes. A class
 * is known by its level in the chain, and its attributes or parameters by the bits of a mask. */
#ifndef WEFT_SIM_OBJECT_MODEL_H
#define WEFT_SIM_OBJECT_MODEL_H

#include "rti/services.h"

enum { SIM_OBJECT_LEVELS = 3, SIM_LEVELS = 4, SIM_MEMBERS = 5 };

/* Object classes are at levels 0 to 2, with these attributes. */
enum {
    SIM_ORDERED = 1,             /* from level 0 */
    SIM_BEST_EFFORT = 2,         /* from level 0 */
    SIM_PLAIN = 4,               /* from level 1 */
    SIM_ORDERED_BEST_EFFORT = 8, /* from level 1 */
    SIM_ALSO_ORDERED = 16        /* from level 2 */
};

/* Interaction classes, by level. */
enum { SIM_ORDERED_CLASS, SIM_PLAIN_CLASS, SIM_ORDERED_BEST_EFFORT_CLASS, SIM_BEST_EFFORT_CLASS };

typedef struct {
    uint32_t classes[SIM_LEVELS], members[SIM_MEMBERS];
    unsigned levels, masks[SIM_LEVELS];
    unsigned ordered, best_effort; /* masks of attributes, or of the levels of interaction classes */
} sim_tree;

/* A token has three values and the privilege to delete. Subscriptions have one more bit, for the signal. */
enum { SIM_TOKEN_BITS = 4, SIM_TOKEN_VALUES = 7, SIM_PRIVILEGE = 8, SIM_SIGNAL = 16 };
enum { SIM_DIMENSIONS = 2, SIM_DIMENSION_END = 8 };

typedef struct {
    uint32_t token, signal, attributes[SIM_TOKEN_BITS];
    weft_dimension dimensions[SIM_DIMENSIONS];
} sim_handles;

const sim_handles *sim_token_handles(void);
const sim_tree *sim_tree_of(weft_tree tree);
weft_bytes sim_modules(void);
/* Returns how many handles the mask holds. */
size_t sim_attributes(unsigned mask, weft_attribute attributes[SIM_MEMBERS]);
/* Zero for a handle that the tree lacks. */
unsigned sim_member_bit(weft_tree tree, uint32_t id);

#endif
