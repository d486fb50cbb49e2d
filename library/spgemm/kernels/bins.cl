// Sorts rows into bins by the host's rules, and tallies what each bin takes.

#include "rows.cl"

#define NO_BIN 0xffU
// A run is multiplied one row of B at a time, which needs rows of B about this long.
#define RUN_LEAST_B_LENGTH 16U
// Those steps follow one another, so a longer row of A pays only in a larger run.
#define RUN_LENGTH_PER_ROW 64U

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
    const uint weight = rule->run_entries != 0 ? run_size(row.run) * run_size(row.run) : 1U;
    return summary.products > rule->above && within(summary.products, rule->products) &&
           within(row.length, rule->length) && within(row.entries, rule->entries) &&
           within(summary.words, rule->words) &&
           (rule->spread == 0 ||
            summary.words <= (ulong)rule->spread * summary.products * weight) &&
           (rule->scattered == 0 || summary.words >= summary.products) &&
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

static inline void raise_global(__global uint *largest, const uint value)
{
#ifdef HX_PTX
    if (value <= *(volatile __global uint *)largest) {
        return;
    }
#endif
    atomic_max(largest, value);
}

// Returns the first bin that takes the row, and counts the row in it. The last bin takes any.
static inline uint choose_bin(__global const bin_rule *rules, LOCAL census *found,
                              const row_facts row)
{
    LOCAL bin_tally *tallies = found->bins;
    uint bin = 0;
    while (!takes(rules + bin, row)) {
        bin++;
    }
    if (rules[bin].run_entries != 0) {
        if (run_offset(row.run) != 0) {
            return NO_BIN;
        }
        raise_local(&tallies[bin].run_entries, run_size(row.run) * row.entries);
        raise_local(&tallies[bin].length, row.length);
        raise_local(&tallies[bin].run_rows, run_size(row.run));
        raise_local(&tallies[bin].named, row.summary.products / row.length);
    }
    atomic_inc(&tallies[bin].rows);
    atomic_add(&tallies[bin].work, row.summary.products / WORK_UNIT);
    raise_local(&tallies[bin].products, row.summary.products);
    raise_local(&tallies[bin].entries, row.entries);
    raise_local(&tallies[bin].words, row.summary.words);
    return bin;
}

#define TALLY_WORDS (uint)(sizeof(bin_tally) / sizeof(uint))

static inline void clear_tallies(LOCAL census *tallies)
{
    for (uint word = (uint)get_local_id(0); word < MAX_BINS * TALLY_WORDS;
         word += (uint)get_local_size(0)) {
        ((LOCAL uint *)tallies)[word] = 0;
    }
}

static inline void publish_tallies(LOCAL const census *tallies, __global census *totals)
{
    for (uint word = (uint)get_local_id(0); word < MAX_BINS * TALLY_WORDS;
         word += (uint)get_local_size(0)) {
        const uint value = ((LOCAL const uint *)tallies)[word];
        if (value != 0 && word % TALLY_WORDS < TALLY_SUMS) {
            atomic_add((__global uint *)totals + word, value);
        } else if (value != 0) {
            raise_global((__global uint *)totals + word, value);
        }
    }
}
