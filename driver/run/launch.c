// Makes a whole measurement of one kernel launch.
#include <harness/launch.h>

#include "driver/plan/catalog.h"
#include "driver/plan/point.h"

#include <math.h>

typedef struct single_launch {
    const hx_launch *launch;
    hx_kernel *kernel;
    const hx_arg *args;
    size_t count;
    hx_error error; // the worst of the checked runs
} single_launch;

static void run(void *state)
{
    const single_launch *self = state;
    hx_kernel_launch(self->kernel, self->launch->shape, self->args, self->count);
}

static void check(void *state)
{
    single_launch *self = state;
    const hx_launch *launch = self->launch;
    const size_t count = hx_buffer_bytes(launch->output) / sizeof(uint32_t);
    const void *actual = hx_buffer_fetch(launch->output);
    if (launch->expected_u32) {
        hx_expect_u32("output", launch->expected_u32, actual, count);
        return;
    }
    const hx_error found =
        hx_expect_f32("output", launch->expected, actual, count, launch->tolerance);
    self->error = (hx_error){fmax(self->error.max, found.max), fmax(self->error.rms, found.rms)};
}

static void offer_metric(hx_trial *trial, const char *name, const double value)
{
    const strings names = case_metric_names(hx_trial_arena(trial), hx_trial_point(trial)->study);
    if (strings_contain(&names, name)) {
        hx_trial_metric(trial, name, value);
    }
}

double hx_trial_launch(hx_trial *trial, const hx_launch *launch, const hx_arg *args,
                       const size_t count)
{
    const hx_variant *variant = hx_trial_variant(trial);
    hx_device *device = hx_trial_device(trial);
    if (!device || !variant->source) {
        hx_fail("a launch needs a variant on a device, with a `source`");
    }
    if (!launch->items || !launch->output || !launch->expected == !launch->expected_u32) {
        hx_fail("a launch needs `items`, `output`, and either `expected` or `expected_u32`");
    }
    hx_program *program =
        hx_program_load(device, variant->source, "%s", launch->defines ? launch->defines : "");
    single_launch self = {
        .launch = launch,
        .kernel = hx_program_kernel(program, launch->kernel ? launch->kernel : variant->name),
        .args = args,
        .count = count,
    };
    const double seconds = hx_trial_measure(
        trial,
        &(hx_work){.state = &self, .run = run, .check = check, .items = (double)launch->items});
    offer_metric(trial, "max_error", self.error.max);
    offer_metric(trial, "rms_error", self.error.rms);
    return seconds;
}
