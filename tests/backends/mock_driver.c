// Stands for libcuda and NVML as far as listing devices goes. MOCK_DRIVER and MOCK_SM are the
// versions, and MOCK_UUID is the name by which NVML knows the one device.
#include <harness/core.h>

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes" // NVML's header is not in every toolkit

static char card;
static char instance;

static int setting(const char *name)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : 0;
}

HX_API CUresult cuDriverGetVersion(int *driverVersion)
{
    *driverVersion = setting("MOCK_DRIVER");
    return CUDA_SUCCESS;
}

HX_API CUresult cuDeviceGetCount(int *count)
{
    *count = 1;
    return CUDA_SUCCESS;
}

HX_API CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    (void)dev;
    *pi = attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? setting("MOCK_SM") / 10 : 0;
    return CUDA_SUCCESS;
}

HX_API CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice dev)
{
    (void)dev;
    for (size_t i = 0; i < sizeof uuid->bytes; i++) {
        uuid->bytes[i] = (char)(0xf0 + i);
    }
    return CUDA_SUCCESS;
}

HX_API int nvmlDeviceGetHandleByUUID(const char *uuid, void **found)
{
    const char *known = getenv("MOCK_UUID");
    *found = uuid[0] == 'M' ? &instance : &card;
    return !known || strcmp(uuid, known) != 0;
}

HX_API int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(const void *part, void **whole)
{
    *whole = &card;
    return part != &instance;
}

HX_API int nvmlDeviceGetCurrentClocksThrottleReasons(const void *gpu, unsigned long long *mask)
{
    *mask = 0;
    return gpu != &card;
}
