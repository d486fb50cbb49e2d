// The recommendation, on rows that are made up for the test and the real cases' advice.ini.
#include "support.h"

#include "driver/base/case_files.h"
#include "driver/base/document.h"
#include "driver/report/advice/advice.h"
#include "driver/report/advice/advice_csv.h"
#include "driver/results/folder.h"

#include <math.h>
#include <string.h>

#define SCATTER "bins,type|total_error,max_error,scratch_bytes,distinct_results,overflows,flags"
#define INTERP "grid|total_error,max_error,grid_max_error,memory_bytes,pack_s,filter_error"
#define SCHEMES "grid|total_error,max_error,scheme,memory_bytes"
#define OLD_INTERP "grid|max_error,grid_max_error,memory_bytes,pack_s"
#define RNG "range,seeding|total_error,max_error"
#define KERNELS "bins|total_error,max_error,kernel,unproven,detail"

typedef struct advised {
    const char *text; // the sentences
    const char *path; // of advice.csv
    const hx_table *rows;
} advised;

// `row` is "VARIANT,PARAMETERS|TIME|METRICS". The time may be a status, or a number after * for an
// inexact row or after ~ for one with wide quartiles. Metrics that it leaves off are empty.
static void add_row(builder *to, const char *name, const char *row, const size_t metric_count)
{
    const strings parts = strings_split(to->arena, row, '|');
    const char *timing = parts.items[1];
    const double spread = timing[0] == '~' ? 1.25 : 1;
    double time = 0;
    document_add(to, "%s,cuda,Card,%s,", name, parts.items[0]);
    if (hx_text_real(timing + strspn(timing, "*~"), &time) == HX_PARSED) {
        document_add(to, "%s,%.17g,%g,%g,1,%.17g", timing[0] == '*' ? "inexact" : "ok", time,
                     time / spread, time * spread, 1 / time);
    } else {
        document_add(to, "%s,,,,,", timing);
    }
    const strings metrics = strings_split(to->arena, parts.count > 2 ? parts.items[2] : NULL, ',');
    for (size_t i = 0; i < metric_count; i++) {
        document_add(to, ",%s", i < metrics.count ? metrics.items[i] : "");
    }
    builder_add(to, "\n");
}

// `columns` is "PARAMETERS|METRICS", and semicolons separate the rows.
static advised advise_case(const hx_case *study, const char *facts, const char *columns,
                           const char *rows)
{
    hx_arena *arena = test_arena();
    const char *folder = test_path("run");
    folder_make(arena, folder);
    builder text = {.arena = arena};
    document_add(&text, "key,value\nformat_version,1\ndevice.cuda:0,Card\n%s\n%s", facts,
                 "device_type.cuda:0,gpu\ncomplete,1\n");
    document_save(&text, hx_format(arena, "%s/run.csv", folder));

    const strings heading = strings_split(arena, columns, '|');
    text = (builder){.arena = arena};
    document_add(&text, KEY_HEADING ",%s,status,time_s,time_q1_s,time_q3_s,samples,rate,%s\n",
                 heading.items[0], heading.items[1]);
    const strings lines = strings_split(arena, rows, ';');
    const size_t metric_count = strings_split(arena, heading.items[1], ',').count;
    for (size_t i = 0; i < lines.count; i++) {
        add_row(&text, study->name, lines.items[i], metric_count);
    }
    document_save(&text, hx_format(arena, "%s/%s.csv", folder, study->name));

    advice_csv_update(&(catalog){.cases = &study, .count = 1}, folder);
    const stored_run run = stored_read_tables(arena, folder);
    assert_int_equal(run.case_count, 1);
    const demands wanted = demands_recorded(arena, run.facts);
    const strings sentences = advice_for(arena, study, run.facts, &wanted, run.cases[0].table);
    const char *path = hx_format(arena, "%s/advice.csv", folder);
    return (advised){strings_join(arena, &sentences, " "), path, test_csv(path)};
}

