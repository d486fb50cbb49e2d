// Sorts rows into bins by the host's rules, lists each bin's rows, and lays out the rows of C.

#include "rows.cl"

#define NO_BIN 0xffU
// A run is multiplied one row of B at a time, which needs rows of B about this long.
#define RUN_LEAST_B_LENGTH 16U
// Those steps follow one another, so a longer row of A pays only in a larger run.
#define RUN_LENGTH_PER_ROW 96U

typedef struct row_facts {
    row_summary summary;
    uint length;  // of the row of A
    uint entries; // of the row of C; 0 before the counting pass
    uint run;
    uint splice;
} row_facts;

static inline bool within(const uint value, const uint limit)
{
    return limit == 0 || value <= limit;
}

static inline bool takes_run(__global const bin_rule *rule, const row_facts row)
{
    const ulong size = run_size(row.run);
    return size * row.entries <= rule->run_entries &&
           size * row.summary.products >= (ulong)rule->reuse * row.entries &&
           row.summary.products / RUN_LEAST_B_LENGTH >= row.length &&
           row.length <= size * RUN_LENGTH_PER_ROW;
}

static inline bool takes(__global const bin_rule *rule, const row_facts row)
{
    const row_summary summary = row.summary;
    return summary.products > rule->above && within(summary.products, rule->products) &&
           within(row.length, rule->length) && within(row.entries, rule->entries) &&
           within(summary.words, rule->words) &&
           (rule->spread == 0 || summary.words <= (ulong)rule->spread * summary.products) &&
           (rule->splice == 0 || (row.splice != 0 && row.splice <= rule->splice)) &&
           (rule->run_entries == 0 || takes_run(rule, row));
}

static inline void raise_local(LOCAL uint *largest, const uint value)
{
#ifdef HX_PTX
    // Most rows raise nothing, and a stale value here only costs the atomic.
    if (value <= *(volatile LOCAL uint *)largest) {
        return;
    }
#endif
    atomic_max(largest, value);
}

// Returns the first bin that takes the row, and counts the row in it. The last bin takes any.
static inline uint choose_bin(__global const bin_rule *rules, LOCAL bin_tally *tallies,
                              const row_facts row)
{
    uint bin = 0;
    while (!takes(rules + bin, row)) {
        bin++;
    }
    if (rules[bin].run_entries != 0) {
        if (run_offset(row.run) != 0) {
            return NO_BIN;
        }
        raise_local(&tallies[bin].run_entries, run_size(row.run) * row.entries);
    }
    atomic_inc(&tallies[bin].rows);
    raise_local(&tallies[bin].products, row.summary.products);
    raise_local(&tallies[bin].entries, row.entries);
    raise_local(&tallies[bin].words, row.summary.words);
    return bin;
}

static inline void clear_tallies(LOCAL bin_tally *tallies)
{
    if (get_local_id(0) < MAX_BINS) {
        const bin_tally zero = {0, 0, 0, 0, 0, 0};
        tallies[get_local_id(0)] = zero;
    }
}

static inline void publish_tallies(LOCAL const bin_tally *tallies, __global census *totals)
{
    const uint bin = (uint)get_local_id(0);
    if (bin < MAX_BINS && tallies[bin].rows != 0) {
        __global bin_tally *total = totals->bins + bin;
        atomic_add(&total->rows, tallies[bin].rows);
        atomic_max(&total->products, tallies[bin].products);
        atomic_max(&total->entries, tallies[bin].entries);
        atomic_max(&total->run_entries, tallies[bin].run_entries);
        atomic_max(&total->words, tallies[bin].words);
    }
}

// The sum over the group of values below 2^44.
static inline ulong group_sum_wide(const subgroup sg, LOCAL uint *sums, const ulong value)
{
    uint low;
    uint high;
    group_scan_before(sg, sums, (uint)value & 0xfffffU, &low);
    group_scan_before(sg, sums + ANALYSE_GROUP / SUBGROUP_SIZE, (uint)(value >> 20), &high);
    return ((ulong)high << 20) + low;
}

