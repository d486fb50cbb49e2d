// The list case on a device: every variant, awkward sizes, planted faults and bad arguments.
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const portable_variants[] = {"cas",    "exchange", "aggregated", "pairwise",
                                                "direct", "skiplist", "sort"};

static const hx_table *rows_of(const test_run *run, const char *variant)
{
    return hx_table_where(test_table(run, "list.csv"), "variant", variant);
}

static void assert_all_ok(const test_run *run, const char *variant, const size_t points)
{
    assert_status(run, 0);
    assert_int_equal(hx_table_rows(hx_table_where(rows_of(run, variant), "status", "ok")), points);
}

static void assert_portable_ok(const test_run *run, const size_t points)
{
    for (size_t i = 0; i < HX_COUNT(portable_variants); i++) {
        assert_all_ok(run, portable_variants[i], points);
    }
}

static void every_variant_builds_and_reports(void **state)
{
    (void)state;
    const test_run run = test_cases("list --set n=1025 --set lists=1");
    assert_portable_ok(&run, 1);
    assert_string_equal(hx_table_text(rows_of(&run, "pairwise"), 0, "rounds"), "11");
    assert_string_equal(hx_table_text(rows_of(&run, "direct"), 0, "rank_rounds"), "11");
    assert_string_equal(hx_table_text(rows_of(&run, "skiplist"), 0, "levels"), "5");
    static const char *const rates[][2] = {
        {"direct", "walk_adjacent_rate"},  {"direct", "walk_scattered_rate"},
        {"direct", "walk_array_rate"},     {"direct", "rank_adjacent_rate"},
        {"direct", "rank_scattered_rate"}, {"skiplist", "search_skiplist_rate"},
        {"skiplist", "search_list_rate"},  {"skiplist", "search_array_rate"},
    };
    for (size_t i = 0; i < HX_COUNT(rates); i++) {
        const double rate = hx_table_number(rows_of(&run, rates[i][0]), 0, rates[i][1]);
        const hx_table *spread =
            hx_table_where(test_table(&run, "list.rates.csv"), "metric", rates[i][1]);
        assert_true(rate > 0 && hx_table_number(spread, 0, "rate") == rate);
        assert_true(hx_table_number(spread, 0, "rate_q1") <= rate);
        assert_true(hx_table_number(spread, 0, "rate_q3") >= rate);
    }
    assert_string_equal(hx_table_text(rows_of(&run, "skiplist"), 0, "search_length"), "1025");
    for (size_t i = 0; i < HX_COUNT(portable_variants); i++) {
        assert_true(hx_table_number(rows_of(&run, portable_variants[i]), 0, "bandwidth_share") > 0);
    }
    assert_contains(run.out, "Walking adjacent nodes");
}

static void pairwise_takes_log2_rounds(void **state)
{
    (void)state;
    const test_run run = test_cases("list --variant pairwise --set n=1,2,3,1024 --set lists=1");
    assert_all_ok(&run, "pairwise", 4);
    const hx_table *rows = rows_of(&run, "pairwise");
    for (size_t row = 0; row < 4; row++) {
        assert_true(hx_table_number(rows, row, "rounds") ==
                    ceil(log2(hx_table_number(rows, row, "n"))));
    }
}

static void one_node_and_mostly_empty_lists(void **state)
{
    (void)state;
    const test_run run = test_cases("list --set n=1,7 --set lists=1,20001");
    assert_portable_ok(&run, 4);
}

// These sizes cross the tiles of `direct`, and take both kinds of table and the partition in
// `aggregated`.
static void seeded_shapes_of_the_tiled_kernels(void **state)
{
    (void)state;
    const test_run run =
        test_cases("list --variant aggregated --variant direct --seed 5 --set "
                   "keys=uniform,zipf,sorted --set study=build "
                   "--set n=%u --set lists=%u,%u,%u",
                   20000 + hx_random_below(5, 0, 20000), 2 + hx_random_below(5, 1, 30),
                   200 + hx_random_below(5, 2, 3000), 70000 + hx_random_below(5, 3, 9000));
    assert_all_ok(&run, "aggregated", 9);
    assert_all_ok(&run, "direct", 9);
}

