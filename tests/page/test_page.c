// The report command: the page's sections, text that must stay text, and the JSON.
#include "compare/synthetic.h"
#include "driver/base/document.h"

#include <string.h>

static const char *report(const char *folder, const char *file)
{
    const test_run run = test_shell("\"$HARNESS\" report '%s'", folder);
    assert_status(&run, 0);
    return test_read(hx_format(test_arena(), "%s/%s", folder, file));
}

static void sections_come_in_order_with_their_content(void **state)
{
    (void)state;
    const char *folder = toy_run(1, NULL, NULL,
                                 TOY_ROWS({"good", .max_error = "1.23456e-7", .flags = "noisy"},
                                          {"bad", .status = "failed", .detail = "bin 3 is 7"},
                                          {"absent", .status = "skipped", .detail = "no library"}));
    const char *claims = test_file(
        "claims",
        "claim,case,published,expected,measured,agrees,source,verdict,statement,"
        "reference,reason,warning\n"
        "old,toy,3..,1..2,1.5,no,recorded,holds,Thrice as fast,A paper,Caches grew,Stale\n"
        "new,toy,0,0,0,yes,measured,holds,None lost,A note,,\n");
    const test_run made = test_shell("cd '%s' && cp '%s' claims.csv && mkdir -p plots/recorded && "
                                     "printf '<svg/>' >plots/a.svg && "
                                     "printf '<svg />' >plots/recorded/b.svg",
                                     folder, claims);
    assert_status(&made, 0);
    static const char *const parts[] = {
        "timed out: 1.",
        "id=\"Recommendations\"",
        "id=\"Claims\"",
        "Finding",
        "Published: 3... Here: 1.5 (recorded). Caches grew",
        "Stale",
        "None lost",
        "id=\"Figures\"",
        "base64,PHN2Zy8+\"><figcaption>a</figcaption>",
        "base64,PHN2ZyAvPg==\"><figcaption>b <b class=\"warning\">recorded",
        "id=\"Tables\"",
        "<td>1.00 ms</td>",
        "<td>1.23e-07</td><td>noisy</td>",
        "id=\"Failures\"",
        "bin 3 is 7",
        "no library (1)",
        "id=\"Provenance\"",
        "driver.cuda:0",
    };
    const char *rest = report(folder, "report.html");
    for (size_t i = 0; i < HX_COUNT(parts); i++) {
        assert_contains(rest, parts[i]);
        rest = strstr(rest, parts[i]);
    }
}

static void names_stay_text(void **state)
{
    (void)state;
    const char *name = TOY_AWKWARD_NAME;
    const char *folder =
        toy_run(1, name, NULL,
                TOY_ROWS({"a", .n = name}, {"b", name, .status = "failed", .detail = name},
                         {"c", .status = "skipped", .detail = name}));
    const char *page = report(folder, "report.html");
    assert_contains(page, "cuda, =a&#34;b&#39;c`d&#60;script&#62;_e|f\\g&#38;h\uFFFD");
    assert_null(strstr(page, "<script"));
    assert_null(strchr(page, '\xe9'));
    assert_contains(test_read(hx_format(test_arena(), "%s/tables/toy-rows.cuda.tex", folder)),
                    "\na & ok & 1.00 ms & ");
    assert_string_equal(
        escape_latex(test_arena(), "[*a--b%{$#^~" TOY_AWKWARD_NAME),
        "{[}{*}a-{}-{}b\\%\\{\\$\\#\\textasciicircum{}\\textasciitilde{}=a\\texttt{\\char34}b"
        "\\textquotesingle{}c\\textasciigrave{}d\\textless{}script"
        "\\textgreater{}\\_e\\textbar{}f\\textbackslash{}g\\&h?");
    assert_contains(test_read(hx_format(test_arena(), "%s/tables/toy-rows.cuda.tex", folder)),
                    escape_latex(test_arena(), name));
    assert_contains(test_read(hx_format(test_arena(), "%s/tables/toy-rows.cuda.md", folder)),
                    "d\\<script\\>\\_e\\|f");
    assert_contains(report(folder, "benchmark.json"),
                    "\"toy/a/cuda/n:=a\\\"b'c`d<script>_e|f\\\\g&h\uFFFD/manual_time\"");
}

// Python is there wherever meson is.
static void the_json_parses_and_its_aggregates_are_right(void **state)
{
    (void)state;
    const char *folder = toy_run(1, TOY_AWKWARD_NAME, NULL,
                                 TOY_ROWS({"a", .max_error = "0.5", .samples = 5, .noise = 0.1},
                                          {"b", .status = "crashed"}));
    report(folder, "benchmark.json");
    const char *script = test_file(
        "check.py",
        "import json, math, statistics as s, sys\n"
        "rows = json.load(open(sys.argv[1], encoding='utf-8'))['benchmarks']\n"
        "assert {r['run_name'] for r in rows} == {'toy/a/cuda/n:1/manual_time'}\n"
        "assert [r['repetition_index'] for r in rows[:5]] == [0, 1, 2, 3, 4]\n"
        "times = [r['real_time'] for r in rows[:5]]\n"
        "wanted = [s.mean(times), 1e6, s.stdev(times), s.stdev(times) / s.mean(times)]\n"
        "assert [r['aggregate_name'] for r in rows[5:]] == ['mean', 'median', 'stddev', 'cv']\n"
        "assert all(math.isclose(r['real_time'], w) for r, w in zip(rows[5:], wanted))\n"
        "assert rows[6]['max_error'] == 0.5 and rows[6]['items_per_second'] == 1e6\n");
    const test_run run = test_shell("python3 '%s' '%s/benchmark-samples.json'", script, folder);
    assert_status(&run, 0);
}

