// The device-wide radix sort: plans the passes of sort.cl and the buffers between them.
#include <harness/primitives.h>

enum {
    RADIX_BITS = 8,
    RADIX = 1 << RADIX_BITS,
    GROUP_SIZE = RADIX,
    COUNT_GROUPS_PER_UNIT = 4,
    LIST_GROUP_SIZE = 64
};

struct hx_sort {
    hx_device *device;
    hx_kernel *list_tiles;
    hx_kernel *count;
    hx_kernel *publish;
    hx_kernel *pass;
    size_t key_bytes;
    size_t value_bytes;
    uint32_t tile_size;
    bool never_waits;
};

// What the passes of one job share.
typedef struct sort_plan {
    const hx_sort *sort;
    const hx_sort_job *job;
    uint32_t passes;
    uint32_t width; // of a digit, in bits
    uint32_t tile_count;
    uint32_t histograms; // one for each segment and pass
    hx_buffer *tiles;    // NULL without segments
    // Rows of RADIX words: the histograms, then the progress of the even passes and of the odd.
    hx_buffer *counters;
} sort_plan;

// The items that a work item holds. Large tiles write long runs, and for NVIDIA these are the
// largest that fit both the registers and 48 KiB of local memory. An Arc has 32 registers for each
// of 32 lanes, and a unit of AMD's would hold only one such group.
static uint32_t rounds_for(const hx_device_info *info, size_t slot_bytes)
{
    if (!info->many_registers) {
        return 8;
    }
    return slot_bytes == sizeof(uint64_t) ? 19 : 32;
}

static const char *type_name(size_t bytes)
{
    return bytes == sizeof(uint64_t) ? "ulong" : "uint";
}

hx_sort *hx_sort_new(hx_arena *arena, hx_device *device, size_t key_bytes, size_t value_bytes)
{
    if ((key_bytes != 4 && key_bytes != 8) || value_bytes % 4 != 0 || value_bytes > 8) {
        hx_fail("the sort takes keys of 4 or 8 bytes and values of 0, 4 or 8, not %zu and %zu",
                key_bytes, value_bytes);
    }
    const size_t slot_bytes = key_bytes > value_bytes ? key_bytes : value_bytes;
    const uint32_t rounds = rounds_for(hx_device_describe(device), slot_bytes);
    hx_program *program = hx_program_load(
        device, "backends/primitives/sort.cl",
        "KEY=%s VALUE=%s HAS_VALUES=%d SLOT=%s GROUP=%d ROUNDS=%u", type_name(key_bytes),
        type_name(value_bytes), value_bytes > 0, type_name(slot_bytes), GROUP_SIZE, rounds);
    hx_sort *sort = hx_alloc(arena, 1, sizeof *sort);
    *sort = (hx_sort){
        .device = device,
        .list_tiles = hx_program_kernel(program, "sort_list_tiles"),
        .count = hx_program_kernel(program, "sort_count"),
        .publish = hx_program_kernel(program, "sort_publish"),
        .pass = hx_program_kernel(program, "sort_pass"),
        .key_bytes = key_bytes,
        .value_bytes = value_bytes,
        .tile_size = GROUP_SIZE * rounds,
        .never_waits = !hx_device_describe(device)->groups_keep_running,
    };
    return sort;
}

void hx_sort_never_wait(hx_sort *sort)
{
    sort->never_waits = true;
}

static bool holds(const hx_buffer *buffer, size_t count, size_t size)
{
    return buffer != NULL && hx_buffer_bytes(buffer) >= count * size;
}

static void validate(const hx_sort *sort, const hx_sort_job *job)
{
    if (job->count >= HX_SORT_MAX_COUNT) {
        hx_skip("the sort takes fewer than %u items, not %u", HX_SORT_MAX_COUNT, job->count);
    }
    if ((size_t)job->first_bit + job->bits > 8 * sort->key_bytes) {
        hx_fail("%u bits from bit %u do not fit a key of %zu bytes", job->bits, job->first_bit,
                sort->key_bytes);
    }
    const bool numbered = sort->value_bytes == sizeof(uint32_t) && job->input.values == NULL;
    if (!holds(job->input.keys, job->count, sort->key_bytes) ||
        (sort->value_bytes > 0 && !numbered &&
         !holds(job->input.values, job->count, sort->value_bytes)) ||
        (job->segments > 0 &&
         !holds(job->segment_starts, (size_t)job->segments + 1, sizeof(uint32_t)))) {
        hx_fail("a buffer is missing or too small for a sort of %u items", job->count);
    }
}

// The first row of a pass's progress.
static uint32_t progress_row(const sort_plan *plan, uint32_t pass)
{
    return plan->histograms + pass % 2 * (plan->tile_count + 1);
}

// Digits are as narrow as the number of passes allows: fewer bins give longer runs to write.
static sort_plan plan_job(const hx_sort *sort, const hx_sort_job *job)
{
    sort_plan plan = {.sort = sort, .job = job};
    plan.passes = job->bits == 0 ? 1 : (job->bits - 1) / RADIX_BITS + 1;
    plan.width = (job->bits + plan.passes - 1) / plan.passes;
    if (job->segments == 0) {
        plan.tile_count = (job->count + sort->tile_size - 1) / sort->tile_size;
    } else {
        plan.tile_count = job->count / sort->tile_size + job->segments;
        plan.tiles = hx_buffer_scratch(sort->device, plan.tile_count * sizeof(uint32_t[4]));
        HX_LAUNCH(sort->list_tiles, hx_shape_cover(plan.tile_count, LIST_GROUP_SIZE),
                  hx_arg_buffer(plan.tiles), hx_arg_u32(plan.tile_count),
                  hx_arg_buffer(job->segment_starts), hx_arg_u32(job->segments));
    }
    plan.histograms = (job->segments > 0 ? job->segments : 1) * plan.passes;
    plan.counters = hx_buffer_scratch(sort->device, (progress_row(&plan, 1) + plan.tile_count + 1) *
                                                        sizeof(uint32_t[RADIX]));
    return plan;
}

