// --kernel and -D, as a user runs them.
#include "support.h"

#include <string.h>

#define HEAD                                                                                       \
    "kernel void scatter(global const uint *keys, global const VALUE *values, "                    \
    "global VALUE *sums, uint n, uint bins)\n"
#define BODY "{\n    size_t i = get_global_id(0);\n    if (i < n) "
#define RIGHT HEAD BODY "GLOBAL_ADD(sums + keys[i], values[i]);\n}\n"
#define SMALL "scatter --set n=1000 --set bins=16 --set keys=uniform"

static const hx_table *rows_of(const test_run *run, const char *study, const char *variant)
{
    return hx_table_where(test_table(run, hx_format(test_arena(), "%s.csv", study)), "variant",
                          variant);
}

static void assert_all(const hx_table *rows, const size_t count, const char *status)
{
    assert_int_equal(hx_table_rows(rows), count);
    assert_int_equal(hx_table_rows(hx_table_where(rows, "status", status)), count);
}

static void every_example_is_right(void **state)
{
    (void)state;
    static const struct {
        const char *study;
        const char *points;
        size_t count;
    } examples[] = {
        {"interp", "--set n=500 --set field=coulomb --set grid=7x5x6 --set order=walk", 1},
        {"interp",
         "--set n=500 --set field=smooth --set grid=9 --set dims=2 --set channels=1 "
         "--set boundary=clamp --set order=walk",
         1},
        {"scatter", "--set n=5000 --set bins=1,5000 --set keys=uniform", 2},
        {"rng",
         "--set n=1003 --set threads=37 --set generator=philox --set seeding=subsequence "
         "--set seed=5 --set subsequence=9 --set range=mixed,1..3000000000",
         2},
        {"list", "--set n=3001 --set lists=1,50", 2},
        {"spgemm", "--set matrix=rmat8_8,stencil5_32", 2},
    };
    for (size_t i = 0; i < HX_COUNT(examples); i++) {
        const char *study = examples[i].study;
        const test_run run =
            test_cases("%s %s --kernel examples/kernels/%s.cl --kernel examples/kernels/%s.cu "
                       "--variant '%s.c*'",
                       study, examples[i].points, study, study, study);
        assert_status(&run, 0);
        assert_all(rows_of(&run, study, hx_format(test_arena(), "%s.cl", study)), examples[i].count,
                   "ok");
        const hx_table *cuda = rows_of(&run, study, hx_format(test_arena(), "%s.cu", study));
        const bool on_cuda = hx_table_is(cuda, 0, "backend", "cuda");
        assert_all(cuda, examples[i].count, on_cuda ? "ok" : "skipped");
        assert_true(on_cuda || hx_table_is(cuda, 0, "detail", "needs CUDA"));
    }
}

// It also has two passes with shapes of their own, scratch, and local memory sized at launch.
static void standard_opencl_c_runs(void **state)
{
    (void)state;
    const test_run run = test_cases(SMALL " --kernel tests/user/dialect.cl --variant dialect");
    assert_status(&run, 0);
    const hx_table *rows = rows_of(&run, "scatter", "dialect");
    assert_all(rows, 1, "ok");
    assert_string_equal(hx_table_text(rows, 0, "scratch_bytes"), "4000");
}

static void macros_are_swept_beside_one_run_of_ours(void **state)
{
    (void)state;
    // The file's own #define would make every value right.
    const char *path = test_file("mine.cl", "#define STEP 1\n" HEAD BODY
                                            "GLOBAL_ADD(sums + keys[i], values[i] * STEP);\n}\n");
    const test_run run =
        test_cases(SMALL " --kernel '%s' --variant atomic --set STEP=1,2 -D GROUP_SIZE=2^5", path);
    assert_status(&run, 1);
    const hx_table *right = rows_of(&run, "scatter", "mine:STEP=1");
    assert_all(rows_of(&run, "scatter", "atomic"), 1, "ok");
    assert_all(rows_of(&run, "scatter", "mine:STEP=2"), 1, "failed");
    assert_all(right, 1, "ok");
    assert_string_equal(hx_table_text(right, 0, "baseline"), "atomic");
    assert_true(hx_table_number(right, 0, "speedup") > 0);
    assert_string_equal(hx_table_text(right, 0, "kernel"), path);
    assert_string_equal(hx_table_text(right, 0, "STEP"), "1");
    assert_string_equal(hx_table_text(right, 0, "GROUP_SIZE"), "32");

    const char *replay = strstr(run.err, "replay: ");
    assert_non_null(replay);
    replay = strstr(replay, " scatter ");
    const test_run again = test_shell("\"$HARNESS\" %.*s --no-plots --out '%s'",
                                      (int)strcspn(replay, "\n"), replay, test_path("again"));
    assert_status(&again, 1);
    assert_contains(again.err, "[1/1");
    assert_contains(again.err, "of ones: expected");
}

