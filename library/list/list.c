// hk_list_build: fits the routes to the device, and chooses among them by the sizes.
#include "job.h"
#include "kernels/layout.h"

#define MOST_NODES (1U << 30)
#define MOST_LISTS (1U << 28)
#define GPU_GROUP_SIZE 1024U
#define CPU_GROUP_SIZE 64U
// NVIDIA's OpenCL refuses a launch that takes all the local memory that it reports.
#define RESERVED_LOCAL_BYTES 1024U
// A declared table is this large in every launch, and the first-level cache has what is left.
#define DECLARED_TABLE_BYTES ((size_t)160 << 10)
// Nodes for each work item of the large routes, as measured on an H100. Up to the first, lists that
// seldom repeat need no joining. Up to the second, small.cl can beat a table of all lists. Below
// the third, the partition's launches cost ordered and skewed keys more than the others gain.
#define TINY_NODES_EACH 0.2
#define FEW_NODES_EACH 4
#define LARGE_NODES_EACH 24
// Exchanges on one cache line of heads take turns. This many take as long as setting up a table.
#define MOST_EXCHANGES_A_LINE 1600

typedef struct list_call {
    hk_memory keys;
    size_t count;
    hk_memory heads;
    size_t lists;
    hk_memory next;
} list_call;

static void *fit_device(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)unused;
    const hx_device_info *info = hx_device_describe(device);
    const bool declared = info->larger_arrays && info->local_bytes < DECLARED_TABLE_BYTES &&
                          hx_device_compiles_local(device, DECLARED_TABLE_BYTES);
    list_fit *fit = hx_alloc(arena, 1, sizeof *fit);
    *fit = (list_fit){
        .group_size =
            list_smaller(info->gpu ? GPU_GROUP_SIZE : CPU_GROUP_SIZE, info->max_group_size),
        .groups = info->compute_units > 2 ? info->compute_units : 2,
        .table_bytes = declared ? DECLARED_TABLE_BYTES : info->local_bytes - RESERVED_LOCAL_BYTES,
        .declared_bytes = declared ? DECLARED_TABLE_BYTES : 0,
    };
    return fit;
}

const list_fit *list_fit_of(hx_device *device)
{
    return call_state(device, fit_device, 0);
}

static void *set_up_small(hx_arena *arena, hx_device *device, const uint64_t tiny)
{
    (void)arena;
    return hx_program_kernel(hx_program_load(device, "library/list/kernels/small.cl", "GROUP=%u",
                                             list_fit_of(device)->group_size),
                             tiny ? "list_tiny" : "list_small");
}

// Large groups join more runs. With few to join, small ones spread the exchanges over the device.
static void launch_small(const list_job *job, const double each)
{
    const bool repeats = job->lists <= job->nodes / 8;
    const bool tiny = !repeats && each <= TINY_NODES_EACH;
    hx_kernel *kernel = call_state(job->device, set_up_small, tiny);
    const uint32_t wanted = GPU_GROUP_SIZE / (repeats || each >= 1 ? 1 : tiny ? 4 : 2);
    const uint32_t size =
        list_smaller(list_smaller(wanted, job->fit->group_size), hx_kernel_max_group_size(kernel));
    HX_LAUNCH(kernel, hx_shape_cover(job->nodes, size - size % HX_SUBGROUP_SIZE),
              hx_arg_buffer(job->keys), hx_arg_buffer(job->heads), hx_arg_buffer(job->next),
              hx_arg_u32(job->nodes));
}

// Whether small.cl would wait on the heads, if the keys are spread evenly: each of its groups makes
// an exchange for each list that it meets.
static bool crowds_the_heads(const list_job *job)
{
    const uint32_t nodes_an_exchange =
        job->lists > job->fit->group_size ? job->lists : job->fit->group_size;
    return (double)job->nodes * list_smaller(job->lists, LIST_LINE) / nodes_an_exchange >
           MOST_EXCHANGES_A_LINE;
}

static void launch(const list_job *job)
{
    const double each = (double)job->nodes / job->fit->groups / job->fit->group_size;
    const bool many_lists = !list_table_holds_all(job);
    if (many_lists && each >= LARGE_NODES_EACH) {
        list_launch_aggregated(job, list_launch_partition(job));
    } else if (many_lists || (each <= FEW_NODES_EACH && !crowds_the_heads(job))) {
        launch_small(job, each);
    } else {
        list_launch_aggregated(job, NULL);
    }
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
    launch(&(list_job){device, list_fit_of(device), keys, heads, next, nodes, lists});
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
