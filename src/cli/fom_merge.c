#include <stdio.h>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/fom.h"
#include "fom/write.h"

static weft_status save(const char *path, const char *text, size_t size) {
    FILE *file = path ? fopen(path, "w") : stdout;
    if (!file) return weft_fail_errno(WEFT_E_SYSTEM_ERROR, "%s", path);
    bool written = fwrite(text, 1, size, file) == size;
    /* Standard output is checked when the command ends. */
    if (!path) return WEFT_OK;
    return fclose(file) == 0 && written ? WEFT_OK : weft_fail_errno(WEFT_E_SYSTEM_ERROR, "%s", path);
}

int weft_fom_run_merge(const weft_fom_job *job) {
    weft_fom *fom;
    char *text = NULL;
    size_t size = 0;
    weft_status status = weft_fom_merge(NULL, job->modules.items, job->modules.count, &fom);
    if (status == WEFT_OK) status = weft_fom_write(fom, &text, &size);
    if (status == WEFT_OK) status = save(job->output, text, size);
    free(text);
    weft_fom_free(fom);
    return status == WEFT_OK ? WEFT_EXIT_OK : weft_fom_complain();
}
