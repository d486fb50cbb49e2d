// Study files, as a user runs them.
#include "support.h"

#include "core/list.h"
#include "driver/base/install.h"
#include "shared/npy_writer.h"
#include "together.h"

#include <math.h>
#include <string.h>

enum {
    WIDTH = 640,
    HEIGHT = 480
};

#define BLUR_KERNEL                                                                                \
    "kernel void blur_tiled(global const float *image, global float *blurred, int width, int "     \
    "height)\n"                                                                                    \
    "{\n    const int x = get_group_id(0) * TX + get_local_id(0);\n"                               \
    "    const int y = get_group_id(1) * TY + get_local_id(1);\n"                                  \
    "    if (x < width && y < height)\n"                                                           \
    "        blurred[y * width + x] = (image[y * width + x] + image[max(y - 1, 0) * width + x]) "  \
    "/ 2;\n}\n"

static const hx_table *rows_with(const test_run *run, const char *file, const char *variant)
{
    const hx_table *rows = hx_table_where(test_table(run, file), "variant", variant);
    assert_true(hx_table_rows(rows) > 0);
    return rows;
}

static void assert_ok(const hx_table *rows)
{
    assert_string_equal(hx_table_text(rows, 0, "status"), "ok");
    assert_string_equal(hx_table_text(rows, 0, "unproven"), "");
}

// The README's study, with an image that is stored by columns and a truth in doubles.
static const char *write_blur(void)
{
    float *image = hx_alloc(test_arena(), (size_t)WIDTH * HEIGHT, sizeof *image);
    double *blurred = hx_alloc(test_arena(), (size_t)WIDTH * HEIGHT, sizeof *blurred);
    for (size_t x = 0; x < WIDTH; x++) {
        for (size_t y = 0, at = x * HEIGHT; y < HEIGHT; y++, at++) {
            image[at] = (float)hx_random_unit(1, at);
            blurred[y * WIDTH + x] = ((double)image[at] + (double)image[at - (y > 0)]) / 2;
        }
    }
    together(test_npy("image.npy", 1,
                      "{'descr': '<f4', 'fortran_order': True, 'shape': (480, 640), }", image,
                      sizeof(float[WIDTH][HEIGHT])));
    together(test_npy("blurred.npy", 1, test_npy_dictionary("<f8", "(480, 640)"), blurred,
                      sizeof(double[HEIGHT][WIDTH])));
    together(test_file("blur.cl", BLUR_KERNEL));
    const char *start =
        strstr(test_read(install_data_path(test_arena(), "README.md")), "[arguments]");
    return together(
        test_file("blur.ini", hx_format(test_arena(), "%.*s", (int)strcspn(start, "`"), start)));
}

static void a_study_is_sharded_merged_drawn_and_compared(void **state)
{
    (void)state;
    const char *study = write_blur();
    const test_run first = test_cases("'%s' -D TX=32 --shard 1/2 --save", study);
    const test_run second = test_cases("'%s' -D TX=32 --shard 2/2 --save", study);
    assert_status(&first, 0);
    assert_status(&second, 0);

    together(test_file("blur.cl", BLUR_KERNEL "\n"));
    const test_run resumed =
        test_shell("\"$HARNESS\" '%s' -D TX=32 --shard 1/2 --save --samples 3 --preset "
                   "quick --device %s --resume --out '%s'",
                   study, test_device_selector(), first.dir);
    assert_status(&resumed, 2);
    assert_contains(resumed.err, "the files of a study");

    const char *whole = test_path("whole");
    test_run run = test_shell("rm '%s' && \"$HARNESS\" merge '%s' '%s' --out '%s'", study,
                              first.dir, second.dir, whole);
    assert_status(&run, 0);
    assert_contains(run.out, "Use tiled:TX=32:TY=");
    run.dir = whole;
    const hx_table *row = rows_with(&run, "blur.csv", "tiled:TX=32:TY=8");
    assert_ok(row);
    assert_string_equal(hx_table_text(row, 0, "width"), "640");
    assert_string_equal(hx_table_text(row, 0, "TY"), "8");
    assert_true(fabs(hx_table_number(row, 0, "max_error") - 0x1p-25) < 0x1p-30);
    assert_true(hx_table_number(row, 0, "ulp_error") == 0.5);
    assert_true(fabs(hx_table_number(row, 0, "rate") * hx_table_number(row, 0, "time_s") -
                     WIDTH * HEIGHT) < 10);
    assert_contains(test_shell("cat '%s'/plots/blur-macros.*.svg", whole).out, ">TY<");
    assert_contains(test_shell("cat '%s'/plots/blur-error.*.svg", whole).out,
                    "At width=640 height=480.");
    assert_contains(test_shell("head -qn 1 '%s'/outputs/*.blurred.npy | tr -d '\\0'", whole).out,
                    "'<f4', 'fortran_order': False, 'shape': (480, 640)");

    run = test_shell("\"$HARNESS\" report '%s' --max-error 1e-9 && \"$HARNESS\" compare '%s' '%s'",
                     whole, whole, whole);
    assert_status(&run, 0);
    assert_null(strstr(run.out, "Use tiled"));
}

