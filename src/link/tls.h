/* TLS 1.3 for links. A federate knows the coordinator by its certificate's fingerprint, and federates know
 * each other by keys that the coordinator has passed between them. */
#ifndef WEFT_LINK_TLS_H
#define WEFT_LINK_TLS_H

#include <openssl/bio.h>

#include "base/error.h"
#include "base/frames.h"

enum { WEFT_KEY_BYTES = 32 };

typedef struct {
    unsigned char bytes[WEFT_KEY_BYTES];
} weft_key;

typedef struct {
    SSL_CTX *context;
    BIO_METHOD *output;
} weft_tls;

/* One connection. */
typedef struct {
    SSL *ssl;
    weft_key key;     /* the shared key, or the fingerprint to expect */
    weft_frames wire; /* encrypted bytes to send */
} weft_tls_session;

typedef enum {
    WEFT_TLS_SERVE_CERTIFICATE,
    WEFT_TLS_EXPECT_CERTIFICATE,
    WEFT_TLS_ACCEPT_KEY,
    WEFT_TLS_OFFER_KEY
} weft_tls_role;

/* The files are for the coordinator; others give NULL. */
weft_status weft_tls_open(weft_tls *tls, const char *certificate_file, const char *key_file);
void weft_tls_close(weft_tls *tls);

weft_status weft_tls_begin(const weft_tls *tls, weft_tls_role role, const weft_key *key, int socket,
                           weft_tls_session *session);
void weft_tls_end(weft_tls_session *session);
/* These return how many bytes they moved, or -1 with this thread's error message set. */
ptrdiff_t weft_tls_read(weft_tls_session *session, void *bytes, size_t size);
ptrdiff_t weft_tls_write(weft_tls_session *session, const void *bytes, size_t size);
bool weft_tls_has_buffered(const weft_tls_session *session);

weft_status weft_key_random(weft_key *key);
bool weft_key_equals(const weft_key *key, weft_bytes other);

#endif
