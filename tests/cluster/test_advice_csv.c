// Every kind of run folder has its advice.csv, and nothing takes that for a case.
#include "scene.h"

#define INPUTS "set -e; matrix in/a.mtx; matrix 'in/=b, c.mtx'\n"

static void runs_shards_and_merged_runs_have_it(void **state)
{
    (void)state;
    scene_begin();
    scene_expect(INPUTS "products --input in --out whole\n"
                        "for i in 1 2 3; do products --input in --shard $i/3 --out s$i; done\n"
                        "\"$HARNESS\" merge --no-plots s? --out merged; test -s s3/advice.csv",
                 0, "");
    const char *expected = "matrix==b, c type=f64 op=aa:cxsparse matrix=a type=f64 op=aa:cxsparse "
                           ":cxsparse ";
    assert_string_equal(scene_cells("whole/advice.csv", "point,variant"), expected);
    assert_string_equal(scene_cells("merged/advice.csv", "point,variant"), expected);
    assert_string_equal(hx_table_text(scene_table("whole/advice.csv"), 0, "point"),
                        hx_table_text(scene_table("whole/samples.csv"), 0, "point"));
    assert_contains(scene_cells("s1/advice.csv", "reason"), "from shard 1/3 alone");
}

static void an_interrupted_run_has_it_and_resuming_replaces_it(void **state)
{
    (void)state;
    scene_begin();
    scene_run("start_gated; kill -INT $supervisor; wait $supervisor");
    assert_string_equal(scene_cells("run/advice.csv", "variant"), "sound sound ");
    assert_contains(scene_cells("run/advice.csv", "reason"), "the run did not finish");
    scene_expect("rm gate; ungated --resume --out run && ! grep 'not finish' run/advice.csv", 0,
                 "");
}

static void report_writes_it_for_a_run_of_an_earlier_release(void **state)
{
    (void)state;
    scene_begin();
    const test_run copied = test_shell("cp -R tests/formats/format-1 '%s'", scene_path("old"));
    assert_status(&copied, 0);
    scene_expect("set -e; mkdir old/plots; echo '<svg/>' >old/plots/list-rate.opencl.svg\n"
                 "\"$HARNESS\" report old; \"$HARNESS\" report old\n"
                 "! grep -i '<h3>advice' old/report.html && \"$HARNESS\" compare old old",
                 0, "");
    const hx_table *overall = hx_table_where(scene_table("old/advice.csv"), "point", "");
    assert_int_equal(hx_table_rows(overall), 5);
    assert_string_equal(hx_table_text(hx_table_where(overall, "case", "list"), 0, "variant"),
                        "exchange");
}

static void no_case_may_have_its_name(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("\"$HARNESS\" new advice", 2, "by a run's own advice.csv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_shards_and_merged_runs_have_it),
        cmocka_unit_test(an_interrupted_run_has_it_and_resuming_replaces_it),
        cmocka_unit_test(report_writes_it_for_a_run_of_an_earlier_release),
        cmocka_unit_test(no_case_may_have_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
