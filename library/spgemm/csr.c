// The product in CSR: analyse the rows, count the entries of C, allocate it, and compute it.
//
// Each pass sorts the rows into bins, and costs one round trip to learn what the bins hold.
#include "pass.h"

#include <inttypes.h>

// The groups that lay out C. Each adds up the sums of all before it, so there must not be many.
enum {
    MAX_SPANS = 2048
};

typedef struct auto_state {
    hx_device *device;
    hx_kernel *analyse_outline;
    hx_kernel *analyse_rows;
    hx_kernel *analyse_tiles;
    hx_kernel *analyse_counts;
    hx_kernel *analyse_lists;
    auto_pass passes[AUTO_STAGES];
} auto_state;

// What analyse_outline finds in one matrix.
typedef struct outline {
    uint32_t portions;
    hx_buffer *first_rows;
    hx_buffer *repeats;
} outline;

typedef struct analysis {
    outline b;
    uint32_t span; // rows of C for each group
    hx_shape spans;
    hx_buffer *span_sums;
    hx_buffer *bins;   // a byte for each row
    hx_buffer *totals; // a census for each pass
} analysis;

static void *set_up(hx_arena *arena, hx_device *device, uint64_t f64)
{
    auto_state *state = hx_alloc(arena, 1, sizeof *state);
    state->device = device;
    if (f64 && !hx_device_describe(state->device)->atomics64) {
        hx_skip("sums of doubles need 64-bit atomics, which the device lacks");
    }
    hx_program *program =
        hx_program_load(state->device, "library/spgemm/kernels/analyse.cl", "%s", "");
    state->analyse_outline = hx_program_kernel(program, "analyse_outline");
    state->analyse_rows = hx_program_kernel(program, "analyse_rows");
    state->analyse_tiles = hx_program_kernel(program, "analyse_tiles");
    state->analyse_counts = hx_program_kernel(program, "analyse_counts");
    state->analyse_lists = hx_program_kernel(program, "analyse_lists");
    for (auto_stage stage = AUTO_COUNT; stage < AUTO_STAGES; stage++) {
        spgemm_auto_pass_compile(&state->passes[stage], state->device, stage, f64);
    }
    return state;
}

static hx_buffer *scratch(const auto_state *state, size_t count, size_t size)
{
    return hx_buffer_scratch(state->device, count * size);
}

// The words of columns in a unit of a row's extent, as a power of two: units have 16 bits.
static uint32_t unit_bits(const device_csr *matrix)
{
    uint32_t bits = 0;
    while ((matrix->cols - 1) / 32 >> bits > UINT16_MAX) {
        bits++;
    }
    return bits;
}

// Also fills `extents` and clears `totals`, unless they are NULL.
static outline find_outline(const auto_state *state, const device_csr *matrix, hx_buffer *extents,
                            hx_buffer *totals)
{
    // About four entries for each work item, up to a subgroup for each row.
    uint32_t lane_bits = 0;
    while (1U << lane_bits < HX_SUBGROUP_SIZE && matrix->nnz / matrix->rows >= 8U << lane_bits) {
        lane_bits++;
    }
    outline found = {.portions = (matrix->nnz + matrix->rows) / PORTION + 1};
    found.first_rows = scratch(state, found.portions + 1, sizeof(uint32_t));
    found.repeats = scratch(state, matrix->rows, 1);
    HX_LAUNCH(state->analyse_outline,
              hx_shape_cover((uint64_t)matrix->rows << lane_bits, ANALYSE_GROUP),
              hx_arg_u32(matrix->rows), hx_arg_u32(lane_bits), hx_arg_u32(found.portions),
              hx_arg_buffer(matrix->starts), hx_arg_buffer(matrix->columns),
              hx_arg_buffer(found.repeats), hx_arg_buffer(found.first_rows),
              hx_arg_u32(unit_bits(matrix)), hx_arg_buffer(extents), hx_arg_buffer(totals));
    return found;
}

