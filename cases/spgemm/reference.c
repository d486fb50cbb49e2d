// The reference product: Gustavson's method, a row at a time. Sums are made in two doubles, and
// again exactly where those may not be enough.
#include "problem.h"

#include "shared/exact.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    ROWS_A_TURN = 32,               // what a thread takes at a time
    PRODUCTS_FOR_THREADS = 1 << 16, // fewer are not worth starting threads for
    COUNTING_STAGES = 64,
    FEWEST_ROWS_A_STAGE = 8192,
};

// Below this, a product's own rounding error may not be a double.
#define LEAST_SAFE_PRODUCT 0x1p-960

typedef struct tally {
    double high;
    double low;       // the sum of the rounding errors in `high`
    double errors;    // and of their magnitudes
    double magnitude; // of the products of finite factors
    uint32_t terms;
    uint32_t end; // in the list of terms, if the sum must be made again
} tally;

// A product, by the entries of A and B.
typedef struct term {
    uint32_t i;
    uint32_t j;
} term;

// One thread's view of the row in hand. Between rows `marks` is all zero.
typedef struct workspace {
    uint64_t *marks; // a bit for each column of C
    uint32_t *words; // the words of `marks` that are not zero
    uint32_t *slots; // for each column of C: its place in the row
    tally *tallies;  // for each place in the row
    term *terms;     // for each product of the row
} workspace;

typedef struct job {
    const char *name;
    const host_csr *a;
    const host_csr *b;
    spgemm_reference result;
    size_t threads;
    workspace *spaces; // one a thread
} job;

// Marks the columns of a row of C, and returns the length of `words`.
static uint32_t mark_row(const job *work, const workspace *space, uint32_t row)
{
    const host_csr *a = work->a;
    const host_csr *b = work->b;
    uint32_t words = 0;
    for (uint32_t i = a->starts[row]; i < a->starts[row + 1]; i++) {
        const uint32_t end = b->starts[a->columns[i] + 1];
        for (uint32_t j = b->starts[a->columns[i]]; j < end; j++) {
            const uint32_t col = b->columns[j];
            if (space->marks[col / 64] == 0) {
                space->words[words++] = col / 64;
            }
            space->marks[col / 64] |= UINT64_C(1) << (col % 64);
        }
    }
    return words;
}

// Leaves the row's length where its end will stand.
static void count_row(const job *work, const workspace *space, uint32_t row)
{
    const uint32_t words = mark_row(work, space, row);
    uint32_t length = 0;
    for (uint32_t w = 0; w < words; w++) {
        length += (uint32_t)__builtin_popcountll(space->marks[space->words[w]]);
        space->marks[space->words[w]] = 0;
    }
    work->result.c.starts[row + 1] = length;
}

static int ascending(const void *left, const void *right)
{
    const uint32_t x = *(const uint32_t *)left;
    const uint32_t y = *(const uint32_t *)right;
    return (x > y) - (x < y);
}

static void list_columns(const job *work, const workspace *space, uint32_t row)
{
    const uint32_t words = mark_row(work, space, row);
    qsort(space->words, words, sizeof *space->words, ascending);
    uint32_t *columns = work->result.c.columns + work->result.c.starts[row];
    uint32_t slot = 0;
    for (uint32_t w = 0; w < words; w++) {
        const uint32_t word = space->words[w];
        for (uint64_t bits = space->marks[word]; bits; bits &= bits - 1) {
            const uint32_t col = word * 64 + (uint32_t)__builtin_ctzll(bits);
            space->slots[col] = slot;
            columns[slot++] = col;
        }
        space->marks[word] = 0;
    }
}

static inline void add_product(tally *sum, double left, double right)
{
    const double product = left * right;
    const double high = sum->high + product;
    const double taken = high - sum->high;
    const double of_sum = (sum->high - (high - taken)) + (product - taken);
    const double of_product = fma(left, right, -product);
    const bool underflows = fabs(product) < LEAST_SAFE_PRODUCT && left != 0 && right != 0;
    sum->high = high;
    sum->low += of_sum + of_product;
    sum->errors += underflows ? (double)INFINITY : fabs(of_sum) + fabs(of_product);
    sum->magnitude += isfinite(left) && isfinite(right) ? fabs(product) : 0;
    sum->terms++;
}

