// Checks a user's kernel at a count that no group size divides.
#include "driver/base/arena.h"
#include "driver/base/error.h"
#include "driver/device/device.h"

#include <harness/user.h>

#include <stdio.h>

typedef struct recheck {
    hx_trial *trial;
    const hx_work *work;
} recheck;

static void run_and_check(void *argument)
{
    const recheck *self = argument;
    hx_trial_repeat(self->trial, self->work);
    self->work->check(self->work->state);
    device_check_guards(hx_trial_device(self->trial));
}

void hx_user_recheck(hx_trial *trial, const hx_work *work, const char *counts_format, ...)
{
    hx_arena *arena = hx_trial_arena(trial);
    va_list arguments;
    va_start(arguments, counts_format);
    const char *counts = arena_vformat(arena, counts_format, arguments);
    va_end(arguments);

    error caught;
    if (error_catch(run_and_check, &(recheck){trial, work}, &caught)) {
        const char *message = hx_format(arena, "with %s, where the last group is not full: %s",
                                        counts, caught.message);
        snprintf(caught.message, sizeof caught.message, "%s", message);
        error_raise(&caught);
    }
}

void hx_user_expect_unwritten(const char *what, const hx_buffer *buffer, const size_t index,
                              const size_t element_bytes)
{
    uint32_t word = 0;
    hx_buffer_read(buffer, index * element_bytes, &word, sizeof word);
    if (word != HX_POISON) {
        hx_fail("%s[%zu] was written, which is past the end", what, index);
    }
}
