// Fits the kernels to a device, and launches those that make one pass over the items.
#include "engine.h"

// More would shrink the first-level cache, through which the loads in flight must pass.
#define MOST_TABLE_BYTES ((size_t)192 << 10)
// A declared table is this large in every launch, so it leaves that cache more.
#define DECLARED_TABLE_BYTES ((size_t)160 << 10)
// From this size up, one group with all the local memory fills a multiprocessor.
#define LARGE_LOCAL_BYTES ((size_t)96 << 10)
#define RESERVED_LOCAL_BYTES ((size_t)1536) // for the kernels' own declarations
#define UNIT_WORK_ITEMS 1024U               // that a multiprocessor is given
#define CPU_GROUP_SIZE 64U
#define CPU_GROUPS_EACH 2U
#define CPU_FEW_ITEMS (1U << 15)
#define TILE_VALUE_BYTES_EACH 64U                  // that a work item keeps in registers
#define TILE_START_BYTES (1025 * sizeof(uint32_t)) // left for the starts of 1024 buckets
// The fewest items that are worth a work item's share of clearing and flushing a table.
#define LEAST_ITEMS_EACH 16U
#define RUN_STEP 128U // items that a subgroup of `runs` reads at once
// Keys this close share a cache line or two, so their global atomics travel together.
#define NEAR_KEYS 16U

// Past this many readings of the items, missing the cache is cheaper.
#define MOST_WINDOWS 8U

static void fit_tables(scatter_engine *engine, const hx_device_info *info)
{
    engine->declared_table =
        info->larger_arrays && info->local_bytes < LARGE_LOCAL_BYTES &&
        hx_device_compiles_local(engine->device, DECLARED_TABLE_BYTES + RESERVED_LOCAL_BYTES);
    engine->table_bytes =
        engine->declared_table
            ? DECLARED_TABLE_BYTES
            : scatter_min(info->local_bytes - RESERVED_LOCAL_BYTES, MOST_TABLE_BYTES);
    engine->merged_bins =
        scatter_min(engine->table_bytes, info->local_bytes - RESERVED_LOCAL_BYTES) /
        (uint32_t)engine->sum_bytes;
    if (info->gpu) {
        const bool large = engine->table_bytes + RESERVED_LOCAL_BYTES >= LARGE_LOCAL_BYTES &&
                           info->max_group_size >= UNIT_WORK_ITEMS;
        engine->group_size = large ? UNIT_WORK_ITEMS : SCATTER_PLAIN_GROUP;
        engine->groups = info->compute_units * (UNIT_WORK_ITEMS / engine->group_size);
        engine->few_items = info->compute_units * UNIT_WORK_ITEMS * LEAST_ITEMS_EACH;
    } else {
        engine->group_size = CPU_GROUP_SIZE;
        engine->groups = info->compute_units * CPU_GROUPS_EACH;
        engine->few_items = CPU_FEW_ITEMS;
    }
}

// The largest tile that the registers and local memory hold.
static void fit_tiles(scatter_engine *engine, const hx_device_info *info)
{
    const uint32_t items_each = (uint32_t)(TILE_VALUE_BYTES_EACH / engine->value_bytes);
    const size_t bytes_each = items_each * (engine->value_bytes + sizeof(uint16_t));
    const uint32_t most =
        info->gpu ? scatter_min(info->max_group_size, UNIT_WORK_ITEMS) : SCATTER_PLAIN_GROUP;
    const uint32_t size = scatter_min((engine->table_bytes - TILE_START_BYTES) / bytes_each, most);
    engine->split_size = size / HX_SUBGROUP_SIZE * HX_SUBGROUP_SIZE;
    engine->split_groups = info->compute_units * (UNIT_WORK_ITEMS / engine->split_size);
    engine->tile_items = engine->split_size * items_each;
}

static hx_buffer *new_plan(hx_device *device, enum scatter_route route)
{
    scatter_plan plan = {.route = route};
    for (size_t i = 0; i < SCATTER_HOT_KEYS; i++) {
        plan.hot[i] = SCATTER_NO_KEY;
    }
    return hx_buffer_from(device, &plan, sizeof plan);
}

