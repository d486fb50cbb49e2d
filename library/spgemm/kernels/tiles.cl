// The rows of B as tiles, and whether each repeats the one before.
//
// Long rows must not hold up a launch, so B is cut between rows into portions of about equal rows
// plus entries, and a portion's entries are shared equally among a group's work items.

#include "rows.cl"

// The first row with at least `wanted` rows and entries before it, or else `rows`. Each round of
// the search has a probe for every lane.
static inline uint row_after(const subgroup sg, __global const uint *starts, const uint rows,
                             const ulong wanted)
{
    uint low = 0;
    uint step = rows;
    do {
        step = (step - 1) / SUBGROUP_SIZE + 1;
        const uint probe = low + (subgroup_lane() + 1) * step - 1;
        low += step * popcount(subgroup_ballot(sg, probe < rows && starts[probe] + probe < wanted));
    } while (step > 1);
    return low;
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
__kernel GROUP_SIZE_IS(ANALYSE_GROUP) void analyse_tiles(const uint b_rows,
                                                         __global const uint *restrict b_starts,
                                                         __global const uint *restrict columns,
                                                         __global uint2 *restrict tiles,
                                                         __global uint *restrict tile_counts,
                                                         __global uchar *restrict repeats)
{
    SUBGROUP_DECLARE(sg, ANALYSE_GROUP);
    __local uint starts[PORTION + 1];
    __local uint tiles_before[PORTION]; // a row, for rows that several work items share
    __local uint sums[ANALYSE_GROUP / SUBGROUP_SIZE];
    __local uint same[PORTION]; // the length of a row that starts like the one before, or 0
    __local uchar differ[PORTION];
    __local uint bounds[2];
    const uint side = subgroup_index() % 2;
    const uint bound = row_after(sg, b_starts, b_rows, ((ulong)get_group_id(0) + side) * PORTION);
    if (subgroup_index() < 2 && subgroup_lane() == 0) {
        bounds[side] = bound;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint first = bounds[0];
    const uint rows = bounds[1] - first;
    for (uint row = (uint)get_local_id(0); row <= rows; row += ANALYSE_GROUP) {
        starts[row] = b_starts[first + row];
        if (row < rows) {
            const uint length = b_starts[first + row + 1] - starts[row];
            same[row] = first + row > 0 && starts[row] - b_starts[first + row - 1] == length &&
                                length != 0 && columns[starts[row]] == columns[starts[row] - length]
                            ? length
                            : 0U;
            differ[row] = 0;
            if (length == 0) {
                tile_counts[first + row] = 0;
            }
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
        if (same[row] != 0 && columns[entry] != columns[entry - same[row]]) {
            differ[row] = 1;
        }
    }
    uint total;
    const uint before = group_scan_before(sg, sums, count, &total);
    if (opened_row != NONE) {
        tiles_before[opened_row] = before + opened_at;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint row = (uint)get_local_id(0); row < rows; row += ANALYSE_GROUP) {
        repeats[first + row] = same[row] != 0 && differ[row] == 0;
    }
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
