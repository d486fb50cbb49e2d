// The device-wide exclusive scan: cuts the input into spans for the kernels of scan.cl.
#include <harness/primitives.h>

// Up to SINGLE_GROUP_TILES, one group takes less time than a second launch.
enum {
    WORDS_PER_ITEM = 8,
    GROUPS_PER_UNIT = 4,
    SINGLE_GROUP_TILES = 3
};

struct hx_scan {
    hx_device *device;
    hx_kernel *sum_spans;
    hx_kernel *spans;
    uint32_t group_size;
    uint32_t max_groups;
};

hx_scan *hx_scan_new(hx_arena *arena, hx_device *device)
{
    const hx_device_info *info = hx_device_describe(device);
    uint32_t group_size = info->native_subgroups ? 512 : 64;
    while (group_size > info->max_group_size) {
        group_size /= 2;
    }
    hx_program *program = hx_program_load(device, "backends/primitives/scan.cl", "GROUP=%u TILE=%u",
                                          group_size, group_size * WORDS_PER_ITEM);
    hx_scan *scan = hx_alloc(arena, 1, sizeof *scan);
    *scan = (hx_scan){
        .device = device,
        .sum_spans = hx_program_kernel(program, "scan_sum_spans"),
        .spans = hx_program_kernel(program, "scan_spans"),
        .group_size = group_size,
        .max_groups = info->compute_units * GROUPS_PER_UNIT,
    };
    return scan;
}

void hx_scan_run(const hx_scan *scan, hx_buffer *to, const hx_buffer *from, uint32_t count)
{
    const size_t bytes = (size_t)count * sizeof(uint32_t);
    if (hx_buffer_bytes(from) < bytes || hx_buffer_bytes(to) < bytes + sizeof(uint32_t)) {
        hx_fail("a scan of %u words reads that many and writes one more: a buffer is too small",
                count);
    }
    const uint32_t tile = scan->group_size * WORDS_PER_ITEM;
    const uint32_t tiles = count / tile + 1;
    const uint32_t span_tiles =
        tiles <= SINGLE_GROUP_TILES ? tiles : (tiles - 1) / scan->max_groups + 1;
    const uint32_t groups = (tiles - 1) / span_tiles + 1;
    const hx_arg span = hx_arg_u32(span_tiles * tile);

    hx_buffer *span_sums = hx_buffer_scratch(scan->device, groups * sizeof(uint32_t));
    HX_LAUNCH(scan->sum_spans, hx_shape_groups(groups - 1, scan->group_size),
              hx_arg_buffer(span_sums), hx_arg_buffer(from), span);
    HX_LAUNCH(scan->spans, hx_shape_groups(groups, scan->group_size), hx_arg_buffer(to),
              hx_arg_buffer(from), hx_arg_buffer(span_sums), span, hx_arg_u32(count));
    hx_buffer_release(span_sums);
}
