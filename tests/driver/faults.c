// A loadable case whose variants go wrong on purpose, to show that the harness notices.
#include <harness.h>

#include <stdlib.h>
#include <unistd.h>

typedef enum fault {
    SOUND,
    WRONG_VALUE,
    UNWRITTEN,
    OVERRUN,
    CRASH,
    HANG,
    // The kernel is sound in these; the host's side is not.
    ONLY_ONCE,
    WRONG_LATER,
    EXITS,
    SKIPS,
    UNMEASURED,
    INEXACT,
    HUNGRY,
    GATED,
} fault;

typedef struct state {
    hx_trial *trial;
    fault planted;
    const uint32_t *expected;
    uint32_t n;
    uint32_t runs;
    hx_kernel *kernel;
    hx_buffer *out;
} state;

static void run(void *argument)
{
    state *self = argument;
    const bool later = self->runs++ > 0;
    const uint32_t n = self->planted == ONLY_ONCE && later ? 0 : self->n;
    const fault active = self->planted == WRONG_LATER && later ? WRONG_VALUE : self->planted;
    HX_LAUNCH(self->kernel, hx_shape_cover(self->n + 1, 32), hx_arg_buffer(self->out),
              hx_arg_u32(n), hx_arg_u32(active));
}

static void check(void *argument)
{
    const state *self = argument;
    hx_expect_u32("out", self->expected, hx_buffer_fetch(self->out), self->n);
}

static void save(FILE *file, void *argument)
{
    fprintf(file, "%u\n", ((const state *)argument)->n);
}

static void variant(hx_trial *trial, const void *prepared)
{
    hx_device *device = hx_trial_device(trial);
    const hx_point *point = hx_trial_point(trial);
    state self = {trial, *(const fault *)hx_trial_variant(trial)->config, prepared,
                  .n = (uint32_t)hx_point_integer(point, "n")};
    self.kernel =
        hx_program_kernel(hx_program_load(device, "tests/driver/faults.cl", ""), "faulty");
    self.out = hx_buffer_output(device, self.n * sizeof(uint32_t));
    HX_SERIES(trial, "curve", {.text = hx_point_text(point, "label")}, {.number = 0.1});
    hx_trial_metric(trial, "answer", 1.0 / 3);
    if (self.planted == EXITS) {
        _exit(0);
    }
    if (self.planted == SKIPS) {
        hx_skip("on purpose");
    }
    if (self.planted == HUNGRY) {
        // One buffer after another, until the device has no more.
        const hx_device_info *info = hx_device_describe(device);
        for (size_t held = 0; held <= info->memory_bytes; held += info->max_buffer_bytes / 2) {
            hx_buffer_new(device, info->max_buffer_bytes / 2);
        }
    }
    // Lets a test act while a run is under way.
    const char *gate = getenv("FAULTS_GATE");
    while (self.planted == GATED && gate && access(gate, F_OK) == 0) {
        usleep(10000);
    }
    if (self.planted == INEXACT) {
        hx_trial_inexact(trial);
    }
    if (self.planted != UNMEASURED) {
        hx_trial_measure(trial, &(hx_work){&self, NULL, run, check, self.n, false});
        hx_trial_save(trial, "txt", save, &self);
    }
}

static void pause_for(void *unused, const uint64_t items)
{
    (void)unused;
    usleep((useconds_t)items * 10);
}

static void run_slowly(void *items)
{
    pause_for(NULL, *(const uint64_t *)items);
}

static void check_fewer(void *items)
{
    if (*(const uint64_t *)items >= 1000000) {
        hx_fail("all items were run");
    }
}

// A million items would take ten seconds.
static void slow_variant(hx_trial *trial, const void *prepared)
{
    (void)prepared;
    uint64_t items = hx_trial_afford(trial, 1000000, pause_for, NULL);
    hx_trial_measure(trial, &(hx_work){&items, NULL, run_slowly, check_fewer, (double)items, true});
}

static const void *prepare(hx_point *point)
{
    if (hx_point_is(point, "label", "abort")) {
        abort();
    }
    if (hx_point_is(point, "label", "reject")) {
        hx_reject("data.txt:3: no good");
    }
    const size_t n = hx_point_integer(point, "n");
    uint32_t *expected = hx_alloc(hx_point_arena(point), n, sizeof *expected);
    for (uint32_t i = 0; i < n; i++) {
        expected[i] = 3 * i + 1;
    }
    return expected;
}

#define VARIANT(text, planted)                                                                     \
    {                                                                                              \
        .name = (text), .run = variant, .config = &(const fault){planted},                         \
    }

HX_API const hx_case hx_loaded_case;
const hx_case hx_loaded_case = {
    .version = HX_INTERFACE_VERSION,
    .name = "faults",
    .question = "Does the harness notice?",
    .rate_unit = "items/s",
    .parameters = (const hx_parameter[]){{.name = "n", .quick = "100", .min = 8, .max = 1 << 20},
                                         {.name = "label", .quick = "plain"},
                                         {0}},
    .full_sweeps = (const char *const[]){"n=10,20 variant=sound", "n=20,30 variant=inexact", NULL},
    .metrics = (const hx_metric[]){{.name = "answer", .show = HX_SHOW_LARGEST}, {0}},
    .series = (const hx_series[]){{.name = "curve", .columns = "text,number"}, {0}},
    .variants =
        (const hx_variant[]){
            VARIANT("wrong-value", WRONG_VALUE),
            VARIANT("unwritten", UNWRITTEN),
            VARIANT("overrun", OVERRUN),
            VARIANT("crash", CRASH),
            VARIANT("hang", HANG),
            VARIANT("only-once", ONLY_ONCE),
            VARIANT("wrong-later", WRONG_LATER),
            VARIANT("exits", EXITS),
            VARIANT("skips", SKIPS),
            VARIANT("unmeasured", UNMEASURED),
            VARIANT("inexact", INEXACT),
            VARIANT("sound", SOUND),
            VARIANT("hungry", HUNGRY),
            VARIANT("gated", GATED),
            VARIANT("last", SOUND),
            {.name = "slow", .place = HX_ON_HOST, .run = slow_variant},
            {.name = "vendor",
             .place = HX_ON_CUDA,
             .run = variant,
             .config = &(const fault){SOUND}},
            {0},
        },
    .baselines = "skips,wrong-later,sound",
    .prepare = prepare,
};
