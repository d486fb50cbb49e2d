// The device table over OpenCL 1.2. One in-order queue is in use at a time.
#include "opencl.h"

#include "backends/nvml.h"

#include <string.h>

#define COMPILER_OPTIONS "-cl-std=CL1.2 -w"

struct backend_context {
    hx_arena *arena;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; // one of the next two
    cl_command_queue plain;
    cl_command_queue timed; // only under the timer: on NVIDIA, profiling slows every read by 6 us
    void *nvml;
    void *staging;  // pinned host memory
    cl_event first; // the first timed command
    cl_event last;  // the latest timed command after it
};

typedef struct texture {
    cl_mem image;
    cl_sampler sampler;
} texture;

static backend_context *open_device(const size_t index)
{
    hx_arena *arena = hx_arena_new(NULL);
    backend_context *cl = hx_alloc(arena, 1, sizeof *cl);
    cl_int status = CL_SUCCESS;
    cl->arena = arena;
    cl->device = opencl_device(index);
    cl->context = clCreateContext(NULL, 1, &cl->device, NULL, NULL, &status);
    opencl_check(status, "clCreateContext");
    cl->queue = cl->plain = clCreateCommandQueue(cl->context, cl->device, 0, &status);
    opencl_check(status, "clCreateCommandQueue");
    cl->timed = clCreateCommandQueue(cl->context, cl->device, CL_QUEUE_PROFILING_ENABLE, &status);
    opencl_check(status, "clCreateCommandQueue");
    cl_mem pinned =
        clCreateBuffer(cl->context, CL_MEM_ALLOC_HOST_PTR, BACKEND_STAGING_BYTES, NULL, &status);
    opencl_check(status, "clCreateBuffer");
    cl->staging = clEnqueueMapBuffer(cl->queue, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                     BACKEND_STAGING_BYTES, 0, NULL, NULL, &status);
    opencl_check(status, "clEnqueueMapBuffer");
    unsigned char uuid[CL_UUID_SIZE_KHR];
    if (opencl_ptx_version(cl->device) &&
        clGetDeviceInfo(cl->device, CL_DEVICE_UUID_KHR, sizeof uuid, uuid, NULL) == CL_SUCCESS) {
        cl->nvml = nvml_find(uuid);
    }
    return cl;
}

static void release_event(cl_event *event)
{
    if (*event) {
        clReleaseEvent(*event);
        *event = NULL;
    }
}

static void reset_timer(backend_context *cl)
{
    cl->queue = cl->plain;
    release_event(&cl->first);
    release_event(&cl->last);
}

// Where the next command should put its event: nowhere unless it is timed.
static cl_event *next_event(backend_context *cl)
{
    if (cl->queue != cl->timed) {
        return NULL;
    }
    release_event(&cl->last);
    return cl->first ? &cl->last : &cl->first;
}

static void *native_queue(backend_context *cl)
{
    return cl->queue;
}

// All lanes share the in-order queue.
static void join(backend_context *cl)
{
    (void)cl;
}

static void finish(backend_context *cl)
{
    opencl_check(clFinish(cl->queue), "clFinish");
}

static void timer_start(backend_context *cl)
{
    finish(cl);
    cl->queue = cl->timed;
}

static cl_ulong event_nanoseconds(cl_event event, const cl_profiling_info moment)
{
    cl_ulong time = 0;
    opencl_check(clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL),
                 "clGetEventProfilingInfo");
    return time;
}

static double timer_stop(backend_context *cl)
{
    finish(cl);
    double seconds = 0;
    if (cl->first) {
        const cl_ulong start = event_nanoseconds(cl->first, CL_PROFILING_COMMAND_START);
        const cl_ulong end =
            event_nanoseconds(cl->last ? cl->last : cl->first, CL_PROFILING_COMMAND_END);
        seconds = end > start ? (double)(end - start) / 1e9 : 0;
    }
    reset_timer(cl);
    return seconds;
}

static bool throttled(backend_context *cl)
{
    return nvml_throttled(cl->nvml);
}

static void *memory_create(backend_context *cl, const size_t bytes)
{
    cl_int status = CL_SUCCESS;
    cl_mem memory = clCreateBuffer(cl->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
        return NULL;
    }
    opencl_check(status, "clCreateBuffer");
    return memory;
}

static void memory_destroy(void *memory)
{
    clReleaseMemObject(memory);
}

