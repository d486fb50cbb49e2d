// Subgroup operations where a piece is a whole subgroup of ours: AMD's and Intel's GPUs, and
// others.

#include "piece.cl"

typedef uint subgroup;

#define SUBGROUP_DECLARE(sg, group_size) const subgroup sg = 0

static inline void subgroup_sync(const subgroup sg)
{
#ifdef __AMDGCN__
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#else
    sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

static inline uint subgroup_shuffle(const subgroup sg, const uint value, const uint lane)
{
    return hx_piece_shuffle(value, lane);
}

static inline uint subgroup_ballot(const subgroup sg, const bool condition)
{
    return hx_piece_ballot(condition);
}

// A vote for each distinct value.
static inline uint subgroup_match(const subgroup sg, const uint value)
{
    uint own = 0;
    for (uint left = ~0u; left != 0;) {
        const bool same = value == hx_piece_shuffle(value, lowest_bit(left));
        const uint lanes = hx_piece_ballot(same);
        own = same ? lanes : own;
        left &= ~lanes;
    }
    return own;
}

static inline uint subgroup_scan(const subgroup sg, const uint value)
{
    return hx_piece_scan(value);
}

static inline uint subgroup_sum(const subgroup sg, const uint value)
{
    return hx_piece_sum(value);
}

static inline uint subgroup_max(const subgroup sg, const uint value)
{
    return hx_piece_max(value);
}

static inline uint subgroup_min(const subgroup sg, const uint value)
{
    return ~hx_piece_max(~value);
}

static inline uint subgroup_or(const subgroup sg, const uint value)
{
    return hx_piece_or(value);
}
