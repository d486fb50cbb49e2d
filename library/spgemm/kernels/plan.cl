// Makes a plan from the patterns of A, B and C, and the number of products of each entry of C.
// `firsts` has, for each entry of C, the products before it; a long sum counts as just too long.
//
// Example defines: REAL=float

#include "parcel.cl"
#include "rows.cl"
#include "search.cl"

// Fills `ones`, and counts the products in a sum for each group.
__kernel GROUP_SIZE_IS(PARCEL_GROUP) void analyse_products(const uint a_entries,
                                                           __global const uint *restrict a_columns,
                                                           __global const uint *restrict b_starts,
                                                           const uint one_count,
                                                           __global REAL *restrict ones,
                                                           __global ulong *restrict group_products)
{
    __local ulong sums[PARCEL_GROUP];
    ulong products = 0;
    for (uint entry = (uint)get_global_id(0); entry < one_count; entry += get_global_size(0)) {
        ones[entry] = 1;
        if (entry < a_entries) {
            const range named = row_range(b_starts, a_columns[entry]);
            products += named.end - named.begin;
        }
    }
    sums[get_local_id(0)] = products;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        for (uint item = 1; item < PARCEL_GROUP; item++) {
            products += sums[item];
        }
        group_products[get_group_id(0)] = products;
    }
}

// From the values of a product of ones.
__kernel GROUP_SIZE_IS(PARCEL_GROUP) void analyse_terms(const uint entries,
                                                        __global const REAL *restrict c_values,
                                                        __global uint *restrict terms)
{
    if (get_global_id(0) < entries) {
        const REAL count = c_values[get_global_id(0)];
        terms[get_global_id(0)] = count > PARCEL_PRODUCTS ? PARCEL_PRODUCTS + 1 : (uint)count;
    }
}

// Each parcel takes as many entries as fit, and at least one.
__kernel GROUP_SIZE_IS(PARCEL_GROUP) void analyse_cuts(const uint stretches, const uint entries,
                                                       __global const uint *restrict firsts,
                                                       __global uint *restrict cuts,
                                                       __global uint *restrict counts)
{
    const uint stretch = (uint)get_global_id(0);
    if (stretch >= stretches) {
        return;
    }
    uint entry = lower_bound(firsts, 0, entries, stretch * STRETCH_PRODUCTS);
    const uint end = lower_bound(firsts, entry, min(entries, entry + STRETCH_PRODUCTS),
                                 (stretch + 1) * STRETCH_PRODUCTS);
    uint count = 0;
    while (entry < end) {
        cuts[stretch * STRETCH_CUTS + count++] = entry;
        entry = lower_bound(firsts, entry + 2, min(end, entry + PARCEL_PRODUCTS) + 1,
                            firsts[entry] + PARCEL_PRODUCTS + 1) -
                1;
    }
    cuts[stretch * STRETCH_CUTS + count] = end;
    counts[stretch] = count;
}

// A work item for each cut that a stretch may have. `before` has the parcels before each stretch.
__kernel GROUP_SIZE_IS(PARCEL_GROUP) void analyse_extents(const uint stretches,
                                                          __global const uint *restrict before,
                                                          __global const uint *restrict cuts,
                                                          const uint rows,
                                                          __global const uint *restrict c_starts,
                                                          __global parcel_extent *restrict extents)
{
    const uint cut = (uint)get_global_id(0);
    const uint stretch = cut / STRETCH_CUTS;
    if (stretch < stretches && before[stretch] + cut % STRETCH_CUTS < before[stretch + 1]) {
        const parcel_extent extent = {cuts[cut], cuts[cut + 1],
                                      lower_bound(c_starts, 0, rows, cuts[cut] + 1) - 1,
                                      lower_bound(c_starts, 0, rows, cuts[cut + 1])};
        extents[before[stretch] + cut % STRETCH_CUTS] = extent;
    }
}

#define PATTERN_PARAMETERS                                                                         \
    __global const parcel_extent *restrict extents, __global const uint *restrict a_starts,        \
        __global const uint *restrict a_columns, __global const uint *restrict b_starts,           \
        __global const uint *restrict b_columns, __global const uint *restrict c_columns

// The entries of A in a parcel's rows. Its first and last row may have columns outside it.
typedef struct parcel_rows {
    range entries;
    uint first_row_end;
    uint last_row_begin;
    uint first_column;
    uint last_column;
} parcel_rows;

