// The compare command: each verdict with its exit status, the notes, and the files that it writes.
#include "synthetic.h"

#include <string.h>

static const toy_row plain[] = {{.variant = "a"}, {0}};

static test_run compare(const char *base, const char *next, const char *options)
{
    return test_shell("\"$HARNESS\" compare '%s' '%s' %s", base, next, options);
}

static void expect(const test_run *run, const int status, const char *words)
{
    assert_status(run, status);
    assert_contains(status == 2 ? run->err : run->out, words);
}

static void each_change_of_a_row_has_its_verdict(void **state)
{
    (void)state;
    static const char cut[] = "ran on fewer items";
    static const struct {
        toy_row base;
        toy_row next;
        int status;
        const char *words;
    } changes[] = {
        {{0}, {.seconds = 1.05e-3}, 0, "2 same"},
        {{0}, {.seconds = 1.2e-3}, 4, "1 slower"},
        {{0}, {.seconds = 0.8e-3}, 0, "1 faster"},
        {{0}, {.seconds = 1.1e-3}, 0, "1 inconclusive"},
        {{0}, {.seconds = 1.2e-3, .noise = 0.3}, 0, "1 inconclusive"},
        {{0}, {.seconds = 2e-3, .samples = 3}, 4, "1 slower"},
        {{0}, {.seconds = 2e-3, .samples = 1}, 0, "1 inconclusive"},
        {{.seconds = 5e-6}, {.seconds = 7e-6}, 0, "1 inconclusive"},
        {{.seconds = 1e-5, .single = "13e-6"}, {.seconds = 1e-5, .single = "15e-6"}, 0, "2 same"},
        {{.seconds = 1e-5, .single = "13e-6"},
         {.seconds = 12e-6, .single = "13e-6"},
         4,
         "1 slower"},
        {{.seconds = 2e-5, .noise = 0.03}, {.seconds = 2e-5, .noise = 0.03}, 0, "1 inconclusive"},
        {{.seconds = 2e-5, .noise = 0.03, .samples = 200},
         {.seconds = 2e-5, .noise = 0.03, .samples = 200},
         0,
         "2 same"},
        {{.seconds = 6e-6, .samples = 200, .flags = "launch-floor"},
         {.seconds = 8e-6, .samples = 200},
         0,
         "1 inconclusive"},
        {{.seconds = 4e-6, .single = "1e-5"},
         {.seconds = 16e-6, .single = "1e-5", .flags = "launch-floor"},
         0,
         "1 inconclusive"},
        {{.seconds = 2e-4}, {.seconds = 1e-4, .single = "2e-4"}, 0, "2 same"},
        {{.seconds = 1e-4, .single = "2e-4"}, {.seconds = 2e-4}, 0, "the times are of single runs"},
        {{.seconds = 1e-5, .single = "13e-6"}, {0}, 4, "1 slower"},
        {{0}, {.seconds = 2e-3, .flags = "noisy throttled"}, 0, "was throttled"},
        {{.flags = "throttled"}, {.seconds = 2e-3}, 4, "1 slower"},
        {{.flags = "clock-mismatch"}, {.seconds = 2e-3}, 0, "wall clock"},
        {{0}, {.items = 10, .detail = cut}, 4, "the item counts differ"},
        {{.items = 250, .detail = cut}, {.seconds = 16e-3, .detail = cut}, 0, "1 inconclusive"},
        {{0}, {.status = "failed", .detail = "bin 3 is 7"}, 1, "failed: bin 3 is 7"},
        {{0}, {.status = "crashed"}, 1, "1 wrong"},
        {{0}, {.status = "inexact", .seconds = 1e-4}, 1, "1 wrong"},
        {{.status = "skipped"}, {.status = "timeout"}, 1, "1 wrong"},
        {{0}, {.status = "skipped", .detail = "no library"}, 1, "1 missing"},
        {{0}, {.n = "2"}, 1, "1 missing, 1 added"},
        {{0}, {.backend = "opencl"}, 1, "1 missing, 1 added"},
        {{.status = "failed"}, {0}, 0, "1 fixed"},
        {{.status = "failed"}, {.status = "failed"}, 0, "failed in BASE too"},
        {{.status = "skipped"}, {.status = "skipped"}, 0, "1 untimed"},
        {{.max_error = "1e-7"}, {.max_error = "3e-7"}, 0, "max_error grew from 1e-07 to 3e-07"},
        {{.max_error = "1e-7"}, {.max_error = "1e-8"}, 0, "max_error fell"},
        {{.max_error = "1e-7"}, {.max_error = "1e-3"}, 1, "1 wrong"},
        {{.max_error = "0"}, {.max_error = "1e-9"}, 1, "1 wrong"},
        {{.max_error = "1e-9"}, {.max_error = "1e-7", .reproducible = "0"}, 0, "max_error grew"},
        {{.max_error = "7.6e-5", .reproducible = "0"},
         {.max_error = "0.5", .reproducible = "0"},
         1,
         "1 wrong"},
        {{.max_error = "1e-7"}, {.max_error = "1e-3", .reproducible = "0"}, 1, "1 wrong"},
        {{.max_error = "2e-4"}, {.max_error = "0.05", .reproducible = "0"}, 1, "1 wrong"},
        {{.max_error = "0"}, {.max_error = "2e-5", .reproducible = "0"}, 0, "max_error grew"},
        {{.max_error = "1e-6"}, {.max_error = "3e-4", .reproducible = "0"}, 0, "max_error grew"},
        {{.max_error = "1e-4", .status = "inexact"},
         {.max_error = "0.5", .status = "inexact"},
         0,
         "max_error grew"},
        {{.total_error = "1e-7"}, {.total_error = "2e-6"}, 1, "total_error grew"},
        {{.total_error = "7.6e-5"}, {.total_error = "0.5", .reproducible = "0"}, 1, "1 wrong"},
        {{0}, {.total_error = "0.5"}, 0, "2 same"},
    };
    for (size_t i = 0; i < HX_COUNT(changes); i++) {
        toy_row base[] = {changes[i].base, {.variant = "steady"}, {0}};
        toy_row next[] = {{.variant = "steady"}, changes[i].next, {0}};
        base[0].variant = next[1].variant = "changed";
        const test_run run =
            compare(toy_run(1, NULL, NULL, base), toy_run(2, NULL, NULL, next), "");
        expect(&run, changes[i].status, changes[i].words);
    }
}

