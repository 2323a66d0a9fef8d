#include "support/saving.h"

#include <stdio.h>

federate *join_as(const char *name, const char *type) {
    federate *self = federate_connect(name, (federate_options){0});
    weft_create_options create = {.modules = scene.modules, .time_kind = scene.time_kind};
    OK(weft_join(self->rti, FEDERATION, &(weft_join_options){name, type, .create = &create}, &self->handle));
    return self;
}

void expect_of_all(place where, federate *const *all, const char *pattern) {
    for (; *all; all++) expect_lines(where, *all, (const char *[]){pattern, NULL});
}

void start_save(federate *const *all, const char *label) {
    OK(weft_request_save(all[0]->rti, label, NOW));
    EXPECT_OF(all, "save *");
}

void complete_save(federate *const *all) {
    for (; *all; all++) {
        OK(weft_begin_save((*all)->rti));
        OK(weft_complete_save((*all)->rti, true));
    }
}

void save_all(federate *const *all, const char *label) {
    start_save(all, label);
    complete_save(all);
    EXPECT_OF(all, "saved *");
}

void start_restore(federate *const *all, const char *label) {
    OK(weft_request_restore(all[0]->rti, label));
    EXPECT(all[0], "restore accepted *");
    EXPECT_OF(all, "restore begun *");
}

void restore_all(federate *const *all, const char *label) {
    start_restore(all, label);
    for (federate *const *each = all; *each; each++) {
        (*each)->handle = EXPECT(*each, "restore * as *")->save.federate;
        OK(weft_complete_restore((*each)->rti, true));
    }
    EXPECT_OF(all, "restored *");
}

const char *save_path(const char *label) {
    static char path[256];
    (void)snprintf(path, sizeof path, "%s/weft/saves/" FEDERATION "/%s.weftsave", scene.directory, label);
    return path;
}
