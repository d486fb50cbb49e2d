// A user's kernels as one more method: they count each row and fill it, and we scan in between.
#include "measure.h"

#include <harness/primitives.h>

#include <inttypes.h>
#include <stdlib.h>

typedef struct user_method {
    hx_device *device;
    hx_user *user;
    hx_scan *scan;
    const spgemm_problem *problem;
    bool
        other_factors; // than the problem's: their product is within a row and a column of its size
} user_method;

// A wrong total must not size C: too large a one would pass for a lack of memory.
static void check_total(const user_method *self, const device_csr *c)
{
    const host_csr *expected = &self->problem->reference.c;
    if (c->nnz == expected->nnz) {
        return;
    }
    if (self->other_factors) {
        if (llabs((long long)c->nnz - expected->nnz) > (long long)c->rows + c->cols) {
            hx_fail("the counts add up to %" PRIu32 ", far from %" PRIu32, c->nnz, expected->nnz);
        }
        return;
    }
    const uint32_t *starts = hx_buffer_fetch(c->starts);
    uint32_t row = 0;
    while (starts[row + 1] == expected->starts[row + 1]) {
        row++;
    }
    const uint32_t count = starts[row + 1] - starts[row];
    hx_fail("counts[%" PRIu32 "]: expected %" PRIu32 ", actual %" PRIu32 "%s", row,
            expected->starts[row + 1] - starts[row], count,
            count == HX_POISON ? " (never written)" : "");
}

static void count_rows(const user_method *self, const device_csr *a, const device_csr *b,
                       const device_csr *c)
{
    HX_USER_LAUNCH(self->user, "spgemm_count", hx_arg_buffer(a->starts), hx_arg_buffer(a->columns),
                   hx_arg_buffer(b->starts), hx_arg_buffer(b->columns), hx_arg_buffer(c->starts),
                   hx_arg_u32(c->rows), hx_arg_u32(c->cols), hx_arg_u32(a->nnz));
}

static void scan_counts(const user_method *self, device_csr *c)
{
    hx_scan_run(self->scan, c->starts, c->starts, c->rows);
    hx_buffer_read(c->starts, c->rows * sizeof c->nnz, &c->nnz, sizeof c->nnz);
    check_total(self, c);
}

static void fill_rows(const user_method *self, const device_csr *a, const device_csr *b,
                      const device_csr *c)
{
    HX_USER_LAUNCH(self->user, "spgemm_fill", hx_arg_buffer(a->starts), hx_arg_buffer(a->columns),
                   hx_arg_buffer(a->values), hx_arg_buffer(b->starts), hx_arg_buffer(b->columns),
                   hx_arg_buffer(b->values), hx_arg_buffer(c->starts), hx_arg_buffer(c->columns),
                   hx_arg_buffer(c->values), hx_arg_u32(c->rows), hx_arg_u32(c->cols),
                   hx_arg_u32(a->nnz), hx_arg_u32(c->nnz));
}

static device_csr multiply(void *state, const device_csr *a, const device_csr *b)
{
    const user_method *self = state;
    device_csr c = {.rows = a->rows, .cols = b->cols};
    c.starts = hx_buffer_scratch(self->device, ((size_t)c.rows + 1) * sizeof(uint32_t));
    count_rows(self, a, b, &c);
    scan_counts(self, &c);
    c.columns = hx_buffer_scratch(self->device, c.nnz * sizeof(uint32_t));
    c.values = hx_buffer_scratch(self->device, c.nnz * spgemm_value_bytes(self->problem->f64));
    fill_rows(self, a, b, &c);
    return c;
}

static void run(hx_trial *trial, const void *prepared)
{
    static const spgemm_method method = {.multiply = multiply};
    const spgemm_problem *problem = prepared;
    const device_factors factors = spgemm_upload_for_user(trial, problem, "kernel");
    user_method self = {.device = hx_trial_device(trial), .problem = problem};
    self.user = hx_user_load(trial, "VALUE=%s", problem->f64 ? "double" : "float");
    self.scan = hx_scan_new(hx_trial_arena(trial), self.device);
    spgemm_measure_method(trial, problem, factors, &method, &self);
    self.other_factors = true;
    spgemm_check_other_values(trial, problem, factors, &method, &self);
}

static const hx_entry entries[] = {
    {.name = "spgemm_count",
     .summary = "Writes the number of entries in each row of C = A * B, which has `rows` rows and "
                "`cols` columns. Matrices are CSR, with each row's columns ascending. Entries that "
                "cancel count.",
     .parameters = "global const uint *a_starts, global const uint *a_columns, "
                   "global const uint *b_starts, global const uint *b_columns, "
                   "global uint *counts, uint rows, uint cols, uint nnz_a",
     .items = "rows"},
    {.name = "spgemm_fill",
     .summary = "Writes C's columns and values. The harness has scanned the counts into c_starts, "
                "inside the timed region.",
     .parameters = "global const uint *a_starts, global const uint *a_columns, "
                   "global const VALUE *a_values, global const uint *b_starts, "
                   "global const uint *b_columns, global const VALUE *b_values, "
                   "global const uint *c_starts, global uint *c_columns, global VALUE *c_values, "
                   "uint rows, uint cols, uint nnz_a, uint nnz_c",
     .items = "rows"},
    {0},
};

static const hx_macro macros[] = {{"VALUE", "float or double, by `type`"}, {0}};

extern const hx_case spgemm_case;

const hx_contract spgemm_contract = {&spgemm_case, entries, macros, "auto", run};
