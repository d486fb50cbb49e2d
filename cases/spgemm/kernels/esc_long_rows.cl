// Rows that exceed a tile: each is a segment of products in global memory, cut into slices of a
// tile. A key is the column less the row's lowest. The device-wide sort orders each segment.
//
// Example defines: REAL=double GROUP=256 ROUNDS=4 TILE_ROWS=256 TILE_BYTES=25600

#include "esc_tile.cl"

// A slice is a uint4 of its first product, its products (may be 0), its segment and the entry of A
// that it begins in. This leaves each segment enough slices without a scan.
static inline uint first_slice(const __global uint *segment_starts, const uint segment)
{
    return segment_starts[segment] / TILE + segment;
}

// The last entry from `first` up to `end` that has at most `product` of the row's products before
// it.
static inline uint entry_with(const __global uint *offsets, const uint first, uint end,
                              const uint product)
{
    uint entry = first;
    while (end - entry > 1) {
        const uint middle = entry + (end - entry) / 2;
        if (offsets[middle] - offsets[first] <= product) {
            entry = middle;
        } else {
            end = middle;
        }
    }
    return entry;
}

// A group takes a long row, finds the columns that it spans, and lists its slices.
__kernel void
analyse_long_rows(__global row_summary *restrict summary, __global uint4 *restrict slices,
                  __global uint *restrict lowest_columns, const __global uint *restrict long_rows,
                  const __global uint *restrict segment_starts, const uint first_row,
                  const __global uint *restrict offsets, const __global uint *restrict a_starts,
                  const __global uint *restrict a_columns, const __global uint *restrict b_starts,
                  const __global uint *restrict b_columns)
{
    __local uint lowest;
    __local uint highest;
    const uint id = get_local_id(0);
    const uint segment = get_group_id(0);
    const uint first = a_starts[first_row + long_rows[segment]];
    const uint end = a_starts[first_row + long_rows[segment] + 1];
    if (id == 0) {
        lowest = UINT_MAX;
        highest = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint entry = first + id; entry < end; entry += get_local_size(0)) {
        const uint from = b_starts[a_columns[entry]];
        const uint to = b_starts[a_columns[entry] + 1];
        if (from < to) {
            atomic_min(&lowest, b_columns[from]);
            atomic_max(&highest, b_columns[to - 1]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) {
        lowest_columns[segment] = lowest;
        atomic_max(&summary->widest, highest - lowest + 1);
    }

    const uint start = segment_starts[segment];
    const uint products = segment_starts[segment + 1] - start;
    const uint own = first_slice(segment_starts, segment);
    for (uint i = id; own + i < first_slice(segment_starts, segment + 1); i += get_local_size(0)) {
        const uint done = min(i * TILE, products);
        slices[own + i] = make_uint4(start + done, min(products - done, (uint)TILE), segment,
                                     entry_with(offsets, first, end, done));
    }
}

__kernel GROUP_SIZE_AND_COUNT(GROUP, 2) void expand_slices(
    __global uint *restrict keys, __global REAL *restrict values,
    const __global uint4 *restrict slices, const __global uint *restrict lowest_columns,
    const __global uint *restrict long_rows, const __global uint *restrict segment_starts,
    const uint first_row, const __global uint *restrict offsets,
    const __global uint *restrict a_starts, const __global uint *restrict a_columns,
    const __global REAL *restrict a_values, const __global uint *restrict b_starts,
    const __global uint *restrict b_columns, const __global REAL *restrict b_values,
    LOCAL_BLOCK memory)
{
    LOCAL tile_memory *tile = local_block(tile_memory, memory);
    const uint4 slice = slices[get_group_id(0)];
    const __global uint *starts = a_starts + first_row + long_rows[slice.z];
    const uint base = offsets[starts[0]] + (slice.x - segment_starts[slice.z]);
    const int count = (int)slice.y;
    tile_clear_marks(tile);
    barrier(CLK_LOCAL_MEM_FENCE);

    // The slice may begin and end within an entry's products.
    for (uint entry = slice.w + get_local_id(0); entry < starts[1]; entry += GROUP) {
        const int first = (int)(offsets[entry] - base);
        if (first >= count) {
            break;
        }
        const int end = (int)(offsets[entry + 1] - base);
        tile_note_entry(tile, max(first, 0), min(end, count),
                        b_starts[a_columns[entry]] + max(-first, 0), a_values[entry], 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint lowest = lowest_columns[slice.z];
    for (uint slot = get_local_id(0); slot < slice.y; slot += GROUP) {
        const tile_product product = tile_expand(tile, slot, b_columns, b_values);
        keys[slice.x + slot] = product.column - lowest;
        values[slice.x + slot] = product.value;
    }
}

// Whether a sorted product belongs to the same run as the one before it.
static inline bool continues_run(const __global uint *keys, const uint segment_start,
                                 const uint product)
{
    return product > segment_start && keys[product] == keys[product - 1];
}

static inline bool continues_slice(const __global uint *keys, const __global uint *segment_starts,
                                   const uint4 slice)
{
    return slice.y > 0 && continues_run(keys, segment_starts[slice.z], slice.x);
}

// Counts the runs that begin in each slice, and so the entries of each long row.
__kernel void count_slices(__global uint *restrict slice_entries,
                           __global uint *restrict row_entries, const __global uint *restrict keys,
                           const __global uint4 *restrict slices,
                           const __global uint *restrict long_rows,
                           const __global uint *restrict segment_starts)
{
    __local uint total;
    const uint4 slice = slices[get_group_id(0)];
    if (get_local_id(0) == 0) {
        total = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint runs = 0;
    for (uint slot = get_local_id(0); slot < slice.y; slot += get_local_size(0)) {
        runs += !continues_run(keys, segment_starts[slice.z], slice.x + slot);
    }
    atomic_add(&total, runs);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        slice_entries[get_group_id(0)] = total;
        atomic_add(&row_entries[long_rows[slice.z]], total);
    }
}

// The entry of C for the first run that begins in slice `index`.
static inline uint slice_target(const __global uint *c_starts, const __global uint *entries_before,
                                const __global uint *long_rows, const __global uint *segment_starts,
                                const uint segment, const uint index)
{
    return c_starts[long_rows[segment]] + entries_before[index] -
           entries_before[first_slice(segment_starts, segment)];
}

// The part of a run that began in an earlier slice goes to `carries`.
__kernel GROUP_SIZE_AND_COUNT(GROUP, 2) void compress_slices(
    __global uint *restrict c_columns, __global REAL *restrict c_values,
    __global REAL *restrict carries, const __global uint *restrict c_starts,
    const __global uint *restrict entries_before, const __global uint *restrict keys,
    const __global REAL *restrict values, const __global uint4 *restrict slices,
    const __global uint *restrict lowest_columns, const __global uint *restrict long_rows,
    const __global uint *restrict segment_starts, LOCAL_BLOCK memory)
{
    SUBGROUP_DECLARE(sg, GROUP);
    LOCAL tile_memory *tile = local_block(tile_memory, memory);
    const uint index = get_group_id(0);
    const uint4 slice = slices[index];
    const uint carried = continues_slice(keys, segment_starts, slice);
    const uint lowest = lowest_columns[slice.z];
    const uint target =
        slice_target(c_starts, entries_before, long_rows, segment_starts, slice.z, index) - carried;
    EACH_ROUND
    for (uint round = 0; round < ROUNDS; round++) {
        const uint slot = round * GROUP + get_local_id(0);
        tile->keys[slot] = slot < slice.y ? keys[slice.x + slot] : 0u;
        tile->values[slot] = slot < slice.y ? values[slice.x + slot] : 0;
        tile->order[slot] = slot;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint runs = tile_find_runs(sg, tile, slice.y);
    for (uint run = get_local_id(0); run < runs; run += GROUP) {
        const REAL sum = tile_run_sum(tile, run);
        if (run < carried) {
            carries[index] = sum;
        } else {
            c_columns[target + run] = lowest + tile_run_key(tile, run);
            c_values[target + run] = sum;
        }
    }
}

// The second slice of each run that spans several adds their carries, in order.
__kernel void compress_carries(__global REAL *restrict c_values,
                               const __global REAL *restrict carries,
                               const __global uint *restrict c_starts,
                               const __global uint *restrict entries_before,
                               const __global uint *restrict keys,
                               const __global uint4 *restrict slices, const uint slice_count,
                               const __global uint *restrict long_rows,
                               const __global uint *restrict segment_starts)
{
    uint index = get_global_id(0);
    if (index >= slice_count || !continues_slice(keys, segment_starts, slices[index]) ||
        entries_before[index] == entries_before[index - 1]) {
        return;
    }
    const uint target =
        slice_target(c_starts, entries_before, long_rows, segment_starts, slices[index].z, index);
    REAL sum = c_values[target - 1];
    do {
        sum += carries[index++];
    } while (index < slice_count && entries_before[index] == entries_before[index - 1] &&
             continues_slice(keys, segment_starts, slices[index]));
    c_values[target - 1] = sum;
}
