// --resume, from each state that a run can be left in.
#include "scene.h"

#include <stdlib.h>
#include <string.h>

#define PLAN "faults --variant sound --variant last --set 'label==a\"b,reject,z' --resume "

// Each script spoils a copy of a finished run of six rows; the number says how many stay finished.
// The sum of the counts in the lines of progress, which end as in ": 3 ok, 1 failed".
static long rows_logged(const char *log)
{
    long rows = 0;
    for (const char *at = log; (at = strstr(at, "\n["));) {
        at = strstr(at, ": ");
        do {
            rows += strtol(at + 1, NULL, 10);
            at += 1 + strcspn(at + 1, ",\n");
        } while (*at == ',');
    }
    return rows;
}

static void a_run_that_was_cut_short_is_completed(void **state)
{
    (void)state;
    static const struct {
        const char *script;
        int finished;
    } cuts[] = {
        {"truncate -s -9 faults.csv; sed -i /^complete/d run.csv", 5},
        {"sed -i 3,\\$d faults.csv; truncate -s -3 run.csv samples.csv faults.curve.csv", 1},
        {"truncate -s -3 samples.csv", 5},
        {"truncate -s 7 faults.csv; rm faults.curve.csv", 0},
        {"rm faults*.csv samples.csv; truncate -s 0 run.csv", 0},
    };
    scene_begin();
    scene_expect(PLAN "--out whole", 2, "");
    for (size_t i = 0; i < HX_COUNT(cuts); i++) {
        const test_run run = scene_expect(
            hx_format(test_arena(), "rm -rf run; cp -R whole run; (cd run; %s); " PLAN "--out run",
                      cuts[i].script),
            2, hx_format(test_arena(), "%d of its 6 rows are finished", cuts[i].finished));
        assert_int_equal(rows_logged(run.err), 6 - cuts[i].finished);
        assert_int_equal(strstr(run.err, "ends before the samples of run/faults.csv:7") != NULL,
                         i == 2);
        assert_same_rows("whole", "run");
        scene_expect(hx_format(test_arena(),
                               "head -n %d whole/faults.csv >kept; head -n %d run/faults.csv | "
                               "cmp - kept && grep -x resume.1,%d run/run.csv",
                               cuts[i].finished + 1, cuts[i].finished + 1, cuts[i].finished),
                     0, "");
    }
}

static void a_finished_run_keeps_its_files_and_its_status(void **state)
{
    (void)state;
    static const struct {
        const char *options;
        int status;
    } runs[] = {
        {"--variant last", 0},
        {"--variant last --set label=abort", 1},
        {"--variant last --set label=reject", 2},
        {"--variant skips", 3},
    };
    for (size_t i = 0; i < HX_COUNT(runs); i++) {
        scene_begin();
        const char *command =
            hx_format(test_arena(), "faults %s --resume --out new/run", runs[i].options);
        scene_expect(command, runs[i].status, "[1/1 ");
        scene_expect(hx_format(test_arena(), "cp -R new before; %s --timeout 99", command),
                     runs[i].status, "1 of its 1 rows are finished");
        scene_expect("diff -r before new >&2", 0, "");
    }
}

static void an_earlier_case_can_be_completed_after_a_later_one(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("set -e; matrix a.mtx; plan() { ungated spgemm --variant cxsparse --input a.mtx "
                 "--resume \"$@\"; }\n"
                 "plan --out whole; cp -R whole run; sed -i 3,\\$d run/faults.csv\n"
                 "plan --out run; plan --out run; cmp whole/spgemm.csv run/spgemm.csv",
                 0, "4 of its 4 rows are finished");
    assert_same_rows("whole", "run");
}

