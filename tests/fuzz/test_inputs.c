// Replays the fuzzer's seeds and findings. A name says how its file fares: good-* or bad-*.
#include "targets.h"

#include "support.h"

#include "driver/base/host.h"
#include "driver/base/install.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// What `inspect` prints would stand among the test's own lines.
static bool accepted_quietly(const fuzz_target *target, const char *path)
{
    size_t bytes = 0;
    const char *data = hx_file_peek(hx_file_open(test_arena(), path), &bytes);
    fflush(stdout);
    const int out = dup(STDOUT_FILENO);
    const int sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(sink, STDOUT_FILENO);
    const bool accepted = fuzz_run(target, data, bytes);
    fflush(stdout);
    dup2(out, STDOUT_FILENO);
    close(out);
    close(sink);
    return accepted;
}

static void each_kept_input_fares_as_its_name_says(void **state)
{
    (void)state;
    hx_arena *arena = test_arena();
    for (const fuzz_target *target = fuzz_targets; target->name; target++) {
        const char *folder =
            install_data_path(arena, hx_format(arena, "tests/fuzz/inputs/%s", target->name));
        const strings names = host_list(arena, folder);
        assert_true(names.count > 0);
        for (size_t i = 0; i < names.count; i++) {
            const char *path = hx_format(arena, "%s/%s", folder, names.items[i]);
            const bool good = strncmp(names.items[i], "good-", strlen("good-")) == 0;
            if (accepted_quietly(target, path) != good) {
                fail_msg("%s was %s", path, good ? "rejected" : "accepted");
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_kept_input_fares_as_its_name_says)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