static void count_digits(const sort_plan *plan)
{
    const hx_sort *sort = plan->sort;
    const hx_sort_job *job = plan->job;
    const uint32_t groups = hx_device_describe(sort->device)->compute_units * COUNT_GROUPS_PER_UNIT;
    const uint32_t span = job->segments > 0 ? 1 : plan->tile_count / groups + 1;
    hx_buffer_fill(plan->counters, 0, 0, progress_row(plan, 1) * sizeof(uint32_t[RADIX]));
    HX_LAUNCH(sort->count, hx_shape_groups((plan->tile_count + span - 1) / span, GROUP_SIZE),
              hx_arg_buffer(plan->counters), hx_arg_buffer(job->input.keys), hx_arg_u32(job->count),
              hx_arg_buffer(plan->tiles), hx_arg_u32(span), hx_arg_u32(job->first_bit),
              hx_arg_u32(job->bits), hx_arg_u32(plan->width), hx_arg_u32(plan->passes));
}

static void run_pass(const sort_plan *plan, uint32_t pass, hx_pairs to, hx_pairs from)
{
    const hx_sort_job *job = plan->job;
    const uint32_t left = job->bits - pass * plan->width;
    const uint32_t width = left < plan->width ? left : plan->width;
    const hx_arg shift = hx_arg_u32(job->first_bit + pass * plan->width);
    const hx_arg mask = hx_arg_u32((1U << width) - 1);
    const hx_shape shape = hx_shape_groups(plan->tile_count, GROUP_SIZE);
    if (plan->sort->never_waits) {
        HX_LAUNCH(plan->sort->publish, shape, hx_arg_buffer(from.keys), hx_arg_u32(job->count),
                  hx_arg_buffer(plan->tiles), hx_arg_buffer(plan->counters),
                  hx_arg_u32(progress_row(plan, pass)), hx_arg_u32(pass), hx_arg_u32(plan->passes),
                  shift, mask);
    }
    const hx_arg args[] = {
        hx_arg_buffer(to.keys),
        hx_arg_buffer(from.keys),
        hx_arg_u32(job->count),
        hx_arg_buffer(plan->tiles),
        hx_arg_buffer(plan->counters),
        hx_arg_u32(progress_row(plan, pass)),
        hx_arg_u32(pass),
        hx_arg_u32(plan->passes),
        shift,
        mask,
        hx_arg_buffer(to.values),
        hx_arg_buffer(from.values),
        hx_arg_u32(progress_row(plan, pass + 1)),
    };
    hx_kernel_launch_early(plan->sort->pass, shape, args, HX_COUNT(args));
}

// Gives `pairs` the buffers that it lacks.
static hx_pairs complete(const hx_sort *sort, hx_pairs pairs, uint32_t count)
{
    if (pairs.keys == NULL) {
        pairs.keys = hx_buffer_scratch(sort->device, count * sort->key_bytes);
    }
    if (pairs.values == NULL && sort->value_bytes > 0) {
        pairs.values = hx_buffer_scratch(sort->device, count * sort->value_bytes);
    }
    return pairs;
}

static void release_unless(hx_buffer *buffer, const hx_buffer *kept)
{
    if (buffer != NULL && buffer != kept) {
        hx_buffer_release(buffer);
    }
}

static void release_plan(const sort_plan *plan)
{
    release_unless(plan->tiles, NULL);
    hx_buffer_release(plan->counters);
}

hx_pairs hx_sort_run(const hx_sort *sort, const hx_sort_job *job)
{
    validate(sort, job);
    const sort_plan plan = plan_job(sort, job);
    count_digits(&plan);

    hx_pairs sorted = job->input;
    hx_pairs spare = {0};
    for (uint32_t pass = 0; pass < plan.passes; pass++) {
        const hx_pairs to = complete(sort, spare, job->count);
        run_pass(&plan, pass, to, sorted);
        spare = pass == 0 && job->keep_input ? (hx_pairs){0} : sorted;
        sorted = to;
    }
    release_unless(spare.keys, job->input.keys);
    release_unless(spare.values, job->input.values);
    release_plan(&plan);
    return sorted;
}

// The passes alternate between the output and scratch. Where the first would write what it reads,
// they alternate the other way, and a copy ends them.
void hx_sort_into(const hx_sort *sort, const hx_sort_job *job, const hx_pairs output)
{
    validate(sort, job);
    const sort_plan plan = plan_job(sort, job);
    count_digits(&plan);

    const bool in_place =
        output.keys == job->input.keys || (output.values && output.values == job->input.values);
    const bool copies = in_place && plan.passes % 2 == 1;
    const hx_pairs spare =
        copies || plan.passes > 1 ? complete(sort, (hx_pairs){0}, job->count) : (hx_pairs){0};
    hx_pairs sorted = job->input;
    for (uint32_t pass = 0; pass < plan.passes; pass++) {
        const hx_pairs to = (plan.passes - pass) % 2 == copies ? spare : output;
        run_pass(&plan, pass, to, sorted);
        sorted = to;
    }
    if (copies) {
        hx_buffer_copy(output.keys, 0, spare.keys, 0, job->count * sort->key_bytes);
    }
    if (copies && sort->value_bytes > 0) {
        hx_buffer_copy(output.values, 0, spare.values, 0, job->count * sort->value_bytes);
    }
    release_unless(spare.keys, NULL);
    release_unless(spare.values, NULL);
    release_plan(&plan);
}