// Whether the roundings in `low` are within 2^-62 of the sum.
static bool is_certain(const tally *sum)
{
    const double value = fabs(sum->high + sum->low);
    return isfinite(value) && 0x1p10 * sum->terms * sum->errors <= value;
}

static long double exact_sum(const term *terms, uint32_t count, const double *a, const double *b)
{
    shared_exact sum = {0};
    double not_finite = 0;
    for (const term *each = terms; each < terms + count; each++) {
        if (isfinite(a[each->i]) && isfinite(b[each->j])) {
            shared_exact_add_product(&sum, a[each->i], b[each->j]);
        } else {
            not_finite += a[each->i] * b[each->j];
        }
    }
    return isfinite(not_finite) ? shared_exact_value(&sum) : (long double)not_finite;
}

// Lists the terms of each sum of the row that is not certain.
static void list_terms(const job *work, const workspace *space, uint32_t row, uint32_t length)
{
    const host_csr *a = work->a;
    const host_csr *b = work->b;
    uint32_t listed = 0;
    for (tally *sum = space->tallies; sum < space->tallies + length; sum++) {
        sum->end = listed;
        listed += is_certain(sum) ? 0 : sum->terms;
    }
    for (uint32_t i = a->starts[row]; listed > 0 && i < a->starts[row + 1]; i++) {
        for (uint32_t j = b->starts[a->columns[i]]; j < b->starts[a->columns[i] + 1]; j++) {
            tally *sum = &space->tallies[space->slots[b->columns[j]]];
            if (!is_certain(sum)) {
                space->terms[sum->end++] = (term){i, j};
            }
        }
    }
}

// Fills the row's tallies and `exact` for these values of A and B.
static void sum_row(const job *work, const workspace *space, uint32_t row, const double *a_values,
                    const double *b_values)
{
    const host_csr *a = work->a;
    const host_csr *b = work->b;
    const uint32_t first = work->result.c.starts[row];
    const uint32_t length = work->result.c.starts[row + 1] - first;
    for (uint32_t slot = 0; slot < length; slot++) {
        space->tallies[slot] = (tally){0};
    }
    for (uint32_t i = a->starts[row]; i < a->starts[row + 1]; i++) {
        const uint32_t end = b->starts[a->columns[i] + 1];
        for (uint32_t j = b->starts[a->columns[i]]; j < end; j++) {
            add_product(&space->tallies[space->slots[b->columns[j]]], a_values[i], b_values[j]);
        }
    }
    list_terms(work, space, row, length);
    for (uint32_t slot = 0; slot < length; slot++) {
        const tally *sum = &space->tallies[slot];
        work->result.exact[first + slot] =
            is_certain(sum)
                ? (long double)sum->high + (long double)sum->low
                : exact_sum(space->terms + sum->end - sum->terms, sum->terms, a_values, b_values);
    }
}

static void compute_row(const job *work, const workspace *space, uint32_t row)
{
    const spgemm_reference *result = &work->result;
    list_columns(work, space, row);
    sum_row(work, space, row, work->a->values, work->b->values);
    const tally *sum = space->tallies;
    for (uint32_t k = result->c.starts[row]; k < result->c.starts[row + 1]; k++, sum++) {
        result->c.values[k] = (double)result->exact[k];
        result->magnitudes[k] = sum->magnitude;
        result->terms[k] = sum->terms;
    }
    if (work->a->unrounded) {
        sum_row(work, space, row, work->a->unrounded, work->b->unrounded);
    }
}

static void for_each_row(const job *work, uint32_t first, uint32_t end,
                         void (*visit)(const job *, const workspace *, uint32_t))
{
    atomic_size_t spaces_taken = 0;
#pragma omp parallel num_threads((int)work->threads)
    {
        const workspace *space = &work->spaces[spaces_taken++];
#pragma omp for schedule(dynamic, ROWS_A_TURN)
        for (uint32_t row = first; row < end; row++) {
            visit(work, space, row);
        }
    }
}

