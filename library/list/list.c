// hk_list_build: sizes the table of aggregated.cl for the device and the lists, and launches it.
#include "call/call.h"

#define MOST_NODES (1U << 30)
#define MOST_LISTS (1U << 28)
#define WAITING_GROUP_SIZE 256U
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

typedef struct list_call {
    hk_memory keys;
    size_t count;
    hk_memory heads;
    size_t lists;
    hk_memory next;
} list_call;

typedef struct list_kernels {
    hx_kernel *aggregated;
    hx_kernel *push_waiting;
    uint32_t group_size;
} list_kernels;

typedef struct list_table {
    uint32_t slots;
    uint32_t copies; // of each list's slot; 0 makes the table a cache
} list_table;

static uint32_t smaller(const uint32_t a, const uint32_t b)
{
    return a < b ? a : b;
}

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)unused;
    const hx_device_info *info = hx_device_describe(device);
    const uint32_t group_size =
        smaller(info->gpu ? GPU_GROUP_SIZE : CPU_GROUP_SIZE, info->max_group_size);
    hx_program *program =
        hx_program_load(device, "library/list/kernels/aggregated.cl", "GROUP=%u", group_size);
    list_kernels *kernels = hx_alloc(arena, 1, sizeof *kernels);
    *kernels = (list_kernels){hx_program_kernel(program, "list_aggregated"),
                              hx_program_kernel(program, "list_push_waiting"), group_size};
    return kernels;
}

static size_t slot_bytes(const bool cache)
{
    return (cache ? 3 : 2) * sizeof(uint32_t);
}

// One group a compute unit: each further group would splice every list once more.
static uint32_t choose_groups(const hx_device_info *info, const uint32_t group_size,
                              const uint32_t nodes)
{
    const uint32_t needed = (nodes - 1) / (4 * group_size) + 1;
    return smaller(needed, info->compute_units > 2 ? info->compute_units : 2);
}

// Each is over an equal window of the lists. They pay only if they use a cache line of heads more
// than once.
static uint32_t choose_passes(const hx_device_info *info, const uint32_t nodes,
                              const uint32_t lists)
{
    if (info->cache_bytes < LEAST_CACHE_BYTES || nodes < lists / 4) {
        return 1;
    }
    const double head_bytes = (double)(lists * sizeof(uint32_t));
    const uint32_t passes = (uint32_t)(head_bytes / (CACHE_SHARE * (double)info->cache_bytes)) + 1;
    return passes <= MAX_PASSES ? passes : 1;
}

// A slot for every list pays if it fits and a group has at least a node for each.
static list_table choose_table(const hx_device_info *info, const uint32_t group_nodes,
                               const uint32_t lists)
{
    const size_t bytes = info->local_bytes - RESERVED_LOCAL_BYTES;
    const uint32_t room = (uint32_t)(bytes / slot_bytes(false));
    if (lists > room || lists > group_nodes) {
        return (list_table){.slots =
                                smaller(smaller(CACHE_SLOTS, group_nodes / NODES_A_CACHE_SLOT + 1),
                                        (uint32_t)(bytes / slot_bytes(true)))};
    }
    uint32_t copies = HX_SUBGROUP_SIZE;
    while (copies > 1 && lists * copies > smaller(COPIED_SLOTS, room)) {
        copies /= 2;
    }
    return (list_table){lists * copies, copies};
}

static void build(hx_device *device, const void *arguments)
{
    const list_call *call = arguments;
    const uint32_t nodes = call_count(call->count, MOST_NODES, "nodes");
    const uint32_t lists = call_count(call->lists, MOST_LISTS, "lists");
    if (nodes == 0) {
        return;
    }
    if (lists == 0) {
        hx_reject("there are nodes but no lists");
    }
    const hx_buffer *keys = call_input(device, "keys", call->keys, nodes, sizeof(uint32_t));
    const hx_buffer *heads = call_output(device, "heads", call->heads, lists, sizeof(uint32_t));
    const hx_buffer *next = call_output(device, "next", call->next, nodes, sizeof(uint32_t));
    const list_kernels *kernels = call_state(device, set_up, 0);
    const hx_device_info *info = hx_device_describe(device);
    const uint32_t groups = choose_groups(info, kernels->group_size, nodes);
    const list_table table = choose_table(info, nodes / groups, lists);
    const uint32_t passes = choose_passes(info, nodes, lists);
    const uint32_t window = (lists + passes - 1) / passes;
    HX_LAUNCH(kernels->aggregated, hx_shape_groups(groups, kernels->group_size),
              hx_arg_buffer(keys), hx_arg_buffer(heads), hx_arg_buffer(next), hx_arg_u32(nodes),
              hx_arg_u32(table.slots), hx_arg_u32(table.copies), hx_arg_u32(window),
              hx_arg_local(table.slots * slot_bytes(table.copies == 0)));
    for (uint32_t pass = 1; pass < passes; pass++) {
        HX_LAUNCH(kernels->push_waiting, hx_shape_cover(nodes / 4, WAITING_GROUP_SIZE),
                  hx_arg_buffer(heads), hx_arg_buffer(next), hx_arg_u32(nodes / 4),
                  hx_arg_u32(pass * window), hx_arg_u32(window));
    }
}

hk_status hk_list_build(hk_handle *handle, const hk_memory keys, const size_t count,
                        const hk_memory heads, const size_t lists, const hk_memory next)
{
    return call_run(handle, build, &(list_call){keys, count, heads, lists, next});
}

static void clear(hx_device *device, const void *arguments)
{
    const list_call *call = arguments;
    const uint32_t lists = call_count(call->lists, MOST_LISTS, "lists");
    if (lists > 0) {
        hx_buffer *heads = call_output(device, "heads", call->heads, lists, sizeof(uint32_t));
        hx_buffer_fill(heads, 0, HK_LIST_END, lists * sizeof(uint32_t));
    }
}

hk_status hk_list_clear(hk_handle *handle, const hk_memory heads, const size_t lists)
{
    return call_run(handle, clear, &(list_call){.heads = heads, .lists = lists});
}
