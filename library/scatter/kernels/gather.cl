// The partition's second pass: each group sums a share of one bucket in local memory.
// Example defines: F32 GROUP=256 TILE=4096
#include "items.cl"

// Quads that a lane loads in a step.
#define STEP_QUADS 2u
// A team has a lane for about every so many items that the bucket has in a tile.
#define TEAM_ITEMS 3u
#define FAVOURITES 2u

// A favourite keeps its place while it has one hit for so many challengers.
#define VOTES_A_HIT 4u

// One bucket's items in a range of tiles.
typedef struct share {
    uint bucket;
    uint first_tile;
    uint end_tile;
    uint team_bits; // 2^team_bits lanes read a tile's items together
} share;

// The buckets are cut into about `wanted` shares of equal work. Each bucket has a range of groups
// that is in proportion to its items, plus one; this fills in `found` if it holds this group.
static inline void find_share(LOCAL share *found, __global const uint *items_before,
                              const uint bucket, const uint count, const uint wanted)
{
    const uint tiles = (count + TILE - 1) / TILE;
    const uint quota = (count + wanted - 1) / wanted;
    const uint items = items_before[bucket + 1] - items_before[bucket];
    const uint parts = max((items + quota / 4) / quota, 1u);
    const uint part = (uint)get_group_id(0) - (items_before[bucket] / quota + bucket);
    if (items > 0 && part < parts) {
        found->bucket = bucket;
        found->first_tile = (uint)((ulong)tiles * part / parts);
        found->end_tile = (uint)((ulong)tiles * (part + 1) / parts);
        found->team_bits = min(31u - clz((items / tiles + 1) / TEAM_ITEMS | 1u), 5u);
    }
}

// Where a bucket's items lie in a tile. `starts` is the bucket's entry in tile 0.
static inline uint2 stretch_in(__global const ushort *starts, const uint buckets, const uint tile)
{
    __global const ushort *start = starts + (size_t)tile * (buckets + 1);
    return make_uint2((uint)start[0], (uint)start[1]);
}

// A key that is rare overall can fill its bucket. Each work item elects such bins by a running
// vote among the adds that local memory did not take, and sums them in registers.
typedef struct favourite {
    uint bin;
    uint votes;
    sum_type sum;
} favourite;

// What a group sums into.
typedef struct bucket_sums {
    __global sum_type *all;
    LOCAL sum_type *table;
    uint width; // the bins that the table has
    favourite held[FAVOURITES];
} bucket_sums;

// Returns whether a favourite took the term.
static inline bool favour(bucket_sums *to, const uint bin, const sum_type term)
{
    bool taken = false;
    UNROLLED
    for (uint f = 0; f < FAVOURITES; f++) {
        if (to->held[f].bin == bin) {
            to->held[f].sum += term;
            to->held[f].votes += VOTES_A_HIT;
            taken = true;
        }
    }
    return taken;
}

// The bin replaces a favourite that has run out of votes. The loser goes to global memory.
static inline void challenge(bucket_sums *to, const uint bin, const sum_type term)
{
    bool placed = favour(to, bin, term); // an earlier item of the quad may have elected it
    favourite loser = {bin, 1, placed ? 0 : term};
    UNROLLED
    for (uint f = 0; f < FAVOURITES; f++) {
        const favourite held = to->held[f];
        const bool unseated = !placed && held.votes == 0;
        to->held[f].votes -= !placed && !unseated ? 1u : 0u;
        if (unseated) {
            to->held[f] = loser;
            loser = held;
            placed = true;
        }
    }
    flush_sum(to->all, loser.bin, loser.sum);
}

// Adds the items of `stretch` in the quad that starts at `first` in its tile.
static inline void add_staged(bucket_sums *to, const uint2 bins, const value_type *values,
                              const uint2 stretch, const uint first, const scale by,
                              const bool skewed)
{
    four_adds adds;
    bool beyond[4];
    UNROLLED
    for (uint i = 0; i < 4; i++) {
        adds.at[i] = (i < 2 ? bins.x : bins.y) >> (i % 2 * 16) & 0xffffu;
        adds.term[i] = to_sum(values[i], by);
        const bool due = first + i - stretch.x < stretch.y - stretch.x &&
                         !(skewed && favour(to, adds.at[i], adds.term[i]));
        adds.due[i] = due && adds.at[i] < to->width;
        beyond[i] = due && adds.at[i] >= to->width;
    }
    try_local_adds(to->table, &adds);
    UNROLLED
    for (uint i = 0; i < 4; i++) {
        const bool left = adds.due[i] || beyond[i];
        if (left && skewed) {
            challenge(to, adds.at[i], adds.term[i]);
        } else if (left) {
            global_add(to->all + adds.at[i], adds.term[i]);
        }
    }
}

