// What long rows need around their passes: lists by bin, and the layout of C.

#include "bins.cl"

// The run of a long row, given the first of the rows that have its columns.
static inline uint find_run(__global const ushort *kinds, const uint rows, const uint original,
                            const uint row)
{
    const uint offset = (row - original) % RUN_ROWS;
    const uint limit = min(rows, row - offset + RUN_ROWS);
    uint end = row + 1;
    while (end < limit && kinds[end] == KIND_REPEATED) {
        end++;
    }
    return run_pack(end - row + offset, offset);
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

// After the counting pass: gives each repeated row its original's count and summary, chooses its
// bin for the computing pass, and sums the counts of each group's `stretch` rows.
__kernel GROUP_SIZE_IS(ANALYSE_GROUP) void analyse_counts(
    const uint rows, const uint stretch, const uint by_entry,
    __global const uint *restrict a_starts, __global const ushort *restrict kinds,
    __global const ushort *restrict short_counts, __global const bin_rule *restrict rules,
    __global row_summary *summaries, __global uchar *restrict runs, __global uint *counts,
    __global uchar *restrict bins, __global uint *restrict stretch_sums,
    __global pass_totals *totals)
{
    SUBGROUP_DECLARE(sg, ANALYSE_GROUP);
    __local census tallies;
    __local uint sums[2 * ANALYSE_GROUP / SUBGROUP_SIZE];
    clear_tallies(&tallies);
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint first = (uint)get_group_id(0) * stretch;
    const uint end = min(rows, first + stretch);
    ulong entries = 0;
    for (uint row = first + (uint)get_local_id(0); row < end; row += ANALYSE_GROUP) {
        const uint original = original_row(kinds, row);
        row_facts facts;
        const bool is_long = kinds[original] >= KIND_LONG;
        facts.entries = is_long ? counts[original] : short_counts[row];
        if (!is_long || original != row) {
            counts[row] = facts.entries;
        }
        uint bin = NO_BIN;
        if (is_long && facts.entries != 0) {
            const uint first_entry = a_starts[original];
            facts.summary = summaries[summary_index(by_entry, original, first_entry)];
            facts.length = a_starts[original + 1] - first_entry;
            facts.splice = kinds[original] - KIND_LONG;
            facts.run = find_run(kinds, rows, original, row);
            runs[row] = (uchar)facts.run;
            bin = choose_bin(rules, &tallies, facts);
            if (original != row) {
                summaries[summary_index(by_entry, row, a_starts[row])] = facts.summary;
            }
        }
        bins[row] = (uchar)bin;
        entries += facts.entries;
    }

    const ulong total = group_sum_wide(sg, sums, entries);
    publish_tallies(&tallies, totals->passes + 1);
    if (get_local_id(0) == 0) {
        const uint low = (uint)total;
        stretch_sums[get_group_id(0)] = low;
        const uint carry = atomic_add(&totals->nnz_low, low) > ~low ? 1U : 0U;
        atomic_add(&totals->nnz_high, (uint)(total >> 32) + carry);
    }
}

// Lists the rows bin after bin, keeping neighbours together. Before the computing pass, pass 1, it
// also turns the counts into the starts of C's rows.
__kernel GROUP_SIZE_IS(ANALYSE_GROUP) void analyse_lists(
    const uint rows, const uint stretch, const uint pass, __global const uchar *restrict bins,
    __global const uint *restrict stretch_sums, __global pass_totals *totals,
    __global uint *restrict list, __global uint *restrict counts)
{
    SUBGROUP_DECLARE(sg, ANALYSE_GROUP);
    __local uint taken[MAX_BINS];
    __local uint places[MAX_BINS];
    __local uint sums[ANALYSE_GROUP / SUBGROUP_SIZE];
    const uint rank = (uint)get_local_id(0);
    __global bin_tally *tallies = totals->passes[pass].bins;
    let_next_start();

    const uint bin_rows = rank < MAX_BINS ? tallies[rank].rows : 0U;
    uint earlier = 0;
    for (uint group = rank; pass != 0 && group < get_group_id(0); group += ANALYSE_GROUP) {
        earlier += stretch_sums[group];
    }
    if (rank < MAX_BINS) {
        taken[rank] = 0;
    }
    const uint bin_start = subgroup_scan(sg, bin_rows) - bin_rows;
    uint start;
    group_scan_before(sg, sums, earlier, &start);

    const uint first = (uint)get_group_id(0) * stretch;
    const uint end = min(rows, first + stretch);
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
