// What the tests share: cmocka, scratch files, running the program, and reading its results.
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <harness.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// Lasts until the test program ends.
hx_arena *test_arena(void);
// A new path in a scratch folder that is removed when the test program ends.
const char *test_path(const char *name);
// Writes a scratch file and returns its path.
const char *test_file(const char *name, const char *text);
const char *test_file_bytes(const char *name, const void *data, size_t bytes);
const char *test_read(const char *path);
// Skips the test, with a reason that ci/test shows.
HX_PRINTF(1) void test_skip(const char *format, ...);
// A path under ../shared/data. Skips the test, and says so, where that is absent.
const char *test_shared(const char *path);

typedef struct test_run {
    int status;      // exit status
    const char *out; // stdout
    const char *err; // stderr; after test_oclgrind, Oclgrind's log
    const char *dir; // the run folder, if there is one
} test_run;

// A shell command, run in the project's root. $HARNESS is the program, $BUILD its folder.
HX_PRINTF(1) test_run test_shell(const char *format, ...);
// Runs cases, such as "scatter --set n=100", into a new folder: the quick preset and no plots, on
// the device that HARNESS_TEST_DEVICE selects (default: opencl).
HX_PRINTF(1) test_run test_cases(const char *format, ...);
// The same with `from` replaced by `to` in a copy of a kernel file, to plant a fault.
HX_PRINTF(4)
test_run test_mutated(const char *kernel, const char *from, const char *to, const char *format,
                      ...);
// The same under Oclgrind with race detection. `err` is "" if it reported nothing.
HX_PRINTF(1) test_run test_oclgrind(const char *format, ...);

// Any CSV file with a heading row.
const hx_table *test_csv(const char *path);
// A file of the run, such as "scatter.csv".
const hx_table *test_table(const test_run *run, const char *file);

// These show the program's output when they fail.
void assert_status(const test_run *run, int status);
void assert_contains(const char *text, const char *part);

// Calls `function` and returns the message of its hx_skip, hx_fail or hx_reject, or else NULL.
const char *test_raised(void (*function)(void *), void *argument);
// For tests below the level of a case: HARNESS_TEST_DEVICE, opened in this process.
hx_device *test_device(void);
const char *test_device_selector(void);
// Unless HARNESS_TEST_DEVICE is set, it is taken for a CPU.
bool test_device_is_gpu(void);

#endif
