// Checks a user's kernel at a count that no group size divides.
#include "core/arena.h"

#include <harness/user.h>

void hx_user_recheck(hx_trial *trial, const hx_work *work, const char *counts_format, ...)
{
    hx_arena *arena = hx_trial_arena(trial);
    va_list arguments;
    va_start(arguments, counts_format);
    const char *counts = arena_vformat(arena, counts_format, arguments);
    va_end(arguments);

    hx_trial_check(trial, work, "with %s, where the last group is not full", counts);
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
