// The product in CSR: count the entries of C, allocate it, and compute it.
//
// Short rows cost two launches and one round trip. Long rows are sorted into bins for each pass,
// and cost one more round trip to learn what the bins hold.
#include "pass.h"
#include "short.h"
#include "totals.h"

#include <inttypes.h>
#include <stddef.h>

// The groups that lay out C. Each adds up the sums of all before it, so there must not be many.
enum {
    MAX_STRETCHES = 2048
};

typedef struct analysers {
    hx_kernel *counts;
    hx_kernel *lists;
} analysers;

// How the kernels that go through all rows share them.
typedef struct stretches {
    uint32_t rows; // for each group
    hx_shape shape;
    hx_buffer *sums;
} stretches;

static void *fit_passes(hx_arena *arena, hx_device *device, const uint64_t f64)
{
    if (f64 && !hx_device_describe(device)->atomics64) {
        hx_skip("sums of doubles need 64-bit atomics, which the device lacks");
    }
    auto_pass *passes = hx_alloc(arena, AUTO_STAGES, sizeof *passes);
    for (auto_stage stage = AUTO_COUNT; stage < AUTO_STAGES; stage++) {
        spgemm_auto_pass_fit(&passes[stage], device, stage, f64);
    }
    return passes;
}

static void *compile_analysers(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)unused;
    hx_program *program = hx_program_load(device, "library/spgemm/kernels/analyse.cl", "%s", "");
    analysers *state = hx_alloc(arena, 1, sizeof *state);
    *state = (analysers){hx_program_kernel(program, "analyse_counts"),
                         hx_program_kernel(program, "analyse_lists")};
    return state;
}

static void *compile_tiler(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)arena, (void)unused;
    return hx_program_kernel(hx_program_load(device, "library/spgemm/kernels/tiles.cl", "%s", ""),
                             "analyse_tiles");
}

static hx_buffer *scratch(const auto_job *job, const size_t count, const size_t size)
{
    return hx_buffer_scratch(job->device, count * size);
}

static void allocate_product(auto_job *job, const uint64_t nnz)
{
    if (nnz > SPGEMM_MAX_INDEX) {
        hx_skip("the product has %" PRIu64 " entries, and the limit is %u", nnz, SPGEMM_MAX_INDEX);
    }
    job->c.nnz = (uint32_t)nnz;
    job->c.columns = scratch(job, nnz, sizeof(uint32_t));
    job->c.values = scratch(job, nnz, spgemm_real_bytes(job->f64));
}

static void want_tiles(const auto_pass *pass, const census *found, auto_job *job)
{
    const device_csr *b = job->b;
    if (job->tiles || !spgemm_auto_pass_wants_tiles(pass, found, b)) {
        return;
    }
    job->tiles = scratch(job, b->nnz, 2 * sizeof(uint32_t));
    job->tile_counts = scratch(job, b->rows, sizeof(uint32_t));
    job->b_repeats = scratch(job, b->rows, 1);
    HX_LAUNCH(call_state(job->device, compile_tiler, 0),
              hx_shape_groups((b->nnz + b->rows) / PORTION + 1, ANALYSE_GROUP), hx_arg_u32(b->rows),
              hx_arg_buffer(b->starts), hx_arg_buffer(b->columns), hx_arg_buffer(job->tiles),
              hx_arg_buffer(job->tile_counts), hx_arg_buffer(job->b_repeats));
}

static void list_rows(const analysers *kernels, const stretches *all, const auto_stage stage,
                      const auto_job *job)
{
    HX_LAUNCH(kernels->lists, all->shape, hx_arg_u32(job->c.rows), hx_arg_u32(all->rows),
              hx_arg_u32(stage), hx_arg_buffer(job->bins), hx_arg_buffer(all->sums),
              hx_arg_buffer(job->totals), hx_arg_buffer(job->list), hx_arg_buffer(job->c.starts));
}