static void options_and_the_gravest_verdict_set_the_exit_status(void **state)
{
    (void)state;
    const char *base = toy_run(1, NULL, NULL, TOY_ROWS({.variant = "a"}, {.variant = "b"}));
    const char *unclear =
        toy_run(2, NULL, NULL, TOY_ROWS({.variant = "a", .seconds = 1.1e-3}, {.variant = "b"}));
    const char *slower =
        toy_run(3, NULL, NULL,
                TOY_ROWS({.variant = "a", .seconds = 1.1e-3}, {.variant = "b", .seconds = 1.5e-3}));
    const char *partial = toy_run(4, NULL, NULL, TOY_ROWS({.variant = "a", .seconds = 2e-3}));
    assert_int_equal(compare(base, unclear, "").status, 0);
    assert_int_equal(compare(base, unclear, "--strict").status, 5);
    assert_int_equal(compare(base, unclear, "--strict --threshold 0.2").status, 0);
    assert_int_equal(compare(base, unclear, "--threshold 0.03").status, 4);
    assert_int_equal(compare(base, slower, "--strict").status, 4);
    assert_int_equal(compare(base, partial, "--strict").status, 1);
}

static void more_rows_need_a_clearer_change(void **state)
{
    (void)state;
    static toy_row base[1001];
    static toy_row next[1001];
    base[0] = (toy_row){.variant = "a"};
    next[0] = (toy_row){.variant = "a", .seconds = 1.15e-3};
    assert_int_equal(compare(toy_run(1, NULL, NULL, base), toy_run(2, NULL, NULL, next), "").status,
                     4);
    for (size_t i = 1; i < 1000; i++) {
        base[i] = next[i] = (toy_row){"b", hx_format(test_arena(), "%zu", i), .samples = 5};
    }
    const test_run run = compare(toy_run(1, NULL, NULL, base), toy_run(2, NULL, NULL, next), "");
    expect(&run, 0, "999 same, 0 faster, 0 slower, 1 inconclusive");
}

