// The summary, figures and report of made-up runs: many inputs, users' kernels, and old folders.
#include "support.h"

#include "driver/base/document.h"
#include "driver/plan/catalog.h"
#include "driver/report/summary/summary.h"
#include "driver/results/folder.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    BAD_FILES = 7
};

typedef struct made_run {
    builder rows;
    builder samples;
    builder phases;
} made_run;

// cusparse takes a millisecond.
static void add_timed(made_run *run, const char *variant, const size_t matrix, const double speedup)
{
    const char *key = hx_format(test_arena(), "spgemm,cuda,Toy GPU,%s", variant);
    const double time = 1e-3 / speedup;
    document_add(&run->rows, "%s,m%zu,f64,aa,ok,,%g,%g,%g,1,%g,products/s,cusparse,%g,%zu,,,,,\n",
                 key, matrix, time, time, time, 1e6 * speedup, speedup, 1000 * (matrix + 1));
    document_add(&run->samples, "%s,matrix=m%zu type=f64 op=aa,0,%g\n", key, matrix, time);
    document_add(&run->phases, "%s,m%zu,f64,aa,compute,%g,1\n", key, matrix, time);
}

static void add_bad_files(made_run *run, const char *variant)
{
    for (size_t i = 0; i < BAD_FILES; i++) {
        document_add(&run->rows,
                     "spgemm,cuda,Toy GPU,%s,bad%zu,f64,,failed,my data/bad%zu.mtx:%zu: ", variant,
                     i, i, i + 1);
        document_add(&run->rows, i < 2 ? "'%c b' is no number" : "row %d is too large",
                     (int)('a' + i));
        builder_add(&run->rows, ",,,,,,,,,,,,,,\n");
    }
}

// The speed-ups of auto are 1/2, 1, 2, 4 and 8 in turn; that of mine:TILE=k is k. The rows are
// sorted by variant, as a spreadsheet might leave them.
static const char *made_up_run(const char *name, const size_t matrices, const size_t kernels)
{
    hx_arena *arena = hx_arena_new(NULL);
    run_folder folder = folder_create(arena, test_path(name), false);
    made_run run = {{.arena = arena}, {.arena = arena}, {.arena = arena}};
    builder_add(&run.rows, "case,backend,device,variant,matrix,type,op,status,detail,time_s,"
                           "time_q1_s,time_q3_s,samples,rate,rate_unit,baseline,speedup,products,"
                           "floor_s,peak_bytes,csr_to_csr_s,reproducible,flags\n");
    builder_add(&run.phases, "case,backend,device,variant,matrix,type,op,phase,time_s,share\n");
    for (size_t variant = 0; variant < 2 + kernels; variant++) {
        const char *called = variant == 0   ? "cusparse"
                             : variant == 1 ? "auto"
                                            : hx_format(arena, "mine:TILE=%zu", variant - 1);
        for (size_t m = 0; m < matrices; m++) {
            add_timed(&run, called, m,
                      variant == 1 ? exp2((double)(m % 5) - 1) : fmax((double)variant - 1, 1));
        }
        add_bad_files(&run, called);
    }
    record_file_append(folder.samples, &run.samples);
    document_save(&run.rows, hx_format(arena, "%s/spgemm.csv", folder.path));
    document_save(&run.phases, hx_format(arena, "%s/spgemm.phases.csv", folder.path));
    const char *path = hx_format(test_arena(), "%s", folder.path);
    hx_arena_free(arena);
    return path;
}

static const char *summary_of(const char *folder)
{
    const catalog known = catalog_open(test_arena(), &(strings){0});
    const char *path = test_file("summary", "");
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    fflush(stdout);
    const int kept = dup(STDOUT_FILENO);
    dup2(fileno(file), STDOUT_FILENO);
    summary_print(catalog_find(test_arena(), &known, "spgemm"), folder);
    dup2(kept, STDOUT_FILENO);
    close(kept);
    fclose(file);
    return path;
}

static const char *squeezed(const char *path)
{
    return test_shell("tr -s ' ' <'%s'", path).out;
}

static void report(const char *folder)
{
    if (test_shell("command -v gnuplot").status != 0) {
        test_skip("gnuplot is absent");
    }
    const test_run run = test_shell("\"$HARNESS\" report '%s'", folder);
    assert_status(&run, 0);
    assert_string_equal(run.err, "");
}

static const char *file_of(const char *folder, const char *name)
{
    return test_read(hx_format(test_arena(), "%s/%s", folder, name));
}

static void many_inputs_are_summarised_by_distribution_and_cause(void **state)
{
    (void)state;
    const char *text = squeezed(summary_of(made_up_run("many", 3000, 0)));
    assert_contains(text, "over 3007 points");
    assert_contains(text, " auto cusparse\n points ok 3000 3000\n points failed 7 7\n");
    assert_contains(text,
                    " times cusparse, geomean of 3000 2 1\n least 0.5 1\n lower quartile 1 1\n"
                    " median 2 1\n upper quartile 4 1\n greatest 8 1\n"
                    " faster at 1800 0\n");
    assert_contains(text, " auto matrix=m0 op=aa matrix=m4 op=aa\n");
    assert_contains(text,
                    " cusparse, auto failed at 5 points, such as matrix=bad2: my data/bad2.mtx:3:"
                    " row 99 is too large\n cusparse, auto failed at 2 points, such as");
    assert_contains(text, "At 1800 points, such as matrix=m2, use auto");
    assert_true(strlen(text) < 2000);
}