static inline parcel_rows rows_of(const parcel_extent extent, __global const uint *a_starts,
                                  __global const uint *c_columns)
{
    const parcel_rows rows = {{a_starts[extent.first_row], a_starts[extent.end_row]},
                              a_starts[extent.first_row + 1],
                              a_starts[extent.end_row - 1],
                              c_columns[extent.first_entry],
                              c_columns[extent.end_entry - 1]};
    return rows;
}

// The entries of B in the piece of an entry of A, which may be none.
static inline range piece_of(const parcel_rows rows, const uint entry,
                             __global const uint *a_columns, __global const uint *b_starts,
                             __global const uint *b_columns)
{
    range piece = {0, 0};
    if (entry < rows.entries.end) {
        piece = row_range(b_starts, a_columns[entry]);
        if (entry < rows.first_row_end) {
            piece.begin = lower_bound(b_columns, piece.begin, piece.end, rows.first_column);
        }
        if (entry >= rows.last_row_begin) {
            piece.end = lower_bound(b_columns, piece.begin, piece.end, rows.last_column + 1);
        }
    }
    return piece;
}

// A subgroup's worth of work items for each parcel. `counts` starts as zeros.
__kernel GROUP_SIZE_IS(PARCEL_GROUP) void analyse_pieces(PATTERN_PARAMETERS, const uint parcels,
                                                         __global uint *counts)
{
    const uint parcel = (uint)(get_global_id(0) / SUBGROUP_SIZE);
    if (parcel >= parcels) {
        return;
    }
    const parcel_rows rows = rows_of(extents[parcel], a_starts, c_columns);
    uint count = 0;
    for (uint entry = rows.entries.begin + subgroup_lane(); entry < rows.entries.end;
         entry += SUBGROUP_SIZE) {
        const range piece = piece_of(rows, entry, a_columns, b_starts, b_columns);
        count += piece.begin < piece.end ? 1U : 0U;
    }
    atomic_add(counts + parcel, count);
}

// The entries of the parcel that are in the row of an entry of A: the end above the first.
static inline uint span_of(const parcel_extent extent, const uint entry,
                           __global const uint *a_starts, __global const uint *c_starts)
{
    const range row =
        row_range(c_starts, lower_bound(a_starts, extent.first_row, extent.end_row, entry + 1) - 1);
    return (min(row.end, extent.end_entry) - extent.first_entry) << 16 |
           (max(row.begin, extent.first_entry) - extent.first_entry);
}

// An entry's products are listed in any order. Sorting them by number fixes the order of its sum.
static inline uint sorted_position(LOCAL const uint *ends, LOCAL const ushort *listed,
                                   const uint entry, const uint number)
{
    const uint begin = entry > 0 ? ends[entry - 1] : 0U;
    uint position = begin;
    for (uint at = begin; at < ends[entry]; at++) {
        position += listed[at] < number ? 1U : 0U;
    }
    return position;
}

// The three bytes of this work item's code.
static inline uint4 summing_bytes(LOCAL const uint *ends, const uint entries,
                                  const uint subgroup_first)
{
    const uint begin = (uint)get_local_id(0) * ITEM_PRODUCTS;
    const uint first = count_through(ends, entries, begin);
    uint lasts = 0;
    for (uint entry = first; entry < entries && ends[entry] <= begin + ITEM_PRODUCTS; entry++) {
        lasts |= 1U << (ends[entry] - 1 - begin);
    }
    const uint opened = first > 0 ? ends[first - 1] : 0U;
    const uint sharers = lasts != 0 ? (uint)get_local_id(0) - opened / ITEM_PRODUCTS : 0U;
    return make_uint4(lasts << BYTE_SHIFT, (first - subgroup_first) << BYTE_SHIFT,
                      sharers << BYTE_SHIFT, 0);
}

