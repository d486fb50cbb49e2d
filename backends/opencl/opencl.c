// The device table over OpenCL 1.2: memory, textures and launches.
#include "opencl.h"

#include <string.h>

typedef struct texture {
    cl_mem image;
    cl_sampler sampler;
} texture;

static void *memory_create(backend_context *cl, const size_t bytes, const void *contents)
{
    cl_int status = CL_SUCCESS;
    void *copied = NULL; // the call only reads it
    memcpy(&copied, &contents, sizeof copied);
    cl_mem memory = opencl.clCreateBuffer(
        cl->context, contents ? CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE, bytes, copied, &status);
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
        return NULL;
    }
    opencl_check(status, "clCreateBuffer");
    return memory;
}

static void memory_destroy(void *memory)
{
    opencl.clReleaseMemObject(memory);
}

static void *view_create(void *memory, const size_t offset, const size_t bytes)
{
    const cl_buffer_region region = {offset, bytes};
    cl_int status = CL_SUCCESS;
    cl_mem view =
        opencl.clCreateSubBuffer(memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    opencl_check(status, "clCreateSubBuffer");
    return view;
}

static void query_memory(const char *name, cl_mem memory, const cl_mem_info fact, void *value,
                         const size_t bytes)
{
    if (opencl.clGetMemObjectInfo(memory, fact, bytes, value, NULL) != CL_SUCCESS) {
        hx_reject("`%s` is no OpenCL buffer", name);
    }
}

// AMD's float adds are lost, without a sign, on the way to the host's memory.
static bool loses_adds(const backend_context *cl, const char *name, cl_mem memory)
{
    cl_mem_flags flags = 0;
    if (cl->dialect.amdgcn && (cl->dialect.f32_adds & OPENCL_GLOBAL_ADD)) {
        query_memory(name, memory, CL_MEM_FLAGS, &flags, sizeof flags);
    }
    return (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)) != 0;
}

// A sub-buffer can have no sub-buffer, so a part of one is cut from its parent.
static void *view_adopt(backend_context *cl, const char *name, void *memory, const size_t offset,
                        const size_t bytes)
{
    size_t size = 0;
    cl_context context = NULL;
    query_memory(name, memory, CL_MEM_SIZE, &size, sizeof size);
    query_memory(name, memory, CL_MEM_CONTEXT, &context, sizeof(cl_context));
    if (context != cl->context) {
        hx_reject("`%s` belongs to another context than the queue", name);
    }
    if (offset > size || bytes > size - offset) {
        hx_reject("`%s` needs %zu bytes from offset %zu, but its buffer has %zu", name, bytes,
                  offset, size);
    }
    if (loses_adds(cl, name, memory)) {
        return NULL;
    }
    if (offset == 0) {
        opencl_check(opencl.clRetainMemObject(memory), "clRetainMemObject");
        return memory;
    }
    cl_mem parent = NULL;
    size_t start = 0;
    query_memory(name, memory, CL_MEM_ASSOCIATED_MEMOBJECT, &parent, sizeof(cl_mem));
    query_memory(name, memory, CL_MEM_OFFSET, &start, sizeof start);
    return (start + offset) % cl->alignment == 0
               ? view_create(parent ? parent : memory, start + offset, bytes)
               : NULL;
}

static void write_memory(backend_context *cl, void *memory, const size_t offset, const void *data,
                         const size_t bytes)
{
    opencl_join(cl);
    opencl_check(opencl.clEnqueueWriteBuffer(cl->queue, memory, CL_TRUE, offset, bytes, data, 0,
                                             NULL, opencl_next_event(cl)),
                 "clEnqueueWriteBuffer");
}

static void fill_memory(backend_context *cl, void *memory, const size_t offset, const uint32_t word,
                        const size_t bytes)
{
    opencl_join(cl);
    opencl_check(opencl.clEnqueueFillBuffer(cl->queue, memory, &word, sizeof word, offset, bytes, 0,
                                            NULL, opencl_next_event(cl)),
                 "clEnqueueFillBuffer");
}

static void copy_memory(backend_context *cl, void *to, const size_t to_offset, void *from,
                        const size_t from_offset, const size_t bytes)
{
    opencl_join(cl);
    opencl_check(opencl.clEnqueueCopyBuffer(cl->queue, from, to, from_offset, to_offset, bytes, 0,
                                            NULL, opencl_next_event(cl)),
                 "clEnqueueCopyBuffer");
}

static void sampler_destroy(void *sampler)
{
    opencl.clReleaseSampler(sampler);
}

