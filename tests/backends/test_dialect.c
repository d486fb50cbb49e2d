// What the OpenCL backend makes of devices that this machine lacks, from their drivers' answers.
#include "support.h"

#include "opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

#define AMD "cl_khr_fp64 cl_khr_int64_base_atomics cl_amd_device_attribute_query cl_khr_subgroups"
#define INTEL "cl_intel_subgroups cl_intel_subgroups_short cl_intel_required_subgroup_size"
#define KHR " cl_khr_subgroup_shuffle cl_khr_subgroup_ballot cl_ext_float_atomics"
#define USES_SUBGROUPS "// End of the prelude.\nSUBGROUP_DECLARE(sg, 32);"

typedef struct driver {
    const char *name;
    const char *version;
    const char *driver_version;
    const char *extensions;
    uint64_t vendor;
    size_t widths[4];
    uint64_t most_subgroups; // in a group of 1024
} driver;

static const driver *asked;

static cl_int answer(cl_device_id device, const cl_device_info name, const size_t room, void *value,
                     size_t *bytes)
{
    (void)device;
    const char *text = name == CL_DEVICE_NAME         ? asked->name
                       : name == CL_DEVICE_VERSION    ? asked->version
                       : name == CL_DRIVER_VERSION    ? asked->driver_version
                       : name == CL_DEVICE_EXTENSIONS ? asked->extensions
                                                      : NULL;
    uint64_t number = 0;
    const void *from = text ? (const void *)text : &number;
    size_t size = text ? strlen(text) + 1 : sizeof number;
    if (name == CL_DEVICE_TYPE) {
        number = CL_DEVICE_TYPE_GPU;
    } else if (name == CL_DEVICE_VENDOR_ID) {
        number = asked->vendor;
    } else if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE) {
        number = 1024;
    } else if (name == OPENCL_MAX_NUM_SUB_GROUPS) {
        number = asked->most_subgroups;
    } else if (name == OPENCL_SINGLE_FP_ATOMICS || name == OPENCL_DOUBLE_FP_ATOMICS) {
        number = OPENCL_GLOBAL_ADD | OPENCL_LOCAL_ADD;
    } else if (name == OPENCL_SUB_GROUP_SIZES) {
        from = asked->widths;
        size = sizeof asked->widths;
    }
    if (bytes) {
        *bytes = size;
    }
    if (value) {
        assert_true(size <= room);
        memcpy(value, from, size);
    }
    return CL_SUCCESS;
}

static hx_device_info describe(const driver *device)
{
    asked = device;
    opencl.clGetDeviceInfo = answer;
    return opencl_describe(test_arena(), NULL, opencl_dialect_of(test_arena(), NULL));
}

// For the device that was described last.
static const char *options_for(const char *source)
{
    const opencl_dialect dialect = opencl_dialect_of(test_arena(), NULL);
    return opencl_dialect_options(test_arena(), &dialect, source);
}

static void amd_has_subgroups_and_some_float_adds(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        bool f32;
        bool f64;
    } models[] = {
        {"gfx906:sramecc+:xnack-", false, false},
        {"gfx90c:xnack-", false, false},
        {"gfx90a:sramecc+:xnack-", true, true},
        {"gfx942:sramecc+:xnack-", true, true},
        {"gfx1030", false, false},
        {"gfx1100", true, false},
        {"gfx1201", true, false},
    };
    for (size_t i = 0; i < HX_COUNT(models); i++) {
        const hx_device_info info = describe(
            &(driver){models[i].name, "OpenCL 2.0 ", "3614.0 (HSA1.1,LC)", AMD, .vendor = 0x1002});
        assert_true(info.native_subgroups && info.groups_keep_running);
        assert_int_equal(info.native_adds.f32, models[i].f32);
        assert_int_equal(info.native_adds.f64, models[i].f64);
        assert_contains(options_for(USES_SUBGROUPS), "-cl-std=CL1.2 -w -DHX_NATIVE_LANES=32 -DHX_");
    }
    assert_false(describe(&(driver){"gfx900", "OpenCL 2.0 AMD-APP", "3188.4 (PAL,HSAIL)", AMD,
                                    .vendor = 0x1002})
                     .native_subgroups);
}

