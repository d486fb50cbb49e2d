// The methods that choose their own route: the fastest, and the same on integers in fixed point.
#include "engine.h"

// Up to this many bins, `private` has copies enough to do without a sample, unless that costs
// little.
#define FEW_BINS 1024U
// Where bins have fewer items than this, a route that saves atomics has little to save.
#define SPARSE_ITEMS 16U
// Times the engine's `few_items`: from here on a sample and the idle launches are lost in the time.
#define MANY_TIMES 8U
// Each slice reads all the items again; past this many, a partition moves fewer bytes.
#define MOST_SLICES 6U
// The share of the items that global atomics add in the time of one such reading.
#define OVERLAPPED_PERCENT 3U
// A partition's launches pay from this many bytes of values for each of those `few_items`.
#define PARTITIONED_BYTES 20U
// Up to this many windows, `cached` beats a partition whose buckets do not fit local memory.
#define FEW_WINDOWS 4U

// Global atomics can take a share of the items while the slices are being read.
static uint32_t slices_for(const scatter_engine *engine)
{
    const uint64_t overlapped = (uint64_t)engine->bins * OVERLAPPED_PERCENT / 100;
    return scatter_divide_up(engine->bins, scatter_table_bins(engine) + overlapped);
}

static bool cache_suits_skew(const scatter_engine *engine)
{
    const scatter_layout layout = scatter_partition_layout(engine);
    const bool whole_buckets = layout.table_bins == 1U << layout.shift;
    return scatter_cached_windows(engine) <= (whole_buckets ? 1 : FEW_WINDOWS);
}

static bool slices_pay(const scatter_engine *engine, const uint32_t count)
{
    return slices_for(engine) <= MOST_SLICES && count / 4 >= engine->bins;
}

// While the sums stay in the cache, an atomic costs less than moving 8 bytes twice.
static bool partition_pays(const scatter_engine *engine, const uint32_t count)
{
    const bool light = engine->value_bytes == sizeof(uint32_t) || engine->words > 1;
    return count * engine->value_bytes / PARTITIONED_BYTES >= engine->few_items &&
           count >= engine->bins / 4 && (light || scatter_cached_windows(engine) > 1) &&
           scatter_partition_fits(engine);
}

// The sizes narrow the choice, and a sample of the keys makes it.
static scatter_routes routes_for(const scatter_engine *engine, uint32_t count)
{
    if (slices_pay(engine, count)) {
        const enum scatter_route skewed =
            engine->bins <= scatter_table_bins(engine) ? SCATTER_PRIVATE : SCATTER_CACHED;
        return (scatter_routes){SCATTER_RUNS, skewed, SCATTER_PRIVATE};
    }
    // On spread keys, SCATTER_RUNS is one global atomic an item.
    if (!partition_pays(engine, count)) {
        return (scatter_routes){SCATTER_RUNS, SCATTER_CACHED, SCATTER_RUNS};
    }
    const enum scatter_route skewed = cache_suits_skew(engine) ? SCATTER_CACHED : SCATTER_PARTITION;
    return (scatter_routes){SCATTER_RUNS, skewed, SCATTER_PARTITION};
}

// SCATTER_ROUTES where the sizes alone do not decide.
static enum scatter_route route_by_sizes(const scatter_engine *engine, const uint32_t count)
{
    if (count < engine->few_items) {
        return SCATTER_MERGED;
    }
    const bool many = count / MANY_TIMES >= engine->few_items;
    if (engine->bins <= scatter_min(FEW_BINS, scatter_table_bins(engine))) {
        return !many || scatter_private_is_immune(engine) ? SCATTER_PRIVATE : SCATTER_ROUTES;
    }
    if (engine->bins <= engine->merged_bins) {
        return count / (MANY_TIMES / 2) < engine->few_items ? SCATTER_MERGED : SCATTER_ROUTES;
    }
    const bool dense = slices_pay(engine, count) && count / SPARSE_ITEMS >= engine->bins;
    return many || dense || partition_pays(engine, count) ? SCATTER_ROUTES : SCATTER_MERGED;
}

