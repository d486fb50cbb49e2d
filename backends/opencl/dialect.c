// Asks the device, since compilers define the macros of extensions that their devices lack.
#include "opencl.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define WIDEST 128U // lanes in a ballot

// 0 where the driver does not know the query.
static uint64_t optional_number(cl_device_id device, const cl_device_info name)
{
    uint64_t value = 0;
    opencl.clGetDeviceInfo(device, name, sizeof value, &value, NULL);
    return value;
}

// 1 asks for barriers in place of any native subgroups.
static uint32_t wanted_width(void)
{
    const char *text = getenv("HARNESS_SUBGROUP_WIDTH");
    const unsigned long width = text ? strtoul(text, NULL, 10) : 0;
    return width > 0 && width <= WIDEST ? (uint32_t)width : HX_SUBGROUP_SIZE;
}

// The wanted width if the device has it, else 32, else its widest.
static uint32_t choose_width(cl_device_id device)
{
    size_t widths[16] = {0};
    opencl.clGetDeviceInfo(device, OPENCL_SUB_GROUP_SIZES, sizeof widths, widths, NULL);
    size_t best = 0;
    for (size_t i = 0; i < HX_COUNT(widths); i++) {
        if (widths[i] == wanted_width()) {
            return wanted_width();
        }
        if (best != HX_SUBGROUP_SIZE && widths[i] <= WIDEST &&
            (widths[i] > best || widths[i] == HX_SUBGROUP_SIZE)) {
            best = widths[i];
        }
    }
    return (uint32_t)best;
}

// Where the compiler chooses, the narrowest subgroups are those that a full group has the most of.
static uint64_t narrowest_width(cl_device_id device)
{
    const uint64_t most = optional_number(device, OPENCL_MAX_NUM_SUB_GROUPS);
    return most ? opencl_number(device, CL_DEVICE_MAX_WORK_GROUP_SIZE) / most : 0;
}

static void find_subgroups(opencl_dialect *dialect, cl_device_id device, const char *extensions)
{
    const bool modern = dialect->standard >= 2;
    dialect->khr_shuffle = modern && opencl_lists(extensions, "cl_khr_subgroup_shuffle");
    dialect->khr_ballot = modern && opencl_lists(extensions, "cl_khr_subgroup_ballot");
    if (!dialect->khr_shuffle && !opencl_lists(extensions, "cl_intel_subgroups")) {
        return;
    }
    if (opencl_lists(extensions, "cl_intel_required_subgroup_size")) {
        dialect->required_width = choose_width(device);
    }
    const uint64_t width =
        dialect->required_width ? dialect->required_width : narrowest_width(device);
    if (width > 0 && width <= WIDEST && (width & (width - 1)) == 0) {
        dialect->lanes = width < HX_SUBGROUP_SIZE ? (uint32_t)width : HX_SUBGROUP_SIZE;
    }
}

// Names are like gfx1030 or gfx90a:sramecc+:xnack-.
static void find_amd_adds(opencl_dialect *dialect, const char *name)
{
    const bool instinct = fnmatch("gfx9@(0a|[45]?)?(:*)", name, FNM_EXTMATCH) == 0;
    const bool rdna3_on = fnmatch("gfx1[12]??*", name, 0) == 0;
    dialect->f32_adds = OPENCL_LOCAL_ADD | (instinct || rdna3_on ? OPENCL_GLOBAL_ADD : 0);
    dialect->f64_adds = instinct ? OPENCL_LOCAL_ADD | OPENCL_GLOBAL_ADD : 0;
}

static void find_standard_adds(opencl_dialect *dialect, cl_device_id device, const char *extensions)
{
    if (dialect->standard < 2 || !opencl_lists(extensions, "cl_ext_float_atomics")) {
        return;
    }
    dialect->f32_adds = optional_number(device, OPENCL_SINGLE_FP_ATOMICS);
    if (opencl_lists(extensions, "cl_khr_fp64") &&
        opencl_lists(extensions, "cl_khr_int64_extended_atomics")) {
        dialect->f64_adds = optional_number(device, OPENCL_DOUBLE_FP_ATOMICS);
    }
}

