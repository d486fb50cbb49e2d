// A loadable case that compares the shared radix sort with CUB's:
//
//     ./harness --load build/harness-sort.so sort
#include "cub.h"

#include "shared/module_code.h"

#include <harness/primitives.h>

#include <inttypes.h>
#include <string.h>

// Key i is hx_random(seed, i) cut to the key's width, and its value is i.
typedef struct sort_input {
    uint64_t seed;
    uint32_t count;
    uint32_t bits;
    size_t key_bytes;
    size_t value_bytes;
    void *keys;
    void *values;
    uint64_t key_hash; // does not depend on the order
} sort_input;

typedef struct sort_run {
    const sort_input *input;
    hx_pairs unsorted;
    hx_pairs sorted;
    const hx_sort *ours;
    const cub_sorter *cub;
    cub_sort_job cub_job;
} sort_run;

static uint64_t element(const void *array, size_t bytes, size_t index)
{
    return bytes == sizeof(uint64_t) ? ((const uint64_t *)array)[index]
                                     : ((const uint32_t *)array)[index];
}

static void set_element(void *array, size_t bytes, size_t index, uint64_t value)
{
    if (bytes == sizeof(uint64_t)) {
        ((uint64_t *)array)[index] = value;
    } else if (bytes == sizeof(uint32_t)) {
        ((uint32_t *)array)[index] = (uint32_t)value;
    }
}

static uint64_t key_of(const sort_input *input, uint64_t index)
{
    return hx_random(input->seed, index) >> (64 - 8 * input->key_bytes);
}

static void validate(const hx_point *point)
{
    if (hx_point_is(point, "key", "u32") && hx_point_integer(point, "bits") > 32) {
        hx_reject("a u32 key has no more than 32 bits");
    }
}

static const void *prepare(hx_point *point)
{
    hx_arena *arena = hx_point_arena(point);
    sort_input *input = hx_alloc(arena, 1, sizeof *input);
    input->seed = hx_point_seed(point);
    input->count = (uint32_t)hx_point_integer(point, "n");
    input->bits = (uint32_t)hx_point_integer(point, "bits");
    input->key_bytes = hx_point_is(point, "key", "u32") ? sizeof(uint32_t) : sizeof(uint64_t);
    if (!hx_point_is(point, "value", "none")) {
        input->value_bytes =
            hx_point_is(point, "value", "u32") ? sizeof(uint32_t) : sizeof(uint64_t);
        input->values = hx_alloc(arena, input->count, input->value_bytes);
    }
    input->keys = hx_alloc(arena, input->count, input->key_bytes);
    uint64_t hash = 0;
#pragma omp parallel for reduction(+ : hash)
    for (uint32_t i = 0; i < input->count; i++) {
        set_element(input->keys, input->key_bytes, i, key_of(input, i));
        set_element(input->values, input->value_bytes, i, i);
        hash += hx_mix(key_of(input, i));
    }
    input->key_hash = hash;
    return input;
}

// If each value names its key, and equal keys have rising values, the result is the stable sort.
static bool is_in_place(const sort_input *input, const void *keys, const void *values, uint32_t i)
{
    const uint64_t mask = UINT64_MAX >> (64 - input->bits);
    const uint64_t key = element(keys, input->key_bytes, i);
    const uint64_t previous = i > 0 ? element(keys, input->key_bytes, i - 1) & mask : 0;
    if (values == NULL) {
        return previous <= (key & mask);
    }
    const uint64_t value = element(values, input->value_bytes, i);
    return value < input->count && key == key_of(input, value) &&
           (i == 0 || previous < (key & mask) ||
            (previous == (key & mask) && element(values, input->value_bytes, i - 1) < value));
}

static void check(void *state)
{
    const sort_run *run = state;
    const sort_input *input = run->input;
    const void *keys = hx_buffer_fetch(run->sorted.keys);
    const void *values = input->value_bytes > 0 ? hx_buffer_fetch(run->sorted.values) : NULL;
    uint32_t first_wrong = UINT32_MAX;
    uint64_t hash = 0;
#pragma omp parallel for reduction(min : first_wrong) reduction(+ : hash)
    for (uint32_t i = 0; i < input->count; i++) {
        if (i < first_wrong && !is_in_place(input, keys, values, i)) {
            first_wrong = i;
        }
        hash += hx_mix(element(keys, input->key_bytes, i));
    }
    if (first_wrong != UINT32_MAX) {
        hx_fail("item %" PRIu32 ", with key %#" PRIx64 ", is out of place", first_wrong,
                element(keys, input->key_bytes, first_wrong));
    }
    if (hash != input->key_hash) {
        hx_fail("the sorted keys are not those of the input");
    }
}