static void a_cpu_device_is_allowed_more_drift(void **state)
{
    (void)state;
    const char *cpu = "device_type.cuda:0,cpu\n";
    const test_run run =
        compare(toy_run(1, NULL, cpu, plain),
                toy_run(2, NULL, cpu, TOY_ROWS({.variant = "a", .seconds = 1.17e-3})), "");
    expect(&run, 0, "1 inconclusive");
}

static void differences_between_the_runs_are_named(void **state)
{
    (void)state;
    const char *base = toy_run(1, NULL, "input_sha256./x/m.mtx,aa\n", plain);
    test_run run = compare(base, toy_run(2, NULL, "input_sha256./y/m.mtx,aa\n", plain), "");
    expect(&run, 0, "1 same");
    assert_null(strstr(run.out, "note:"));

    const char *facts = "driver.cuda:0,14.0\ninput_sha256./x/m.mtx,bb\nseed,2\ncomplete,0\n";
    run = compare(base, toy_run(2, "Other GPU", facts, plain), "");
    expect(&run, 0, "1 same");
    assert_contains(run.out, "the device differs: device.cuda:0 was Toy GPU, and is Other GPU");
    assert_contains(run.out, "the driver differs: driver.cuda:0 was 13.0, and is 14.0");
    assert_contains(run.out, "the inputs differ: /x/m.mtx was edited");
    assert_contains(run.out, "the inputs differ: seed was 1, and is 2");
    assert_contains(run.out, "NEW did not run to its end");
}

static void errors_are_judged_on_the_same_data(void **state)
{
    (void)state;
    static const struct {
        const char *facts;
        toy_row next;
        int status;
    } changes[] = {
        {"seed,2\n", {"a", "m", .max_error = "1e-5"}, 0},
        {"seed,2\n", {"a", "m", .max_error = "0.5"}, 1},
        {"seed,2\n", {"a", "m", .total_error = "0.5"}, 0},
        {"toy.input.1,bb m\n", {"a", "m", .max_error = "0.5"}, 0},
        {"toy.input.2,bb k\ntoy.input_path.2,k.mtx\n", {"a", "m", .max_error = "1e-5"}, 1},
    };
    const char *file = "toy.input_columns,n\ntoy.input.1,aa m\ntoy.input_path.1,m.mtx\n";
    const char *base =
        toy_run(1, NULL, file, TOY_ROWS({"a", "m", .max_error = "1e-7", .total_error = "1e-7"}));
    for (size_t i = 0; i < HX_COUNT(changes); i++) {
        const char *facts = hx_format(test_arena(), "%s%s", changes[i].facts, file);
        const test_run run = compare(base, toy_run(2, NULL, facts, TOY_ROWS(changes[i].next)), "");
        expect(&run, changes[i].status, "_error grew");
    }
}

