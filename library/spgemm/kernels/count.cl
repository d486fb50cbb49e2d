// The first kernel of a product: counts the entries of each short row, and summarises the others.
//
// It can merge rows if MERGES, and counts the other short ones by a hash table if HASHES, or else
// by a sort of KEYS to a lane.
//
// Example defines: REAL=float KEYS=8U PLACE_BITS=0 MERGES=1 HASHES=0 SUBGROUPS=1 RESIDENT=1

#include "bins.cl"
#include "sheaf.cl"

#include "summary.cl"
#include "ways.cl"

#if HASHES
#include "count_hashed.cl"
#else
#include "count_sorted.cl"
#endif

#define GROUP (SUBGROUPS * SUBGROUP_SIZE)
// Rows of B that lie this near share lines of the cache.
#define MERGE_REACH 4U

typedef struct counted {
    uint products;
    uint entries;
} counted;

// Merging reads B one entry at a time, so most of the sheaf's rows must share lines of the cache.
static inline bool suits_merge(const subgroup sg, const factors in, const range row,
                               const uint longest)
{
    const bool filled = row.begin < row.end && longest <= MERGE_WAYS;
    const uint first = filled ? in.a_columns[row.begin] : NONE;
    const uint last = filled ? in.a_columns[row.end - 1] : NONE;
    const uint first_step = first - subgroup_shuffle(sg, first, subgroup_lane() - 1);
    const uint last_step = last - subgroup_shuffle(sg, last, subgroup_lane() - 1);
    const bool near = min(first_step + MERGE_REACH, last_step + MERGE_REACH) <= 2 * MERGE_REACH;
    const uint nears = popcount(subgroup_ballot(sg, filled && near));
    // The fewer the ways, the fewer lines a row needs.
    const uint filled_rows = popcount(subgroup_ballot(sg, filled));
    const uint wanted = longest <= MERGE_WAYS / 2 ? filled_rows / 2 : filled_rows - filled_rows / 8;
    return (nears + 1 >= wanted) & (longest <= MERGE_WAYS);
}

// Returns the entries, which are NONE in every lane if some row has too many products.
WAYS_FUNCTION uint count_by_merging(const subgroup sg, const factors in, const range row,
                                    const uint most_products, uint *products, const uint count)
{
    ways from;
    *products = open_ways(&from, in, row, count);
    if (subgroup_any(sg, *products > min(most_products, MERGE_PRODUCTS))) {
        return NONE;
    }
    load_heads(&from, in, count);
    uint entries = 0;
    for (uint column = least_head(&from, count); column != NONE;
         column = least_head(&from, count)) {
#pragma unroll
        for (uint way = 0; way < count; way++) {
            pass_head(&from, in, column, way);
        }
        entries++;
    }
    return entries;
}

// The entries are NONE in every lane if the sheaf is not to be merged.
static inline counted count_if_merged(const subgroup sg, const factors in, const range whole,
                                      const uint most_products)
{
    range row = whole;
    const uint longest = subgroup_max(sg, row.end - row.begin);
    const bool suits = suits_merge(sg, in, row, longest);
    counted own = {0, NONE};
    row.end = suits ? row.end : row.begin;
    if (MAY_IDLE || suits) {
        WITH_WAYS(longest,
                  own.entries = count_by_merging(sg, in, row, most_products, &own.products, count))
    }
    own.entries = suits ? own.entries : NONE;
    return own;
}

// A row is long if it has too many products, or too many entries for a chunk. If `most_are_long`
// one survey finds everything, and otherwise a second finds the rest for those that are.
static inline findings classify(const subgroup sg, const factors in, LOCAL survey *room,
                                __global const uint *a_starts, const uint row, const range entries,
                                const count_rules rules, bool *is_long)
{
    const uint length = entries.end - entries.begin;
    findings own = {0, 0, 0, 0, 0};
    *is_long = length > (rules.most_products != 0 ? CHUNK_ENTRIES : 0U);
    bool thorough = rules.most_are_long || *is_long;
    bool unsure = length != 0;
    do {
        const bool resembles = unsure && thorough && !(own.found & FIND_COMPARED) &&
                               length <= rules.exact_length &&
                               resembles_previous(a_starts, in.a_columns, row, entries);
        const uint wanted = !unsure     ? 0U
                            : resembles ? FIND_REPEAT | (*is_long ? 0U : FIND_PRODUCTS)
                                        : FIND_PRODUCTS | (thorough ? FIND_WINDOW : 0U);
        const findings more = survey_rows(sg, in, room, entries, wanted, rules.exact_length);
        if (unsure) {
            own = more;
            own.found |= resembles ? FIND_COMPARED : 0U;
        }
        thorough = *is_long = *is_long || own.products > rules.most_products;
        unsure = *is_long && !(own.found & (FIND_REPEAT | FIND_WINDOW));
    } while (subgroup_any(sg, unsure));
    return own;
}

