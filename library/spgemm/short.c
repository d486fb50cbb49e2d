// Fits the kernels for short rows to a product's mean row, and launches them.
#include "short.h"
#include "totals.h"

#include <stddef.h>

// The keys that a lane sorts. More need fewer shuffles, but pad a short row more, and leave room
// for fewer subgroups. Emulated shuffles are slow to compile.
enum {
    PORTABLE_KEYS = 8,
    USUAL_KEYS = 16,
    MOST_KEYS = MOST_SHORT_PRODUCTS / HX_SUBGROUP_SIZE,
};

// Products in the mean row.
enum {
    MOST_MERGED = 100,
    LEAST_SKEWED = 50,
    LEAST_HASHED = 180,
    MOST_HASHED = 450,
};

// The products of a chunk, below which merging beats a sort on any rows.
enum {
    LEAST_CHUNK = 128
};

// Subgroups for each compute unit: that keep it busy, and that are enough for the last to hold up
// little.
enum {
    WAVE = 16,
    PLENTY = 256,
};

typedef enum short_kernel {
    SHORT_COUNT,
    SHORT_MERGE,
    SHORT_SORT,
} short_kernel;

typedef union kernel_choice {
    struct {
        uint8_t kernel;
        uint8_t f64;
        uint8_t subgroups; // in a group
        uint8_t resident;  // subgroups on a compute unit, which limits their registers
        uint8_t keys;
        uint8_t place_bits;
        uint8_t merges;
        uint8_t hashes;
    };
    uint64_t variant;
} kernel_choice;

// The short rows that a sort takes: see compute_sort.
typedef struct row_filter {
    uint32_t mask;
    uint32_t least;
    uint32_t most;
} row_filter;

static void *compile(hx_arena *arena, hx_device *device, const uint64_t variant)
{
    (void)arena;
    static const char *const kernels[][2] = {
        [SHORT_COUNT] = {"library/spgemm/kernels/count.cl", "count_short"},
        [SHORT_MERGE] = {"library/spgemm/kernels/merge.cl", "compute_merge"},
        [SHORT_SORT] = {"library/spgemm/kernels/sort.cl", "compute_sort"},
    };
    const kernel_choice wanted = {.variant = variant};
    hx_program *program =
        hx_program_load(device, kernels[wanted.kernel][0],
                        "%s SUBGROUPS=%u RESIDENT=%u KEYS=%uU PLACE_BITS=%u MERGES=%u HASHES=%u",
                        wanted.f64 ? "REAL=double F64" : "REAL=float", wanted.subgroups,
                        wanted.resident / wanted.subgroups, wanted.keys, wanted.place_bits,
                        wanted.merges, wanted.hashes);
    return hx_program_kernel(program, kernels[wanted.kernel][1]);
}

static uint32_t usual_keys(const hx_device_info *device)
{
    return device->native_subgroups ? USUAL_KEYS : PORTABLE_KEYS;
}

// The rows for a subgroup: whole chunks of rows with so many shares, up to a sheaf. It is less
// where that would give a compute unit under `wave` subgroups.
static uint32_t rows_to_take(const hx_device_info *device, const uint32_t rows, const double shares,
                             const uint32_t wave)
{
    if (!device->native_subgroups) {
        return HX_SUBGROUP_SIZE;
    }
    const uint32_t chunk =
        shares >= HX_SUBGROUP_SIZE ? 1 : HX_SUBGROUP_SIZE / ((uint32_t)shares + 1);
    const uint32_t plenty = (rows / (device->compute_units * PLENTY * chunk) + 1) * chunk;
    return smaller(smaller(plenty, HX_SUBGROUP_SIZE), rows / (device->compute_units * wave) + 1);
}

static hx_shape shape_of(const auto_job *job, const kernel_choice wanted, const uint32_t spans)
{
    return hx_shape_groups((job->c.rows - 1) / (job->span * spans * wanted.subgroups) + 1,
                           wanted.subgroups * HX_SUBGROUP_SIZE);
}

static census read_totals(auto_job *job, const size_t spans)
{
    const size_t bundles = (spans - 1) / BUNDLE_SPANS + 1;
    pass_totals totals;
    spgemm_totals_read(job->device, &totals,
                       offsetof(pass_totals, bundles) + bundles * sizeof(bundle));
    uint64_t *sums = job->short_sums;
    for (const bundle *each = totals.bundles; each < totals.bundles + bundles; each++) {
        for (size_t sum = 0; sum < SUM_LARGEST; sum++) {
            sums[sum] += each->sums[sum];
        }
        sums[SUM_LARGEST] = larger(each->sums[SUM_LARGEST], (uint32_t)sums[SUM_LARGEST]);
    }
    return totals.passes[0];
}