const char *scatter_type_define(const hk_type type)
{
    static const char *const defines[] = {
        [HK_F32] = "F32", [HK_F64] = "F64", [HK_U32] = "U32", [HK_F16] = "F16", [HK_BF16] = "BF16"};
    return defines[type];
}

// `variant` is twice the type, plus one in fixed point.
static void *set_up(hx_arena *arena, hx_device *device, const uint64_t variant)
{
    const hk_type type = (hk_type)(variant / 2);
    const bool fixed = variant % 2;
    const size_t value_bytes = call_type_bytes(device, type);
    scatter_engine *engine = hx_alloc(arena, 1, sizeof *engine);
    *engine = (scatter_engine){
        .device = device,
        .value_bytes = value_bytes,
        .sum_bytes = fixed ? sizeof(uint64_t) : value_bytes,
        .words = fixed ? SCATTER_WORDS(value_bytes) : 1,
    };
    const hx_device_info *info = hx_device_describe(device);
    if (engine->sum_bytes == sizeof(uint64_t) && !info->atomics64) {
        hx_skip("the device has no 64-bit atomics");
    }
    fit_tables(engine, info);
    fit_tiles(engine, info);
    engine->subgroup_size = info->native_subgroups ? SCATTER_PLAIN_GROUP : HX_SUBGROUP_SIZE;
    for (enum scatter_route route = SCATTER_RUNS; route <= SCATTER_ROUTES; route++) {
        engine->plans[route] = new_plan(device, route);
    }
    engine->program = hx_program_load(
        device, "library/scatter/kernels/all.cl",
        "%s GROUP=%u SPLIT_GROUP=%u TILE=%u DECLARED_BYTES=%zu%s", scatter_type_define(type),
        engine->group_size, engine->split_size, engine->tile_items,
        engine->declared_table ? engine->table_bytes : 0, fixed ? " FIXED" : "");
    return engine;
}

scatter_engine scatter_engine_for(hx_device *device, const hk_type type, const bool fixed,
                                  const uint32_t bins)
{
    const scatter_engine *kept = call_state(device, set_up, 2ULL * type + fixed);
    scatter_engine engine = *kept;
    engine.bins = bins;
    engine.plan = engine.plans[SCATTER_ROUTES];
    return engine;
}

void scatter_launch_subgroup(const scatter_engine *engine, const scatter_items *items)
{
    for (uint32_t word = 0; word < engine->words; word++) {
        HX_LAUNCH(hx_program_kernel(engine->program, "scatter_subgroup"),
                  hx_shape_cover(items->count, engine->subgroup_size),
                  SCATTER_ITEM_ARGS(engine, items, word));
    }
}

void scatter_launch_reduced(const scatter_engine *engine, const scatter_items *items)
{
    const uint32_t busy = scatter_divide_up(items->count, (uint64_t)engine->group_size * 4);
    HX_LAUNCH(hx_program_kernel(engine->program, "scatter_reduced"),
              hx_shape_groups(scatter_min(busy, 2ULL * engine->groups), engine->group_size),
              hx_arg_buffer(items->keys), hx_arg_buffer(items->values), hx_arg_u32(items->count),
              hx_arg_buffer(items->sums[0]));
}

void scatter_sample_keys(scatter_engine *engine, const scatter_items *items, scatter_routes routes)
{
    const uint32_t choices[4] = {routes.ordered, routes.skewed, routes.spread};
    // Local memory is faster than global atomics on close keys, and slower only on equal ones.
    const uint32_t reach = routes.spread == SCATTER_PRIVATE ? 0 : NEAR_KEYS;
    const uint32_t counters = scatter_may_take(routes, SCATTER_PARTITION)
                                  ? scatter_partition_layout(engine).buckets + 1
                                  : 0;
    if (counters > 0) {
        engine->items_before = hx_buffer_scratch(engine->device, counters * sizeof(uint32_t));
    }
    HX_LAUNCH(hx_program_kernel(engine->program, "scatter_sample_keys"),
              hx_shape_groups(1, engine->group_size), hx_arg_buffer(items->keys),
              hx_arg_u32(items->count), hx_arg_buffer(engine->plan),
              hx_arg_value(choices, sizeof choices), hx_arg_u32(reach),
              hx_arg_buffer(engine->items_before), hx_arg_u32(counters),
              hx_arg_local(SCATTER_SAMPLE_SLOTS * sizeof(uint32_t)));
}

