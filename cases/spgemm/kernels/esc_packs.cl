// Rows that fit a tile, several to a pack: expanded, sorted and compressed in local memory.
// A key is the row within the pack, above the column less the pack's lowest.
//
// Example defines: REAL=double GROUP=256 ROUNDS=4 TILE_ROWS=256 TILE_BYTES=25600

#include "esc_tile.cl"

// A radix pass takes as long as comparing a key with this many others.
#define COMPARISONS_PER_PASS 24u

// Takes TILE_ROWS rows, lists those that exceed a tile, and packs the others into as few tiles as
// keep their order. A pack has a first row, rows, a place in the staging buffers, and products.
__kernel GROUP_SIZE_IS(TILE_ROWS) void analyse_pack_rows(
    __global row_summary *restrict summary, __global uint4 *restrict packs,
    __global uint *restrict long_rows, __global uint *restrict long_products,
    __global uint *restrict row_entries, const __global uint *restrict row_products,
    const uint first_row, const uint rows, const uint max_pack_rows)
{
    SUBGROUP_DECLARE(sg, TILE_ROWS);
    __local uint sums[TILE_ROWS / SUBGROUP_SIZE];
    __local uint before[TILE_ROWS + 1];
    __local uint reach[TILE_ROWS]; // rows in a pack that would begin here
    __local uint begins[TILE_ROWS];
    const uint id = get_local_id(0);
    const uint row = get_global_id(0);
    const uint products = row < rows ? row_products[first_row + row] : 0u;
    uint total;
    before[id] = group_scan_before(sg, sums, min(products, TILE + 1u), &total);
    if (id == 0) {
        before[TILE_ROWS] = total;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint most = row < rows ? min(min(TILE_ROWS - id, rows - row), max_pack_rows) : 0u;
    const uint fit = last_at_most(before + id, most + 1, before[id] + TILE);
    reach[id] = max(fit, 1u);
    begins[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id == 0) {
        for (uint i = 0; i < TILE_ROWS; i += reach[i]) {
            begins[i] = 1;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint packed = before[id + fit] - before[id];
    if (products > TILE) {
        const uint index = atomic_inc(&summary->long_rows);
        long_rows[index] = row;
        long_products[index] = products;
    } else if (begins[id] && packed > 0) {
        packs[atomic_inc(&summary->packs)] =
            make_uint4(row, fit, atomic_add(&summary->packed_products, packed), packed);
    }
    if (row < rows) {
        row_entries[row] = 0;
    }
}

// Each product counts those of its row that go before it.
static inline void sort_by_counting(LOCAL tile_memory *tile, const uint count,
                                    const uint column_bits)
{
    for (uint slot = get_local_id(0); slot < count; slot += GROUP) {
        const uint key = tile->keys[slot];
        const uint end = tile->row_slots[(key >> column_bits) + 1];
        uint place = tile->row_slots[key >> column_bits];
        for (uint other = place; other < end; other++) {
            place += tile->keys[other] < key + (other < slot);
        }
        tile->order[place] = slot;
    }
}

// Only `order` moves. Slots past `count` hold the largest key, so they stay last.
static inline void sort_by_digit(const subgroup sg, LOCAL tile_memory *tile, const uint count,
                                 const uint shift)
{
    // The clamp changes nothing, but lets compilers unroll the last loop and know that it runs.
    const uint rounds = clamp((count + GROUP - 1) / GROUP, 1u, (uint)ROUNDS);
    const uint first = subgroup_index() * rounds * SUBGROUP_SIZE + subgroup_lane();
    LOCAL uint *counters = tile->shared.counters;
    uint held[ROUNDS]; // a digit above a slot
    radix_clear(sg, counters);
    EACH_ROUND
    for (uint round = 0; round < ROUNDS; round++) {
        const uint place = first + min(round, rounds - 1) * SUBGROUP_SIZE;
        const uint slot = shift == 0 ? place : tile->order[place];
        const uint digit = tile->keys[slot] >> shift & (RADIX - 1);
        held[round] = digit << 16 | slot;
    }
    EACH_ROUND
    for (uint round = 0; round < ROUNDS; round++) {
        if (round < rounds) {
            radix_count(counters, held[round] >> 16);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    radix_offsets(sg, counters, tile->sums, radix_total(counters));
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ROUND
    for (uint round = 0; round < rounds; round++) {
        tile->order[radix_place(sg, counters, held[round] >> 16)] = (ushort)held[round];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Replaces the notes in the tile by keys and values.
static inline void expand_pack(LOCAL tile_memory *tile, const uint count, const uint lowest,
                               const uint column_bits, const __global uint *b_columns,
                               const __global REAL *b_values)
{
    uint keys[ROUNDS];
    REAL values[ROUNDS];
    EACH_ROUND
    for (uint round = 0; round < ROUNDS; round++) {
        const uint slot = round * GROUP + get_local_id(0);
        const tile_product product = tile_expand(tile, min(slot, count - 1), b_columns, b_values);
        keys[round] = slot < count ? product.row << column_bits | (product.column - lowest) : ~0u;
        values[round] = product.value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ROUND
    for (uint round = 0; round < ROUNDS; round++) {
        tile->keys[round * GROUP + get_local_id(0)] = keys[round];
        tile->values[round * GROUP + get_local_id(0)] = values[round];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

__kernel GROUP_SIZE_AND_COUNT(GROUP, 2) void compute_packs(
    __global uint *restrict staged_columns, __global REAL *restrict staged_values,
    __global uint *restrict row_entries, const __global uint4 *restrict packs, const uint first_row,
    const __global uint *restrict offsets, const __global uint *restrict a_starts,
    const __global uint *restrict a_columns, const __global REAL *restrict a_values,
    const __global uint *restrict b_starts, const __global uint *restrict b_columns,
    const __global REAL *restrict b_values, LOCAL_BLOCK memory)
{
    SUBGROUP_DECLARE(sg, GROUP);
    __local uint lowest;
    __local uint highest;
    __local uint longest_row;
    LOCAL tile_memory *tile = local_block(tile_memory, memory);
    const uint id = get_local_id(0);
    const uint4 pack = packs[get_group_id(0)];
    const uint rows = pack.y;
    const uint count = pack.w;
    const __global uint *starts = a_starts + first_row + pack.x;
    const uint base = offsets[starts[0]];
    if (id == 0) {
        lowest = UINT_MAX;
        highest = 0;
        longest_row = 0;
    }
    for (uint row = id; row <= rows; row += GROUP) {
        tile->row_slots[row] = offsets[starts[row]] - base;
    }
    tile_clear_marks(tile);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (id < rows) {
        atomic_max(&longest_row, tile->row_slots[id + 1] - tile->row_slots[id]);
    }
    for (uint entry = starts[0] + id; entry < starts[rows]; entry += GROUP) {
        const uint first = offsets[entry] - base;
        const uint end = offsets[entry + 1] - base;
        const uint source = b_starts[a_columns[entry]];
        if (first < end) {
            atomic_min(&lowest, b_columns[source]);
            atomic_max(&highest, b_columns[source + (end - first) - 1]);
            tile_note_entry(tile, first, end, source, a_values[entry],
                            last_at_most(tile->row_slots, rows, first));
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint column_bits = 32u - clz(highest - lowest);
    expand_pack(tile, count, lowest, column_bits, b_columns, b_values);

    const uint key_bits = column_bits + 32u - clz(rows - 1);
    uint passes = max((key_bits + RADIX_BITS - 1) / RADIX_BITS, 1u);
    // sort_by_counting adds one to a key, which needs a spare bit.
    if (longest_row <= passes * COMPARISONS_PER_PASS && key_bits < 32) {
        sort_by_counting(tile, count, column_bits);
        passes = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint pass = 0; pass < passes; pass++) {
        sort_by_digit(sg, tile, count, pass * RADIX_BITS);
    }

    const uint runs = tile_find_runs(sg, tile, count);
    for (uint run = id; run < runs; run += GROUP) {
        const uint column = tile_run_key(tile, run) & ((1u << column_bits) - 1u);
        staged_columns[pack.z + run] = lowest + column;
        staged_values[pack.z + run] = tile_run_sum(tile, run);
    }
    if (id < rows) {
        row_entries[pack.x + id] = tile_runs_before(tile, tile->row_slots[id + 1]) -
                                   tile_runs_before(tile, tile->row_slots[id]);
    }
}

// Moves each pack's entries to their place in C, which is known only once all rows are counted.
__kernel void compress_packs(__global uint *restrict c_columns, __global REAL *restrict c_values,
                             const __global uint *restrict c_starts,
                             const __global uint4 *restrict packs,
                             const __global uint *restrict staged_columns,
                             const __global REAL *restrict staged_values)
{
    const uint4 pack = packs[get_group_id(0)];
    const uint start = c_starts[pack.x];
    const uint entries = c_starts[pack.x + pack.y] - start;
    for (uint i = get_local_id(0); i < entries; i += get_local_size(0)) {
        c_columns[start + i] = staged_columns[pack.z + i];
        c_values[start + i] = staged_values[pack.z + i];
    }
}
