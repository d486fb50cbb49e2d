// Plot scripts, drawn one at a time: rankings, surveys, and those written for release 0.2.0.
#include "support.h"

#include <string.h>

typedef struct drawing {
    const char *texts;   // in the order of drawing, each after a |
    const char *printed; // by the script
} drawing;

// `script` and `folder`, the run's, are absolute or within the project.
static drawing draw(const char *script, const char *folder, const char *settings)
{
    if (test_shell("command -v gnuplot").status != 0) {
        test_skip("gnuplot is absent");
    }
    const char *out = test_file("figure.svg", "");
    const test_run run = test_shell(
        "export GNUPLOT_LIB=\"$PWD/plots\" FIGURE_PROGRAM=\"$HARNESS\"; script=$(realpath '%s'); "
        "cd '%s' && gnuplot -d -e \"FORMAT='svg'; OUT='%s'; %s\" \"$script\"",
        script, folder, out, settings);
    assert_status(&run, 0);
    const test_run texts =
        test_shell("sed -n '/<text/{s/<[^>]*>//g; s/^[[:space:]]*/|/; p}' '%s' | tr -d '\\n'", out);
    return (drawing){texts.out, run.err};
}

// Each line of `rates` is a point: the rates of `variants` there, with - for a skip. The first
// variant is the baseline.
static const char *run_of(const char *name, const char *variants, const char *rates)
{
    const char *folder = test_path("run");
    const test_run run = test_shell(
        "mkdir -p '%s' && awk -v OFS=, 'BEGIN { split(\"%s\", v); print \"case,backend,device,"
        "variant,n,bins,keys,values,type,status,detail,time_s,time_q1_s,time_q3_s,rate,baseline,"
        "speedup,rounding_error,flags\" } { for (i = 1; i <= NF; i++) { ok = $i > 0; "
        "t = ok ? 1 / $i : \"\"; print \"%s,cuda,G\", v[i], 1000, 10 ^ NR, \"keys\" NR, "
        "\"random,f32\", ok ? \"ok\" : \"skipped\", \"\", t, t, t, ok ? $i : \"\", v[1], "
        "ok ? $i / $1 : \"\", ok ? 1e-6 : \"\", \"\" } }' '%s' >'%s/%s.csv'",
        folder, variants, name, test_file("rates", rates), folder, name);
    assert_status(&run, 0);
    return folder;
}

// Over its own points, private would lead with 8 against 4, though auto is faster at each of them.
static const char *uneven_run(void)
{
    return run_of("scatter", "cub auto private atomic",
                  "1 16 8 2\n1 16 8 0.5\n1 1 - 2\n1 1 - 0.5\n");
}

static void a_ranking_compares_on_the_same_points(void **state)
{
    (void)state;
    const char *texts = draw("plots/scatter-ranking.gp", uneven_run(), "").texts;
    assert_contains(texts, "|auto|atomic|auto|private|4 (4)|1 (4)|16 (2)|8 (2)");
}

static void means_of_many_inputs_are_over_the_same_points(void **state)
{
    (void)state;
    const char *folder = uneven_run();
    const char *texts = draw("plots/scatter-rounding.gp", folder, "").texts;
    assert_contains(texts, "|auto|atomic|cub");
    assert_contains(texts, "no mark");
    assert_null(strstr(texts, "private"));
    assert_contains(draw("plots/scatter-throughput.gp", folder, "").texts, "|private");
}

static void a_survey_is_against_the_best_stock_method_at_each_point(void **state)
{
    (void)state;
    const char *texts = draw("plots/scatter-survey.gp", uneven_run(), "SURVEY=1").texts;
    assert_contains(texts, "auto: 2.83 in the geometric mean (dashed) and 0.5 at worst, over 4 of");
    assert_contains(texts, "the best of: atomic cub");
    assert_contains(texts, "|1000, 1000, keys3, f32|1000, 10000, keys4, f32|1000, 10, keys1, f32");
    const char *alone = run_of("scatter", "atomic cub auto", "2 - 6\n");
    assert_contains(draw("plots/scatter-survey.gp", alone, "SURVEY=1").texts, "(× atomic)");
}

static void every_case_has_a_survey(void **state)
{
    (void)state;
    static const char *const cases[] = {"interp", "list", "rng", "scatter", "spgemm"};
    for (size_t i = 0; i < HX_COUNT(cases); i++) {
        const char *script = hx_format(test_arena(), "plots/%s-survey.gp", cases[i]);
        const drawing figure = draw(script, "results/recorded/h100", "SURVEY=1");
        assert_contains(figure.texts, "at worst");
        assert_string_equal(figure.printed, "");
    }
}