static void a_macro_may_be_used_only_by_a_pragma(void **state)
{
    (void)state;
    const char *path =
        test_file("unrolled.cl",
                  HEAD "{\n#pragma unroll UNROLL\n"
                       "    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))\n"
                       "        GLOBAL_ADD(sums + keys[i], values[i]);\n}\n");
    const test_run run = test_cases(SMALL " --kernel '%s' --variant unrolled -D UNROLL=2", path);
    assert_status(&run, 0);
    assert_string_equal(hx_table_text(test_table(&run, "scatter.csv"), 0, "UNROLL"), "2");
}

static void the_run_names_and_hashes_the_file_for_later_commands(void **state)
{
    (void)state;
    const char *folder = test_path("my kernels");
    const test_run made = test_shell(
        "mkdir '%s' && cd '%s' && printf '#pragma once\\r\\nconstant int one = 1;\\r\\n' >one.h && "
        "printf '\\357\\273\\277#include \"one.h\"\\n#include \"one.h\"\\n%%s' '" RIGHT
        "' >atomic.cl "
        "&& sha256sum one.h atomic.cl | cut -c -64",
        folder, folder);
    assert_status(&made, 0);
    const test_run run = test_cases(SMALL " --kernel '%s/atomic.cl' --variant atomic.cl", folder);
    assert_status(&run, 0);
    const char *advice = hx_format(test_arena(), "Use atomic.cl (%s/atomic.cl)", folder);
    assert_contains(run.out, advice);
    const char *facts = test_read(hx_format(test_arena(), "%s/run.csv", run.dir));
    assert_contains(facts, hx_format(test_arena(), "one.h,%.64s", made.out));
    assert_contains(facts, hx_format(test_arena(), "atomic.cl,%.64s", made.out + 65));

    const test_run later =
        test_shell("rm -r '%s' && \"$HARNESS\" report '%s' && \"$HARNESS\" compare '%s' '%s' && "
                   "cat '%s'/*.html '%s'/plots/scatter-throughput*.svg",
                   folder, run.dir, run.dir, run.dir, run.dir, run.dir);
    assert_status(&later, 0);
    assert_contains(later.out, advice);
    assert_contains(strstr(later.out, "</html>"), "atomic.cl");
}

static void wrong_kernels_fail_and_are_not_recommended(void **state)
{
    (void)state;
    static const char *const faults[][3] = {
        {"{}\n", "failed", "updates lost in all"},
        {BODY "GLOBAL_ADD(sums + keys[i], values[i]);\n    sums[bins] = 1;\n}\n", "failed",
         "write past the end of `sums`"},
        // A race that every device loses: all read before any writes.
        {"{\n    uint i = min((uint)get_global_id(0), n - 1);\n    VALUE old = sums[keys[i]];\n"
         "    barrier(CLK_GLOBAL_MEM_FENCE);\n    sums[keys[i]] = old + values[i];\n}\n",
         "failed", "in the battery"},
    };
    for (size_t i = 0; i < HX_COUNT(faults); i++) {
        const char *path = test_file("wrong.cl", hx_format(test_arena(), HEAD "%s", faults[i][0]));
        const test_run run = test_cases(SMALL " --kernel '%s' --variant wrong", path);
        assert_status(&run, 1);
        const hx_table *rows = test_table(&run, "scatter.csv");
        assert_all(rows, 1, faults[i][1]);
        assert_contains(hx_table_text(rows, 0, "detail"), faults[i][2]);
        assert_contains(run.out, "No variant that can be recommended ran");
    }
}

static void a_kernel_that_is_right_at_some_points_is_not_recommended(void **state)
{
    (void)state;
    const char *path = test_file("small.cl", HEAD BODY
                                 "GLOBAL_ADD(sums + keys[i], bins == 18 ? 0 : values[i]);\n}\n");
    const test_run run = test_cases(SMALL " --set bins=18 --kernel '%s' --variant small", path);
    assert_status(&run, 1);
    assert_string_equal(hx_table_text(test_table(&run, "scatter.csv"), 0, "status"), "ok");
    assert_contains(run.out, "it went wrong at 1 of the points");
    assert_null(strstr(run.out, "Use "));
}

