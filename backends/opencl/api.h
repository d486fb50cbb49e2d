// The functions of OpenCL that the backend calls.
#ifndef BACKENDS_OPENCL_API_H
#define BACKENDS_OPENCL_API_H

#include "core/vendor.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

// clang-format off
#define OPENCL_FUNCTIONS(X) \
    X(clBuildProgram) \
    X(clCreateBuffer) \
    X(clCreateCommandQueue) \
    X(clCreateContext) \
    X(clCreateImage) \
    X(clCreateKernel) \
    X(clCreateProgramWithBinary) \
    X(clCreateProgramWithSource) \
    X(clCreateSampler) \
    X(clCreateSubBuffer) \
    X(clEnqueueBarrierWithWaitList) \
    X(clEnqueueCopyBuffer) \
    X(clEnqueueFillBuffer) \
    X(clEnqueueMapBuffer) \
    X(clEnqueueMarkerWithWaitList) \
    X(clEnqueueNDRangeKernel) \
    X(clEnqueueReadBuffer) \
    X(clEnqueueUnmapMemObject) \
    X(clEnqueueWriteBuffer) \
    X(clEnqueueWriteImage) \
    X(clFinish) \
    X(clFlush) \
    X(clGetCommandQueueInfo) \
    X(clGetDeviceIDs) \
    X(clGetDeviceInfo) \
    X(clGetEventProfilingInfo) \
    X(clGetExtensionFunctionAddressForPlatform) \
    X(clGetKernelArgInfo) \
    X(clGetKernelInfo) \
    X(clGetKernelWorkGroupInfo) \
    X(clGetMemObjectInfo) \
    X(clGetPlatformIDs) \
    X(clGetProgramBuildInfo) \
    X(clGetProgramInfo) \
    X(clReleaseCommandQueue) \
    X(clReleaseEvent) \
    X(clReleaseKernel) \
    X(clReleaseMemObject) \
    X(clReleaseProgram) \
    X(clReleaseSampler) \
    X(clRetainCommandQueue) \
    X(clRetainEvent) \
    X(clRetainMemObject) \
    X(clSetKernelArg)
// clang-format on

extern struct opencl_functions {
    OPENCL_FUNCTIONS(VENDOR_FIELD)
} opencl;

// Before any of them. Skips if there is no OpenCL loader.
void opencl_bind(void);

#endif
