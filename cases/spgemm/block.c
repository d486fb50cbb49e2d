// Checks and times the block product twice: from BSR to BSR, and from CSR to CSR.
#include "block.h"

#include "measure.h"
#include "variants.h"

typedef struct block_run {
    hx_device *device;
    bsr_format format;
    const bsr_converter *converter;
    device_factors scalar;
    const device_bsr *a;
    const device_bsr *b;
    device_csr blocks;  // the latest product in BSR
    device_csr product; // and in CSR
    spgemm_checker checker;
} block_run;

static hx_buffer *lasting_copy(hx_device *device, const char *name, hx_buffer *scratch)
{
    if (scratch == NULL) {
        return NULL;
    }
    hx_buffer *copy =
        hx_buffer_input(device, name, hx_buffer_fetch(scratch), hx_buffer_bytes(scratch));
    hx_buffer_release(scratch);
    return copy;
}

// Converts a factor into buffers that outlast a run.
static const device_bsr *convert_factor(hx_arena *arena, const block_run *run,
                                        const device_csr *matrix)
{
    device_bsr *bsr = hx_alloc(arena, 1, sizeof *bsr);
    *bsr = spgemm_bsr_from_csr(run->converter, matrix);
    bsr->blocks.starts = lasting_copy(run->device, "the blocks' starts", bsr->blocks.starts);
    bsr->blocks.columns = lasting_copy(run->device, "the blocks' columns", bsr->blocks.columns);
    bsr->blocks.values = lasting_copy(run->device, "the blocks' values", bsr->blocks.values);
    bsr->masks = lasting_copy(run->device, "the blocks' masks", bsr->masks);
    return bsr;
}

static void multiply_blocks(void *state)
{
    block_run *run = state;
    run->blocks = spgemm_blocks_by_library(run->device, run->format.f64, run->format.size,
                                           &run->a->blocks, &run->b->blocks);
}

static device_csr convert_and_multiply(void *state, const device_csr *left, const device_csr *right)
{
    const block_run *run = state;
    const device_bsr a = spgemm_bsr_from_csr(run->converter, left);
    const device_bsr own = right == left ? a : spgemm_bsr_from_csr(run->converter, right);
    const device_bsr *b = right == left ? &a : &own;
    const device_csr c = spgemm_blocks_by_library(run->device, run->format.f64, run->format.size,
                                                  &a.blocks, &b->blocks);
    return spgemm_bsr_product_to_csr(run->converter, &c, &a, b);
}

static void multiply_scalars(void *state)
{
    block_run *run = state;
    run->product = convert_and_multiply(run, run->scalar.a, run->scalar.b);
}

static void check_scalars(void *state)
{
    block_run *run = state;
    spgemm_check_device(&run->checker, &run->product);
}

static void check_blocks(void *state)
{
    block_run *run = state;
    run->product = spgemm_bsr_product_to_csr(run->converter, &run->blocks, run->a, run->b);
    check_scalars(run);
}

static size_t bsr_bytes(const device_csr *blocks, bsr_format format)
{
    return ((size_t)blocks->rows + 1 + blocks->nnz) * sizeof(uint32_t) +
           blocks->nnz * bsr_block_bytes(format);
}

static void measure_blocks(hx_trial *trial, const spgemm_problem *problem, block_run *run)
{
    const hx_work work = {
        .state = run,
        .run = multiply_blocks,
        .check = check_blocks,
        .items = (double)problem->reference.products,
        .host_clock = true,
    };
    const double seconds = spgemm_measure(trial, &work);
    spgemm_save_device(trial, problem, &run->product);

    // The check's conversion took scratch too, so memory is that of a run without one.
    hx_trial_repeat(trial, &work);
    const size_t b_bytes = run->b == run->a ? 0 : bsr_bytes(&run->b->blocks, run->format);
    const double floor_s =
        spgemm_report_memory(trial, problem, bsr_bytes(&run->a->blocks, run->format) + b_bytes,
                             bsr_bytes(&run->blocks, run->format));
    hx_trial_metric(trial, "bandwidth_share", floor_s / seconds);
    spgemm_report_phases(trial, &work, seconds);
}

void spgemm_run_block(hx_trial *trial, const void *prepared)
{
    const spgemm_problem *problem = prepared;
    hx_arena *arena = hx_trial_arena(trial);
    spgemm_report_problem(trial, problem);
    if (problem->form != HK_SPGEMM_AB) {
        hx_skip("it transposes no blocks, which op=ata and op=rap need");
    }
    const block_choice choice = spgemm_block_detect(arena, problem->a, problem->b);
    if (choice.size == 0) {
        hx_skip("%s", choice.reason);
    }
    hx_trial_metric(trial, "block_size", choice.size);

    block_run run = {
        .device = hx_trial_device(trial),
        .format = {.size = choice.size, .f64 = problem->f64},
        .scalar = spgemm_upload(trial, problem),
        .checker = {.arena = arena, .problem = problem},
    };
    run.converter = spgemm_bsr_converter(trial, run.format);
    run.a = convert_factor(arena, &run, run.scalar.a);
    run.b = run.scalar.b == run.scalar.a ? run.a : convert_factor(arena, &run, run.scalar.b);
    if (run.a->masks != NULL || run.b->masks != NULL) {
        hx_trial_note(trial, "some blocks are padded with zeros");
    }

    measure_blocks(trial, problem, &run);
    const hx_work with_conversions = {
        .state = &run,
        .run = multiply_scalars,
        .check = check_scalars,
        .items = (double)problem->reference.products,
        .host_clock = true,
    };
    hx_trial_metric(trial, "csr_to_csr_s", hx_trial_time(trial, &with_conversions));
    spgemm_report_checks(trial, &run.checker);
    spgemm_check_other_values(trial, problem, run.scalar,
                              &(spgemm_method){.multiply = convert_and_multiply}, &run);
}