opencl_dialect opencl_dialect_of(hx_arena *arena, cl_device_id device)
{
    const char *extensions = opencl_text(arena, device, CL_DEVICE_EXTENSIONS);
    const char *version = opencl_text(arena, device, CL_DEVICE_VERSION);
    opencl_dialect dialect = {.standard = 1, .lanes = 1};
    if (opencl_lists(extensions, "cl_nv_device_attribute_query")) {
        const uint64_t sm = opencl_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) * 10 +
                            opencl_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
        dialect.ptx = sm >= 70 ? (uint32_t)sm : 0; // match.any needs Volta
        dialect.lanes = dialect.ptx ? HX_SUBGROUP_SIZE : 1;
    } else if (opencl_lists(extensions, "cl_amd_device_attribute_query") &&
               strstr(opencl_text(arena, device, CL_DRIVER_VERSION), ",LC)")) {
        // AMD has neither shuffles nor float atomics as extensions.
        dialect.amdgcn = true;
        dialect.lanes = wanted_width() > 1 ? HX_SUBGROUP_SIZE : 1;
        find_amd_adds(&dialect, opencl_text(arena, device, CL_DEVICE_NAME));
    } else if (strcasestr(version, "PoCL")) {
        // Its subgroups are barriers of the whole group, and so no better than ours.
        const unsigned long major =
            strtoul(opencl_text(arena, device, CL_DRIVER_VERSION), NULL, 10);
        dialect.hides_images = major >= 7 && opencl_number(device, CL_DEVICE_IMAGE_SUPPORT);
        dialect.plain_branches = major == 5;
        if (major == 6) { // its usual way to run a group crashes in some kernels with barriers
            setenv("POCL_WORK_GROUP_METHOD", "cbs", 0);
        } else if (major >= 7) { // it would load a value again after a barrier, too late
            setenv("POCL_PREGION_VALUE_REMAT", "0", 0);
        }
    } else {
        dialect.standard = fnmatch("OpenCL [3-9].*", version, 0) == 0 ? 3
                           : fnmatch("OpenCL 2.*", version, 0) == 0   ? 2
                                                                      : 1;
        if (wanted_width() > 1) {
            find_subgroups(&dialect, device, extensions);
        }
        find_standard_adds(&dialect, device, extensions);
        dialect.llvmpipe = strstr(opencl_text(arena, device, CL_DEVICE_NAME), "llvmpipe") != NULL;
    }
    return dialect;
}

static bool declares_subgroup(const char *source)
{
    const char *end = source ? strstr(source, "// End of the prelude.") : NULL;
    return end && strstr(end, "SUBGROUP_DECLARE");
}

const char *opencl_dialect_options(hx_arena *arena, const opencl_dialect *dialect,
                                   const char *source)
{
    if (dialect->ptx) {
        return hx_format(arena, OPENCL_COMPILER_OPTIONS " -DHX_PTX -DHX_SM=%u", dialect->ptx);
    }
    const char *options =
        dialect->standard < 2
            ? OPENCL_COMPILER_OPTIONS
            : hx_format(arena, "-cl-std=CL%u.0 -cl-uniform-work-group-size -w", dialect->standard);
    if (dialect->hides_images) {
        options = hx_format(arena, "%s -D__opencl_c_images=1", options);
    }
    if (dialect->plain_branches && declares_subgroup(source)) {
        options = hx_format(arena, "%s -cl-opt-disable -DHX_NO_IDLE_LOCALS", options);
    }
    if (dialect->llvmpipe) {
        options = hx_format(arena, "%s -DHX_LLVMPIPE", options);
    }
    if (dialect->lanes > 1) {
        options = hx_format(arena, "%s -DHX_NATIVE_LANES=%u%s%s", options, dialect->lanes,
                            dialect->khr_shuffle ? " -DHX_KHR_SHUFFLE" : "",
                            dialect->khr_ballot ? " -DHX_KHR_BALLOT" : "");
    }
    // Other programs leave the width to the compiler, which weighs it against their registers.
    if (dialect->required_width && declares_subgroup(source)) {
        options = hx_format(arena, "%s -DHX_REQUIRED_WIDTH=%u", options, dialect->required_width);
    }
    return hx_format(arena, "%s%s%s%s%s", options,
                     dialect->f32_adds & OPENCL_GLOBAL_ADD ? " -DHX_GLOBAL_ADD_F32" : "",
                     dialect->f32_adds & OPENCL_LOCAL_ADD ? " -DHX_LOCAL_ADD_F32" : "",
                     dialect->f64_adds & OPENCL_GLOBAL_ADD ? " -DHX_GLOBAL_ADD_F64" : "",
                     dialect->f64_adds & OPENCL_LOCAL_ADD ? " -DHX_LOCAL_ADD_F64" : "");
}

const char *opencl_dialect_summary(hx_arena *arena, const opencl_dialect *dialect)
{
    const char *language =
        dialect->standard < 2 ? "" : hx_format(arena, ", OpenCL C %u.0", dialect->standard);
    if (dialect->ptx || dialect->lanes == 1) {
        return language;
    }
    return dialect->required_width
               ? hx_format(arena, "%s, subgroups of %u", language, dialect->required_width)
               : hx_format(arena, "%s, subgroups of %u or more", language, dialect->lanes);
}
