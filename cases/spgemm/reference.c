// The reference product: Gustavson's method, a row at a time, summed in long double.
#include "problem.h"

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

// One thread's view of the row in hand. Between rows `marks` and `sums` are all zero.
typedef struct workspace {
    uint64_t *marks;   // a bit for each column of C
    uint32_t *words;   // the words of `marks` that are not zero
    uint32_t *slots;   // for each column of C: its place in the row
    long double *sums; // for each place in the row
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

static void compute_row(const job *work, const workspace *space, uint32_t row)
{
    const host_csr *a = work->a;
    const host_csr *b = work->b;
    const host_csr *c = &work->result.c;
    uint32_t *terms = work->result.terms + c->starts[row];
    double *magnitudes = work->result.magnitudes + c->starts[row];

    list_columns(work, space, row);
    // Writing before reading spares each new page a second fault.
    for (uint32_t slot = 0; slot < c->starts[row + 1] - c->starts[row]; slot++) {
        terms[slot] = 0;
        magnitudes[slot] = 0;
    }
    for (uint32_t i = a->starts[row]; i < a->starts[row + 1]; i++) {
        const double left = a->values[i];
        const uint32_t end = b->starts[a->columns[i] + 1];
        for (uint32_t j = b->starts[a->columns[i]]; j < end; j++) {
            const double right = b->values[j];
            const uint32_t slot = space->slots[b->columns[j]];
            space->sums[slot] += (long double)left * (long double)right;
            terms[slot]++;
            if (isfinite(left) && isfinite(right)) {
                magnitudes[slot] += fabs(left * right);
            }
        }
    }
    for (uint32_t k = c->starts[row]; k < c->starts[row + 1]; k++) {
        c->values[k] = (double)space->sums[k - c->starts[row]];
        space->sums[k - c->starts[row]] = 0;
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
static uint64_t count_products(const char *name, const host_csr *a, const host_csr *b)
{
    uint64_t products = 0;
    uint64_t fewest_entries = 0;
    for (uint32_t row = 0; row < a->rows; row++) {
        uint32_t longest = 0;
        for (uint32_t i = a->starts[row]; i < a->starts[row + 1]; i++) {
            const uint32_t length = b->starts[a->columns[i] + 1] - b->starts[a->columns[i]];
            products += length;
            longest = length > longest ? length : longest;
        }
        fewest_entries += longest;
    }
    require_within_limit(name, fewest_entries);
    return products;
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
    result->c.values = hx_alloc(arena, count, 2 * sizeof(double) + 2 * sizeof(uint32_t));
    result->magnitudes = result->c.values + count;
    void *words = result->magnitudes + count;
    result->c.columns = words;
    result->terms = result->c.columns + count;
}

spgemm_reference spgemm_reference_product(hx_arena *arena, const char *name, const host_csr *a,
                                          const host_csr *b)
{
    hx_arena *scratch = hx_arena_new(arena);
    job work = {.name = name, .a = a, .b = b, .result.products = count_products(name, a, b)};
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
        work.spaces[t].sums = hx_alloc(scratch, longest, sizeof(long double));
    }
    for_each_row(&work, 0, c->rows, compute_row);
    hx_arena_free(scratch);
    return work.result;
}
