// The compiled kernels that add scalars of 4 or 8 bytes, and the routes that launch them.
#ifndef SCATTER_ENGINE_H
#define SCATTER_ENGINE_H

#include "call/call.h"
#include "kernels/plan.h"

// One sums[keys[i]] += values[i] on the device.
typedef struct scatter_items {
    hx_buffer *keys;
    hx_buffer *values; // NULL for ones
    uint32_t count;
    hx_buffer *sums[3]; // one, or in fixed point the engine's `words`
    hx_buffer *heights; // in fixed point: of each bin
} scatter_items;

typedef struct scatter_engine {
    hx_device *device;
    hx_program *program;
    // A scatter_plan for each route, with no hot keys, and a last one that a sample of the keys
    // writes.
    hx_buffer *plans[SCATTER_ROUTES + 1];
    size_t value_bytes;
    size_t sum_bytes;       // 8 in fixed point, else a value's
    uint32_t words;         // of a sum; 1 unless in fixed point
    uint32_t group_size;    // of the kernels that keep a table in local memory
    uint32_t groups;        // of that size, which the device runs at once
    uint32_t few_items;     // fewer take less time than a sample of the keys and its launches
    size_t table_bytes;     // the local memory that one of them may use
    bool declared_table;    // the kernels declare all of it, whatever a launch needs
    uint32_t merged_bins;   // that fit the table of `merged`, which is never declared
    uint32_t split_size;    // the group size of the partition's first pass
    uint32_t split_groups;  // of that size, which the device runs at once
    uint32_t tile_items;    // that one of them orders together
    uint32_t subgroup_size; // the group size of kernels whose subgroups loop unequally

    // Of the present call.
    uint32_t bins;
    hx_buffer *plan;         // one of `plans`
    hx_buffer *items_before; // each bucket of the partition; sampling the keys may clear them
} scatter_engine;

// The define that selects the type in the kernels.
const char *scatter_type_define(hk_type type);
// With `fixed`, floats are summed in fixed point.
scatter_engine scatter_engine_for(hx_device *device, hk_type type, bool fixed, uint32_t bins);

// The arguments that ITEM_PARAMETERS stands for in the kernels.
#define SCATTER_ITEM_ARGS(engine, items, word)                                                     \
    hx_arg_buffer((items)->keys), hx_arg_buffer((items)->values), hx_arg_u32((items)->count),      \
        hx_arg_buffer((items)->sums[word]), hx_arg_buffer((engine)->plan),                         \
        hx_arg_buffer((items)->heights), hx_arg_u32(word)

// The argument for TABLE_PARAMETER.
static inline hx_arg scatter_table_arg(const scatter_engine *engine, size_t bytes)
{
    return engine->declared_table ? hx_arg_u32((uint32_t)bytes) : hx_arg_local(bytes);
}

// The routes that a sample of the keys chooses among.
typedef struct scatter_routes {
    enum scatter_route ordered; // neighbouring keys are mostly equal or close
    enum scatter_route skewed;  // some keys are common
    enum scatter_route spread;
} scatter_routes;

static inline bool scatter_may_take(const scatter_routes routes, const enum scatter_route route)
{
    return routes.ordered == route || routes.skewed == route || routes.spread == route;
}

// Samples the keys, and writes the route and the hot keys into the last of the plans.
void scatter_sample_keys(scatter_engine *engine, const scatter_items *items, scatter_routes routes);

// These choose the engine's plan, and add the items.
void scatter_add_fastest(scatter_engine *engine, const scatter_items *items);
void scatter_add_in_fixed_point(scatter_engine *engine, const scatter_items *items);
void scatter_add_sorted(scatter_engine *engine, const scatter_items *items);

void scatter_launch_subgroup(const scatter_engine *engine, const scatter_items *items);
void scatter_launch_merged(const scatter_engine *engine, const scatter_items *items);
// For one bin. The items need no keys unless some are padding.
void scatter_launch_reduced(const scatter_engine *engine, const scatter_items *items);
// Each of these does nothing unless the plan holds its route.
void scatter_launch_runs(const scatter_engine *engine, const scatter_items *items);
void scatter_launch_private(const scatter_engine *engine, const scatter_items *items,
                            uint32_t slices);
void scatter_launch_cached(const scatter_engine *engine, const scatter_items *items);
void scatter_launch_partition(const scatter_engine *engine, const scatter_items *items);

// The sums that a group can keep in local memory.
uint32_t scatter_table_bins(const scatter_engine *engine);
// Whether the bins have so many copies that no key can be too hot.
bool scatter_private_is_immune(const scatter_engine *engine);
// How often `cached` would read the items to keep its global atomics in the last-level cache.
uint32_t scatter_cached_windows(const scatter_engine *engine);
scatter_layout scatter_partition_layout(const scatter_engine *engine);
bool scatter_partition_fits(const scatter_engine *engine);

// The sums that stay in the last-level cache while items stream through it.
static inline size_t scatter_cached_bytes(const hx_device *device)
{
    const size_t least = (size_t)1 << 20; // for a device that does not tell
    const size_t half = hx_device_describe(device)->cache_bytes / 2;
    return half > least ? half : least;
}

static inline uint32_t scatter_min(uint64_t a, uint64_t b)
{
    return (uint32_t)(a < b ? a : b);
}

static inline uint32_t scatter_divide_up(uint64_t amount, uint64_t unit)
{
    return (uint32_t)((amount + unit - 1) / unit);
}

// The bits that the numbers below `count` need.
static inline uint32_t scatter_bits_for(uint32_t count)
{
    return count > 1 ? 32 - (uint32_t)__builtin_clz(count - 1) : 0;
}

#endif
