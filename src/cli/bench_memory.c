/* How much each process grows during the workload `register`. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/bench_federate.h"

enum { OWNER, DISCOVERER, COORDINATOR };

static double resident_bytes(bench_federate *self, pid_t process) {
    if (!process) return NAN;
    char path[32], line[128], *resident_pages;
    snprintf(path, sizeof path, "/proc/%d/statm", process);
    FILE *file = fopen(path, "re");
    if (!file || !fgets(line, sizeof line, file)) bench_fail(self, "cannot read %s", path);
    fclose(file);
    (void)strtod(line, &resident_pages);
    return strtod(resident_pages, NULL) * (double)sysconf(_SC_PAGESIZE);
}

static void run(bench_federate *self) {
    pid_t coordinator = self->board->coordinator;
    double own_before = resident_bytes(self, getpid()),
           coordinator_before = resident_bytes(self, coordinator);
    bench_register.run(self);
    double objects = (double)self->job->objects, *figures = self->board->result.figures;
    figures[self->leads ? OWNER : DISCOVERER] = (resident_bytes(self, getpid()) - own_before) / objects;
    if (self->leads)
        figures[COORDINATOR] = (resident_bytes(self, coordinator) - coordinator_before) / objects;
}

const bench_workload bench_memory = {
    .name = "memory",
    .purpose = "resident memory for objects that one federate registers and another discovers",
    .figures = {[OWNER] = {"owner_bytes_per_object", "bytes each in the owner"},
                [DISCOVERER] = {"discoverer_bytes_per_object", "in the discoverer"},
                [COORDINATOR] = {"coordinator_bytes_per_object", "in the coordinator"}},
    .only_federates = 2,
    .usual_objects = 1000000,
    .sends_no_payload = true,
    .runs_once = true,
    .run = run,
};
