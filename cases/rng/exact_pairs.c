// Exact counts over all 2^64 pairs of words, by arithmetic on the host and by search on a device.
#include "exact.h"

#define THREADS (1U << 18)
#define LEAST_VALUES_EACH 16U
#define GROUP_SIZE 64U

__extension__ typedef unsigned __int128 wide;

rng_exact rng_exact_derive_pairs(const rng_range range, const uint32_t first_offset)
{
    const wide pairs = (wide)1 << 64;
    const uint64_t size = rng_range_size(range);
    const uint64_t values = size - first_offset;
    const wide first_pair = (first_offset * pairs + size - 1) / size;
    rng_exact exact = {.range = range, .pairs = true};
    rng_tally_add(&exact.tally, (uint64_t)(pairs / size), values);
    exact.losses[RNG_REJECTED] = (uint64_t)(pairs - first_pair - pairs / size * values);
    return exact;
}

rng_exact rng_exact_count_pairs(hx_device *device, const rng_range range,
                                const uint32_t first_offset)
{
    const uint64_t values = rng_range_size(range) - first_offset;
    const uint32_t each = (uint32_t)(values / THREADS) + LEAST_VALUES_EACH;
    const hx_shape shape = hx_shape_cover((values + each - 1) / each, GROUP_SIZE);
    const size_t threads = shape.groups * GROUP_SIZE;
    hx_buffer *tallies = hx_buffer_new(device, threads * sizeof(rng_tally));
    hx_buffer *rejections = hx_buffer_new(device, threads * sizeof(uint64_t));
    hx_program *program = hx_program_load(device, "cases/rng/kernels/pairs.cl", "");
    HX_LAUNCH(hx_program_kernel(program, "rng_count_pairs"), shape, hx_arg_buffer(tallies),
              hx_arg_buffer(rejections), hx_arg_value(&range, sizeof range),
              hx_arg_u32(first_offset), hx_arg_u32(each));

    rng_exact exact = {.range = range, .pairs = true};
    const rng_tally *parts = hx_buffer_fetch(tallies);
    const uint64_t *rejected = hx_buffer_fetch(rejections);
    for (size_t i = 0; i < threads; i++) {
        rng_tally_merge(&exact.tally, parts[i]);
        exact.losses[RNG_REJECTED] += rejected[i];
    }
    hx_buffer_release(tallies);
    hx_buffer_release(rejections);
    return exact;
}