static void *view_create(void *memory, const size_t offset, const size_t bytes)
{
    const cl_buffer_region region = {offset, bytes};
    cl_int status = CL_SUCCESS;
    cl_mem view = clCreateSubBuffer(memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    opencl_check(status, "clCreateSubBuffer");
    return view;
}

static void write_memory(backend_context *cl, void *memory, const size_t offset, const void *data,
                         const size_t bytes)
{
    opencl_check(clEnqueueWriteBuffer(cl->queue, memory, CL_TRUE, offset, bytes, data, 0, NULL,
                                      next_event(cl)),
                 "clEnqueueWriteBuffer");
}

static void read_memory(backend_context *cl, void *memory, const size_t offset, void *data,
                        const size_t bytes)
{
    void *target = bytes <= BACKEND_STAGING_BYTES ? cl->staging : data;
    opencl_check(clEnqueueReadBuffer(cl->queue, memory, CL_TRUE, offset, bytes, target, 0, NULL,
                                     next_event(cl)),
                 "clEnqueueReadBuffer");
    if (target != data) {
        memcpy(data, target, bytes);
    }
}

static void fill_memory(backend_context *cl, void *memory, const size_t offset, const uint32_t word,
                        const size_t bytes)
{
    opencl_check(clEnqueueFillBuffer(cl->queue, memory, &word, sizeof word, offset, bytes, 0, NULL,
                                     next_event(cl)),
                 "clEnqueueFillBuffer");
}

static void copy_memory(backend_context *cl, void *to, const size_t to_offset, void *from,
                        const size_t from_offset, const size_t bytes)
{
    opencl_check(clEnqueueCopyBuffer(cl->queue, from, to, from_offset, to_offset, bytes, 0, NULL,
                                     next_event(cl)),
                 "clEnqueueCopyBuffer");
}

static void sampler_destroy(void *sampler)
{
    clReleaseSampler(sampler);
}

static void *texture_create(backend_context *cl, hx_arena *arena, const hx_texture_spec *spec,
                            const float *texels)
{
    const cl_image_format format = {spec->channels == 4 ? CL_RGBA : CL_R, CL_FLOAT};
    const cl_image_desc layout = {
        .image_type = spec->size[2] ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D,
        .image_width = spec->size[0],
        .image_height = spec->size[1],
        .image_depth = spec->size[2],
    };
    texture *made = hx_alloc(arena, 1, sizeof *made);
    cl_int status = CL_SUCCESS;
    made->image = clCreateImage(cl->context, CL_MEM_READ_ONLY, &format, &layout, NULL, &status);
    if (status == CL_IMAGE_FORMAT_NOT_SUPPORTED || status == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR) {
        hx_skip("the device has no images of %u float channels", spec->channels);
    }
    if (status == CL_INVALID_IMAGE_SIZE) {
        hx_skip("the device has no images of %u by %u by %u texels", spec->size[0], spec->size[1],
                spec->size[2]);
    }
    opencl_check(status, "clCreateImage");
    hx_arena_defer(arena, memory_destroy, made->image);

    const size_t origin[3] = {0, 0, 0};
    const size_t region[3] = {spec->size[0], spec->size[1], spec->size[2] ? spec->size[2] : 1};
    opencl_check(clEnqueueWriteImage(cl->queue, made->image, CL_TRUE, origin, region, 0, 0, texels,
                                     0, NULL, NULL),
                 "clEnqueueWriteImage");
    made->sampler = clCreateSampler(cl->context, spec->normalised,
                                    spec->repeat ? CL_ADDRESS_REPEAT : CL_ADDRESS_CLAMP_TO_EDGE,
                                    spec->linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    opencl_check(status, "clCreateSampler");
    hx_arena_defer(arena, sampler_destroy, made->sampler);
    return made;
}

static void *compile(backend_context *cl, const char *source, const char *const *inspected)
{
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(cl->context, 1, &source, NULL, &status);
    opencl_check(status, "clCreateProgramWithSource");
    const uint32_t ptx = opencl_ptx_version(cl->device);
    const char *options =
        hx_format(cl->arena, COMPILER_OPTIONS "%s%s", inspected ? " -cl-kernel-arg-info" : "",
                  ptx ? hx_format(cl->arena, " -DHX_PTX -DHX_SM=%u", ptx) : "");
    status = clBuildProgram(program, 1, &cl->device, options, NULL, NULL);
    if (status != CL_SUCCESS) {
        size_t bytes = 0;
        clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
        char *log = hx_alloc(cl->arena, bytes + 1, 1);
        clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
        hx_fail("the kernel does not compile (OpenCL error %d):\n%s", status,
                opencl_locate_errors(cl->arena, log, source));
    }
    return program;
}

static const char *describe_parameter(hx_arena *arena, cl_kernel kernel, const cl_uint index)
{
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    size_t bytes = 0;
    opencl_check(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                                    &space, NULL),
                 "clGetKernelArgInfo");
    opencl_check(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                                    &qualifiers, NULL),
                 "clGetKernelArgInfo");
    opencl_check(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, 0, NULL, &bytes),
                 "clGetKernelArgInfo");
    char *type = hx_alloc(arena, bytes + 1, 1);
    opencl_check(clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, bytes, type, NULL),
                 "clGetKernelArgInfo");
    if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        return type;
    }
    const bool constant =
        space == CL_KERNEL_ARG_ADDRESS_CONSTANT || (qualifiers & CL_KERNEL_ARG_TYPE_CONST);
    return hx_format(arena, "%s %s%s", space == CL_KERNEL_ARG_ADDRESS_LOCAL ? "local" : "global",
                     constant ? "const " : "", type);
}

