/* Reaching the coordinator, and starting this host's if there is none. */
#include <errno.h>
#include <stdio.h>

#include "base/os/descriptor.h"
#include "link/host.h"
#include "link/stream.h"
#include "node/connection.h"
#include "node/greeting.h"

/* An idle coordinator may be leaving just as a federate calls. */
enum { LOCAL_ATTEMPTS = 5, MOST_ADDRESSES = 8 };

static weft_status await_answer(weft_rti *rti, weft_link *link, weft_greeting *answer) {
    int64_t deadline_ns = weft_now_ns() + rti->settings.timeout_s * WEFT_SECOND;
    weft_bytes record;
    while (!weft_link_peek(link, &record)) {
        if (link->ended) return weft_fail(WEFT_E_CONNECTION_FAILED, "%s", link->why);
        if (weft_now_ns() >= deadline_ns)
            return weft_fail(WEFT_E_CONNECTION_FAILED, "no answer in %d s", rti->settings.timeout_s);
        weft_board_flush(&rti->board);
        if (weft_board_arm(&rti->board))
            weft_await_readable(&rti->board.poller, 1, deadline_ns - weft_now_ns());
        weft_board_check(&rti->board);
    }
    WEFT_TRY(weft_greeting_read(record, answer));
    weft_link_consume(link, false);
    return answer->note.option ? weft_fail(WEFT_E_CONNECTION_FAILED, "%s", answer->note.text) : WEFT_OK;
}

/* Makes the link the connection's, or closes it. */
static weft_status greet(weft_rti *rti, weft_link *link, weft_note hello, uint16_t *port) {
    weft_greeting answer;
    weft_status status = weft_greeting_send(link, hello);
    if (!status) status = await_answer(rti, link, &answer);
    if (status) {
        weft_link_close(link);
        return status;
    }
    link->record_limit = WEFT_MAX_RECORD_BYTES;
    rti->coordinator = link;
    if (port) *port = (uint16_t)answer.note.subject;
    return WEFT_OK;
}

static weft_status dial_address(weft_rti *rti, const weft_address *address, bool secure) {
    const weft_settings *settings = &rti->settings;
    int socket = weft_tcp_connect(address, settings->timeout_s);
    if (socket < 0) return weft_fail_errno(WEFT_E_CONNECTION_FAILED, "%s", weft_address_format(address).text);
    weft_link *link;
    WEFT_TRY(weft_stream_link_open(&rti->board, socket, &link));
    if (secure)
        WEFT_TRY(
            weft_stream_link_secure(link, &rti->tls, WEFT_TLS_EXPECT_CERTIFICATE, &settings->certificate));
    return greet(rti, link, (weft_note){.data = {settings->secret, secure ? strlen(settings->secret) : 0}},
                 NULL);
}

static weft_status dial_host(weft_rti *rti) {
    const weft_endpoint *endpoint = &rti->settings.coordinator;
    bool secure = rti->settings.has_certificate;
    weft_address addresses[MOST_ADDRESSES];
    size_t count = MOST_ADDRESSES;
    WEFT_TRY(weft_address_resolve(endpoint->host, endpoint->port, addresses, &count));
    if (secure) WEFT_TRY(weft_tls_open(&rti->tls, NULL, NULL));
    for (size_t i = 0; i < count; i++)
        if (dial_address(rti, &addresses[i], secure) == WEFT_OK) return WEFT_OK;
    return weft_fail(WEFT_E_CONNECTION_FAILED,
                     "cannot join the coordinator at %s:%u: %s. Start `weft serve` on that host%s",
                     endpoint->host, endpoint->port, weft_error_message(),
                     secure ? ""
                            : ", and if it was set up with --init, use the settings file that this wrote");
}

static weft_status start_coordinator(const weft_settings *settings) {
    char path[2 * PATH_MAX], *own = *settings->command ? NULL : weft_own_file();
    if (own) *strrchr(own, '/') = 0;
    (void)snprintf(path, sizeof path, own ? "%s/" WEFT_COMMAND_FROM_LIBRARY : "%s",
                   own ? own : settings->command);
    free(own);
    return weft_run_quietly(
        (char *[]){path, "serve", "--on-demand", "--domain", (char *)settings->domain, NULL});
}

static weft_status dial_once(weft_rti *rti, const char *name, uint16_t *port) {
    int socket = weft_local_connect(name);
    if (socket < 0 && errno == ECONNREFUSED) {
        WEFT_TRY(start_coordinator(&rti->settings));
        socket = weft_local_connect(name);
    }
    if (socket < 0)
        return weft_fail_errno(WEFT_E_CONNECTION_FAILED,
                               errno == EACCES ? "another user holds its name" : "it does not listen");
    weft_link *link;
    WEFT_TRY(weft_host_link_dial(&rti->board, socket, &link));
    return greet(rti, link, (weft_note){.option = rti->settings.apart}, port);
}

static weft_status dial_locally(weft_rti *rti) {
    char name[WEFT_LOCAL_NAME_BYTES];
    weft_coordinator_name(rti->settings.domain, name);
    int64_t start_ns = weft_now_ns();
    uint16_t port = 0;
    for (int attempt = 1; dial_once(rti, name, &port) != WEFT_OK; attempt++)
        if (attempt == LOCAL_ATTEMPTS || weft_now_ns() - start_ns > rti->settings.timeout_s * WEFT_SECOND)
            return weft_fail(WEFT_E_CONNECTION_FAILED,
                             "cannot reach this host's coordinator: %s. Start `weft serve` yourself, or set "
                             "command= to the path of `weft`",
                             weft_error_message());
    if (!rti->settings.apart) return WEFT_OK;
    weft_link *local = rti->coordinator;
    weft_status status =
        dial_address(rti, &(weft_address){.v4 = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}}}, false);
    weft_link_close(local);
    return status ? weft_fail_within(status, "cannot reach this host's coordinator over loopback") : WEFT_OK;
}

weft_status weft_dial_coordinator(weft_rti *rti) {
    weft_status status = *rti->settings.coordinator.host ? dial_host(rti) : dial_locally(rti);
    return status ? WEFT_E_CONNECTION_FAILED : WEFT_OK;
}
