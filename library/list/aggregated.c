// Sizes the table of aggregated.cl for the device and the lists, and launches it.
#include "job.h"

#define WAITING_GROUP_SIZE 256U
#define WAITING_GROUPS_EACH 8U
#define CACHE_SLOTS 16384U
// A cache has no more slots than a group has nodes, divided by this.
#define NODES_A_CACHE_SLOT 8U
// Copies stop here: the lanes are spread well enough, and a larger table only costs time to clear
// and to join.
#define COPIED_SLOTS 4096U
#define MOST_COPIES 8U
// Joining a copy takes as long as a work item takes for this many nodes.
#define NODES_A_COPY 8U
// The share of the device's cache that heads can keep while the nodes stream through it.
#define CACHE_SHARE 0.45
// Beyond this many, the passes cost as much as the misses that they save.
#define MAX_PASSES 8U

typedef struct list_table {
    uint32_t slots;
    uint32_t copies; // of each list's slot; 0 makes the table a cache
} list_table;

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)arena, (void)unused;
    const list_fit *fit = list_fit_of(device);
    return hx_program_load(device, "library/list/kernels/aggregated.cl",
                           "GROUP=%u DECLARED_BYTES=%zu", fit->group_size, fit->declared_bytes);
}

static size_t slot_bytes(const bool cache)
{
    return (cache ? 3 : 2) * sizeof(uint32_t);
}

// One group a compute unit: each further group would splice every list once more.
static uint32_t choose_groups(const list_job *job)
{
    return list_smaller(list_divide_up(job->nodes, 4ULL * job->fit->group_size), job->fit->groups);
}

// Each is over an equal window of the lists. They pay only if they use a cache line of heads more
// than once.
static uint32_t choose_passes(const list_job *job)
{
    const size_t cache_bytes = hx_device_describe(job->device)->cache_bytes;
    if (cache_bytes == 0 || job->nodes < job->lists / 4) {
        return 1;
    }
    const double head_bytes = (double)(job->lists * sizeof(uint32_t));
    const uint32_t passes = (uint32_t)(head_bytes / (CACHE_SHARE * (double)cache_bytes)) + 1;
    return passes <= MAX_PASSES ? passes : 1;
}

bool list_table_holds_all(const list_job *job)
{
    return job->lists * slot_bytes(false) <= job->fit->table_bytes;
}

static list_table choose_table(const list_job *job)
{
    const size_t bytes = job->fit->table_bytes;
    if (!list_table_holds_all(job)) {
        const uint32_t useful = job->nodes / choose_groups(job) / NODES_A_CACHE_SLOT + 1;
        return (list_table){
            .slots = list_smaller(list_smaller(CACHE_SLOTS, useful), bytes / slot_bytes(true))};
    }
    const uint32_t each = job->nodes / choose_groups(job) / job->fit->group_size;
    const uint32_t most =
        list_smaller(list_smaller(MOST_COPIES, each / NODES_A_COPY),
                     list_smaller(COPIED_SLOTS, bytes / slot_bytes(false)) / job->lists);
    uint32_t copies = 1;
    while (2 * copies <= most) {
        copies *= 2;
    }
    return (list_table){job->lists * copies, copies};
}

void list_launch_aggregated(const list_job *job, const hx_buffer *verdict)
{
    hx_program *program = call_state(job->device, set_up, 0);
    const list_table table = choose_table(job);
    const uint32_t passes = choose_passes(job);
    const uint32_t window = list_divide_up(job->lists, passes);
    // Without the partition before it, the kernel must not read the keys before they are written.
    (verdict ? hx_kernel_launch_early : hx_kernel_launch)(
        hx_program_kernel(program, "list_aggregated"),
        hx_shape_groups(choose_groups(job), job->fit->group_size),
        HX_LIST(hx_arg, hx_arg_buffer(job->keys), hx_arg_buffer(job->heads),
                hx_arg_buffer(job->next), hx_arg_u32(job->nodes), hx_arg_u32(table.slots),
                hx_arg_u32(table.copies), hx_arg_u32(window), hx_arg_u32(verdict != NULL),
                hx_arg_buffer(verdict),
                list_words_arg(job->fit, table.slots * slot_bytes(table.copies == 0))));
    for (uint32_t pass = 1; pass < passes; pass++) {
        HX_LAUNCH_EARLY(
            hx_program_kernel(program, "list_push_waiting"),
            hx_shape_groups((uint64_t)job->fit->groups * WAITING_GROUPS_EACH, WAITING_GROUP_SIZE),
            hx_arg_buffer(job->heads), hx_arg_buffer(job->next), hx_arg_u32(job->nodes / 4),
            hx_arg_u32(pass * window), hx_arg_u32(window), hx_arg_u32(verdict != NULL),
            hx_arg_buffer(verdict));
    }
}
