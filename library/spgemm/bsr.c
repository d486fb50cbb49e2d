// The product of two BSR matrices: first the pattern of its blocks, then their values.
#include "product.h"

enum {
    BATCH = HX_SUBGROUP_SIZE, // blocks of A whose rows of B are looked up together
    MAX_GROUP_SIZE = 128,
    SMALL_LOCAL_BYTES = 48 << 10,
    RESERVED_LOCAL_BYTES = 1 << 10,
};

typedef struct bsr_multiplier {
    hx_device *device;
    uint32_t order;
    size_t block_bytes;
    hx_kernel *compute;
    size_t slot_bytes; // local memory for one block of C
    uint32_t max_capacity;
} bsr_multiplier;

// The columns of a block that one work item computes.
static uint32_t strip_for(uint32_t order)
{
    return order == 3 ? 3 : 2 - order % 2;
}

static void *set_up(hx_arena *arena, hx_device *device, uint64_t variant)
{
    const uint32_t order = (uint32_t)variant / 2;
    const bool f64 = variant % 2;
    hx_program *program = hx_program_load(device, "library/spgemm/kernels/blocks.cl",
                                          "REAL=%s BLOCK=%u STRIP=%u BATCH=%d",
                                          f64 ? "double" : "float", order, strip_for(order), BATCH);
    const size_t offered = hx_device_describe(device)->local_bytes;
    const size_t local_bytes = offered < SMALL_LOCAL_BYTES ? offered : SMALL_LOCAL_BYTES;
    const size_t block_bytes = (f64 ? sizeof(double) : sizeof(float)) * order * order;
    const size_t slot_bytes = block_bytes + sizeof(uint32_t);
    bsr_multiplier *multiplier = hx_alloc(arena, 1, sizeof *multiplier);
    *multiplier = (bsr_multiplier){
        .device = device,
        .order = order,
        .block_bytes = block_bytes,
        .compute = hx_program_kernel(program, "compute_blocks"),
        .slot_bytes = slot_bytes,
        .max_capacity = (uint32_t)((local_bytes - RESERVED_LOCAL_BYTES) / slot_bytes),
    };
    return multiplier;
}

static uint64_t mean_row(const device_csr *matrix)
{
    return matrix->rows == 0 ? 0 : ((uint64_t)matrix->nnz + matrix->rows - 1) / matrix->rows;
}

// Enough work items for a typical row of B. A CPU device compiles anew for each size, so has one.
static uint32_t group_size_for(const bsr_multiplier *multiplier, const device_csr *b)
{
    if (!hx_device_describe(multiplier->device)->gpu) {
        return 2 * HX_SUBGROUP_SIZE;
    }
    const uint32_t strips = multiplier->order / strip_for(multiplier->order);
    const uint64_t subgroups = mean_row(b) * strips / HX_SUBGROUP_SIZE + 1;
    return subgroups < MAX_GROUP_SIZE / HX_SUBGROUP_SIZE ? (uint32_t)subgroups * HX_SUBGROUP_SIZE
                                                         : MAX_GROUP_SIZE;
}

// A little over the mean row: a longer row takes several windows, but a larger window leaves room
// for fewer groups.
static uint32_t capacity_for(const bsr_multiplier *multiplier, const device_csr *c)
{
    const uint64_t wanted = mean_row(c) + mean_row(c) / 4 + 4;
    return wanted < multiplier->max_capacity ? (uint32_t)wanted : multiplier->max_capacity;
}

device_csr spgemm_bsr(hx_device *device, bool f64, uint32_t order, const device_csr *a,
                      const device_csr *b)
{
    const bsr_multiplier *multiplier = call_state(device, set_up, 2ULL * order + f64);
    // Read as scalar matrices, the factors have the right pattern and meaningless values.
    device_csr c = spgemm_csr(device, f64, a, b);
    hx_buffer_release(c.values);
    c.values = hx_buffer_scratch(device, c.nnz * multiplier->block_bytes);

    const uint32_t capacity = capacity_for(multiplier, &c);
    const uint64_t later_windows = (c.nnz + capacity - 1) / capacity;
    HX_LAUNCH(multiplier->compute,
              hx_shape_groups(later_windows + c.rows, group_size_for(multiplier, b)),
              hx_arg_buffer(c.values), hx_arg_buffer(c.starts), hx_arg_buffer(c.columns),
              hx_arg_u32(c.rows), hx_arg_u32(capacity), hx_arg_buffer(a->starts),
              hx_arg_buffer(a->columns), hx_arg_buffer(a->values), hx_arg_buffer(b->starts),
              hx_arg_buffer(b->columns), hx_arg_buffer(b->values),
              hx_arg_local(capacity * multiplier->slot_bytes));
    return c;
}
