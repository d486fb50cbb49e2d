// Operations across a piece of a subgroup: HX_PIECE consecutive lanes, which lie in one of the
// device's own subgroups. That may be wider, and its other pieces elsewhere in the kernel, so only
// shuffles and ballots serve, which need not be reached by all of it.

#ifndef HX_NATIVE_LANES

#define HX_PIECE 1u
#define hx_piece_ballot(condition) ((condition) ? 1u : 0u)
#define hx_piece_scan(value) (value)
#define hx_piece_sum(value) (value)
#define hx_piece_max(value) (value)
#define hx_piece_or(value) (value)

#else

#define HX_PIECE ((uint)HX_NATIVE_LANES)

#ifdef __AMDGCN__
#define hx_native_lane() __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0u))
#define hx_native_shuffle(value, lane)                                                             \
    as_uint(__builtin_amdgcn_ds_bpermute((lane)*4, as_int(value)))
#elif defined(HX_KHR_SHUFFLE)
#define hx_native_lane get_sub_group_local_id
#define hx_native_shuffle sub_group_shuffle
#else
#define hx_native_lane get_sub_group_local_id
#define hx_native_shuffle intel_sub_group_shuffle
#endif

#if defined(HX_REQUIRED_WIDTH) && HX_REQUIRED_WIDTH == HX_NATIVE_LANES
#define HX_PIECE_IS_WHOLE
#define hx_piece_start() 0u
#else
#define hx_piece_start() (hx_native_lane() & ~(HX_PIECE - 1u))
#endif

static inline uint hx_piece_shuffle(const uint value, const uint lane)
{
    return hx_native_shuffle(value, hx_piece_start() + lane % HX_PIECE);
}

static inline uint hx_piece_or(uint value)
{
#pragma unroll
    for (uint step = 1; step < HX_PIECE; step *= 2) {
        value |= hx_piece_shuffle(value, subgroup_lane() ^ step);
    }
    return value;
}

#ifdef HX_PIECE_IS_WHOLE

#define hx_piece_scan sub_group_scan_inclusive_add
#define hx_piece_sum sub_group_reduce_add
#define hx_piece_max sub_group_reduce_max

#else

static inline uint hx_piece_scan(uint value)
{
#pragma unroll
    for (uint step = 1; step < HX_PIECE; step *= 2) {
        const uint earlier = hx_piece_shuffle(value, subgroup_lane() - step);
        value += subgroup_lane() % HX_PIECE >= step ? earlier : 0u;
    }
    return value;
}

static inline uint hx_piece_sum(uint value)
{
#pragma unroll
    for (uint step = 1; step < HX_PIECE; step *= 2) {
        value += hx_piece_shuffle(value, subgroup_lane() ^ step);
    }
    return value;
}

static inline uint hx_piece_max(uint value)
{
#pragma unroll
    for (uint step = 1; step < HX_PIECE; step *= 2) {
        value = max(value, hx_piece_shuffle(value, subgroup_lane() ^ step));
    }
    return value;
}

#endif

// The piece's first lane has bit 0.
static inline uint hx_piece_ballot(const bool condition)
{
#ifdef __AMDGCN__
    const int not_equal = 33; // LLVM's number for the comparison
    const uint bits = (uint)(__builtin_amdgcn_uicmp(condition, 0u, not_equal) >> hx_piece_start());
#elif defined(HX_KHR_BALLOT)
    const uint4 all = sub_group_ballot(condition);
    const uint start = hx_piece_start();
    const uint word = start < 32 ? all.x : start < 64 ? all.y : start < 96 ? all.z : all.w;
    const uint bits = word >> start % 32;
#else
    const uint bits = hx_piece_sum((uint)condition << subgroup_lane() % HX_PIECE);
#endif
    return bits & ~0u >> (32u - HX_PIECE);
}

#endif
