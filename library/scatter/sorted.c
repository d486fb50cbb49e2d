// Sorts the items by key and sums each run, in an order that is the same on every device.
#include "engine.h"
#include "keys.h"

// Items that one subgroup sums. It fixes the order of the adds.
#define SORT_SPAN 2048U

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
        if (level.values) {
            hx_buffer_release(level.values);
        }
        level = next;
    }
}

void scatter_add_sorted(scatter_engine *engine, const scatter_items *items)
{
    engine->plan = engine->plans[SCATTER_RUNS];
    const hx_pairs sorted =
        scatter_sort(engine->device, (hx_pairs){items->keys, items->values},
                     items->values ? engine->value_bytes : 0, items->count, engine->bins);
    sum_sorted(engine,
               (scatter_items){sorted.keys, sorted.values, items->count, {items->sums[0]}, NULL});
}
