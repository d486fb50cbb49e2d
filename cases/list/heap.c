// The variant `malloc`: each work item takes its node from CUDA's device heap.
#include "baselines/modules.h"
#include "variants.h"

#include <inttypes.h>

typedef struct heap {
    list_pool pool; // gets a copy of the lists, for the check
    hx_trial *trial;
    hx_program *program;
    hx_kernel *allocate;
    hx_buffer *heads; // pointers
    hx_buffer *nodes; // a pointer for each item
    hx_buffer *failures;
    uint32_t held; // items whose nodes are not yet freed
} heap;

static void free_nodes(heap *self)
{
    HX_LAUNCH(hx_program_kernel(self->program, "list_free"), list_cover(self->held),
              hx_arg_buffer(self->nodes), hx_arg_u32(self->held));
    self->held = 0;
}

static void reset(void *state)
{
    heap *self = state;
    free_nodes(self);
    hx_buffer_clear(self->heads);
    hx_buffer_clear(self->failures);
}

static void run(void *state)
{
    heap *self = state;
    HX_LAUNCH(self->allocate, list_cover(self->pool.nodes), hx_arg_buffer(self->pool.given.keys),
              hx_arg_buffer(self->heads), hx_arg_buffer(self->nodes), hx_arg_u32(self->pool.nodes),
              hx_arg_buffer(self->failures));
    self->held = self->pool.nodes;
}

// A failed allocation is quick, so a rate that counted them would mislead.
static void skip_if_full(heap *self)
{
    const uint32_t failures = *(const uint32_t *)hx_buffer_fetch(self->failures);
    hx_trial_metric(self->trial, "failed_allocations", failures);
    if (failures > 0) {
        free_nodes(self);
        hx_skip(
            "the device heap is full: %u failed allocations of %u; raise it with --set heap=BYTES",
            failures, self->pool.nodes);
    }
}

static void pilot(void *state, const uint64_t items)
{
    heap *self = state;
    self->pool.nodes = (uint32_t)items;
    reset(self);
    run(self);
}

static void check(void *state)
{
    heap *self = state;
    list_pool *pool = &self->pool;
    skip_if_full(self);
    HX_LAUNCH(hx_program_kernel(self->program, "list_export"),
              list_cover(list_max(pool->nodes, pool->lists)), hx_arg_buffer(self->heads),
              hx_arg_buffer(self->nodes), hx_arg_buffer(pool->heads), hx_arg_buffer(pool->next),
              hx_arg_u32(pool->nodes), hx_arg_u32(pool->lists));
    list_pool_check(pool);
}

static void size_heap(const uint64_t bytes)
{
    const list_heap_module *module = hx_module_symbol("list-heap", "list_heap");
    const char *error = module->resize(bytes);
    if (error) {
        hx_skip("cannot have a device heap of %" PRIu64
                " bytes (%s); CUDA fixes its size at first use, so give one size a run",
                bytes, error);
    }
}

void list_run_malloc(hx_trial *trial, const void *prepared)
{
    const list_input *input = ((const list_problem *)prepared)->timed;
    hx_device *device = hx_trial_device(trial);
    if (hx_point_hard(hx_trial_point(trial))) {
        hx_skip("the battery would fix the heap's size before the run could set it");
    }
    size_heap(hx_point_integer(hx_trial_point(trial), "heap"));
    heap self = {
        .pool = list_pool_new(trial, list_given_keys(trial, prepared)),
        .trial = trial,
        .program = hx_program_load(device, "cases/list/kernels/heap.cu", ""),
        .heads = hx_buffer_new(device, input->lists * sizeof(uint64_t)),
        .nodes = hx_buffer_new(device, input->nodes * sizeof(uint64_t)),
        .failures = hx_buffer_new(device, sizeof(uint32_t)),
    };
    self.allocate = hx_program_kernel(self.program, "list_malloc");
    self.pool.nodes = (uint32_t)hx_trial_afford(trial, input->nodes, pilot, &self);
    list_measure(
        trial, 4,
        &(hx_work){
            .state = &self, .reset = reset, .run = run, .check = check, .items = self.pool.nodes});
    free_nodes(&self);
}
