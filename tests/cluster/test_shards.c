// --shard and merge.
#include "scene.h"

#include <string.h>

#define MERGE "\"$HARNESS\" merge --no-plots "

static void merged_shards_are_one_run(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("plan() { faults list --variant sound --variant skips --variant last "
                 "--variant exchange --set n=64,80 --set 'label==a\"b,reject' --save \"$@\"; }\n"
                 "plan --out whole; for i in 1 2 3; do plan --shard $i/3 --out s$i; done\n" MERGE
                 "s3 s1 s2 --out merged",
                 0, "from 3 shards; 6 failed");
    assert_same_rows("whole", "merged");
    assert_string_equal(scene_cells("whole/list.csv", "variant,n,lists,status"),
                        scene_cells("merged/list.csv", "variant,n,lists,status"));
    scene_expect("set -e; diff -r whole/outputs merged/outputs >&2\n"
                 "test \"$(ls whole)\" = \"$(ls merged)\"; cat s?/faults.csv | sort -u >parts\n"
                 "sort merged/faults.csv | diff - parts >&2\n"
                 "keys() { cut -d, -f1 $1/run.csv | grep -v -e ^shard[.] -e ^merge[.] | sort; }\n"
                 "keys whole >whole.keys; keys merged | diff - whole.keys >&2\n"
                 "grep -q '^shard.2.command,.*--shard 2/3' merged/run.csv\n"
                 "\"$HARNESS\" compare whole merged --threshold 1000",
                 0, "");
}

static void empty_shards_merge_and_the_result_can_be_drawn(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("set -e; matrix in/a.mtx; matrix in/b.mtx\n"
                 "for i in 1 2 3; do products --input in --shard $i/3 --out s$i; done",
                 0, "shard 3/3 has 0 of the 2 rows");
    const test_run merged = scene_expect(MERGE "s? --out merged", 0, "merged 2 rows");
    assert_contains(merged.out, "cxsparse");
    assert_string_equal(scene_cells("merged/spgemm.csv", "matrix,status"), "a:ok b:ok ");
    scene_expect("set -e; test $(grep -c ^input_sha256 merged/run.csv) = 2\n"
                 "\"$HARNESS\" plot merged; \"$HARNESS\" report merged; test -s merged/report.html",
                 0, "");
}

static void the_deal_follows_sizes_and_not_the_place(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("set -e; for name in a b c d e; do matrix in/$name.mtx; done\n"
                 "yes '' | head -c 13000000 >>in/c.mtx; mkdir there; cp -R in there/copy\n"
                 "products --input in --shard 1/2 --out s1\n"
                 "products --input \"$PWD/there/copy/\" --shard 2/2 --out s2\n" MERGE
                 "s1 s2 --out merged",
                 0, "");
    assert_string_equal(scene_cells("s1/spgemm.csv", "matrix"), "c ");
    assert_string_equal(scene_cells("merged/spgemm.csv", "matrix"), "a b c d e ");
}

// Each file has two points, which go to different shards.
static void an_input_is_known_by_its_contents(void **state)
{
    (void)state;
    scene_begin();
    scene_expect(
        "set -e; matrix a/m.mtx 1; matrix b/m.mtx 2; mkdir copy edited\n"
        "cp -R a b copy; matrix edited/a/m.mtx 3; matrix edited/b/m.mtx 4\n"
        "part() { products --set op=aa,aat --input $1/a/m.mtx --input $1/b/m.mtx "
        "--shard $2/4 --out $3; }\n"
        "for i in 1 2 3; do part . $i s$i; done; part copy 4 same; part edited 4 other\n" MERGE
        "s1 s2 s3 same --out merged; part . 4 s4\n" MERGE "s1 s2 s3 s4 --out plain\n"
        "\"$HARNESS\" compare plain merged --threshold 1000",
        0, "merged 4 rows");
    scene_expect(MERGE "s1 s2 s3 other", 2, "differ in the contents of edited/");
}