static void rows_and_types_have_a_panel_for_each_type(void **state)
{
    (void)state;
    const char *folder = run_of("scatter", "atomic auto", "1 2\n1 3\n1 4\n1 5\n");
    const test_run edit =
        test_shell("cd '%s' && sed -i '1s/$/,width,padding/; 2,5s/$/,8,0/; 6,9s/$/,64,0/; "
                   "/keys[24]/s/f32/bf16/' scatter.csv",
                   folder);
    assert_status(&edit, 0);
    static const char *const scripts[] = {"plots/scatter-rows.gp", "plots/scatter-types.gp"};
    for (size_t i = 0; i < 2 * HX_COUNT(scripts); i++) {
        const drawing figure = draw(scripts[i / 2], folder, i % 2 ? "SURVEY=1" : "");
        assert_contains(figure.texts, "|f32");
        assert_contains(figure.texts, "|bf16");
        assert_string_equal(figure.printed, "");
    }
}

static void the_preset_decides_which_figures_a_run_has(void **state)
{
    (void)state;
    const char *folder = run_of("scatter", "cub auto", "1 2\n");
    static const char *const presets[][2] = {{"survey", "ranking\nsurvey\n"},
                                             {"full", "ranking\nrounding\nthroughput\n"}};
    for (size_t i = 0; i < HX_COUNT(presets); i++) {
        const test_run run = test_shell(
            "cd '%s' && sed -i '1s/flags/lost_share/' scatter.csv && rm -rf plots && "
            "printf 'key,value\\nformat_version,1\\npreset,%s\\n' >run.csv && "
            "\"$HARNESS\" plot . >&2 && ls plots | sed -n 's/scatter-\\(.*\\).cuda.png/\\1/p'",
            folder, presets[i][0]);
        if (run.status == 3) {
            test_skip("gnuplot is absent");
        }
        assert_string_equal(run.out, presets[i][1]);
    }
}

static void the_released_examples_still_draw(void **state)
{
    (void)state;
    drawing figure = draw("tests/figures/0.2.0/skeleton-rate.gp",
                          run_of("skeleton", "plain careful", "2 1\n"), "");
    assert_contains(figure.texts, "|plain|careful");
    assert_contains(figure.texts, "Rate of skeleton");
    assert_string_equal(figure.printed, "");
    figure = draw("tests/figures/0.2.0/scatter-time.gp", uneven_run(), "");
    assert_contains(figure.texts, "Time of atomic");
    assert_string_equal(figure.printed, "");
}

static void the_released_helpers_give_the_same_answers(void **state)
{
    (void)state;
    const char *folder = run_of("scatter", "cub auto mine", "1 16 8\n2 4 -\n");
    const drawing figure = draw("tests/figures/0.2.0/helpers.gp", folder, "");
    assert_string_equal(figure.printed, "rows 6, timed 5, added 1\n"
                                        "keys 2, keys2 2, commonest keys1\n"
                                        "variants auto cub mine\n"
                                        "points 2, 111222\n"
                                        "baseline cub, 1 16 8 1 2 NaN\n"
                                        "reduced ''\n");
    assert_contains(figure.texts, "|line 1|line 2");
}

// These take whichever rows the script wants, so mine keeps its curve.
static void the_released_whole_figures_still_draw(void **state)
{
    (void)state;
    const char *folder = run_of("scatter", "cub auto mine", "1 16 8\n2 4 -\n");
    static const char *const figures[][2] = {
        {"speedups", "|8 (1)"}, {"cumulative", "|auto|cub|mine"}, {"trend", "|auto|cub|mine"}};
    for (size_t i = 0; i < HX_COUNT(figures); i++) {
        const drawing figure = draw("tests/figures/0.2.0/whole.gp", folder,
                                    hx_format(test_arena(), "FIGURE='%s.gp'", figures[i][0]));
        assert_contains(figure.texts, figures[i][1]);
        assert_string_equal(figure.printed, "");
    }
}

static void the_released_files_of_each_case_give_the_same_answers(void **state)
{
    (void)state;
    assert_string_equal(draw("tests/figures/0.2.0/cases.gp", "tests/formats/format-1", "").printed,
                        test_shell("cat tests/figures/0.2.0/cases.txt").out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ranking_compares_on_the_same_points),
        cmocka_unit_test(means_of_many_inputs_are_over_the_same_points),
        cmocka_unit_test(a_survey_is_against_the_best_stock_method_at_each_point),
        cmocka_unit_test(every_case_has_a_survey),
        cmocka_unit_test(rows_and_types_have_a_panel_for_each_type),
        cmocka_unit_test(the_preset_decides_which_figures_a_run_has),
        cmocka_unit_test(the_released_examples_still_draw),
        cmocka_unit_test(the_released_helpers_give_the_same_answers),
        cmocka_unit_test(the_released_whole_figures_still_draw),
        cmocka_unit_test(the_released_files_of_each_case_give_the_same_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
