// The steps by which figures select, group and average rows, through `harness tabulate`.
#include "support.h"

// `b` lacks the slowest point. The first row's device has all of `a` and `b`.
static test_run tabulate(const char *steps)
{
    const char *path = test_file("toy.csv", "case,backend,device,variant,n,status,rate\n"
                                            "toy,cuda,G,a,1,ok,1\n"
                                            "toy,cuda,G,b,1,skipped,\n"
                                            "toy,cuda,G,a,2,ok,4\n"
                                            "toy,cuda,G,b,2,ok,2\n"
                                            "toy,cuda,G,a,3,ok,16\n"
                                            "toy,cuda,G,b,3,ok,8\n"
                                            "toy,opencl,G,c,3,ok,3\n"
                                            "toy,cpu,\"X, Y\",d,3,ok,5\n"
                                            "toy,cuda,H,a,3,ok,7\n");
    return test_shell("\"$HARNESS\" tabulate '%s' 0 '%s'", path, steps);
}

// The first cell of each line, heading included, as words.
static const char *first_column(const char *steps)
{
    const test_run run = tabulate(steps);
    assert_status(&run, 0);
    return test_shell("cut -d, -f1 '%s' | paste -s -d ' ' | tr -d '\\n'", test_file("out", run.out))
        .out;
}

static void steps_give_the_documented_rows(void **state)
{
    (void)state;
    static const char *const examples[][2] = {
        {"where source=mine rate>2", "row 3 5 6"},
        {"where source=card or source=other", "row 7 9"},
        {"where source=host", "row 8"},
        {"x = point", "x 1 1 2 2 3 3 3 3 3"},
        {"first variant", "row 1 3 5 9"},
        {"first row by variant", "row 1 2 7 8"},
        {"where source=mine | commonest status", "row 1 3 4 5 6"},
        {"where source=mine | sort -rate", "row 5 6 3 4 1 2"},
        {"where source=mine | x = 2 * rate where variant=b", "x    4  16"},
        {"where source=mine | x = sum rate by variant", "x 21 10 21 10 21 10"},
        {"where source=mine | x = median rate where variant=a", "x 4 4 4 4 4 4"},
        {"where source=mine | x = number n by variant", "x 1 1 2 2 3 3"},
        {"x = distinct variant by n | first row by n", "x 2 2 4"},
        {"where source=mine rate>0 | common point", "row 1 3 5"},
        {"where source=mine rate>0 | x = common point", "x 1 1 -2 2 1 -2 2"},
        {"from absent | where rate>0", "row"},
    };
    for (size_t i = 0; i < HX_COUNT(examples); i++) {
        assert_string_equal(first_column(examples[i][0]), examples[i][1]);
    }
}

static void a_mistaken_step_is_refused(void **state)
{
    (void)state;
    static const char *const mistakes[] = {"where speed>1", "first speed", "x = max rate by speed",
                                           "x = 2 * speed"};
    for (size_t i = 0; i < HX_COUNT(mistakes); i++) {
        const test_run run = tabulate(mistakes[i]);
        assert_status(&run, 2);
        assert_contains(run.err, "speed");
        assert_string_equal(run.out, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_give_the_documented_rows),
        cmocka_unit_test(a_mistaken_step_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
