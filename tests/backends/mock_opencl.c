// Preloaded, it changes a CPU device. MOCK_GPU=gfx90a, gfx1030 or arc gives it that GPU's limits,
// so that the host takes that GPU's routes, and MOCK_OPTIONS are added to its compiler's.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

typedef struct gpu {
    const char *name;
    uint64_t group_size;
    const char *lacks[4];
} gpu;

// Without the first two, an Arc stands for Intel's older drivers too, which have only Intel's
// shuffle.
static const gpu gpus[] = {
    {"gfx90a", 256, {NULL}},
    {"gfx1030", 256, {"cl_ext_float_atomics", "cl_intel_subgroups"}},
    {"arc", 1024, {"cl_khr_subgroup_shuffle", "cl_khr_subgroup_ballot", "cl_khr_fp64"}},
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

// 0 for the device's own.
static uint64_t limit(const cl_device_info name)
{
    switch (name) {
    case CL_DEVICE_TYPE:
        return CL_DEVICE_TYPE_GPU;
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return chosen()->group_size;
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return 64 << 10;
    default:
        return 0;
    }
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, const cl_device_info param_name,
                                const size_t param_value_size, void *param_value,
                                size_t *param_value_size_ret)
{
    cl_int (*real)(cl_device_id, cl_device_info, size_t, void *, size_t *) = NULL;
    find_real("clGetDeviceInfo", &real);
    const cl_int status =
        real(device, param_name, param_value_size, param_value, param_value_size_ret);
    if (status != CL_SUCCESS || !param_value || !chosen()) {
        return status;
    }
    const uint64_t value = limit(param_name);
    if (value) {
        memcpy(param_value, &value, sizeof value);
    }
    for (const char *const *lack = chosen()->lacks; param_name == CL_DEVICE_EXTENSIONS && *lack;
         lack++) {
        for (char *at; (at = strstr(param_value, *lack));) {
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
    cl_int (*real)(cl_program, cl_uint, const cl_device_id *, const char *, notice *, void *) =
        NULL;
    find_real("clBuildProgram", &real);
    const char *more = getenv("MOCK_OPTIONS");
    char all[1024];
    snprintf(all, sizeof all, "%s %s", options ? options : "", more ? more : "");
    return real(program, num_devices, device_list, all, pfn_notify, user_data);
}