static void require_within_limit(const char *name, uint64_t entries)
{
    if (entries > SPGEMM_MAX_INDEX) {
        hx_reject("%s: the product has at least %" PRIu64
                  " entries, and the limit is %u (2^31 - 1)",
                  name, entries, SPGEMM_MAX_INDEX);
    }
}

// A row of C is no shorter than any row of B that goes into it, which refuses the largest
// products without forming them.
static void count_products(job *work)
{
    const host_csr *a = work->a;
    const host_csr *b = work->b;
    uint64_t fewest_entries = 0;
    for (uint32_t row = 0; row < a->rows; row++) {
        uint32_t products = 0;
        uint32_t longest = 0;
        for (uint32_t i = a->starts[row]; i < a->starts[row + 1]; i++) {
            const uint32_t length = b->starts[a->columns[i] + 1] - b->starts[a->columns[i]];
            products += length;
            longest = length > longest ? length : longest;
        }
        fewest_entries += longest;
        work->result.products += products;
        if (products > work->result.most_products) {
            work->result.most_products = products;
        }
    }
    require_within_limit(work->name, fewest_entries);
}

// Sets C's starts and size, and returns its longest row. Counting in stages refuses a product far
// past the limit without going through all of it.
static uint32_t count_entries(job *work)
{
    host_csr *c = &work->result.c;
    const uint32_t stage = c->rows / COUNTING_STAGES + FEWEST_ROWS_A_STAGE;
    uint64_t entries = 0;
    uint32_t longest = 0;
    for (uint32_t first = 0; first < c->rows; first += stage) {
        const uint32_t end = c->rows - first < stage ? c->rows : first + stage;
        for_each_row(work, first, end, count_row);
        for (uint32_t row = first; row < end; row++) {
            longest = c->starts[row + 1] > longest ? c->starts[row + 1] : longest;
            entries += c->starts[row + 1];
            c->starts[row + 1] = (uint32_t)entries;
        }
        require_within_limit(work->name, entries);
    }
    c->nnz = (uint32_t)entries;
    return longest;
}

// In one piece, so that a host without the memory for all of it skips the point.
static void allocate_entries(hx_arena *arena, spgemm_reference *result)
{
    const size_t count = result->c.nnz;
    result->exact =
        hx_alloc(arena, count, sizeof(long double) + 2 * sizeof(double) + 2 * sizeof(uint32_t));
    void *doubles = result->exact + count;
    result->c.values = doubles;
    result->magnitudes = result->c.values + count;
    void *words = result->magnitudes + count;
    result->c.columns = words;
    result->terms = result->c.columns + count;
}

spgemm_reference spgemm_reference_product(hx_arena *arena, const char *name, const host_csr *a,
                                          const host_csr *b)
{
    hx_arena *scratch = hx_arena_new(arena);
    job work = {.name = name, .a = a, .b = b};
    count_products(&work);
    work.threads = work.result.products < PRODUCTS_FOR_THREADS ? 1 : hx_host_threads();
    work.spaces = hx_alloc(scratch, work.threads, sizeof *work.spaces);
    for (size_t t = 0; t < work.threads; t++) {
        work.spaces[t].marks = hx_alloc(scratch, b->cols / 64 + 1, sizeof(uint64_t));
        work.spaces[t].words = hx_alloc(scratch, b->cols / 64 + 1, sizeof(uint32_t));
    }

    host_csr *c = &work.result.c;
    c->rows = a->rows;
    c->cols = b->cols;
    c->starts = hx_alloc(arena, (size_t)c->rows + 1, sizeof *c->starts);
    const uint32_t longest = count_entries(&work);

    allocate_entries(arena, &work.result);
    for (size_t t = 0; t < work.threads; t++) {
        work.spaces[t].slots = hx_alloc(scratch, c->cols, sizeof(uint32_t));
        work.spaces[t].tallies = hx_alloc(scratch, longest, sizeof(tally));
        work.spaces[t].terms = hx_alloc(scratch, work.result.most_products, sizeof(term));
    }
    for_each_row(&work, 0, c->rows, compute_row);
    hx_arena_free(scratch);
    return work.result;
}