// Anywhere else, it would win points unopposed.
static void a_preset_runs_the_kernel_where_our_best_runs(void **state)
{
    (void)state;
    const test_run run = test_cases("rng --kernel examples/kernels/rng.cl --set n=2000 "
                                    "--set range=2..7 --set generator=philox");
    assert_status(&run, 0);
    const hx_table *own = rows_of(&run, "rng", "rng");
    assert_all(own, hx_table_rows(rows_of(&run, "rng", "rejection")), "ok");
    assert_true(hx_table_rows(own) > hx_table_rows(rows_of(&run, "rng", "modulo")));
    assert_int_equal(hx_table_rows(hx_table_where(own, "seeding", "offset")), 0);
}

static void a_kernel_that_hangs_times_out(void **state)
{
    (void)state;
    const char *path = test_file(
        "hang.cl", HEAD "{\n    while (n) {\n        atomic_inc((global uint *)sums);\n    }\n}\n");
    const test_run run = test_cases(SMALL " --kernel '%s' --variant hang --timeout 2", path);
    assert_status(&run, 1);
    assert_all(test_table(&run, "scatter.csv"), 1, "timeout");
}

static void a_loaded_case_can_take_kernels(void **state)
{
    (void)state;
    const char *path = test_file("twice.cl", "kernel void doubled(global uint *out, uint n)\n" BODY
                                             "out[i] = i + i;\n}\n");
    const test_run run =
        test_cases("doubling --load \"$BUILD/harness-doubling.so\" --kernel '%s'", path);
    assert_status(&run, 0);
    assert_all(rows_of(&run, "doubling", "twice"), 1, "ok");
    assert_contains(test_read(hx_format(test_arena(), "%s/run.csv", run.dir)), "doubling.module");
}

static void a_loaded_case_can_check_a_smaller_count(void **state)
{
    (void)state;
    const char *path = test_file("all.cl", "#define GROUP_SIZE 50\n"
                                           "kernel void doubled(global uint *out, uint n)\n"
                                           "{\nout[get_global_id(0)] = 2 * get_global_id(0);\n}\n");
    const test_run run =
        test_cases("doubling --load \"$BUILD/harness-doubling.so\" --kernel '%s'", path);
    assert_status(&run, 1);
    assert_contains(run.err, "with n = 99, where the last group is not full: out[99] was written");
}

static test_run run_altered(const char *study, const char *from, const char *to, const char *rest)
{
    const char *path = test_path("altered.cl");
    const test_run made = test_shell("grep -q '%s' examples/kernels/%s.cl && "
                                     "sed 's/%s/%s/' examples/kernels/%s.cl >'%s'",
                                     from, study, from, to, study, path);
    assert_status(&made, 0);
    return test_cases("%s --kernel '%s' --variant altered %s", study, path, rest);
}

static void a_draw_that_never_rejects_is_not_called_uniform(void **state)
{
    (void)state;
    const char *point = "--set n=1000 --set threads=10 --set generator=philox --set range=2..7 "
                        "--set seeding=subsequence --set seed=1";
    const test_run run = run_altered("rng", "product < surplus", "product < 0", point);
    assert_status(&run, 1);
    assert_contains(run.err, "with seed 1343428 and subsequence 0");

    const test_run honest =
        run_altered("rng", "product < surplus", "product < 0",
                    hx_format(test_arena(), "%s -D MAPPING=MAP_MULTIPLY_SHIFT", point));
    assert_status(&honest, 0);
    assert_true(hx_table_number(test_table(&honest, "rng.csv"), 0, "max_error") > 0);
}

static void an_include_in_a_comment_is_left_alone(void **state)
{
    (void)state;
    const char *text = hx_format(test_arena(),
                                 "/*\n#include \"%s\"\n#pragma once\n*/\n"
                                 "#define TEXT \"/*\" // nor this: /*\n"
                                 "#include \"%s\" /* two\nlines */\n" HEAD
                                 "{\n    sums[0] = FRESH;\n    oops;\n}\n",
                                 test_file("old.h", "/* a comment */\n#error stale\n"),
                                 test_file("new.h", "#define FRESH 1\n"));
    const char *path = test_file("commented.cl", text);
    const test_run run = test_cases(SMALL " --kernel '%s' --variant commented", path);
    assert_status(&run, 2);
    assert_contains(run.err, "commented.cl:11");
    assert_null(strstr(run.err, "commented.cl:10"));
    assert_null(strstr(run.err, "stale"));
}

static void a_missing_count_is_a_failure_and_no_lack_of_memory(void **state)
{
    (void)state;
    const test_run run = run_altered("spgemm", "counts.row. = count", "", "--set matrix=rmat8_8");
    assert_status(&run, 1);
    assert_contains(run.err, "counts[0]: expected");
    assert_contains(run.err, "(never written)");
}