static void each_kind_of_fault_is_found(void **state)
{
    (void)state;
    hx_arena *arena = test_arena();
    static const char *const outcomes[][2] = {
        {"right", ""},
        {"unwritten", "count[0]: expected 1000, actual 4294288805 (never written), tolerance 0"},
        {"overrun", "write past the end of `kept`"},
        {"spoils", "changed its input `x`"},
        {"remembers", "with another seed's inputs in the same buffers: y["},
        {"racy", "data race"},
    };
    together(test_file("faults.cl", test_read(install_data_path(arena, "tests/study/faults.cl"))));
    const char *launch = "items = n\nkept = scratch[n]\nkernel = faults.cl:";
    const char *text =
        hx_format(arena,
                  "[arguments]\nn = 1000\nx = normal[n]\ny = ramp[n]\n[expect]\n"
                  "y = reference\ncount = reference[1]\ntolerance = 1e-6\n[reference]\n%sright\n",
                  launch);
    const size_t count = HX_COUNT(outcomes) - test_device_is_gpu();
    for (size_t i = 0; i < count; i++) {
        text = hx_format(arena, "%s[variant %s]\n%s%s\n", text, outcomes[i][0], launch,
                         outcomes[i][0]);
    }
    const test_run run = test_cases("'%s'", together(test_file("faults.ini", text)));
    assert_status(&run, 1);
    assert_ok(rows_with(&run, "faults.csv", "right"));
    for (size_t i = 1; i < count; i++) {
        const hx_table *row = rows_with(&run, "faults.csv", outcomes[i][0]);
        assert_string_equal(hx_table_text(row, 0, "status"), "failed");
        assert_contains(hx_table_text(row, 0, "detail"), outcomes[i][1]);
    }
    assert_contains(run.err, "faults.ini --device");

    const test_run lazy = test_cases(
        "'%s'", together(test_file(
                    "lazy.ini", hx_format(arena, "%.*sunwritten\n[variant right]\n%sright\n",
                                          (int)(strstr(text, "right\n") - text), text, launch))));
    assert_status(&lazy, 2);
    assert_contains(lazy.err, "lazy.ini:9: in the reference, count[0] is not written");
}

static void the_examples_are_right(void **state)
{
    (void)state;
    test_run run =
        test_cases("examples/studies/stencil.ini examples/studies/reduction.ini --set width=40 "
                   "--set height=9 --set n=3000 -D TX=16 -D TY=4 -D SIZE=64 -D UNROLL=4");
    assert_status(&run, 0);
    assert_ok(rows_with(&run, "stencil.csv", "direct"));
    assert_ok(rows_with(&run, "stencil.csv", "image"));
    assert_ok(rows_with(&run, "stencil.csv", "tiled:TX=16:TY=4"));
    const hx_table *sum = rows_with(&run, "reduction.csv", "passes:SIZE=64");
    assert_ok(sum);
    assert_string_equal(hx_table_text(sum, 0, "reproducible"), "1");
    assert_true(hx_table_number(sum, 0, "scratch_bytes") > 0);

    const char *folder = test_path("claims");
    run = test_shell("\"$HARNESS\" reproduce examples/studies/matmul.ini --set n=20 --set TILE=8 "
                     "--variant tiled "
                     "--device %s --no-plots --out '%s'",
                     test_device_selector(), folder);
    assert_status(&run, 0);
    run.dir = folder;
    assert_string_equal(hx_table_text(test_table(&run, "claims.csv"), 0, "verdict"), "holds");
    const double single =
        hx_table_number(rows_with(&run, "matmul.csv", "tiled:REAL=float:TILE=8"), 0, "max_error");
    assert_true(single > 1e-8 && single < 1e-6);
    assert_true(hx_table_number(rows_with(&run, "matmul.csv", "tiled:REAL=double:TILE=8"), 0,
                                "max_error") < 1e-14);
}

static void a_new_study_runs_as_it_is_written(void **state)
{
    (void)state;
    const char *kernel = together(test_file(
        "cube.cl",
        "kernel void shift(global const REAL *in, global REAL *out, int nx, int ny, int nz, float2 "
        "by)\n"
        "{\n    const size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);\n"
        "    if (x < nx && y < ny && z < nz)\n"
        "        out[(z * ny + y) * nx + x] = in[(z * ny + y) * nx + x] * by.x + by.y;\n}\n"));
    const char *folder = hx_format(test_arena(), "%s-study", kernel);
    const char *command =
        hx_format(test_arena(), "\"$HARNESS\" new cube --kernel '%s' --out '%s'", kernel, folder);
    test_run run = test_shell("%s", command);
    assert_status(&run, 0);
    const char *study = hx_format(test_arena(), "%s/cube.ini", folder);
    assert_contains(test_read(study), "out = reference[nz, ny, nx]\n");
    assert_contains(test_read(study),
                    "kernel = ../cube.cl:shift\nitems = nx, ny, nz\nREAL = float\n");
    run = test_cases("'%s' --set nx=9 --set ny=3 --set nz=5", study);
    assert_status(&run, 0);
    assert_ok(rows_with(&run, "cube.csv", "shift"));
    run = test_shell("%s", command);
    assert_status(&run, 2);
    assert_contains(run.err, "never overwritten");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_study_is_sharded_merged_drawn_and_compared),
        cmocka_unit_test(each_kind_of_fault_is_found),
        cmocka_unit_test(the_examples_are_right),
        cmocka_unit_test(a_new_study_runs_as_it_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
