// Short rows: lists a chunk's products, sorts each row's by column, and sums neighbours.
//
// Example defines: REAL=float KEYS=8U PLACE_BITS=8 SUBGROUPS=1 RESIDENT=1

#include "rows.cl"
#include "sheaf.cl"

#include "keys.cl"
#include "place.cl"

// The products that a lane loads at once.
#define TERMS (KEYS % 8 == 0 ? 8U : 4U)

// Gaps in the entries keep the lanes in different banks where no two products share a column.
static inline uint with_gaps(const uint entry)
{
    return entry + entry / SUBGROUP_SIZE;
}

static inline REAL shuffle_real(const subgroup sg, const REAL value, const uint lane)
{
#ifdef F64
    return subgroup_shuffle_f64(sg, value, lane);
#else
    return subgroup_shuffle_f32(sg, value, lane);
#endif
}

// What earlier lanes hold of the first column that ends in this one. Each gives the sum of its keys
// after its last end.
static inline REAL carried_sum(const subgroup sg, const key_lane own, const uint ends, REAL rest)
{
    const uint lane = subgroup_lane();
    const uint fresh = subgroup_ballot(sg, ends != 0 || own.us.rank == 0);
    const uint depth = lane - highest_bit(fresh & lanes_through());
    const uint deepest = subgroup_max(sg, depth);
    uint step = 1;
#pragma unroll 1
    WHILE_TOGETHER (step <= deepest) {
        const REAL earlier = shuffle_real(sg, rest, lane - step);
        rest = step <= depth ? earlier + rest : rest;
        step *= 2;
    }
    return shuffle_real(sg, rest, lane - 1);
}

static inline LOCAL REAL *product_of(const stage staged, const uint key)
{
    return staged.products + (key & PLACE_MASK);
}

// A column's sum takes the place of its last product, and the keys of those take the place of the
// columns. Returns their number.
static inline __attribute__((always_inline)) uint
sum_columns(const subgroup sg, const stage staged, const key_lane own, const uint keys[KEYS])
{
    const uint ends = column_ends(sg, own, keys);
    const uint through = subgroup_scan(sg, popcount(ends));
    const uint first = through - popcount(ends);
    const uint held = clamp((int)(own.row.end - own.row.begin - own.us.rank * KEYS), 0, (int)KEYS);
    // A product that is alone in its column stays as it is.
    const uint summed = ~(ends & (ends << 1 | 1U)) & (held != 0 ? NONE >> (WORD_BITS - held) : 0U);
    subgroup_sync(sg);
    uint entry = first;
#pragma unroll
    for (uint i = 0; i < KEYS; i++) {
        if (ends >> i & 1U) {
            staged.columns[with_gaps(entry++)] = keys[i];
        }
    }
    REAL sum = 0;
#pragma unroll
    for (uint base = 0; base < KEYS; base += TERMS) {
        REAL terms[TERMS];
#pragma unroll
        for (uint i = 0; i < TERMS; i++) {
            terms[i] = *(summed >> (base + i) & 1U ? product_of(staged, keys[base + i])
                                                   : staged.products + CHUNK_PRODUCTS);
        }
#pragma unroll
        for (uint i = 0; i < TERMS; i++) {
            sum += terms[i];
            if ((ends & summed) >> (base + i) & 1U) {
                *product_of(staged, keys[base + i]) = sum;
                sum = 0;
            }
        }
    }
    const REAL carried = carried_sum(sg, own, ends, sum);
    if (ends != 0 && own.us.rank != 0) {
        *product_of(staged, staged.columns[with_gaps(first)]) += carried;
    }
    subgroup_sync(sg);
    return subgroup_shuffle(sg, through, SUBGROUP_SIZE - 1);
}

static inline void store_entries(const stage staged, const uint count, __global uint *c_columns,
                                 __global REAL *c_values)
{
#pragma unroll 4
    for (uint entry = subgroup_lane(); entry < count; entry += SUBGROUP_SIZE) {
        const uint key = staged.columns[with_gaps(entry)];
        c_columns[entry] = key >> PLACE_BITS;
        c_values[entry] = *product_of(staged, key);
    }
}

// It takes the rows with from `least` to `most` products, once their kind is masked with `mask`.
__kernel GROUP_SIZE_AND_COUNT(GROUP, RESIDENT) void compute_sort(SHORT_PARAMETERS, const uint mask,
                                                                 const uint least, const uint most)
{
    SUBGROUP_DECLARE(sg, GROUP);
    __local uint4 lasts[SUBGROUPS][KEYS / 4];
    __local uint shifts[SUBGROUPS][CHUNK_ENTRIES];
    __local REAL weights[SUBGROUPS][CHUNK_ENTRIES];
    __local uint columns[SUBGROUPS][CHUNK_PRODUCTS + KEYS];
    __local uint row_heads[SUBGROUPS][SUBGROUP_SIZE];
    __local REAL products[SUBGROUPS][CHUNK_PRODUCTS + 1]; // the last is 0
    const uint part = subgroup_index();
    const stage staged = {(LOCAL uint *)lasts[part], shifts[part],  weights[part],
                          row_heads[part],           columns[part], products[part]};
    const factors in = {a_columns, a_values, b_starts, b_columns, b_values};
    if (subgroup_lane() == 0) {
        staged.products[CHUNK_PRODUCTS] = 0;
    }

    span_cursor at = open_span(sg, rows, span, spans, span_sums, totals);
    WHILE_TOGETHER (at.first < at.end) {
        const uint row = at.first + subgroup_lane();
        const uint kind = row < at.end ? kinds[row] : 0U;
        const range entries = row_or_none(a_starts, row, at.end);
        const uint start =
            place_sheaf(sg, &at, rows, span_sums != 0, lays_out, counts, c_starts).begin;
        sheaf todo = sheaf_of(sg, entries, kind & ~KIND_MERGES,
                              (kind & mask) >= least && (kind & mask) <= most);
        WHILE_TOGETHER (todo.waiting != 0) {
            const chunk cut = cut_chunk(sg, &todo);
            const key_lane own = form_crews(sg, staged, todo, cut);
            uint keys[KEYS];
            sort_chunk(sg, in, staged, cut, own, keys);
            const uint count = sum_columns(sg, staged, own, keys);
            const uint first = subgroup_shuffle(sg, start, lowest_bit(cut.rows));
            store_entries(staged, count, c_columns + first, c_values + first);
        }
    }
}
