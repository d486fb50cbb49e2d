// Runs of rows with one pattern, as finite elements and SLAM give: multiplied as dense blocks.
//
// A run's columns are found once. Up to ROWS consecutive rows of B with one pattern make a step, in
// which each work item sums one column's products in registers. A step's columns differ, so no sum
// is atomic. A run has up to ROWS rows, and if WIDE, its bitmap has an upper one: see sparse.cl.
//
// Example defines: REAL=float TEAM=64 TEAMS=1 RESIDENT=1 ROWS=3 WIDE=1

#include "team.cl"

#include "walk.cl"
#include "window.cl"

// The steps that are loaded ahead of the one that is summed.
#ifdef HX_SUBGROUPS
#define AHEAD 2U
#else
#define AHEAD 1U
#endif
#define PAIRS ((ROWS + 1) / 2)

// Two values that one instruction loads.
typedef struct __attribute__((aligned(2 * sizeof(REAL)))) pair {
    REAL values[2];
} pair;

typedef struct run_block {
    LOCAL pair *weights; // for each entry of A: its value in each row
    LOCAL uint2 *steps;  // at a step's first entry: its start in B, and its depth << 16 | length
    LOCAL uint *columns;
    LOCAL REAL *sums; // row after row, as in C
    uint rows;
    uint width;
    uint first_word;
    window upper;
    window lower;
} run_block;

static inline void plan_steps(const operands in, const run_block out)
{
    const uint length = in.end - in.begin;
    for (uint i = team_rank(); i < length; i += TEAM) {
        const uint entry = in.begin + i;
        const range named = named_row(in, entry);
        uint depth = 1;
#pragma unroll
        for (uint layer = 1; layer < ROWS; layer++) {
            const bool repeats = entry + layer < in.end && repeats_previous(in, entry + layer);
            depth += repeats && depth == layer ? 1U : 0U;
        }
        out.steps[i] = make_uint2(named.begin, depth << 16 | (named.end - named.begin));
#pragma unroll
        for (uint row = 0; row < 2 * PAIRS; row++) {
            out.weights[i * PAIRS + row / 2].values[row % 2] =
                row < out.rows && row < ROWS ? in.a_values[entry + row * length] : (REAL)0;
        }
    }
}

// One column of a step.
typedef struct strand {
    uint column; // or NONE
    REAL values[ROWS];
} strand;

static inline strand load_strand(const operands in, const uint2 step, const uint offset)
{
    const uint length = step.y & 0xffffU;
    const uint depth = offset < length ? step.y >> 16 : 0U;
    strand loaded;
    loaded.column = offset < length ? in.b_columns[step.x + offset] : NONE;
#pragma unroll
    for (uint layer = 0; layer < ROWS; layer++) {
        loaded.values[layer] =
            layer < depth ? in.b_values[step.x + offset + layer * length] : (REAL)0;
    }
    return loaded;
}

static inline void add_strand(const run_block out, const uint first, const uint depth,
                              const strand given)
{
    const uint slot = WIDE ? sparse_slot(out.upper, out.lower, out.first_word, given.column)
                           : window_slot(out.lower, given.column);
    REAL sums[ROWS];
#pragma unroll
    for (uint row = 0; row < ROWS; row++) {
        sums[row] = row < out.rows ? out.sums[row * out.width + slot] : (REAL)0;
    }
#pragma unroll
    for (uint layer = 0; layer < ROWS; layer++) {
        if (layer == 0 || layer < depth) {
#pragma unroll
            for (uint row = 0; row < ROWS; row += 2) {
                const pair two = out.weights[(first + layer) * PAIRS + row / 2];
                sums[row] += two.values[0] * given.values[layer];
                if (row + 1 < ROWS) {
                    sums[(row + 1) % ROWS] += two.values[1] * given.values[layer];
                }
            }
        }
    }
    out.columns[slot] = given.column;
#pragma unroll
    for (uint row = 0; row < ROWS; row++) {
        if (row < out.rows) {
            out.sums[row * out.width + slot] = sums[row];
        }
    }
}

