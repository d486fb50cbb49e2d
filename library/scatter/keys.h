// A call's keys: validating, narrowing and sorting them.
#ifndef SCATTER_KEYS_H
#define SCATTER_KEYS_H

#include <harness/primitives.h>

typedef struct scatter_keys {
    hx_device *device;
    hx_buffer *buffer;
    uint32_t words; // of 32 bits, in a key
    uint32_t count;
    uint32_t bins;
    bool unpadded; // no key is -1
} scatter_keys;

// Rejects the first key that is neither a bin nor an allowed -1.
void scatter_keys_validate(const scatter_keys *keys);
// The keys in 32 bits, until the call ends.
hx_buffer *scatter_keys_narrow(const scatter_keys *keys);

// A stable sort of 32-bit keys into scratch memory, with the padding last.
hx_pairs scatter_sort(hx_device *device, hx_pairs input, size_t value_bytes, uint32_t count,
                      uint32_t bins);

#endif