// Sets the job's span and place bits too.
static kernel_choice plan_count(auto_job *job, count_rules *rules)
{
    const hx_device_info *device = hx_device_describe(job->device);
    const uint32_t rows = job->c.rows;
    const double length = (double)job->a->nnz / rows;
    const double products = length * job->b->nnz / job->b->rows; // if it named rows at random
    const bool merges = length <= MERGE_WAYS && products <= MOST_MERGED;
    // Larger rows do better as long ones, unless they are so few that the round trip shows.
    const uint32_t most_hashed =
        rows < device->compute_units * 2 * WAVE ? MOST_SHORT_PRODUCTS : MOST_HASHED;
    const bool hashes = device->native_subgroups &&
                        job->c.cols <= UINT32_MAX / MOST_SHORT_PRODUCTS &&
                        products > LEAST_HASHED && products < most_hashed;
    const uint32_t most = hashes ? MOST_SHORT_PRODUCTS : usual_keys(device) * HX_SUBGROUP_SIZE;
    const bool most_are_long = products > most;

    const double shares = merges          ? 0
                          : most_are_long ? 3
                                          : products / (hashes ? HASHED_SHARE : usual_keys(device));
    const uint32_t span = rows_to_take(device, rows, shares, merges ? WAVE : 2 * WAVE);
    job->span = rows / span < MAX_SPANS
                    ? span
                    : (rows / (MAX_SPANS * HX_SUBGROUP_SIZE) + 1) * HX_SUBGROUP_SIZE;
    // A key has 32 bits, and so has a bundle's sum.
    job->place_bits = (uint32_t)__builtin_clz(job->c.cols | job->span * BUNDLE_SPANS);
    *rules = (count_rules){
        .most_products = most_are_long ? 0 : smaller(most, 1U << job->place_bits),
        .exact_length = EXACT_LENGTH + (length < 4 * EXACT_LENGTH ? 2 * (uint32_t)length : 0),
        .most_are_long = most_are_long,
        .skew_length = products > LEAST_SKEWED && !most_are_long ? (uint32_t)(length / 2) : 0,
    };
    return (kernel_choice){{SHORT_COUNT, .subgroups = device->native_subgroups ? 4 : 1,
                            .resident = hashes ? 28 : 32, .keys = (uint8_t)usual_keys(device),
                            .merges = merges || !device->native_subgroups, .hashes = hashes}};
}

census spgemm_short_count(auto_job *job, const hx_buffer *bin_rules)
{
    count_rules rules;
    const kernel_choice wanted = plan_count(job, &rules);
    const hx_shape shape = shape_of(job, wanted, 1);
    const size_t spans = shape.groups * wanted.subgroups;
    job->span_sums = hx_buffer_scratch(job->device, spans * sizeof(uint32_t));
    job->short_counts = hx_buffer_scratch(job->device, job->c.rows * sizeof(uint16_t));
    HX_LAUNCH(call_state(job->device, compile, wanted.variant), shape, hx_arg_u32(job->c.rows),
              hx_arg_u32(job->c.cols), hx_arg_u32(job->span), hx_arg_value(&rules, sizeof rules),
              hx_arg_u32(job->by_entry), hx_arg_buffer(job->a->starts),
              hx_arg_buffer(job->a->columns), hx_arg_buffer(job->b->starts),
              hx_arg_buffer(job->b->columns), hx_arg_buffer(bin_rules), hx_arg_buffer(job->kinds),
              hx_arg_buffer(job->short_counts), hx_arg_buffer(job->bins),
              hx_arg_buffer(job->summaries), hx_arg_buffer(job->c.starts),
              hx_arg_buffer(job->span_sums), hx_arg_buffer(job->totals));
    return read_totals(job, spans);
}

// A subgroup takes about `rows` rows. The launch on lane 0 lays out C, if that is still to be done.
// The merge has no filter.
static void launch(const auto_job *job, const bool laid_out, const kernel_choice wanted,
                   const uint32_t rows, const uint32_t lane, const row_filter filter)
{
    const uint32_t spans = rows / job->span + (rows < job->span);
    hx_shape shape = shape_of(job, wanted, spans);
    shape.lane = lane;
    // A caller's lane would have left lane 0 before C was allocated.
    if (lane != 0 && !laid_out) {
        hx_device_join(job->device);
    }
    const hx_arg args[] = {
        hx_arg_u32(job->c.rows),
        hx_arg_u32(job->span),
        hx_arg_u32(spans),
        hx_arg_u32(!laid_out && lane == 0),
        hx_arg_buffer(job->a->starts),
        hx_arg_buffer(job->a->columns),
        hx_arg_buffer(job->a->values),
        hx_arg_buffer(job->b->starts),
        hx_arg_buffer(job->b->columns),
        hx_arg_buffer(job->b->values),
        hx_arg_buffer(job->kinds),
        hx_arg_buffer(job->short_counts),
        hx_arg_buffer(laid_out ? NULL : job->span_sums),
        hx_arg_buffer(job->totals),
        hx_arg_buffer(job->c.starts),
        hx_arg_buffer(job->c.columns),
        hx_arg_buffer(job->c.values),
        hx_arg_u32(filter.mask),
        hx_arg_u32(filter.least),
        hx_arg_u32(filter.most),
    };
    hx_kernel_launch(call_state(job->device, compile, wanted.variant), shape, args,
                     HX_COUNT(args) - (wanted.kernel == SHORT_SORT ? 0 : 3));
}

