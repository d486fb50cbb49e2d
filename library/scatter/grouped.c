// Brings the equal keys of rows together, and sums each bin's rows without atomics.
#include "rows.h"

// These fix the order of the adds, so none may depend on the device.
#define WORK_ITEMS (1U << 17) // at most, roughly
#define SPAN_UNIT 8U
#define JOINED_PACKS 4U // by a team

// `variant` is 16 times the type, plus twice the pack, plus one in fixed point.
static void *set_up(hx_arena *arena, hx_device *device, const uint64_t variant)
{
    (void)arena;
    return hx_program_load(device, "library/scatter/kernels/grouped.cl", "%s PACK=%u%s",
                           scatter_type_define((hk_type)(variant / 16)),
                           (unsigned)(variant / 2 % 8), variant % 2 ? " FIXED" : "");
}

void scatter_add_grouped(const scatter_rows *rows, const bool fixed)
{
    hx_device *device = rows->keys.device;
    const uint32_t count = rows->keys.count;
    const size_t number_bytes = scatter_number_bytes(rows);
    // A total in fixed point has a word more than a scalar's sum, and its place.
    const size_t total_bytes =
        fixed ? (SCATTER_WORDS(number_bytes) + 2) * sizeof(int64_t) : number_bytes;
    const uint32_t pack = scatter_min(scatter_pack(rows), fixed ? 2 : UINT32_MAX);
    const uint32_t packs = rows->width / pack;
    const uint32_t span =
        scatter_divide_up((uint64_t)count * packs, (uint64_t)WORK_ITEMS * SPAN_UNIT) * SPAN_UNIT;
    const uint32_t spans = scatter_divide_up(count, span);
    hx_program *program = call_state(device, set_up, 16ULL * rows->type + 2ULL * pack + fixed);

    const hx_pairs grouped =
        scatter_sort(device, (hx_pairs){scatter_keys_narrow(&rows->keys), NULL}, sizeof(uint32_t),
                     count, rows->keys.bins);
    hx_buffer *heads = hx_buffer_scratch(device, total_bytes * spans * rows->width);
    hx_buffer *tails = hx_buffer_scratch(device, total_bytes * spans * rows->width);
    HX_LAUNCH_EARLY(hx_program_kernel(program, "scatter_spans"),
                    hx_shape_cover((uint64_t)spans * packs, SCATTER_PLAIN_GROUP),
                    hx_arg_buffer(grouped.keys), hx_arg_buffer(grouped.values),
                    hx_arg_buffer(rows->values), hx_arg_u32(count), hx_arg_u32(rows->width),
                    hx_arg_u32(span), hx_arg_buffer(heads), hx_arg_buffer(tails),
                    hx_arg_buffer(rows->sums));
    const uint32_t team_size = 1U << scatter_bits_for(scatter_min(packs, JOINED_PACKS));
    const uint64_t groups =
        (uint64_t)scatter_divide_up(spans - 1, SCATTER_PLAIN_GROUP / team_size) *
        scatter_divide_up(packs, team_size);
    HX_LAUNCH_EARLY(hx_program_kernel(program, "scatter_join"),
                    hx_shape_groups(groups, SCATTER_PLAIN_GROUP), hx_arg_buffer(grouped.keys),
                    hx_arg_u32(count), hx_arg_u32(rows->width), hx_arg_u32(span),
                    hx_arg_u32(team_size), hx_arg_buffer(heads), hx_arg_buffer(tails),
                    hx_arg_buffer(rows->sums),
                    hx_arg_local(SCATTER_PLAIN_GROUP * (pack * total_bytes + sizeof(uint32_t))));
}
