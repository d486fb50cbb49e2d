// Sorts keys in registers. A crew is any number of neighbouring lanes, which sort theirs together.

// Each lane holds KEYS, up to 32. This is their odd factor.
#define ODD_KEYS (KEYS / (KEYS & -KEYS))

typedef struct crew {
    uint rank; // of this lane
    uint size; // 0 in a lane that has no keys
    uint ones; // all bits, but no constant: then Hopper subtracts and compares in one instruction
} crew;

static inline __attribute__((always_inline)) void order_pair(uint *low, uint *high)
{
    const uint least = min(*low, *high);
    *high = max(*low, *high);
    *low = least;
}

// Batcher's odd-even merge sort of a constant number of keys.
static inline __attribute__((always_inline)) void sort_in_lane(uint *keys, const uint count)
{
#pragma unroll
    for (uint level = 0; 1U << level < count; level++) {
#pragma unroll
        for (uint step = 0; step <= level; step++) {
            const uint stride = 1U << (level - step);
#pragma unroll
            for (uint i = 0; i < count; i++) {
                if (i + stride < count && i >> (level + 1) == (i + stride) >> (level + 1) &&
                    ((i & stride) != 0) == (step != 0)) {
                    order_pair(keys + i, keys + i + stride);
                }
            }
        }
    }
}

// Sorts bitonic keys by halving them, for as long as their number is even.
static inline __attribute__((always_inline)) void merge_in_lane(uint keys[KEYS])
{
#pragma unroll
    for (uint step = 1; ODD_KEYS << step <= KEYS; step++) {
#pragma unroll
        for (uint i = 0; i < KEYS; i++) {
            if (i / (KEYS >> step) % 2 == 0) {
                order_pair(keys + i, keys + i + (KEYS >> step));
            }
        }
    }
#pragma unroll
    for (uint i = 0; i < KEYS; i += ODD_KEYS) {
        sort_in_lane(keys + i, ODD_KEYS);
    }
}

// Complements the keys or not, by a multiplication, which spares the unit that compares them.
static inline __attribute__((always_inline)) void complement_if(const bool wanted, uint keys[KEYS])
{
    const uint offset = wanted ? NONE : 0U;
    const uint factor = offset | 1U;
#pragma unroll
    for (uint i = 0; i < KEYS; i++) {
        keys[i] = keys[i] * factor + offset;
    }
}

// Orders each key with one in the lane whose rank differs by `flip`, if the crew has such a lane.
// The lane that keeps the larger keys holds them complemented, so both take a minimum.
static inline __attribute__((always_inline)) void
order_across_lanes(const subgroup sg, const crew us, const uint flip, const bool reversed,
                   bool *complemented, uint keys[KEYS])
{
    const uint partner = us.rank ^ flip;
    complement_if(*complemented != (partner < us.rank), keys);
    *complemented = partner < us.rank;
    const uint lane = subgroup_lane() - us.rank + partner;
    uint others[KEYS];
#pragma unroll
    for (uint i = 0; i < KEYS; i++) {
        others[i] = subgroup_shuffle(sg, keys[reversed ? KEYS - 1 - i : i], lane);
    }
    if (partner < us.size && !(MAY_IDLE && flip == 0)) {
#pragma unroll
        for (uint i = 0; i < KEYS; i++) {
            keys[i] = min(keys[i], us.ones - others[i]);
        }
    }
}

// A bitonic sort of each crew's keys. Every comparison puts the smaller key first, so a crew may
// have any number of lanes.
static inline __attribute__((always_inline)) void sort_keys(const subgroup sg, const crew us,
                                                            uint keys[KEYS])
{
    sort_in_lane(keys, KEYS);
    const uint widest = subgroup_max(sg, us.size);
    uint width = 1;
#pragma unroll 1
    WHILE_TOGETHER (width < widest) {
        bool complemented = false;
        order_across_lanes(sg, us, 2 * width - 1, true, &complemented, keys);
        uint stride = width / 2;
#pragma unroll 1
        WHILE_TOGETHER (stride != 0) {
            order_across_lanes(sg, us, stride, false, &complemented, keys);
            stride /= 2;
        }
        width *= 2;
        complement_if(complemented, keys);
        merge_in_lane(keys);
    }
}
