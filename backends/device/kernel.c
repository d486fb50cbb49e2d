// Programs and kernels: compiled once a device, and validated at each launch.
#include "cache.h"
#include "core/arena.h"
#include "core/clock.h"
#include "front.h"
#include "source.h"

#include <inttypes.h>
#include <string.h>

struct hx_program {
    hx_device *device;
    hx_program *next;
    const char *key; // its path and defines, or else its whole text
    void *handle;
    hx_kernel *kernels;
    double compile_seconds;
    uint64_t last_scope; // the latest that paid for it
};

struct hx_kernel {
    hx_device *device;
    hx_kernel *next;
    const char *name;
    void *handle;
    uint32_t max_group_size;
};

static hx_program *find_compiled(hx_device *device, const char *key)
{
    hx_program *program = device->programs;
    while (program && strcmp(program->key, key) != 0) {
        program = program->next;
    }
    if (program && program->last_scope != device->scopes) {
        program->last_scope = device->scopes;
        device->reused_compile_seconds += program->compile_seconds;
    }
    return program;
}

static hx_program *compile(hx_device *device, const char *key, const char *name, const char *source,
                           const char *const *inspected)
{
    source_dump(device->scope, name, source);
    const double start = host_seconds();
    void *handle = device->cache_folder
                       ? cache_compile(device, source)
                       : device->table->compile(device->context, source, inspected);
    hx_program *program = hx_alloc(device->arena, 1, sizeof *program);
    *program = (hx_program){
        .device = device,
        .next = device->programs,
        .key = hx_format(device->arena, "%s", key),
        .handle = handle,
        .compile_seconds = host_seconds() - start,
        .last_scope = device->scopes,
    };
    device->programs = program;
    return program;
}

hx_program *hx_program_load(hx_device *device, const char *path, const char *defines_format, ...)
{
    hx_arena *arena = device->scope;
    va_list arguments;
    va_start(arguments, defines_format);
    const char *defines = arena_vformat(arena, defines_format, arguments);
    va_end(arguments);

    const char *key = hx_format(arena, "%s\n%s", path, defines);
    hx_program *program = find_compiled(device, key);
    return program ? program
                   : compile(device, key, path, device->owner->source(device, path, defines), NULL);
}

hx_program *device_compile(hx_device *device, const char *name, const char *source,
                           const char *const *inspected)
{
    hx_program *program = find_compiled(device, source);
    return program ? program : compile(device, source, name, source, inspected);
}

const char *device_kernel_parameters(const hx_program *program, const char *name)
{
    const hx_device *device = program->device;
    return device->table->kernel_parameters(device->context, device->scope, program->handle, name);
}

hx_kernel *hx_program_kernel(hx_program *program, const char *name)
{
    for (hx_kernel *kernel = program->kernels; kernel; kernel = kernel->next) {
        if (strcmp(kernel->name, name) == 0) {
            return kernel;
        }
    }
    hx_device *device = program->device;
    hx_kernel *kernel = hx_alloc(device->arena, 1, sizeof *kernel);
    kernel->device = device;
    kernel->name = hx_format(device->arena, "%s", name);
    kernel->handle =
        device->table->kernel_find(device->context, program->handle, name, &kernel->max_group_size);
    kernel->next = program->kernels;
    program->kernels = kernel;
    return kernel;
}

uint32_t hx_kernel_max_group_size(const hx_kernel *kernel)
{
    return kernel->max_group_size;
}

hx_arg hx_arg_buffer(const hx_buffer *buffer)
{
    return (hx_arg){.kind = HX_ARG_BUFFER, .object = buffer};
}

hx_arg hx_arg_texture(const hx_texture *texture)
{
    return (hx_arg){.kind = HX_ARG_TEXTURE, .object = texture};
}

hx_arg hx_arg_image(const hx_texture *texture)
{
    return (hx_arg){.kind = HX_ARG_IMAGE, .object = texture};
}

hx_arg hx_arg_sampler(const hx_texture *texture)
{
    return (hx_arg){.kind = HX_ARG_SAMPLER, .object = texture};
}

hx_arg hx_arg_local(const size_t bytes)
{
    // Whole 16-byte units keep the next block aligned, and OpenCL refuses an empty one.
    return (hx_arg){.kind = HX_ARG_LOCAL, .bytes = bytes ? (bytes + 15) / 16 * 16 : 16};
}

// With a constant size it builds the argument in registers.
static inline hx_arg value_arg(const void *value, const size_t bytes)
{
    uint64_t words[2] = {0};
    memcpy(words, value, bytes);
    return (hx_arg){.kind = HX_ARG_VALUE, .bytes = bytes, .value = {words[0], words[1]}};
}

hx_arg hx_arg_value(const void *value, const size_t bytes)
{
    const size_t most = sizeof((hx_arg){0}.value);
    if (bytes > most) {
        hx_fail("a kernel argument of %zu bytes is over the limit of %zu", bytes, most);
    }
    return bytes == most ? value_arg(value, most) : value_arg(value, bytes);
}

hx_arg hx_arg_u32(const uint32_t value)
{
    return value_arg(&value, sizeof value);
}

hx_arg hx_arg_i32(const int32_t value)
{
    return value_arg(&value, sizeof value);
}

hx_arg hx_arg_u64(const uint64_t value)
{
    return value_arg(&value, sizeof value);
}

hx_arg hx_arg_f32(const float value)
{
    return value_arg(&value, sizeof value);
}

