// hk_scatter_add: checks the call, and hands it to its method.
#include "rows.h"

#define MOST_ITEMS (1U << 30)
#define MOST_BINS (1U << 28)
#define MOST_WIDTH 4096U
// Each slice of the private route reads all the items again.
#define MOST_SLICES 16U

typedef struct scatter_call {
    hk_scatter_method method;
    const hk_scatter *items;
} scatter_call;

// The latest call's route: by its name, or for scalars in a plan on the device.
typedef struct latest_route {
    const char *name;
    const hx_buffer *plan;
} latest_route;

static void find_hot_keys(scatter_engine *engine, const scatter_items *items,
                          const enum scatter_route route)
{
    scatter_sample_keys(engine, items, (scatter_routes){route, route, route});
}

static void add_reduced(scatter_engine *engine, const scatter_items *items)
{
    engine->plan = engine->plans[SCATTER_REDUCED];
    scatter_launch_reduced(engine, items);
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

static void *set_up_latest(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)device, (void)unused;
    return hx_alloc(arena, 1, sizeof(latest_route));
}

static latest_route add_scalars(const scatter_rows *rows, const hk_scatter_method method,
                                const bool fixed)
{
    static void (*const methods[])(scatter_engine *, const scatter_items *) = {
        [HK_SCATTER_FASTEST] = scatter_add_fastest, [HK_SCATTER_SUBGROUP] = add_subgroup,
        [HK_SCATTER_PRIVATE] = add_private,         [HK_SCATTER_CACHED] = add_cached,
        [HK_SCATTER_PARTITION] = add_partition,     [HK_SCATTER_SORT] = scatter_add_sorted,
    };
    const scatter_keys *keys = &rows->keys;
    scatter_engine engine = scatter_engine_for(keys->device, rows->type, fixed, keys->bins);
    const bool reduces = keys->bins == 1 && method == HK_SCATTER_FASTEST && !fixed;
    const scatter_items items = {
        .keys = reduces && keys->unpadded ? NULL : scatter_keys_narrow(keys),
        .values = rows->values,
        .count = keys->count,
        .sums = {rows->sums},
    };
    (fixed ? scatter_add_in_fixed_point : reduces ? add_reduced : methods[method])(&engine, &items);
    return (latest_route){.plan = engine.plan};
}

static latest_route add_rows(const scatter_rows *rows, const hk_scatter_method method,
                             const bool fixed)
{
    if (method != HK_SCATTER_FASTEST && method != HK_SCATTER_SORT) {
        hx_skip("this route takes only scalars of 4 or 8 bytes");
    }
    if (method == HK_SCATTER_FASTEST && !fixed) {
        return (latest_route){.name = scatter_add_rows_fastest(rows)};
    }
    scatter_add_grouped(rows, fixed);
    return (latest_route){.name = "grouped"};
}

static scatter_keys keys_of(hx_device *device, const hk_scatter *items)
{
    if (!items) {
        hx_reject("`items` is NULL");
    }
    scatter_keys keys = {
        .device = device,
        .words = items->keys_64 ? 2 : 1,
        .count = call_count(items->count, MOST_ITEMS, "items"),
        .unpadded = items->unpadded,
    };
    keys.bins = call_count(items->bins, MOST_BINS, "bins");
    keys.buffer =
        call_input(device, "keys", items->keys, keys.count, keys.words * sizeof(uint32_t));
    return keys;
}

static void add(hx_device *device, const void *arguments)
{
    const scatter_call *call = arguments;
    const hk_scatter *items = call->items;
    if ((unsigned)call->method > HK_SCATTER_SORT) {
        hx_reject("%d is no hk_scatter_method", (int)call->method);
    }
    scatter_rows rows = {.keys = keys_of(device, items)};
    rows.type = items->type;
    rows.value_bytes = call_type_bytes(device, items->type);
    rows.width = call_count(items->width, MOST_WIDTH, "values in a row");
    if (rows.width == 0) {
        hx_reject("the width is 0; that of scalars is 1");
    }
    if (items->keys_alone && (rows.type != HK_U32 || rows.width > 1)) {
        hx_reject("keys alone are counted in HK_U32, with a width of 1");
    }
    if (items->count == 0) {
        return;
    }
    if (items->bins == 0) {
        hx_reject("there are items but no bins");
    }
    if (!items->keys_alone) {
        rows.values = call_input(device, "values", items->values, items->count * rows.width,
                                 rows.value_bytes);
    }
    rows.sums =
        call_output(device, "sums", items->sums, items->bins * rows.width, rows.value_bytes);

    // What is reproducible is the fastest on integers, which are the same in any order.
    const bool reproducible = call->method == HK_SCATTER_REPRODUCIBLE;
    const bool scalars = rows.width == 1 && rows.value_bytes > sizeof(uint16_t);
    const latest_route route =
        (scalars ? add_scalars : add_rows)(&rows, reproducible ? HK_SCATTER_FASTEST : call->method,
                                           reproducible && rows.type != HK_U32);
    *(latest_route *)call_state(device, set_up_latest, 0) = route;
}

hk_status hk_scatter_add(hk_handle *handle, const hk_scatter_method method, const hk_scatter *items)
{
    return call_run(handle, add, &(scatter_call){method, items});
}

static void validate(hx_device *device, const void *items)
{
    const scatter_keys keys = keys_of(device, items);
    scatter_keys_validate(&keys);
}

hk_status hk_validate_scatter(hk_handle *handle, const hk_scatter *items)
{
    return call_run(handle, validate, items);
}

static void read_route(hx_device *device, const void *arguments)
{
    static const char *const names[] = {
        [SCATTER_RUNS] = "runs",         [SCATTER_PRIVATE] = "private",
        [SCATTER_CACHED] = "cached",     [SCATTER_PARTITION] = "partition",
        [SCATTER_SUBGROUP] = "subgroup", [SCATTER_MERGED] = "merged",
        [SCATTER_REDUCED] = "reduced",
    };
    const char **name = *(const char **const *)arguments;
    const latest_route *latest = call_state(device, set_up_latest, 0);
    if (!name || !(latest->name || latest->plan)) {
        hx_reject(name ? "the handle has added no items" : "there is no place for the route");
    }
    *name = latest->name;
    if (latest->plan) {
        uint32_t route = 0;
        hx_buffer_read(latest->plan, offsetof(scatter_plan, route), &route, sizeof route);
        *name = names[route];
    }
}

hk_status hk_scatter_route(hk_handle *handle, const char **route)
{
    return call_run(handle, read_route, (const void *)&route);
}
