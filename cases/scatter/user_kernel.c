// A user's kernel as one more way to sum.
#include "measure.h"

static const char *const defines[] = {
    [SCATTER_F32] = "VALUE=float GLOBAL_ADD=global_add_f32 LOCAL_ADD=local_add_f32",
    [SCATTER_F64] = "VALUE=double GLOBAL_ADD=global_add_f64 LOCAL_ADD=local_add_f64",
    [SCATTER_U32] = "VALUE=uint GLOBAL_ADD=atomic_add LOCAL_ADD=atomic_add",
    [SCATTER_F16] =
        "VALUE=ushort GLOBAL_ADD=global_add_f16 TO_FLOAT=f16_to_float FROM_FLOAT=f16_from_float",
    [SCATTER_BF16] =
        "VALUE=ushort GLOBAL_ADD=global_add_bf16 TO_FLOAT=bf16_to_float FROM_FLOAT=bf16_from_float",
};

static const void *set_up(hx_trial *trial, const scatter_problem *problem)
{
    hx_user **user = hx_alloc(hx_trial_arena(trial), 1, sizeof(hx_user *));
    *user = hx_user_load(trial, "%s ROW_WIDTH=%u", defines[problem->type->kind], problem->width);
    return (const void *)user;
}

static void add(const void *tool, const scatter_items *items)
{
    HX_USER_LAUNCH(*(hx_user *const *)tool, "scatter", hx_arg_buffer(items->keys),
                   hx_arg_buffer(items->values), hx_arg_buffer(items->sums),
                   hx_arg_u32(items->count), hx_arg_u32(items->bins));
}

static void run(hx_trial *trial, const void *prepared)
{
    static const scatter_method method = {
        .add = add, .set_up = set_up, .needs_values = true, .collapses = true};
    scatter_measure_method(trial, prepared, &method);
}

static const hx_entry entries[] = {
    {.name = "scatter",
     .summary =
         "Adds values[i] to sums[keys[i]] for each i below n. The keys are below bins, and "
         "the sums start as zeros. A kernel that supports padding skips a key of 0xffffffff.",
     .parameters = "global const uint *keys, global const VALUE *values, global VALUE *sums, "
                   "uint n, uint bins",
     .items = "n"},
    {0},
};

static const hx_macro macros[] = {
    {"VALUE", "float, double or uint, by `type`; for f16 and bf16, their bits as a ushort"},
    {"ROW_WIDTH", "`width`: an item has so many values in a row, and a bin so many sums"},
    {"GLOBAL_ADD", "in OpenCL C, GLOBAL_ADD(pointer, value) is the device's atomic add of a VALUE"},
    {"LOCAL_ADD", "the same in local memory, but not for f16 and bf16"},
    {"TO_FLOAT", "for f16 and bf16; it and GLOBAL_ADD need #include \"backends/kernels/half.cl\""},
    {"FROM_FLOAT", "its inverse, which rounds"},
    {0},
};

extern const hx_case scatter_case;

const hx_contract scatter_contract = {&scatter_case, entries, macros, "auto", run};
