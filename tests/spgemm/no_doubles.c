// A layer for the OpenCL loader that hides each device's double precision.
#include <harness/core.h>

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes" // older headers lack cl_layer.h

#define LAYER_API_VERSION 100U

static const cl_icd_dispatch *driver;

static cl_int describe(cl_device_id device, cl_device_info name, size_t room, void *value,
                       size_t *bytes)
{
    const cl_int status = driver->clGetDeviceInfo(device, name, room, value, bytes);
    const bool listed = status == CL_SUCCESS && name == CL_DEVICE_EXTENSIONS && value;
    char *found = listed ? strstr(value, "cl_khr_fp64") : NULL;
    if (found) {
        memset(found, ' ', strlen("cl_khr_fp64"));
    }
    return status;
}

// The loader asks only for the version.
HX_API cl_int clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *bytes)
{
    (void)name;
    const cl_uint version = LAYER_API_VERSION;
    if (value && room >= sizeof version) {
        memcpy(value, &version, sizeof version);
    }
    if (bytes) {
        *bytes = sizeof version;
    }
    return CL_SUCCESS;
}

HX_API cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *own_entries,
                          const cl_icd_dispatch **own)
{
    (void)entries;
    static const cl_icd_dispatch layer = {.clGetDeviceInfo = describe};
    driver = target;
    *own = &layer;
    *own_entries = sizeof layer / sizeof layer.clGetDeviceInfo;
    return CL_SUCCESS;
}
