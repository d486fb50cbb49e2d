// Runs of rows with one pattern, as finite elements and SLAM give: multiplied as dense blocks.
//
// A run's columns are found once. Consecutive rows of B with one pattern make a step, in which each
// work item sums one column's products in registers. A step's columns differ, so no sum is atomic.
//
// Example defines: REAL=float TEAM=64 TEAMS=1 RESIDENT=1

#include "team.cl"

#include "walk.cl"
#include "window.cl"

typedef struct run_block {
    LOCAL uint2 *steps; // at a step's first entry: its start in B, and its depth << 16 | length
    LOCAL uint *columns;
    LOCAL REAL *sums; // row after row, as in C
    uint rows;
    uint width;
    bool listed; // `columns` is filled beforehand, and searched in place of the window
} run_block;

static inline void plan_steps(const operands in, LOCAL uint2 *steps)
{
    for (uint entry = in.begin + team_rank(); entry < in.end; entry += TEAM) {
        const range named = named_row(in, entry);
        if (!repeats_previous(in, entry)) {
            uint depth = 1;
            while (entry + depth < in.end && repeats_previous(in, entry + depth)) {
                depth++;
            }
            steps[entry - in.begin] =
                make_uint2(named.begin, depth << 16 | (named.end - named.begin));
        }
    }
}

// The columns of a step that a work item sums at once, so that they share its loads from A, and the
// rows of B that it loads at once.
#define COLUMNS 3
#define LAYERS 3

typedef struct run_step {
    uint entry;  // its first, in the run's first row of A
    uint begin;  // its first entry of B
    uint length; // of each row of B
    uint depth;  // rows of B
} run_step;

// `most_rows` is a constant here and below, so that the sums stay in registers.
static inline void add_layers(const operands in, const run_step at, const uint offset,
                              const uint first, const uint rows, const uint most_rows,
                              REAL sums[RUN_ROWS][COLUMNS])
{
    REAL values[LAYERS][COLUMNS];
#pragma unroll
    for (uint layer = 0; layer < LAYERS; layer++) {
        __global const REAL *from = in.b_values + (at.begin + (first + layer) * at.length + offset);
#pragma unroll
        for (uint i = 0; i < COLUMNS; i++) {
            const bool inside = first + layer < at.depth && offset + i * TEAM < at.length;
            values[layer][i] = inside ? from[i * TEAM] : (REAL)0;
        }
    }
#pragma unroll
    for (uint row = 0; row < most_rows; row++) {
        __global const REAL *factors =
            in.a_values + (at.entry + first + min(row, rows - 1) * (in.end - in.begin));
#pragma unroll
        for (uint layer = 0; layer < LAYERS; layer++) {
            const REAL factor = first + layer < at.depth ? factors[layer] : (REAL)0;
#pragma unroll
            for (uint i = 0; i < COLUMNS; i++) {
                sums[row][i] += factor * values[layer][i];
            }
        }
    }
}

static inline void add_columns(const operands in, const window view, const run_block out,
                               const run_step at, const uint offset, const uint most_rows)
{
    uint columns[COLUMNS];
    REAL sums[RUN_ROWS][COLUMNS] = {{0}};
#pragma unroll
    for (uint i = 0; i < COLUMNS; i++) {
        const bool inside = offset + i * TEAM < at.length;
        columns[i] = inside ? (in.b_columns + (at.begin + offset))[i * TEAM] : NONE;
    }
#pragma unroll 1
    for (uint first = 0; first < at.depth; first += LAYERS) {
        add_layers(in, at, offset, first, out.rows, most_rows, sums);
    }
    uint slots[COLUMNS] = {0};
    for (uint left = out.listed ? out.width : 0U; left > 1; left -= left / 2) {
#pragma unroll
        for (uint i = 0; i < COLUMNS; i++) {
            slots[i] += out.columns[slots[i] + left / 2] <= columns[i] ? left / 2 : 0U;
        }
    }
#pragma unroll
    for (uint i = 0; i < COLUMNS; i++) {
        if (columns[i] == NONE) {
            break;
        }
        const uint slot = out.listed ? slots[i] : window_slot(view, columns[i]);
        if (!out.listed) {
            out.columns[slot] = columns[i];
        }
        // All loads come first, since the compiler cannot know that the rows do not overlap.
#pragma unroll
        for (uint row = 0; row < most_rows; row++) {
            sums[row][i] += row < out.rows ? out.sums[row * out.width + slot] : (REAL)0;
        }
#pragma unroll
        for (uint row = 0; row < most_rows; row++) {
            if (row < out.rows) {
                out.sums[row * out.width + slot] = sums[row][i];
            }
        }
    }
}

