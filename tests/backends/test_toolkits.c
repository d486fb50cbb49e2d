// Drivers, GPUs and toolkits that this machine lacks, as mocks.
#include "support.h"

#include <string.h>

#define UUID "f0f1f2f3-f4f5-f6f7-f8f9-fafbfcfdfeff"
#define NO_OPENCL "OCL_ICD_FILENAMES= OCL_ICD_VENDORS=/nonexistent/"

static const char *devices_with(const char *settings)
{
    if (test_shell("test -f \"$BUILD/harness-mock-driver.so\"").status != 0) {
        test_skip("this build has no CUDA toolkit");
    }
    const test_run run =
        test_shell("d='%s' && mkdir \"$d\" && for name in libcuda libnvidia-ml; do "
                   "ln -s \"$BUILD/harness-mock-driver.so\" \"$d/$name.so.1\"; done && "
                   "LD_LIBRARY_PATH=\"$d:$LD_LIBRARY_PATH\" " NO_OPENCL " %s \"$HARNESS\" devices",
                   test_path("driver"), settings);
    assert_status(&run, 0);
    return run.out;
}

static void an_older_driver_is_named(void **state)
{
    (void)state;
    assert_contains(devices_with("MOCK_DRIVER=10020"), "is newer than the driver (CUDA 10.2)");
}

static void a_newer_gpu_gets_ptx(void **state)
{
    (void)state;
    assert_contains(devices_with("MOCK_DRIVER=99000 MOCK_SM=990"), "sm_990 from compute_");
    assert_contains(devices_with("MOCK_DRIVER=99000 MOCK_SM=90"), "sm_90\n");
    const char *kernel = test_file("k.cu", "__global__ void k() { static_assert(HX_SM >= 90); }\n");
    const test_run newer = test_shell("\"$BUILD/nvrtc-check\" 990 '%s'", kernel);
    assert_status(&newer, 0);
    assert_contains(test_shell("\"$BUILD/nvrtc-check\" 61 '%s'", kernel).err, "is too old");
}

static void throttle_detection_finds_the_card_or_is_said_to_be_off(void **state)
{
    (void)state;
    const char *const off = "throttle detection is off";
    assert_null(strstr(devices_with("MOCK_DRIVER=99000 MOCK_UUID=GPU-" UUID), off));
    assert_null(strstr(devices_with("MOCK_DRIVER=99000 MOCK_UUID=MIG-" UUID), off));
    assert_contains(devices_with("MOCK_DRIVER=99000 MOCK_UUID=GPU-another"), off);
}

static void a_registered_driver_without_a_device_is_named(void **state)
{
    (void)state;
    const test_run run =
        test_shell("d='%s' && mkdir \"$d\" && echo libm.so.6 >\"$d/a.icd\" && "
                   "echo libgone.so >\"$d/b.icd\" && "
                   "OCL_ICD_FILENAMES= OCL_ICD_VENDORS=\"$d\" \"$HARNESS\" devices",
                   test_path("vendors"));
    assert_contains(run.out, "the driver libm.so.6 is registered but has no device");
    assert_contains(run.out, "a registered driver does not load: libgone.so");
}

static void a_module_that_fails_to_compile_is_a_skip_with_its_log(void **state)
{
    (void)state;
    const test_run run = test_shell(
        "export HARNESS_DATA=\"$PWD\" && d='%s' && mkdir \"$d\" && cd \"$d\" && touch build.ninja "
        "&& "
        "cp \"$HARNESS\" . && ln -s \"$BUILD/library\" . && echo oops >bad.c && "
        "\"$HARNESS_DATA/ci/module\" harness-cxsparse.so cc -c bad.c >/dev/null && "
        "grep -q 'bad.c:1' harness-cxsparse.log && ./harness devices && "
        "./harness spgemm --variant cxsparse --set matrix=stencil5_4 --preset quick --no-plots "
        "--device opencl --out run >/dev/null; cat run/spgemm.csv",
        test_path("build"));
    assert_contains(run.out, "cxsparse  it failed to compile; the log is /");
    assert_contains(run.out, "the cxsparse module was not built: it failed to compile");
}

// The folders are named as the HPC SDK's nvcc names them, with a blank on the way.
static void the_toolkit_is_where_nvcc_says(void **state)
{
    (void)state;
    const char *nvcc = test_file(
        "nvcc", "#!/bin/sh\ntop=\"$SDK/cuda/12.3/bin/..\"\n"
                "echo 'Cuda compilation tools, release 12.3, V12.3.1'\n"
                "echo \"#$ _HERE_=$SDK/cuda/12.3/bin\"\n"
                "echo \"#$ INCLUDES=\\\"-I$top/t/include\\\" \\\"-I$top/gone\\\"\"\n"
                "echo \"#$ LIBRARIES=  \\\"-L$top/t/lib/stubs\\\" \\\"-L$top/t/lib\\\"\"\n");
    const test_run run =
        test_shell("export SDK='%s/s dk' && for d in cuda/12.3/bin cuda/12.3/t/include "
                   "cuda/12.3/t/lib/stubs math_libs/12.3/include math_libs/12.3/lib64; do "
                   "mkdir -p \"$SDK/$d\"; done && chmod +x '%s' && "
                   "backends/cuda/toolkit '%s' | sed 's|=/.*/s dk/|=|'",
                   test_path("toolkit"), nvcc, nvcc);
    assert_string_equal(run.out, "version=12.3\ninclude=cuda/12.3/t/include\n"
                                 "include=math_libs/12.3/include\nlibrary=cuda/12.3/t/lib\n"
                                 "library=math_libs/12.3/lib64\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_older_driver_is_named),
        cmocka_unit_test(a_newer_gpu_gets_ptx),
        cmocka_unit_test(throttle_detection_finds_the_card_or_is_said_to_be_off),
        cmocka_unit_test(a_registered_driver_without_a_device_is_named),
        cmocka_unit_test(a_module_that_fails_to_compile_is_a_skip_with_its_log),
        cmocka_unit_test(the_toolkit_is_where_nvcc_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