static advised advise(const char *name, const char *facts, const char *columns, const char *rows)
{
    const catalog known = catalog_open(test_arena(), &(strings){0});
    return advise_case(catalog_find(test_arena(), &known, name), facts, columns, rows);
}

// The variant at each point, and last that for all, with - for none.
static void assert_choices(const advised *given, const char *expected)
{
    strings names = {0};
    const size_t count = hx_table_rows(given->rows);
    for (size_t row = 0; row < count; row++) {
        const char *variant = hx_table_text(given->rows, row, "variant");
        strings_add(test_arena(), &names, variant[0] ? variant : "-");
        assert_int_equal(hx_table_is(given->rows, row, "point", ""), row + 1 == count);
        assert_false(hx_table_is(given->rows, row, "reason", ""));
    }
    assert_string_equal(strings_join(test_arena(), &names, " "), expected);
}

static const char *overall(const advised *given, const char *column)
{
    return hx_table_text(given->rows, hx_table_rows(given->rows) - 1, column);
}

static void assert_lacks(const char *text, const char *part)
{
    if (strstr(text, part)) {
        fail_msg("'%s' is in: %s", part, text);
    }
}

static void the_fastest_is_named_with_its_costs_and_its_page(void **state)
{
    (void)state;
    const advised given = advise("interp", "", OLD_INTERP,
                                 "hardware,8|2|0.002,,4e6;buffer,8|4|1e-7,,4e6;model8,8|0.1|0.002;"
                                 "packed,8|1|1e-7,,3.2e7,6.5");
    assert_contains(given.text,
                    "docs/cases/interp.md): the fastest, 2 times hardware; error 1e-07; "
                    "memory 32 MB; its conversion pays after 7 uses; in your program, call "
                    "hk_interp_sample with HK_LAYOUT_FACES.");
    const char *path = given.text + strlen("Use packed (");
    assert_contains(test_read(hx_format(test_arena(), "%.*s", (int)strcspn(path, ")"), path)),
                    "`packed`");
    assert_choices(&given, "packed packed");
    assert_string_equal(hx_table_text(given.rows, 0, "point"), "grid=8");
    assert_string_equal(hx_table_text(given.rows, 0, "lead"), "2");
}

static void error_memory_and_lead_come_from_all_points(void **state)
{
    (void)state;
    const advised given = advise("scatter", "", SCATTER,
                                 "auto,1,f32|1|1e-7,1e-7,1e6;atomic,1,f32|8|1e-3,1e-3;"
                                 "auto,2,f32|2|1e-3,1e-3,3e9;atomic,2,f32|1|1e-3,1e-3");
    assert_choices(&given, "auto atomic auto");
    assert_contains(given.text, "at all 2 points, 2 times atomic in geometric mean; error up to "
                                "0.001; memory up to 3 GB; in your program, call hk_scatter_add "
                                "with HK_SCATTER_FASTEST. atomic is 2 times as fast at bins=2.");
    assert_string_equal(overall(&given, "error"), "0.001");
    assert_true(fabs(hx_table_number(given.rows, 2, "lead") - 2) < 1e-12);
}