// One flat loop over tiles and steps, so that no team waits for another's longer stretch.
static inline void add_share(bucket_sums *to, const share own, const uint buckets,
                             __global const value_type *tile_values,
                             __global const ushort *tile_bins, __global const ushort *starts,
                             const scale by, const bool skewed)
{
    const uint team = 1u << own.team_bits;
    const uint teams = GROUP >> own.team_bits;
    const uint lane = (uint)get_local_id(0) & (team - 1);
    uint tile = own.first_tile + ((uint)get_local_id(0) >> own.team_bits);
    uint2 stretch = stretch_in(starts, buckets, min(tile, own.end_tile - 1));
    uint first = stretch.x & ~3u;
    while (tile < own.end_tile) {
        const uint2 next = stretch_in(starts, buckets, min(tile + teams, own.end_tile - 1));
        uint2 bins[STEP_QUADS];
        value_type values[STEP_QUADS][4] = {{0}};
        UNROLLED
        for (uint q = 0; q < STEP_QUADS; q++) {
            const uint at = first + 4 * (q * team + lane);
            bins[q] = make_uint2(0u, 0u);
            if (at < stretch.y) {
                bins[q] = *(__global const uint2 *)(tile_bins + (size_t)tile * TILE + at);
                load_four_values(values[q], tile_values + (size_t)tile * TILE + at, false);
            }
        }
        UNROLLED
        for (uint q = 0; q < STEP_QUADS; q++) {
            add_staged(to, bins[q], values[q], stretch, first + 4 * (q * team + lane), by, skewed);
        }
        first += 4 * STEP_QUADS * team;
        if (first >= stretch.y) {
            tile += teams;
            stretch = next;
            first = stretch.x & ~3u;
        }
    }
}

static inline void flush_favourite(const bucket_sums *to, const favourite given)
{
    favourite held = given;
#ifdef HX_SUBGROUPS
    // Most lanes have elected the same bins.
    SUBGROUP_DECLARE(sg, GROUP);
    held.sum = sum_of_equal_keys(sg, held.bin, held.sum);
#endif
    if (held.bin < to->width && held.sum != 0) {
        local_add(to->table + held.bin, held.sum);
    } else {
        flush_sum(to->all, held.bin, held.sum);
    }
}

// Neighbouring groups read neighbouring stretches at about the same time, so the cache lines that
// two buckets share are fetched once.
__kernel GROUP_SIZE_IS(GROUP) void scatter_gather(
    __global sum_type *sums, const uint count, __global const scatter_plan *plan, const uint word,
    const scatter_layout layout, __global const value_type *tile_values,
    __global const ushort *tile_bins, __global const ushort *tile_starts,
    __global const uint *items_before, const uint wanted, TABLE_PARAMETER)
{
    __local share found;
    follow_earlier();
    let_next_start();
    if (plan->route != SCATTER_PARTITION || !uses_word(plan, count, word)) {
        return;
    }
    const uint id = get_local_id(0);
    if (id == 0) {
        found.first_tile = 0;
        found.end_tile = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bucket = id; bucket < layout.buckets; bucket += GROUP) {
        find_share(&found, items_before, bucket, count, wanted);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const share own = found;
    if (own.first_tile == own.end_tile) {
        return;
    }

    const uint first_bin = own.bucket << layout.shift;
    TABLE_DECLARE(sum_type, table);
    bucket_sums to;
    to.all = sums + first_bin;
    to.table = table;
    to.width = min(layout.table_bins, layout.bins - first_bin);
    UNROLLED
    for (uint f = 0; f < FAVOURITES; f++) {
        const favourite nobody = {SCATTER_NO_KEY, 0, 0};
        to.held[f] = nobody;
    }
    for (uint bin = id; bin < to.width; bin += GROUP) {
        to.table[bin] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Two copies of the loop, so that evenly spread keys do not pay for the vote.
    __global const ushort *starts = tile_starts + own.bucket;
    if (plan->hot[0] == SCATTER_NO_KEY) {
        add_share(&to, own, layout.buckets, tile_values, tile_bins, starts,
                  scale_of(plan, count, word), false);
    } else {
        add_share(&to, own, layout.buckets, tile_values, tile_bins, starts,
                  scale_of(plan, count, word), true);
        UNROLLED
        for (uint f = 0; f < FAVOURITES; f++) {
            flush_favourite(&to, to.held[f]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = id; bin < to.width; bin += GROUP) {
        flush_sum(to.all, bin, to.table[bin]);
    }
}
