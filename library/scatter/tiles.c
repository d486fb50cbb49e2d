// Cuts rows into tiles of items and slices of columns, whose runs are added by global atomics.
#include "rows.h"

#define ITEMS_EACH 8U // that a work item orders
#define CPU_GROUP_SIZE 64U
#define LEAST_TILE 256U
#define SLICE_BYTES 512U // at most
#define GROUPS_PER_UNIT 4U
// So few sums lie in so few cache lines that their atomics would queue.
#define FEW_SUMS 4096U
#define COPIED_SUMS (1U << 16) // in all the copies
#define MOST_COPIES 32U
#define LINE_SUMS 32U
// What the last-level cache of an H100 holds of float sums, while the rows stream through it.
#define CACHED_SUMS (6U << 20)
// From this width on, ordering the keys costs less than the atomics that miss that cache.
#define WIDE 32U
#define MANY_VALUES (1U << 27)

static uint32_t group_size_on(const hx_device *device)
{
    return hx_device_describe(device)->gpu ? SCATTER_PLAIN_GROUP : CPU_GROUP_SIZE;
}

// `variant` is 8 times the type, plus the pack.
static void *set_up(hx_arena *arena, hx_device *device, const uint64_t variant)
{
    (void)arena;
    if (variant / 8 == HK_F64 && !hx_device_describe(device)->atomics64) {
        hx_skip("the device has no 64-bit atomics");
    }
    return hx_program_load(device, "library/scatter/kernels/tiles.cl",
                           "%s PACK=%u GROUP=%u EACH=%u",
                           scatter_type_define((hk_type)(variant / 8)), (unsigned)(variant % 8),
                           group_size_on(device), ITEMS_EACH);
}

bool scatter_tiles_suit(const scatter_rows *rows)
{
    const scatter_keys *keys = &rows->keys;
    if ((uint64_t)keys->bins * rows->width <= CACHED_SUMS) {
        return true;
    }
    if (rows->value_bytes == sizeof(uint16_t)) { // whose tiles clear and read a float for each sum
        return rows->width < WIDE && keys->bins <= keys->count;
    }
    return rows->width < WIDE || (uint64_t)keys->count * rows->width < MANY_VALUES ||
           keys->count / 4 < keys->bins;
}

// Long tiles have long runs, so they are shortened only to give the device enough groups.
static scatter_cut cut_for(const scatter_rows *rows, const uint32_t pack)
{
    const hx_device *device = rows->keys.device;
    const uint32_t group_size = group_size_on(device);
    const uint32_t longest = group_size * ITEMS_EACH;
    const uint32_t wanted = hx_device_describe(device)->compute_units * GROUPS_PER_UNIT;
    const uint32_t packs = rows->width / pack;
    const uint32_t widest = scatter_min(SLICE_BYTES / (pack * rows->value_bytes), CPU_GROUP_SIZE);
    scatter_cut cut = {.slices = scatter_divide_up(packs, widest)};
    cut.team_size = scatter_divide_up(packs, cut.slices);
    const uint32_t share =
        scatter_divide_up(rows->keys.count, scatter_divide_up(wanted, cut.slices));
    cut.tile = scatter_min((uint64_t)scatter_divide_up(share, LEAST_TILE) * LEAST_TILE, longest);
    cut.slot_bits = scatter_bits_for(scatter_min(cut.tile, rows->keys.bins));
    return cut;
}

void scatter_add_tiles(const scatter_rows *rows)
{
    const scatter_keys *keys = &rows->keys;
    const uint32_t pack = scatter_pack(rows);
    hx_program *program = call_state(keys->device, set_up, 8ULL * rows->type + pack);
    const scatter_cut cut = cut_for(rows, pack);
    const uint32_t tiles = scatter_divide_up(keys->count, cut.tile);
    const uint64_t sums = (uint64_t)keys->bins * rows->width;
    const bool few = sums <= FEW_SUMS;
    const uint32_t pitch = few ? scatter_divide_up(sums, LINE_SUMS) * LINE_SUMS : 0;
    const uint32_t copies =
        few ? scatter_min(scatter_min(COPIED_SUMS / pitch, MOST_COPIES), tiles) : 1;
    const bool in_place = copies == 1 && rows->value_bytes == scatter_number_bytes(rows);
    hx_buffer *partial = rows->sums;
    if (!in_place) {
        partial = hx_buffer_scratch(keys->device, ((size_t)(copies - 1) * pitch + sums) *
                                                      scatter_number_bytes(rows));
        hx_buffer_clear(partial);
    }
    HX_LAUNCH(hx_program_kernel(program, "scatter_tiles"),
              hx_shape_groups((uint64_t)tiles * cut.slices, group_size_on(keys->device)),
              hx_arg_buffer(keys->buffer), hx_arg_u32(keys->words), hx_arg_buffer(rows->values),
              hx_arg_u32(keys->count), hx_arg_u32(rows->width), hx_arg_value(&cut, sizeof cut),
              hx_arg_buffer(partial), hx_arg_u32(copies), hx_arg_u32(pitch));
    if (!in_place) {
        HX_LAUNCH(hx_program_kernel(program, "scatter_deliver"),
                  hx_shape_cover(sums / pack, SCATTER_PLAIN_GROUP), hx_arg_buffer(partial),
                  hx_arg_u32(copies), hx_arg_u32(pitch), hx_arg_u64(sums / pack),
                  hx_arg_buffer(rows->sums));
    }
}
