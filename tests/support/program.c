// Runs the program as a user would, and collects what it printed and wrote.
#include "support.h"

#include "core/arena.h"
#include "driver/base/host.h"
#include "driver/base/install.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Declares `text`, from a function's `format` and the arguments after it.
#define FORMAT_TEXT(format)                                                                        \
    va_list list;                                                                                  \
    va_start(list, format);                                                                        \
    const char *text = arena_vformat(test_arena(), format, list);                                  \
    va_end(list)

test_run test_shell(const char *format, ...)
{
    FORMAT_TEXT(format);
    hx_arena *arena = test_arena();
    const char *out = test_path("stdout");
    setenv("HARNESS", hx_format(arena, "%s/harness", install_program_folder()), 1);
    setenv("BUILD", install_program_folder(), 1);
    const char *words[] = {"sh", "-c", hx_format(arena, "exec >'%s'\n%s", out, text)};
    test_run run = {0};
    run.status =
        host_run(arena, install_data_path(arena, ""), &(strings){words, HX_COUNT(words)}, &run.err);
    run.out = test_read(out);
    return run;
}

// No test asserts a speed, so few samples are enough.
static test_run run_cases(const char *prefix, const char *device, const unsigned samples,
                          const char *arguments)
{
    if (!strstr(arguments, "--samples")) {
        arguments = hx_format(test_arena(), "--samples %u %s", samples, arguments);
    }
    const char *dir = test_path("run");
    test_run run = test_shell("%s \"$HARNESS\" --preset quick --no-plots --device %s --out '%s' %s",
                              prefix, device, dir, arguments);
    run.dir = dir;
    return run;
}

test_run test_cases(const char *format, ...)
{
    FORMAT_TEXT(format);
    return run_cases("", test_device_selector(), 3, text);
}

test_run test_mutated(const char *kernel, const char *from, const char *to, const char *format, ...)
{
    FORMAT_TEXT(format);
    hx_arena *arena = test_arena();
    const char *source = test_read(install_data_path(arena, kernel));
    assert_contains(source, from);
    const char *at = strstr(source, from);
    const char *mutant = test_file(
        "mutant", hx_format(arena, "%.*s%s%s", (int)(at - source), source, to, at + strlen(from)));
    const char *root = test_path("data");
    const test_run copied =
        test_shell("mkdir '%s' && cp -R backends cases library '%s' && cp '%s' '%s/%s'", root, root,
                   mutant, root, kernel);
    assert_status(&copied, 0);
    return run_cases(hx_format(arena, "HARNESS_DATA='%s'", root), test_device_selector(), 3, text);
}

// Oclgrind exits 0 whatever it finds, and each worker would overwrite a log file, so its reports
// are taken from stderr: they are the lines that are not the program's own. It cannot run all that
// its optimiser emits, which would also remove faulty accesses whose result is unused. The copy
// that measures a device takes it seconds, and shrinks with the device's memory.
test_run test_oclgrind(const char *format, ...)
{
    FORMAT_TEXT(format);
    test_run run = run_cases("HARNESS_GUARDS=0 ASAN_OPTIONS=verify_asan_link_order=0:"
                             "new_delete_type_mismatch=0:$ASAN_OPTIONS "
                             "oclgrind --data-races --max-errors 20 --global-mem-size 4194304 "
                             "--build-options -cl-opt-disable",
                             "opencl", 1, text);
    assert_contains(run.err, "Oclgrind");
    const strings lines = strings_split(test_arena(), run.err, '\n');
    strings log = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (line[0] &&
            (run.status != 0 || (line[0] != '[' && strncmp(line, "harness: ", 9) != 0))) {
            strings_add(test_arena(), &log, line);
        }
    }
    run.err = strings_join(test_arena(), &log, "\n");
    return run;
}

const hx_table *test_table(const test_run *run, const char *file)
{
    return test_csv(hx_format(test_arena(), "%s/%s", run->dir, file));
}

void assert_status(const test_run *run, const int status)
{
    if (run->status != status) {
        fprintf(stderr, "%s\n%s\n", run->out, run->err);
        fail_msg("exit status %d, not %d", run->status, status);
    }
}
