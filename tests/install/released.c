// A module as version 1 of the interface was released. It declares what it uses of that header, so
// that it stays what an old binary is while the header grows. Never update it.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct parameter {
    const char *name, *summary, *quick, *full, *choices;
    uint64_t min, max;
} parameter;

typedef struct variant {
    const char *name, *summary, *source;
    int place;
    void (*run)(void *trial, const void *prepared);
    const void *config;
} variant;

typedef struct study {
    uint32_t version;
    const char *name, *question, *rate_unit;
    const parameter *parameters;
    const void *quick_sweeps, *full_sweeps, *metrics, *series;
    const variant *variants;
    const char *baselines;
    const void *input, *validate, *prepare, *remark;
} study;

typedef struct work {
    void *state;
    void (*reset)(void *state);
    void (*run)(void *state);
    void (*check)(void *state);
    double items;
    bool host_clock;
} work;

void *hx_trial_device(const void *trial);
double hx_trial_measure(void *trial, const work *timed);
void *hx_program_load(void *device, const char *path, const char *defines_format, ...);
void *hx_buffer_output(void *device, size_t bytes);
void hx_buffer_fill(void *buffer, size_t offset, uint32_t word, size_t bytes);
const void *hx_buffer_fetch(void *buffer);
void hx_expect_u32(const char *what, const uint32_t *expected, const uint32_t *actual,
                   size_t count);

static const uint32_t word = 7;

static void fill(void *buffer)
{
    hx_buffer_fill(buffer, 0, word, sizeof word);
}

static void check(void *buffer)
{
    hx_expect_u32("word", &word, hx_buffer_fetch(buffer), 1);
}

static void run(void *trial, const void *prepared)
{
    (void)prepared;
    // Kernel paths were relative to the project's root.
    hx_program_load(hx_trial_device(trial), "backends/kernels/empty.cl", "");
    void *buffer = hx_buffer_output(hx_trial_device(trial), sizeof word);
    hx_trial_measure(trial, &(work){buffer, NULL, fill, check, 1, true});
}

static const parameter parameters[] = {{.name = "n", .quick = "1,2", .min = 1, .max = 2}, {0}};
static const variant variants[] = {
    {.name = "first", .run = run}, {.name = "second", .run = run}, {0}};

extern __attribute__((visibility("default"))) const study hx_loaded_case;
const study hx_loaded_case = {.version = 1,
                              .name = "released",
                              .question = "Does an old module run?",
                              .rate_unit = "words/s",
                              .parameters = parameters,
                              .variants = variants,
                              .baselines = "first"};
