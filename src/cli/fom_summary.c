#include <stdio.h>

#include "cli/commands.h"
#include "cli/fom.h"
#include "fom/summary.h"

int weft_fom_run_summary(const weft_fom_job *job) {
    weft_fom_summary summary;
    if (weft_fom_summarize(job->modules.items, job->modules.count, &summary) != WEFT_OK)
        return weft_fom_complain();
    const struct {
        const char *key, *label;
        size_t count;
    } rows[] = {
        {"files", "files", job->modules.count},
        {"object_classes", "object classes", summary.object_classes},
        {"attributes", "attributes", summary.attributes},
        {"interaction_classes", "interaction classes", summary.interaction_classes},
        {"parameters", "parameters", summary.parameters},
        {"dimensions", "dimensions", summary.dimensions},
        {"datatypes", "datatypes", summary.datatypes},
        {"extended_classes", "extended classes", summary.extended_classes},
        {"unresolved_datatypes", "unresolved datatypes", summary.unresolved_datatypes},
    };
    if (!job->json) {
        printf("%-22s%9s\n", "format", summary.format);
        for (size_t i = 0; i < WEFT_COUNT_OF(rows); i++) printf("%-22s%9zu\n", rows[i].label, rows[i].count);
        return WEFT_EXIT_OK;
    }
    json_t *object = json_pack("{ss}", "format", summary.format);
    for (size_t i = 0; i < WEFT_COUNT_OF(rows); i++) {
        if (json_object_set_new(object, rows[i].key, json_integer((json_int_t)rows[i].count)) == 0) continue;
        json_decref(object);
        object = NULL;
    }
    return weft_fom_print_json(object);
}