static analysis analyse_rows(const auto_state *state, auto_job *job)
{
    const device_csr *a = job->a;
    analysis work = {.span = (a->rows / (MAX_SPANS * ANALYSE_GROUP) + 1) * ANALYSE_GROUP};
    work.spans = hx_shape_groups((a->rows - 1) / work.span + 1, ANALYSE_GROUP);
    work.span_sums = scratch(state, MAX_SPANS, sizeof(uint32_t));
    work.bins = scratch(state, a->rows, 1);
    work.totals = scratch(state, AUTO_STAGES, sizeof(census));
    hx_buffer *extents = scratch(state, job->b->rows, 2 * sizeof(uint32_t));
    work.b = find_outline(state, job->b, extents, work.totals);
    const outline of_a = a == job->b ? work.b : find_outline(state, a, NULL, NULL);

    job->b_repeats = work.b.repeats;
    job->by_entry = a->nnz < a->rows;
    const uint32_t filled_rows = job->by_entry ? a->nnz : a->rows;
    job->summaries = scratch(state, filled_rows, sizeof(row_summary));
    job->list = scratch(state, filled_rows, sizeof(uint32_t));
    job->runs = scratch(state, a->rows, 1);
    HX_LAUNCH(state->analyse_rows, hx_shape_groups(of_a.portions, ANALYSE_GROUP),
              hx_arg_u32(a->rows), hx_arg_u32(job->by_entry), hx_arg_buffer(of_a.first_rows),
              hx_arg_buffer(a->starts), hx_arg_buffer(a->columns), hx_arg_buffer(of_a.repeats),
              hx_arg_u32(unit_bits(job->b)), hx_arg_buffer(extents),
              hx_arg_buffer(state->passes[AUTO_COUNT].rules), hx_arg_buffer(job->summaries),
              hx_arg_buffer(job->runs), hx_arg_buffer(work.bins), hx_arg_buffer(job->c.starts),
              hx_arg_buffer(work.totals));
    hx_buffer_release(extents);
    return work;
}

static void analyse_counts(const auto_state *state, const analysis *work, const auto_job *job)
{
    HX_LAUNCH(state->analyse_counts, work->spans, hx_arg_u32(job->a->rows), hx_arg_u32(work->span),
              hx_arg_u32(job->by_entry), hx_arg_buffer(job->a->starts),
              hx_arg_buffer(job->summaries), hx_arg_buffer(job->runs),
              hx_arg_buffer(state->passes[AUTO_COMPUTE].rules), hx_arg_buffer(job->c.starts),
              hx_arg_buffer(work->bins), hx_arg_buffer(work->span_sums),
              hx_arg_buffer(work->totals));
}

static void make_tiles(const auto_state *state, const analysis *work, auto_job *job)
{
    const device_csr *b = job->b;
    job->tiles = scratch(state, b->nnz, 2 * sizeof(uint32_t));
    job->tile_counts = scratch(state, b->rows, sizeof(uint32_t));
    HX_LAUNCH(state->analyse_tiles, hx_shape_groups(work->b.portions, ANALYSE_GROUP),
              hx_arg_buffer(work->b.first_rows), hx_arg_buffer(b->starts),
              hx_arg_buffer(b->columns), hx_arg_buffer(job->tiles),
              hx_arg_buffer(job->tile_counts));
}

static void allocate_product(const auto_state *state, const census *found, device_csr *c)
{
    const uint64_t nnz = (uint64_t)found->nnz_high << 32 | found->nnz_low;
    if (nnz > SPGEMM_MAX_INDEX) {
        hx_skip("the product has %" PRIu64 " entries, and the limit is %u", nnz, SPGEMM_MAX_INDEX);
    }
    c->nnz = (uint32_t)nnz;
    c->columns = scratch(state, c->nnz, sizeof(uint32_t));
    c->values = scratch(state, c->nnz, state->passes[AUTO_COMPUTE].real_bytes);
}

static void run_pass(const auto_state *state, auto_stage stage, const analysis *work, auto_job *job)
{
    HX_LAUNCH(state->analyse_lists, work->spans, hx_arg_u32(job->a->rows), hx_arg_u32(work->span),
              hx_arg_u32(stage), hx_arg_buffer(work->bins), hx_arg_buffer(work->span_sums),
              hx_arg_buffer(work->totals), hx_arg_buffer(job->list), hx_arg_buffer(job->c.starts));
    census found;
    hx_buffer_read(work->totals, stage * sizeof found, &found, sizeof found);
    if (stage == AUTO_COMPUTE) {
        allocate_product(state, &found, &job->c);
    }
    const auto_pass *pass = &state->passes[stage];
    if (job->tiles == NULL && spgemm_auto_pass_needs_tiles(pass, &found)) {
        make_tiles(state, work, job);
    }
    spgemm_auto_pass_launch(pass, &found, job);
    hx_device_join(state->device);
}

device_csr spgemm_csr(hx_device *device, bool f64, const device_csr *a, const device_csr *b)
{
    const auto_state *state = call_state(device, set_up, f64);
    auto_job job = {.a = a, .b = b, .c = {.rows = a->rows, .cols = b->cols}};
    job.c.starts = scratch(state, (size_t)a->rows + 1, sizeof(uint32_t));
    if (a->nnz == 0 || b->nnz == 0) {
        hx_buffer_fill(job.c.starts, 0, 0, ((size_t)a->rows + 1) * sizeof(uint32_t));
        allocate_product(state, &(census){0}, &job.c);
        return job.c;
    }
    const analysis work = analyse_rows(state, &job);
    run_pass(state, AUTO_COUNT, &work, &job);
    analyse_counts(state, &work, &job);
    run_pass(state, AUTO_COMPUTE, &work, &job);
    return job.c;
}