static void faults_in_the_file_name_its_line(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"#if 0\n#include \"library/list/kernels/links.cl\"\n#endif // skipped\n" HEAD
         "{\n    oops;\n}\n",
         "bad.cl:6"},
        {"\nkernel void scatter(global const uint *keys, global VALUE *sums) {}\n",
         "bad.cl:2: scatter has 2 parameters, not 5"},
        {"kernel void scatter(global const uint *k, global const int *v, global int *s, uint n, "
         "uint b) {}\n",
         "parameter 2, but here it must be `global const float *values`"},
        {"kernel void scatter(global uint *k, global const VALUE *v, global VALUE *s, uint n, "
         "uint b) {}\n",
         "must point to const"},
        {"kernel void scatter(global const uint *k, global const VALUE *v, global VALUE *s, uint "
         "n, "
         "uint b, local int *t) {}\n",
         "whose size LOCAL_BYTES must give"},
        {"#define GROUP_SIZE (bins - 16)\n" RIGHT, "cannot be launched with GROUP_SIZE = 0"},
        {"#define GROUPS (n / 8192 - 1)\n" RIGHT, "cannot be launched with GROUPS = -1"},
        {"\nenum { GROUP_SIZE = 64 };\n" RIGHT,
         "bad.cl:2: the harness reads GROUP_SIZE only as a macro"},
        {"kernel void histogram(void) {}\n", "no kernel is named scatter; the file has histogram"},
    };
    for (size_t i = 0; i < HX_COUNT(faults); i++) {
        const test_run run =
            test_cases(SMALL " --kernel '%s' --variant bad", test_file("bad.cl", faults[i][0]));
        assert_status(&run, 2);
        assert_contains(run.err, faults[i][1]);
    }
}

static void bad_usage_is_refused_before_anything_runs(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"--set bin=4", "unknown parameter 'bin'"}, // though the file has such a variable
        {"--set EAHC=4", "unknown parameter 'EAHC'"},
        {"-D EAHC=4", "does not use EAHC"},
        {"-D bins=4", "write --set bins=4"},
        {"-D VALUE=int", "the harness defines VALUE"},
        {"-D EACH=1,", "each value is some text"},
        {"-D 'A B=1'", "write -D NAME"},
        {"-D EACH=$(seq -s, 40) -D GROUPS=$(seq -s, 40)", "more combinations than the limit"},
        {"--kernel absent.cl", "absent.cl"},
        {"--kernel docs", "needs a regular file"},
        {"--kernel examples/kernels/list.cl", "no kernel is named scatter; the file has list"},
    };
    for (size_t i = 0; i < HX_COUNT(faults); i++) {
        const test_run run =
            test_cases("scatter --kernel examples/kernels/scatter.cl %s", faults[i][0]);
        assert_status(&run, 2);
        assert_contains(run.err, faults[i][1]);
        assert_string_equal(run.out, "");
    }
    const test_run alone = test_cases("scatter -D EACH=1");
    assert_status(&alone, 2);
    assert_contains(alone.err, "none is given");
}

// So the page cannot drift from the program.
static void the_docs_have_each_printed_signature(void **state)
{
    (void)state;
    const test_run run = test_shell(
        "for name in interp scatter rng list spgemm; do \"$HARNESS\" cases $name; done | "
        "tr -d ' \\n' | grep -o 'kernelvoid[^)]*)' | while read -r signature; do "
        "tr -d ' \\n' <docs/kernels.md | grep -cF \"$signature\"; done | tr -d '\\n'");
    assert_string_equal(run.out, "1111111");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_example_is_right),
        cmocka_unit_test(standard_opencl_c_runs),
        cmocka_unit_test(macros_are_swept_beside_one_run_of_ours),
        cmocka_unit_test(a_macro_may_be_used_only_by_a_pragma),
        cmocka_unit_test(the_run_names_and_hashes_the_file_for_later_commands),
        cmocka_unit_test(wrong_kernels_fail_and_are_not_recommended),
        cmocka_unit_test(a_kernel_that_is_right_at_some_points_is_not_recommended),
        cmocka_unit_test(a_preset_runs_the_kernel_where_our_best_runs),
        cmocka_unit_test(a_kernel_that_hangs_times_out),
        cmocka_unit_test(a_loaded_case_can_take_kernels),
        cmocka_unit_test(a_loaded_case_can_check_a_smaller_count),
        cmocka_unit_test(a_draw_that_never_rejects_is_not_called_uniform),
        cmocka_unit_test(an_include_in_a_comment_is_left_alone),
        cmocka_unit_test(a_missing_count_is_a_failure_and_no_lack_of_memory),
        cmocka_unit_test(faults_in_the_file_name_its_line),
        cmocka_unit_test(bad_usage_is_refused_before_anything_runs),
        cmocka_unit_test(the_docs_have_each_printed_signature),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
