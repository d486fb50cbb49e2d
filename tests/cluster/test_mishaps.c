// What the machine can do to a run. No finished row is lost, and the message names the cause.
#include "scene.h"

#include <string.h>

static void a_killed_worker_costs_one_row(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("start_gated; kill -KILL $worker; wait $supervisor", 1,
                 "the worker died of signal 9 (Killed), perhaps for lack of memory");
    assert_string_equal(scene_cells("run/faults.csv", "variant,status,baseline"),
                        "sound:ok:sound gated:crashed: last:ok:sound ");
}

// Ends a run in its second row, sees its worker go, and resumes it.
static void stop_and_resume(const char *signals, const int status, const char *said,
                            const char *complete)
{
    scene_begin();
    scene_expect(hx_format(test_arena(),
                           "start_gated; %s; wait $supervisor; status=$?\n"
                           "await has_ended $worker; exit $status",
                           signals),
                 status, said);
    assert_string_equal(scene_cells("run/faults.csv", "variant,status"), "sound:ok ");
    assert_string_equal(scene_run("grep ^complete run/run.csv").out, complete);
    const char *before = test_read(scene_path("run/faults.csv"));
    scene_expect("ungated --resume --out run", 0, "1 of its 3 rows are finished");
    assert_contains(test_read(scene_path("run/faults.csv")), before);
    assert_string_equal(scene_cells("run/faults.curve.csv", "variant"), "sound gated last ");
    assert_rows_agree("run");
}

static void ctrl_c_leaves_whole_files_and_no_worker(void **state)
{
    (void)state;
    stop_and_resume("kill -INT $supervisor", 130, "--resume --out run runs the rest",
                    "complete,0\n");
}

static void so_does_a_kill(void **state)
{
    (void)state;
    stop_and_resume("kill -KILL $supervisor", 137, "", "");
}

// A scheduler signals each process in turn.
static void a_cancelled_job_is_no_crash(void **state)
{
    (void)state;
    stop_and_resume("kill -TERM $worker; await has_ended $worker; kill -TERM $supervisor", 143,
                    "interrupted", "complete,0\n");
}

static void a_file_size_limit_keeps_whole_rows(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("for i in $(seq 40); do matrix in/$i.mtx; done\n"
                 "(ulimit -f 16; products --input in --out run)",
                 3, "File too large; the rows before are kept");
    assert_true(hx_table_rows(scene_table("run/spgemm.csv")) > 0);
    assert_true(hx_table_rows(scene_table("run/samples.csv")) > 0);
}

// A small disk and a read-only one, which stop root too, in a namespace of the script's own.
static test_run on_own_disk(const char *options, const char *script)
{
    scene_begin();
    if (scene_run("mkdir disk && unshare -rm mount -t tmpfs none disk").status != 0) {
        test_skip("a disk of the test's own needs the right to make a mount namespace");
    }
    return scene_run(hx_format(test_arena(),
                               "export ROOT DEVICE; unshare -rm sh <<'END'\n"
                               ". \"$ROOT/tests/cluster/scene.sh\"\n"
                               "mount -t tmpfs -o %s none disk || exit 95\n%s\nEND",
                               options, script));
}

static void a_full_disk_is_named_and_the_run_can_go_on(void **state)
{
    (void)state;
    const test_run run = on_own_disk(
        "size=256k",
        "for i in $(seq 10 29); do matrix in/$i.mtx; done\n"
        "run() { products --input in --resume --out disk/run; }\n"
        "cat /dev/zero >disk/other; run; test $? = 3 || exit 91\n"
        "truncate -s -20k disk/other; run; test $? = 3 || exit 92\n"
        "cp disk/run/spgemm.csv kept.csv; rm disk/other; run || exit 93; cp -R disk/run .");
    assert_status(&run, 0);
    assert_contains(run.err, "No space left on device; the rows before are kept");
    assert_true(hx_table_rows(scene_table("kept.csv")) > 0);
    assert_contains(test_read(scene_path("run/spgemm.csv")), test_read(scene_path("kept.csv")));
    assert_int_equal(hx_table_rows(hx_table_where(scene_table("run/spgemm.csv"), "status", "ok")),
                     20);
    scene_expect("\"$HARNESS\" compare run run", 0, "");
}

static void an_output_that_does_not_fit_is_no_wrong_result(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("matrix in/a.mtx; { echo '%%MatrixMarket matrix array real general'; echo 90 90\n"
                 "seq 8100; } >in/b.mtx; (ulimit -f 128; products --input in --save --out run)",
                 3, "File too large; the rows before are kept");
    scene_expect("products --input in --save --resume --out run", 0, "1 of its 2 rows");
    assert_string_equal(scene_run("ls run/outputs | wc -l").out, "2\n");
}

