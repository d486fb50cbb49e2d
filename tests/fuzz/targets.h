// Each of our parsers as a function of arbitrary bytes.
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include <harness.h>

typedef struct fuzz_target {
    const char *name; // also its folder in tests/fuzz/inputs/
    const char *file; // the name under which it gets the bytes
    void (*parse)(hx_arena *arena, const char *path);
} fuzz_target;

// Ends with a zeroed entry.
extern const fuzz_target fuzz_targets[];

// Returns whether the bytes were accepted. They may be rejected; any other error ends the process.
bool fuzz_run(const fuzz_target *target, const void *data, size_t bytes);

#endif
