// Errors as jumps to the innermost error_catch.
#include "error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct handler {
    jmp_buf target;
    error *caught;
    struct handler *outer;
} handler;

static _Thread_local handler *innermost;

bool error_catch(void (*function)(void *), void *argument, error *caught)
{
    handler here = {.caught = caught, .outer = innermost};
    caught->kind = ERROR_NONE;
    caught->message[0] = '\0';
    if (setjmp(here.target) == 0) {
        innermost = &here;
        function(argument);
    }
    innermost = here.outer;
    return caught->kind != ERROR_NONE;
}

__attribute__((weak)) void error_uncaught(const error *raised)
{
    (void)raised;
    __builtin_trap();
}

void error_raise(const error *raised)
{
    if (!innermost) {
        error_uncaught(raised);
    }
    *innermost->caught = *raised;
    longjmp(innermost->target, 1);
}

void error_forget_handlers(void)
{
    innermost = NULL;
}

#define RAISE(format, ...)                                                                         \
    error raised = {__VA_ARGS__};                                                                  \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(raised.message, sizeof raised.message, format, arguments);                           \
    va_end(arguments);                                                                             \
    error_raise(&raised)

void hx_skip(const char *format, ...)
{
    RAISE(format, .kind = ERROR_SKIP);
}

void hx_fail(const char *format, ...)
{
    RAISE(format, .kind = ERROR_FAIL);
}

void hx_reject(const char *format, ...)
{
    RAISE(format, .kind = ERROR_REJECT);
}

void error_no_memory(const char *format, ...)
{
    RAISE(format, .kind = ERROR_SKIP, .no_memory = true);
}