// Lane i has a bundle's sum number i.
static inline uint add_sheaf(const subgroup sg, const uint sum, const counted row,
                             const bool merges, const bool merged)
{
    const uint sizes = subgroup_sum(sg, row.products << 16 | row.entries);
    const uint rows = subgroup_sum(sg, row.products == 0 ? 0U : merges ? 1U : 0x10001U);
    const uint largest = subgroup_max(sg, row.products);
    const uint lane = subgroup_lane();
    if (lane >= SUM_LARGEST) {
        return lane == SUM_LARGEST ? max(sum, largest) : 0U;
    }
    const uint pair = lane >= SUM_ROWS ? rows : lane != SUM_MERGED || merged ? sizes : 0U;
    return sum + (lane == SUM_PRODUCTS || lane == SUM_UNMERGED ? pair >> 16 : pair & 0xffffU);
}

// A graph's mean row says little: its products are in its long rows, and the short ones between
// them would fill no chunk. Every subgroup looks at the same rows, so all agree.
static inline count_rules rules_for_skew(const subgroup sg, __global const uint *a_starts,
                                         const uint rows, const count_rules given)
{
    count_rules rules = given;
    const range sample = row_range(a_starts, mul_hi((subgroup_lane() + 1) * 0x9e3779b1U, rows));
    if (popcount(subgroup_ballot(sg, sample.end - sample.begin < rules.skew_length)) >=
        3 * SUBGROUP_SIZE / 8) {
        rules.most_products = 0;
        rules.most_are_long = 1;
    }
    return rules;
}

// Each subgroup takes `span` rows.
__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void count_short(
    const uint rows, const uint cols, const uint span, const count_rules given, const uint by_entry,
    __global const uint *restrict a_starts, __global const uint *restrict a_columns,
    __global const uint *restrict b_starts, __global const uint *restrict b_columns,
    __global const bin_rule *restrict bin_rules, __global ushort *restrict kinds,
    __global ushort *restrict counts, __global uchar *restrict bins,
    __global row_summary *restrict summaries, __global uint *restrict long_counts,
    __global uint *restrict span_sums, __global pass_totals *totals)
{
    SUBGROUP_DECLARE(sg, GROUP);
    __local uint4 rooms[SUBGROUPS][sizeof(count_room) / sizeof(uint4)]; // each holds a survey first
    __local census tallies;
    const uint part = subgroup_index();
    const factors in = {a_columns, 0, b_starts, b_columns, 0};
    let_next_start();
    clear_tallies(&tallies);
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint number = (uint)get_group_id(0) * SUBGROUPS + part;
    const uint end = min(rows, (number + 1) * span);
    const count_rules rules =
        MAY_IDLE || given.skew_length != 0 ? rules_for_skew(sg, a_starts, rows, given) : given;
    uint sums = 0;
    uint first = number * span;
    WHILE_TOGETHER (first < end) {
        const uint row = first + subgroup_lane();
        first += SUBGROUP_SIZE;
        range entries = row_or_none(a_starts, row, end);
        const uint length = entries.end - entries.begin;
        const counted unknown = {0, NONE};
        counted own = MERGES ? count_if_merged(sg, in, entries, rules.most_products) : unknown;
        const bool merged = own.entries != NONE;
        uint kind = 0;
        uint bin = NO_BIN;
        if (MAY_IDLE || !merged) {
            entries.end = merged ? entries.begin : entries.end;
            bool is_long;
            const findings found = classify(sg, in, (LOCAL survey *)rooms[part], a_starts, row,
                                            entries, rules, &is_long);
            const row_facts facts = facts_of(found, length, rules.exact_length, cols);
            if (is_long && (found.found & FIND_REPEAT)) {
                kind = KIND_REPEATED;
            } else if (is_long && facts.summary.products != 0) {
                kind = KIND_LONG + facts.splice;
                summaries[summary_index(by_entry, row, entries.begin)] = facts.summary;
                bin = choose_bin(bin_rules, &tallies, facts);
            } else if (is_long) {
                kind = KIND_LONG;
                long_counts[row] = 0;
            }
            const sheaf todo = sheaf_of(sg, entries, is_long ? 1U : found.products, !is_long);
            const counted sorted = {is_long ? 0U : found.products,
                                    count_chunks(sg, in, (LOCAL count_room *)rooms[part], todo)};
            own = merged ? own : sorted;
            subgroup_sync(sg);
        }
        const bool merges = length <= MERGE_WAYS && own.products <= MERGE_PRODUCTS;
        sums = add_sheaf(sg, sums, own, merges, merged);
        if (row < end) {
            kinds[row] = (ushort)(kind != 0 ? kind : own.products | (merges ? KIND_MERGES : 0U));
            counts[row] = (ushort)own.entries;
            bins[row] = (uchar)bin;
        }
    }

    if (subgroup_lane() == SUM_ENTRIES) {
        span_sums[number] = sums;
    }
    __global uint *total = totals->bundles[number / BUNDLE_SPANS].sums;
    if (sums != 0 && subgroup_lane() == SUM_LARGEST) {
        atomic_max(total + SUM_LARGEST, sums);
    } else if (sums != 0) {
        atomic_add(total + subgroup_lane(), sums);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    publish_tallies(&tallies, totals->passes);
}
