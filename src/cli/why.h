/* What `weft why` asks, and where it gets its findings. */
#ifndef WEFT_CLI_WHY_H
#define WEFT_CLI_WHY_H

#include "cli/inspect_text.h"

typedef struct {
    const char *settings;
    const char *federation;                     /* NULL for all */
    const char *sender, *receiver, *class_name; /* all or none */
} weft_question;

/* Adds to an array an object for each thing that it finds, with its sentences as "text". */
weft_status weft_why(const weft_question *question, json_t *findings);

#endif
