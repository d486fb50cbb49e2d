// The compiler has the last word on a kernel's types, so what was read without it is checked here.
#include "compile.h"

#include "core/error.h"
#include "driver/checked/device.h"
#include "driver/user_kernel/program.h"

#include <inttypes.h>
#include <string.h>

enum {
    SAMPLED_GROUPS = 3 // along an axis
};

typedef struct compilation {
    hx_arena *arena;
    hx_device *device;
    const bound_pass *pass;
    const char *defines;
    hx_program *program;
} compilation;

static bool is_cuda(const hx_device_info *device)
{
    return strcmp(device->backend, "cuda") == 0;
}

const char *compile_text(hx_arena *arena, const hx_device_info *device, const bound_pass *pass,
                         const char *defines)
{
    const user_kernel kernel = {pass->written->file, pass->macros.names, pass->macros.values, {0}};
    const char *text = user_program_source(arena, &kernel, device, defines).text;
    // A program is known by its text, and NVRTC finds only the kernels that it is asked for.
    return is_cuda(device) ? hx_format(arena, "%s\n// %s\n", text, pass->function) : text;
}

static void compile(void *argument)
{
    compilation *job = argument;
    const bound_pass *pass = job->pass;
    job->program = device_compile(
        job->device, pass->written->file->path,
        compile_text(job->arena, hx_device_describe(job->device), pass, job->defines),
        (const char *const[]){pass->function, NULL});
}

// In CUDA a texture holds its one sampler.
static bool has_one_sampler(const user_file *file)
{
    static const char *const rivals[][2] = {
        {"CLK_FILTER_LINEAR", "CLK_FILTER_NEAREST"},
        {"CLK_NORMALIZED_COORDS_TRUE", "CLK_NORMALIZED_COORDS_FALSE"},
        {"CLK_ADDRESS_REPEAT", "CLK_ADDRESS_CLAMP_TO_EDGE"},
    };
    bool one = !user_file_mentions(file, "CLK_ADDRESS_CLAMP") &&
               !user_file_mentions(file, "CLK_ADDRESS_MIRRORED_REPEAT");
    for (size_t i = 0; i < HX_COUNT(rivals); i++) {
        one = one &&
              !(user_file_mentions(file, rivals[i][0]) && user_file_mentions(file, rivals[i][1]));
    }
    return one;
}

static void require_features(const hx_device_info *device, const bound_pass *pass)
{
    if (pass->written->file->cuda && !is_cuda(device)) {
        hx_skip("needs CUDA");
    }
    for (size_t i = 0; i < pass->kernel->parameter_count; i++) {
        const kernel_parameter *each = &pass->kernel->parameters[i];
        if (type_is_like(each->type, (number_type){'f', sizeof(double)}) && !device->fp64) {
            hx_skip("the device has no double");
        }
        if (each->kind == HX_ARG_IMAGE && is_cuda(device) &&
            !has_one_sampler(pass->written->file)) {
            hx_skip("on CUDA, a file's samplers must be alike, and clamp to the edge or repeat");
        }
    }
}

static void confirm_types(hx_arena *arena, const hx_device_info *device, const bound_pass *pass,
                          const char *types)
{
    const declaration found = declaration_of_types(arena, types ? types : "");
    size_t next = 0;
    bool same = types != NULL;
    for (size_t i = 0; i < pass->kernel->parameter_count && same; i++) {
        const kernel_parameter *read = &pass->kernel->parameters[i];
        same = next < found.parameter_count &&
               (!read->type.kind || !found.parameters[next].type.kind ||
                type_is_like(read->type, found.parameters[next].type));
        next += read->kind == HX_ARG_TEXTURE && !is_cuda(device) ? 2 : 1;
    }
    if (!same || next != found.parameter_count) {
        setting_reject(&pass->written->kernel,
                       "the compiler has %s(%s), unlike what was read from the file; give the "
                       "macros on which that depends in this section",
                       pass->function, types ? types : "no such kernel");
    }
}

static hx_grid grid_of(const bound_pass *pass, const uint32_t most)
{
    uint32_t group[3] = {1, 1, 1};
    memcpy(group, pass->group, pass->dimensions * sizeof *group);
    for (uint32_t axis = 0; pass->any_group && group[0] * group[1] * group[2] > most; axis++) {
        group[2 - axis % 3] = (group[2 - axis % 3] + 1) / 2;
    }
    hx_grid grid = hx_grid_cover(pass->dimensions, pass->items, group);
    if (pass->written->groups.key) {
        memcpy(grid.groups, pass->items, pass->dimensions * sizeof *grid.groups);
    }
    return grid;
}

static const char *sample_groups(hx_arena *arena, hx_grid *grid)
{
    const uint64_t *all = grid->groups;
    const char *defines =
        hx_format(arena,
                  "get_num_groups(d)=((size_t)((d)==0?%" PRIu64 ":(d)==1?%" PRIu64 ":%" PRIu64 ")) "
                  "get_group_id(d)=(get_group_id(d)<%d?get_group_id(d):get_num_groups(d)-1) "
                  "get_global_size(d)=(get_num_groups(d)*get_local_size(d)) "
                  "get_global_id(d)=(get_group_id(d)*get_local_size(d)+get_local_id(d))",
                  all[0], all[1], all[2], SAMPLED_GROUPS - 1);
    for (uint32_t axis = 0; axis < grid->dimensions; axis++) {
        grid->groups[axis] = all[axis] < SAMPLED_GROUPS ? all[axis] : SAMPLED_GROUPS;
    }
    return defines;
}

compiled_pass compile_pass(hx_arena *arena, hx_device *device, const bound_pass *pass,
                           const bool sampled)
{
    const hx_device_info *info = hx_device_describe(device);
    require_features(info, pass);
    compiled_pass made = {.grid = grid_of(pass, info->max_group_size)};
    compilation job = {arena, device, pass, sampled ? sample_groups(arena, &made.grid) : "", NULL};
    error caught;
    if (error_catch(compile, &job, &caught)) {
        if (strstr(caught.message, "too much shared")) { // NVIDIA's words, on both backends
            hx_skip("%s declares more local memory than the device has", pass->function);
        }
        caught.kind = caught.kind == ERROR_FAIL ? ERROR_REJECT : caught.kind; // it is bad input
        error_raise(&caught);
    }
    confirm_types(arena, info, pass, device_kernel_parameters(job.program, pass->function));
    made.kernel = hx_program_kernel(job.program, pass->function);
    const uint32_t most = hx_kernel_max_group_size(made.kernel);
    made.grid = sampled ? made.grid : grid_of(pass, most);
    // NVIDIA's OpenCL understates a kernel's limit, so only CUDA's is held to.
    const uint32_t *size = made.grid.group_size;
    if (is_cuda(info) && (double)size[0] * size[1] * size[2] > most) {
        hx_skip("%s cannot run in groups of %u by %u by %u work items; its limit here is %u",
                pass->function, size[0], size[1], size[2], most);
    }
    return made;
}
