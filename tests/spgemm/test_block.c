// The variant `block`: finding the size, padding, wide rows, and planted faults.
#include "inputs.h"

#include "spgemm/block.h"
#include "spgemm/generate.h"

#include <math.h>

enum {
    SEED = 2015
};

typedef struct block_pattern {
    uint32_t size;
    uint32_t rows; // of blocks
    uint32_t cols;
    double density; // of blocks; the first row and column are full, and the last row is empty
    double holes;   // the share of entries that are left out
} block_pattern;

static host_csr build(block_pattern pattern)
{
    const uint32_t size = pattern.size;
    entry_list list = {test_arena(), .rows = pattern.rows * size, .cols = pattern.cols * size};
    for (uint32_t row = 0; row < list.rows - size; row++) {
        for (uint32_t col = 0; col < list.cols; col++) {
            const uint64_t block = (uint64_t)(row / size) * pattern.cols + col / size;
            const uint64_t place = (uint64_t)row * list.cols + col;
            if ((row < size || col < size || hx_random_unit(SEED, block) < pattern.density) &&
                hx_random_unit(SEED + 1, place) >= pattern.holes) {
                spgemm_entries_add(&list, row, col, hx_random_unit(SEED + 2, place) - 0.5);
            }
        }
    }
    return spgemm_csr_from_entries(test_arena(), &list);
}

static const char *save(const char *name, block_pattern pattern)
{
    const host_csr matrix = build(pattern);
    return spgemm_matrix_file(name, &matrix);
}

static block_choice detect(host_csr a, host_csr b)
{
    return spgemm_block_detect(test_arena(), &a, &b);
}

static void assert_multiplied(const test_run *run, size_t row, const char *size, bool padded)
{
    assert_status(run, 0);
    const hx_table *rows = test_table(run, "spgemm.csv");
    assert_string_equal(hx_table_text(rows, row, "status"), "ok");
    assert_string_equal(hx_table_text(rows, row, "block_size"), size);
    assert_string_equal(hx_table_text(rows, row, "detail"),
                        padded ? "some blocks are padded with zeros" : "");
    assert_true(hx_table_number(rows, row, "csr_to_csr_s") > 0);
}

static void the_largest_size_is_found(void **state)
{
    (void)state;
    static const uint32_t sizes[] = {2, 3, 4, 6, 8};
    for (size_t i = 0; i < HX_COUNT(sizes); i++) {
        const host_csr a = build((block_pattern){sizes[i], 24, 24, .density = 0.1});
        assert_int_equal(detect(a, a).size, sizes[i]);
    }
    const host_csr sixes = build((block_pattern){6, 12, 12, .density = 0.1});
    const host_csr fours = build((block_pattern){4, 18, 18, .density = 0.1});
    assert_int_equal(detect(sixes, fours).size, 2);
}

static void no_size_comes_with_its_reason(void **state)
{
    (void)state;
    const host_csr fives = build((block_pattern){5, 7, 7, .density = 0.1});
    assert_contains(detect(fives, fives).reason, "none of 2, 3, 4, 6 and 8 divides 35");
    const host_csr identity = spgemm_generate(test_arena(), "identity_24", SEED);
    assert_contains(detect(identity, identity).reason, "blocks of 2 come nearest, 50% full");

    const host_csr holed = build((block_pattern){3, 25, 25, .density = 0.1, .holes = 0.05});
    assert_int_equal(detect(holed, holed).size, 3);
    holed.values[0] = (double)INFINITY;
    assert_contains(detect(holed, holed).reason, "not finite");

    const test_run run = test_cases("spgemm --variant block --set matrix=stencil5_4,fem3_2");
    assert_status(&run, 0);
    assert_string_equal(hx_table_text(test_table(&run, "spgemm.csv"), 0, "status"), "skipped");
}

// The full first row and column give rows of C that take several windows.
static void every_size_is_multiplied(void **state)
{
    (void)state;
    const test_run run =
        test_cases("spgemm --variant block --input %s --input %s --input %s --input %s --input %s",
                   save("2", (block_pattern){2, 71, 71, .density = 0.05}),
                   save("3", (block_pattern){3, 41, 13, .density = 0.2, .holes = 0.05}),
                   save("4", (block_pattern){4, 9, 45, .density = 0.1}),
                   save("6", (block_pattern){6, 11, 11, .density = 0.1}),
                   save("8", (block_pattern){8, 101, 101, .density = 0.01, .holes = 0.03}));
    assert_multiplied(&run, 0, "2", false);
    assert_multiplied(&run, 1, "3", true);
    assert_multiplied(&run, 2, "4", false);
    assert_multiplied(&run, 3, "6", false);
    assert_multiplied(&run, 4, "8", true);
}

static void a_padded_factor_meets_a_full_one(void **state)
{
    (void)state;
    const test_run run =
        test_cases("spgemm --variant block --set op=ab --set type=f32 --input %s --input %s",
                   save("left", (block_pattern){2, 35, 19, .density = 0.1, .holes = 0.05}),
                   save("right", (block_pattern){2, 19, 53, .density = 0.1}));
    assert_multiplied(&run, 0, "2", true);
}

static void a_real_matrix_with_gaps_is_multiplied(void **state)
{
    (void)state;
    const test_run run =
        test_cases("spgemm --variant block --input %s", test_shared("matrices/bcsstk16.mtx.gz"));
    assert_multiplied(&run, 0, "3", true);
}

static void kernels_have_no_race(void **state)
{
    (void)state;
    const test_run run =
        test_oclgrind("spgemm --variant block --input %s",
                      save("tiny", (block_pattern){3, 5, 5, .density = 0.1, .holes = 0.05}));
    assert_multiplied(&run, 0, "3", true);
    assert_string_equal(run.err, "");
}

static void a_wrong_index_is_noticed(void **state)
{
    (void)state;
    const test_run run = test_mutated("library/spgemm/kernels/blocks.cl", "from_a.at[k % STRIP]",
                                      "from_a.at[i]", "spgemm --variant block --set matrix=fem3_3");
    assert_status(&run, 1);
    assert_contains(hx_table_text(test_table(&run, "spgemm.csv"), 0, "detail"), "C[0,0]: expected");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_largest_size_is_found),
        cmocka_unit_test(no_size_comes_with_its_reason),
        cmocka_unit_test(every_size_is_multiplied),
        cmocka_unit_test(a_padded_factor_meets_a_full_one),
        cmocka_unit_test(a_real_matrix_with_gaps_is_multiplied),
        cmocka_unit_test(kernels_have_no_race),
        cmocka_unit_test(a_wrong_index_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