static void shards_on_twin_cards_merge(void **state)
{
    (void)state;
    scene_begin();
    const test_run devices = scene_run("POCL_DEVICES='pthread pthread' \"$HARNESS\" devices");
    if (!strstr(devices.out, " #2") || strstr(devices.out, "opencl:2")) {
        test_skip("twin devices are made with PoCL alone");
    }
    scene_expect(
        "export POCL_DEVICES='pthread pthread'; for i in 1 2; do DEVICE=opencl:$((i - 1))\n"
        "faults --variant last --set n=8,9 --shard $i/2 --out s$i; done\n" MERGE
        "s1 s2 --out merged",
        0, "merged 2 rows");
    assert_null(strchr(scene_cells("merged/faults.csv", "device"), '#'));
}

static void merge_names_every_fault_and_writes_nothing(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("set -e; for name in a b c d e; do matrix in/$name.mtx; done\n"
                 "for i in 1 2 4; do products --input in --shard $i/5 --out s$i; done\n"
                 "products --input in/a.mtx --out whole; cp -R s1 twin; mkdir empty\n"
                 "sed -i /^complete/d s2/run.csv; sed -i '$d' s4/spgemm.csv",
                 0, "");
    const test_run run =
        scene_expect(MERGE "s1 s2 s4 twin whole empty --out merged", 2, "nothing was merged");
    assert_contains(run.err, "missing shards: 3/5, 5/5\n");
    assert_contains(run.err, "shard 2/5 in s2 is unfinished: run its command again with --resume");
    assert_contains(run.err, "shard 4/5 in s4 is unfinished");
    assert_contains(run.err, "shard 1/5 is given twice: as s1 and as twin");
    assert_contains(run.err, "whole is not a shard");
    assert_contains(run.err, "empty is not a run's folder");
    scene_expect("test ! -e merged", 0, "");
    scene_expect("products --input in --shard 20/99 --out wide; " MERGE "wide", 2,
                 "missing shards: 1/99 to 19/99, 21/99 to 99/99\n");
}

static void shards_of_other_plans_are_refused(void **state)
{
    (void)state;
    static const char *const strangers[][2] = {
        {"second --seed 2", "the seed: 1 against 2"},
        {"second --shard 2/3", "the number of shards: 2 against 3"},
        {"second --set type=f32", "the points or variants"},
        {"second --cache cold", "--cache: warm against cold"},
        {"second --load \"$BUILD/harness-faults.so\"", "the code of --kernel, -D or --load"},
        {"second; sed -i 's/^commit,/&0/' s2/run.csv", "the program's commit"},
        {"second; sed -i 's/^plan.devices,/&x/' s2/run.csv", "the devices"},
        {"second; sed -i 's/^spgemm.kernels,/&0/' s2/run.csv", "the sources of a case's kernels"},
        {"second; sed -i '1s/nnz_a/nnz/' s2/spgemm.csv", "the columns of spgemm.csv"},
        {"mv in/a.mtx in/b.mtx; second; mv in/b.mtx in/a.mtx", "the names of the input files"},
        {"matrix in/a.mtx 22; second", "the number or sizes of the input files"},
    };
    scene_begin();
    scene_expect("matrix in/a.mtx; products --input in --shard 1/2 --out s1", 0, "");
    for (size_t i = 0; i < HX_COUNT(strangers); i++) {
        const char *script = hx_format(
            test_arena(),
            "second() { products --input in --shard 2/2 --out s2 \"$@\"; }; rm -rf s2; %s\n" MERGE
            "s1 s2 --out merged",
            strangers[i][0]);
        assert_contains(scene_expect(script, 2, "s1 and s2 do not belong together").err,
                        strangers[i][1]);
    }
}

