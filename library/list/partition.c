// Lays out and launches partition.cl.
#include "job.h"
#include "kernels/layout.h"

// Two groups fill a multiprocessor, and one loads while the other stores.
#define UNSPLIT_GROUPS_EACH 2U
// Every head is written, which pays only if there are nodes for many.
#define MOST_LISTS_A_NODE 4U
// With fewer, the sample would not show a crowded one.
#define LEAST_BUCKETS 16U
// It keeps a slot within 16 bits, and the division by `reciprocal` exact.
#define MOST_SLOTS 40960U

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)arena, (void)unused;
    const list_fit *fit = list_fit_of(device);
    return hx_program_load(device, "library/list/kernels/partition.cl",
                           "GROUP=%u DECLARED_BYTES=%zu", fit->group_size, fit->declared_bytes);
}

static uint32_t tile_nodes(const list_fit *fit)
{
    return 4 * LIST_QUADS_EACH * fit->group_size;
}

// Every compute unit gets the same number of buckets.
static list_layout choose_layout(const list_job *job)
{
    const list_fit *fit = job->fit;
    const uint32_t room = list_smaller(fit->table_bytes / sizeof(uint32_t), MOST_SLOTS);
    const uint32_t needed = list_divide_up(job->lists, room - room % LIST_LINE);
    const uint32_t buckets =
        list_divide_up(needed > LEAST_BUCKETS ? needed : LEAST_BUCKETS, fit->groups) * fit->groups;
    return (list_layout){job->nodes, buckets, list_divide_up(UINT64_C(1) << 32, buckets),
                         (tile_nodes(fit) + 3 * buckets) / 4};
}

// A power of two, so that nearly every stretch takes two quads a work item or fewer.
static uint32_t choose_team(const list_fit *fit, const list_layout *layout)
{
    uint32_t team = HX_SUBGROUP_SIZE;
    while (team > 1 && 3 * team * layout->buckets > tile_nodes(fit)) {
        team /= 2;
    }
    return team;
}

const hx_buffer *list_launch_partition(const list_job *job)
{
    hx_device *device = job->device;
    const list_fit *fit = job->fit;
    const list_layout layout = choose_layout(job);
    const size_t tiles = list_divide_up(job->nodes, tile_nodes(fit));
    const size_t tile_bytes = (size_t)layout.tile_quads * 4 * sizeof(uint32_t);
    const size_t counter_bytes = (2 * (size_t)fit->group_size + 2) * sizeof(uint32_t);
    if (job->lists / MOST_LISTS_A_NODE > job->nodes || layout.buckets > fit->group_size ||
        tile_bytes + counter_bytes > fit->table_bytes ||
        tiles * tile_bytes > hx_device_describe(device)->max_buffer_bytes) {
        return NULL;
    }
    hx_program *program = call_state(device, set_up, 0);
    const hx_buffer *verdict = hx_buffer_scratch(device, sizeof(uint32_t));
    const hx_buffer *entries = hx_buffer_scratch(device, tiles * tile_bytes);
    const hx_buffer *places = hx_buffer_scratch(device, tiles * tile_nodes(fit) * sizeof(uint16_t));
    const hx_buffer *stretches =
        hx_buffer_scratch(device, tiles * (layout.buckets + 1) * sizeof(uint32_t));
    const uint32_t slots =
        list_divide_up(job->lists, (uint64_t)layout.buckets * LIST_LINE) * LIST_LINE;
    const hx_shape shape = hx_shape_groups(fit->groups, fit->group_size);

    HX_LAUNCH(hx_program_kernel(program, "list_split"), shape, hx_arg_buffer(job->keys),
              hx_arg_value(&layout, sizeof layout), hx_arg_buffer(verdict), hx_arg_buffer(entries),
              hx_arg_buffer(places), hx_arg_buffer(stretches), list_words_arg(fit, tile_bytes));
    HX_LAUNCH_EARLY(
        hx_program_kernel(program, "list_chain"), hx_shape_groups(layout.buckets, fit->group_size),
        hx_arg_buffer(job->heads), hx_arg_u32(job->lists), hx_arg_value(&layout, sizeof layout),
        hx_arg_buffer(verdict), hx_arg_buffer(entries), hx_arg_buffer(stretches), hx_arg_u32(slots),
        hx_arg_u32(choose_team(fit, &layout)), list_words_arg(fit, slots * sizeof(uint32_t)));
    HX_LAUNCH_EARLY(hx_program_kernel(program, "list_unsplit"),
                    hx_shape_groups((uint64_t)UNSPLIT_GROUPS_EACH * fit->groups, fit->group_size),
                    hx_arg_buffer(job->next), hx_arg_value(&layout, sizeof layout),
                    hx_arg_buffer(verdict), hx_arg_buffer(entries), hx_arg_buffer(places),
                    hx_arg_buffer(stretches), list_words_arg(fit, tile_bytes));
    return verdict;
}