static const char *kernel_parameters(backend_context *cl, hx_arena *arena, void *program,
                                     const char *name)
{
    (void)cl;
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    if (status == CL_INVALID_KERNEL_NAME) {
        return NULL;
    }
    opencl_check(status, name);
    cl_uint count = 0;
    opencl_check(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL),
                 "clGetKernelInfo");
    const char *list = "";
    for (cl_uint i = 0; i < count; i++) {
        list =
            hx_format(arena, "%s%s%s", list, i ? ", " : "", describe_parameter(arena, kernel, i));
    }
    clReleaseKernel(kernel);
    return list;
}

static void *kernel_find(backend_context *cl, void *program, const char *name,
                         uint32_t *max_group_size)
{
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    opencl_check(status, name);
    size_t required[3] = {0, 0, 0};
    size_t largest = 0;
    opencl_check(clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                          sizeof required, required, NULL),
                 "clGetKernelWorkGroupInfo");
    opencl_check(clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_WORK_GROUP_SIZE,
                                          sizeof largest, &largest, NULL),
                 "clGetKernelWorkGroupInfo");
    // NVIDIA's driver answers 256 for every kernel, yet runs any size that the kernel requires.
    *max_group_size = (uint32_t)(required[0] ? required[0] : largest);
    return kernel;
}

// Returns the index of the next parameter: a texture takes two.
static cl_uint set_argument(cl_kernel kernel, cl_uint index, const hx_arg *arg)
{
    cl_int status = CL_SUCCESS;
    if (arg->kind == HX_ARG_TEXTURE) {
        const texture *pair = arg->object;
        opencl_check(clSetKernelArg(kernel, index++, sizeof(cl_mem), &pair->image),
                     "clSetKernelArg");
        status = clSetKernelArg(kernel, index, sizeof(cl_sampler), &pair->sampler);
    } else if (arg->kind == HX_ARG_BUFFER) {
        status = clSetKernelArg(kernel, index, sizeof(cl_mem), &arg->object);
    } else {
        const void *value = arg->kind == HX_ARG_VALUE ? arg->value : NULL;
        status = clSetKernelArg(kernel, index, arg->bytes, value);
    }
    opencl_check(status, "clSetKernelArg");
    return index + 1;
}

static void launch(backend_context *cl, void *kernel, const hx_shape shape, const hx_arg *args,
                   const size_t count)
{
    cl_uint index = 0;
    for (size_t i = 0; i < count; i++) {
        index = set_argument(kernel, index, &args[i]);
    }
    const size_t local = shape.group_size;
    const size_t global = shape.groups * local;
    opencl_check(clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &global, &local, 0, NULL,
                                        next_event(cl)),
                 "clEnqueueNDRangeKernel");
}

const backend_table hx_backend = {
    .compiler_options = COMPILER_OPTIONS,
    .enumerate = opencl_enumerate,
    .open = open_device,
    .activate = reset_timer,
    .native_queue = native_queue,
    .join = join,
    .finish = finish,
    .timer_start = timer_start,
    .timer_stop = timer_stop,
    .throttled = throttled,
    .memory_create = memory_create,
    .memory_destroy = memory_destroy,
    .view_create = view_create,
    .view_destroy = memory_destroy,
    .write = write_memory,
    .read = read_memory,
    .fill = fill_memory,
    .copy = copy_memory,
    .texture_create = texture_create,
    .compile = compile,
    .kernel_parameters = kernel_parameters,
    .kernel_find = kernel_find,
    .launch = launch,
};
