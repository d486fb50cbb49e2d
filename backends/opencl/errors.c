// Turns OpenCL status codes and build logs into the harness's errors.
#include "opencl.h"

#include "core/error.h"
#include "device/source.h"

#include <stdlib.h>
#include <string.h>

static const char *explain(const cl_int status)
{
    switch (status) {
    case CL_DEVICE_NOT_AVAILABLE:
        return "the device is not available";
    case CL_OUT_OF_RESOURCES:
        return "out of resources, or a kernel made an illegal access";
    case CL_OUT_OF_HOST_MEMORY:
        return "out of host memory";
    case CL_INVALID_COMMAND_QUEUE:
        return "the queue was lost, usually after a kernel made an illegal access";
    case CL_INVALID_KERNEL_NAME:
        return "no kernel has that name";
    case CL_INVALID_ARG_INDEX:
    case CL_INVALID_ARG_VALUE:
    case CL_INVALID_ARG_SIZE:
    case CL_INVALID_KERNEL_ARGS:
        return "the arguments do not match the kernel's parameters";
    case CL_INVALID_WORK_GROUP_SIZE:
        return "the kernel cannot run with this group size";
    default:
        return "see CL/cl.h";
    }
}

void opencl_check(const cl_int status, const char *call)
{
    // Drivers allocate on first use, so a lack of memory can surface in any call.
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
        error_no_memory("the device ran out of memory in %s", call);
    }
    if (status != CL_SUCCESS) {
        hx_fail("%s: OpenCL error %d (%s)", call, status, explain(status));
    }
}

const char *opencl_locate_errors(hx_arena *arena, const char *log, const char *source)
{
    static const char marker[] = "<kernel>:";
    const char *done = "";
    // A row's detail has room for the first few errors only.
    for (const char *found; strlen(done) < 4096 && (found = strstr(log, marker));) {
        char *rest = NULL;
        const long line = strtol(found + strlen(marker), &rest, 10);
        done = hx_format(arena, "%s%.*s%s", done, (int)(found - log), log,
                         source_locate(arena, source, line));
        log = rest;
    }
    return hx_format(arena, "%s%s", done, log);
}
