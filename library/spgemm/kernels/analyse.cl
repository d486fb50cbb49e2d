// The statistics that choose each row's kernel, and the rows of B as tiles.
//
// Long rows must not hold up a launch, so a matrix is cut between rows into portions of about equal
// rows plus entries, and a portion's entries are shared equally among a group's work items.

#include "bins.cl"

// Shorter rows are too cheap for a run to save anything.
#define REPEAT_LEAST_LENGTH 4U
// Bounds the comparisons of one work item.
#define REPEAT_LANE_ENTRIES 128U
// No run crosses a multiple of this, which bounds the search for its first row.
#define RUN_FENCE 120U

static inline bool may_repeat(__global const uint *starts, __global const uint *columns,
                              const uint row, const uint lanes)
{
    const uint begin = starts[row];
    const uint length = starts[row + 1] - begin;
    return row > 0 && begin - starts[row - 1] == length && length >= REPEAT_LEAST_LENGTH &&
           length <= lanes * REPEAT_LANE_ENTRIES && columns[begin] == columns[begin - length];
}

// A row's length, and its first and last column in 16 bits each, in units of 2^unit_bits words.
static inline uint2 extent_of(__global const uint *columns, const range row, const uint unit_bits)
{
    if (row.begin == row.end) {
        return make_uint2(0, 0xffffU);
    }
    const uint first = columns[row.begin] / WORD_BITS >> unit_bits;
    const uint last = columns[row.end - 1] / WORD_BITS >> unit_bits;
    return make_uint2(row.end - row.begin, last << 16 | first);
}