static void intel_is_asked_for_32_lanes_where_they_are_used(void **state)
{
    (void)state;
    const driver models[] = {
        {"UHD 630", "OpenCL 2.1 NEO ", "19.41", INTEL, 0x8086, {8, 16, 32}, 32},
        {"Max 1550",
         "OpenCL 3.0 NEO ",
         "24.39",
         INTEL KHR " cl_khr_fp64 cl_khr_int64_extended_atomics",
         0x8086,
         {16, 32},
         64},
        {"Arc A770", "OpenCL 3.0 NEO ", "24.39", INTEL KHR, 0x8086, {8, 16, 32}, 128},
    };
    for (size_t i = 0; i < HX_COUNT(models); i++) {
        const hx_device_info info = describe(&models[i]);
        assert_true(info.native_subgroups && info.groups_keep_running);
        assert_int_equal(info.native_adds.f32, i > 0);
        assert_int_equal(info.native_adds.f64, i == 1);
        assert_contains(options_for(USES_SUBGROUPS), "-DHX_REQUIRED_WIDTH=32");
        assert_int_equal(strstr(options_for(""), "KHR_SHUFFLE") != NULL, i > 0);
        assert_null(strstr(options_for("SUBGROUP_DECLARE\n// End of the prelude."), "REQUIRED"));
    }
    assert_contains(test_shell("cat backends/kernels/prelude.cl").out, "// End of the prelude.");

    setenv("HARNESS_SUBGROUP_WIDTH", "16", 1);
    assert_false(describe(&models[2]).native_subgroups);
    assert_contains(options_for(USES_SUBGROUPS), "-DHX_NATIVE_LANES=16");
    setenv("HARNESS_SUBGROUP_WIDTH", "64", 1);
    assert_contains(describe(&models[2]).driver, "OpenCL C 3.0, subgroups of 32");
    setenv("HARNESS_SUBGROUP_WIDTH", "1", 1);
    assert_null(strstr(options_for(USES_SUBGROUPS), "LANES"));
    unsetenv("HARNESS_SUBGROUP_WIDTH");
}

static void others_are_taken_at_their_narrowest(void **state)
{
    (void)state;
    const hx_device_info wide =
        describe(&(driver){"wide", "OpenCL 3.0 ", "1", KHR, .most_subgroups = 16});
    assert_true(wide.native_subgroups);
    assert_false(wide.groups_keep_running);
    assert_false(describe(&(driver){"narrow", "OpenCL 3.0 ", "1", KHR, .most_subgroups = 64})
                     .native_subgroups);
    assert_contains(options_for(USES_SUBGROUPS), "-DHX_NATIVE_LANES=16");
    assert_false(describe(&(driver){"no shuffle", "OpenCL 3.0 ", "1",
                                    "cl_khr_subgroup_shuffle_relative", .most_subgroups = 16})
                     .native_subgroups);
    assert_false(describe(&(driver){"cpu", "OpenCL 3.0 PoCL", "6.0", INTEL KHR, 0, {8, 16, 32}, 32})
                     .native_subgroups);
}

static bool pocl_optimises(const char *version, const char *source)
{
    describe(&(driver){"cpu", "OpenCL 3.0 PoCL", version, "", .most_subgroups = 0});
    return !strstr(options_for(source), "-cl-opt-disable");
}

static void only_pocl_5_leaves_subgroups_unoptimised(void **state)
{
    (void)state;
    const char *subgroups = "// End of the prelude.\nSUBGROUP_DECLARE(sg, 32);";
    assert_false(pocl_optimises("5.0+debian", subgroups));
    assert_true(pocl_optimises("5.0+debian", "// End of the prelude.\n"));
    assert_true(pocl_optimises("3.1+debian", subgroups));
}

int main(void)
{
    unsetenv("HARNESS_SUBGROUP_WIDTH");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amd_has_subgroups_and_some_float_adds),
        cmocka_unit_test(intel_is_asked_for_32_lanes_where_they_are_used),
        cmocka_unit_test(others_are_taken_at_their_narrowest),
        cmocka_unit_test(only_pocl_5_leaves_subgroups_unoptimised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