// After the counting pass: gives each row its run's count and summary, chooses its bin for the
// computing pass, and sums the counts of each group's `span` rows.
__kernel GROUP_SIZE_IS(ANALYSE_GROUP) void analyse_counts(
    const uint rows, const uint span, const uint by_entry, __global const uint *restrict a_starts,
    __global row_summary *summaries, __global const uchar *restrict runs,
    __global const bin_rule *restrict rules, __global uint *counts, __global uchar *restrict bins,
    __global uint *restrict span_sums, __global census *totals)
{
    SUBGROUP_DECLARE(sg, ANALYSE_GROUP);
    __local bin_tally tallies[MAX_BINS];
    __local uint sums[2 * ANALYSE_GROUP / SUBGROUP_SIZE];
    clear_tallies(tallies);
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint first = (uint)get_group_id(0) * span;
    const uint end = min(rows, first + span);
    ulong entries = 0;
    for (uint row = first + (uint)get_local_id(0); row < end; row += ANALYSE_GROUP) {
        row_facts facts;
        facts.run = runs[row];
        const uint leader = row - run_offset(facts.run);
        facts.splice = run_splice(runs[leader]);
        const uint first_entry = a_starts[leader];
        facts.length = a_starts[leader + 1] - first_entry;
        facts.entries = counts[leader];
        uint bin = NO_BIN;
        if (facts.entries != 0) {
            facts.summary = summaries[summary_index(by_entry, leader, first_entry)];
            bin = choose_bin(rules, tallies, facts);
            if (leader != row) {
                counts[row] = facts.entries;
                summaries[summary_index(by_entry, row, a_starts[row])] = facts.summary;
            }
        }
        bins[row] = (uchar)bin;
        entries += facts.entries;
    }

    const ulong total = group_sum_wide(sg, sums, entries);
    publish_tallies(tallies, totals + 1);
    if (get_local_id(0) == 0) {
        const uint low = (uint)total;
        span_sums[get_group_id(0)] = low;
        const uint carry = atomic_add(&totals[1].nnz_low, low) > ~low ? 1U : 0U;
        atomic_add(&totals[1].nnz_high, (uint)(total >> 32) + carry);
    }
}

// Lists the rows bin after bin, keeping neighbours together. Before the computing pass, pass 1, it
// also turns the counts into the starts of C's rows.
__kernel GROUP_SIZE_IS(ANALYSE_GROUP) void analyse_lists(
    const uint rows, const uint span, const uint pass, __global const uchar *restrict bins,
    __global const uint *restrict span_sums, __global census *totals, __global uint *restrict list,
    __global uint *restrict counts)
{
    SUBGROUP_DECLARE(sg, ANALYSE_GROUP);
    __local uint taken[MAX_BINS];
    __local uint places[MAX_BINS];
    __local uint sums[ANALYSE_GROUP / SUBGROUP_SIZE];
    const uint rank = (uint)get_local_id(0);
    __global bin_tally *tallies = totals[pass].bins;

    const uint bin_rows = rank < MAX_BINS ? tallies[rank].rows : 0U;
    uint earlier = 0;
    for (uint group = rank; pass != 0 && group < get_group_id(0); group += ANALYSE_GROUP) {
        earlier += span_sums[group];
    }
    if (rank < MAX_BINS) {
        taken[rank] = 0;
    }
    const uint bin_start = subgroup_scan(sg, bin_rows) - bin_rows;
    uint start;
    group_scan_before(sg, sums, earlier, &start);

    const uint first = (uint)get_group_id(0) * span;
    const uint end = min(rows, first + span);
    for (uint base = first; base < end; base += ANALYSE_GROUP) {
        const uint row = base + rank;
        const uint bin = row < end ? bins[row] : NO_BIN;
        const uint count = row < end && pass != 0 ? counts[row] : 0U;
        const uint place = bin != NO_BIN ? atomic_inc(taken + bin) : 0U;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (rank < MAX_BINS && taken[rank] != 0) {
            places[rank] = bin_start + atomic_add(&tallies[rank].placed, taken[rank]);
            taken[rank] = 0;
        }
        uint total;
        const uint before = start + group_scan_before(sg, sums, count, &total);
        start += total;
        if (bin != NO_BIN) {
            list[places[bin] + place] = row;
        }
        if (row < end && pass != 0) {
            counts[row] = before;
        }
    }
    if (pass != 0 && end == rows && rank == 0) {
        counts[rows] = start;
    }
}