static void many_inputs_give_small_figures_and_page(void **state)
{
    (void)state;
    const char *folder = made_up_run("many", 1100, 0);
    report(folder);
    assert_contains(file_of(folder, "plots/spgemm-ranking.cuda.svg"), ">2 (1100)<");
    assert_contains(file_of(folder, "plots/spgemm-profile.cuda.svg"), "Of 1100 products");
    assert_contains(file_of(folder, "plots/spgemm-speedup.cuda.svg"), "distribution");
    assert_contains(file_of(folder, "plots/spgemm-scaling.cuda.svg"), "geometric mean");
    // auto takes 1 ms or more on two fifths of the matrices.
    assert_contains(file_of(folder, "plots/spgemm-phases.cuda.svg"), ">440<");
    assert_string_equal(test_shell("find '%s/plots' -name '*.svg' -size +100k", folder).out, "");
    const char *page = file_of(folder, "report.html");
    assert_contains(page, "<td>times cusparse, geomean of 1100</td><td>2</td>");
    assert_contains(page, "<td>m1099 aa</td><td>8M</td><td>1M</td>");
    assert_contains(page, "5 points, such as matrix=bad2");
    assert_contains(page, "bad6.mtx:7: row 103 is too large");
    assert_true(strlen(page) < 400000);
}

static void users_kernels_show_without_their_files(void **state)
{
    (void)state;
    const char *folder = made_up_run("kernels", 5, 14);
    const char *summary = summary_of(folder);
    assert_contains(squeezed(summary), " auto cusparse TILE=1 TILE=2 ");
    assert_contains(squeezed(summary), " times cusparse, geomean of 5 2 1 1 2 3 ");
    assert_contains(squeezed(summary), " TILE=14 products nnz_c\n");
    assert_string_equal(test_shell("grep -v : '%s' | grep '.\\{145\\}'", summary).out, "");

    report(folder);
    assert_contains(file_of(folder, "report.html"), "<td>mine:TILE=14</td>");
    assert_contains(file_of(folder, "plots/spgemm-ranking.cuda.svg"), ">mine:TILE=1<");
    const char *figure = file_of(folder, "plots/spgemm-speedup.cuda.svg");
    assert_contains(figure, "the 12 fastest are drawn");
    assert_contains(figure, ">mine:TILE=3<");
    assert_null(strstr(figure, ">mine:TILE=2<"));
    // The pairs of a mark and a colour: one for auto, and one for each kernel that is drawn.
    const test_run styles =
        test_shell("sed -n \"s/.*href='#\\(gpPt[0-9]*\\)'.*color=\\('[^']*'\\).*/\\1 \\2/p\" "
                   "'%s/plots/spgemm-speedup.cuda.svg' | sort -u | wc -l",
                   folder);
    assert_string_equal(styles.out, "13\n");
}

// One list figure's worth of a run, in `folder` below a scratch one.
static const char *list_run(const char *folder, const bool with_quartiles)
{
    const char *path = hx_format(test_arena(), "%s/%s", test_path("runs"), folder);
    const test_run run = test_shell(
        "mkdir -p '%s' && cd '%s' && printf 'key,value\\nformat_version,1\\n' >run.csv && "
        "printf '%%s\\n' "
        "case,backend,device,variant,n,lists,keys,status,time_s,time_q1_s,time_q3_s,"
        "rate,baseline,speedup,detail,search_length,search_skiplist_rate,search_list_rate,"
        "search_array_rate,walk_adjacent_rate,flags "
        "'list,cuda,G\xe9,skiplist,64,4,uniform,ok,1,1,1,64,,,,16,"
        "1e6,,2e6,,' >list.csv && if %s; then printf '%%s\\n' "
        "case,backend,device,variant,n,lists,keys,metric,rate,rate_q1,rate_q3 "
        "'list,cuda,G\xe9,skiplist,64,4,uniform,search_skiplist_rate,1e6,5e5,1e9' >list.rates.csv; "
        "fi "
        "&& \"$HARNESS\" plot .",
        path, path, with_quartiles ? "true" : "false");
    if (run.status == 3) {
        test_skip("gnuplot is absent");
    }
    assert_status(&run, 0);
    return file_of(path, "plots/list-search.cuda.svg");
}

static void list_rates_have_bars_where_the_run_has_quartiles(void **state)
{
    (void)state;
    const char *figure = list_run("new", true);
    assert_contains(figure, "Medians and quartiles.");
    assert_contains(figure, "10⁹");
    figure = list_run("old", false);
    assert_contains(figure, "Medians.");
    assert_null(strstr(figure, "10⁹"));
}

static void only_a_recorded_run_is_labelled_so(void **state)
{
    (void)state;
    assert_contains(list_run("results/recorded/card", false), "G\uFFFD (CUDA, recorded)");
    assert_contains(list_run("results/recorded/card/survey", false), "G\uFFFD (CUDA, recorded)");
    assert_contains(list_run("results/survey", false), "G\uFFFD (CUDA)");
    assert_contains(list_run("recorded/mine", false), "G\uFFFD (CUDA)");
    assert_contains(list_run("recorded", false), "G\uFFFD (CUDA)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_inputs_are_summarised_by_distribution_and_cause),
        cmocka_unit_test(many_inputs_give_small_figures_and_page),
        cmocka_unit_test(users_kernels_show_without_their_files),
        cmocka_unit_test(list_rates_have_bars_where_the_run_has_quartiles),
        cmocka_unit_test(only_a_recorded_run_is_labelled_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
