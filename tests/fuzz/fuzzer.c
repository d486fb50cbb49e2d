// libFuzzer's entry, for the target that HARNESS_FUZZ_TARGET names. ci/fuzz builds and runs it.
#include "targets.h"

#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    const char *name = getenv("HARNESS_FUZZ_TARGET");
    for (const fuzz_target *target = fuzz_targets; name && target->name; target++) {
        if (strcmp(target->name, name) == 0) {
            fuzz_run(target, data, bytes);
            return 0;
        }
    }
    hx_reject("HARNESS_FUZZ_TARGET must name a folder of tests/fuzz/inputs");
}
