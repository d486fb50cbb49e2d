// Compiles a user's variant on a device, and launches its passes in the shapes that it asks for.
#include "program.h"

#include "core/arena.h"
#include "core/error.h"
#include "driver/checked/device.h"
#include "signature.h"
#include "task.h"

#include <inttypes.h>
#include <string.h>

typedef struct pass {
    const char *name;
    hx_kernel *kernel;
    extra_parameters extras;
    uint32_t default_group_size;
} pass;

// An entry, compiled.
typedef struct stage {
    const hx_entry *entry;
    pass passes[USER_MAX_PASSES];
    size_t pass_count; // 0 for an optional entry that the file lacks
    hx_kernel *shaper;
    bool shaped;
    uint64_t scalars[BACKEND_MAX_ARGS]; // that `shape` is for
    entry_shape shape;
} stage;

struct hx_user {
    hx_arena *arena;
    hx_device *device;
    const user_file *file;
    const char *source;
    hx_program *program;
    hx_buffer *shape; // an entry_shape
    hx_task *task;    // for a module's variant, which has no program; else NULL
    stage *stages;    // ends with a zeroed one
};

static void compile(void *argument)
{
    hx_user *user = argument;
    user->program = device_compile(user->device, user->file->path, user->source,
                                   user_program_kernels(user->arena, user->file));
}

static pass find_pass(const hx_user *user, const hx_entry *entry, const char *name,
                      const char *types, const char *defines)
{
    hx_kernel *kernel = hx_program_kernel(user->program, name);
    const uint32_t most = hx_kernel_max_group_size(kernel);
    const bool fixed = user_file_fixes_group(user->file, name);
    return (pass){
        .name = name,
        .kernel = kernel,
        .extras = signature_check(user->arena, user->file, entry, name, types, defines),
        .default_group_size =
            fixed || most < USER_DEFAULT_GROUP_SIZE ? most : USER_DEFAULT_GROUP_SIZE,
    };
}

static void find_passes(const hx_user *user, stage *found, const char *defines)
{
    const hx_entry *entry = found->entry;
    for (size_t i = 0; i < USER_MAX_PASSES; i++) {
        const char *name = contract_pass(user->arena, entry, i);
        const char *types = device_kernel_parameters(user->program, name);
        if (!types && i == 0 && !entry->optional) {
            user_file_reject_missing(user->arena, user->file, entry);
        }
        if (types && found->pass_count < i) {
            hx_reject("%s: %s follows no %s", user_file_locate(user->arena, user->file, name), name,
                      contract_pass(user->arena, entry, i - 1));
        }
        if (types) {
            found->passes[found->pass_count++] = find_pass(user, entry, name, types, defines);
            if (found->passes[i].extras.texture != found->passes[0].extras.texture) {
                hx_reject("%s: %s and %s must both take a texture, or neither",
                          user_file_locate(user->arena, user->file, name), name, entry->name);
            }
        }
    }
    if (found->pass_count) {
        found->shaper = hx_program_kernel(user->program, user_program_shaper(user->arena, entry));
    }
}

hx_user *hx_user_load(hx_trial *trial, const char *defines_format, ...)
{
    hx_arena *arena = hx_trial_arena(trial);
    va_list arguments;
    va_start(arguments, defines_format);
    const char *defines = arena_vformat(arena, defines_format, arguments);
    va_end(arguments);

    const user_kernel *kernel = hx_trial_variant(trial)->config;
    hx_user *user = hx_alloc(arena, 1, sizeof *user);
    *user = (hx_user){.arena = arena, .device = hx_trial_device(trial), .file = kernel->file};
    if (user->file->added) {
        user->task = task_open(trial, user->file, defines);
        return user;
    }
    user->source = user_program_text(arena, kernel, hx_device_describe(user->device), defines);
    error caught;
    if (error_catch(compile, user, &caught)) {
        caught.kind = caught.kind == ERROR_FAIL ? ERROR_REJECT : caught.kind; // it is bad input
        error_raise(&caught);
    }

    const hx_entry *entries = user->file->contract->entries;
    size_t count = 0;
    while (entries[count].name) {
        count++;
    }
    user->stages = hx_alloc(arena, count + 1, sizeof *user->stages);
    for (size_t i = 0; i < count; i++) {
        user->stages[i].entry = &entries[i];
        find_passes(user, &user->stages[i], defines);
    }
    user->shape = hx_buffer_new(user->device, sizeof(entry_shape));
    return user;
}

static stage *find_stage(const hx_user *user, const char *entry)
{
    for (stage *each = user->stages; each->entry; each++) {
        if (strcmp(each->entry->name, entry) == 0) {
            return each;
        }
    }
    hx_fail("the case declares no entry %s", entry);
}

bool hx_user_has(const hx_user *user, const char *entry)
{
    return user->task ? task_has(user->task, entry) : find_stage(user, entry)->pass_count > 0;
}

bool hx_user_takes_texture(const hx_user *user, const char *entry)
{
    return !user->task && find_stage(user, entry)->passes[0].extras.texture;
}

