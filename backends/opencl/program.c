// Compiles programs, saves and restores them, and finds their kernels.
#include "opencl.h"

static void release_program(void *program)
{
    opencl.clReleaseProgram(program);
}

static void release_kernel(void *kernel)
{
    opencl.clReleaseKernel(kernel);
}

static cl_int build(backend_context *cl, cl_program program, const char *source,
                    const bool inspected)
{
    hx_arena_defer(cl->arena, release_program, program);
    const char *options =
        hx_format(cl->arena, "%s%s", opencl_dialect_options(cl->arena, &cl->dialect, source),
                  inspected ? " -cl-kernel-arg-info" : "");
    return opencl.clBuildProgram(program, 1, &cl->device, options, NULL, NULL);
}

void *opencl_compile(backend_context *cl, const char *source, const char *const *inspected)
{
    cl_int status = CL_SUCCESS;
    cl_program program = opencl.clCreateProgramWithSource(cl->context, 1, &source, NULL, &status);
    opencl_check(status, "clCreateProgramWithSource");
    status = build(cl, program, source, inspected != NULL);
    if (status != CL_SUCCESS) {
        size_t bytes = 0;
        opencl.clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
        char *log = hx_alloc(cl->arena, bytes + 1, 1);
        opencl.clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
        hx_fail("the kernel does not compile (OpenCL error %d):\n%s", status,
                opencl_locate_errors(cl->arena, log, source));
    }
    return program;
}

// The lists have a place for each device of the context, and only ours was built for.
const void *opencl_save(hx_arena *arena, void *program, size_t *bytes)
{
    cl_uint devices = 0;
    opencl.clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof devices, &devices, NULL);
    size_t *sizes = hx_alloc(arena, devices, sizeof *sizes);
    unsigned char **binaries = hx_alloc(arena, devices, sizeof *binaries);
    opencl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, devices * sizeof *sizes, sizes, NULL);
    const void *ours = NULL;
    for (cl_uint i = 0; i < devices; i++) {
        if (sizes[i] > 0) {
            ours = binaries[i] = hx_alloc(arena, sizes[i], 1);
            *bytes = sizes[i];
        }
    }
    return ours && opencl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, devices * sizeof *binaries,
                                           binaries, NULL) == CL_SUCCESS
               ? ours
               : NULL;
}

void *opencl_restore(backend_context *cl, const void *binary, const size_t bytes)
{
    const unsigned char *start = binary;
    cl_program program =
        opencl.clCreateProgramWithBinary(cl->context, 1, &cl->device, &bytes, &start, NULL, NULL);
    return program && build(cl, program, NULL, false) == CL_SUCCESS ? program : NULL;
}

static const char *describe_parameter(hx_arena *arena, cl_kernel kernel, const cl_uint index)
{
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    size_t bytes = 0;
    opencl_check(opencl.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                                           sizeof space, &space, NULL),
                 "clGetKernelArgInfo");
    opencl_check(opencl.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER,
                                           sizeof qualifiers, &qualifiers, NULL),
                 "clGetKernelArgInfo");
    opencl_check(opencl.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, 0, NULL, &bytes),
                 "clGetKernelArgInfo");
    char *type = hx_alloc(arena, bytes + 1, 1);
    opencl_check(
        opencl.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, bytes, type, NULL),
        "clGetKernelArgInfo");
    if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        return type;
    }
    const bool constant =
        space == CL_KERNEL_ARG_ADDRESS_CONSTANT || (qualifiers & CL_KERNEL_ARG_TYPE_CONST);
    return hx_format(arena, "%s %s%s", space == CL_KERNEL_ARG_ADDRESS_LOCAL ? "local" : "global",
                     constant ? "const " : "", type);
}

const char *opencl_kernel_parameters(backend_context *cl, hx_arena *arena, void *program,
                                     const char *name)
{
    (void)cl;
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = opencl.clCreateKernel(program, name, &status);
    if (status == CL_INVALID_KERNEL_NAME) {
        return NULL;
    }
    opencl_check(status, name);
    cl_uint count = 0;
    opencl_check(opencl.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL),
                 "clGetKernelInfo");
    const char *list = "";
    for (cl_uint i = 0; i < count; i++) {
        list =
            hx_format(arena, "%s%s%s", list, i ? ", " : "", describe_parameter(arena, kernel, i));
    }
    opencl.clReleaseKernel(kernel);
    return list;
}

void *opencl_kernel_find(backend_context *cl, void *program, const char *name,
                         uint32_t *max_group_size)
{
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = opencl.clCreateKernel(program, name, &status);
    opencl_check(status, name);
    hx_arena_defer(cl->arena, release_kernel, kernel);
    size_t required[3] = {0, 0, 0};
    size_t largest = 0;
    opencl_check(opencl.clGetKernelWorkGroupInfo(kernel, cl->device,
                                                 CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
                                                 required, NULL),
                 "clGetKernelWorkGroupInfo");
    opencl_check(opencl.clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_WORK_GROUP_SIZE,
                                                 sizeof largest, &largest, NULL),
                 "clGetKernelWorkGroupInfo");
    // NVIDIA's driver answers 256 for every kernel, yet runs any size that the kernel requires.
    *max_group_size = (uint32_t)(required[0] ? required[0] * required[1] * required[2] : largest);
    return kernel;
}
