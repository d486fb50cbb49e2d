// Rows with many products for their window: a bitmap gives each product its sorted place in C.
//
// These kernels take any row. A window wider than local memory is done in parts, and the sums that
// do not fit are made in C itself.
//
// Example defines: REAL=float TEAM=64 TEAMS=1 RESIDENT=1

#include "team.cl"

#include "add.cl"
#include "walk.cl"
#include "window.cl"

// Marks the part of the row's window that starts at `view->first`. Returns the first word of the
// next part, or NONE.
static inline uint mark_part(const team us, const operands in, const row_summary summary,
                             const uint room_words, LOCAL uint *next_word, window *view)
{
    view->words = min(room_words, summary.first_word + summary.words - view->first);
    if (team_rank() == 0) {
        *next_word = NONE;
    }
    window_mark(us, in, *view, summary.words > room_words, next_word);
    return *next_word;
}

__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void count_bitmap(JOB_PARAMETERS)
{
    __local uint next_words[TEAMS];
    TEAM_BEGIN;
    const row_summary summary = summaries[summary_index(by_entry, row, in.begin)];
    window view = {team_space(us), 0, summary.first_word, 0};
    uint count = 0;
    do {
        const uint next =
            mark_part(us, in, summary, room.words, next_words + team_in_group(), &view);
        count += window_count(us, view);
        view.first = next;
        team_sync(us);
    } while (view.first != NONE);
    if (team_rank() == 0) {
        c_starts[row] = count;
    }
}

// The entries of C in one part of the window. The first `slots` are summed in local memory.
typedef struct part {
    LOCAL REAL *sums;
    uint slots;
    // Where there is room, each product stores its column here. That is cheaper than reading the
    // columns off a sparse bitmap.
    LOCAL uint *columns;
    bool keeps_columns;
    __global REAL *c_values;
    __global uint *c_columns;
} part;

// Leaves the columns of the slots from `first` on where the sums will be, as many as fit.
static inline void expand_columns(const window view, const part out, const uint first)
{
    for (uint word = team_rank(); word < view.words; word += TEAM) {
        const uint bits = view.bits[word];
        const uint rank = view.ranks[word];
        const bool wanted = rank + WORD_BITS > first && rank < first + out.slots;
        // Each lane starts at another bit, or full words would all meet in one bank.
        const uint turn = subgroup_lane();
        for (uint left = wanted ? rotate(bits, turn) : 0U; left != 0;) {
            const uint top = WORD_BITS - 1 - clz(left);
            left ^= 1U << top;
            const uint bit = (top - turn) % WORD_BITS;
            const uint slot = rank - first + popcount(bits & ((1U << bit) - 1));
            if (slot < out.slots) {
                *(LOCAL uint *)(out.sums + slot) = (view.first + word) * WORD_BITS + bit;
            }
        }
    }
}

// The first slot of a work item such that its subgroup's stores to C are aligned. It wraps below 0.
static inline uint aligned_slot(const uint c_start)
{
    return team_rank() - c_start % SUBGROUP_SIZE;
}

// Moves expanded columns to C, and clears their sums: in local memory, and in C where they will be.
static inline void store_columns(const part out, const uint c_start, const uint first,
                                 const uint count)
{
#pragma unroll 1
    for (uint slot = aligned_slot(c_start + first); (int)slot < (int)count; slot += TEAM) {
        if (slot < count) {
            // Volatile, since one word is read and then written as another type.
            out.c_columns[first + slot] = *(LOCAL volatile uint *)(out.sums + slot);
            *(LOCAL volatile REAL *)(out.sums + slot) = 0;
            if (first != 0) {
                out.c_values[first + slot] = 0;
            }
        }
    }
}

static inline void store_sums(const part out, const uint c_start, const uint count)
{
#pragma unroll 1
    for (uint slot = aligned_slot(c_start); (int)slot < (int)count; slot += TEAM) {
        if (slot < count) {
            out.c_values[slot] = out.sums[slot];
            if (out.keeps_columns) {
                out.c_columns[slot] = out.columns[slot];
            }
        }
    }
}

static inline void part_add(const part out, const uint slot, const uint column, const REAL product)
{
    if (out.keeps_columns) {
        out.columns[slot] = column;
    }
    if (slot < out.slots) {
        local_add(out.sums + slot, product);
    } else {
        global_add(out.c_values + slot, product);
    }
}

static inline void accumulate(const team us, const operands in, const window view,
                              const bool partial, const part out)
{
    for (uint base = in.begin; base < in.end; base += TEAM) {
        const uint entry = base + team_rank();
        const REAL factor = factor_of(in, entry);
        const range whole = named_row(in, entry);
        walk w = walk_begin(us, partial ? clip(in, false, view, whole) : whole, factor, true);
        while (walk_continues(&w)) {
            batch next;
            walk_batch(us, in, &w, true, &next);
#pragma unroll
            for (uint i = 0; i < BATCH; i++) {
                const uint column = next.columns[i];
                if (column != NONE) {
                    part_add(out, window_slot(view, column), column, batch_product(us, &next, i));
                }
                reconverge(us);
            }
        }
    }
}

__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void compute_bitmap(JOB_PARAMETERS)
{
    __local uint next_words[TEAMS];
    TEAM_BEGIN;
    const row_summary summary = summaries[summary_index(by_entry, row, in.begin)];
    window view = {team_space(us), team_space(us) + room.words, summary.first_word, 0};
    LOCAL uint *columns = view.ranks + room.words;
    uint c_start = c_starts[row];
    do {
        const part out = {(LOCAL REAL *)(columns + room.columns),
                          room.slots,
                          columns,
                          room.columns != 0,
                          c_values + c_start,
                          c_columns + c_start};
        const uint next =
            mark_part(us, in, summary, room.words, next_words + team_in_group(), &view);
        const uint count = window_rank(us, view);
        team_clear_sums(out.sums, out.keeps_columns ? count : 0U);
        team_sync(us);
        for (uint first = 0; first < count && !out.keeps_columns; first += out.slots) {
            expand_columns(view, out, first);
            team_sync(us);
            store_columns(out, c_start, first, min(out.slots, count - first));
            team_sync(us);
        }
        accumulate(us, in, view, summary.words > room.words, out);
        team_sync(us);
        store_sums(out, c_start, min(count, room.slots));
        c_start += count;
        view.first = next;
    } while (view.first != NONE);
}
