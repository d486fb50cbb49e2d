// The variants that always take the same route.
#include "cub.h"
#include "engine.h"

#include <harness/primitives.h>

// Each slice of `private` reads all the items again.
#define MOST_SLICES 16U
// Items that one subgroup of `sort` sums. It fixes the order of the adds, on every device.
#define SORT_SPAN 2048U

static void launch_each(const scatter_engine *engine, const scatter_items *items,
                        const char *kernel, uint32_t group_size)
{
    for (uint32_t word = 0; word < engine->words; word++) {
        HX_LAUNCH(hx_program_kernel(engine->program, kernel),
                  hx_shape_cover(items->count, group_size), SCATTER_ITEM_ARGS(engine, items, word));
    }
}

static void add_racy(const scatter_engine *engine, const scatter_items *items)
{
    launch_each(engine, items, "scatter_racy", SCATTER_PLAIN_GROUP);
}

static void add_atomic(const scatter_engine *engine, const scatter_items *items)
{
    launch_each(engine, items, "scatter_atomic", SCATTER_PLAIN_GROUP);
}

static void add_cas(const scatter_engine *engine, const scatter_items *items)
{
    launch_each(engine, items, "scatter_cas", SCATTER_PLAIN_GROUP);
}

static void add_subgroup(const scatter_engine *engine, const scatter_items *items)
{
    launch_each(engine, items, "scatter_subgroup", engine->subgroup_size);
}

static void find_hot_keys(const scatter_engine *engine, const scatter_items *items,
                          enum scatter_route route)
{
    scatter_look(engine, items, (scatter_routes){route, route, route});
}

static uint32_t slices_for_all_bins(const scatter_engine *engine)
{
    return scatter_divide_up(engine->bins, scatter_table_bins(engine));
}

static const void *set_up_private(hx_trial *trial, const scatter_engine *engine)
{
    (void)trial;
    if (slices_for_all_bins(engine) > MOST_SLICES) {
        hx_skip("the bins need over %u times a group's local memory", MOST_SLICES);
    }
    return NULL;
}

static void add_private(const scatter_engine *engine, const scatter_items *items)
{
    if (!scatter_private_is_immune(engine)) {
        find_hot_keys(engine, items, SCATTER_PRIVATE);
    }
    scatter_launch_private(engine, items, slices_for_all_bins(engine));
}

static void add_cached(const scatter_engine *engine, const scatter_items *items)
{
    find_hot_keys(engine, items, SCATTER_CACHED);
    scatter_launch_cached(engine, items);
}

static const void *set_up_partition(hx_trial *trial, const scatter_engine *engine)
{
    (void)trial;
    if (!scatter_partition_fits(engine)) {
        hx_skip("the bins need more buckets than local memory can order");
    }
    return NULL;
}

static void add_partition(const scatter_engine *engine, const scatter_items *items)
{
    find_hot_keys(engine, items, SCATTER_PARTITION);
    scatter_launch_partition(engine, items);
}

static const void *set_up_sort(hx_trial *trial, const scatter_engine *engine)
{
    return hx_sort_new(hx_trial_arena(trial), engine->device, sizeof(uint32_t),
                       engine->type->bytes);
}

// Sums the runs of sorted items, whose buffers it releases. The last run of each span is an item of
// the next level, until one span is left.
static void sum_sorted(const scatter_engine *engine, scatter_items level)
{
    while (level.keys) {
        const uint32_t spans = scatter_divide_up(level.count, SORT_SPAN);
        scatter_items next = {.count = spans, .sums = {level.sums[0]}};
        if (spans > 1) {
            next.keys = hx_buffer_scratch(engine->device, spans * sizeof(uint32_t));
            next.values = hx_buffer_scratch(engine->device, spans * engine->sum_bytes);
        }
        HX_LAUNCH(hx_program_kernel(engine->program, "scatter_runs"),
                  hx_shape_cover((uint64_t)spans * HX_SUBGROUP_SIZE, engine->subgroup_size),
                  SCATTER_ITEM_ARGS(engine, &level, 0), hx_arg_u32(SORT_SPAN),
                  hx_arg_buffer(next.keys), hx_arg_buffer(next.values));
        hx_buffer_release(level.keys);
        hx_buffer_release(level.values);
        level = next;
    }
}

static void add_sort(const scatter_engine *engine, const scatter_items *items)
{
    const hx_sort_job job = {
        .input = {items->keys, items->values},
        .count = items->count,
        .bits = scatter_bits_for(engine->bins),
        .keep_input = true,
    };
    const hx_pairs sorted = hx_sort_run(engine->library, &job);
    sum_sorted(engine,
               (scatter_items){sorted.keys, sorted.values, items->count, {items->sums[0]}, NULL});
}

static const void *set_up_cub(hx_trial *trial, const scatter_engine *engine)
{
    (void)engine;
    const scatter_cub_module *cub = hx_module_symbol("scatter-cub", "scatter_cub_baseline");
    hx_trial_library(trial, "cub", "%d.%d.%d", cub->version / 100000, cub->version / 100 % 1000,
                     cub->version % 100);
    return cub;
}

static void add_cub(const scatter_engine *engine, const scatter_items *items)
{
    const scatter_cub_module *cub = engine->library;
    const char *error = cub->add(engine, items);
    if (error) {
        hx_fail("CUB: %s", error);
    }
}

const scatter_method scatter_racy = {.add = add_racy, .racy = true};
const scatter_method scatter_atomic = {.add = add_atomic};
const scatter_method scatter_cas = {.add = add_cas, .collapses = true};
const scatter_method scatter_subgroup = {.add = add_subgroup};
const scatter_method scatter_private = {
    .add = add_private,
    .set_up = set_up_private,
    .route = SCATTER_PRIVATE,
};
const scatter_method scatter_cached = {.add = add_cached, .route = SCATTER_CACHED};
const scatter_method scatter_partition = {
    .add = add_partition,
    .set_up = set_up_partition,
    .route = SCATTER_PARTITION,
};
const scatter_method scatter_sort = {
    .add = add_sort,
    .set_up = set_up_sort,
    .route = SCATTER_RUNS,
    .reproducible = true,
};
const scatter_method scatter_cub = {.add = add_cub, .set_up = set_up_cub};
