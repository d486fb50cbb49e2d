// Operations across a subgroup: 32 consecutive work items, the lanes.
//
// A kernel starts with SUBGROUP_DECLARE(sg, largest group size) and passes `sg` to each operation.
// Its group size is a multiple of 32, and all 32 lanes reach every operation together.
//
// With HX_SUBGROUPS, which the host sees as `native_subgroups`, the device's own subgroups have 32
// lanes or a multiple, and ours may loop and branch apart. None may wait for another but at a
// barrier, since two can share a wavefront.
//
// Otherwise barriers join narrower subgroups, or single work items, so the whole group must reach
// every operation together. A kernel whose subgroups loop or branch unequally must then run with
// one subgroup a group: PoCL otherwise gives wrong values without a sign.

#define SUBGROUP_SIZE 32u

static inline uint subgroup_lane(void)
{
    return (uint)get_local_id(0) % SUBGROUP_SIZE;
}

// The subgroup's number within its group.
static inline uint subgroup_index(void)
{
    return (uint)get_local_id(0) / SUBGROUP_SIZE;
}

// A mask of the lanes before this one.
static inline uint subgroup_lanes_before(void)
{
    return (1u << subgroup_lane()) - 1u;
}

// Each of these three files defines:
//   subgroup_sync(sg)                   orders the lanes' accesses to local and global memory
//   subgroup_shuffle(sg, value, lane)   the value of lane `lane % 32`
//   subgroup_ballot(sg, condition)      a mask of the lanes where it holds
//   subgroup_match(sg, value)           a mask of the lanes with the same value
//   subgroup_scan(sg, value)            the sum up to and including this lane
//   subgroup_sum, _min, _max, _or       over all lanes, of a uint
#ifdef HX_PTX
#include "subgroup_ptx.cl"
#elif defined(HX_SUBGROUPS)
#include "subgroup_native.cl"
#else
#include "subgroup_portable.cl"
#endif

static inline bool subgroup_any(const subgroup sg, const bool condition)
{
    return subgroup_ballot(sg, condition) != 0;
}

static inline float subgroup_shuffle_f32(const subgroup sg, const float value, const uint lane)
{
    return as_float(subgroup_shuffle(sg, as_uint(value), lane));
}

static inline ulong subgroup_shuffle_u64(const subgroup sg, const ulong value, const uint lane)
{
    const uint low = subgroup_shuffle(sg, (uint)value, lane);
    const uint high = subgroup_shuffle(sg, (uint)(value >> 32), lane);
    return (ulong)high << 32 | low;
}

#ifdef HX_FP64
static inline double subgroup_shuffle_f64(const subgroup sg, const double value, const uint lane)
{
    return as_double(subgroup_shuffle_u64(sg, as_ulong(value), lane));
}
#endif

// The sum over the work items before this one in the group, all of which call it. `sums` has a word
// for each subgroup, and needs a barrier before it is used again.
static inline uint group_scan_before(const subgroup sg, LOCAL uint *sums, const uint value,
                                     uint *total)
{
    const uint inclusive = subgroup_scan(sg, value);
    if (subgroup_lane() == SUBGROUP_SIZE - 1) {
        sums[subgroup_index()] = inclusive;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint subgroups = (uint)get_local_size(0) / SUBGROUP_SIZE;
#ifdef HX_SUBGROUPS
    const uint sum = subgroup_lane() < subgroups ? sums[subgroup_lane()] : 0u;
    const uint before = subgroup_sum(sg, subgroup_lane() < subgroup_index() ? sum : 0u);
    *total = subgroup_sum(sg, sum);
#else
    uint before = 0;
    *total = 0;
    for (uint i = 0; i < subgroups; i++) {
        before += i < subgroup_index() ? sums[i] : 0u;
        *total += sums[i];
    }
#endif
    return before + inclusive - value;
}
