#include "base/lock.h"

#include <sched.h>
#include <unistd.h>

#include "base/os/process.h"

enum { COURTESY_SPINS = 16, SPINS = 200, YIELDS = 200, NAP_US = 50 };

void weft_spin_lock_contended(weft_spin_lock *lock) {
    /* A thread that takes the lock in a tight loop lets those who wait go first, if they are running. */
    for (int i = 0; i < COURTESY_SPINS && atomic_load(&lock->contenders); i++) weft_cpu_relax();
    atomic_fetch_add(&lock->contenders, 1);
    for (unsigned round = 0;
         atomic_load_explicit(&lock->held, memory_order_relaxed) || atomic_exchange(&lock->held, true);
         round++) {
        if (round < SPINS)
            weft_cpu_relax();
        else if (round < SPINS + YIELDS)
            sched_yield();
        else
            usleep(NAP_US); /* a yield does not reach a holder of lower priority */
    }
    atomic_fetch_sub(&lock->contenders, 1);
}
