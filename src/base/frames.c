#include "base/frames.h"

#include <stdlib.h>

#include "base/vec.h"

enum { LEAST_BYTES = 4096, MOST_KEPT_BYTES = 32 << 20 };

bool weft_frames_grow(weft_frames *frames, size_t size) {
    /* The phase of `start` is kept, so that records stay aligned in a buffer that is partly sent. */
    size_t held = weft_frames_size(frames), phase = frames->start % 8, needed = phase + held + size;
    bool in_use = frames->pinned && !frames->retired;
    if (!in_use && needed <= frames->capacity && held <= frames->start) {
        memmove(frames->bytes + phase, frames->bytes + frames->start, held);
    } else {
        size_t capacity = WEFT_MAX(WEFT_MAX(LEAST_BYTES, needed + held), frames->capacity);
        char *bytes = malloc(capacity);
        if (!bytes) return false;
        if (held) memcpy(bytes + phase, frames->bytes + frames->start, held);
        if (in_use)
            frames->retired = frames->bytes;
        else
            free(frames->bytes);
        frames->bytes = bytes;
        frames->capacity = capacity;
    }
    frames->start = phase;
    frames->end = phase + held;
    return true;
}

bool weft_frames_append(weft_frames *frames, const void *bytes, size_t size) {
    char *room = weft_frames_room(frames, size);
    if (!room) return false;
    memcpy(room, bytes, size);
    frames->end += size;
    return true;
}

void weft_frames_rewind(weft_frames *frames) {
    frames->start = frames->end = 0;
    if (frames->capacity > MOST_KEPT_BYTES) weft_frames_free(frames);
}

void weft_frames_unpin(weft_frames *frames) {
    frames->pinned = false;
    if (frames->retired) free(frames->retired);
    frames->retired = NULL;
    weft_frames_drop(frames, 0);
}

void weft_frames_free(weft_frames *frames) {
    free(frames->bytes);
    free(frames->retired);
    *frames = (weft_frames){0};
}
