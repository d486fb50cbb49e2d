// Writes the inputs that every method is tested on.
#include "inputs.h"

#include "spgemm/formats/market.h"

#include <inttypes.h>
#include <math.h>

#define BANNER "%%MatrixMarket matrix coordinate real general\n"

static entry_list new_list(uint32_t rows, uint32_t cols)
{
    return (entry_list){.arena = test_arena(), .rows = rows, .cols = cols};
}

static double random_value(uint64_t seed, uint64_t index)
{
    return (double)(float)(4 * hx_random_unit(hx_random(seed, 0), index) - 2);
}

static void add_random_row(entry_list *list, uint64_t seed, uint32_t row, uint32_t length)
{
    for (uint32_t i = 0; i < length; i++) {
        spgemm_entries_add(list, row, hx_random_below(seed, list->count + 1, list->cols), 0);
    }
}

// Gives each distinct entry a random value.
static host_csr finish(entry_list *list, uint64_t seed)
{
    const host_csr matrix = spgemm_csr_from_entries(test_arena(), list);
    for (uint32_t k = 0; k < matrix.nnz; k++) {
        matrix.values[k] = random_value(seed, k);
    }
    return matrix;
}

host_csr spgemm_random_matrix(uint64_t seed, uint32_t rows, uint32_t cols, uint32_t per_row)
{
    entry_list list = new_list(rows, cols);
    for (uint32_t row = 0; row < rows; row++) {
        add_random_row(&list, seed, row, per_row);
    }
    return finish(&list, seed);
}

// A third of the rows are empty, and the others' lengths are spread evenly on a log scale.
static host_csr skewed_matrix(uint64_t seed, uint32_t rows, uint32_t cols)
{
    entry_list list = new_list(rows, cols);
    for (uint32_t row = 0; row < rows; row++) {
        const double exponent = 1.5 * hx_random_unit(hx_random(seed, 1), row) - 0.5;
        add_random_row(&list, seed, row, (uint32_t)pow(2.0 * cols, exponent));
    }
    return finish(&list, seed);
}

// The diagonal, and a full first row or first column or both.
static host_csr arrow(uint32_t order, bool dense_row, bool dense_column)
{
    entry_list list = new_list(order, order);
    for (uint32_t i = 0; i < order; i++) {
        spgemm_entries_add(&list, i, i, 0);
        spgemm_entries_add(&list, dense_row ? 0 : i, i, 0);
        spgemm_entries_add(&list, i, dense_column ? 0 : i, 0);
    }
    return finish(&list, order);
}

const char *spgemm_matrix_file(const char *name, const host_csr *matrix)
{
    const char *path = test_path(hx_format(test_arena(), "%s.mtx", name));
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    spgemm_market_write(file, matrix, true);
    assert_int_equal(fclose(file), 0);
    return path;
}

static void add_files(test_inputs *inputs, const char *a, const char *b)
{
    inputs->arguments = hx_format(test_arena(), "%s --input '%s' --input '%s'",
                                  inputs->count ? inputs->arguments : "--set op=ab", a, b);
    inputs->count++;
}

static void add_product(test_inputs *inputs, const char *name, host_csr a, host_csr b)
{
    add_files(inputs, spgemm_matrix_file(name, &a),
              spgemm_matrix_file(hx_format(test_arena(), "%s-right", name), &b));
}

static void add_square(test_inputs *inputs, const char *name, const char *entries)
{
    const char *text = hx_format(test_arena(), "%s%s", BANNER, entries);
    add_files(inputs, test_file(hx_format(test_arena(), "%s.mtx", name), text),
              test_file(hx_format(test_arena(), "%s-right.mtx", name), text));
}

test_inputs spgemm_hard_inputs(void)
{
    test_inputs inputs = {0};
    add_square(&inputs, "cancelling", "2 2 4\n1 1 1\n1 2 1\n2 1 1\n2 2 -1\n");
    add_square(&inputs, "duplicate", "2 2 4\n1 2 2\n1 1 1\n1 2 3\n2 2 4\n");
    add_square(&inputs, "no-entries", "5 5 0\n");
    add_square(&inputs, "no-rows", "0 0 0\n");
    add_square(&inputs, "no-products", "3 3 2\n1 3 1\n2 3 1\n");
    add_square(&inputs, "empty-rows", "7 7 4\n2 2 1\n2 5 2\n5 2 3\n5 7 4\n");
    add_square(&inputs, "not-finite",
               "5 5 10\n1 1 nan\n1 2 1\n2 2 inf\n2 3 1\n3 2 0\n3 4 2\n4 4 -inf\n4 5 3\n5 2 1\n"
               "5 5 7\n");
    add_product(&inputs, "dense-row", arrow(131, true, false), arrow(131, true, false));
    add_product(&inputs, "dense-column", arrow(131, false, true), arrow(131, false, true));
    add_product(&inputs, "arrow", arrow(37, true, true), arrow(37, true, true));
    return inputs;
}

test_inputs spgemm_wide_inputs(void)
{
    test_inputs inputs = {0};
    add_product(&inputs, "wide-row", spgemm_random_matrix(1, 2, 3, 9),
                spgemm_random_matrix(2, 3, 1000003, 100000));
    add_product(&inputs, "wide-window", spgemm_random_matrix(3, 61, 40, 5),
                spgemm_random_matrix(4, 40, 8000009, 11));
    add_product(&inputs, "long-sum", spgemm_random_matrix(5, 2, 70001, 200000),
                spgemm_random_matrix(6, 70001, 2, 1));
    return inputs;
}

static host_csr random_factor(uint64_t seed, uint32_t rows, uint32_t cols)
{
    if (hx_random_below(seed, 0, 2)) {
        return skewed_matrix(hx_random(seed, 1), rows, cols);
    }
    return spgemm_random_matrix(hx_random(seed, 1), rows, cols, 1 + hx_random_below(seed, 2, 12));
}

test_inputs spgemm_random_inputs(uint64_t seed, size_t count, uint32_t max_size)
{
    test_inputs inputs = {0};
    for (size_t i = 0; i < count; i++) {
        const uint64_t stream = hx_random(seed, i);
        const uint32_t rows = 1 + hx_random_below(stream, 0, max_size);
        const uint32_t inner = 1 + hx_random_below(stream, 1, max_size);
        const uint32_t cols = 1 + hx_random_below(stream, 2, max_size);
        add_product(&inputs, hx_format(test_arena(), "random-%" PRIu64 "-%zu", seed, i),
                    random_factor(hx_random(stream, 3), rows, inner),
                    random_factor(hx_random(stream, 4), inner, cols));
    }
    return inputs;
}

void assert_products_right(const test_run *run, size_t rows)
{
    assert_status(run, 0);
    const hx_table *table = test_table(run, "spgemm.csv");
    assert_int_equal(hx_table_rows(table), rows);
    for (size_t row = 0; row < rows; row++) {
        if (!hx_table_is(table, row, "status", "ok")) {
            fail_msg("%s on %s is %s: %s", hx_table_text(table, row, "variant"),
                     hx_table_text(table, row, "matrix"), hx_table_text(table, row, "status"),
                     hx_table_text(table, row, "detail"));
        }
    }
}
