/* A payload starts with a label and ends with a mark made from it. Marking every byte of every payload
 * would time the checking more than the RTI, so only a sample is marked throughout. */
#include "cli/bench_payload.h"

#include <string.h>

enum { SENDER_BITS = 16, SAMPLE_PERIOD = 59 };

static uint8_t mark_of(uint64_t label) { return (uint8_t)((label * 0x9E3779B97F4A7C15U) >> 56); }

static size_t marked_bytes(size_t size, uint64_t sequence) {
    return sequence % SAMPLE_PERIOD ? 1 : size - sizeof(uint64_t);
}

void bench_payload_write(uint8_t *bytes, size_t size, unsigned sender, uint64_t sequence) {
    uint64_t label = sequence << SENDER_BITS | sender;
    size_t marked = marked_bytes(size, sequence);
    memcpy(bytes, &label, sizeof label);
    memset(bytes + size - marked, mark_of(label), marked);
}

const char *bench_payload_check(weft_bytes payload, size_t size, uint64_t *received, unsigned senders) {
    if (payload.size != size) return "a payload has the wrong size";
    uint64_t label;
    memcpy(&label, payload.data, sizeof label);
    uint64_t sender = label % (1U << SENDER_BITS), sequence = label >> SENDER_BITS;
    size_t marked = marked_bytes(size, sequence);
    const uint8_t *marks = (const uint8_t *)payload.data + size - marked;
    if (sender >= senders || marks[0] != mark_of(label) || memcmp(marks, marks + 1, marked - 1) != 0)
        return "a payload was altered";
    if (sequence != received[sender]) return "a payload was lost, repeated or reordered";
    received[sender]++;
    return NULL;
}