static void markdown_and_junit_keep_names_as_text(void **state)
{
    (void)state;
    const char *name = TOY_AWKWARD_NAME;
    const char *base =
        toy_run(1, NULL, NULL, TOY_ROWS({"a", .n = name}, {"b", .n = name}, {"c", .n = name}));
    const char *next = toy_run(
        2, name, NULL,
        TOY_ROWS({"a", name, .seconds = 2e-3}, {"b", name, .seconds = 1.1e-3}, {"c", .n = name}));
    const char *markdown = test_path("out.md");
    const char *junit = test_path("out.xml");
    const char *files = hx_format(test_arena(), "--markdown '%s' --junit '%s'", markdown, junit);
    assert_int_equal(compare(base, next, files).status, 4);
    assert_contains(test_read(markdown), "| **slower** | toy a cuda "
                                         "n==a\"b'c\\`d\\<script\\>\\_e\\|f\\\\g\\&h\uFFFD | ");
    assert_contains(test_read(markdown), "| same | toy c cuda");
    assert_null(strstr(test_read(markdown), "<script>"));
    assert_contains(test_read(junit), "tests=\"3\" failures=\"1\" errors=\"0\" skipped=\"1\"");
    assert_contains(test_read(junit), "name=\"toy a cuda "
                                      "n==a&#34;b&#39;c`d&#60;script&#62;_e|f\\g&#38;h\uFFFD\"");
    assert_contains(test_read(junit), "<failure message=\"slower: ");
    assert_null(strstr(test_read(junit), "<script>"));

    compare(base, next, hx_format(test_arena(), "%s --strict", files));
    assert_contains(test_read(junit), "failures=\"2\" errors=\"0\" skipped=\"0\"");
}

static void damaged_folders_are_refused_with_the_cause(void **state)
{
    (void)state;
    static const char *const damages[][2] = {
        {"rm run.csv", "has no run.csv"},
        {"rm samples.csv", "samples.csv: No such file"},
        {"sed -i '$d' samples.csv", "toy.csv:2: the row has '25' samples, but"},
        {"sed -i '3s/[^,]*$/fast/' samples.csv", "samples.csv:3: time_s is 'fast'"},
        {"sed -i 's/,ok,/,fine,/' toy.csv", "toy.csv:2: the status is 'fine'"},
        {"sed -i 's/^case,/study,/' toy.csv", "toy.csv: the heading has no column 'case'"},
        {"rm toy.csv", "no timed row"},
    };
    const char *good = toy_run(1, NULL, NULL, plain);
    for (size_t i = 0; i < HX_COUNT(damages); i++) {
        const char *bad = toy_run(2, NULL, NULL, plain);
        assert_int_equal(test_shell("cd '%s' && %s", bad, damages[i][0]).status, 0);
        const test_run run = compare(bad, good, "");
        expect(&run, 2, damages[i][1]);
    }
    const test_run run = compare(good, good, "--junit /nonexistent/out.xml");
    expect(&run, 2, "cannot create /nonexistent/out.xml");
}

// No verdict here depends on a measured time.
static void real_runs_are_matched(void **state)
{
    (void)state;
    const char *arguments = "rng --variant modulo --set range=1..6 --set n=512 --set threads=64 "
                            "--set generator=philox";
    const test_run base = test_cases("%s", arguments);
    const test_run seeded = test_cases("%s --seed 7", arguments);
    test_run run = compare(base.dir, base.dir, "--strict");
    expect(&run, 0, " same, 0 faster, 0 slower, 0 inconclusive\n");
    run = compare(base.dir, seeded.dir, "--threshold 1e9");
    expect(&run, 0, " inconclusive\n");
    assert_contains(run.out, "the inputs differ: seed was 1, and is 7");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_change_of_a_row_has_its_verdict),
        cmocka_unit_test(options_and_the_gravest_verdict_set_the_exit_status),
        cmocka_unit_test(more_rows_need_a_clearer_change),
        cmocka_unit_test(a_cpu_device_is_allowed_more_drift),
        cmocka_unit_test(differences_between_the_runs_are_named),
        cmocka_unit_test(errors_are_judged_on_the_same_data),
        cmocka_unit_test(markdown_and_junit_keep_names_as_text),
        cmocka_unit_test(damaged_folders_are_refused_with_the_cause),
        cmocka_unit_test(real_runs_are_matched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
