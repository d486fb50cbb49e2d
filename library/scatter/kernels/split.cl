// The partition's first pass: orders the items by bucket, a range of bins.
//
// Each tile of items is ordered on its own and written back whole, with the start of each bucket in
// it. That needs no counting pass, and no bucket can run out of room.
// Example defines: F32 SPLIT_GROUP=256 TILE=4096
#include "items.cl"

#define SPLIT_QUADS (TILE / SPLIT_GROUP / 4)

// A tile in local memory.
typedef struct stage {
    LOCAL value_type *values;
    LOCAL ushort *bins; // within the bucket
    LOCAL uint *starts; // of each bucket and of the end; at first, the counts
} stage;

// Turns the counts into starts. The caller's barriers come before and after.
static inline void scan_counts(const subgroup sg, LOCAL uint *sums, LOCAL uint *counts,
                               const uint length)
{
    const uint each = (length + SPLIT_GROUP - 1) / SPLIT_GROUP;
    const uint first = (uint)get_local_id(0) * each;
    const uint end = min(first + each, length);
    uint own = 0;
    for (uint i = first; i < end; i++) {
        own += counts[i];
    }
    uint total;
    uint start = group_scan_before(sg, sums, own, &total);
    for (uint i = first; i < end; i++) {
        const uint items = counts[i];
        counts[i] = start;
        start += items;
    }
}

static inline void copy_out(__global uint4 *to, LOCAL const uint4 *from, const uint bytes)
{
    for (uint i = get_local_id(0); i * 16 < bytes; i += SPLIT_GROUP) {
        to[i] = from[i];
    }
}

// Orders one tile in local memory.
static inline void stage_tile(const subgroup sg, LOCAL uint *scan_sums, const stage *staged,
                              const quad *items, const scatter_layout layout)
{
    uint ranks[2 * SPLIT_QUADS] = {0}; // two to a word, to spare registers
    UNROLLED
    for (uint i = 0; i < 4 * SPLIT_QUADS; i++) {
        const uint key = items[i / 4].key[i % 4];
        if (key != SCATTER_NO_KEY) {
            ranks[i / 2] |= atomic_inc(staged->starts + (key >> layout.shift)) << (i % 2 * 16);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    scan_counts(sg, scan_sums, staged->starts, layout.buckets + 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED
    for (uint i = 0; i < 4 * SPLIT_QUADS; i++) {
        const uint key = items[i / 4].key[i % 4];
        if (key != SCATTER_NO_KEY) {
            const uint rank = ranks[i / 2] >> (i % 2 * 16) & 0xffffu;
            const uint at = staged->starts[key >> layout.shift] + rank;
            staged->values[at] = items[i / 4].value[i % 4];
            staged->bins[at] = (ushort)(key & ((1u << layout.shift) - 1));
        }
    }
}

// `items_before` starts as zeros. For each bucket, and for the end, it gets the items before it.
__kernel GROUP_SIZE_AND_COUNT(SPLIT_GROUP, 1024 / SPLIT_GROUP) void scatter_split(
    __global const uint *restrict keys, __global const value_type *restrict values,
    const uint count, __global const scatter_plan *plan, __global const uint *restrict heights,
    const scatter_layout layout, __global value_type *tile_values, __global ushort *tile_bins,
    __global ushort *tile_starts, __global uint *items_before, TABLE_PARAMETER)
{
    SUBGROUP_DECLARE(sg, SPLIT_GROUP);
    __local uint scan_sums[SPLIT_GROUP / SUBGROUP_SIZE];
    follow_earlier();
    let_next_start();
    if (plan->route != SCATTER_PARTITION) {
        return;
    }
    const uint id = get_local_id(0);
    TABLE_DECLARE(value_type, table);
    stage staged;
    staged.values = table;
    staged.bins = (LOCAL ushort *)(staged.values + TILE);
    staged.starts = (LOCAL uint *)(staged.bins + TILE);
    for (uint bucket = id; bucket <= layout.buckets; bucket += SPLIT_GROUP) {
        staged.starts[bucket] = 0;
    }

    for (uint tile = get_group_id(0); tile * TILE < count; tile += get_num_groups(0)) {
        LOAD_QUADS(items, SPLIT_QUADS, tile * TILE + 4 * id, 4 * SPLIT_GROUP, false);
        barrier(CLK_LOCAL_MEM_FENCE);
        stage_tile(sg, scan_sums, &staged, items, layout);
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint kept = min(count - tile * TILE, (uint)TILE);
        copy_out((__global uint4 *)(tile_values + (size_t)tile * TILE),
                 (LOCAL const uint4 *)staged.values, kept * (uint)sizeof(value_type));
        copy_out((__global uint4 *)(tile_bins + (size_t)tile * TILE),
                 (LOCAL const uint4 *)staged.bins, kept * (uint)sizeof(ushort));
        for (uint bucket = id; bucket <= layout.buckets; bucket += SPLIT_GROUP) {
            tile_starts[(size_t)tile * (layout.buckets + 1) + bucket] =
                (ushort)staged.starts[bucket];
            atomic_add(items_before + bucket, staged.starts[bucket]);
            staged.starts[bucket] = 0;
        }
    }
}
