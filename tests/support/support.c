// Scratch files, shared data, caught errors and a device for the tests.
#include "support.h"

#include "core/arena.h"
#include "core/error.h"
#include "driver/base/install.h"
#include "driver/plan/discover.h"
#include "driver/results/records.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

hx_arena *test_arena(void)
{
    static hx_arena *arena;
    if (!arena) {
        arena = hx_arena_new(NULL);
    }
    return arena;
}

static char *scratch;

static int remove_entry(const char *path, const struct stat *status, const int kind,
                        struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

// Each path has a folder of its own, so a name can be used again.
const char *test_path(const char *name)
{
    static unsigned count;
    if (!scratch) {
        const char *temporary = getenv("TMPDIR");
        scratch = hx_format(test_arena(), "%s/harness-test-XXXXXX", temporary ? temporary : "/tmp");
        assert_non_null(mkdtemp(scratch));
        atexit(remove_scratch);
    }
    const char *folder = hx_format(test_arena(), "%s/%u", scratch, ++count);
    assert_int_equal(mkdir(folder, 0777), 0);
    return hx_format(test_arena(), "%s/%s", folder, name);
}

const char *test_file_bytes(const char *name, const void *data, const size_t bytes)
{
    const char *path = test_path(name);
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, bytes, file), bytes);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *test_file(const char *name, const char *text)
{
    return test_file_bytes(name, text, strlen(text));
}

const char *test_read(const char *path)
{
    builder text = {.arena = test_arena()};
    builder_add(&text, "");
    FILE *file = fopen(path, "re");
    if (!file) {
        fail_msg("cannot read %s", path);
        return "";
    }
    char chunk[4096];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        builder_add_bytes(&text, chunk, got);
    }
    fclose(file);
    return text.text;
}

void test_skip(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message("# skipped: %s\n", arena_vformat(test_arena(), format, arguments));
    va_end(arguments);
    skip();
}

const char *test_shared(const char *path)
{
    const char *found =
        install_data_path(test_arena(), hx_format(test_arena(), "../shared/data/%s", path));
    if (access(found, R_OK) != 0) {
        test_skip("../shared/data/%s is absent", path);
    }
    return found;
}

const hx_table *test_csv(const char *path)
{
    if (access(path, R_OK) != 0) {
        fail_msg("%s is missing", path);
    }
    return table_read(test_arena(), path);
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part)) {
        fprintf(stderr, "%s\n", text ? text : "(no text)");
        fail_msg("expected \"%s\" in the text above", part);
    }
}

const char *test_raised(void (*function)(void *), void *argument)
{
    error caught;
    return error_catch(function, argument, &caught) ? hx_format(test_arena(), "%s", caught.message)
                                                    : NULL;
}

const char *test_device_selector(void)
{
    const char *selector = getenv("HARNESS_TEST_DEVICE");
    return selector ? selector : "opencl";
}

hx_device *test_device(void)
{
    static hx_device *device;
    if (!device) {
        request asked = {0};
        strings_add(test_arena(), &asked.devices, test_device_selector());
        device = device_open(
            discover_select(test_arena(), discover_backends(test_arena()), &asked).items);
        device_begin_trial(device);
    }
    return device;
}

bool test_device_is_gpu(void)
{
    return getenv("HARNESS_TEST_DEVICE") && hx_device_describe(test_device())->gpu;
}
