#include "base/map.h"

#include <stdlib.h>
#include <string.h>

static size_t next_slot(const weft_map *map, size_t at) { return (at + 1) & (map->capacity - 1); }

static void place(weft_map *map, weft_map_entry entry) {
    size_t at = weft_map_home(map, entry.key);
    while (map->entries[at].value) at = next_slot(map, at);
    map->entries[at] = entry;
    map->count++;
}

bool weft_map_add(weft_map *map, uint64_t key, void *value) {
    if (map->count * 2 >= map->capacity) {
        weft_map grown = {.capacity = map->capacity ? map->capacity * 2 : 8};
        grown.entries = calloc(grown.capacity, sizeof *grown.entries);
        if (!grown.entries) return false;
        grown.shift = 64 - (unsigned)__builtin_ctzll(grown.capacity);
        for (size_t at = 0; at < map->capacity; at++)
            if (map->entries[at].value) place(&grown, map->entries[at]);
        free(map->entries);
        *map = grown;
    }
    place(map, (weft_map_entry){key, value});
    return true;
}

/* Moves later entries of the run back, so that no lookup stops early at the gap. */
static void *vacate(weft_map *map, size_t gap) {
    void *value = map->entries[gap].value;
    if (!value) return NULL;
    size_t mask = map->capacity - 1;
    for (size_t at = next_slot(map, gap); map->entries[at].value; at = next_slot(map, at)) {
        if (((at - weft_map_home(map, map->entries[at].key)) & mask) < ((at - gap) & mask)) continue;
        map->entries[gap] = map->entries[at];
        gap = at;
    }
    map->entries[gap] = (weft_map_entry){0};
    map->count--;
    return value;
}

void *weft_map_remove(weft_map *map, uint64_t key) {
    if (!map->count) return NULL;
    size_t at = weft_map_home(map, key);
    while (map->entries[at].value && map->entries[at].key != key) at = next_slot(map, at);
    return vacate(map, at);
}

void weft_map_free(weft_map *map) {
    free(map->entries);
    *map = (weft_map){0};
}

uint64_t weft_hash_text(const char *name) {
    uint64_t hash = 0xCBF29CE484222325U; /* FNV-1a */
    for (; *name; name++) hash = (hash ^ (unsigned char)*name) * 0x100000001B3U;
    return hash;
}

static const char *name_of(const void *value) { return *(const char *const *)value; }

static size_t find_name(const weft_map *map, const char *name) {
    uint64_t hash = weft_hash_text(name);
    for (size_t at = weft_map_home(map, hash);; at = next_slot(map, at)) {
        const weft_map_entry *entry = &map->entries[at];
        if (!entry->value || (entry->key == hash && strcmp(name_of(entry->value), name) == 0)) return at;
    }
}

void *weft_name_map_get(const weft_name_map *map, const char *name) {
    return map->by_hash.count ? map->by_hash.entries[find_name(&map->by_hash, name)].value : NULL;
}

bool weft_name_map_add(weft_name_map *map, void *value) {
    return weft_map_add(&map->by_hash, weft_hash_text(name_of(value)), value);
}

void *weft_name_map_remove(weft_name_map *map, const char *name) {
    return map->by_hash.count ? vacate(&map->by_hash, find_name(&map->by_hash, name)) : NULL;
}
