// Stored runs open: those of each release, after a spreadsheet, and in any locale.
// format-N/ was written by the first release with that format, and is never edited. Its run.csv
// has the command.
#include "support.h"

#include "driver/results/folder.h"
#include "driver/results/stored.h"

#include <string.h>
#include <unistd.h>

#define SCATTER_ONLY "rm interp.* list.* rng.* spgemm.*"
#define EACH_FILE(command) "for f in *.csv; do " command " <$f >t && mv t $f; done"
// Only run.csv has quoted cells, and there the first comma is the only separator.
#define SEMICOLONS "sed -E 's/^host,(.*)/host,\"\\1\"/; /\"/!s/,/;/g; /\"/s/,/;/'"
#define DECIMAL_COMMAS "sed -E '/^(key|library|version)/!s/([0-9])\\.([0-9e+-]*(;|$))/\\1,\\2/g'"

// A copy of the fixture, after the commands have run in it.
static const char *copy_of(const int version, const char *commands)
{
    const char *folder = test_path("run");
    const test_run run = test_shell("cp -R tests/formats/format-%d '%s' && cd '%s' && %s", version,
                                    folder, folder, commands);
    assert_status(&run, 0);
    return folder;
}

static const char *file_of(const char *folder, const char *name)
{
    return test_read(hx_format(test_arena(), "%s/%s", folder, name));
}