// Flags the rows that have the columns of the row before, with 2^lane_bits work items a row, and
// finds each portion's first row. It fills `extents` and clears `totals` unless they are null.
__kernel GROUP_SIZE_IS(ANALYSE_GROUP) void analyse_outline(
    const uint rows, const uint lane_bits, const uint portions,
    __global const uint *restrict starts, __global const uint *restrict columns,
    __global uchar *restrict repeats, __global uint *restrict first_rows, const uint unit_bits,
    __global uint2 *restrict extents, __global uint *restrict totals)
{
    __local uint same[ANALYSE_GROUP];
    const uint lanes = 1U << lane_bits;
    const uint lane = (uint)get_local_id(0) & (lanes - 1);
    const uint slot = (uint)get_local_id(0) >> lane_bits;
    const uint row = (uint)(get_global_id(0) >> lane_bits);
    const bool candidate = row < rows && may_repeat(starts, columns, row, lanes);
    if (lane == 0) {
        same[slot] = candidate;
    }
    if (lane == 0 && row < rows && extents != 0) {
        extents[row] = extent_of(columns, row_range(starts, row), unit_bits);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (row < rows) {
        const uint begin = starts[row];
        const uint end = starts[row + 1];
        uint differences = 0;
#pragma unroll 4
        for (uint entry = candidate ? begin + lane : end; entry < end; entry += lanes) {
            differences |= columns[entry] ^ columns[entry - (end - begin)];
        }
        if (differences != 0) {
            atomic_xchg(same + slot, 0U);
        }
        const uint next = row + 1 == rows ? portions : (end + row + 1) / PORTION;
        for (uint portion = (begin + row) / PORTION + 1 + lane; portion <= next; portion += lanes) {
            first_rows[portion] = row + 1;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (row < rows && lane == 0) {
        repeats[row] = (uchar)same[slot];
    }
    if (get_global_id(0) == 0) {
        first_rows[0] = 0;
    }
    const uint words = get_group_id(0) == 0 && totals != 0 ? 2 * sizeof(census) / sizeof(uint) : 0;
    for (uint word = (uint)get_local_id(0); word < words; word += ANALYSE_GROUP) {
        totals[word] = 0;
    }
}

static inline uchar find_run(__global const uchar *repeats, const uint rows, const uint row)
{
    uint first = row;
    while (first % RUN_FENCE != 0 && repeats[first]) {
        first--;
    }
    const uint offset = (row - first) % RUN_ROWS;
    const uint limit = min(rows, row - offset + RUN_ROWS);
    uint end = row + 1;
    while (end < limit && end % RUN_FENCE != 0 && repeats[end]) {
        end++;
    }
    return run_pack(end - row + offset, offset);
}

// A work item's consecutive entries of a portion.
typedef struct share {
    uint begin;
    uint end;
    uint row; // of the first entry, counted from the portion's first
} share;

static inline share find_share(LOCAL const uint *starts, const uint rows)
{
    const uint each = (starts[rows] - starts[0] + ANALYSE_GROUP - 1) / ANALYSE_GROUP;
    share mine;
    mine.begin = min(starts[rows], starts[0] + (uint)get_local_id(0) * each);
    mine.end = min(starts[rows], mine.begin + each);
    mine.row = count_through(starts + 1, rows, mine.begin);
    return mine;
}

static inline void gather_extents(const share mine, LOCAL const uint *starts,
                                  LOCAL const uchar *runs, __global const uint *a_columns,
                                  __global const uint2 *extents, LOCAL uint *products,
                                  LOCAL uint *lows, LOCAL uint *highs, LOCAL uint *longest)
{
    for (uint entry = mine.begin, row = mine.row; entry < mine.end; row++) {
        const uint end = min(mine.end, starts[row + 1]);
        if (run_offset(runs[row]) == 0) {
            uint sum = 0;
            uint most = 0;
            uint low = NONE;
            uint high = 0;
#pragma unroll 4
            for (; entry < end; entry++) {
                const uint2 extent = extents[a_columns[entry]];
                sum += extent.x;
                most = max(most, extent.x);
                low = min(low, extent.y & 0xffffU);
                high = max(high, extent.y >> 16);
            }
            atomic_add(products + row, sum);
            atomic_min(lows + row, low);
            atomic_max(highs + row, high);
            if (most > SPLICE_LEAST) {
                atomic_max(longest + row, most);
            }
        }
        entry = end;
    }
}

static inline uint splice_level(const uint products, const uint longest)
{
    const uint rest = products - longest;
    if (longest == 0 || rest > longest / 2 || rest > SPLICE_REST(3U)) {
        return 0;
    }
    return rest > SPLICE_REST(2U) ? 3U : rest > SPLICE_REST(1U) ? 2U : 1U;
}

// Finds the runs of A, summarises the first row of each, and chooses its bin for the counting pass.
__kernel GROUP_SIZE_IS(ANALYSE_GROUP) void analyse_rows(
    const uint a_rows, const uint by_entry, __global const uint *restrict first_rows,
    __global const uint *restrict a_starts, __global const uint *restrict a_columns,
    __global const uchar *restrict repeats, const uint unit_bits,
    __global const uint2 *restrict extents, __global const bin_rule *restrict rules,
    __global row_summary *restrict summaries, __global uchar *restrict runs,
    __global uchar *restrict bins, __global uint *restrict counts, __global census *totals)
{
    __local uint starts[PORTION + 1];
    __local uint products[PORTION];
    __local uint lows[PORTION];
    __local uint highs[PORTION];
    __local uint longest[PORTION];
    __local uchar own_runs[PORTION];
    __local bin_tally tallies[MAX_BINS];
    const uint rank = (uint)get_local_id(0);
    const uint first = first_rows[get_group_id(0)];
    const uint rows = first_rows[get_group_id(0) + 1] - first;

    clear_tallies(tallies);
    for (uint row = rank; row <= rows; row += ANALYSE_GROUP) {
        starts[row] = a_starts[first + row];
        if (row < rows) {
            own_runs[row] = find_run(repeats, a_rows, first + row);
            longest[row] = 0;
            products[row] = 0;
            lows[row] = NONE;
            highs[row] = 0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    gather_extents(find_share(starts, rows), starts, own_runs, a_columns, extents, products, lows,
                   highs, longest);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint row = rank; row < rows; row += ANALYSE_GROUP) {
        const uint splice = splice_level(products[row], longest[row]);
        runs[first + row] = (uchar)(own_runs[row] | splice << SPLICE_SHIFT);
        uint bin = NO_BIN;
        if (products[row] != 0) {
            const uint first_word = lows[row] << unit_bits;
            const uint words = (highs[row] - lows[row] + 1) << unit_bits;
            const row_facts facts = {
                {products[row], first_word, words}, starts[row + 1] - starts[row], 0, 0, splice};
            summaries[summary_index(by_entry, first + row, starts[row])] = facts.summary;
            bin = choose_bin(rules, tallies, facts);
        } else {
            counts[first + row] = 0;
        }
        bins[first + row] = (uchar)bin;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    publish_tallies(tallies, totals);
}

static inline bool starts_tile(__global const uint *columns, const uint row_begin, const uint entry)
{
    return entry == row_begin || columns[entry] / WORD_BITS != columns[entry - 1] / WORD_BITS;
}

// Stores the tiles that start among `some` entries of a row, and returns how many. The last tile
// may reach beyond those entries.
static inline uint store_tiles(__global const uint *columns, const range row, const range some,
                               __global uint2 *tiles)
{
    uint count = 0;
    uint2 tile = make_uint2(some.begin > row.begin ? columns[some.begin - 1] / WORD_BITS : NONE, 0);
    for (uint entry = some.begin; entry < row.end && (entry < some.end || count > 0); entry++) {
        const uint column = columns[entry];
        if (column / WORD_BITS != tile.x) {
            if (entry >= some.end) {
                break;
            }
            if (count > 0) {
                tiles[count - 1] = tile;
            }
            tile = make_uint2(column / WORD_BITS, 0);
            count++;
        }
        tile.y |= 1U << column % WORD_BITS;
    }
    if (count > 0) {
        tiles[count - 1] = tile;
    }
    return count;
}

// A tile is a word of 32 columns and the mask of those that a row has. A row's tiles are stored
// from the row's own start, so that no group needs another's count.
__kernel GROUP_SIZE_IS(ANALYSE_GROUP) void analyse_tiles(__global const uint *restrict first_rows,
                                                         __global const uint *restrict b_starts,
                                                         __global const uint *restrict columns,
                                                         __global uint2 *restrict tiles,
                                                         __global uint *restrict tile_counts)
{
    SUBGROUP_DECLARE(sg, ANALYSE_GROUP);
    __local uint starts[PORTION + 1];
    __local uint tiles_before[PORTION]; // a row, for rows that several work items share
    __local uint sums[ANALYSE_GROUP / SUBGROUP_SIZE];
    const uint first = first_rows[get_group_id(0)];
    const uint rows = first_rows[get_group_id(0) + 1] - first;
    for (uint row = (uint)get_local_id(0); row <= rows; row += ANALYSE_GROUP) {
        starts[row] = b_starts[first + row];
        if (row < rows && b_starts[first + row + 1] == starts[row]) {
            tile_counts[first + row] = 0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const share mine = find_share(starts, rows);
    uint count = 0;
    uint opened_row = NONE;
    uint opened_at = 0;
    for (uint entry = mine.begin, row = mine.row; entry < mine.end; entry++) {
        while (starts[row + 1] <= entry) {
            row++;
        }
        if (entry == starts[row]) {
            opened_row = row;
            opened_at = count;
        }
        count += starts_tile(columns, starts[row], entry) ? 1U : 0U;
    }
    uint total;
    const uint before = group_scan_before(sg, sums, count, &total);
    if (opened_row != NONE) {
        tiles_before[opened_row] = before + opened_at;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint entry = mine.begin, row = mine.row; entry < mine.end; row++) {
        const range whole = {starts[row], starts[row + 1]};
        const range some = {entry, min(mine.end, whole.end)};
        const uint earlier = entry == whole.begin ? 0U : before - tiles_before[row];
        const uint stored = store_tiles(columns, whole, some, tiles + whole.begin + earlier);
        if (some.end == whole.end && whole.begin < whole.end) {
            tile_counts[first + row] = earlier + stored;
        }
        entry = some.end;
    }
}