static void one_bad_point_bars_a_variant_from_all_together(void **state)
{
    (void)state;
    static const char *const flaws[][3] = {
        {"max_error,1e-6", ";sort,3,f32|1|1e-3,0", "has total_error 0.001 at bins=3, over the"},
        {"max_error,1e-6", ";sort,3,f32|1|,0", "has no total_error at bins=3"},
        {"max_error,1e-6", ";sort,3,f32|1|nan,0", "has no total_error at bins=3"},
        {"max_error.scratch_bytes,0", ";sort,3,f32|1|0,0,8", "has scratch_bytes 8 at bins=3"},
        {"", ";sort,3,f32|1|0.5,0.5", "over the default limit of 0.01"},
        {"reproducible,1", ";sort,3,f32|1|0,0,0,2", "is not reproducible at bins=3"},
        {"", ";sort,3,f32|*1|0,0", "is inexact at bins=3"},
        {"", ";sort,3,f32|failed", "went wrong at bins=3"},
        {"", ";sort,3,f32|timeout", "went wrong at bins=3"},
        {"", ";sort,3,f32|skipped", "was skipped at bins=3"},
        {"", ";sort,3,f32|1|0,0,0,1,0,noisy clock-mismatch", "clock-mismatch at bins=3"},
        {"", "", "did not run at bins=3"},
    };
    for (size_t i = 0; i < HX_COUNT(flaws); i++) {
        const advised given =
            advise("scatter", flaws[i][0], SCATTER,
                   hx_format(test_arena(),
                             "sort,1,f32|1|0,0,0,1,0,noisy throttled;fixed,1,f32|4|0,0,0,1;"
                             "sort,2,f32|1|0,0,0,1;fixed,2,f32|4|0,0,0,1;fixed,3,f32|4|0,0,0,1%s",
                             flaws[i][1]));
        assert_choices(&given, "sort sort fixed fixed");
        assert_contains(given.text, "Use fixed ");
        assert_contains(given.text, "sort is 4 times as fast at 2 points (bins=1,2), but it ");
        assert_contains(given.text, flaws[i][2]);
    }
}

static void where_none_serves_all_each_point_has_its_own(void **state)
{
    (void)state;
    const advised given = advise("scatter", "", SCATTER,
                                 "private,1,f32|1|0,0;atomic,1,f32|2|0.5,0.5;private,2,f32|1|0,0;"
                                 "private,3,f32|skipped;atomic,3,f32|2|0,0");
    assert_choices(&given, "private private atomic -");
    assert_contains(overall(&given, "reason"), "private, which serves most, was skipped at bins=3");
    assert_string_equal(overall(&given, "error"), "");
    assert_contains(given.text, "At 2 points (bins=1,2), use private ");
    assert_contains(given.text, "At bins=3, use atomic:");
    assert_lacks(given.text, "Use ");

    const advised alone =
        advise("scatter", "", SCATTER, "private,1,f32|1|0,0;private,3,f32|skipped");
    assert_choices(&alone, "private - -");
}

static void thousands_of_points_take_a_few_lines(void **state)
{
    (void)state;
    static const char *const names[] = {"atomic", "private", "cached", "sort", "fixed", "auto"};
    builder rows = {.arena = test_arena()};
    for (size_t i = 0; i < 3000; i++) {
        document_add(&rows, "%s%s,%zu,f32|1|%g,0", i ? ";" : "", names[i % HX_COUNT(names)], i,
                     i % 100 ? 0 : (double)(i + 1));
    }
    const advised given = advise("scatter", "max_error,1e-6", SCATTER, rows.text);
    assert_int_equal(hx_table_rows(given.rows), 3001);
    assert_contains(given.text, "At 500 points, such as bins=1, use private ");
    assert_contains(given.text, "at 30 of 3000 points, the worst being bins=2900: ");
    assert_true(strlen(given.text) < 1000);
}

static void overlapping_quartiles_and_small_leads_are_ties(void **state)
{
    (void)state;
    assert_contains(advise("interp", "", OLD_INTERP, "hardware,8|~2|0;buffer,8|~2.5|0").text,
                    "the fastest, but tied with buffer;");
    assert_contains(advise("interp", "", OLD_INTERP, "hardware,8|2|0;buffer,8|2.04|0").text,
                    "tied with buffer;");
}

static void a_bare_budget_bounds_the_total_error_where_there_is_one(void **state)
{
    (void)state;
    static const char rows[] = "atomic,1,f32|1|0.12,0;fixed,1,f32|2|0.11,1e-8";
    advised given = advise("scatter", "max_error,1e-6", SCATTER, rows);
    assert_choices(&given, "- -");
    assert_contains(given.text,
                    "the closest, fixed, has total_error 0.11, over the budget of 1e-06; "
                    "the precision and range of f32 limit it: try --set type=f64.");
    assert_contains(overall(&given, "reason"), "type=f64");

    given = advise("scatter", "max_error.max_error,1e-6", SCATTER, rows);
    assert_choices(&given, "atomic atomic");
    assert_string_equal(overall(&given, "error"), "0.12");
    given = advise("scatter", "max_error,1\nmax_error.max_error,0", SCATTER,
                   "atomic,1,f32|1|2,0;sort,1,f32|2|0,1e-9;fixed,1,f32|3|1,0");
    assert_choices(&given, "fixed fixed");

    static const char stored[] = "hardware,8|1|0.002,0.1;buffer,8|2|1e-7,0.1";
    given = advise("interp", "max_error,1e-6", OLD_INTERP, stored);
    assert_choices(&given, "buffer buffer");
    given = advise("list", "max_error,0\nmax_error.total_error,0", "lists|passes", "exchange,1|1");
    assert_choices(&given, "exchange exchange");
}

