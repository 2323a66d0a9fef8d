#include "record/bookmark.h"

#include <string.h>

#include "base/error.h"

static void free_bookmark(weft_bookmark *bookmark) {
    free(bookmark->label);
    weft_vec_free(&bookmark->registrations);
    *bookmark = (weft_bookmark){0};
}

static weft_status copy(weft_bookmark *to, const weft_bookmark *from, const char *label) {
    free_bookmark(to);
    *to = *from;
    memset(&to->registrations, 0, sizeof to->registrations);
    to->label = strdup(label);
    bool complete = to->label;
    WEFT_EACH (registration, &from->registrations)
        complete &= weft_vec_push(&to->registrations, *registration);
    return complete ? WEFT_OK : weft_fail_memory();
}

static weft_bookmark *find(const weft_bookmarks *bookmarks, const char *label) {
    WEFT_EACH (bookmark, &bookmarks->saved)
        if (strcmp(bookmark->label, label) == 0) return bookmark;
    return NULL;
}

weft_status weft_bookmarks_begin_save(weft_bookmarks *bookmarks, const char *label) {
    return copy(&bookmarks->saving, &bookmarks->current, label);
}

weft_status weft_bookmarks_keep_save(weft_bookmarks *bookmarks) {
    if (!bookmarks->saving.label) return WEFT_OK;
    weft_bookmark *replaced = find(bookmarks, bookmarks->saving.label);
    if (replaced) {
        free_bookmark(replaced);
        weft_vec_swap_remove(&bookmarks->saved, replaced);
    }
    if (!weft_vec_push(&bookmarks->saved, bookmarks->saving)) return weft_fail_memory();
    bookmarks->saving = (weft_bookmark){0};
    return WEFT_OK;
}

weft_status weft_bookmarks_restore(weft_bookmarks *bookmarks, const char *label) {
    const weft_bookmark *saved = find(bookmarks, label);
    if (saved) return copy(&bookmarks->current, saved, label);
    return weft_fail(
        WEFT_E_INVALID_ARGUMENT,
        "the federation has restored \"%s\", which was not saved during this replay; start again "
        "with --from-time",
        label);
}

void weft_bookmarks_free(weft_bookmarks *bookmarks) {
    free_bookmark(&bookmarks->current);
    free_bookmark(&bookmarks->saving);
    WEFT_EACH (bookmark, &bookmarks->saved) free_bookmark(bookmark);
    weft_vec_free(&bookmarks->saved);
}
