// Rolls the same fair dice three ways: by a call, in a kernel of our own, and on the host.
//     cc rng.c $(pkg-config --cflags --libs harness-kernels OpenCL) && ./a.out
#include "example.h"

#include <harness/rng.h>

enum {
    DICE = 60000,
    SEED = 2024
};

static const char kernel_text[] =
    "kernel void roll(global uint *rolls, ulong seed) {\n"
    "    hk_random random = hk_random_open(seed, get_global_id(0), 0);\n"
    "    rolls[get_global_id(0)] = hk_random_between(&random, 1, 6);\n"
    "}\n";

static void roll_in_own_kernel(const example *on, const hk_memory rolls)
{
    const char *sources[] = {hk_header_text("harness/rng.h"), kernel_text};
    cl_program program = clCreateProgramWithSource(on->context, 2, sources, NULL, NULL);
    require(clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS,
            "the kernel does not compile");
    cl_kernel kernel = clCreateKernel(program, "roll", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &rolls.base);
    clSetKernelArg(kernel, 1, sizeof(cl_ulong), &(cl_ulong){SEED});
    require(clEnqueueNDRangeKernel(on->queue, kernel, 1, NULL, &(size_t){DICE}, NULL, 0, NULL,
                                   NULL) == CL_SUCCESS,
            "the kernel does not start");
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

int main(void)
{
    static uint32_t called[DICE];
    static uint32_t own[DICE];
    const example on = example_begin();
    const hk_memory device_called = upload(&on, NULL, sizeof called);
    const hk_memory device_own = upload(&on, NULL, sizeof own);
    // A stream for each die, as in the kernel. The default, with more draws to a stream, is faster.
    check(hk_random_integers(on.handle, HK_RANDOM_REJECTION,
                             (hk_streams){.seed = SEED, .count = DICE},
                             (hk_bounds){.min = 1, .max = 6}, DICE, device_called));
    roll_in_own_kernel(&on, device_own);
    download(&on, called, device_called, sizeof called);
    download(&on, own, device_own, sizeof own);

    int sixes = 0;
    for (uint32_t die = 0; die < DICE; die++) {
        hk_random random = hk_random_open(SEED, die, 0);
        const uint32_t roll = hk_random_between(&random, 1, 6);
        require(called[die] == roll && own[die] == roll, "the device and the host differ");
        sixes += roll == 6;
    }
    printf("%d dice, %d sixes: the call, the kernel and the host agree\n", DICE, sixes);
    clReleaseMemObject(device_called.base);
    clReleaseMemObject(device_own.base);
    example_end(&on);
    return EXIT_SUCCESS;
}
