/* The demo: runs each species of a meadow as a federate in its own process, and tells what came of it. */
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "federate.h"

/* If one fails, the others would wait for it for ever. */
static bool all_succeed(pid_t *children, int count) {
    bool succeeded = count == SPECIES_COUNT;
    for (int left = count; left > 0; left--) {
        for (int i = 0; i < count && !succeeded; i++)
            if (children[i]) kill(children[i], SIGKILL);
        int status = 0;
        pid_t ended = wait(&status);
        for (int i = 0; i < count; i++)
            if (children[i] == ended) children[i] = 0;
        succeeded = succeeded && status == 0;
    }
    return succeeded;
}

static bool run_federation(const char *fom, diary *diaries) {
    char federation[32];
    snprintf(federation, sizeof federation, "meadow-%d", getpid());
    pid_t children[SPECIES_COUNT];
    species next = 0;
    for (; next < SPECIES_COUNT && (children[next] = fork()) >= 0; next++)
        if (children[next] == 0) {
            diaries[next] = run_federate(next, federation, fom);
            exit(EXIT_SUCCESS);
        }
    return all_succeed(children, (int)next);
}

static meadow run_without_federation(void) {
    meadow today = first_meadow;
    for (int day = 1; day <= LAST_DAY; day++) {
        const meadow yesterday = today;
        for (species each = 0; each < SPECIES_COUNT; each++)
            today.size[each] = next_size(each, &yesterday, day);
    }
    return today;
}

static bool is_right(const diary *kept, const meadow *expected) {
    for (species each = 0; each < SPECIES_COUNT; each++)
        if (kept->seen.size[each] != expected->size[each]) return false;
    return kept->time == LAST_DAY && kept->updates == (long)LAST_DAY * (SPECIES_COUNT - 1);
}

static void describe(const meadow *state) {
    printf("%.0f tufts of grass, %.0f hares and %.0f foxes.\n", state->size[GRASS], state->size[HARES],
           state->size[FOXES]);
}

static bool report(const diary *diaries) {
    const meadow expected = run_without_federation();
    bool right = true;
    printf("\nThey lived through %d years in lockstep, a day at a time.\n", YEARS);
    for (species each = 0; each < SPECIES_COUNT; each++) {
        printf("  The %s received %ld updates, and at the end saw ", species_names[each],
               diaries[each].updates);
        describe(&diaries[each].seen);
        right = right && is_right(&diaries[each], &expected);
    }
    const diary *first = &diaries[0];
    printf("\nThe final time is day %.0f. That took %.2f s, at %.0f steps per second.\n", first->time,
           first->seconds, first->time / first->seconds);
    if (right) {
        puts("All three agree, to the last bit, with the same model run in one process.");
    } else {
        printf("That is WRONG. The same model run in one process ends on day %d with ", LAST_DAY);
        describe(&expected);
    }
    return right;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("Usage: meadow FOM\nExample: meadow examples/meadow.xml\n", stderr);
        return 2;
    }
    /* Shared only to hand the diaries back at the end. */
    diary *diaries =
        mmap(NULL, SPECIES_COUNT * sizeof(diary), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    printf("A meadow starts with ");
    describe(&first_meadow);
    puts("Each species is a federate, which knows the others only through the RTI.");
    fflush(stdout);
    if (diaries == MAP_FAILED || !run_federation(argv[1], diaries)) {
        fputs("meadow: the federation did not run to its end\n", stderr);
        return EXIT_FAILURE;
    }
    return report(diaries) ? EXIT_SUCCESS : EXIT_FAILURE;
}