static void a_users_kernel_is_part_of_the_plan(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("echo '#define SPARE 1' >more.h; { echo '#include \"more.h\"'\n"
                 "cat \"$ROOT/examples/kernels/scatter.cl\"; } >mine.cl\n"
                 "cat >part <<'END'\n"
                 "quick scatter --kernel mine.cl --variant mine --set n=64 --set bins=4,8 "
                 "--set keys=uniform --set type=f32 --set values=random -D EACH=1,2 "
                 "--shard $shard/2 --resume --out s$shard $more\n"
                 "END\nfor shard in 1 2; do . ./part || exit; done\n"
                 "grep -x \"kernel_sha256.*more.h,$(sha256sum <more.h | cut -c-64)\" s1/run.csv",
                 0, "");
    assert_contains(scene_expect(MERGE "s1 s2 --out merged", 0, "").out, "mine:EACH=2");
    assert_string_equal(scene_cells("merged/scatter.csv", "bins,EACH,status"),
                        "4:1:ok 4:2:ok 8:1:ok 8:2:ok ");
    scene_expect("shard=1 more='-D GROUP_SIZE=64'; . ./part", 2, "the code of --kernel, -D");
    scene_expect("echo '#define SPARE 2' >more.h; shard=1; . ./part", 2, "the code of --kernel");
}

static void a_users_kernel_is_part_of_the_replay(void **state)
{
    (void)state;
    scene_begin();
    const test_run run = scene_expect(
        "sed 's/own\\[bin\\] = 0/own[bin] = START/' \"$ROOT/examples/kernels/scatter.cl\" >'my "
        "k.cl'\n"
        "quick scatter --kernel 'my k.cl' --variant my_k --set n=64 --set bins=4 -D START=0,9 "
        "--set keys=uniform --set type=f32 --set values=random --out run 2>log\n"
        "eval \"$(sed -n 's/^  replay: //p' log) --no-plots --out again\"",
        1, "[1/1 ");
    assert_contains(run.err, "--kernel 'my k.cl' -D START=9 --variant my_k ");
    assert_string_equal(hx_table_text(scene_table("again/scatter.csv"), 0, "detail"),
                        hx_table_text(scene_table("run/scatter.csv"), 1, "detail"));
}

static void another_host_is_noted_and_nothing_is_overwritten(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("matrix in/a.mtx; for i in 1 2; do products --input in --shard $i/2 --out s$i; "
                 "done\nsed -i 's/^host,.*/host,other/' s2/run.csv; cp -R s1 before\n" MERGE
                 "s1 s2 --out merged && grep -x shard.2.host,other merged/run.csv",
                 0, "warning: the shards differ in host");
    scene_expect(MERGE "s1 s2 --out merged", 2, "not empty");
    scene_expect(MERGE "s1 s2 --out s1", 2, "not empty");
    scene_expect("diff -r before s1 && " MERGE "s1 s2 && test -s results/*/spgemm.csv", 0, "");
}

static void mistakes_in_the_options_are_named(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("for shard in 0/4 5/4 1/0 3 1/2/3 a/b -1/2 1/100001; do\n"
                 "  faults --shard $shard; test $? = 2 || exit; done; test ! -e results",
                 0, "--shard 0/4: needs I/N, such as 3/8, with I from 1 to N");
    scene_expect("faults --resume", 2, "--resume needs --out");
    scene_expect("quick reproduce --shard 1/2", 2, "reproduce does not take --shard");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merged_shards_are_one_run),
        cmocka_unit_test(empty_shards_merge_and_the_result_can_be_drawn),
        cmocka_unit_test(the_deal_follows_sizes_and_not_the_place),
        cmocka_unit_test(an_input_is_known_by_its_contents),
        cmocka_unit_test(shards_on_twin_cards_merge),
        cmocka_unit_test(merge_names_every_fault_and_writes_nothing),
        cmocka_unit_test(shards_of_other_plans_are_refused),
        cmocka_unit_test(a_users_kernel_is_part_of_the_plan),
        cmocka_unit_test(a_users_kernel_is_part_of_the_replay),
        cmocka_unit_test(another_host_is_noted_and_nothing_is_overwritten),
        cmocka_unit_test(mistakes_in_the_options_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