// github-action-benchmark compares each entry's real_time with that of the first of its name.
static void a_dashboard_gets_one_median_for_each_row(void **state)
{
    (void)state;
    const char *folder = toy_run(1, NULL, NULL,
                                 TOY_ROWS({"a", .max_error = "0.5", .noise = 1},
                                          {"a", "2", .seconds = 4e-3}, {"b", .status = "crashed"}));
    report(folder, "benchmark.json");
    const char *script = test_file(
        "check.py", "import json, sys\n"
                    "rows = json.load(open(sys.argv[1], encoding='utf-8'))['benchmarks']\n"
                    "assert [(r['name'], r['real_time']) for r in rows] == [\n"
                    "    ('toy/a/cuda/n:1/manual_time_median', 1e6), "
                    "('toy/a/cuda/n:2/manual_time_median', 4e6)]\n"
                    "assert rows[0]['max_error'] == 0.5\n");
    const test_run run = test_shell("python3 '%s' '%s/benchmark.json'", script, folder);
    assert_status(&run, 0);
}

static void a_real_run_gets_advice_and_figures(void **state)
{
    (void)state;
    const test_run run = test_cases("scatter --variant racy --variant atomic --set n=4096");
    assert_status(&run, 0);
    const char *page = report(run.dir, "report.html");
    const char *advice = strstr(page, "id=\"Recommendations\"");
    assert_contains(advice, "atomic");
    assert_contains(page, "se atomic, ");
    assert_true(strstr(page, "se atomic, ") < strstr(page, "<nav>"));
    assert_true(strstr(advice, "atomic") < strstr(page, "id=\"Figures\""));
    assert_contains(page, "<img alt=\"scatter-");
    assert_null(strstr(page, "Claims"));
}

static void an_unfinished_run_says_so_first(void **state)
{
    (void)state;
    const char *folder = toy_run(1, NULL, "complete,0\n", TOY_ROWS({"a", .status = "failed"}));
    const test_run run = test_shell("\"$HARNESS\" report '%s' | head -n 1", folder);
    assert_contains(run.out, "This run did not finish");
    const char *page = report(folder, "report.html");
    assert_contains(page, "did not finish");
    assert_true(strstr(page, "did not finish") < strstr(page, "<h1>"));
    folder = toy_run(1, NULL, NULL, TOY_ROWS({.variant = "a"}));
    assert_null(strstr(report(folder, "report.html"), "did not finish"));
}

// The variant that advice.csv names for all points.
static const char *advised(const char *folder, const char *options)
{
    const test_run run = test_shell("\"$HARNESS\" report '%s' %s", folder, options);
    assert_status(&run, 0);
    const hx_table *advice = test_csv(hx_format(test_arena(), "%s/advice.csv", folder));
    const char *variant = hx_table_text(hx_table_where(advice, "point", ""), 0, "variant");
    const char *words = variant[0] ? hx_format(test_arena(), "Use %s ", variant) : "No variant";
    assert_contains(run.out, words);
    assert_contains(test_read(hx_format(test_arena(), "%s/report.html", folder)), words);
    return variant;
}

static void other_demands_give_other_advice(void **state)
{
    (void)state;
    const test_run run = test_cases("scatter --variant atomic --set n=4096 --set bins=2 --set "
                                    "keys=uniform --no-plots --max-error max_error=0");
    assert_status(&run, 0);
    const test_run drawn = test_shell("cd '%s' && mkdir plots && touch plots/a.svg", run.dir);
    assert_status(&drawn, 0);
    const char *path = hx_format(test_arena(), "%s/run.csv", run.dir);
    const char *facts = test_read(path);
    assert_contains(facts, "\nmax_error.max_error,0\n");
    assert_string_equal(advised(run.dir, "--max-error 0.5"), "atomic");
    assert_contains(test_read(hx_format(test_arena(), "%s/report.html", run.dir)),
                    "Under --max-error 0.5.");
    assert_string_equal(advised(run.dir, "--max-error 0.5 --reproducible"), "");
    assert_string_equal(advised(run.dir, ""), "");
    assert_string_equal(test_read(path), facts);
    const test_run unknown = test_shell("\"$HARNESS\" report '%s' --max-error eror=1", run.dir);
    assert_status(&unknown, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sections_come_in_order_with_their_content),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(the_json_parses_and_its_aggregates_are_right),
        cmocka_unit_test(a_dashboard_gets_one_median_for_each_row),
        cmocka_unit_test(a_real_run_gets_advice_and_figures),
        cmocka_unit_test(an_unfinished_run_says_so_first),
        cmocka_unit_test(other_demands_give_other_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
