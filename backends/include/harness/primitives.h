// Device-wide scan and radix sort, for any backend.
//
// The _new functions compile, so they belong in a variant's set-up. The _run functions only launch:
// they never wait for the device, and take all their memory from hx_buffer_scratch.
#ifndef HARNESS_PRIMITIVES_H
#define HARNESS_PRIMITIVES_H

#include "device.h"

typedef struct hx_scan hx_scan;

HX_API hx_scan *hx_scan_new(hx_arena *arena, hx_device *device);
// Reads `count` uint and writes count + 1: each is the sum, modulo 2^32, of those before it, so the
// last is the total. `to` may be `from`.
HX_API void hx_scan_run(const hx_scan *scan, hx_buffer *to, const hx_buffer *from, uint32_t count);

typedef struct hx_sort hx_sort;

#define HX_SORT_MAX_COUNT (1U << 30)

typedef struct hx_pairs {
    hx_buffer *keys;
    hx_buffer *values; // NULL in a sort without values
} hx_pairs;

typedef struct hx_sort_job {
    hx_pairs input;     // with 4-byte values, NULL `values` stands for 0, 1, 2, ...
    uint32_t count;     // HX_SORT_MAX_COUNT or more is a skip
    uint32_t first_bit; // keys are compared by bits first_bit to first_bit + bits - 1 alone
    uint32_t bits;      // each 8 cost a pass; 0 leaves the order as it is
    bool keep_input;    // else the input serves as work space
    // Optional: sorts each segment alone. `segment_starts` has segments + 1 ascending uint, from 0
    // to `count`. A segment costs as much as a few thousand items, so this suits long ones.
    uint32_t segments;
    const hx_buffer *segment_starts;
} hx_sort_job;

// Keys are unsigned, of 4 or 8 bytes. Values have 0, 4 or 8 bytes.
HX_API hx_sort *hx_sort_new(hx_arena *arena, hx_device *device, size_t key_bytes,
                            size_t value_bytes);
// On a device with `groups_keep_running`, groups of the sort wait for others that have started.
// After this call none waits, at the price of one more read of the keys in each pass.
HX_API void hx_sort_never_wait(hx_sort *sort);
// A stable sort into ascending order. The result is in new scratch buffers, or, without
// `keep_input`, may be in the input's. Other scratch is back in the pool on return.
HX_API hx_pairs hx_sort_run(const hx_sort *sort, const hx_sort_job *job);
// The same, into buffers of the caller's, which may be the input's. The input is not work space.
HX_API void hx_sort_into(const hx_sort *sort, const hx_sort_job *job, hx_pairs output);

#endif
