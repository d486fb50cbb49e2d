// Interpolates a field in two ways: with the library's call, and inside a kernel of its own.
//     cc interp.c $(pkg-config --cflags --libs harness-kernels OpenCL) && ./a.out
#include "example.h"

enum {
    NX = 40,
    NY = 30,
    NZ = 20,
    POINTS = 10000
};

// With -I and the folder of harness/, it could start with #include <harness/interp.h> instead.
static const char own_kernel[] =
    "kernel void mine(global const float *field, uint4 size, global const float4 *points,\n"
    "                 global float *values)\n"
    "{\n"
    "    const float4 at = points[get_global_id(0)];\n"
    "    values[get_global_id(0)] =\n"
    "        hk_interp_3d(field, size.x, size.y, size.z, HK_BOUNDARY_CLAMP, at.x, at.y, at.z);\n"
    "}\n";

// Linear along each axis, so interpolation gives it back. Its arguments are counted in cells.
static double potential(const double x, const double y, const double z)
{
    return (x * y - 3 * z + x * y * z / 16) / 4096;
}

static void run_own_kernel(const example *on, const hk_field *field, const hk_memory points,
                           const hk_memory values)
{
    const char *sources[] = {hk_header_text("harness/interp.h"), own_kernel};
    cl_program program = clCreateProgramWithSource(on->context, 2, sources, NULL, NULL);
    require(clBuildProgram(program, 1, &on->device, "", NULL, NULL) == CL_SUCCESS,
            "the kernel does not compile");
    cl_kernel kernel = clCreateKernel(program, "mine", NULL);
    const cl_uint4 size = {{NX, NY, NZ}};
    const size_t items = POINTS;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &field->samples.base);
    clSetKernelArg(kernel, 1, sizeof size, &size);
    clSetKernelArg(kernel, 2, sizeof(cl_mem), &points.base);
    clSetKernelArg(kernel, 3, sizeof(cl_mem), &values.base);
    require(clEnqueueNDRangeKernel(on->queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL) ==
                CL_SUCCESS,
            "the kernel does not start");
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

static void check_values(const example *on, const char *way, const cl_float4 *points,
                         const hk_memory device_values)
{
    static float values[POINTS];
    download(on, values, device_values, sizeof values);
    for (uint32_t i = 0; i < POINTS; i++) {
        const float *at = points[i].s;
        const double error =
            (double)values[i] -
            potential((double)at[0] * NX - 0.5, (double)at[1] * NY - 0.5, (double)at[2] * NZ - 0.5);
        require(error > -1e-6 && error < 1e-6, "a value is off by more than float's rounding");
    }
    printf("%d points through %s: every value is right to 1e-6\n", POINTS, way);
}

int main(void)
{
    static float samples[NZ][NY][NX];
    static cl_float4 points[POINTS];
    for (int z = 0; z < NZ; z++) {
        for (int y = 0; y < NY; y++) {
            for (int x = 0; x < NX; x++) {
                samples[z][y][x] = (float)potential(x, y, z);
            }
        }
    }
    for (uint32_t i = 0; i < 3 * POINTS; i++) {
        points[i / 3].s[i % 3] = 0.05F + 0.9F * (float)(i * 2654435761U) * 0x1p-32F;
    }

    const example on = example_begin();
    hk_field field = {.dims = 3,
                      .size = {NX, NY, NZ},
                      .channels = 1,
                      .boundary = HK_BOUNDARY_CLAMP,
                      .samples = upload(&on, samples, sizeof samples)};
    check(hk_interp_plan(on.handle, &field, SIZE_MAX));
    field.prepared = upload(&on, NULL, field.prepared_bytes);
    check(hk_interp_prepare(on.handle, &field));

    const hk_memory device_points = upload(&on, points, sizeof points);
    const hk_memory values = upload(&on, NULL, POINTS * sizeof(float));
    check(hk_validate_interp(on.handle, &field, device_points, POINTS));
    check(hk_interp_sample(on.handle, &field, device_points, POINTS, values));
    check_values(&on, "hk_interp_sample", points, values);

    const hk_memory own_values = upload(&on, NULL, POINTS * sizeof(float));
    run_own_kernel(&on, &field, device_points, own_values);
    check_values(&on, "a kernel of our own", points, own_values);

    const hk_memory arrays[] = {field.samples, field.prepared, device_points, values, own_values};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        clReleaseMemObject(arrays[i].base);
    }
    example_end(&on);
    return EXIT_SUCCESS;
}
