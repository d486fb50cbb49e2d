// Catching what hx_skip, hx_fail and hx_reject raise.
#ifndef BACKENDS_ERROR_H
#define BACKENDS_ERROR_H

#include <harness/core.h>

enum exit_status {
    EXIT_FINE = 0,
    EXIT_WRONG = 1,
    EXIT_BAD_USAGE = 2,
    EXIT_UNAVAILABLE = 3,
    EXIT_SLOWER = 4,
    EXIT_INCONCLUSIVE = 5,
};

// Each kind's value is the exit status that it causes when nothing catches it.
typedef enum error_kind {
    ERROR_NONE = EXIT_FINE,
    ERROR_FAIL = EXIT_WRONG,
    ERROR_REJECT = EXIT_BAD_USAGE,
    ERROR_SKIP = EXIT_UNAVAILABLE,
} error_kind;

typedef struct error {
    error_kind kind;
    bool no_memory; // a skip for want of host or device memory
    char message[4096];
} error;

// Calls `function` and returns whether it raised, with the error in `caught`.
bool error_catch(void (*function)(void *), void *argument, error *caught);
HX_NORETURN void error_raise(const error *raised);
// hx_skip, marked `no_memory`.
HX_NORETURN HX_PRINTF(1) void error_no_memory(const char *format, ...);
// What becomes of an error that nothing catches. A program replaces it; the library has none.
HX_NORETURN void error_uncaught(const error *raised);
// After fork: the parent's handlers must not catch the child's errors.
void error_forget_handlers(void);

#endif
