// Which case a file goes to, and that the user is told where its content leaves a doubt.
#include "../shared/npy_writer.h"
#include "support.h"

#include <string.h>

#define MATRIX "\nnnz=2\n"
#define ITEMS "\nkey_sum=1\n"
#define EDGES "taken for a graph's edge list"
#define UNSURE "if it is a graph's edge list"

static void a_table_is_taken_for_edges_or_items(void **state)
{
    (void)state;
    static const char *const samples[][4] = {
        {"a.wel", "0 1 5\n1 2 5\n", MATRIX, ""},
        {"a.txt", "# Nodes: 3 Edges: 2\n0\t1\n1\t2\n", MATRIX, EDGES},
        {"a.txt", "# source target\n0 1 5\n1 2 5\n", MATRIX, EDGES},
        {"out.a", "% asym unweighted\n0 1\n1 2\n", MATRIX, EDGES},
        {"a.csv", "From,To\n0,1\n1,2\n", MATRIX, EDGES},
        {"a", "0 1 {}\n1 2 {}\n", MATRIX, EDGES},
        {"a_edges.csv", "0,1\n1,2\n", MATRIX, EDGES},
        {"a_edges.csv", "key,count\n0,1\n1,2\n", ITEMS, ""},
        {"bin_edges.csv", "0,1.5\n1,2.5\n", ITEMS, UNSURE},
        {"a.csv", "source,value\n0,1\n1,2\n", ITEMS, UNSURE},
        {"a.txt", "0 1\n1 2\n", ITEMS, UNSURE},
    };
    for (size_t i = 0; i < HX_COUNT(samples); i++) {
        const test_run run =
            test_shell("$HARNESS inspect '%s'", test_file(samples[i][0], samples[i][1]));
        assert_status(&run, 0);
        assert_contains(run.out, samples[i][2]);
        assert_contains(run.err, samples[i][3]);
        assert_int_equal(run.err[0] == '\0', samples[i][3][0] == '\0');
    }
}

static void naming_the_case_settles_it(void **state)
{
    (void)state;
    const char *plain = test_file("a.txt", "0 1\n1 2\n");
    test_run run = test_shell("$HARNESS inspect --as spgemm '%s'", plain);
    assert_contains(run.out, MATRIX);
    assert_string_equal(run.err, "");
    run = test_shell("$HARNESS inspect --as scatter '%s'", test_file("a.el", "0 1\n1 2\n"));
    assert_contains(run.out, ITEMS);
    run = test_shell("$HARNESS inspect --as rng '%s'", plain);
    assert_status(&run, 2);
    run = test_cases("spgemm --variant auto --input '%s'", plain);
    assert_status(&run, 0);
    assert_string_equal(hx_table_text(test_table(&run, "spgemm.csv"), 0, "matrix"), "a");
    assert_null(strstr(run.err, "taken for"));
}

static void a_run_of_several_cases_says_what_a_file_was_taken_for(void **state)
{
    (void)state;
    static const float positions[4][5][3] = {{{1}}};
    const char *frames =
        test_npy("a.npy", 1, test_npy_dictionary("<f4", "(4, 5, 3)"), positions, sizeof positions);
    test_run run = test_cases("interp scatter spgemm --variant hardware --input '%s' --input '%s'",
                              frames, test_file("a.txt", "0 1\n1 2\n"));
    assert_contains(run.err, "a.npy: an array of the shape (4, 5, 3), taken for a field");
    assert_contains(run.err, "a.txt: taken for the items of scatter");
    run = test_cases("all --input '%s'", test_npz(frames, NULL));
    assert_status(&run, 2);
    assert_contains(run.err, "has the shape (4, 5, 3), so it is not keys or values");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_is_taken_for_edges_or_items),
        cmocka_unit_test(naming_the_case_settles_it),
        cmocka_unit_test(a_run_of_several_cases_says_what_a_file_was_taken_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
