// Runs scripts in a scratch folder, and compares the runs that they make.
#include "scene.h"

#include "driver/results/folder.h"
#include "driver/results/stored.h"

#include <string.h>

static const char *folder;

void scene_begin(void)
{
    folder = test_path("scene");
    folder_make(test_arena(), folder);
}

test_run scene_run(const char *script)
{
    return test_shell(". tests/cluster/scene.sh; ROOT=$PWD DEVICE=%s; cd '%s' || exit 96\n%s",
                      test_device_selector(), folder, script);
}

test_run scene_expect(const char *script, const int status, const char *said)
{
    const test_run run = scene_run(script);
    assert_status(&run, status);
    assert_contains(run.err, said);
    return run;
}

const char *scene_path(const char *name)
{
    return hx_format(test_arena(), "%s/%s", folder, name);
}

const hx_table *scene_table(const char *name)
{
    return test_csv(scene_path(name));
}

const char *scene_cells(const char *table, const char *columns)
{
    const hx_table *rows = scene_table(table);
    const strings names = strings_split(test_arena(), columns, ',');
    builder text = {.arena = test_arena()};
    builder_add(&text, "");
    for (size_t row = 0; row < hx_table_rows(rows); row++) {
        for (size_t i = 0; i < names.count; i++) {
            assert_true(strings_contain(table_columns(rows), names.items[i]));
            builder_add(&text, hx_table_text(rows, row, names.items[i]));
            builder_add(&text, i + 1 < names.count ? ":" : " ");
        }
    }
    return text.text;
}

static void assert_same_cells(const char *expected, const char *actual, const char *file,
                              const char *columns)
{
    assert_string_equal(scene_cells(hx_format(test_arena(), "%s/%s", expected, file), columns),
                        scene_cells(hx_format(test_arena(), "%s/%s", actual, file), columns));
}

void assert_same_rows(const char *expected, const char *actual)
{
    assert_same_cells(expected, actual, "faults.csv",
                      "backend,device,variant,n,label,status,detail,baseline,answer");
    assert_same_cells(expected, actual, "faults.curve.csv", "variant,n,label,text,number");
    assert_rows_agree(actual);
}

void assert_rows_agree(const char *actual)
{
    const stored_run run = stored_read(test_arena(), scene_path(actual));
    const stored_case *study = stored_find(&run, "faults");
    double baseline_rate = 0;
    for (const stored_row *row = study->rows; row < study->rows + study->row_count; row++) {
        baseline_rate =
            stored_is(row, "variant", "sound") ? stored_number(row, "rate") : baseline_rate;
        assert_true(row->sample_count == 0 ||
                    stored_number(row, "speedup") == stored_number(row, "rate") / baseline_rate);
    }
    size_t samples = 0;
    for (const stored_case *each = run.cases; each < run.cases + run.case_count; each++) {
        for (size_t i = 0; i < each->row_count; i++) {
            samples += each->rows[i].sample_count;
        }
    }
    assert_int_equal(samples,
                     hx_table_rows(scene_table(hx_format(test_arena(), "%s/samples.csv", actual))));
    assert_string_equal(stored_fact(&run, "complete"), "1");
}