static size_t count_in(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

static void a_run_of_each_format_opens_whole(void **state)
{
    (void)state;
    static const char *const figures[] = {
        "interp-line", "interp-slice", "interp-speed",       "interp-staircase", "list-build",
        "rng-bias",    "rng-bins",     "scatter-throughput", "scatter-lost",     "spgemm-phases"};
    for (int version = 1; version <= RESULTS_FORMAT_VERSION; version++) {
        const char *folder = copy_of(version, "true");
        const stored_run stored = stored_read(test_arena(), folder);
        assert_int_equal(stored.case_count, 5);
        const test_run run =
            test_shell("cd '%s' && \"$HARNESS\" plot . && \"$HARNESS\" report . && "
                       "\"$HARNESS\" compare . . --strict",
                       folder);
        assert_status(&run, 0);
        for (size_t i = 0; i < HX_COUNT(figures); i++) {
            assert_contains(
                file_of(folder, hx_format(test_arena(), "plots/%s.opencl.svg", figures[i])),
                "</svg>");
        }
        size_t rows = 0;
        for (size_t i = 0; i < stored.case_count; i++) {
            rows +=
                count_in(file_of(folder, hx_format(test_arena(), "%s.csv", stored.cases[i].name)),
                         "\n") -
                1;
        }
        const char *count = hx_format(test_arena(), "%zu rows", rows);
        assert_contains(run.out, count);
        assert_contains(file_of(folder, "report.html"), count);
        assert_int_equal(
            count_in(file_of(folder, "benchmark-samples.json"), "\"repetition_index\""),
            count_in(file_of(folder, "samples.csv"), "\n") - 1);
    }
}

static void assert_same_table(const char *folder, const char *other, const char *name)
{
    const hx_table *want = test_csv(hx_format(test_arena(), "%s/%s", folder, name));
    const hx_table *got = test_csv(hx_format(test_arena(), "%s/%s", other, name));
    const strings *columns = table_columns(want);
    assert_int_equal(table_columns(got)->count, columns->count);
    assert_int_equal(hx_table_rows(got), hx_table_rows(want));
    for (size_t row = 0; row < hx_table_rows(want); row++) {
        for (size_t i = 0; i < columns->count; i++) {
            assert_string_equal(hx_table_text(got, row, columns->items[i]),
                                hx_table_text(want, row, columns->items[i]));
        }
    }
}

static void files_saved_again_hold_the_same_cells(void **state)
{
    (void)state;
    static const char *const savings[] = {
        EACH_FILE("sed '1s/^/\xef\xbb\xbf/; s/$/\r/'"),
        EACH_FILE("sed 's/$/ \t/'") "; truncate -s -1 *.csv",
        EACH_FILE(SEMICOLONS),
        EACH_FILE(SEMICOLONS) ";" EACH_FILE(DECIMAL_COMMAS) ";" EACH_FILE("sed '1i sep=;'"),
        EACH_FILE("sed -E '/\"/!s/,/\t/g; /\"/s/,/\t/'"),
        EACH_FILE("sed -E '/\"/!{s/,/\",\"/g; s/.*/\"&\"/}'"),
        EACH_FILE("sed 's/$/,,,/; 3s/^/,,,,\\n\\n/; 1i A title,,'"),
        EACH_FILE("sed 's/,*$//'"),
        EACH_FILE("sed -E 's/([0-9])e-/\\1E-/g; s/,4096,/,4.096E+03,/; s/,1024,/,\"1,024\",/'"),
        EACH_FILE("sed \"s/,'/,/g\""),
        EACH_FILE("sed '1y/abcdefghijklmnopqrstuvwxyz/ABCDEFGHIJKLMNOPQRSTUVWXYZ/; s/,ok,/,OK,/'"),
    };
    static const char *const files[] = {"run.csv", "samples.csv", "scatter.csv", "rng.csv",
                                        "spgemm.phases.csv"};
    const char *clean = copy_of(1, "true");
    for (size_t i = 0; i < HX_COUNT(savings); i++) {
        const char *saved = copy_of(1, savings[i]);
        assert_string_not_equal(hx_format(test_arena(), "%s%s", file_of(saved, "run.csv"),
                                          file_of(saved, "scatter.csv")),
                                hx_format(test_arena(), "%s%s", file_of(clean, "run.csv"),
                                          file_of(clean, "scatter.csv")));
        for (size_t k = 0; k < HX_COUNT(files); k++) {
            assert_same_table(clean, saved, files[k]);
        }
    }
}

static test_run compare_with(const char *folder)
{
    return test_shell("\"$HARNESS\" compare tests/formats/format-1 '%s' --strict", folder);
}

// As LibreOffice saves times, and Excel the list case's heap of 2^40 bytes.
static void rounded_times_and_parameters_still_match(void **state)
{
    (void)state;
    const test_run run = compare_with(copy_of(
        1, "sed -i 's/,1099511627776,/,1.09951E+12,/' list.csv && grep -q E+12 list.csv && "
           "sed -i 's/,16,/,16.00,/' scatter.csv && "
           "LC_ALL=C awk -F, -v OFS=, 'NR > 1 { $7 = sprintf(\"%.2E\", $7) } 1' samples.csv >t && "
           "mv t samples.csv"));
    assert_status(&run, 0);
    assert_contains(run.out, "26 rows at a threshold of 10%: 22 same, 0 faster, 0 slower, 0 incon");
}

static void a_variant_named_like_a_number_still_matches(void **state)
{
    (void)state;
    const test_run run =
        test_shell("\"$HARNESS\" compare '%s' '%s'", copy_of(1, "sed -i s/,racy,/,007,/ *.csv"),
                   copy_of(1, "sed -i s/,racy,/,7,/ *.csv"));
    assert_status(&run, 0);
}

static void what_is_lost_or_ambiguous_is_named(void **state)
{
    (void)state;
    static const char *const damages[][2] = {
        {"printf 'key;value\\nformat_version;1\\nseed;1.234\\n' >run.csv",
         "run.csv:3: value is '1.234', and the other numbers do not show"},
        {EACH_FILE(SEMICOLONS) "; sed -i '5s/[^;]*$/5,73E-02/' samples.csv",
         "samples.csv:5: time_s is '5,73E-02', and most numbers have a decimal point"},
        {"sed -i 's/,1099511627776,/,1E+12,/' list.csv", "if a spreadsheet rounded the numbers"},
        {"sed -i -E '3s/,ok,,[^,]*/,ok,,0.00/' scatter.csv", "scatter.csv:3: time_s is '0.00'"},
        {"sed -i -E '3s/,ok,,[^,]*/,ok,,###/; 2s/^/\\n/' scatter.csv",
         "scatter.csv:4: time_s is '###'"},
        {"truncate -s -90 rng.csv", "rng.csv:9: the row has fewer cells"},
        {"sed -i '1s/status,detail,time_s/time_s,detail,status/; 2,$d' rng.csv",
         "the columns were moved"},
    };
    for (size_t i = 0; i < HX_COUNT(damages); i++) {
        const test_run run = compare_with(copy_of(1, damages[i][0]));
        assert_status(&run, 2);
        assert_contains(run.err, damages[i][1]);
    }
}

// What the commands print and write for the folder, with `setting` in their environment.
static const char *outputs(const char *setting, const char *folder)
{
    const test_run run = test_shell("grid=$PWD/tests/fuzz/inputs/cube/good-plain && cd '%s' && "
                                    "export %s && \"$HARNESS\" report . && "
                                    "\"$HARNESS\" compare . . && \"$HARNESS\" inspect \"$grid\" && "
                                    "cat benchmark*.json plots/*.svg",
                                    folder, setting);
    assert_status(&run, 0);
    assert_contains(run.out, "</svg>");
    return run.out;
}

static const char *plain_outputs(void)
{
    static const char *text;
    text = text ? text : outputs("LC_ALL=C", copy_of(1, SCATTER_ONLY));
    return text;
}

static void figures_do_not_change_after_a_spreadsheet(void **state)
{
    (void)state;
    const char *saved =
        copy_of(1, SCATTER_ONLY ";" EACH_FILE(SEMICOLONS) ";" EACH_FILE(DECIMAL_COMMAS));
    assert_contains(file_of(saved, "scatter.csv"), ";0,0");
    assert_true(strcmp(outputs("LC_ALL=C", saved), plain_outputs()) == 0);
}

static void numbers_do_not_depend_on_the_locale(void **state)
{
    (void)state;
    if (access("/usr/share/i18n/locales/de_DE", R_OK) != 0) {
        test_skip("the locales package is absent");
    }
    const char *locales = test_path("");
    const char *setting = hx_format(test_arena(), "LOCPATH='%s' LC_ALL=de_DE.UTF-8", locales);
    const test_run made = test_shell(
        "localedef -i de_DE -f UTF-8 '%s/de_DE.UTF-8' && env %s printf %%.1f 1", locales, setting);
    assert_string_equal(made.out, "1,0");
    assert_true(strcmp(outputs(setting, copy_of(1, SCATTER_ONLY)), plain_outputs()) == 0);

    const char *folder = test_path("run");
    const test_run run = test_shell(
        "%s \"$HARNESS\" scatter --input '%s' --variant atomic --device %s --no-plots --out '%s'",
        setting, test_file("a.csv", "0,1.5\n1,0.25\n"), test_device_selector(), folder);
    assert_status(&run, 0);
    assert_contains(file_of(folder, "scatter.csv"), ",1.75,1.75,");
    assert_null(strchr(file_of(folder, "samples.csv"), '"'));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_of_each_format_opens_whole),
        cmocka_unit_test(files_saved_again_hold_the_same_cells),
        cmocka_unit_test(rounded_times_and_parameters_still_match),
        cmocka_unit_test(a_variant_named_like_a_number_still_matches),
        cmocka_unit_test(what_is_lost_or_ambiguous_is_named),
        cmocka_unit_test(figures_do_not_change_after_a_spreadsheet),
        cmocka_unit_test(numbers_do_not_depend_on_the_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
