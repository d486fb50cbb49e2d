// Pushes every word through a mapping and counts how many give each value.

#include "mapping.h"
#include "tally.h"

// Thread t takes the words t * `thread_step` + j * `word_step`, for j below `steps`. The host picks
// them so that a thread's values come in runs, each of which costs one atomic.
typedef struct walk {
    uint threads;
    uint thread_step;
    uint word_step;
    uint steps;
} walk;

static inline void add_nonzero(__global ulong *counter, const uint amount)
{
    if (amount != 0) {
        atom_add(counter, (ulong)amount);
    }
}

// `counts` is a window onto the range: `window_size` values, from offset `window_start`.
__kernel void rng_count(__global ulong *counts, const uint window_start, const uint window_size,
                        __global ulong *losses, const uint mapping, const rng_range range,
                        const uint first_word, const walk order)
{
    const uint thread = (uint)get_global_id(0);
    if (thread >= order.threads) {
        return;
    }
    uint rejected = 0;
    uint below = 0;
    uint above = 0;
    uint run_slot = 0;
    uint run_length = 0;
    ulong word = first_word + (ulong)thread * order.thread_step;
    for (uint j = 0; j < order.steps && word < RNG_WORDS; j++, word += order.word_step) {
        const long offset = rng_map((rng_mapping)mapping, range, (uint)word) - range.min;
        const uint slot = (uint)offset - window_start;
        if (rng_rejects((rng_mapping)mapping, range, (uint)word)) {
            rejected++;
        } else if (offset < 0) {
            below++;
        } else if (offset > range.span) {
            above++;
        } else if (slot == run_slot) {
            run_length++;
        } else if (slot < window_size) {
            add_nonzero(counts + run_slot, run_length);
            run_slot = slot;
            run_length = 1;
        }
    }
    add_nonzero(counts + run_slot, run_length);
    if (window_start == 0) {
        add_nonzero(losses + RNG_BELOW, below);
        add_nonzero(losses + RNG_ABOVE, above);
        add_nonzero(losses + RNG_REJECTED, rejected);
    }
}

// Adds a window's counts to the tallies, of which each thread has one.
__kernel void rng_summarise(__global rng_tally *restrict tallies,
                            __global const ulong *restrict counts, const uint window_size)
{
    rng_tally tally = tallies[get_global_id(0)];
    for (uint i = (uint)get_global_id(0); i < window_size; i += (uint)get_global_size(0)) {
        rng_tally_add(&tally, counts[i], 1);
    }
    tallies[get_global_id(0)] = tally;
}