// Writes a parcel and its pieces. `a_places`, unless null, says where each value of A will stand.
__kernel GROUP_SIZE_IS(PARCEL_GROUP) void analyse_parcels(
    PATTERN_PARAMETERS, __global const uint *restrict c_starts,
    __global const uint *restrict a_places, __global const uint *restrict firsts,
    __global const uint *restrict piece_starts, __global uint4 *plan, const ulong first_quad)
{
    SUBGROUP_DECLARE(sg, PARCEL_GROUP);
    __local uint sums[PARCEL_GROUP / SUBGROUP_SIZE];
    __local uint heads[PARCEL_PRODUCTS / SUBGROUP_SIZE];
    __local uint spans[PARCEL_PRODUCTS];    // for each piece
    __local uint ends[PARCEL_PRODUCTS];     // for each entry, of its products listed so far
    __local ushort listed[PARCEL_PRODUCTS]; // the products' numbers, entry after entry
    const uint rank = (uint)get_local_id(0);
    const parcel_extent extent = extents[get_group_id(0)];
    const parcel_rows rows = rows_of(extent, a_starts, c_columns);
    const uint entries = extent.end_entry - extent.first_entry;
    const uint first_product = firsts[extent.first_entry];
    const bool long_sum = firsts[extent.end_entry] - first_product > PARCEL_PRODUCTS;
    const uint first_piece = piece_starts[get_group_id(0)];
    __global uint4 *parcel = plan + first_quad + (size_t)get_group_id(0) * PARCEL_QUADS;
    __global uint2 *pieces =
        (__global uint2 *)(plan + first_quad + (size_t)get_num_groups(0) * PARCEL_QUADS) +
        first_piece;

    for (uint entry = rank; entry < entries; entry += PARCEL_GROUP) {
        ends[entry] =
            long_sum ? PARCEL_PRODUCTS : firsts[extent.first_entry + entry] - first_product;
    }
    if (rank < PARCEL_PRODUCTS / SUBGROUP_SIZE) {
        heads[rank] = 0;
    }
    // NOLINTBEGIN(*.CallAndMessage): other work items write `heads`.
    uint piece_count = 0;
    uint products = 0;
    uint base = rows.entries.begin;
    do {
        const uint entry = base + rank;
        const range piece = piece_of(rows, entry, a_columns, b_starts, b_columns);
        const uint length = piece.end - piece.begin;
        uint total;
        const uint before = group_scan_before(sg, sums, length << 16 | min(length, 1U), &total);
        const uint index = piece_count + (before & 0xffffU);
        const uint number = products + (before >> 16);
        if (length != 0) {
            pieces[index] =
                make_uint2(a_places != 0 ? a_places[entry] : entry, piece.begin - number);
        }
        if (length != 0 && !long_sum) {
            spans[index] = span_of(extent, entry, a_starts, c_starts);
            atomic_or(heads + number / SUBGROUP_SIZE, 1U << number % SUBGROUP_SIZE);
        }
        piece_count += total & 0xffffU;
        products += total >> 16;
        base += PARCEL_GROUP;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    } while (base < rows.entries.end);

    LOCAL const uint *own_heads = heads + subgroup_index() * ITEM_PRODUCTS;
    uint pieces_before = 0;
    for (uint word = 0; word < subgroup_index() * ITEM_PRODUCTS; word++) {
        pieces_before += popcount(heads[word]);
    }
    const uint listed_count = long_sum ? 0U : products;
    uint owners[ITEM_PRODUCTS];
    uint passed = pieces_before;
    for (uint i = 0; i < ITEM_PRODUCTS; i++) {
        const uint number = product_number(i);
        owners[i] = NONE;
        if (number < listed_count) {
            const uint index = passed + heads_through_lane(own_heads[i]) - 1;
            owners[i] = lower_bound(c_columns + extent.first_entry, spans[index] & 0xffffU,
                                    (spans[index] >> 16) - 1, b_columns[pieces[index].y + number]);
            listed[atomic_inc(ends + owners[i])] = (ushort)number;
        }
        passed += popcount(own_heads[i]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint first = count_through(ends, entries, subgroup_index() * SUBGROUP_PRODUCTS);
    const uint4 bytes = summing_bytes(ends, entries, first);
    uint code[4] = {bytes.x, bytes.y, bytes.z, bytes.w};
    for (uint i = 0; i < ITEM_PRODUCTS; i++) {
        const uint number = product_number(i);
        code[i / 2] |=
            padded(owners[i] != NONE ? sorted_position(ends, listed, owners[i], number) : number)
            << i % 2 * PLACE_BITS;
    }
    parcel[rank] = make_uint4(code[0], code[1], code[2], code[3]);
    if (subgroup_lane() == 0) {
        const uint end = count_through(ends, entries, (subgroup_index() + 1) * SUBGROUP_PRODUCTS);
        __global uint4 *shared_words = parcel + (PARCEL_GROUP + 3 * subgroup_index());
        shared_words[0] = make_uint4(first_piece + pieces_before - 1, extent.first_entry + first,
                                     end - first, products);
        shared_words[1] = make_uint4(own_heads[0], own_heads[1], own_heads[2], own_heads[3]);
        shared_words[2] = make_uint4(own_heads[4], own_heads[5], own_heads[6], own_heads[7]);
    }
    // NOLINTEND(*.CallAndMessage)
}
