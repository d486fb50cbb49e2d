// A team's hash table of a row's columns in local memory, with a sum for each.

typedef struct table {
    LOCAL uint *keys;
    LOCAL REAL *sums; // one for each key, in the computing pass
    uint slots;       // a power of two, and more than the keys
    uint shift;
} table;

// A subgroup waits for its longest probe, so a table is a quarter full where there is room.
static inline table table_open(const team us, const uint most_keys, const uint room_slots)
{
    const uint slots = min(room_slots, power_of_two_from(4 * most_keys));
    const table columns = {team_space(us), (LOCAL REAL *)(team_space(us) + room_slots), slots,
                           clz(slots) + 1};
    team_fill(columns.keys, slots, NONE);
    return columns;
}

// Fibonacci hashing, which spreads consecutive columns evenly.
static inline uint table_home(const table columns, const uint column)
{
    return column * 0x9e3779b1U >> columns.shift;
}

// Returns 1 if the column is new. The smaller key keeps a slot and the larger moves on, since a
// minimum costs half as much as a compare-and-swap.
static inline uint table_mark(const table columns, uint column)
{
    uint slot = table_home(columns, column);
    uint seen = atomic_min(columns.keys + slot, column);
    while (seen != NONE && seen != column) {
        column = max(column, seen);
        slot = (slot + 1) & (columns.slots - 1);
        seen = atomic_min(columns.keys + slot, column);
    }
    return seen == NONE ? 1U : 0U;
}

// Returns the column's slot, which it keeps.
static inline uint table_insert(const table columns, const uint column)
{
    uint slot = table_home(columns, column);
    uint seen = atomic_cmpxchg(columns.keys + slot, NONE, column);
    while (seen != NONE && seen != column) {
        slot = (slot + 1) & (columns.slots - 1);
        seen = atomic_cmpxchg(columns.keys + slot, NONE, column);
    }
    return slot;
}

static inline uint table_find(const table columns, const uint column)
{
    uint slot = table_home(columns, column);
    while (columns.keys[slot] != column) {
        slot = (slot + 1) & (columns.slots - 1);
    }
    return slot;
}

// Sums the products of the ranges if `weighted`. Otherwise counts new columns in `added`.
static inline void insert_ranges(const team us, const operands in, const table columns,
                                 const range mine, const REAL factor, const bool weighted,
                                 uint *added)
{
    walk w = walk_begin(us, mine, factor, weighted);
    while (walk_continues(&w)) {
        batch next;
        walk_batch(us, in, &w, weighted, &next);
#pragma unroll
        for (uint i = 0; i < BATCH; i++) {
            const uint column = next.columns[i];
            if (weighted) {
                const uint slot = column != NONE ? table_insert(columns, column) : 0U;
                reconverge(us);
                if (column != NONE) {
                    local_add(columns.sums + slot, batch_product(us, &next, i));
                }
            } else if (column != NONE) {
                *added += table_mark(columns, column);
            }
            reconverge(us);
        }
    }
}

#ifdef SUBGROUP_TEAM

#define RANGE_BATCH 4U
#define LEAST_BUSY_LANES 16U

// Whether the first 32 entries of the ranges keep enough lanes busy.
static inline bool ranges_fill_lanes(const team us, const range mine, const uint ranges)
{
    return subgroup_sum(us.sg, min(mine.end - mine.begin, SUBGROUP_SIZE)) >=
           LEAST_BUSY_LANES * ranges;
}

// Sums the first 32 products of each range in turn. A range's columns differ, so no sum is atomic.
static inline void sum_range_by_range(const team us, const operands in, const table columns,
                                      const range mine, const uint ranges, const REAL factor)
{
    // The ranges take the place of the ends and the shifts.
    LOCAL uint2 *staged = (LOCAL uint2 *)us.ends;
    team_sync(us);
    staged[subgroup_lane()] = make_uint2(mine.begin, mine.end);
    us.factors[subgroup_lane()] = factor;
    team_sync(us);
#pragma unroll 1
    for (uint first = 0; first < ranges; first += RANGE_BATCH) {
        uint found[RANGE_BATCH];
        REAL values[RANGE_BATCH];
#pragma unroll
        for (uint i = 0; i < RANGE_BATCH; i++) {
            const uint2 next = staged[first + i];
            const uint at = next.x + subgroup_lane();
            found[i] = at < next.y ? in.b_columns[at] : NONE;
            values[i] = at < next.y ? in.b_values[at] : (REAL)0;
        }
#pragma unroll
        for (uint i = 0; i < RANGE_BATCH; i++) {
            const uint slot = found[i] != NONE ? table_insert(columns, found[i]) : 0U;
            reconverge(us);
            if (found[i] != NONE) {
                columns.sums[slot] += us.factors[first + i] * values[i];
            }
            team_sync(us);
        }
    }
}

#endif

// Sums the row's products if `weighted`. Otherwise returns the columns that this item found new.
// Unless `longest` is NONE, it leaves out the one row of B that is longer, and notes its entry of
// A.
static inline uint insert_products(const team us, const operands in, const table columns,
                                   const bool weighted, const uint longest, LOCAL uint *left_out)
{
    uint added = 0;
    for (uint base = in.begin; base < in.end; base += TEAM) {
        const uint entry = base + team_rank();
        const REAL factor = weighted ? factor_of(in, entry) : (REAL)0;
        range mine = named_row(in, entry);
        if (longest != NONE && mine.end - mine.begin > longest) {
            *left_out = entry;
            mine.end = mine.begin;
        }
#ifdef SUBGROUP_TEAM
        const uint ranges = min(SUBGROUP_SIZE, in.end - base);
        if (weighted && ranges_fill_lanes(us, mine, ranges)) {
            sum_range_by_range(us, in, columns, mine, ranges, factor);
            mine.begin = min(mine.end, mine.begin + SUBGROUP_SIZE);
            if (!subgroup_any(us.sg, mine.begin < mine.end)) {
                continue;
            }
        }
#endif
        insert_ranges(us, in, columns, mine, factor, weighted, &added);
    }
    return added;
}

// Returns their number.
static inline uint list_keys(const team us, const table columns, LOCAL uint *keys)
{
    LOCAL const uint4 *quads = (LOCAL const uint4 *)columns.keys;
    uint count = 0;
#pragma unroll 1
    for (uint at = team_rank(); at * 4 < columns.slots; at += TEAM) {
        const uint4 quad = quads[at];
        // Only NONE has the top bit.
        count += 4 - (quad.x >> 31) - (quad.y >> 31) - (quad.z >> 31) - (quad.w >> 31);
    }
    uint total;
    uint place = team_scan(us, count, &total);
#pragma unroll 1
    for (uint at = team_rank(); at * 4 < columns.slots; at += TEAM) {
        const uint4 quad = quads[at];
        const uint found[4] = {quad.x, quad.y, quad.z, quad.w};
#pragma unroll
        for (uint i = 0; i < 4; i++) {
            if (found[i] != NONE) {
                keys[place++] = found[i];
            }
        }
    }
    team_sync(us);
    return total;
}
