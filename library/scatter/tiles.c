// Cuts rows into tiles of items and slices of columns, whose runs are added by global atomics.
#include "rows.h"

#define CPU_GROUP_SIZE 64U
#define TILE_UNIT 32U
#define LEAST_TILE 256U
#define SLICE_BYTES 512U // at most
#define LEAST_SLICE_BYTES 64U
#define GROUPS_PER_UNIT 4U
// With no more bins than so many tiles have items, a tile has equal keys enough to be ordered.
#define DENSE_TILES 2U
// So few sums lie in so few cache lines that their atomics would queue.
#define FEW_SUMS 4096U
#define COPIED_SUMS (1U << 16) // in all the copies
#define MOST_COPIES 32U
#define RAGGED_PACK 4U
// With fewer, clearing and delivering the padding takes what the wider atomics save.
#define RAGGED_ITEMS_A_BIN 2U
#define MOST_WINDOWS 7U
#define WINDOWED_ITEMS_A_BIN 2U // with fewer, most atomics are their bin's first, and miss anyway
#define LINE_SUMS 32U
#define UNIT_BYTES 16U // that scatter_zero stores at once

uint32_t scatter_tile_group_size(const hx_device *device)
{
    return hx_device_describe(device)->gpu ? SCATTER_PLAIN_GROUP : CPU_GROUP_SIZE;
}

// The copy of sums that halves need may be padded, so that rows of any width take wide atomics.
static bool is_ragged(const scatter_rows *rows)
{
    const scatter_keys *keys = &rows->keys;
    scatter_rows padded = *rows;
    padded.width = scatter_divide_up(rows->width, RAGGED_PACK) * RAGGED_PACK;
    return rows->value_bytes == sizeof(uint16_t) && rows->width > 2 && padded.width > rows->width &&
           keys->count / RAGGED_ITEMS_A_BIN >= keys->bins &&
           scatter_rows_are_cached(&padded) == scatter_rows_are_cached(rows);
}

static uint32_t pack_of(const scatter_rows *rows)
{
    return is_ragged(rows) ? RAGGED_PACK : scatter_pack(rows);
}

// `variant` is 8 times the type, plus the pack, or plus 0 for ragged rows.
static void *set_up(hx_arena *arena, hx_device *device, const uint64_t variant)
{
    (void)arena;
    if (variant / 8 == HK_F64 && !hx_device_describe(device)->atomics64) {
        hx_skip("the device has no 64-bit atomics");
    }
    const uint32_t pack = variant % 8;
    return hx_program_load(
        device, "library/scatter/kernels/tiles.cl", "%s PACK=%u GROUP=%u EACH=%u%s",
        scatter_type_define((hk_type)(variant / 8)), pack ? pack : RAGGED_PACK,
        scatter_tile_group_size(device), SCATTER_TILE_EACH, pack ? "" : " RAGGED");
}

// Long tiles have long runs, so with few bins the groups are fewer, and narrow their slices first.
scatter_cut scatter_tile_cut(const scatter_rows *rows, const uint32_t pack)
{
    const hx_device *device = rows->keys.device;
    const uint32_t count = rows->keys.count;
    const uint32_t longest = scatter_tile_group_size(device) * SCATTER_TILE_EACH;
    const bool few_bins = rows->keys.bins <= DENSE_TILES * longest;
    const uint32_t wanted =
        hx_device_describe(device)->compute_units * GROUPS_PER_UNIT / (few_bins ? 2 : 1);
    const uint32_t packs = scatter_divide_up(rows->width, pack);
    const uint32_t pack_bytes = pack * (uint32_t)rows->value_bytes;
    const uint32_t fewest =
        scatter_divide_up(packs, scatter_min(SLICE_BYTES / pack_bytes, CPU_GROUP_SIZE));
    const uint32_t most = few_bins ? scatter_min(wanted / scatter_divide_up(count, longest),
                                                 packs * pack_bytes / LEAST_SLICE_BYTES)
                                   : 1;
    scatter_cut cut = {.team_size = scatter_divide_up(packs, most > fewest ? most : fewest)};
    cut.slices = scatter_divide_up(packs, cut.team_size);
    // The last wave of groups should be as full as the others.
    const uint32_t wave = wanted > cut.slices ? wanted / cut.slices : 1;
    const uint32_t tiles = scatter_divide_up(count, (uint64_t)wave * longest) * wave;
    const uint32_t share = scatter_divide_up(count, (uint64_t)tiles * TILE_UNIT) * TILE_UNIT;
    cut.tile = share > LEAST_TILE ? share : LEAST_TILE;
    cut.slot_bits = scatter_bits_for(scatter_min(cut.tile, rows->keys.bins));
    return cut;
}

static hx_kernel *kernel_named(const scatter_rows *rows, const char *name)
{
    return hx_program_kernel(
        call_state(rows->keys.device, set_up,
                   8ULL * rows->type + (is_ragged(rows) ? 0 : scatter_pack(rows))),
        name);
}