static void an_unwritable_out_is_named(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("echo mine >file; faults --out file", 2, "file: Not a directory");
    scene_expect("faults --resume --out file/run", 2, "file/run: Not a directory");
    assert_string_equal(test_read(scene_path("file")), "mine\n");

    const test_run run = on_own_disk("ro", "faults --out disk/run; faults --out disk");
    assert_status(&run, 2);
    assert_contains(run.err, "cannot create disk/run: Read-only file system");
    assert_contains(run.err, "cannot create files in disk: Read-only file system");
}

static void of_runs_started_at_once_into_one_folder_one_wins(void **state)
{
    (void)state;
    scene_begin();
    const test_run run = scene_run("matrix a.mtx; for i in 1 2 3 4; do\n"
                                   "  (products --input a.mtx --out run >&2; echo $?) &\n"
                                   "done | sort | tr -d '\\n'");
    assert_string_equal(run.out, "0222");
    assert_string_equal(scene_cells("run/spgemm.csv", "matrix,status"), "a:ok ");
}

static void runs_started_at_once_get_a_folder_each(void **state)
{
    (void)state;
    scene_begin();
    const test_run run = scene_run("matrix a.mtx; for i in 1 2 3 4; do\n"
                                   "  products --input a.mtx >&2 &\n"
                                   "done; wait; cat results/*/spgemm.csv | grep -c ,ok,");
    assert_string_equal(run.out, "4\n");
}

// The stand-ins for meson and ninja fail if they meet each other.
static void launchers_started_at_once_build_in_turn(void **state)
{
    (void)state;
    scene_begin();
    const test_run run = scene_run(
        "mkdir bin; echo '#!/bin/sh\nmkdir busy && sleep 0.2 && touch built/build.ninja && "
        "echo ${0##*/} >>calls && rmdir busy' | tee bin/meson >bin/ninja; chmod +x bin/*\n"
        "for i in 1 2; do PATH=$PWD/bin:$PATH \"$ROOT/ci/build\" built & done; wait; cat calls");
    assert_string_equal(run.out, "meson\nninja\nninja\n");
}

static void a_device_out_of_memory_costs_one_row(void **state)
{
    (void)state;
    scene_begin();
    if (!strstr(scene_run("faults --variant last --out probe").err, "a CPU device")) {
        test_skip("memory is used up on purpose only on a CPU device");
    }
    const test_run run = scene_expect(
        "POCL_MEMORY_LIMIT=1 faults --variant sound --variant hungry --variant last --out run", 0,
        "");
    assert_string_equal(scene_cells("run/faults.csv", "variant,status"),
                        "sound:ok hungry:skipped last:ok ");
    assert_contains(run.out, "more bytes of device memory; at most");
}

static void a_failing_gnuplot_costs_only_the_figures(void **state)
{
    (void)state;
    static const char *const failures[][2] = {
        {"echo no fonts >&2; exit 1", "no fonts"},
        {"kill -KILL $$", "gnuplot"},
    };
    for (size_t i = 0; i < HX_COUNT(failures); i++) {
        scene_begin();
        scene_expect(hx_format(test_arena(),
                               "mkdir bin; printf '#!/bin/sh\\n%s\\n' >bin/gnuplot\n"
                               "chmod +x bin/gnuplot; matrix a.mtx; PATH=$PWD/bin:$PATH "
                               "\"$HARNESS\" spgemm --variant cxsparse --input a.mtx --out run",
                               failures[i][0]),
                     1, failures[i][1]);
        assert_string_equal(scene_cells("run/spgemm.csv", "status"), "ok ");
        scene_expect("grep -x complete,1 run/run.csv", 0, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_killed_worker_costs_one_row),
        cmocka_unit_test(ctrl_c_leaves_whole_files_and_no_worker),
        cmocka_unit_test(so_does_a_kill),
        cmocka_unit_test(a_cancelled_job_is_no_crash),
        cmocka_unit_test(a_file_size_limit_keeps_whole_rows),
        cmocka_unit_test(a_full_disk_is_named_and_the_run_can_go_on),
        cmocka_unit_test(an_output_that_does_not_fit_is_no_wrong_result),
        cmocka_unit_test(an_unwritable_out_is_named),
        cmocka_unit_test(of_runs_started_at_once_into_one_folder_one_wins),
        cmocka_unit_test(runs_started_at_once_get_a_folder_each),
        cmocka_unit_test(launchers_started_at_once_build_in_turn),
        cmocka_unit_test(a_device_out_of_memory_costs_one_row),
        cmocka_unit_test(a_failing_gnuplot_costs_only_the_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
