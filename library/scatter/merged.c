// Shapes and launches the route `merged`.
#include "engine.h"

#define MERGED_GROUP 512U
#define MERGED_SLOTS 2048U // at most, unless the groups are as few as run at once
#define MERGED_ITEMS_A_BIN 32U
#define QUEUEING_ITEMS 12U // a bin
// Over so many bins, evenly spread keys seldom show a group one repeat, or two.
#define RARE_BINS (1U << 20)
#define UNLIKELY_BINS (1U << 13)
#define FIXED_ARGUMENTS 3U // the last, which only the kernels for fixed point take

// How `merged` is launched. The fewer items a work item has, the sooner their atomics leave; the
// more a group has, the more of them meet in its table.
typedef struct merged_shape {
    const char *kernel;
    uint32_t size;
    uint32_t share;     // the items of a group
    uint32_t most_bins; // that get a slot each
} merged_shape;

static merged_shape merged_shape_for(const scatter_engine *engine, const uint32_t count)
{
    const uint32_t resident = engine->groups * engine->group_size;
    // A slot for each bin pays if there are items enough to outweigh every group's flush.
    if (count > 2 * resident &&
        engine->bins <= scatter_min(engine->merged_bins, count / MERGED_ITEMS_A_BIN)) {
        const uint32_t share =
            scatter_divide_up(count, (uint64_t)engine->groups * HX_SUBGROUP_SIZE);
        return (merged_shape){"scatter_merged_many", engine->group_size, share * HX_SUBGROUP_SIZE,
                              engine->merged_bins};
    }
    const bool few_bins = engine->bins <= MERGED_SLOTS;
    const bool one = count <= (few_bins ? resident / 2 : 4 * resident);
    const bool spread_out = one && !few_bins && count < resident; // over more multiprocessors
    const uint32_t size = scatter_min(engine->group_size, MERGED_GROUP / (spread_out ? 2 : 1));
    return one ? (merged_shape){"scatter_merged_one", size, size, 2 * size}
               : (merged_shape){"scatter_merged_two", size, 2 * size, MERGED_SLOTS};
}

// More than chance gives on evenly spread keys, unless even those would queue for their bins.
static uint16_t least_repeats(const scatter_engine *engine, const uint32_t count, const bool hashed)
{
    if (!hashed && count / QUEUEING_ITEMS >= engine->bins) {
        return 0;
    }
    return engine->bins > RARE_BINS ? 1 : engine->bins > UNLIKELY_BINS ? 2 : 3;
}

void scatter_launch_merged(const scatter_engine *engine, const scatter_items *items)
{
    const merged_shape shape = merged_shape_for(engine, items->count);
    const bool hashed = engine->bins > shape.most_bins;
    const uint32_t bits = hashed ? scatter_bits_for(shape.share) : 0;
    const scatter_merging merging = {items->count, shape.share, hashed ? 1U << bits : engine->bins,
                                     (uint16_t)bits, least_repeats(engine, items->count, hashed)};
    for (uint32_t word = 0; word < engine->words; word++) {
        const hx_arg args[] = {
            hx_arg_value(&merging, sizeof merging),
            hx_arg_buffer(items->keys),
            hx_arg_buffer(items->values),
            hx_arg_buffer(items->sums[word]),
            hx_arg_local((engine->sum_bytes + (hashed ? sizeof(uint32_t) : 0)) * merging.slots),
            hx_arg_buffer(engine->plan),
            hx_arg_buffer(items->heights),
            hx_arg_u32(word),
        };
        hx_kernel_launch(hx_program_kernel(engine->program, shape.kernel),
                         hx_shape_groups(scatter_divide_up(items->count, shape.share), shape.size),
                         args, HX_COUNT(args) - (engine->words > 1 ? 0 : FIXED_ARGUMENTS));
    }
}