static void a_metric_of_some_variants_binds_only_those(void **state)
{
    (void)state;
    const advised given = advise("interp", "max_error.filter_error,1e-4", INTERP,
                                 "hardware,8|1|0,0,0,1,,0.002;buffer,8|2|0,0");
    assert_choices(&given, "buffer buffer");
}

static void hints_fit_the_cause_and_skip_what_is_in_use(void **state)
{
    (void)state;
    const char *text = advise("interp", "max_error,1e-6", INTERP, "buffer,8|2|0.02,1e-7,0.02").text;
    assert_contains(text, "the grid limits it: try a finer grid; try --variant bspline.");
    text =
        advise("interp", "", INTERP, "auto,8|1|0.3,0;tricubic,8|2|0.05,0;bspline,8|2|0.09,0").text;
    assert_contains(text,
                    "of 0.3; tricubic errs under a third as much on the same grid: try --max");
    assert_lacks(text, "bspline errs");
    text = advise("interp", "", INTERP, "auto,8|1|0.3,0;bspline,8|2|0.09,0").text;
    assert_contains(text, "bspline errs under a third");
    assert_lacks(advise("interp", "", INTERP, "auto,8|1|0.3,0;bspline,8|2|0.2,0").text,
                 "errs under");
    text = advise("interp", "max_error.max_error,0", INTERP, "buffer,8|2|0.02,1e-7,0.02").text;
    assert_contains(text, "rounding in float limits it.");
    assert_lacks(text, "try");
    text = advise("scatter", "max_error,0", SCATTER, "fixed,1,f64|1|1e-16,1e-16").text;
    assert_contains(text, "the closest, fixed,");
    assert_lacks(text, "try");
    text = advise("scatter", "max_error,1e-9", SCATTER, "fixed,1,f32|1|1,0;fixed,1,f64|1|0,0").text;
    assert_contains(text, "At type=f64, use fixed");
    assert_lacks(text, "try");
    text =
        advise("scatter", "max_error,1e-9", SCATTER, "fixed,1,f64|1|0,0;atomic,2,f64|1|1e-3,1e-3")
            .text;
    assert_contains(text, "try --variant '*'");
    assert_contains(advise("scatter", "", SCATTER, "atomic,1,f32|1|1,,0,1,3").text,
                    "some sums overflow the type: try --set type=f64");
}

static void every_scheme_is_a_candidate(void **state)
{
    (void)state;
    static const char rows[] =
        "hardware,8|2|0.0021,0.002,trilinear;buffer,8|3|0.002,1e-7,trilinear;"
        "tetrahedral,8|2.5|0.004,1e-7,tetrahedral;tricubic,8|16|1e-4,3e-7,tricubic";
    advised given = advise("interp", "", SCHEMES, rows);
    assert_choices(&given, "hardware hardware");
    assert_contains(given.text, "tricubic, with total_error 0.0001 against 0.0021, in 8 times the");
    assert_contains(given.text, "buffer, with max_error 1e-07 against 0.002, in 1.5 times the");
    given = advise("interp", "max_error,1e-3", SCHEMES, rows);
    assert_choices(&given, "tricubic tricubic");
    given = advise("interp", "max_error.max_error,1e-6", SCHEMES, rows);
    assert_choices(&given, "tetrahedral tetrahedral");
}