hx_arg hx_arg_f64(const double value)
{
    return value_arg(&value, sizeof value);
}

hx_shape hx_shape_groups(const uint64_t groups, const uint32_t group_size)
{
    return (hx_shape){.groups = groups, .group_size = group_size};
}

hx_shape hx_shape_cover(const uint64_t items, const uint32_t group_size)
{
    return hx_shape_groups((items + group_size - 1) / group_size, group_size);
}

hx_grid hx_grid_cover(const uint32_t dimensions, const uint64_t *items, const uint32_t *group_size)
{
    hx_grid grid = {dimensions, {1, 1, 1}, {1, 1, 1}, 0, false, false};
    for (uint32_t axis = 0; axis < dimensions && axis < HX_COUNT(grid.groups); axis++) {
        const uint32_t size = grid.group_size[axis] = group_size[axis];
        grid.groups[axis] = size ? (items[axis] + size - 1) / size : 0;
    }
    return grid;
}

hx_grid hx_grid_from_shape(const hx_shape shape)
{
    return (hx_grid){1, {shape.groups, 1, 1}, {shape.group_size, 1, 1}, shape.lane, false, false};
}

static void check_grid(const hx_kernel *kernel, const hx_grid *grid)
{
    if (grid->dimensions < 1 || grid->dimensions > HX_COUNT(grid->groups)) {
        hx_fail("%s: a launch has 1 to 3 dimensions, not %u", kernel->name, grid->dimensions);
    }
    double group_items = 1;
    for (uint32_t axis = 0; axis < HX_COUNT(grid->groups); axis++) {
        const uint64_t groups = grid->groups[axis];
        const uint32_t size = grid->group_size[axis];
        if (size == 0 || groups > INT32_MAX || grid->lane >= HX_LANES ||
            (axis >= grid->dimensions && (groups != 1 || size != 1))) {
            hx_fail("%s: %" PRIu64 " groups of %u on lane %u is no valid launch along %c",
                    kernel->name, groups, size, grid->lane, "xyz"[axis]);
        }
        group_items *= size;
    }
    if (group_items > kernel->device->info.max_group_size) {
        hx_skip("%s needs groups of %.0f work items; the device's limit is %u", kernel->name,
                group_items, kernel->device->info.max_group_size);
    }
}

static const void *view_of(const hx_buffer *buffer, const hx_device *device)
{
    if (buffer->device != device || buffer->released) {
        hx_fail("buffer %u was released or belongs to another device", buffer->number);
    }
    return buffer->view;
}

// Copies the arguments with the backend's handles in place of the front end's objects.
static void lower_arguments(const hx_kernel *kernel, const hx_arg *args, const size_t count,
                            hx_arg lowered[BACKEND_MAX_ARGS])
{
    if (count > BACKEND_MAX_ARGS) {
        hx_fail("%s: %zu arguments are over the limit of %u", kernel->name, count,
                BACKEND_MAX_ARGS);
    }
    size_t local_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        lowered[i] = args[i];
        if (args[i].kind == HX_ARG_BUFFER && args[i].object) {
            lowered[i].object = view_of(args[i].object, kernel->device);
        } else if (args[i].object) {
            lowered[i].object = ((const hx_texture *)args[i].object)->handle;
        } else if (args[i].kind == HX_ARG_LOCAL) {
            local_bytes += args[i].bytes;
        }
    }
    if (local_bytes > kernel->device->info.local_bytes) {
        hx_skip("%s needs %zu bytes of local memory; the device has %zu", kernel->name, local_bytes,
                kernel->device->info.local_bytes);
    }
}

static void launch(hx_kernel *kernel, const hx_grid *grid, const hx_arg *args, const size_t count)
{
    hx_device *device = kernel->device;
    hx_arg lowered[BACKEND_MAX_ARGS];
    check_grid(kernel, grid);
    lower_arguments(kernel, args, count, lowered);
    if (grid->groups[0] == 0 || grid->groups[1] == 0 || grid->groups[2] == 0) {
        return;
    }
    device->owner->before(device, kernel->name);
    device->table->launch(device->context, kernel->handle, grid, lowered, count);
    device->owner->after(device, kernel->name, NULL);
}

void hx_kernel_launch(hx_kernel *kernel, const hx_shape shape, const hx_arg *args,
                      const size_t count)
{
    const hx_grid grid = hx_grid_from_shape(shape);
    launch(kernel, &grid, args, count);
}

void hx_kernel_launch_early(hx_kernel *kernel, const hx_shape shape, const hx_arg *args,
                            const size_t count)
{
    hx_grid grid = hx_grid_from_shape(shape);
    grid.early = true;
    launch(kernel, &grid, args, count);
}

void hx_kernel_launch_together(hx_kernel *kernel, const hx_shape shape, const hx_arg *args,
                               const size_t count)
{
    if (!kernel->device->info.launches_together) {
        hx_skip("%s needs groups that all run at once", kernel->name);
    }
    hx_grid grid = hx_grid_from_shape(shape);
    grid.together = true;
    launch(kernel, &grid, args, count);
}

uint32_t hx_kernel_groups_together(const hx_kernel *kernel, const uint32_t group_size)
{
    const hx_device *device = kernel->device;
    return device->info.launches_together
               ? device->info.compute_units *
                     device->table->groups_on_a_unit(kernel->handle, group_size)
               : 0;
}

void hx_kernel_launch_grid(hx_kernel *kernel, const hx_grid grid, const hx_arg *args,
                           const size_t count)
{
    launch(kernel, &grid, args, count);
}
