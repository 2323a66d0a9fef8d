#include "sim/object_model.h"

#define WAY(transportation, order)                                                                           \
    "<transportation>HLA" #transportation "</transportation><order>" #order "</order>"
#define ATTRIBUTE(name, way) "<attribute><name>" #name "</name>" way "</attribute>"
#define OBJECT(name, body) "<objectClass><name>" #name "</name>" body "</objectClass>"
#define PARAMETER(name) "<parameter><name>" #name "</name></parameter>"
#define INTERACTION(name, body) "<interactionClass><name>" #name "</name>" body "</interactionClass>"
#define IN_SPACE                                                                                             \
    WAY(reliable, Receive) "<dimensions><dimension>X</dimension><dimension>Y</dimension></dimensions>"
#define DIMENSION(name) "<dimension><name>" #name "</name><upperBound>8</upperBound></dimension>"

// clang-format off
static const char source[] =
    "<objectModel xmlns='http://standards.ieee.org/IEEE1516-2010'><objects>"
    OBJECT(HLAobjectRoot,
      OBJECT(A, ATTRIBUTE(a, WAY(reliable, TimeStamp)) ATTRIBUTE(b, WAY(bestEffort, Receive))
        OBJECT(B, ATTRIBUTE(c, WAY(reliable, Receive)) ATTRIBUTE(d, WAY(bestEffort, TimeStamp))
          OBJECT(C, ATTRIBUTE(e, WAY(reliable, TimeStamp)))))
      OBJECT(Token, ATTRIBUTE(p, IN_SPACE) ATTRIBUTE(q, IN_SPACE) ATTRIBUTE(r, IN_SPACE)))
    "</objects><interactions>"
    INTERACTION(HLAinteractionRoot,
      INTERACTION(A, WAY(reliable, TimeStamp) PARAMETER(a)
        INTERACTION(B, WAY(reliable, Receive) PARAMETER(b)
          INTERACTION(C, WAY(bestEffort, TimeStamp) PARAMETER(c)
            INTERACTION(D, WAY(bestEffort, Receive) PARAMETER(d)))))
      INTERACTION(Signal, IN_SPACE))
    "</interactions><dimensions>" DIMENSION(X) DIMENSION(Y) "</dimensions></objectModel>";
// clang-format on

static sim_tree trees[] = {
    [WEFT_OBJECTS] = {.levels = SIM_OBJECT_LEVELS,
                      .masks = {0x03, 0x0F, 0x1F},
                      .ordered = SIM_ORDERED | SIM_ORDERED_BEST_EFFORT | SIM_ALSO_ORDERED,
                      .best_effort = SIM_BEST_EFFORT | SIM_ORDERED_BEST_EFFORT},
    [WEFT_INTERACTIONS] = {.levels = SIM_LEVELS,
                           .masks = {0x1, 0x3, 0x7, 0xF},
                           .ordered = 1 << SIM_ORDERED_CLASS | 1 << SIM_ORDERED_BEST_EFFORT_CLASS,
                           .best_effort = 1 << SIM_ORDERED_BEST_EFFORT_CLASS | 1 << SIM_BEST_EFFORT_CLASS}};

weft_bytes sim_modules(void) {
    static weft_parts modules;
    if (!modules.bytes.count) {
        weft_parts_add_text(&modules, "simulation.xml");
        weft_parts_add(&modules, source, sizeof source - 1);
    }
    return weft_parts_bytes(&modules);
}

static void find_handles(sim_tree *tree, const weft_fom_tree *classes) {
    static const char *const paths[] = {"A", "A.B", "A.B.C", "A.B.C.D"};
    for (unsigned level = 0; level < tree->levels; level++)
        if (weft_fom_find_class(classes, paths[level], &tree->classes[level])) abort();
    for (unsigned i = 0; tree->masks[tree->levels - 1] >> i; i++)
        if (weft_fom_find_member(classes, tree->classes[tree->levels - 1], (char[]){(char)('a' + i), 0},
                                 &tree->members[i]))
            abort();
}

static weft_replica *new_replica(void) {
    weft_replica *replica;
    weft_note create = {.option = WEFT_TIME_FLOAT64, .name = "handles", .data = sim_modules()};
    if (weft_replica_create(&create, &replica)) abort();
    return replica;
}

const sim_handles *sim_token_handles(void) {
    static sim_handles handles;
    if (handles.token) return &handles;
    static const char *const names[SIM_TOKEN_BITS] = {"p", "q", "r", "HLAprivilegeToDeleteObject"};
    weft_replica *replica = new_replica();
    const weft_fom *fom = replica->fom;
    if (weft_fom_find_class(&fom->objects, "Token", &handles.token) ||
        weft_fom_find_class(&fom->interactions, "Signal", &handles.signal) ||
        weft_fom_find_dimension(fom, "X", &handles.dimensions[0].id) ||
        weft_fom_find_dimension(fom, "Y", &handles.dimensions[1].id))
        abort();
    for (unsigned i = 0; i < SIM_TOKEN_BITS; i++)
        if (weft_fom_find_member(&fom->objects, handles.token, names[i], &handles.attributes[i])) abort();
    weft_replica_free(replica);
    return &handles;
}

const sim_tree *sim_tree_of(weft_tree tree) {
    if (trees[tree].classes[0]) return &trees[tree];
    weft_replica *replica = new_replica();
    find_handles(&trees[tree], weft_replica_tree(replica, tree));
    weft_replica_free(replica);
    return &trees[tree];
}

size_t sim_attributes(unsigned mask, weft_attribute attributes[SIM_MEMBERS]) {
    size_t count = 0;
    for (unsigned i = 0; i < SIM_MEMBERS; i++)
        if (mask >> i & 1) attributes[count++].id = sim_tree_of(WEFT_OBJECTS)->members[i];
    return count;
}

unsigned sim_member_bit(weft_tree tree, uint32_t id) {
    for (unsigned i = 0; i < SIM_MEMBERS; i++)
        if (id && sim_tree_of(tree)->members[i] == id) return 1U << i;
    return 0;
}