static inline uint2 step_at(const run_block out, const uint first, const uint length)
{
    return first < length ? out.steps[first] : make_uint2(0, 0);
}

// Each turn loads a later turn's column before it adds its own.
static inline void add_steps(const team us, const operands in, const run_block out)
{
    const uint length = in.end - in.begin;
    uint firsts[AHEAD + 1] = {0};
    uint2 steps[AHEAD + 1];
    strand strands[AHEAD + 1];
#pragma unroll
    for (uint i = 0; i < AHEAD; i++) {
        steps[i] = step_at(out, firsts[i], length);
        strands[i] = load_strand(in, steps[i], team_rank());
        firsts[i + 1] = firsts[i] + (steps[i].y >> 16);
    }
    do {
#pragma unroll
        for (uint turn = 0; turn <= AHEAD; turn++) {
            const uint later = (turn + AHEAD) % (AHEAD + 1);
            const uint before = (turn + AHEAD - 1) % (AHEAD + 1);
            firsts[later] = firsts[before] + (steps[before].y >> 16);
            steps[later] = step_at(out, firsts[later], length);
            strands[later] = load_strand(in, steps[later], team_rank());
            const uint depth = steps[turn].y >> 16;
            if (strands[turn].column != NONE) {
                add_strand(out, firsts[turn], depth, strands[turn]);
            }
#pragma unroll 1
            for (uint offset = team_rank() + TEAM; offset < (steps[turn].y & 0xffffU);
                 offset += TEAM) {
                add_strand(out, firsts[turn], depth, load_strand(in, steps[turn], offset));
            }
            team_sync(us);
        }
    } while (firsts[0] < length);
}

static inline void store_run(const run_block out, __global uint *c_columns, __global REAL *c_values)
{
    for (uint slot = team_rank(); slot < out.width; slot += TEAM) {
        const uint column = out.columns[slot];
#pragma unroll
        for (uint row = 0; row < ROWS; row++) {
            if (row < out.rows) {
                c_columns[row * out.width + slot] = column;
                c_values[row * out.width + slot] = out.sums[row * out.width + slot];
            }
        }
    }
}

__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void compute_runs(JOB_PARAMETERS)
{
    TEAM_BEGIN;
    const row_summary summary = summaries[summary_index(by_entry, row, in.begin)];
    const window span = {0, 0, summary.first_word, summary.words};
    const uint start = c_starts[row];
    const uint length = (in.end - in.begin + 1) / 2 * 2;
    const uint upper_words = WIDE ? room.words : 0U;
    const uint lower_words = WIDE ? room.columns : room.words;
    LOCAL uint *upper = team_space(us);
    LOCAL uint *lower = upper + 2 * upper_words;
    run_block out = {0,
                     0,
                     lower + 2 * lower_words,
                     0,
                     run_size(runs[row]),
                     c_starts[row + 1] - start,
                     span.first,
                     {upper, upper + upper_words, 0, (span.words - 1) / WORD_BITS + 1},
                     {lower, lower + lower_words, WIDE ? 0U : span.first, span.words}};
    out.sums = (LOCAL REAL *)(out.columns + room.columns);
    out.steps = (LOCAL uint2 *)(out.sums + room.slots);
    out.weights = (LOCAL pair *)(out.steps + length);

    plan_steps(in, out);
    team_clear_sums(out.sums, out.rows * out.width);
#if WIDE
    mark_words(us, in, span, false, 0, MARK_UPPER, out.upper, out.upper);
    out.lower.words = window_rank(us, out.upper);
    team_sync(us);
#endif
    mark_words(us, in, span, false, 0, WIDE ? MARK_LOWER : MARK_ALL, out.upper, out.lower);
    window_rank(us, out.lower);
    team_sync(us);
    add_steps(us, in, out);
    store_run(out, c_columns + start, c_values + start);
}