static void heads_that_overflow_the_cache_take_passes(void **state)
{
    (void)state;
    const test_run run = test_cases("list --variant aggregated --set n=2097155 --set lists=8388607 "
                                    "--set keys=zipf,sorted");
    assert_all_ok(&run, "aggregated", 2);
    if (hx_table_is(rows_of(&run, "aggregated"), 0, "passes", "1")) {
        test_skip("this device's cache is too small or too large for passes");
    }
}

static void a_long_plain_list_is_not_searched(void **state)
{
    (void)state;
    const test_run run = test_cases("list --variant skiplist --set n=32769 --set lists=1");
    assert_all_ok(&run, "skiplist", 1);
    assert_string_equal(hx_table_text(rows_of(&run, "skiplist"), 0, "search_list_rate"), "");
}

static void no_kernel_races(void **state)
{
    (void)state;
    const test_run few = test_oclgrind("list --set n=267 --set lists=3 --set keys=zipf");
    assert_portable_ok(&few, 1);
    assert_string_equal(few.err, "");
    const test_run many = test_oclgrind("list --variant direct --variant skiplist --variant "
                                        "pairwise --set n=67 --set lists=201 --set keys=zipf");
    assert_status(&many, 0);
    assert_string_equal(many.err, "");
}

// Few nodes; the partition, with several tiles a group and a last one that is not full; a cache; a
// table of all lists, with more nodes than are held.
static void no_route_of_aggregated_races(void **state)
{
    (void)state;
    const test_run run = test_oclgrind(
        "list --variant aggregated --set n=23,131,4203 --set lists=4503 --set keys=uniform,sorted");
    assert_all_ok(&run, "aggregated", 6);
    assert_string_equal(run.err, "");
    const test_run table = test_oclgrind("list --variant aggregated --set n=2503 --set lists=601");
    assert_all_ok(&table, "aggregated", 1);
    assert_string_equal(table.err, "");
}

static void direct_does_not_race_between_tiles(void **state)
{
    (void)state;
    const test_run run =
        test_oclgrind("list --variant direct --set n=701 --set lists=3600 --set study=build");
    assert_all_ok(&run, "direct", 1);
    assert_string_equal(run.err, "");
}

typedef struct fault {
    const char *variant;
    const char *kernel;
    const char *from;
    const char *to;
    const char *message;
} fault;

static const fault faults[] = {
    {"exchange", "push.cl", "next[node] = atomic_xchg(heads + keys[node], node);",
     "next[node] = atomic_xchg(heads + keys[node], node); if (node == 77) next[node] = node;",
     "got node 77 again: a cycle"},
    {"exchange", "push.cl", "heads + keys[node]", "heads + (node == 77 ? 0 : keys[node] / 2)",
     "expected a link within the list"},
    {"cas", "push.cl", "items[node] = item;", "items[node] = item == 77 ? 78 : item;",
     "item 77: expected in one node"},
    {"aggregated", "aggregated.cl", "chains.front[slot] = link;", "chains.front[slot] = END;",
     "never reached"},
    {"pairwise", "known.cl", "if (id < nodes)", "if (id + 1 < nodes)", "never written"},
    {"direct", "layout.cl", "sums[list] = sum;\n}\n\n// The same",
     "sums[list] = sum + 1;\n}\n\n// The same", "traversal sums"},
    {"direct", "layout.cl", "jump.y + further.y", "jump.y + 1", "rank of node"},
    {"skiplist", "skiplist.cl", "node.y >= value", "node.y >= value || level == 1",
     "level 1: out of order"},
    {"skiplist", "skiplist.cl", " && nodes[item].y == query.y", "", "search results"},
    {"sort", "array.cl", "keys[middle] < list", "keys[middle] <= list", "offsets"},
};

static void planted_faults_fail_their_row(void **state)
{
    (void)state;
    for (const fault *planted = faults; planted < faults + HX_COUNT(faults); planted++) {
        const bool shipped = strcmp(planted->variant, "aggregated") == 0;
        const test_run run =
            test_mutated(hx_format(test_arena(), "%s/list/kernels/%s",
                                   shipped ? "library" : "cases", planted->kernel),
                         planted->from, planted->to, "list --variant %s --set n=%u --set lists=3",
                         planted->variant, shipped ? 1U << 17 : 1000);
        assert_status(&run, 1);
        const hx_table *rows = rows_of(&run, planted->variant);
        assert_string_equal(hx_table_text(rows, 0, "status"), "failed");
        assert_contains(hx_table_text(rows, 0, "detail"), planted->message);
        assert_string_equal(hx_table_text(rows, 0, "time_s"), "");
    }
}

