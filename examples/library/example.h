// What the OpenCL examples need that is no part of the library: a queue, and arrays on it.
#ifndef EXAMPLE_H
#define EXAMPLE_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <harness/kernels.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct example {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    hk_handle *handle;
} example;

static inline void require(const bool condition, const char *otherwise)
{
    if (!condition) {
        fprintf(stderr, "%s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static inline void check(const hk_status status)
{
    require(status == HK_OK, hk_message());
}

// On the first GPU, or else on the first device of any kind.
static inline example example_begin(void)
{
    example self = {0};
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(16, platforms, &count);
    count = count < 16 ? count : 16;
    for (cl_uint i = 0; i < 2 * count && !self.device; i++) {
        clGetDeviceIDs(platforms[i < count ? i : i - count],
                       i < count ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ALL, 1, &self.device, NULL);
    }
    require(self.device != NULL, "there is no OpenCL device");
    self.context = clCreateContext(NULL, 1, &self.device, NULL, NULL, NULL);
    self.queue = clCreateCommandQueue(self.context, self.device, 0, NULL);
    check(hk_create_opencl(self.queue, NULL, &self.handle));
    return self;
}

static inline void example_end(const example *self)
{
    hk_destroy(self->handle);
    clReleaseCommandQueue(self->queue);
    clReleaseContext(self->context);
}

// `data` may be NULL.
static inline hk_memory upload(const example *self, void *data, const size_t bytes)
{
    cl_mem buffer =
        clCreateBuffer(self->context, data ? CL_MEM_COPY_HOST_PTR : 0, bytes, data, NULL);
    require(buffer != NULL, "the device has no room");
    return (hk_memory){buffer, 0};
}

static inline void download(const example *self, void *data, const hk_memory array,
                            const size_t bytes)
{
    require(clEnqueueReadBuffer(self->queue, array.base, CL_TRUE, array.offset, bytes, data, 0,
                                NULL, NULL) == CL_SUCCESS,
            "the result cannot be read");
}

#endif