static void *texture_create(backend_context *cl, hx_arena *arena, const hx_texture_spec *spec,
                            const hx_edge edge, const float *texels)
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
    made->image =
        opencl.clCreateImage(cl->context, CL_MEM_READ_ONLY, &format, &layout, NULL, &status);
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
    opencl_check(opencl.clEnqueueWriteImage(cl->queue, made->image, CL_TRUE, origin, region, 0, 0,
                                            texels, 0, NULL, NULL),
                 "clEnqueueWriteImage");
    static const cl_addressing_mode modes[] = {
        [HX_EDGE_CLAMP] = CL_ADDRESS_CLAMP_TO_EDGE,
        [HX_EDGE_REPEAT] = CL_ADDRESS_REPEAT,
        [HX_EDGE_BORDER] = CL_ADDRESS_CLAMP,
        [HX_EDGE_MIRROR] = CL_ADDRESS_MIRRORED_REPEAT,
    };
    made->sampler =
        opencl.clCreateSampler(cl->context, spec->normalised, modes[edge],
                               spec->linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    opencl_check(status, "clCreateSampler");
    hx_arena_defer(arena, sampler_destroy, made->sampler);
    return made;
}

// Returns the index of the next parameter: a texture takes two.
static cl_uint set_argument(cl_kernel kernel, cl_uint index, const hx_arg *arg)
{
    cl_int status = CL_SUCCESS;
    if (arg->kind == HX_ARG_TEXTURE) {
        const texture *pair = arg->object;
        opencl_check(opencl.clSetKernelArg(kernel, index++, sizeof(cl_mem), &pair->image),
                     "clSetKernelArg");
        status = opencl.clSetKernelArg(kernel, index, sizeof(cl_sampler), &pair->sampler);
    } else if (arg->kind == HX_ARG_IMAGE) {
        const texture *pair = arg->object;
        status = opencl.clSetKernelArg(kernel, index, sizeof(cl_mem), &pair->image);
    } else if (arg->kind == HX_ARG_SAMPLER) {
        const texture *pair = arg->object;
        status = opencl.clSetKernelArg(kernel, index, sizeof(cl_sampler), &pair->sampler);
    } else if (arg->kind == HX_ARG_BUFFER) {
        status = opencl.clSetKernelArg(kernel, index, sizeof(cl_mem), &arg->object);
    } else {
        const void *value = arg->kind == HX_ARG_VALUE ? arg->value : NULL;
        status = opencl.clSetKernelArg(kernel, index, arg->bytes, value);
    }
    opencl_check(status, "clSetKernelArg");
    return index + 1;
}

static void launch(backend_context *cl, void *kernel, const hx_grid *grid, const hx_arg *args,
                   const size_t count)
{
    cl_uint index = 0;
    for (size_t i = 0; i < count; i++) {
        index = set_argument(kernel, index, &args[i]);
    }
    size_t local[3];
    size_t global[3];
    for (size_t axis = 0; axis < HX_COUNT(local); axis++) {
        local[axis] = grid->group_size[axis];
        global[axis] = grid->groups[axis] * local[axis];
    }
    const cl_int status = opencl_enqueue_kernel(cl, kernel, grid, global, local);
    if (status == CL_INVALID_WORK_ITEM_SIZE) {
        hx_skip("the device has no groups of %zu by %zu by %zu", local[0], local[1], local[2]);
    }
    opencl_check(status, "clEnqueueNDRangeKernel");
}

// What follows may be a caller's own commands, as in its allocator.
static void join(backend_context *cl)
{
    opencl_join(cl);
    opencl_order(cl);
}

const backend_table backend_opencl = {
    .compiler_options = OPENCL_COMPILER_OPTIONS,
    .enumerate = opencl_enumerate,
    .open = opencl_open,
    .activate = opencl_reset_timer,
    .adopt = opencl_adopt,
    .enter = opencl_order,
    .leave = opencl_order,
    .switch_queue = opencl_switch_queue,
    .keep_events = opencl_keep_events,
    .latest_event = opencl_latest_event,
    .native_queue = opencl_queue,
    .join = join,
    .finish = opencl_finish,
    .timer_start = opencl_timer_start,
    .timer_stop = opencl_timer_stop,
    .timer_include = opencl_timer_include,
    .foreign_begin = opencl_mark,
    .foreign_end = opencl_mark,
    .tells_throttling = opencl_tells_throttling,
    .throttled = opencl_throttled,
    .memory_create = memory_create,
    .memory_destroy = memory_destroy,
    .view_create = view_create,
    .view_adopt = view_adopt,
    .view_destroy = memory_destroy,
    .write = write_memory,
    .read = opencl_read,
    .mailbox = opencl_mailbox,
    .fill = fill_memory,
    .copy = copy_memory,
    .texture_create = texture_create,
    .compile = opencl_compile,
    .program_save = opencl_save,
    .program_restore = opencl_restore,
    .kernel_parameters = opencl_kernel_parameters,
    .kernel_find = opencl_kernel_find,
    .launch = launch,
};
