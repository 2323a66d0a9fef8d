/* Payloads that show whether they were lost, reordered or altered on the way. */
#ifndef WEFT_CLI_BENCH_PAYLOAD_H
#define WEFT_CLI_BENCH_PAYLOAD_H

#include <weft/types.h>

enum { BENCH_LEAST_BYTES = 9 };

/* Makes `bytes` the sender's payload number `sequence`, counted from zero. */
void bench_payload_write(uint8_t *bytes, size_t size, unsigned sender, uint64_t sequence);
/* Returns what is wrong, or NULL after counting the payload in its sender's entry of `received`. */
const char *bench_payload_check(weft_bytes payload, size_t size, uint64_t *received, unsigned senders);

#endif
