/* A mud fight between two teams of ten, each a run of this program. docs/tutorial.md walks through it. */
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "round.h"

static const char usage[] = "Usage: fightgame FED_FILE red|blue [--seed N] [--immediate]\n\n"
                            "Plays one team of a mud fight. Run it twice, once for each team.\n\n"
                            "  --seed N     decides the team's luck (default: 1)\n"
                            "  --immediate  take callbacks on a second thread, rather than by polling\n\n"
                            "Example: fightgame examples/fightgame/fightgame.fed red --seed 7\n";

typedef struct {
    const char *fed_file;
    side us;
    uint64_t seed;
    bool immediate, help;
} options;

static bool parse_seed(const char *text, uint64_t *seed) {
    char *end;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && !errno;
}

static bool parse(int argc, char **argv, options *given) {
    static const struct option known[] = {{"seed", required_argument, NULL, 's'},
                                          {"immediate", no_argument, NULL, 'i'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (option == '?' || (option == 's' && !parse_seed(optarg, &given->seed))) return false;
        given->immediate |= option == 'i';
        given->help |= option == 'h';
    }
    if (argc - optind != 2) return false;
    given->fed_file = argv[optind];
    given->us = strcmp(argv[optind + 1], "red") == 0 ? RED : BLUE;
    return given->us == RED || strcmp(argv[optind + 1], "blue") == 0;
}

int main(int argc, char **argv) {
    options given = {.seed = 1};
    if (!parse(argc, argv, &given) || given.help) {
        fputs(usage, given.help ? stdout : stderr);
        return given.help ? EXIT_SUCCESS : 2;
    }
    team self = {.yard = open_school(given.us, given.seed)};
    join_fight(&self, given.fed_file, given.immediate);
    for (unsigned number = 1; !fight_is_over(&self.yard); number++) play_round(&self, number);
    print_outcome(&self.yard);
    leave_fight(&self);
    return EXIT_SUCCESS;
}