static void a_budget_gives_each_scheme_its_grid(void **state)
{
    (void)state;
    static const char rows[] =
        "auto,64|1|0.01,1e-7,trilinear,4e6;auto,32|1|0.04,1e-7,trilinear,5e5;"
        "tricubic,64|8|5e-4,1e-7,tricubic,4e6;tricubic,32|7|4e-3,1e-7,tricubic,5e5;"
        "bspline,64|1.5|6e-5,1e-7,bspline,4e6;bspline,32|2|5e-4,1e-7,bspline,6e5";
    assert_contains(
        advise("interp", "max_error,1e-3", SCHEMES, rows).text,
        "If you can choose the grid, for this budget: "
        "bspline needs grid=32, where bspline takes 2e+03 ms and 600 kB, with an error of 0.0005. "
        "tricubic needs grid=64, where tricubic takes 8e+03 ms and 4 MB, with an error of 0.0005. "
        "trilinear misses it up to grid=64, with total_error 0.01; by its trend it needs about "
        "grid=203.");
    assert_lacks(advise("interp", "", SCHEMES, rows).text, "If you can choose");
}

static void a_point_is_named_by_its_input(void **state)
{
    (void)state;
    assert_contains(advise("interp", "", "field,boundary|total_error,max_error",
                           "auto,salt,repeat|1|0.001,0;auto,water,clamp|1|0.3,0")
                        .text,
                    "0.3 at field=water");
}

static void the_cheapest_that_is_ten_times_as_accurate_is_named(void **state)
{
    (void)state;
    const char *text = advise("scatter", "", SCATTER,
                              "auto,1,f32|1|1e-5,1e-5;cub,1,f32|1.5|2e-6,2e-6;racy,1,f32|*1|0,0;"
                              "fixed,1,f32|2|9e-7,9e-7;sort,1,f32|3|0,0")
                           .text;
    assert_contains(text, "More accurate than auto: fixed, with total_error 9e-07 against 1e-05, "
                          "in 2 times the time.");
    assert_lacks(advise("scatter", "", SCATTER, "auto,1,f32|1|0,0;fixed,1,f32|2|0,0").text, "More");
    assert_lacks(
        advise("scatter", "", SCATTER, "auto,1,f32|1|2e-5,1e-6;fixed,1,f32|2|4e-5,1e-8").text,
        "More");
}

static void without_a_budget_our_cases_allow_one_per_cent_at_most(void **state)
{
    (void)state;
    for (const hx_case *const *study = built_in_cases; *study; study++) {
        const strings metrics = case_metric_names(test_arena(), *study);
        if (strings_contain(&metrics, "max_error")) {
            static const char rows[] = "one,1|1|0.011,0.011;other,1|2|0,0";
            advised given = advise_case(*study, "", "size|total_error,max_error", rows);
            assert_choices(&given, "other other");
            given = advise_case(*study, "max_error.time_s,9", "size|total_error,max_error", rows);
            assert_choices(&given, "other other");
            given = advise_case(*study, "max_error,0.02", "size|total_error,max_error", rows);
            assert_choices(&given, "one one");
        }
    }
    assert_contains(advise("scatter", "", SCATTER, "atomic,1,f32|1|0.12,0").text,
                    "Mind the total_error of 0.12; the precision and range of f32 limit it: try");
}

static void biased_mappings_and_equal_streams_are_not_recommended(void **state)
{
    (void)state;
    static const char rows[] = "modulo,2..7,seed|1|1e-9,1e-9;rejection,2..7,seed|2|0,0";
    advised given = advise("rng", "", RNG, rows);
    assert_choices(&given, "rejection rejection");
    given = advise("rng", "max_error,1e-6", RNG, rows);
    assert_choices(&given, "modulo modulo");
    given = advise("rng", "max_error,1", RNG, "rejection,2..7,alike|2|0,0");
    assert_choices(&given, "- -");
    assert_contains(given.text, "every thread draws the same stream");
    assert_lacks(given.text, "rejection");
}

