/* A lock that is held for far less than it takes to sleep and wake. Letting go is one plain store, so it does
 * not wait for the holder's writes to reach other cores, as a mutex does. All zero bytes make an open one. */
#ifndef WEFT_BASE_LOCK_H
#define WEFT_BASE_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    _Atomic bool held;
    _Atomic unsigned contenders;
} weft_spin_lock;

void weft_spin_lock_contended(weft_spin_lock *lock);

static inline void weft_spin_lock_take(weft_spin_lock *lock) {
    if (atomic_load_explicit(&lock->contenders, memory_order_relaxed) ||
        atomic_exchange_explicit(&lock->held, true, memory_order_acquire))
        weft_spin_lock_contended(lock);
}

static inline void weft_spin_lock_release(weft_spin_lock *lock) {
    atomic_store_explicit(&lock->held, false, memory_order_release);
}

#endif
