// Products take turns at two totals. Each clears the other's as it reports, which saves a command.
#include "totals.h"

#define GROUP 256U

typedef struct reporter {
    hx_kernel *report;
    hx_buffer *totals[2];
    bool turn;
    bool next_is_clear;
} reporter;

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)unused;
    static const pass_totals zeros;
    reporter *state = hx_alloc(arena, 1, sizeof *state);
    state->report = hx_program_kernel(
        hx_program_load(device, "library/spgemm/kernels/report.cl", "GROUP=%u", GROUP),
        "analyse_report");
    for (size_t i = 0; i < HX_COUNT(state->totals); i++) {
        state->totals[i] = hx_buffer_from(device, &zeros, sizeof zeros);
    }
    state->next_is_clear = true;
    return state;
}

hx_buffer *spgemm_totals_take(hx_device *device)
{
    reporter *state = call_state(device, set_up, 0);
    const bool next = !state->turn;
    if (!state->next_is_clear) { // the product before this one failed
        hx_buffer_clear(state->totals[next]);
    }
    state->turn = next;
    state->next_is_clear = false;
    return state->totals[next];
}

void spgemm_totals_read(hx_device *device, pass_totals *totals, const size_t bytes)
{
    reporter *state = call_state(device, set_up, 0);
    const hx_buffer *mailbox = call_mailbox(device);
    HX_LAUNCH_EARLY(state->report, hx_shape_groups(1, GROUP),
                    hx_arg_buffer(state->totals[state->turn]),
                    hx_arg_u32((uint32_t)(bytes / sizeof(uint32_t))), hx_arg_buffer(mailbox),
                    hx_arg_buffer(state->next_is_clear ? NULL : state->totals[!state->turn]));
    state->next_is_clear = true;
    hx_buffer_read(mailbox, 0, totals, bytes);
}
