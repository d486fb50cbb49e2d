// Reads, which reach the host through pinned memory if they are small, and the mailbox.
#include "opencl.h"

#include <string.h>

// cl_nv_create_buffer.
typedef cl_mem create_buffer_nv(cl_context context, cl_mem_flags flags, cl_bitfield place,
                                size_t bytes, void *contents, cl_int *status);
#define LOCATED_ON_HOST 1U

// Mapping waits for the queue, so it is left to the first read, which waits anyway.
static void *mapped(backend_context *cl, opencl_pinned *pinned)
{
    if (!pinned->host) {
        cl_int status = CL_SUCCESS;
        pinned->host = opencl.clEnqueueMapBuffer(cl->queue, pinned->memory, CL_TRUE,
                                                 CL_MAP_READ | CL_MAP_WRITE, 0,
                                                 BACKEND_STAGING_BYTES, 0, NULL, NULL, &status);
        opencl_check(status, "clEnqueueMapBuffer");
    }
    return pinned->host;
}

static void *staging(backend_context *cl)
{
    if (!cl->staging.memory) {
        cl_int status = CL_SUCCESS;
        cl->staging.memory = opencl.clCreateBuffer(cl->context, CL_MEM_ALLOC_HOST_PTR,
                                                   BACKEND_STAGING_BYTES, NULL, &status);
        opencl_check(status, "clCreateBuffer");
    }
    return mapped(cl, &cl->staging);
}

static create_buffer_nv *nvidia_creator(const backend_context *cl)
{
    create_buffer_nv *create = NULL;
    cl_platform_id platform = NULL;
    if (cl->dialect.ptx &&
        opencl.clGetDeviceInfo(cl->device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
                               NULL) == CL_SUCCESS) {
        void *found = opencl.clGetExtensionFunctionAddressForPlatform(platform, "clCreateBufferNV");
        memcpy(&create, &found, sizeof create);
    }
    return create;
}

// Only NVIDIA has a buffer that kernels write in the host's memory while it stays mapped.
void *opencl_mailbox(backend_context *cl)
{
    if (!cl->mailbox.memory) {
        create_buffer_nv *create = nvidia_creator(cl);
        cl_int status = CL_SUCCESS;
        cl->mailbox.memory = create ? create(cl->context, CL_MEM_READ_WRITE, LOCATED_ON_HOST,
                                             BACKEND_STAGING_BYTES, NULL, &status)
                                    : opencl.clCreateBuffer(cl->context, CL_MEM_READ_WRITE,
                                                            BACKEND_STAGING_BYTES, NULL, &status);
        opencl_check(status, "clCreateBuffer");
        cl->mailbox_on_host = create != NULL;
    }
    return cl->mailbox.memory;
}

void opencl_read(backend_context *cl, void *memory, const size_t offset, void *data,
                 const size_t bytes)
{
    if (memory == cl->mailbox.memory && cl->mailbox_on_host) {
        cl_event *event = opencl_next_event(cl);
        if (event) {
            opencl_check(opencl.clEnqueueMarkerWithWaitList(cl->queue, 0, NULL, event),
                         "clEnqueueMarkerWithWaitList");
        }
        opencl_check(opencl.clFinish(cl->queue), "clFinish");
        memcpy(data, (const char *)mapped(cl, &cl->mailbox) + offset, bytes);
        return;
    }
    opencl_join(cl);
    void *target = bytes <= BACKEND_STAGING_BYTES ? staging(cl) : data;
    opencl_check(opencl.clEnqueueReadBuffer(cl->queue, memory, CL_TRUE, offset, bytes, target, 0,
                                            NULL, opencl_next_event(cl)),
                 "clEnqueueReadBuffer");
    if (target != data) {
        memcpy(data, target, bytes);
    }
}

void opencl_release_pinned(backend_context *cl, const opencl_pinned *pinned)
{
    if (pinned->host) {
        opencl.clEnqueueUnmapMemObject(cl->queue, pinned->memory, pinned->host, 0, NULL, NULL);
    }
    if (pinned->memory) {
        opencl.clReleaseMemObject(pinned->memory);
    }
}