static void the_published_table_is_no_part_of_all_points(void **state)
{
    (void)state;
    const advised given = advise("rng", "", "generator,range,n,seeding,seed|max_error",
                                 "float-recipe,xorwow,2..7,10000000,offset,1234|1|4e-7;"
                                 "rejection,philox,2..7,64,subsequence,|1|0");
    assert_choices(&given, "- rejection rejection");
    assert_string_equal(hx_table_text(given.rows, 1, "point"),
                        "generator=philox range=2..7 n=64 seeding=subsequence");
}

static void reproducible_needs_more_than_luck(void **state)
{
    (void)state;
    advised given = advise("scatter", "reproducible,1", SCATTER,
                           "atomic,1,f32|1|0,0,0,1;fixed,1,f32|2|0,0,0,1;"
                           "atomic,1,u32|1|0,0,0,1;fixed,1,u32|2|0,0,0,1");
    assert_choices(&given, "fixed atomic fixed");
    given = advise("spgemm", "reproducible,1", "matrix|max_error,reproducible",
                   "auto,a|1|0,1;esc,a|2|0,1");
    assert_choices(&given, "esc esc");
    assert_string_equal(advise("scatter", "reproducible,1", SCATTER, "atomic,1,f32|1|0,0,0,1").text,
                        "No variant qualifies: atomic is not reproducible; try --variant fixed.");
}

static void repeated_steps_are_ranked_apart_with_their_break_even(void **state)
{
    (void)state;
    static const char columns[] = "matrix|max_error,analysis_s";
    advised given = advise("spgemm", "", columns,
                           "auto,a|4|0;reuse,a|1|0,10;cusparse-reuse,a|2|0,50;"
                           "auto,b|2|0;reuse,b|1|0,9;cusparse-reuse,b|2|0,50;"
                           "auto,c|1|0;reuse,c|2|0,9;cusparse-reuse,c|4|0,50");
    assert_choices(&given, "auto auto auto auto");
    assert_contains(given.text,
                    "For a pattern that repeats, use reuse: the fastest that qualifies at "
                    "all 3 points, 2 times cusparse-reuse in geometric mean; against auto "
                    "its analysis pays after 4 to 9 uses, but never at matrix=c;");
    assert_contains(hx_table_text(given.rows, 0, "reason"), "pays after 4 uses");
    assert_contains(hx_table_text(given.rows, 2, "reason"), "do not use reuse");

    given = advise("spgemm", "", columns, "auto,a|1|0;reuse,a|1|0,10");
    assert_contains(given.text, "do not use reuse: it is no faster than auto.");
    given = advise("spgemm", "", columns, "reuse,a|1|0,10");
    assert_choices(&given, "- -");
    assert_contains(given.text, "use reuse: the only variant that qualifies; error 0;");
    assert_lacks(given.text, "No variant");
}

// Every made-up row does one item.
static void an_error_on_part_of_the_items_proves_nothing(void **state)
{
    (void)state;
    const advised given = advise("scatter", "", "n|max_error", "cas,1|1|0;cas,1000|1|0");
    assert_choices(&given, "cas - -");
}

static void a_users_kernel_must_be_right_everywhere_and_proven(void **state)
{
    (void)state;
    static const char broken[] = "mine,1|1|0,0,my.cl;atomic,1|2|0,0;mine,2|failed|,,,,cut off;"
                                 "atomic,2|failed|,,,,cut off";
    advised given = advise("scatter", "bad_input.0,cut off", KERNELS, broken);
    assert_choices(&given, "mine - mine");
    assert_contains(given.text, "Use mine (my.cl)");
    given = advise("scatter", "", KERNELS, broken);
    assert_choices(&given, "atomic - -");
    assert_contains(given.text, "Do not use mine (my.cl): it went wrong at 1 of the points.");

    given =
        advise("scatter", "", KERNELS,
               "mine,1|1|0,0,my.cl;atomic,1|2|0,0;mine,2|1|0,0,my.cl,no Oclgrind;atomic,2|2|0,0");
    assert_choices(&given, "atomic atomic atomic");
    assert_contains(given.text, "mine (my.cl) is not recommended: no Oclgrind.");
}

