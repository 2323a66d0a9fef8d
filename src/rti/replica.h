/* A federation's shared state. The coordinator and every federate keep one, and apply the same log to it. */
#ifndef WEFT_RTI_REPLICA_H
#define WEFT_RTI_REPLICA_H

#include "base/map.h"
#include "base/parts.h"
#include "fom/fom.h"
#include "rti/note.h"
#include "rti/stamp.h"

enum { WEFT_MAX_MEMBERS = 4096 };

typedef enum { WEFT_OBJECTS, WEFT_INTERACTIONS } weft_tree;

/* An interaction class is declared as if it had this one attribute. */
enum { WEFT_WHOLE_INTERACTION = 1 };

typedef struct {
    uint32_t owner;
    weft_set attributes;
} weft_share;

/* Who owns which attributes. Instances that agree share one table, which never changes. */
typedef struct {
    size_t references, count;
    weft_share shares[];
} weft_owners;

/* One member's declarations for one class. */
typedef struct {
    weft_set published, subscribed, active;
    weft_owners *registered; /* what a new instance starts with; made on demand */
} weft_declaration;

typedef struct {
    char *name, *type;
    uint32_t id;
    weft_bytes contact; /* how to link to it; of no meaning here */
    uint64_t entries;   /* how many of its entries the log has brought */
    bool regulating, constrained, hears_promises;
    weft_resign_action automatic_resign;
    weft_map declarations; /* by weft_class_key */
    void *attachment;      /* for the replica's keeper */
} weft_member;

/* The top half of an id is the member that registered it, so registering needs no round trip. */
typedef struct weft_object {
    uint64_t id;
    uint32_t class_id;
    struct weft_object_name *name; /* NULL if the RTI made it up */
    weft_owners *owners;
    struct weft_object *previous, *next; /* in its class, oldest first */
} weft_object;

/* A name is taken while it has a holder or an object. */
typedef struct weft_object_name {
    char *text;
    uint32_t holder;
    bool used; /* by an object, since it was reserved */
    weft_object *object;
} weft_object_name;

typedef struct {
    weft_object *first, *last;
} weft_object_list;

typedef enum { WEFT_PARTY_WAITING, WEFT_PARTY_ACHIEVED, WEFT_PARTY_FAILED } weft_party_state;

typedef struct {
    uint32_t member, state;
} weft_party;

typedef struct {
    char *label;
    weft_bytes tag;
    bool open; /* later joiners become parties */
    WEFT_VEC(weft_party) parties;
} weft_sync_point;

typedef struct {
    char *name;
    weft_bytes source;
    weft_fom_module *parsed;
} weft_module;

/* Hears of what an entry does beyond its plain meaning. */
typedef struct {
    void *context;
    void (*object_removed)(void *context, const weft_object *object, const weft_note *entry);
    void (*party_added)(void *context, const weft_sync_point *point, uint32_t member);
    void (*synchronized)(void *context, const weft_sync_point *point);
} weft_observer;

typedef struct {
    char *name;
    weft_time_kind time_kind;
    uint64_t position; /* how many entries the log has brought */
    uint32_t last_member;
    uint32_t epoch;        /* rises when the members or the regulators change */
    uint64_t declarations; /* rises when anything changes that decides who gets what */

    bool own_mim; /* the first module is the MIM */
    WEFT_VEC(weft_module) modules;
    const weft_fom *fom;
    WEFT_VEC(weft_fom *) foms; /* users hold names from the earlier ones */

    WEFT_VEC(weft_member *) members; /* by rising id */
    weft_map objects;
    WEFT_VEC(weft_object_list) objects_by_class;
    weft_name_map names;
    WEFT_VEC(weft_sync_point) sync_points;

    weft_owners *loading_owners;
    weft_observer observer;
} weft_replica;

/* ---- replica.c ---- */

/* From a WEFT_REQUEST_CREATE or a WEFT_SNAPSHOT_FEDERATION. */
weft_status weft_replica_create(const weft_note *note, weft_replica **replica);
void weft_replica_free(weft_replica *replica);
/* The coordinator's verdict on an entry that may be refused, which then travels in the entry. */
void weft_replica_judge(const weft_replica *replica, weft_note *entry);
/* Changes the state. An entry that does not fit it is refused, and changes nothing. */
weft_status weft_replica_apply(weft_replica *replica, const weft_note *entry);
/* Counts an entry as having come through the log. */
void weft_replica_advance(weft_replica *replica, const weft_note *entry);

weft_member *weft_replica_member(const weft_replica *replica, uint32_t id);
weft_member *weft_replica_member_named(const weft_replica *replica, const char *name);
bool weft_copy_bytes(weft_bytes from, weft_bytes *to);