// The first run at a size is never a timed one, so no timed run comes here with new scalars.
static const entry_shape *shape_for(const hx_user *user, stage *step, const hx_arg *args,
                                    const size_t count)
{
    if (step->pass_count == 0 ||
        count + HX_COUNT(step->passes[0].extras.kinds) >= BACKEND_MAX_ARGS) {
        hx_fail("%s is absent, or has too many arguments", step->entry->name);
    }
    hx_arg sizes[BACKEND_MAX_ARGS] = {hx_arg_buffer(user->shape)};
    size_t scalars = 0;
    for (size_t i = 0; i < count; i++) {
        if (args[i].kind == HX_ARG_VALUE) {
            step->shaped = step->shaped && step->scalars[scalars] == args[i].value[0];
            step->scalars[scalars++] = args[i].value[0];
            sizes[scalars] = hx_arg_u64(args[i].value[0]);
        }
    }
    if (!step->shaped) {
        const strings names = contract_parameter_names(user->arena, step->entry);
        contract_name_buffers(&names, args, count);
        hx_buffer_fill(user->shape, 0, HX_POISON, sizeof step->shape);
        hx_kernel_launch(step->shaper, hx_shape_groups(1, 1), sizes, scalars + 1);
        hx_buffer_read(user->shape, 0, &step->shape, sizeof step->shape);
        step->shaped = true;
    }
    return &step->shape;
}

static uint64_t given_or(const uint64_t given, const uint64_t otherwise)
{
    return given == SHAPE_UNDEFINED ? otherwise : given;
}

uint64_t hx_user_setting(hx_user *user, const char *entry, const hx_arg *args, const size_t count,
                         const uint64_t otherwise)
{
    if (user->task) {
        return task_setting(user->task, entry, otherwise);
    }
    return given_or(shape_for(user, find_stage(user, entry), args, count)->setting, otherwise);
}

static HX_NORETURN void reject_macro(const hx_user *user, const pass *at, const shape_macro macro,
                                     const uint64_t value)
{
    const char *name = shape_macros[macro].name;
    const char *where = user_file_locate(user->arena, user->file, at->name);
    if (value == SHAPE_UNDEFINED) {
        hx_reject("%s: %s has a further parameter, whose size %s must give", where, at->name, name);
    }
    hx_reject("%s: %s cannot be launched with %s = %" PRId64, where, at->name, name,
              (int64_t)value);
}

static uint64_t required_bytes(const hx_user *user, const pass *at, const shape_macro macro,
                               const uint64_t value)
{
    if (value > INT64_MAX) {
        reject_macro(user, at, macro, value);
    }
    return value;
}

static hx_shape pass_shape(const hx_user *user, const pass *at, const uint64_t *macros,
                           const uint64_t items)
{
    const uint64_t size = given_or(macros[SHAPE_GROUP_SIZE], at->default_group_size);
    if (size == 0 || size > INT32_MAX) {
        reject_macro(user, at, SHAPE_GROUP_SIZE, size);
    }
    // NVIDIA's OpenCL understates a kernel's limit, so only CUDA's is held to.
    const uint32_t most = hx_kernel_max_group_size(at->kernel);
    if (size > most && strcmp(hx_device_describe(user->device)->backend, "cuda") == 0) {
        hx_skip("%s cannot run in groups of %" PRIu64 " work items; its limit here is %u", at->name,
                size, most);
    }
    const uint64_t groups = given_or(macros[SHAPE_GROUPS], (items + size - 1) / size);
    if (groups > INT32_MAX) {
        reject_macro(user, at, SHAPE_GROUPS, groups);
    }
    return hx_shape_groups(groups, (uint32_t)size);
}

void hx_user_launch(hx_user *user, const char *entry, const hx_arg *args, const size_t count)
{
    if (user->task) {
        task_launch(user->task, entry, args, count);
        return;
    }
    stage *step = find_stage(user, entry);
    const entry_shape *shape = shape_for(user, step, args, count);
    const bool cuda = strcmp(hx_device_describe(user->device)->backend, "cuda") == 0;
    hx_buffer *scratch = NULL;
    for (size_t p = 0; p < step->pass_count; p++) {
        const pass *at = &step->passes[p];
        const uint64_t *macros = shape->passes[p];
        // A CUDA texture has its sampler within it, so that parameter gets a word that nothing
        // reads.
        hx_arg all[BACKEND_MAX_ARGS] = {args[0], hx_arg_u32(0)};
        size_t given = count + (cuda && at->extras.sampler);
        memcpy(all + 1 + given - count, args + 1, (count - 1) * sizeof *args);
        for (size_t i = 0; i < at->extras.count; i++) {
            if (at->extras.kinds[i] == HX_ARG_LOCAL) {
                all[given++] = hx_arg_local(
                    required_bytes(user, at, SHAPE_LOCAL_BYTES, macros[SHAPE_LOCAL_BYTES]));
                continue;
            }
            if (!scratch) {
                const uint64_t bytes = required_bytes(user, at, SHAPE_SCRATCH_BYTES,
                                                      shape->passes[0][SHAPE_SCRATCH_BYTES]);
                scratch = hx_buffer_scratch(user->device, bytes);
            }
            all[given++] = hx_arg_buffer(scratch);
        }
        // CUDA reads no argument beyond the kernel's own, but takes the size from this one.
        if (user->file->cuda && macros[SHAPE_LOCAL_BYTES] != SHAPE_UNDEFINED) {
            all[given++] = hx_arg_local(
                required_bytes(user, at, SHAPE_LOCAL_BYTES, macros[SHAPE_LOCAL_BYTES]));
        }
        hx_kernel_launch(at->kernel, pass_shape(user, at, macros, shape->items), all, given);
    }
    if (scratch) {
        hx_buffer_release(scratch);
    }
}

hx_buffer *hx_user_output(const hx_user *user, const char *name)
{
    if (!user->task) {
        hx_fail("only a module's variant sizes its own outputs");
    }
    return task_output(user->task, name);
}