static void any_other_folder_is_refused_unchanged(void **state)
{
    (void)state;
    static const char *const strangers[][3] = {
        {":", "--seed 2", "differ in the seed: 1 against 2"},
        {":", "--shard 1/1", "differ in --shard: none against 1/1"},
        {":", "--variant graphblas", "differ in the points or variants"},
        {":", "--save", "differ in --save"},
        {"matrix in/a.mtx 3", "", "differ in the contents of in/a.mtx"},
        {"matrix in/d.mtx", "", "differ in the number or sizes of the input files"},
        {"sed -i /^plan/d run/run.csv", "", "records no plan"},
        {"sed -i 2d run/spgemm.csv", "", "run/samples.csv:2: these are not the samples of"},
        {"sed -i /matrix=a/d run/samples.csv; sed -i 2d run/spgemm.csv", "",
         "spgemm.csv:2: this is not"},
        {"sed -i '2s/,/\"/' run/spgemm.csv", "", "run/spgemm.csv:2: the line is damaged"},
        {"sed -i 's/$/\\r/' run/spgemm.csv", "", "another program saved the file"},
        {"rm run/samples.csv", "", "run/samples.csv is missing"},
        {"rm run/*; printf mine >run/run.csv", "", "another program saved the file"},
        {"rm -r run; matrix run/mine.mtx", "", "not empty"},
    };
    scene_begin();
    scene_expect("for name in a b c; do matrix in/$name.mtx; done; cp -R in original\n"
                 "products --input in --out cut && truncate -s -9 cut/spgemm.csv",
                 0, "");
    for (size_t i = 0; i < HX_COUNT(strangers); i++) {
        scene_expect(hx_format(test_arena(),
                               "rm -rf in run before; cp -R original in; cp -R cut run; %s\n"
                               "cp -R run before; products --input in --resume --out run %s",
                               strangers[i][0], strangers[i][1]),
                     2, strangers[i][2]);
        scene_expect("diff -r before run >&2", 0, "");
    }
}

// Each pair is the inputs of the first sitting and of the second. b/m.mtx is cut after one row.
static void an_input_is_known_by_its_contents(void **state)
{
    (void)state;
    static const char *const spellings[][3] = {
        {"--input b/m.mtx", "--input \"$PWD/a/../b/m.mtx\"", "m m "},
        {"--input b/m.mtx", "--input link.mtx", "m m "},
        {"--input b", "--input ./b/m.mtx", "m m "},
        {"--input a/m.mtx --input b/m.mtx", "--input ./a/m.mtx --input there//m.mtx",
         "a/m.mtx b/m.mtx a/m.mtx b/m.mtx "},
    };
    for (size_t i = 0; i < HX_COUNT(spellings); i++) {
        scene_begin();
        scene_expect(
            hx_format(test_arena(),
                      "matrix a/m.mtx 1; matrix b/m.mtx 2; ln -s b/m.mtx link.mtx\n"
                      "ln -s b there; products --set type=f64 --set op=aa,aat %s --out run\n"
                      "truncate -s -9 run/spgemm.csv; cp -R run before; matrix b/m.mtx 3",
                      spellings[i][0]),
            0, "");
        const char *again =
            hx_format(test_arena(), "products --set type=f64 --set op=aa,aat %s --resume --out run",
                      spellings[i][1]);
        scene_expect(again, 2, "differ in the contents of ");
        scene_expect("diff -r before run >&2 && matrix b/m.mtx 2", 0, "");
        scene_expect(again, 0, "rows are finished");
        assert_string_equal(scene_cells("run/spgemm.csv", "matrix"), spellings[i][2]);
    }
}

static void a_file_that_is_given_twice_is_resumed(void **state)
{
    (void)state;
    scene_begin();
    scene_expect(
        "matrix a.mtx; matrix b.mtx 3\n"
        "plan() { products --set op=ab --input a.mtx --resume --out run --input \"$1\"; }\n"
        "plan a.mtx && plan a.mtx && plan b.mtx",
        2, "1 of its 1 rows are finished");
}

static void a_live_run_keeps_its_folder(void **state)
{
    (void)state;
    scene_begin();
    const test_run run =
        scene_expect("start_gated --shard 1/1; ungated --shard 1/1 --resume --out run; first=$?\n"
                     "\"$HARNESS\" merge run; rm gate; wait $supervisor && exit $first",
                     2, "--out run: another run is writing to the folder");
    assert_contains(run.err, "shard 1/1 in run is unfinished: it is still running");
    assert_string_equal(scene_cells("run/faults.csv", "variant,status"),
                        "sound:ok gated:ok last:ok ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_that_was_cut_short_is_completed),
        cmocka_unit_test(a_finished_run_keeps_its_files_and_its_status),
        cmocka_unit_test(an_earlier_case_can_be_completed_after_a_later_one),
        cmocka_unit_test(any_other_folder_is_refused_unchanged),
        cmocka_unit_test(an_input_is_known_by_its_contents),
        cmocka_unit_test(a_file_that_is_given_twice_is_resumed),
        cmocka_unit_test(a_live_run_keeps_its_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
