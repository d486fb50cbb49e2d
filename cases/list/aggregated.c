// The variant `aggregated`: sizes the table of aggregated.cl for the device and the lists.
#include "variants.h"

#define GPU_GROUP_SIZE 1024U
#define CPU_GROUP_SIZE 64U
// NVIDIA's OpenCL refuses a launch that takes all the local memory that it reports.
#define RESERVED_LOCAL_BYTES 1024U
#define CACHE_SLOTS 16384U
// A cache has no more slots than a group has nodes, divided by this.
#define NODES_A_CACHE_SLOT 32U
// Copies stop here: the lanes are spread well enough, and a larger table only costs time to clear.
#define COPIED_SLOTS 4096U
// The share of the device's cache that heads can keep while the nodes stream through it.
#define CACHE_SHARE 0.45
// Beyond this many, the passes cost as much as the misses that they save.
#define MAX_PASSES 8U
// A smaller figure may not be the last level: NVIDIA's OpenCL reports its L1 caches.
#define LEAST_CACHE_BYTES (16U << 20)

typedef struct aggregated {
    list_pool pool;
    hx_kernel *kernel;
    hx_kernel *push_waiting;
    hx_shape shape;
    uint32_t slots;
    uint32_t copies; // of each list's slot; 0 makes the table a cache
    uint32_t passes; // each over an equal window of the lists
} aggregated;

static size_t slot_bytes(const bool cache)
{
    return (cache ? 3 : 2) * sizeof(uint32_t);
}

// One group a compute unit: each further group would splice every list once more.
static hx_shape choose_shape(const list_input *input, const hx_device_info *info)
{
    const uint32_t group_size =
        list_min(info->gpu ? GPU_GROUP_SIZE : CPU_GROUP_SIZE, info->max_group_size);
    const uint32_t needed = (input->nodes - 1) / (4 * group_size) + 1;
    return hx_shape_groups(list_min(needed, list_max(info->compute_units, 2)), group_size);
}

// Passes pay only if they use a cache line of heads more than once.
static uint32_t choose_passes(const list_input *input, const hx_device_info *info)
{
    if (info->cache_bytes < LEAST_CACHE_BYTES || input->nodes < input->lists / 4) {
        return 1;
    }
    const double head_bytes = (double)(input->lists * sizeof(uint32_t));
    const uint32_t passes = (uint32_t)(head_bytes / (CACHE_SHARE * (double)info->cache_bytes)) + 1;
    return passes <= MAX_PASSES ? passes : 1;
}

// A slot for every list pays if it fits and a group has at least a node for each.
static void choose_table(aggregated *self, const hx_device_info *info)
{
    const uint32_t lists = self->pool.lists;
    const size_t bytes = info->local_bytes - RESERVED_LOCAL_BYTES;
    const uint32_t room = (uint32_t)(bytes / slot_bytes(false));
    const uint32_t group_nodes = self->pool.nodes / (uint32_t)self->shape.groups;
    if (lists > room || lists > group_nodes) {
        self->copies = 0;
        self->slots = list_min(list_min(CACHE_SLOTS, group_nodes / NODES_A_CACHE_SLOT + 1),
                               (uint32_t)(bytes / slot_bytes(true)));
        return;
    }
    self->copies = HX_SUBGROUP_SIZE;
    while (self->copies > 1 && lists * self->copies > list_min(COPIED_SLOTS, room)) {
        self->copies /= 2;
    }
    self->slots = lists * self->copies;
}

static void run(void *state)
{
    const aggregated *self = state;
    const list_pool *pool = &self->pool;
    const uint32_t window = (pool->lists + self->passes - 1) / self->passes;
    HX_LAUNCH(self->kernel, self->shape, hx_arg_buffer(pool->given.keys),
              hx_arg_buffer(pool->heads), hx_arg_buffer(pool->next), hx_arg_u32(pool->nodes),
              hx_arg_u32(self->slots), hx_arg_u32(self->copies), hx_arg_u32(window),
              hx_arg_local(self->slots * slot_bytes(self->copies == 0)));
    for (uint32_t pass = 1; pass < self->passes; pass++) {
        HX_LAUNCH(self->push_waiting, list_cover(pool->nodes / 4), hx_arg_buffer(pool->heads),
                  hx_arg_buffer(pool->next), hx_arg_u32(pool->nodes / 4), hx_arg_u32(pass * window),
                  hx_arg_u32(window));
    }
}

void list_run_aggregated(hx_trial *trial, const void *prepared)
{
    const list_input *input = ((const list_problem *)prepared)->timed;
    hx_device *device = hx_trial_device(trial);
    const hx_device_info *info = hx_device_describe(device);
    const hx_shape shape = choose_shape(input, info);
    hx_program *program =
        hx_program_load(device, "cases/list/aggregated.cl", "GROUP=%u", shape.group_size);
    aggregated self = {
        .pool = list_pool_new(trial, list_given_keys(trial, prepared)),
        .kernel = hx_program_kernel(program, "list_aggregated"),
        .push_waiting = hx_program_kernel(program, "list_push_waiting"),
        .shape = shape,
        .passes = choose_passes(input, info),
    };
    choose_table(&self, info);
    list_measure(trial, 2,
                 &(hx_work){.state = &self,
                            .reset = list_pool_clear,
                            .run = run,
                            .check = list_pool_check,
                            .items = input->nodes});
    hx_trial_metric(trial, "passes", self.passes);
}
