// Lays out and launches the route `listed`.
#include "rows.h"

#include <math.h>

#define ITEM_BYTES 8U    // of a row, that a work item takes
#define ENTRIES_EACH 16U // that local memory has for each work item
#define TEAM_ENTRIES 64U // in a tile, unless the tiles would be too few
#define GROUPS_PER_UNIT 4U
#define MOST_ITEMS_A_BIN 256U // on average, or too few lists fit a group
#define MOST_BINS (1U << 22)  // each has its slots, however few the items are

typedef struct listed_state {
    hx_program *program;
    hx_kernel *all_stages;
    uint32_t together; // the groups of `all_stages`, or 0
    hx_buffer *meeting;
} listed_state;

static uint32_t parts_for(const uint32_t pack)
{
    return ITEM_BYTES / (pack * (uint32_t)sizeof(uint16_t));
}

// `variant` is 8 times the type, plus the pack.
static void *set_up(hx_arena *arena, hx_device *device, const uint64_t variant)
{
    const uint32_t pack = variant % 8;
    const uint32_t size = scatter_tile_group_size(device);
    listed_state *state = hx_alloc(arena, 1, sizeof *state);
    state->program = hx_program_load(device, "library/scatter/kernels/listed.cl",
                                     "%s PACK=%u PARTS=%u GROUP=%u EACH=%u",
                                     scatter_type_define((hk_type)(variant / 8)), pack,
                                     parts_for(pack), size, SCATTER_TILE_EACH);
    if (hx_device_describe(device)->launches_together) {
        state->all_stages = hx_program_kernel(state->program, "scatter_all_stages");
        state->together = hx_kernel_groups_together(state->all_stages, size);
        state->meeting = hx_buffer_from(device, &(uint32_t){0}, sizeof(uint32_t));
    }
    return state;
}

bool scatter_lists_fit(const scatter_keys *keys)
{
    return keys->bins <= MOST_BINS && keys->count / keys->bins <= MOST_ITEMS_A_BIN;
}

// So many slots that evenly spread keys next to never fill a bin.
static uint32_t depth_for(const scatter_keys *keys)
{
    const double mean = (double)keys->count / keys->bins;
    return (uint32_t)(mean + 6 * sqrt(mean)) + 7;
}

// The slices leave few work items outside the teams, and the tiles fill whole waves of `groups`.
static scatter_cut cut_for(const scatter_rows *rows, const uint32_t candidates,
                           const uint32_t depth, const uint32_t groups)
{
    const uint32_t size = scatter_tile_group_size(rows->keys.device);
    const uint32_t pack = scatter_pack(rows);
    const uint32_t lanes = scatter_divide_up(rows->width / pack, parts_for(pack));
    scatter_cut cut = {.slices = scatter_divide_up(lanes, size)};
    cut.team_size = scatter_divide_up(lanes, cut.slices);
    while (size % cut.team_size > size / 5) {
        cut.team_size = scatter_divide_up(lanes, ++cut.slices);
    }
    const uint64_t entries = (uint64_t)rows->keys.count + candidates;
    const uint32_t team_tile = scatter_divide_up((uint64_t)TEAM_ENTRIES * candidates, entries);
    const uint32_t longest =
        scatter_min(scatter_min((uint64_t)(size / cut.team_size) * team_tile, size),
                    (ENTRIES_EACH * size - 1) / depth);
    const uint32_t wave = groups > cut.slices ? groups / cut.slices : 1;
    cut.tile = scatter_divide_up(
        candidates, (uint64_t)scatter_divide_up(candidates, (uint64_t)wave * longest) * wave);
    return cut;
}

void scatter_add_listed(const scatter_rows *rows)
{
    const scatter_keys *keys = &rows->keys;
    hx_device *device = keys->device;
    const listed_state *state = call_state(device, set_up, 8ULL * rows->type + scatter_pack(rows));
    const uint32_t size = scatter_tile_group_size(device);
    const bool at_once = state->together > 0;
    const uint32_t groups =
        at_once ? state->together : hx_device_describe(device)->compute_units * GROUPS_PER_UNIT;
    const uint32_t depth = depth_for(keys);
    const bool by_items = keys->count < keys->bins;
    const uint32_t candidates = by_items ? keys->count : keys->bins;
    const uint32_t each =
        scatter_min(scatter_divide_up(keys->count, (uint64_t)groups * size), SCATTER_LISTED_EACH);
    const size_t most_full = scatter_min(keys->count / depth + 1, keys->bins);
    const scatter_sizes sizes = {keys->count, rows->width, keys->bins, keys->words};
    const scatter_cut lists_cut = cut_for(rows, candidates, depth, groups);
    const scatter_cut full_cut = scatter_tile_cut(rows, scatter_pack(rows));
    const hx_arg args[] = {
        hx_arg_buffer(keys->buffer),
        hx_arg_buffer(rows->values),
        hx_arg_buffer(rows->sums),
        hx_arg_value(&sizes, sizeof sizes),
        hx_arg_value(&lists_cut, sizeof lists_cut),
        hx_arg_value(&full_cut, sizeof full_cut),
        hx_arg_u32(depth),
        hx_arg_u32(each),
        hx_arg_buffer(hx_buffer_scratch(device, sizeof(uint32_t[4]) * (keys->bins / 4 + 1))),
        hx_arg_buffer(hx_buffer_scratch(device, sizeof(uint32_t) * keys->bins * depth)),
        hx_arg_buffer(by_items ? hx_buffer_scratch(device, sizeof(uint32_t) * keys->count) : NULL),
        hx_arg_buffer(hx_buffer_scratch(device, sizeof(uint32_t) * most_full)),
        hx_arg_buffer(hx_buffer_scratch(device, sizeof(float) * most_full * rows->width)),
        hx_arg_buffer(state->meeting), // only for all the stages at once
    };
    if (at_once) {
        hx_kernel_launch_together(state->all_stages, hx_shape_groups(groups, size), args,
                                  HX_COUNT(args));
        return;
    }
    const struct {
        const char *kernel;
        uint64_t groups;
    } stages[] = {
        {"scatter_clear_counts", groups},
        {"scatter_make_lists", scatter_divide_up(keys->count, (uint64_t)each * size)},
        {"scatter_sum_lists",
         (uint64_t)scatter_divide_up(candidates, lists_cut.tile) * lists_cut.slices},
        {"scatter_add_to_full_bins", groups},
        {"scatter_deliver_full_bins", groups},
    };
    for (size_t i = 0; i < HX_COUNT(stages); i++) {
        (i > 0 ? hx_kernel_launch_early : hx_kernel_launch)(
            hx_program_kernel(state->program, stages[i].kernel),
            hx_shape_groups(stages[i].groups, size), args, HX_COUNT(args) - 1);
    }
}