static sort_run upload(hx_trial *trial, const sort_input *input)
{
    hx_device *device = hx_trial_device(trial);
    return (sort_run){
        .input = input,
        .unsorted.keys = hx_buffer_from(device, input->keys, input->count * input->key_bytes),
        .unsorted.values = hx_buffer_from(device, input->values, input->count * input->value_bytes),
    };
}

static void measure(hx_trial *trial, sort_run *run, void (*sort)(void *state))
{
    hx_trial_measure(
        trial, &(hx_work){.state = run, .run = sort, .check = check, .items = run->input->count});
}

static void sort_with_ours(void *state)
{
    sort_run *run = state;
    run->sorted = hx_sort_run(run->ours, &(hx_sort_job){.input = run->unsorted,
                                                        .count = run->input->count,
                                                        .bits = run->input->bits,
                                                        .keep_input = true});
}

static void run_ours(hx_trial *trial, const void *prepared)
{
    sort_run run = upload(trial, prepared);
    run.ours = hx_sort_new(hx_trial_arena(trial), hx_trial_device(trial), run.input->key_bytes,
                           run.input->value_bytes);
    measure(trial, &run, sort_with_ours);
}

static void sort_with_cub(void *state)
{
    sort_run *run = state;
    const char *error = run->cub->sort(&run->cub_job);
    if (error != NULL) {
        hx_fail("CUB: %s", error);
    }
}

static void run_cub(hx_trial *trial, const void *prepared)
{
    const cub_sorter *cub = hx_module_symbol("sort-cub", "sort_cub");
    const sort_input *input = prepared;
    hx_device *device = hx_trial_device(trial);
    sort_run run = upload(trial, input);
    run.cub = cub;
    run.sorted.keys = hx_buffer_output(device, input->count * input->key_bytes);
    run.sorted.values = hx_buffer_output(device, input->count * input->value_bytes);
    run.cub_job = (cub_sort_job){
        .stream = hx_device_native_queue(device),
        .keys = hx_buffer_native(run.unsorted.keys),
        .values = hx_buffer_native(run.unsorted.values),
        .sorted_keys = hx_buffer_native(run.sorted.keys),
        .sorted_values = hx_buffer_native(run.sorted.values),
        .key_bytes = input->key_bytes,
        .value_bytes = input->value_bytes,
        .count = input->count,
        .bits = input->bits,
    };
    sort_with_cub(&run); // only asks how much workspace it needs
    run.cub_job.workspace = hx_buffer_native(hx_buffer_new(device, run.cub_job.workspace_bytes));
    hx_trial_library(trial, "cub", "%s", cub->version);
    module_code_record(trial, "sort-cub", "cub");
    measure(trial, &run, sort_with_cub);
}

static const hx_parameter parameters[] = {
    {"n", "items", .quick = "2^16", .full = "2^26", .min = 1, .max = HX_SORT_MAX_COUNT - 1},
    {"key", "type of a key", .quick = "u32", .choices = "u32,u64"},
    {"value", "type of a value", .quick = "u32", .choices = "none,u32,u64"},
    {"bits", "low bits of the key to sort by", .quick = "32", .min = 1, .max = 64},
    {0},
};

static const char *const full_sweeps[] = {
    "bits=4,12,20,32", "value=none,u64", "key=u64 value=none,u32,u64 bits=40", "n=2^20", NULL,
};

static const hx_variant variants[] = {
    {"radix", "the shared sort", "backends/primitives/sort.cl", .run = run_ours},
    {"cub", "CUB's DeviceRadixSort", "benchmarks/sort/cub.cu", HX_ON_CUDA, .run = run_cub},
    {0},
};

HX_API const hx_case hx_loaded_case;
const hx_case hx_loaded_case = {
    .version = HX_INTERFACE_VERSION,
    .name = "sort",
    .question = "How fast is the shared radix sort against CUB's?",
    .rate_unit = "items/s",
    .parameters = parameters,
    .full_sweeps = full_sweeps,
    .variants = variants,
    .baselines = "cub",
    .prepare = prepare,
    .validate = validate,
};
