// Bitonic sorts of a team's keys in local memory.

#ifdef SUBGROUP_TEAM

#define LANE_BITS 5U
#define LANE_KEY_BITS 4U

// Orders each key and the one whose index differs by `flip`, within a lane.
static inline __attribute__((always_inline)) void order_in_lane(uint *keys, const uint count,
                                                                const uint flip)
{
#pragma unroll
    for (uint i = 0; i < count; i++) {
        if (i < (i ^ flip)) {
            const uint low = min(keys[i], keys[i ^ flip]);
            keys[i ^ flip] = max(keys[i], keys[i ^ flip]);
            keys[i] = low;
        }
    }
}

// The same between lanes. The lane without the bit `upper` keeps the smaller keys.
static inline __attribute__((always_inline)) void
order_across_lanes(const subgroup sg, uint *keys, const uint count, const uint flip,
                   const uint lane_flip, const uint upper)
{
    uint others[1U << LANE_KEY_BITS];
#pragma unroll
    for (uint i = 0; i < count; i++) {
        others[i] = subgroup_shuffle(sg, keys[i ^ flip], subgroup_lane() ^ lane_flip);
    }
#pragma unroll
    for (uint i = 0; i < count; i++) {
        keys[i] = subgroup_lane() & upper ? max(keys[i], others[i]) : min(keys[i], others[i]);
    }
}

// Each lane holds 2^bits neighbouring keys. `bits` is a constant, so every loop unrolls.
static inline __attribute__((always_inline)) void
sort_in_registers(const team us, LOCAL uint *list, const uint total, const uint bits)
{
    const uint count = 1U << bits;
    uint keys[1U << LANE_KEY_BITS];
#pragma unroll
    for (uint i = 0; i < count; i++) {
        const uint at = i * SUBGROUP_SIZE + subgroup_lane();
        keys[i] = at < total ? list[at] : NONE;
    }
#pragma unroll
    for (uint level = 0; level < bits + LANE_BITS; level++) {
#pragma unroll
        for (uint step = 0; step <= level; step++) {
            const uint stride = 1U << (level - step);
            const uint flip = step == 0 ? 2 * stride - 1 : stride;
            if (stride < count) {
                order_in_lane(keys, count, flip);
            } else {
                order_across_lanes(us.sg, keys, count, flip % count, flip / count, stride / count);
            }
        }
    }
    team_sync(us);
#pragma unroll
    for (uint i = 0; i < count; i++) {
        LOCAL uint *to = list + subgroup_lane() * count + i;
        if (count < 4) {
            *to = keys[i];
        } else if (i % 4 == 0) {
            *(LOCAL uint4 *)to = make_uint4(keys[i], keys[i + 1], keys[i + 2], keys[i + 3]);
        }
    }
}

// The list has room for a power of two of keys, at least 32 and at most 512.
static inline void team_sort(const team us, LOCAL uint *list, const uint total)
{
    if (total <= SUBGROUP_SIZE) {
        sort_in_registers(us, list, total, 0);
    } else if (total <= SUBGROUP_SIZE << 1) {
        sort_in_registers(us, list, total, 1);
    } else if (total <= SUBGROUP_SIZE << 2) {
        sort_in_registers(us, list, total, 2);
    } else if (total <= SUBGROUP_SIZE << 3) {
        sort_in_registers(us, list, total, 3);
    } else {
        sort_in_registers(us, list, total, LANE_KEY_BITS);
    }
    team_sync(us);
}

#else

// Every comparison puts the smaller key first, so the keys past the end need not exist.
static inline void team_sort(const team us, LOCAL uint *list, const uint total)
{
    const uint pairs = power_of_two_from(total) / 2;
    uint widest = 1;
    uint stride = 1;
    do {
        const uint flip = stride == widest ? 2 * stride - 1 : stride;
        for (uint pair = team_rank(); pair < pairs; pair += TEAM) {
            const uint low = 2 * pair - (pair & (stride - 1));
            const uint high = low ^ flip;
            if (high < total && list[high] < list[low]) {
                const uint key = list[low];
                list[low] = list[high];
                list[high] = key;
            }
        }
        widest *= stride == 1 ? 2 : 1;
        stride = stride == 1 ? widest : stride / 2;
        team_sync(us);
    } while (widest <= pairs);
}

#endif