static void choose_plan(scatter_engine *engine, uint32_t count)
{
    engine->plan = engine->plans[route_by_sizes(engine, count)];
}

static void add_by_plan(scatter_engine *engine, const scatter_items *items)
{
    if (engine->plan == engine->plans[SCATTER_PRIVATE]) {
        scatter_launch_private(engine, items, 1);
        return;
    }
    if (engine->plan == engine->plans[SCATTER_MERGED]) {
        scatter_launch_merged(engine, items);
        return;
    }
    const scatter_routes routes = routes_for(engine, items->count);
    scatter_sample_keys(engine, items, routes);
    scatter_launch_runs(engine, items);
    if (scatter_may_take(routes, SCATTER_PRIVATE)) {
        scatter_launch_private(engine, items, slices_for(engine));
    }
    if (scatter_may_take(routes, SCATTER_CACHED)) {
        scatter_launch_cached(engine, items);
    }
    if (scatter_may_take(routes, SCATTER_PARTITION)) {
        scatter_launch_partition(engine, items);
    }
}

void scatter_add_fastest(scatter_engine *engine, const scatter_items *items)
{
    choose_plan(engine, items->count);
    add_by_plan(engine, items);
}

// The arguments that WORD_PARAMETERS stands for in the kernels.
#define WORD_ARGS(engine, wide)                                                                    \
    hx_arg_buffer((wide).sums[0]), hx_arg_buffer((wide).sums[1]), hx_arg_buffer((wide).sums[2]),   \
        hx_arg_buffer((wide).heights), hx_arg_u32((engine)->bins), hx_arg_u32((wide).count),       \
        hx_arg_buffer((engine)->plan)

void scatter_add_in_fixed_point(scatter_engine *engine, const scatter_items *items)
{
    choose_plan(engine, items->count);
    const uint64_t work_items = (uint64_t)2 * engine->groups * engine->group_size;
    const uint32_t readers = scatter_min(work_items, items->count);
    const hx_shape over_bins =
        hx_shape_cover(scatter_min(work_items, engine->bins), SCATTER_PLAIN_GROUP);
    scatter_items wide = *items;
    wide.heights = hx_buffer_scratch(engine->device, engine->bins * sizeof(uint32_t));
    for (uint32_t word = 0; word < engine->words; word++) {
        wide.sums[word] = hx_buffer_scratch(engine->device, engine->bins * engine->sum_bytes);
    }
    hx_buffer_fill(engine->plan, offsetof(scatter_plan, height), 0,
                   sizeof(scatter_plan) - offsetof(scatter_plan, height));
    HX_LAUNCH(hx_program_kernel(engine->program, "scatter_range"),
              hx_shape_cover(readers, engine->subgroup_size), hx_arg_buffer(items->values),
              hx_arg_u32(items->count), hx_arg_buffer(engine->plan));
    HX_LAUNCH(hx_program_kernel(engine->program, "scatter_clear"), over_bins,
              WORD_ARGS(engine, wide));
    HX_LAUNCH(hx_program_kernel(engine->program, "scatter_heights"),
              hx_shape_cover(readers, SCATTER_PLAIN_GROUP), hx_arg_buffer(items->keys),
              hx_arg_buffer(items->values), hx_arg_u32(items->count), hx_arg_buffer(engine->plan),
              hx_arg_buffer(wide.heights));
    add_by_plan(engine, &wide);
    HX_LAUNCH(hx_program_kernel(engine->program, "scatter_round"), over_bins,
              WORD_ARGS(engine, wide), hx_arg_buffer(items->sums[0]));
    hx_buffer_release(wide.heights);
    for (uint32_t word = 0; word < engine->words; word++) {
        hx_buffer_release(wide.sums[word]);
    }
}
