// The variants `sort` and `cub`, which drop the links: items sorted by key, and each list's offset.
#include "baselines/modules.h"
#include "variants.h"

#include "shared/module_code.h"

#include <harness/primitives.h>

// From this mean length on, a search for each list is less work than a look at each key.
#define LONG_LIST 32U

typedef struct arrays {
    list_given given;
    hx_kernel *find_offsets;
    hx_shape shape; // of find_offsets
    hx_pairs sorted;
    hx_buffer *offsets;
} arrays;

typedef struct own_sort {
    arrays arrays;
    hx_sort *sort;
} own_sort;

typedef struct cub_sort {
    arrays arrays;
    const list_cub_module *module;
    list_cub_job job;
} cub_sort;

static arrays arrays_new(hx_trial *trial, const list_problem *problem)
{
    hx_device *device = hx_trial_device(trial);
    const list_input *input = problem->timed;
    const bool search = input->lists <= input->nodes / LONG_LIST || input->lists > input->nodes;
    hx_program *program = hx_program_load(device, "cases/list/kernels/array.cl", "");
    return (arrays){
        .given = list_given_keys(trial, problem),
        .find_offsets =
            hx_program_kernel(program, search ? "list_offsets_by_search" : "list_offsets_by_step"),
        .shape = list_cover((uint64_t)(search ? input->lists : input->nodes) + 1),
        .offsets = hx_buffer_output(device, ((size_t)input->lists + 1) * sizeof(uint32_t)),
    };
}

static void find_offsets(const arrays *self)
{
    HX_LAUNCH(self->find_offsets, self->shape, hx_arg_buffer(self->sorted.keys),
              hx_arg_buffer(self->offsets), hx_arg_u32(self->given.input->nodes),
              hx_arg_u32(self->given.input->lists));
}

// Both sorts are stable, so a list's items ascend, which also shows that none is there twice.
static inline bool is_in_place(const list_input *input, const uint32_t *items, const uint32_t i)
{
    const uint32_t list = input->grouped[i];
    return items[i] < input->nodes && input->keys[items[i]] == list &&
           (i == input->offsets[list] || items[i - 1] < items[i]);
}

static void check(void *state)
{
    const arrays *self = state;
    const list_input *input = self->given.input;
    hx_expect_u32("offsets", input->offsets, hx_buffer_fetch(self->offsets),
                  (size_t)input->lists + 1);
    const uint32_t *items = hx_buffer_fetch(self->sorted.values);
    uint32_t wrong = LIST_END;
#pragma omp parallel for reduction(min : wrong)
    for (uint32_t i = 0; i < input->nodes; i++) {
        if (!is_in_place(input, items, i)) {
            wrong = list_min(wrong, i);
        }
    }
    if (wrong != LIST_END) {
        hx_fail("items[%u]: expected the next item of list %u, got %u", wrong,
                input->grouped[wrong], items[wrong]);
    }
}

static void run_own(void *state)
{
    own_sort *self = state;
    const list_input *input = self->arrays.given.input;
    self->arrays.sorted =
        hx_sort_run(self->sort, &(hx_sort_job){.input.keys = self->arrays.given.keys,
                                               .count = input->nodes,
                                               .bits = list_log2_up(input->lists),
                                               .keep_input = true});
    find_offsets(&self->arrays);
}

void list_run_sort(hx_trial *trial, const void *prepared)
{
    const list_input *input = ((const list_problem *)prepared)->timed;
    hx_device *device = hx_trial_device(trial);
    own_sort self = {
        .arrays = arrays_new(trial, prepared),
        .sort = hx_sort_new(hx_trial_arena(trial), device, sizeof(uint32_t), sizeof(uint32_t)),
    };
    hx_sort_never_wait(self.sort);
    list_measure(trial, 2,
                 &(hx_work){.state = &self, .run = run_own, .check = check, .items = input->nodes});
}

static void call_cub(cub_sort *self)
{
    const char *error = self->module->sort(&self->job);
    if (error) {
        hx_fail("CUB: %s", error);
    }
}

static void run_cub(void *state)
{
    cub_sort *self = state;
    call_cub(self);
    find_offsets(&self->arrays);
}

static hx_buffer *upload_item_numbers(hx_trial *trial, const uint32_t count)
{
    uint32_t *items = hx_alloc(hx_trial_arena(trial), count, sizeof *items);
#pragma omp parallel for
    for (uint32_t i = 0; i < count; i++) {
        items[i] = i;
    }
    return list_upload(hx_trial_device(trial), "items", items, count);
}

void list_run_cub(hx_trial *trial, const void *prepared)
{
    const list_input *input = ((const list_problem *)prepared)->timed;
    hx_device *device = hx_trial_device(trial);
    cub_sort self = {.module = hx_module_symbol("list-cub", "list_cub")};
    const uint32_t version = self.module->version;
    hx_trial_library(trial, "cub", "%u.%u.%u", version / 100000, version / 100 % 1000,
                     version % 100);
    module_code_record(trial, "list-cub", "cub");
    self.arrays = arrays_new(trial, prepared);
    self.arrays.sorted.keys = hx_buffer_output(device, input->nodes * sizeof(uint32_t));
    self.arrays.sorted.values = hx_buffer_output(device, input->nodes * sizeof(uint32_t));
    self.job = (list_cub_job){
        .keys = hx_buffer_native(self.arrays.given.keys),
        .items = hx_buffer_native(upload_item_numbers(trial, input->nodes)),
        .sorted_keys = hx_buffer_native(self.arrays.sorted.keys),
        .sorted_items = hx_buffer_native(self.arrays.sorted.values),
        .count = input->nodes,
        .bits = list_log2_up(input->lists),
        .stream = hx_device_native_queue(device),
    };
    call_cub(&self);
    self.job.work = hx_buffer_native(hx_buffer_new(device, self.job.work_bytes));
    list_measure(trial, 2,
                 &(hx_work){.state = &self, .run = run_cub, .check = check, .items = input->nodes});
}
