// Makes a whole measurement of one kernel launch.
#include <harness/launch.h>

#include "driver/plan/catalog.h"
#include "driver/plan/point.h"

#include <math.h>

typedef struct single_launch {
    const hx_launch *launch;
    hx_kernel *kernel;
    hx_grid grid;
    const hx_arg *args;
    size_t count;
    hx_error error; // the worst of the checked runs
} single_launch;

static size_t elements(const hx_launch *launch)
{
    return hx_buffer_bytes(launch->output) / sizeof(uint32_t);
}

static hx_shape default_shape(const hx_kernel *kernel, const uint64_t items)
{
    const uint32_t most = hx_kernel_max_group_size(kernel);
    return hx_shape_cover(items, most < 256 ? most : 256);
}

static void run(void *state)
{
    const single_launch *self = state;
    hx_kernel_launch_grid(self->kernel, self->grid, self->args, self->count);
}

static void check(void *state)
{
    single_launch *self = state;
    const hx_launch *launch = self->launch;
    const size_t count = elements(launch);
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

// `grid` is NULL for the launch's own shape.
static double measure(hx_trial *trial, const hx_launch *launch, const hx_grid *grid,
                      const hx_arg *args, const size_t count)
{
    const hx_variant *variant = hx_trial_variant(trial);
    hx_device *device = hx_trial_device(trial);
    if (!device || !variant->source) {
        hx_fail("a launch needs a variant on a device, with a `source`");
    }
    if (!launch->output || !launch->expected == !launch->expected_u32) {
        hx_fail("a launch needs an `output`, and either `expected` or `expected_u32`");
    }
    hx_program *program =
        hx_program_load(device, variant->source, "%s", launch->defines ? launch->defines : "");
    hx_kernel *kernel = hx_program_kernel(program, launch->kernel ? launch->kernel : variant->name);
    const uint64_t items = launch->items ? launch->items : elements(launch);
    const hx_shape shape = launch->shape.group_size ? launch->shape : default_shape(kernel, items);
    single_launch self = {
        .launch = launch,
        .kernel = kernel,
        .grid = grid ? *grid : hx_grid_from_shape(shape),
        .args = args,
        .count = count,
    };
    const double seconds = hx_trial_measure(
        trial, &(hx_work){.state = &self, .run = run, .check = check, .items = (double)items});
    offer_metric(trial, "max_error", self.error.max);
    offer_metric(trial, "rms_error", self.error.rms);
    return seconds;
}

double hx_trial_launch(hx_trial *trial, const hx_launch *launch, const hx_arg *args,
                       const size_t count)
{
    return measure(trial, launch, NULL, args, count);
}

double hx_trial_launch_grid(hx_trial *trial, const hx_launch *launch, const hx_grid grid,
                            const hx_arg *args, const size_t count)
{
    return measure(trial, launch, &grid, args, count);
}