static void multiply_with_long_rows(const auto_pass *passes, const census *counting, auto_job *job)
{
    const analysers *kernels = call_state(job->device, compile_analysers, 0);
    const uint32_t rows = job->c.rows;
    stretches all = {.rows = (rows / (MAX_STRETCHES * ANALYSE_GROUP) + 1) * ANALYSE_GROUP,
                     .sums = scratch(job, MAX_STRETCHES, sizeof(uint32_t))};
    all.shape = hx_shape_groups((rows - 1) / all.rows + 1, ANALYSE_GROUP);
    job->list = scratch(job, job->by_entry ? job->a->nnz : rows, sizeof(uint32_t));
    job->runs = scratch(job, rows, 1);
    list_rows(kernels, &all, AUTO_COUNT, job);
    want_tiles(&passes[AUTO_COUNT], counting, job);
    hx_device_join(job->device); // a caller's lane would have left lane 0 before the lists
    spgemm_auto_pass_launch(&passes[AUTO_COUNT], counting, false, job);
    hx_device_join(job->device);

    HX_LAUNCH(kernels->counts, all.shape, hx_arg_u32(rows), hx_arg_u32(all.rows),
              hx_arg_u32(job->by_entry), hx_arg_buffer(job->a->starts), hx_arg_buffer(job->kinds),
              hx_arg_buffer(job->short_counts), hx_arg_buffer(passes[AUTO_COMPUTE].rules),
              hx_arg_buffer(job->summaries), hx_arg_buffer(job->runs), hx_arg_buffer(job->c.starts),
              hx_arg_buffer(job->bins), hx_arg_buffer(all.sums), hx_arg_buffer(job->totals));
    list_rows(kernels, &all, AUTO_COMPUTE, job);
    pass_totals totals;
    spgemm_totals_read(job->device, &totals, offsetof(pass_totals, bundles));
    allocate_product(job, (uint64_t)totals.nnz_high << 32 | totals.nnz_low);
    const census *computing = &totals.passes[AUTO_COMPUTE];
    want_tiles(&passes[AUTO_COMPUTE], computing, job);
    const bool short_rows = job->short_sums[SUM_ENTRIES] != 0;
    spgemm_auto_pass_launch(&passes[AUTO_COMPUTE], computing, short_rows, job);
    if (short_rows) {
        spgemm_short_compute(job, true);
    }
    hx_device_join(job->device);
}

static void multiply(const auto_pass *passes, auto_job *job)
{
    const device_csr *a = job->a;
    job->by_entry = a->nnz < a->rows;
    job->totals = spgemm_totals_take(job->device);
    job->kinds = scratch(job, a->rows, sizeof(uint16_t));
    job->bins = scratch(job, a->rows, 1);
    job->summaries = scratch(job, job->by_entry ? a->nnz : a->rows, sizeof(row_summary));
    const census counting = spgemm_short_count(job, passes[AUTO_COUNT].rules);
    if (spgemm_auto_census_rows(&counting) != 0) {
        multiply_with_long_rows(passes, &counting, job);
    } else {
        allocate_product(job, job->short_sums[SUM_ENTRIES]);
        spgemm_short_compute(job, false);
    }
    hx_buffer *const used[] = {job->kinds, job->span_sums,  job->short_counts, job->summaries,
                               job->bins,  job->runs,       job->list,         job->b_repeats,
                               job->tiles, job->tile_counts};
    for (size_t i = 0; i < HX_COUNT(used); i++) {
        if (used[i]) {
            hx_buffer_release(used[i]);
        }
    }
}

device_csr spgemm_csr(hx_device *device, const bool f64, const device_csr *a, const device_csr *b)
{
    const auto_pass *passes = call_state(device, fit_passes, f64);
    auto_job job = {device,
                    f64,
                    a,
                    b,
                    .c = {.rows = a->rows, .cols = b->cols},
                    .most_local_bytes = passes->local_bytes};
    job.c.starts = scratch(&job, (size_t)a->rows + 1, sizeof(uint32_t));
    if (a->nnz == 0 || b->nnz == 0) {
        hx_buffer_clear(job.c.starts);
        allocate_product(&job, 0);
    } else {
        multiply(passes, &job);
    }
    return job.c;
}
