// The plain kernels, the library's methods, and CUB.
#include "variants.h"

#include "shared/module_code.h"

#include "baselines/cub.h"

#include <harness/library.h>

hx_kernel *scatter_direct_kernel(hx_trial *trial, const scatter_type *type, const char *name)
{
    hx_device *device = hx_trial_device(trial);
    const hx_device_info *info = hx_device_describe(device);
    if (type->kind == SCATTER_F64 && !(info->fp64 && info->atomics64)) {
        hx_skip("the device has no %s", info->fp64 ? "64-bit atomics" : "double precision");
    }
    return hx_program_kernel(
        hx_program_load(device, "cases/scatter/kernels/direct.cl", "%s", type->define), name);
}

static const void *set_up_direct(hx_trial *trial, const scatter_problem *problem)
{
    const scatter_method *method = hx_trial_variant(trial)->config;
    hx_kernel **kernel = hx_alloc(hx_trial_arena(trial), 1, sizeof(hx_kernel *));
    *kernel = scatter_direct_kernel(trial, problem->type, method->kernel);
    const hx_native_adds has = hx_device_describe(hx_trial_device(trial))->native_adds;
    const bool native[] = {[SCATTER_F32] = has.f32,
                           [SCATTER_F64] = has.f64,
                           [SCATTER_U32] = true,
                           [SCATTER_F16] = has.f16,
                           [SCATTER_BF16] = has.bf16};
    if (method == &scatter_atomic && !native[problem->type->kind]) {
        hx_trial_note(trial, "a compare-and-swap loop: the device has no atomic add of %s",
                      problem->type->name);
    }
    return (const void *)kernel;
}

static void add_direct(const void *tool, const scatter_items *items)
{
    HX_LAUNCH(*(hx_kernel *const *)tool,
              hx_shape_cover((uint64_t)items->count * items->width, SCATTER_GROUP_SIZE),
              hx_arg_buffer(items->keys), hx_arg_buffer(items->values), hx_arg_u32(items->count),
              hx_arg_u32(items->width), hx_arg_buffer(items->sums));
}

static void add_by_library(const void *tool, const scatter_items *items)
{
    static const hk_type types[] = {[SCATTER_F32] = HK_F32,
                                    [SCATTER_F64] = HK_F64,
                                    [SCATTER_U32] = HK_U32,
                                    [SCATTER_F16] = HK_F16,
                                    [SCATTER_BF16] = HK_BF16};
    const scatter_method *method = tool;
    const hk_scatter given = {
        .type = types[items->type->kind],
        .count = items->count,
        .width = items->width,
        .bins = items->bins,
        .keys = hx_memory(items->keys),
        .values = hx_memory(items->values),
        .sums = hx_memory(items->sums),
        .keys_alone = !items->values,
        .unpadded = !items->padded,
    };
    HX_CALL(items->device, hk_scatter_add, method->method, &given);
}

static const void *set_up_cub(hx_trial *trial, const scatter_problem *problem)
{
    (void)problem;
    const scatter_cub_module *cub = hx_module_symbol("scatter-cub", "scatter_cub_baseline");
    hx_trial_library(trial, "cub", "%d.%d.%d", cub->version / 100000, cub->version / 100 % 1000,
                     cub->version % 100);
    module_code_record(trial, "scatter-cub", "cub");
    return cub;
}

static void add_cub(const void *tool, const scatter_items *items)
{
    const scatter_cub_module *cub = tool;
    const char *error = cub->add(items);
    if (error) {
        hx_fail("CUB: %s", error);
    }
}

#define DIRECT(name) .add = add_direct, .set_up = set_up_direct, .kernel = (name)
#define LIBRARY(name) .add = add_by_library, .method = (name), .widens = true

const scatter_method scatter_racy = {DIRECT("scatter_racy"), .racy = true};
const scatter_method scatter_atomic = {DIRECT("scatter_atomic")};
const scatter_method scatter_cas = {DIRECT("scatter_cas"), .collapses = true};
const scatter_method scatter_subgroup = {LIBRARY(HK_SCATTER_SUBGROUP), .scalars_only = true};
const scatter_method scatter_private = {LIBRARY(HK_SCATTER_PRIVATE), .scalars_only = true};
const scatter_method scatter_cached = {LIBRARY(HK_SCATTER_CACHED), .scalars_only = true};
const scatter_method scatter_partition = {LIBRARY(HK_SCATTER_PARTITION), .scalars_only = true};
const scatter_method scatter_sort = {LIBRARY(HK_SCATTER_SORT), .reproducible = true};
const scatter_method scatter_fixed = {LIBRARY(HK_SCATTER_REPRODUCIBLE), .chooses = true,
                                      .fixed = true, .reproducible = true};
const scatter_method scatter_auto = {LIBRARY(HK_SCATTER_FASTEST), .chooses = true};
const scatter_method scatter_cub = {.add = add_cub, .set_up = set_up_cub, .widens = true};