static inline uint64_t weft_class_key(weft_tree tree, uint32_t class_id) {
    return (uint64_t)tree << 32 | class_id;
}

static inline const weft_fom_tree *weft_replica_tree(const weft_replica *replica, weft_tree tree) {
    return tree == WEFT_OBJECTS ? &replica->fom->objects : &replica->fom->interactions;
}

static inline weft_declaration *weft_member_declaration(const weft_member *member, weft_tree tree,
                                                        uint32_t class_id) {
    return weft_map_get(&member->declarations, weft_class_key(tree, class_id));
}

static inline bool weft_resign_deletes(weft_resign_action action) {
    return action == WEFT_RESIGN_DELETE || action == WEFT_RESIGN_DELETE_THEN_DIVEST ||
           action == WEFT_RESIGN_CANCEL_THEN_DELETE_THEN_DIVEST;
}

/* ---- replica_modules.c. Modules travel as parts: a name, then its bytes. ---- */

weft_status weft_replica_add_modules(weft_replica *replica, weft_bytes modules);
void weft_replica_write_modules(const weft_replica *replica, weft_parts *parts);
/* Keeps those of the modules that the replica lacks. */
void weft_replica_filter_modules(const weft_replica *replica, weft_bytes modules, weft_parts *fresh);
void weft_replica_free_modules(weft_replica *replica);

/* ---- replica_objects.c ---- */

weft_status weft_replica_declare(weft_replica *replica, weft_member *member, const weft_note *entry);
bool weft_replica_may_reserve(const weft_replica *replica, uint32_t member, weft_bytes names);
weft_status weft_replica_reserve(weft_replica *replica, uint32_t member, const char *name, bool used);
void weft_replica_release(weft_replica *replica, uint32_t member, const char *name);
weft_status weft_replica_register(weft_replica *replica, weft_member *member, const weft_note *entry);
weft_status weft_replica_add_object(weft_replica *replica, const weft_note *entry, weft_owners *owners);
weft_status weft_replica_delete(weft_replica *replica, const weft_note *entry);
/* Takes a leaving member's objects, attributes and names from it. */
weft_status weft_replica_dispossess(weft_replica *replica, const weft_note *leave);
void weft_declaration_clear(weft_declaration *declaration);
void weft_declaration_write(const weft_declaration *declaration, weft_parts *parts);
void weft_replica_free_objects(weft_replica *replica);

static inline weft_object *weft_replica_first_object(const weft_replica *replica, uint32_t class_id) {
    return class_id < replica->objects_by_class.capacity ? replica->objects_by_class.items[class_id].first
                                                         : NULL;
}

static inline uint32_t weft_object_registrar(uint64_t id) { return (uint32_t)(id >> 32); }

/* ---- owners.c ---- */

/* These return a table with one reference, or NULL when memory ran out. */
weft_owners *weft_owners_new(const weft_share *shares, size_t count);
/* With no `kept` set, the member loses everything. */
weft_owners *weft_owners_reduced(const weft_owners *owners, uint32_t member, const weft_set *kept);
void weft_owners_release(weft_owners *owners);

/* NULL if the member owns nothing. */
static inline const weft_set *weft_owners_share(const weft_owners *owners, uint32_t member) {
    for (size_t i = 0; i < owners->count; i++)
        if (owners->shares[i].owner == member) return &owners->shares[i].attributes;
    return NULL;
}

static inline bool weft_owners_has(const weft_owners *owners, uint32_t member, uint32_t attribute) {
    const weft_set *share = weft_owners_share(owners, member);
    return share && weft_set_has(share, attribute);
}

/* ---- replica_sync.c ---- */

weft_sync_point *weft_replica_sync_point(const weft_replica *replica, const char *label);
/* Zero, or a weft_sync_refusal. */
uint32_t weft_replica_sync_verdict(const weft_replica *replica, const weft_note *entry);
weft_status weft_replica_sync_register(weft_replica *replica, const weft_note *entry);
weft_status weft_replica_sync_load(weft_replica *replica, const weft_note *note);
weft_status weft_replica_sync_achieve(weft_replica *replica, const weft_note *entry);
weft_status weft_replica_sync_join(weft_replica *replica, uint32_t member);
void weft_replica_sync_leave(weft_replica *replica, uint32_t member);
weft_party *weft_sync_party(const weft_sync_point *point, uint32_t member);
void weft_sync_point_free(weft_sync_point *point);

/* ---- snapshot.c ---- */

/* Writes the notes from which weft_snapshot_load builds an equal replica. */
weft_status weft_snapshot_write(const weft_replica *replica, weft_outlet *outlet);
/* `*replica` starts as NULL. */
weft_status weft_snapshot_load(weft_replica **replica, const weft_note *note);

#endif
