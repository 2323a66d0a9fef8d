#include "base/vec.h"

#include <string.h>

bool weft_vec_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t grown = WEFT_MAX(wanted, *capacity ? *capacity * 2 : 4);
    char *memory;
    memcpy(&memory, items, sizeof memory);
    memory = reallocarray(memory, grown, item_size);
    if (!memory) return false;
    memset(memory + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}
