/* Files named after users' text. */
#ifndef WEFT_BASE_OS_FILES_H
#define WEFT_BASE_OS_FILES_H

#include <limits.h>

#include <weft/status.h>
#include <weft/types.h>

/* A name that is safe in a path and that no other text gives, with room left for a suffix. */
void weft_file_name_for(const char *text, char name[NAME_MAX + 1]);
/* With its parents, for this user alone. */
weft_status weft_make_directories(const char *directory);
/* Once it returns, the file is whole on the disk. Until then, any earlier one is untouched. */
weft_status weft_replace_file(const char *path, const weft_bytes *pieces, size_t count);
/* The folder `weft` under the XDG directory that the variable names, or else under `fallback` in the home
 * directory. False if the user has no home. */
bool weft_user_directory(const char *variable, const char *fallback, char path[PATH_MAX]);

#endif