static inline void add_steps(const team us, const operands in, const window view,
                             const run_block out)
{
    for (uint entry = in.begin; entry < in.end;) {
        const uint2 planned = out.steps[entry - in.begin];
        const run_step at = {entry, planned.x, planned.y & 0xffffU, planned.y >> 16};
        for (uint offset = team_rank(); offset < at.length; offset += COLUMNS * TEAM) {
            if (out.rows <= RUN_ROWS / 2) {
                add_columns(in, view, out, at, offset, RUN_ROWS / 2);
            } else {
                add_columns(in, view, out, at, offset, RUN_ROWS);
            }
        }
        entry += at.depth;
        team_sync(us);
    }
}

static inline void store_run(const run_block out, __global uint *c_columns, __global REAL *c_values)
{
    for (uint slot = team_rank(); slot < out.width; slot += TEAM) {
        const uint column = out.columns[slot];
        for (uint at = slot; at < out.rows * out.width; at += out.width) {
            c_columns[at] = column;
            c_values[at] = out.sums[at];
        }
    }
}

__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void compute_runs(JOB_PARAMETERS)
{
    TEAM_BEGIN;
    const row_summary summary = summaries[summary_index(by_entry, row, in.begin)];
    const window view = {team_space(us), team_space(us) + room.words, summary.first_word,
                         summary.words};
    const uint start = c_starts[row];
    run_block out;
    out.steps = (LOCAL uint2 *)(view.ranks + room.words);
    out.columns = (LOCAL uint *)(out.steps + RUN_LENGTH);
    out.sums = (LOCAL REAL *)(out.columns + room.columns);
    out.rows = run_size(runs[row]);
    out.width = c_starts[row + 1] - start;
    out.listed = false;

    plan_steps(in, out.steps);
    team_clear_sums(out.sums, out.rows * out.width);
    window_mark(us, in, view, false, 0);
    window_rank(us, view);
    team_sync(us);
    add_steps(us, in, view, out);
    store_run(out, c_columns + start, c_values + start);
}

// Each work item lists the columns of a stretch of words.
static inline void list_columns(const team us, const window view, LOCAL uint *columns)
{
    // An odd stride keeps the lanes in different banks.
    const uint each = (view.words + TEAM - 1) / TEAM | 1U;
    const uint begin = min(view.words, team_rank() * each);
    const uint end = min(view.words, begin + each);
    uint count = 0;
    for (uint word = begin; word < end; word++) {
        count += popcount(view.bits[word]);
    }
    uint total;
    uint slot = team_scan(us, count, &total);
    uint word = begin;
    uint bits = 0;
    while (count > 0) {
        bits = bits != 0 ? bits : view.bits[word++];
        if (bits != 0) {
            columns[slot++] = (view.first + word - 1) * WORD_BITS + lowest_bit(bits);
            bits &= bits - 1;
            count--;
        }
    }
    team_sync(us);
}

// A wide window beside the sums would leave room for few teams. So here it only lists the columns,
// and then the sums take its place.
__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void compute_wide_runs(JOB_PARAMETERS)
{
    TEAM_BEGIN;
    const row_summary summary = summaries[summary_index(by_entry, row, in.begin)];
    const uint start = c_starts[row];
    run_block out;
    out.steps = (LOCAL uint2 *)team_space(us);
    out.columns = (LOCAL uint *)(out.steps + RUN_LENGTH);
    const window view = {out.columns + room.columns, 0, summary.first_word, summary.words};
    out.sums = (LOCAL REAL *)view.bits;
    out.rows = run_size(runs[row]);
    out.width = c_starts[row + 1] - start;
    out.listed = true;

    plan_steps(in, out.steps);
    window_mark(us, in, view, false, 0);
    list_columns(us, view, out.columns);
    team_clear_sums(out.sums, out.rows * out.width);
    team_sync(us);
    add_steps(us, in, view, out);
    store_run(out, c_columns + start, c_values + start);
}
