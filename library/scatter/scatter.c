// hk_scatter_add: checks the call, and hands it to its method.
#include "engine.h"

#define MOST_ITEMS (1U << 30)
#define MOST_BINS (1U << 28)
// Each slice of the private route reads all the items again.
#define MOST_SLICES 16U

typedef struct scatter_call {
    hk_scatter_method method;
    hk_type type;
    hk_memory keys;
    hk_memory values;
    size_t count;
    hk_memory sums;
    size_t bins;
} scatter_call;

static void find_hot_keys(const scatter_engine *engine, const scatter_items *items,
                          const enum scatter_route route)
{
    scatter_look(engine, items, (scatter_routes){route, route, route});
}

static void add_subgroup(scatter_engine *engine, const scatter_items *items)
{
    engine->plan = engine->plans[SCATTER_SUBGROUP];
    scatter_launch_subgroup(engine, items);
}

static void add_private(scatter_engine *engine, const scatter_items *items)
{
    const uint32_t slices = scatter_divide_up(engine->bins, scatter_table_bins(engine));
    if (slices > MOST_SLICES) {
        hx_skip("the bins need over %u times a group's local memory", MOST_SLICES);
    }
    if (scatter_private_is_immune(engine)) {
        engine->plan = engine->plans[SCATTER_PRIVATE];
    } else {
        find_hot_keys(engine, items, SCATTER_PRIVATE);
    }
    scatter_launch_private(engine, items, slices);
}

static void add_cached(scatter_engine *engine, const scatter_items *items)
{
    find_hot_keys(engine, items, SCATTER_CACHED);
    scatter_launch_cached(engine, items);
}

static void add_partition(scatter_engine *engine, const scatter_items *items)
{
    if (!scatter_partition_fits(engine)) {
        hx_skip("the bins need more buckets than local memory can order");
    }
    find_hot_keys(engine, items, SCATTER_PARTITION);
    scatter_launch_partition(engine, items);
}

static void *set_up_latest_plan(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)device, (void)unused;
    return hx_alloc(arena, 1, sizeof(const hx_buffer *));
}

static void add(hx_device *device, const void *arguments)
{
    static void (*const methods[])(scatter_engine *, const scatter_items *) = {
        [HK_SCATTER_FASTEST] = scatter_add_fastest,
        // Integers are the same in any order already.
        [HK_SCATTER_REPRODUCIBLE] = scatter_add_fastest,
        [HK_SCATTER_SUBGROUP] = add_subgroup,
        [HK_SCATTER_PRIVATE] = add_private,
        [HK_SCATTER_CACHED] = add_cached,
        [HK_SCATTER_PARTITION] = add_partition,
        [HK_SCATTER_SORT] = scatter_add_sorted,
    };
    const scatter_call *call = arguments;
    if ((size_t)call->method >= HX_COUNT(methods)) {
        hx_reject("%d is no hk_scatter_method", (int)call->method);
    }
    const size_t value_bytes = call_type_bytes(device, call->type);
    const uint32_t count = call_count(call->count, MOST_ITEMS, "items");
    const uint32_t bins = call_count(call->bins, MOST_BINS, "bins");
    if (count == 0) {
        return;
    }
    if (bins == 0) {
        hx_reject("there are items but no bins");
    }
    const scatter_items items = {
        .keys = call_input(device, "keys", call->keys, count, sizeof(uint32_t)),
        .values = call_input(device, "values", call->values, count, value_bytes),
        .count = count,
        .sums = {call_output(device, "sums", call->sums, bins, value_bytes)},
    };
    const hx_buffer **latest_plan = call_state(device, set_up_latest_plan, 0);
    const bool fixed = call->method == HK_SCATTER_REPRODUCIBLE && call->type != HK_U32;
    scatter_engine engine = scatter_engine_for(device, call->type, fixed, bins);
    (fixed ? scatter_add_in_fixed_point : methods[call->method])(&engine, &items);
    *latest_plan = engine.plan;
}

hk_status hk_scatter_add(hk_handle *handle, const hk_scatter_method method, const hk_type type,
                         const hk_memory keys, const hk_memory values, const size_t count,
                         const hk_memory sums, const size_t bins)
{
    return call_run(handle, add, &(scatter_call){method, type, keys, values, count, sums, bins});
}

static void read_route(hx_device *device, const void *arguments)
{
    static const char *const names[] = {
        [SCATTER_RUNS] = "runs",         [SCATTER_PRIVATE] = "private",
        [SCATTER_CACHED] = "cached",     [SCATTER_PARTITION] = "partition",
        [SCATTER_SUBGROUP] = "subgroup",
    };
    const char **name = *(const char **const *)arguments;
    const hx_buffer *const *plan = call_state(device, set_up_latest_plan, 0);
    if (!name || !*plan) {
        hx_reject(name ? "the handle has added no items" : "there is no place for the route");
    }
    uint32_t route = 0;
    hx_buffer_read(*plan, offsetof(scatter_plan, route), &route, sizeof route);
    *name = names[route];
}

hk_status hk_scatter_route(hk_handle *handle, const char **route)
{
    return call_run(handle, read_route, (const void *)&route);
}
