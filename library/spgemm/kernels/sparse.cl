// Long rows whose window is mostly empty: a bitmap that holds only the words which have a column.
// An upper bitmap, with a bit for each word of the window, gives those words their places.
//
// A row that local memory does not hold is done in parts.
//
// Example defines: REAL=float TEAM=64 TEAMS=1 RESIDENT=1

#include "team.cl"

#include "add.cl"
#include "walk.cl"
#include "window.cl"

typedef struct sparse_part {
    window span; // only its first word, and their number
    window upper;
    window lower;
    uint reach; // the words that the next part tries to cover
} sparse_part;

static inline sparse_part first_part(const team us, const row_summary summary, const team_room room)
{
    LOCAL uint *upper = team_space(us);
    LOCAL uint *lower = upper + 2 * room.words;
    const sparse_part part = {{0, 0, summary.first_word, 0},
                              {upper, upper + room.words, 0, 0},
                              {lower, lower + room.slots, 0, 0},
                              room.words * WORD_BITS};
    return part;
}

static inline void shorten(sparse_part *part, const uint upper_words)
{
    part->upper.words = upper_words;
    part->span.words = upper_words * WORD_BITS;
}

// Returns the first word of the next part, or NONE.
static inline uint mark_part(const team us, const operands in, const row_summary summary,
                             const team_room room, LOCAL uint *next_word, sparse_part *part)
{
    part->span.words = min(part->reach, summary.first_word + summary.words - part->span.first);
    part->upper.words = (part->span.words + WORD_BITS - 1) / WORD_BITS;
    if (team_rank() == 0) {
        *next_word = NONE;
    }
    mark_words(us, in, part->span, part->span.words < summary.words, next_word, MARK_UPPER,
               part->upper, part->upper);
    part->lower.words = window_rank(us, part->upper);
    team_sync(us);
    if (part->lower.words > room.slots) {
        shorten(part, count_through(part->upper.ranks, part->upper.words, room.slots) - 1);
        part->lower.words = part->upper.ranks[part->upper.words];
    }
    mark_words(us, in, part->span, part->span.words < summary.words, next_word, MARK_LOWER,
               part->upper, part->lower);
    return *next_word;
}

static inline void go_on(const team us, sparse_part *part, const team_room room, const uint next)
{
    part->reach = min(2 * part->span.words, room.words * WORD_BITS);
    part->span.first = next;
    team_sync(us);
}

__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void count_sparse(JOB_PARAMETERS)
{
    __local uint next_words[TEAMS];
    TEAM_BEGIN;
    const row_summary summary = summaries[summary_index(by_entry, row, in.begin)];
    sparse_part part = first_part(us, summary, room);
    uint count = 0;
    do {
        const uint next = mark_part(us, in, summary, room, next_words + team_in_group(), &part);
        count += window_count(us, part.lower);
        go_on(us, &part, room, next);
    } while (part.span.first != NONE);
    if (team_rank() == 0) {
        c_starts[row] = count;
    }
}

// The entries of C in one part. The first `slots` are made in local memory, and the rest in C
// itself.
typedef struct part_entries {
    LOCAL uint *columns;
    LOCAL REAL *sums;
    uint slots;
    __global uint *c_columns;
    __global REAL *c_values;
} part_entries;

static inline void add_product(const part_entries out, const uint slot, const uint column,
                               const REAL product)
{
    if (slot < out.slots) {
        out.columns[slot] = column;
        local_add(out.sums + slot, product);
    } else {
        out.c_columns[slot] = column;
        global_add(out.c_values + slot, product);
    }
}

static inline void accumulate(const team us, const operands in, const sparse_part part,
                              const bool partial, const part_entries out)
{
    for (uint base = in.begin; base < in.end; base += TEAM) {
        const uint entry = base + team_rank();
        const REAL factor = factor_of(in, entry);
        const range whole = named_row(in, entry);
        walk w = walk_begin(us, partial ? clip(in, false, part.span, whole) : whole, factor, true);
        while (walk_continues(&w)) {
            batch next;
            walk_batch(us, in, &w, true, &next);
#pragma unroll
            for (uint i = 0; i < BATCH; i++) {
                const uint column = next.columns[i];
                if (column != NONE) {
                    const uint slot = sparse_slot(part.upper, part.lower, part.span.first, column);
                    add_product(out, slot, column, batch_product(us, &next, i));
                }
                reconverge(us);
            }
        }
    }
}

__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void compute_sparse(JOB_PARAMETERS)
{
    __local uint next_words[TEAMS];
    TEAM_BEGIN;
    const row_summary summary = summaries[summary_index(by_entry, row, in.begin)];
    sparse_part part = first_part(us, summary, room);
    LOCAL uint *columns = part.lower.ranks + room.slots;
    part_entries out = {columns, (LOCAL REAL *)(columns + room.columns), room.columns,
                        c_columns + c_starts[row], c_values + c_starts[row]};
    do {
        const uint next = mark_part(us, in, summary, room, next_words + team_in_group(), &part);
        const uint count = window_rank(us, part.lower);
        team_clear_sums(out.sums, min(count, out.slots));
        for (uint slot = out.slots + team_rank(); slot < count; slot += TEAM) {
            out.c_values[slot] = 0;
        }
        team_sync(us);
        accumulate(us, in, part, part.span.words < summary.words, out);
        team_sync(us);
#pragma unroll 1
        for (uint slot = team_rank(); slot < min(count, out.slots); slot += TEAM) {
            out.c_columns[slot] = out.columns[slot];
            out.c_values[slot] = out.sums[slot];
        }
        out.c_columns += count;
        out.c_values += count;
        go_on(us, &part, room, next);
    } while (part.span.first != NONE);
}