// Fewer of these larger groups fit, which leaves the first-level cache room for loads from memory.
// NVIDIA's OpenCL gives the kernel so few registers that it would fit a fifth group of five.
static uint32_t streaming_subgroups(const auto_job *job)
{
    return job->f64 && job->most_local_bytes >= 80 << 10 &&
                   hx_device_describe(job->device)->larger_arrays
               ? 10
               : 5;
}

static kernel_choice sort_of(const auto_job *job, const uint32_t keys)
{
    const hx_device_info *device = hx_device_describe(job->device);
    const uint32_t place_bits = 32 - (uint32_t)__builtin_clz(keys * HX_SUBGROUP_SIZE - 1);
    const bool streams =
        keys == USUAL_KEYS && device->local_bytes >= 48 << 10 &&
        job->b->nnz * (sizeof(uint32_t) + spgemm_real_bytes(job->f64)) > device->cache_bytes / 2;
    const uint32_t subgroups = !device->native_subgroups ? 1
                               : streams                 ? streaming_subgroups(job)
                                                         : 2;
    return (kernel_choice){{SHORT_SORT, job->f64, (uint8_t)subgroups,
                            .resident = (uint8_t)(keys == USUAL_KEYS ? 24 : 448 / keys),
                            (uint8_t)keys, (uint8_t)smaller(job->place_bits, place_bits)}};
}

static uint32_t keys_to_hold(const hx_device_info *device, const uint64_t products)
{
    return products <= (uint64_t)usual_keys(device) * HX_SUBGROUP_SIZE ? usual_keys(device)
                                                                       : MOST_KEYS;
}

// Two or three mean rows then nearly fill a chunk. Rows of even sizes need less room to spare.
static uint32_t keys_to_fill(const double products, const uint64_t largest)
{
    const bool even = (double)largest <= 1.7 * products;
    return products <= (even ? 280 : 240) ? 20
           : products <= 340              ? 24
           : products <= 420              ? 28
                                          : MOST_KEYS;
}

// For a launch that finds few rows to make.
static uint32_t rows_to_search(const auto_job *job)
{
    const uint32_t sheaves = job->c.rows / HX_SUBGROUP_SIZE;
    return HX_SUBGROUP_SIZE *
           (sheaves / (hx_device_describe(job->device)->compute_units * 4 * WAVE) + 1);
}

static void sort_all(const auto_job *job, const bool laid_out, const double products)
{
    const hx_device_info *device = hx_device_describe(job->device);
    const uint64_t *sums = job->short_sums;
    const uint32_t rows = job->c.rows;
    // Rows between long ones fill no large chunk, and few rows wait less for a small one.
    const bool fills = device->native_subgroups && products > LEAST_HASHED &&
                       sums[SUM_ROWS] > rows - rows / 8 && rows / device->compute_units > 8 * WAVE;
    const uint32_t keys =
        fills ? keys_to_fill(products, sums[SUM_LARGEST]) : keys_to_hold(device, sums[SUM_LARGEST]);
    const uint32_t most = keys * HX_SUBGROUP_SIZE;
    if (sums[SUM_LARGEST] > most) {
        launch(job, laid_out, sort_of(job, MOST_KEYS), rows_to_take(device, rows, 0, 2 * WAVE),
               HX_LANES - 1, (row_filter){~KIND_MERGES, most + 1, MOST_SHORT_PRODUCTS});
    }
    const double shares = products / keys * (double)sums[SUM_ROWS] / rows;
    launch(job, laid_out, sort_of(job, keys), rows_to_take(device, rows, shares, 2 * WAVE), 0,
           (row_filter){~KIND_MERGES, 1, most});
}

void spgemm_short_compute(const auto_job *job, const bool laid_out)
{
    const hx_device_info *device = hx_device_describe(job->device);
    const uint64_t *sums = job->short_sums;
    const double products = (double)sums[SUM_PRODUCTS] / (double)(sums[SUM_ROWS] + 1);
    const bool regular =
        4 * sums[SUM_MERGED] >= 3 * sums[SUM_ENTRIES] && sums[SUM_UNMERGED] <= sums[SUM_ROWS] / 256;
    // With few bits for places, a sort would take tiny chunks.
    if (!regular && 1U << job->place_bits >= LEAST_CHUNK) {
        sort_all(job, laid_out, products);
        return;
    }
    if (sums[SUM_UNMERGED] != 0) {
        launch(job, laid_out, sort_of(job, keys_to_hold(device, sums[SUM_LARGEST])),
               rows_to_search(job), HX_LANES - 1, (row_filter){UINT32_MAX, 1, MOST_SHORT_PRODUCTS});
    }
    // Longer rows need more of the cache, so fewer subgroups do better.
    const kernel_choice merge = {{SHORT_MERGE, job->f64, device->native_subgroups ? 4 : 1,
                                  .resident = products > 32 ? 16 : 20}};
    launch(job, laid_out, merge, 1, 0, (row_filter){0});
}
