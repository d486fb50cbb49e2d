// Counts the pairs of words that give each value, where `auto` takes pairs.
//
// They are too many to try. But as 64-bit numbers they give values that never decrease, and only
// the first numbers of a value's run can be rejected, so it is enough to find where each run ends.

#include "mapping.h"
#include "tally.h"

static inline uint offset_of(const hk_range range, const ulong pair)
{
    return hk_range_pair_value(range, (uint)(pair >> 32), (uint)pair) - range.first;
}

// The last pair that gives this offset or a lower one.
static inline ulong bisect(const hk_range range, const uint offset)
{
    ulong pair = 0;
    for (ulong stride = (ulong)1 << 63; stride > 0; stride /= 2) {
        pair += offset_of(range, pair + stride) <= offset ? stride : 0;
    }
    return pair;
}

static inline bool ends_run(const hk_range range, const uint offset, const ulong pair)
{
    return offset_of(range, pair) == offset && offset_of(range, pair + 1) != offset;
}

// Thread t takes `each` offsets, from `first` + t * `each`, and has a tally of its own.
__kernel void rng_count_pairs(__global rng_tally *restrict tallies,
                              __global ulong *restrict rejections, const rng_range whole,
                              const uint first, const uint each)
{
    const hk_range range = rng_library_range(whole);
    const ulong begin = first + (ulong)get_global_id(0) * each;
    const ulong end = min(begin + each, rng_range_size(whole));
    const ulong guess = ULONG_MAX / rng_range_size(whole);
    rng_tally tally = {0, 0, 0, 0};
    ulong rejected = 0;
    ulong start = begin > 0 && begin < end ? bisect(range, (uint)begin - 1) + 1 : 0;
    for (ulong offset = begin; offset < end; offset++) {
        ulong last = start + guess - 1;
        if (!ends_run(range, (uint)offset, last) && !ends_run(range, (uint)offset, ++last)) {
            last = bisect(range, (uint)offset);
        }
        for (; start < last && hk_range_rejects_pair(range, (uint)(start >> 32), (uint)start);
             start++) {
            rejected++;
        }
        rng_tally_add(&tally, last - start + 1, 1);
        start = last + 1;
    }
    tallies[get_global_id(0)] = tally;
    rejections[get_global_id(0)] = rejected;
}
