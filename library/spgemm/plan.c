// Analyses a product: finds C's pattern, cuts it into parcels, and records each product's place.
#include "plan.h"

#include "kernels/parcel.h"

#include <harness/primitives.h>

#include <inttypes.h>

#define GROUPS_PER_UNIT 8U
// Leaves room to count a stretch past the end in 32 bits.
#define MOST_PRODUCTS 4000000000U

typedef struct planner {
    hx_device *device;
    hx_kernel *products;
    hx_kernel *terms;
    hx_kernel *cuts;
    hx_kernel *extents;
    hx_kernel *pieces;
    hx_kernel *parcels;
    const hx_scan *scan;
} planner;

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t f64)
{
    planner *state = hx_alloc(arena, 1, sizeof *state);
    *state = (planner){.device = device, .scan = hx_scan_new(arena, device)};
    hx_program *program = hx_program_load(device, "library/spgemm/kernels/plan.cl", "REAL=%s",
                                          f64 ? "double" : "float");
    state->products = hx_program_kernel(program, "analyse_products");
    state->terms = hx_program_kernel(program, "analyse_terms");
    state->cuts = hx_program_kernel(program, "analyse_cuts");
    state->extents = hx_program_kernel(program, "analyse_extents");
    state->pieces = hx_program_kernel(program, "analyse_pieces");
    state->parcels = hx_program_kernel(program, "analyse_parcels");
    return state;
}

static hx_buffer *words(const planner *state, const size_t count)
{
    return hx_buffer_scratch(state->device, count * sizeof(uint32_t));
}

// Turns counts into starts, and waits for their total.
static uint32_t add_up(const planner *state, hx_buffer *counts, const uint32_t count)
{
    uint32_t total = 0;
    hx_scan_run(state->scan, counts, counts, count);
    hx_buffer_read(counts, count * sizeof total, &total, sizeof total);
    return total;
}

// With every value 1, each entry of C is its number of products. Returns the sum of those.
static uint32_t multiply_ones(const planner *state, const bool f64, const bool square,
                              plan_draft *draft)
{
    hx_device *device = state->device;
    device_csr a = draft->a;
    device_csr b = draft->b;
    const uint32_t one_count = a.nnz > b.nnz ? a.nnz : b.nnz;
    a.values = b.values = hx_buffer_scratch(device, one_count * spgemm_real_bytes(f64));
    const size_t groups = (size_t)hx_device_describe(device)->compute_units * GROUPS_PER_UNIT;
    uint64_t *sums = hx_alloc(call_arena(device), groups, sizeof *sums);
    hx_buffer *group_products = hx_buffer_scratch(device, groups * sizeof *sums);
    HX_LAUNCH(state->products, hx_shape_groups(groups, PARCEL_GROUP), hx_arg_u32(a.nnz),
              hx_arg_buffer(a.columns), hx_arg_buffer(b.starts), hx_arg_u32(one_count),
              hx_arg_buffer(a.values), hx_arg_buffer(group_products));
    hx_buffer_read(group_products, 0, sums, groups * sizeof *sums);
    uint64_t products = 0;
    for (size_t group = 0; group < groups; group++) {
        products += sums[group];
    }
    if (products > MOST_PRODUCTS) {
        hx_skip("%" PRIu64 " products are over a plan's limit of %u", products, MOST_PRODUCTS);
    }
    draft->c = spgemm_csr(device, f64, &a, square ? &a : &b);
    hx_buffer_release(a.values);
    return (uint32_t)products;
}

static void cut_parcels(const planner *state, const uint32_t products, plan_draft *draft)
{
    const device_csr *c = &draft->c;
    draft->firsts = words(state, (size_t)c->nnz + 1);
    HX_LAUNCH(state->terms, hx_shape_cover(c->nnz, PARCEL_GROUP), hx_arg_u32(c->nnz),
              hx_arg_buffer(c->values), hx_arg_buffer(draft->firsts));
    hx_scan_run(state->scan, draft->firsts, draft->firsts, c->nnz);

    const uint32_t stretches = (products - 1) / STRETCH_PRODUCTS + 1;
    const size_t most_cuts = (size_t)stretches * STRETCH_CUTS;
    hx_buffer *cuts = words(state, most_cuts);
    hx_buffer *counts = words(state, (size_t)stretches + 1);
    HX_LAUNCH(state->cuts, hx_shape_cover(stretches, PARCEL_GROUP), hx_arg_u32(stretches),
              hx_arg_u32(c->nnz), hx_arg_buffer(draft->firsts), hx_arg_buffer(cuts),
              hx_arg_buffer(counts));
    draft->parcels = add_up(state, counts, stretches);
    draft->extents = hx_buffer_scratch(state->device, draft->parcels * sizeof(parcel_extent));
    HX_LAUNCH(state->extents, hx_shape_cover(most_cuts, PARCEL_GROUP), hx_arg_u32(stretches),
              hx_arg_buffer(counts), hx_arg_buffer(cuts), hx_arg_u32(c->rows),
              hx_arg_buffer(c->starts), hx_arg_buffer(draft->extents));
}

// PATTERN_PARAMETERS in plan.cl.
#define PATTERNS(draft)                                                                            \
    hx_arg_buffer((draft)->extents), hx_arg_buffer((draft)->a.starts),                             \
        hx_arg_buffer((draft)->a.columns), hx_arg_buffer((draft)->b.starts),                       \
        hx_arg_buffer((draft)->b.columns), hx_arg_buffer((draft)->c.columns)

plan_draft spgemm_plan_draft(hx_device *device, const bool f64, const device_csr *a,
                             hx_buffer *a_places, const device_csr *b)
{
    const planner *state = call_state(device, set_up, f64);
    plan_draft draft = {.a = *a, .b = *b, .a_places = a_places};
    const uint32_t products = multiply_ones(state, f64, a == b, &draft);
    if (products == 0) {
        return draft;
    }
    cut_parcels(state, products, &draft);
    draft.piece_starts = words(state, (size_t)draft.parcels + 1);
    hx_buffer_fill(draft.piece_starts, 0, 0, draft.parcels * sizeof(uint32_t));
    HX_LAUNCH(state->pieces,
              hx_shape_cover((uint64_t)draft.parcels * HX_SUBGROUP_SIZE, PARCEL_GROUP),
              PATTERNS(&draft), hx_arg_u32(draft.parcels), hx_arg_buffer(draft.piece_starts));
    const size_t pieces = add_up(state, draft.piece_starts, draft.parcels);
    draft.bytes = ((size_t)draft.parcels * PARCEL_QUADS + (pieces + 1) / 2) * QUAD_BYTES;
    return draft;
}

void spgemm_plan_write(hx_device *device, const bool f64, const plan_draft *draft, hx_buffer *plan,
                       const size_t offset)
{
    const planner *state = call_state(device, set_up, f64);
    HX_LAUNCH(state->parcels, hx_shape_groups(draft->parcels, PARCEL_GROUP), PATTERNS(draft),
              hx_arg_buffer(draft->c.starts), hx_arg_buffer(draft->a_places),
              hx_arg_buffer(draft->firsts), hx_arg_buffer(draft->piece_starts), hx_arg_buffer(plan),
              hx_arg_u64(offset / QUAD_BYTES));
}
