/* A whole replica as a series of notes, for a joiner. */
#include "rti/replica.h"

typedef struct {
    weft_outlet *outlet;
    weft_parts parts; /* the next note's data */
} writer;

static weft_status put(writer *out, weft_note note) {
    if (out->parts.out_of_memory) return weft_fail_memory();
    note.type = WEFT_RECORD_SNAPSHOT;
    if (out->parts.bytes.count) note.data = weft_parts_bytes(&out->parts);
    out->parts.bytes.count = 0;
    return weft_note_send(&note, out->outlet);
}

static weft_status put_member(writer *out, const weft_member *member) {
    const weft_note notes[] = {
        {.kind = WEFT_ENTRY_JOIN, .name = member->name, .text = member->type, .list = member->contact},
        {.kind = WEFT_ENTRY_AUTOMATIC_RESIGN, .option = member->automatic_resign},
        {.kind = WEFT_ENTRY_REGULATE, .option = member->regulating},
        {.kind = WEFT_ENTRY_CONSTRAIN, .subject = member->hears_promises, .option = member->constrained},
        {.kind = WEFT_SNAPSHOT_PROGRESS, .number = member->entries},
    };
    for (size_t i = 0; i < WEFT_COUNT_OF(notes); i++) {
        weft_note note = notes[i];
        note.author = member->id;
        WEFT_TRY(put(out, note));
    }
    WEFT_EACH_ENTRY (entry, &member->declarations) {
        weft_declaration_write(entry->value, &out->parts);
        WEFT_TRY(put(out, (weft_note){.kind = WEFT_ENTRY_DECLARE,
                                      .author = member->id,
                                      .subject = (uint32_t)entry->key,
                                      .option = (uint32_t)(entry->key >> 32)}));
    }
    return WEFT_OK;
}

static weft_status put_objects(writer *out, const weft_object *object) {
    for (const weft_owners *current = NULL; object; object = object->next) {
        if (object->owners != current) {
            current = object->owners;
            for (size_t i = 0; i < current->count; i++) {
                weft_parts_add_number(&out->parts, current->shares[i].owner);
                weft_parts_add_set(&out->parts, &current->shares[i].attributes);
            }
            WEFT_TRY(put(out, (weft_note){.kind = WEFT_SNAPSHOT_OWNERS}));
        }
        WEFT_TRY(put(out, (weft_note){.kind = WEFT_SNAPSHOT_INSTANCE,
                                      .subject = object->class_id,
                                      .number = object->id,
                                      .name = object->name ? object->name->text : NULL}));
    }
    return WEFT_OK;
}

static weft_status put_replica(writer *out, const weft_replica *replica) {
    weft_replica_write_modules(replica, &out->parts);
    WEFT_TRY(put(out, (weft_note){.kind = WEFT_SNAPSHOT_FEDERATION,
                                  .subject = replica->own_mim,
                                  .option = replica->time_kind,
                                  .name = replica->name}));
    WEFT_EACH (member, &replica->members) WEFT_TRY(put_member(out, *member));
    for (uint32_t class_id = 1; class_id <= replica->fom->objects.class_count; class_id++)
        WEFT_TRY(put_objects(out, weft_replica_first_object(replica, class_id)));
    WEFT_EACH_ENTRY (entry, &replica->names.by_hash) {
        const weft_object_name *name = entry->value;
        if (!name->holder) continue;
        WEFT_TRY(put(out, (weft_note){.kind = WEFT_SNAPSHOT_RESERVATION,
                                      .author = name->holder,
                                      .option = name->used,
                                      .name = name->text}));
    }
    WEFT_EACH (point, &replica->sync_points) {
        weft_bytes parties = {point->parties.items, point->parties.count * sizeof(weft_party)};
        WEFT_TRY(put(out, (weft_note){.kind = WEFT_SNAPSHOT_SYNC_POINT,
                                      .option = point->open,
                                      .name = point->label,
                                      .tag = point->tag,
                                      .data = parties}));
    }
    return put(out, (weft_note){.kind = WEFT_SNAPSHOT_END,
                                .subject = replica->last_member,
                                .option = replica->epoch,
                                .number = replica->position});
}

weft_status weft_snapshot_write(const weft_replica *replica, weft_outlet *outlet) {
    writer out = {outlet};
    weft_status status = put_replica(&out, replica);
    weft_parts_free(&out.parts);
    return status;
}

static weft_status load_owners(weft_replica *replica, weft_bytes rest) {
    WEFT_VEC(weft_share) shares = {0};
    uint64_t owner;
    weft_set attributes;
    bool complete = true;
    while (weft_parts_take_number(&rest, &owner) && weft_parts_take_set(&rest, &attributes))
        complete &= weft_vec_push(&shares, (weft_share){(uint32_t)owner, attributes});
    weft_owners_release(replica->loading_owners);
    replica->loading_owners = complete ? weft_owners_new(shares.items, shares.count) : NULL;
    weft_vec_free(&shares);
    return replica->loading_owners ? WEFT_OK : weft_fail_memory();
}

weft_status weft_snapshot_load(weft_replica **loading, const weft_note *note) {
    weft_replica *replica = *loading;
    if (!replica)
        return note->kind == WEFT_SNAPSHOT_FEDERATION ? weft_replica_create(note, loading)
                                                      : weft_fail_malformed("snapshot");
    switch (note->kind) {
    case WEFT_SNAPSHOT_PROGRESS: {
        weft_member *member = weft_replica_member(replica, note->author);
        if (!member) return weft_fail_malformed("snapshot");
        member->entries = note->number;
        return WEFT_OK;
    }
    case WEFT_SNAPSHOT_RESERVATION:
        return weft_replica_reserve(replica, note->author, note->name, note->option);
    case WEFT_SNAPSHOT_OWNERS: return load_owners(replica, note->data);
    case WEFT_SNAPSHOT_INSTANCE: return weft_replica_add_object(replica, note, replica->loading_owners);
    case WEFT_SNAPSHOT_SYNC_POINT: return weft_replica_sync_load(replica, note);
    case WEFT_SNAPSHOT_END:
        replica->position = note->number;
        replica->last_member = note->subject;
        replica->epoch = note->option;
        return WEFT_OK;
    default: return weft_replica_apply(replica, note);
    }
}
