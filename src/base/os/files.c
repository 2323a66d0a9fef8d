#include "base/os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/map.h"

enum { MOST_SPELLED_BYTES = 200 };

void weft_file_name_for(const char *text, char name[NAME_MAX + 1]) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    const char *at = text;
    size_t length = 0;
    for (; *at && length < MOST_SPELLED_BYTES; at++) {
        bool as_is = strchr(plain, *at) && (at > text || *at != '.');
        length += (size_t)snprintf(name + length, 4, as_is ? "%c" : "%%%02X", (unsigned char)*at);
    }
    name[length] = 0;
    if (*at || !length) (void)snprintf(name + length, 18, "+%016" PRIx64, weft_hash_text(text));
}

weft_status weft_make_directories(const char *directory) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s", directory);
    for (char *slash = path; slash;) {
        slash = *slash ? strchr(slash + 1, '/') : NULL;
        if (slash) *slash = 0;
        if (mkdir(path, 0700) && errno != EEXIST)
            return weft_fail_errno(WEFT_E_SYSTEM_ERROR, "cannot make %s", path);
        if (slash) *slash = '/';
    }
    return WEFT_OK;
}

static bool write_pieces(int fd, const weft_bytes *pieces, size_t count) {
    FILE *file = fdopen(fd, "w");
    bool written = file;
    for (size_t i = 0; written && i < count; i++)
        written = fwrite(pieces[i].data, 1, pieces[i].size, file) == pieces[i].size;
    written = written && !fflush(file) && !fsync(fd);
    int error = errno;
    bool closed = !(file ? fclose(file) : close(fd));
    if (!written) errno = error;
    return written && closed;
}

weft_status weft_replace_file(const char *path, const weft_bytes *pieces, size_t count) {
    char draft[PATH_MAX + 8];
    (void)snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0 || !write_pieces(fd, pieces, count) || rename(draft, path)) {
        weft_error_set_errno("cannot write %s", path);
        if (fd >= 0) unlink(draft);
        return WEFT_E_SYSTEM_ERROR;
    }
    char *slash = strrchr(draft, '/');
    if (slash) *slash = 0;
    int directory = open(slash ? draft : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0) return WEFT_OK;
    fsync(directory);
    close(directory);
    return WEFT_OK;
}

bool weft_user_directory(const char *variable, const char *fallback, char path[PATH_MAX]) {
    const char *given = secure_getenv(variable), *home = secure_getenv("HOME");
    if (given && *given) return snprintf(path, PATH_MAX, "%s/weft", given) < PATH_MAX;
    return home && *home && snprintf(path, PATH_MAX, "%s/%s/weft", home, fallback) < PATH_MAX;
}
