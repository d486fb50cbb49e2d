// Lanes above 0, each with a queue of its own.
//
// OpenCL leaves it undefined when two queues write one buffer at once. NVIDIA's driver runs such
// kernels side by side, as CUDA does, so only there do the lanes leave the one queue.
#include "opencl.h"

// The timer and an observer follow the one queue.
static bool overlaps(const backend_context *cl)
{
    return cl->dialect.ptx && !cl->keeps_events && cl->queue != cl->timed;
}

static void release_queue(void *queue)
{
    opencl.clReleaseCommandQueue(queue);
}

static cl_command_queue queue_of(backend_context *cl, const uint32_t lane)
{
    if (!cl->lanes[lane]) {
        cl_int status = CL_SUCCESS;
        cl->lanes[lane] = opencl.clCreateCommandQueue(cl->context, cl->device, 0, &status);
        opencl_check(status, "clCreateCommandQueue");
        hx_arena_defer(cl->arena, release_queue, cl->lanes[lane]);
    }
    return cl->lanes[lane];
}

// An event of another queue is waited for in vain until that queue is flushed.
static void leave_lane_0(backend_context *cl)
{
    opencl_check(opencl.clEnqueueMarkerWithWaitList(cl->queue, 0, NULL, &cl->fork),
                 "clEnqueueMarkerWithWaitList");
    opencl_check(opencl.clFlush(cl->queue), "clFlush");
}

cl_int opencl_enqueue_kernel(backend_context *cl, cl_kernel kernel, const hx_grid *grid,
                             const size_t *global, const size_t *local)
{
    if (grid->lane == 0 || !overlaps(cl)) {
        return opencl.clEnqueueNDRangeKernel(cl->queue, kernel, grid->dimensions, NULL, global,
                                             local, 0, NULL, opencl_next_event(cl));
    }
    cl_command_queue queue = queue_of(cl, grid->lane);
    if (!cl->fork) {
        leave_lane_0(cl);
    }
    cl_event end = NULL;
    const cl_int status = opencl.clEnqueueNDRangeKernel(queue, kernel, grid->dimensions, NULL,
                                                        global, local, 1, &cl->fork, &end);
    if (status != CL_SUCCESS) {
        return status;
    }
    opencl_release_event(&cl->ends[grid->lane]);
    cl->ends[grid->lane] = end;
    return opencl.clFlush(queue);
}

void opencl_join(backend_context *cl)
{
    if (!cl->fork) {
        return;
    }
    cl_event ends[HX_LANES];
    cl_uint count = 0;
    for (size_t lane = 1; lane < HX_LANES; lane++) {
        if (cl->ends[lane]) {
            ends[count++] = cl->ends[lane];
        }
    }
    const cl_int status =
        opencl.clEnqueueBarrierWithWaitList(cl->queue, count, count ? ends : NULL, NULL);
    for (size_t lane = 1; lane < HX_LANES; lane++) {
        opencl_release_event(&cl->ends[lane]);
    }
    opencl_release_event(&cl->fork);
    opencl_check(status, "clEnqueueBarrierWithWaitList");
}
