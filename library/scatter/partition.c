// Lays out and launches the partition: split the items into buckets, then gather each.
#include "engine.h"

#define FEW_BUCKETS 32U // with fewer, lanes queue for the buckets' counters
#define LEAST_SHIFT 10U
#define MOST_SHIFT 16U // a bin within its bucket is a ushort
// Items that a bucket has in a tile, on average. Short stretches waste most of each cache line.
#define GOOD_STRETCH 6U
#define LEAST_STRETCH 2U
#define SHARES_EACH 4U // for each group that the device runs at once

static uint32_t buckets_at(const scatter_engine *engine, uint32_t shift)
{
    return scatter_divide_up(engine->bins, UINT64_C(1) << shift);
}

// Buckets grow while they fit local memory, and past that only to lengthen short stretches.
scatter_layout scatter_partition_layout(const scatter_engine *engine)
{
    const uint32_t capacity = scatter_table_bins(engine);
    uint32_t shift = LEAST_SHIFT;
    while (buckets_at(engine, shift) > FEW_BUCKETS && shift < MOST_SHIFT &&
           (2U << shift <= capacity ||
            buckets_at(engine, shift) * GOOD_STRETCH > engine->tile_items)) {
        shift++;
    }
    return (scatter_layout){
        .bins = engine->bins,
        .shift = shift,
        .buckets = buckets_at(engine, shift),
        .table_bins = scatter_min(capacity, 1U << shift),
    };
}

static size_t stage_bytes(const scatter_engine *engine, const scatter_layout *layout)
{
    return engine->tile_items * (engine->value_bytes + sizeof(uint16_t)) +
           ((size_t)layout->buckets + 1) * sizeof(uint32_t);
}

bool scatter_partition_fits(const scatter_engine *engine)
{
    const scatter_layout layout = scatter_partition_layout(engine);
    return layout.buckets * LEAST_STRETCH <= engine->tile_items &&
           stage_bytes(engine, &layout) <= engine->table_bytes;
}

void scatter_launch_partition(const scatter_engine *engine, const scatter_items *items)
{
    hx_device *device = engine->device;
    const scatter_layout layout = scatter_partition_layout(engine);
    const uint32_t tiles = scatter_divide_up(items->count, engine->tile_items);
    const size_t room = (size_t)tiles * engine->tile_items;
    const size_t row = (size_t)layout.buckets + 1;
    const uint32_t wanted = scatter_min((uint64_t)SHARES_EACH * engine->groups, tiles);

    hx_buffer *values = hx_buffer_scratch(device, room * engine->value_bytes);
    hx_buffer *bins = hx_buffer_scratch(device, room * sizeof(uint16_t));
    hx_buffer *starts = hx_buffer_scratch(device, tiles * row * sizeof(uint16_t));

    HX_LAUNCH_EARLY(hx_program_kernel(engine->program, "scatter_split"),
                    hx_shape_groups(scatter_min(engine->split_groups, tiles), engine->split_size),
                    hx_arg_buffer(items->keys), hx_arg_buffer(items->values),
                    hx_arg_u32(items->count), hx_arg_buffer(engine->plan),
                    hx_arg_buffer(items->heights), hx_arg_value(&layout, sizeof layout),
                    hx_arg_buffer(values), hx_arg_buffer(bins), hx_arg_buffer(starts),
                    hx_arg_buffer(engine->items_before),
                    scatter_table_arg(engine, stage_bytes(engine, &layout)));
    for (uint32_t word = 0; word < engine->words; word++) {
        HX_LAUNCH_EARLY(
            hx_program_kernel(engine->program, "scatter_gather"),
            hx_shape_groups((uint64_t)wanted + layout.buckets, engine->group_size),
            hx_arg_buffer(items->sums[word]), hx_arg_u32(items->count), hx_arg_buffer(engine->plan),
            hx_arg_u32(word), hx_arg_value(&layout, sizeof layout), hx_arg_buffer(values),
            hx_arg_buffer(bins), hx_arg_buffer(starts), hx_arg_buffer(engine->items_before),
            hx_arg_u32(wanted), scatter_table_arg(engine, engine->sum_bytes * layout.table_bins));
    }

    hx_buffer_release(values);
    hx_buffer_release(bins);
    hx_buffer_release(starts);
    hx_buffer_release(engine->items_before);
}
