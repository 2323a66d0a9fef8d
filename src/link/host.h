/* A link on one host: a ring each way, and a local socket that hands over the memory, carries wake-up calls
 * and reports the other end's death. */
#ifndef WEFT_LINK_HOST_H
#define WEFT_LINK_HOST_H

#include "link/link.h"

/* These take over a connected local socket. The dialler can write at once, whatever the other end is doing.
 */
weft_status weft_host_link_dial(weft_board *board, int socket, weft_link **link);
weft_status weft_host_link_accept(weft_board *board, int socket, weft_link **link);

void weft_host_link_call_writer(weft_link *link);
static inline void weft_host_link_made_room(weft_link *link) {
    if (atomic_load_explicit(&link->reader.cursor.ring->writer_waits, memory_order_relaxed))
        weft_host_link_call_writer(link);
}

/* Orders earlier stores before later loads. An atomic update does it faster than a fence instruction. */
static inline void weft_full_fence(void) {
#if defined(__x86_64__)
    __asm__ volatile("lock orq $0, -8(%%rsp)" ::: "memory", "cc");
#else
    atomic_thread_fence(memory_order_seq_cst);
#endif
}

#endif