static void users_text_is_guarded(void **state)
{
    (void)state;
    const advised given = advise("scatter", "", KERNELS, "=mine,@a b|1|0,0,my.cl");
    assert_choices(&given, "=mine =mine");
    assert_contains(test_read(given.path), "\nscatter,cuda,Card,bins=@a b,'=mine,0,,");
}

static void a_cpu_device_and_an_unfinished_run_say_so(void **state)
{
    (void)state;
    const advised given =
        advise("interp", "device_type.cuda:0,cpu\ncomplete,0", OLD_INTERP, "buffer,8|1|0");
    assert_contains(given.text, "it tells nothing about a GPU");
    assert_contains(overall(&given, "reason"), "the run did not finish");
}

static void advise_with_rules(void *rules)
{
    static const hx_variant none = {0};
    static const hx_case study = {.name = "own", .variants = &none};
    char *folder = hx_format(test_arena(), "%s", test_path("case"));
    folder_make(test_arena(), folder);
    document_save(&(builder){.text = rules, .length = strlen(rules)},
                  hx_format(test_arena(), "%s/advice.ini", folder));
    case_files_add(test_arena(), "own", folder);
    const advised given = advise_case(&study, "", "n|max_error", "one,1|1|5");
    assert_choices(&given, "one one");
}

static void faulty_rules_are_rejected_with_their_place(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"[advice]\nreproducible = varient=one", "advice.ini:1: [advice]: unknown column"},
        {"[advice]\nmax_error = small", "max_error is no number"},
        {"[advice]\nwhen = n=1", "when does not belong here"},
        {"[advice]\n[hnit a]\ntry = b", "advice.ini:2: [hnit a]: the sections are"},
        {"[unfit a]\nwhen = n=2", "it needs a reason"},
        {"[hint a]\ntry = b\npositive = n +", "expected a number"},
    };
    for (size_t i = 0; i < HX_COUNT(faults); i++) {
        assert_contains(test_raised(advise_with_rules, hx_format(test_arena(), "%s", faults[i][0])),
                        faults[i][1]);
    }
    advise_with_rules(hx_format(test_arena(), "[Advice]\ncall = one own_call\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fastest_is_named_with_its_costs_and_its_page),
        cmocka_unit_test(error_memory_and_lead_come_from_all_points),
        cmocka_unit_test(one_bad_point_bars_a_variant_from_all_together),
        cmocka_unit_test(where_none_serves_all_each_point_has_its_own),
        cmocka_unit_test(thousands_of_points_take_a_few_lines),
        cmocka_unit_test(overlapping_quartiles_and_small_leads_are_ties),
        cmocka_unit_test(a_bare_budget_bounds_the_total_error_where_there_is_one),
        cmocka_unit_test(a_metric_of_some_variants_binds_only_those),
        cmocka_unit_test(hints_fit_the_cause_and_skip_what_is_in_use),
        cmocka_unit_test(every_scheme_is_a_candidate),
        cmocka_unit_test(a_budget_gives_each_scheme_its_grid),
        cmocka_unit_test(a_point_is_named_by_its_input),
        cmocka_unit_test(the_cheapest_that_is_ten_times_as_accurate_is_named),
        cmocka_unit_test(without_a_budget_our_cases_allow_one_per_cent_at_most),
        cmocka_unit_test(biased_mappings_and_equal_streams_are_not_recommended),
        cmocka_unit_test(the_published_table_is_no_part_of_all_points),
        cmocka_unit_test(reproducible_needs_more_than_luck),
        cmocka_unit_test(repeated_steps_are_ranked_apart_with_their_break_even),
        cmocka_unit_test(an_error_on_part_of_the_items_proves_nothing),
        cmocka_unit_test(a_users_kernel_must_be_right_everywhere_and_proven),
        cmocka_unit_test(users_text_is_guarded),
        cmocka_unit_test(a_cpu_device_and_an_unfinished_run_say_so),
        cmocka_unit_test(faulty_rules_are_rejected_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