static void only_keys_in_no_order_are_partitioned(void **state)
{
    (void)state;
    const uint32_t nodes = test_device_is_gpu() ? 1U << 24 : (uint32_t)hx_host_threads() << 14;
    const test_run run = test_mutated(
        "library/list/kernels/partition.cl", "heads[list] = fronts[slot];", "",
        "list --variant aggregated --set n=%u --set lists=%u --set keys=uniform,sorted", nodes,
        nodes / 2 + 70000);
    const hx_table *rows = rows_of(&run, "aggregated");
    assert_contains(hx_table_text(rows, 0, "detail"), "never reached");
    assert_string_equal(hx_table_text(rows, 1, "status"), "ok");
}

static void the_survey_times_the_builds_alone(void **state)
{
    (void)state;
    const test_run run = test_cases("list --preset survey");
    assert_all_ok(&run, "aggregated", 24);
    assert_all_ok(&run, "exchange", 24);
    assert_int_equal(hx_table_rows(hx_table_where(test_table(&run, "list.csv"), "study", "build")),
                     3 * 24);
}

static void a_full_heap_gives_no_rate(void **state)
{
    (void)state;
    const test_run run = test_cases(
        "list --variant malloc --variant exchange --set n=2^20 --set lists=16 --set heap=2^22");
    const hx_table *rows = rows_of(&run, "malloc");
    assert_status(&run, 0);
    assert_string_equal(hx_table_text(rows, 0, "status"), "skipped");
    assert_string_equal(hx_table_text(rows, 0, "rate"), "");
    if (!hx_table_is(rows, 0, "backend", "cuda")) {
        test_skip("the device heap needs CUDA");
    }
    assert_true(hx_table_number(rows, 0, "failed_allocations") > 0);
}

// No OpenCL run compiles them, so they borrow the prelude from the dump of another program.
static void the_heap_kernels_compile(void **state)
{
    (void)state;
    if (test_shell("test -x \"$BUILD/nvrtc-check\"").status != 0) {
        test_skip("this build has no CUDA toolkit");
    }
    const test_run run = test_shell(
        "d='%s' && mkdir \"$d\" && HARNESS_DUMP_KERNELS=\"$d\" \"$HARNESS\" list --device %s "
        "--preset quick --variant exchange --no-plots --out \"$d/run\" && "
        "{ sed '\\|^#line 1 \"cases/list/|,$d' \"$d\"/*push.cl && "
        "grep -hv '^#include' library/list/kernels/links.cl cases/list/kernels/heap.cu; } "
        ">\"$d/heap\" && "
        "\"$BUILD/nvrtc-check\" 90 \"$d/heap\"",
        test_path("kernels"), test_device_selector());
    assert_status(&run, 0);
}

static void bad_values_are_refused(void **state)
{
    (void)state;
    static const char *const settings[] = {"n=0", "n=2^30", "lists=0", "keys=normal"};
    for (size_t i = 0; i < HX_COUNT(settings); i++) {
        const test_run run = test_cases("list --set %s", settings[i]);
        assert_status(&run, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_variant_builds_and_reports),
        cmocka_unit_test(pairwise_takes_log2_rounds),
        cmocka_unit_test(one_node_and_mostly_empty_lists),
        cmocka_unit_test(seeded_shapes_of_the_tiled_kernels),
        cmocka_unit_test(heads_that_overflow_the_cache_take_passes),
        cmocka_unit_test(a_long_plain_list_is_not_searched),
        cmocka_unit_test(no_kernel_races),
        cmocka_unit_test(no_route_of_aggregated_races),
        cmocka_unit_test(direct_does_not_race_between_tiles),
        cmocka_unit_test(planted_faults_fail_their_row),
        cmocka_unit_test(only_keys_in_no_order_are_partitioned),
        cmocka_unit_test(the_survey_times_the_builds_alone),
        cmocka_unit_test(a_full_heap_gives_no_rate),
        cmocka_unit_test(the_heap_kernels_compile),
        cmocka_unit_test(bad_values_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
