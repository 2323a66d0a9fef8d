/* What `weft top` and `weft why` share as commands. */
#ifndef WEFT_CLI_INSPECT_COMMAND_H
#define WEFT_CLI_INSPECT_COMMAND_H

#include "cli/record_common.h"

/* Composes the settings. Having joined nothing, these commands may end at once on a signal. */
static inline weft_status weft_inspect_prepare(weft_record_command *command) {
    weft_status status = weft_record_command_prepare(command, &(weft_bystander_options){0});
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    return status;
}

#endif
