/* A link over TCP, with or without TLS. */
#ifndef WEFT_LINK_STREAM_H
#define WEFT_LINK_STREAM_H

#include "link/link.h"
#include "link/tls.h"

/* Takes over a socket, which may still be connecting. */
weft_status weft_stream_link_open(weft_board *board, int socket, weft_link **link);
/* Before anything is written. Closes the link on failure. */
weft_status weft_stream_link_secure(weft_link *link, const weft_tls *tls, weft_tls_role role,
                                    const weft_key *key);

/* These take any kind of link. */
void weft_link_end_if_unanswered(weft_link *link, int timeout_s);
/* True once all that was committed would survive this process's death. */
bool weft_link_is_handed_over(weft_link *link);

#endif