void scatter_launch_runs(const scatter_engine *engine, const scatter_items *items)
{
    const uint32_t subgroups = 2 * engine->groups * (engine->group_size / HX_SUBGROUP_SIZE);
    const uint32_t span =
        scatter_divide_up(items->count, (uint64_t)subgroups * RUN_STEP) * RUN_STEP;
    const uint64_t lanes = (uint64_t)scatter_divide_up(items->count, span) * HX_SUBGROUP_SIZE;
    for (uint32_t word = 0; word < engine->words; word++) {
        HX_LAUNCH_EARLY(hx_program_kernel(engine->program, "scatter_runs"),
                        hx_shape_cover(lanes, engine->subgroup_size),
                        SCATTER_ITEM_ARGS(engine, items, word), hx_arg_u32(span),
                        hx_arg_buffer(NULL), hx_arg_buffer(NULL));
    }
}

// How many groups should share the items, of the `most` that could.
static uint32_t groups_for(const scatter_engine *engine, uint32_t count, uint32_t most)
{
    const uint32_t busy = scatter_divide_up(count, (uint64_t)engine->group_size * LEAST_ITEMS_EACH);
    return most > 0 ? scatter_min(busy, most) : 1;
}

uint32_t scatter_table_bins(const scatter_engine *engine)
{
    return (uint32_t)(engine->table_bytes / engine->sum_bytes);
}

static uint32_t copy_bits(const scatter_engine *engine)
{
    uint32_t bits = 0;
    while ((2U << bits) <= engine->group_size &&
           (engine->bins * engine->sum_bytes << (bits + 1)) <= engine->table_bytes) {
        bits++;
    }
    return bits;
}

bool scatter_private_is_immune(const scatter_engine *engine)
{
    // With fewer, the subgroups of a group still queue for one key.
    return (4U << copy_bits(engine)) >= engine->group_size;
}

void scatter_launch_private(const scatter_engine *engine, const scatter_items *items,
                            uint32_t slices)
{
    const uint32_t slice_bins =
        scatter_min(scatter_divide_up(engine->bins, slices), scatter_table_bins(engine));
    const uint32_t bits = copy_bits(engine);
    const uint64_t groups = groups_for(engine, items->count, engine->groups / slices);
    for (uint32_t word = 0; word < engine->words; word++) {
        HX_LAUNCH_EARLY(hx_program_kernel(engine->program, "scatter_private"),
                        hx_shape_groups(groups * slices, engine->group_size),
                        SCATTER_ITEM_ARGS(engine, items, word), hx_arg_u32(engine->bins),
                        hx_arg_u32(slices), hx_arg_u32(slice_bins), hx_arg_u32(bits),
                        scatter_table_arg(engine, slice_bins * engine->sum_bytes << bits));
    }
}

uint32_t scatter_cached_windows(const scatter_engine *engine)
{
    return scatter_divide_up(engine->bins * engine->sum_bytes,
                             scatter_cached_bytes(engine->device));
}

void scatter_launch_cached(const scatter_engine *engine, const scatter_items *items)
{
    const size_t slot_bytes = engine->sum_bytes + sizeof(uint32_t);
    const uint32_t groups = groups_for(engine, items->count, engine->groups);
    const uint32_t needed = scatter_cached_windows(engine);
    const uint32_t windows = needed <= MOST_WINDOWS ? needed : 1;
    // A slot pays only if several items hit it.
    const uint32_t slots = scatter_min(engine->table_bytes / slot_bytes,
                                       scatter_divide_up(items->count, (uint64_t)groups * 4));
    for (uint32_t word = 0; word < engine->words; word++) {
        HX_LAUNCH_EARLY(hx_program_kernel(engine->program, "scatter_cached"),
                        hx_shape_groups((uint64_t)groups * windows, engine->group_size),
                        SCATTER_ITEM_ARGS(engine, items, word),
                        hx_arg_u32(scatter_divide_up(engine->bins, windows)), hx_arg_u32(groups),
                        hx_arg_u32(slots), scatter_table_arg(engine, slots * slot_bytes));
    }
}
