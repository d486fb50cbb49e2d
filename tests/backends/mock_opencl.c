// Preloaded, it changes a CPU device. MOCK_GPU=amd or arc gives it that GPU's limits, so that the
// host takes that GPU's routes. With MOCK_UNOPTIMISED, programs that require a subgroup width are
// not optimised.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

#define LOCAL_BYTES (64U << 10)

typedef struct gpu {
    const char *name;
    uint64_t group_size;
    const char *lacks[4];
} gpu;

// An Arc has Khronos's shuffle and ballot, but without them it also tests Intel's own shuffle.
static const gpu gpus[] = {
    {"amd", 256, {NULL}},
    {"arc", 1024, {"cl_khr_fp64", "cl_khr_subgroup_shuffle", "cl_khr_subgroup_ballot"}},
};

static const gpu *chosen(void)
{
    const char *name = getenv("MOCK_GPU");
    for (size_t i = 0; name && i < sizeof gpus / sizeof *gpus; i++) {
        if (strcmp(name, gpus[i].name) == 0) {
            return &gpus[i];
        }
    }
    return NULL;
}

static void find_real(const char *name, void *function)
{
    const void *address = dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), name);
    memcpy(function, &address, sizeof address);
}

// 0 for the device's own. The cores are fixed so that every machine takes the same routes.
static uint64_t limit(const gpu *model, const cl_device_info name)
{
    switch (name) {
    case CL_DEVICE_TYPE:
        return CL_DEVICE_TYPE_GPU;
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return 2;
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return model->group_size;
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return LOCAL_BYTES;
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return 512 << 10;
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return 256 << 20;
    default:
        return 0;
    }
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, const cl_device_info param_name,
                                const size_t param_value_size, void *param_value,
                                size_t *param_value_size_ret)
{
    __typeof__(&clGetDeviceInfo) real = NULL;
    find_real("clGetDeviceInfo", &real);
    const cl_int status =
        real(device, param_name, param_value_size, param_value, param_value_size_ret);
    const gpu *model = chosen();
    if (status != CL_SUCCESS || !param_value || !model) {
        return status;
    }
    const uint64_t value = limit(model, param_name);
    if (value) {
        memcpy(param_value, &value,
               param_value_size < sizeof value ? param_value_size : sizeof value);
    }
    for (size_t i = 0; param_name == CL_DEVICE_EXTENSIONS && model->lacks[i]; i++) {
        for (char *at; (at = strstr(param_value, model->lacks[i]));) {
            *at = '-';
        }
    }
    return status;
}

typedef void CL_CALLBACK notice(cl_program, void *);

EXPORTED cl_int clBuildProgram(cl_program program, const cl_uint num_devices,
                               const cl_device_id *device_list, const char *options,
                               notice *pfn_notify, void *user_data)
{
    __typeof__(&clBuildProgram) real = NULL;
    find_real("clBuildProgram", &real);
    char changed[1024];
    if (options && getenv("MOCK_UNOPTIMISED") && strstr(options, "HX_REQUIRED_WIDTH")) {
        snprintf(changed, sizeof changed, "%s -cl-opt-disable", options);
        options = changed;
    }
    return real(program, num_devices, device_list, options, pfn_notify, user_data);
}

// Counts a kernel's own arrays and its arguments together, as a GPU does.
EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel,
                                       const cl_uint work_dim, const size_t *global_work_offset,
                                       const size_t *global_work_size,
                                       const size_t *local_work_size,
                                       const cl_uint num_events_in_wait_list,
                                       const cl_event *event_wait_list, cl_event *event)
{
    __typeof__(&clGetKernelWorkGroupInfo) query = NULL;
    __typeof__(&clEnqueueNDRangeKernel) real = NULL;
    find_real("clGetKernelWorkGroupInfo", &query);
    find_real("clEnqueueNDRangeKernel", &real);
    cl_ulong bytes = 0;
    query(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    if (chosen() && bytes > LOCAL_BYTES) {
        fprintf(stderr, "a launch needs %llu bytes of local memory\n", (unsigned long long)bytes);
        return CL_INVALID_KERNEL_ARGS;
    }
    return real(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                local_work_size, num_events_in_wait_list, event_wait_list, event);
}
