// compare matches rows by their input files, whatever the rows call them.
#include "cluster/scene.h"

// Leaves a run only the facts that 0.2.0 recorded.
#define AS_RELEASED "sed -i '/^spgemm.input/d' "

static void make_files(void)
{
    scene_begin();
    scene_expect("matrix a/m.mtx 1; matrix b/m.mtx 2; matrix twin/m.mtx 1; matrix renamed.mtx 1\n"
                 "mkdir packed; gzip <a/m.mtx >packed/m.mtx.gz; cp -R a b packed",
                 0, "");
}

// Times cannot matter at this threshold.
static void expect_totals(const char *script, const int status, const char *totals)
{
    const test_run run = scene_expect(
        hx_format(test_arena(), "%s\n\"$HARNESS\" compare base new --threshold 1e9", script),
        status, "");
    assert_contains(run.out, totals);
}

static void rows_follow_their_files(void **state)
{
    (void)state;
    static const struct {
        const char *base;
        const char *next;
        int status;
        const char *totals;
    } changes[] = {
        {"a/m.mtx", "b/m.mtx --input a/m.mtx", 0, "added spgemm cxsparse cpu matrix=b/m.mtx"},
        {"a/m.mtx", "twin/m.mtx --input ./a/m.mtx", 0, "added spgemm cxsparse cpu matrix=twin/"},
        {"a/m.mtx --input b/m.mtx", "b/m.mtx", 1, "missing spgemm cxsparse cpu matrix=a/m.mtx"},
        {"a/m.mtx", "renamed.mtx", 0, "\n1 row at"},
        {"a/m.mtx", "b/m.mtx", 1, "1 missing, 1 added\n"},
        {"packed/m.mtx.gz", "packed", 0, " inconclusive, 2 added\n"},
        {"a/m.mtx --input b/m.mtx --set op=ab", "renamed.mtx --input b --set op=ab", 0,
         "\n1 row at"},
    };
    make_files();
    for (size_t i = 0; i < HX_COUNT(changes); i++) {
        scene_expect(hx_format(test_arena(),
                               "rm -rf base new; products --input %s --out base && "
                               "products --input %s --out new",
                               changes[i].base, changes[i].next),
                     0, "");
        static const char *const ages[] = {":", AS_RELEASED "base/run.csv",
                                           AS_RELEASED "new/run.csv"};
        for (size_t k = 0; k < HX_COUNT(ages); k++) {
            // The width of the first column depends on the verdicts that the times bring.
            const test_run run = scene_expect(
                hx_format(test_arena(),
                          "%s; \"$HARNESS\" compare base new --threshold 1e9 >out; status=$?\n"
                          "tr -s ' ' <out; exit $status",
                          ages[k]),
                changes[i].status, "");
            assert_contains(run.out, changes[i].totals);
        }
    }
}

static void an_edited_file_is_still_matched(void **state)
{
    (void)state;
    make_files();
    expect_totals("products --input a/m.mtx --out base; matrix a/m.mtx 77\n"
                  "products --input b/m.mtx --input \"$PWD/a/m.mtx\" --out new",
                  0, "/a/m.mtx was edited\n");
    expect_totals("rm -r base new; printf '0,1\\n1,2\\n' >k.csv\n"
                  "sums() { quick scatter --variant atomic --input k.csv --out \"$1\"; }\n"
                  "sums base; echo 1,3 >>k.csv; sums new",
                  0, "\n1 row at");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_follow_their_files),
        cmocka_unit_test(an_edited_file_is_still_matched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
