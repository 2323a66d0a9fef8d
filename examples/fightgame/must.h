/* The game's whole error handling. The RTI tells the other team if this process ends. */
#ifndef FIGHTGAME_MUST_H
#define FIGHTGAME_MUST_H

#include <stdio.h>
#include <stdlib.h>
#include <weft/status.h>

/* _Exit, since this may be the RTI's thread, and the other is still at work. */
static inline _Noreturn void fail(const char *why) {
    fflush(stdout);
    fprintf(stderr, "fightgame: %s\n", why);
    _Exit(EXIT_FAILURE);
}

static inline void must(weft_status status) {
    if (status != WEFT_OK) fail(weft_error_message());
}

#endif
