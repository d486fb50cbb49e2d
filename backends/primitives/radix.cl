// One pass of a stable radix sort within a group of GROUP work items, at least RADIX of them.
//
// Each subgroup holds a contiguous stretch of the items, 32 a round, and has RADIX counters. A pass
// is radix_clear, radix_count for each item, a barrier, radix_total and radix_offsets, a barrier,
// and radix_place for each round in order.

#define RADIX_BITS 8u
#define RADIX (1u << RADIX_BITS)
#define RADIX_SUBGROUPS (GROUP / SUBGROUP_SIZE)
#define RADIX_COUNTERS (RADIX_SUBGROUPS * RADIX)

// For loops over rounds. Unrolling keeps their arrays in registers, but where barriers emulate
// subgroups it multiplies the barriers, and with them the time to compile.
#ifdef HX_SUBGROUPS
#define EACH_ROUND _Pragma("unroll")
#else
#define EACH_ROUND _Pragma("nounroll")
#endif

static inline LOCAL uint *radix_own(LOCAL uint *counters)
{
    return counters + (size_t)subgroup_index() * RADIX;
}

static inline void radix_clear(const subgroup sg, LOCAL uint *counters)
{
    for (uint i = 0; i < RADIX; i += SUBGROUP_SIZE) {
        radix_own(counters)[i + subgroup_lane()] = 0;
    }
    subgroup_sync(sg);
}

static inline void radix_count(LOCAL uint *counters, const uint digit)
{
    atomic_inc(radix_own(counters) + digit);
}

// How many items have the digit that equals this work item's number.
static inline uint radix_total(LOCAL const uint *counters)
{
    uint total = 0;
    if (get_local_id(0) < RADIX) {
        for (uint i = 0; i < RADIX_SUBGROUPS; i++) {
            total += counters[i * RADIX + get_local_id(0)];
        }
    }
    return total;
}

// Turns the counts into positions, and returns the first position of this work item's digit.
static inline uint radix_offsets(const subgroup sg, LOCAL uint *counters, LOCAL uint *sums,
                                 const uint total)
{
    uint items;
    const uint first = group_scan_before(sg, sums, total, &items);
    if (get_local_id(0) < RADIX) {
        uint position = first;
        for (uint i = 0; i < RADIX_SUBGROUPS; i++) {
            const uint count = counters[i * RADIX + get_local_id(0)];
            counters[i * RADIX + get_local_id(0)] = position;
            position += count;
        }
    }
    return first;
}

#ifdef HX_PTX

// The lanes whose digit has the same `bit`.
static inline uint radix_vote(const uint digit, const uint bit)
{
    uint lanes;
    __asm__ volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
                     "  vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
                     : "=r"(lanes)
                     : "r"(digit), "r"(1u << bit));
    return lanes;
}

// The lanes with the same digit. NVIDIA's match instruction takes a step for each distinct value,
// so a vote on each bit is faster.
static inline uint radix_peers(const subgroup sg, const uint digit)
{
    uint peers = ~0u;
#pragma unroll
    for (uint bit = 0; bit < RADIX_BITS; bit += 2) {
        const uint low = radix_vote(digit, bit);
        const uint high = radix_vote(digit, bit + 1);
        __asm__("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(peers) : "r"(low), "r"(high)); // and of all
    }
    return peers;
}

#elif defined(HX_SUBGROUPS)

static inline uint radix_peers(const subgroup sg, const uint digit)
{
    uint peers = ~0u;
#pragma unroll
    for (uint bit = 0; bit < RADIX_BITS; bit++) {
        const uint set = digit >> bit & 1u;
        peers &= subgroup_ballot(sg, set) ^ (set - 1u);
    }
    return peers;
}

#else

#define radix_peers subgroup_match

#endif

// The item's position in the sorted group.
static inline uint radix_place(const subgroup sg, LOCAL uint *counters, const uint digit)
{
    const uint peers = radix_peers(sg, digit);
    const uint place = radix_own(counters)[digit] + popcount(peers & subgroup_lanes_before());
    subgroup_sync(sg);
    if (peers >> subgroup_lane() == 1u) {
        radix_own(counters)[digit] = place + 1u;
    }
    subgroup_sync(sg);
    return place;
}