// Sums too large for the cache are done a window of bins at a time. Each reads the keys again.
static uint32_t windows_for(const scatter_rows *rows)
{
    const scatter_keys *keys = &rows->keys;
    const uint64_t bytes = scatter_number_bytes(rows) * keys->bins * rows->width;
    const uint32_t windows = scatter_divide_up(bytes, scatter_cached_bytes(keys->device) / 8 * 11);
    return windows <= MOST_WINDOWS && keys->count / WINDOWED_ITEMS_A_BIN >= keys->bins ? windows
                                                                                       : 1;
}

static void launch_tiles(const scatter_rows *rows, const scatter_cut cut, const uint32_t copies,
                         const uint32_t pitch, hx_buffer *sums)
{
    const scatter_keys *keys = &rows->keys;
    const hx_device_info *device = hx_device_describe(keys->device);
    const bool streams =
        hx_buffer_bytes(rows->values) + hx_buffer_bytes(sums) > device->cache_bytes;
    const uint64_t groups = (uint64_t)scatter_divide_up(keys->count, cut.tile) * cut.slices;
    const uint32_t size = scatter_tile_group_size(keys->device);
    const uint32_t windows = windows_for(rows);
    const uint32_t window_bins = scatter_divide_up(keys->bins, windows);
    hx_buffer *put_off = NULL;
    if (windows > 1) {
        put_off = hx_buffer_scratch(keys->device, (2 * groups + 1) * sizeof(uint32_t));
        hx_buffer_fill(put_off, 0, 0, sizeof(uint32_t));
    }
    // It reads the caller's arrays at once, so it may start early only after a kernel of this call.
    (sums == rows->sums || put_off ? hx_kernel_launch : hx_kernel_launch_early)(
        kernel_named(rows, "scatter_tiles"), hx_shape_groups(groups, size),
        HX_LIST(hx_arg, hx_arg_buffer(keys->buffer), hx_arg_u32(keys->words),
                hx_arg_u32(keys->count), hx_arg_buffer(rows->values), hx_arg_u32(rows->width),
                hx_arg_u32(keys->bins <= DENSE_TILES * cut.tile), hx_arg_value(&cut, sizeof cut),
                hx_arg_u32(copies), hx_arg_u32(pitch), hx_arg_u32(streams), hx_arg_u32(window_bins),
                hx_arg_buffer(put_off), hx_arg_buffer(sums)));
    if (put_off) {
        HX_LAUNCH(kernel_named(rows, "scatter_windows"),
                  hx_shape_groups((uint64_t)device->compute_units * GROUPS_PER_UNIT, size),
                  hx_arg_buffer(keys->buffer), hx_arg_u32(keys->words), hx_arg_buffer(rows->values),
                  hx_arg_u32(rows->width), hx_arg_u32(window_bins), hx_arg_u32(windows),
                  hx_arg_buffer(put_off), hx_arg_buffer(sums));
    }
}

void scatter_add_tiles(const scatter_rows *rows)
{
    const scatter_keys *keys = &rows->keys;
    const uint32_t pack = pack_of(rows);
    const scatter_cut cut = scatter_tile_cut(rows, pack);
    const uint64_t sums = (uint64_t)keys->bins * scatter_divide_up(rows->width, pack) * pack;
    const size_t number_bytes = scatter_number_bytes(rows);
    const bool few = sums <= FEW_SUMS;
    const uint32_t pitch = few ? scatter_divide_up(sums, LINE_SUMS) * LINE_SUMS : 0;
    const uint32_t copies = few ? scatter_min(scatter_min(COPIED_SUMS / pitch, MOST_COPIES),
                                              scatter_divide_up(keys->count, cut.tile))
                                : 1;
    if (copies == 1 && rows->value_bytes == number_bytes) {
        launch_tiles(rows, cut, 1, 0, rows->sums);
        return;
    }
    const uint64_t units =
        ((uint64_t)(copies - 1) * pitch + (sums + 3) / 4 * 4) * number_bytes / UNIT_BYTES;
    hx_buffer *partial = hx_buffer_scratch(keys->device, units * UNIT_BYTES);
    HX_LAUNCH(kernel_named(rows, "scatter_zero"),
              hx_shape_cover((units + 3) / 4, SCATTER_PLAIN_GROUP), hx_arg_buffer(partial),
              hx_arg_u64(units));
    launch_tiles(rows, cut, copies, pitch, partial);
    HX_LAUNCH_EARLY(kernel_named(rows, "scatter_deliver"),
                    hx_shape_cover((sums + 3) / 4, SCATTER_PLAIN_GROUP), hx_arg_buffer(partial),
                    hx_arg_u32(copies), hx_arg_u32(pitch), hx_arg_u64(sums),
                    hx_arg_u32(rows->width), hx_arg_buffer(rows->sums));
}
