// Puts together a prelude, the macros, the user's file and the kernels that give its launch shapes.
#include "program.h"

#include "driver/checked/sources.h"
#include "signature.h"
#include "translate.h"

#include <string.h>

// NVRTC has none of the host's headers. user_cuda.cuh gives what kernels take from these.
static const char *const host_headers[] = {
    "assert.h",
    "cassert",
    "cfloat",
    "climits",
    "cmath",
    "cstddef",
    "cstdint",
    "cstdio",
    "cstdlib",
    "cuda.h",
    "float.h",
    "limits.h",
    "math.h",
    "stddef.h",
    "stdint.h",
    "stdio.h",
    "stdlib.h",
    "cuda_runtime.h",
    "device_launch_parameters.h",
};

static bool includes_host_header(hx_arena *arena, const char *line)
{
    const char *name = source_included_name(arena, line, '<');
    name = name ? name : source_included_name(arena, line, '"');
    for (size_t i = 0; name && i < HX_COUNT(host_headers); i++) {
        if (strcmp(name, host_headers[i]) == 0) {
            return true;
        }
    }
    return false;
}

static const char *without_host_headers(hx_arena *arena, const char *text)
{
    const strings lines = strings_split(arena, text, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        lines.items[i] = includes_host_header(arena, lines.items[i]) ? "" : lines.items[i];
    }
    return strings_join(arena, &lines, "\n");
}

// In C the file's own #define would win, and a sweep would time one value under many names.
static void override_defines(hx_arena *arena, const tokens *words, const strings *macros)
{
    for (token *at = words->items + 1; at->text[0]; at++) {
        if (at->directive && (token_is(at - 1, "define") || token_is(at - 1, "undef")) &&
            strings_contain(macros, at->text)) {
            at->output = hx_format(arena, "HX_OVERRIDDEN_%s", at->text);
        }
    }
}

// The toolkit's headers have names such as VALUE of their own, which a typedef leaves alone.
static void add_defines_for_cuda(builder *source, const char *defines)
{
    char *rest = hx_format(source->arena, "%s", defines);
    for (char *name; (name = hx_text_word(&rest));) {
        char *value = strchr(name, '=');
        if (value && signature_is_type(source->arena, value + 1)) {
            *value++ = '\0';
            builder_add(source, hx_format(source->arena, "typedef %s %s;\n#define %s %s\n", value,
                                          name, name, name));
        } else {
            source_add_defines(source, name);
        }
    }
}

// The macros go through the translation too, since their values may be types.
static void add_user_text(builder *source, const user_kernel *kernel, const char *defines,
                          const bool translated)
{
    hx_arena *arena = source->arena;
    const user_file *file = kernel->file;
    builder head = {.arena = arena};
    (file->cuda ? add_defines_for_cuda : source_add_defines)(&head, defines);
    for (size_t i = 0; i < kernel->macros.count; i++) {
        const char *name = kernel->macros.items[i];
        builder_add(&head, hx_format(arena, "#line 1 \"-D %s\"\n#define %s %s\n", name, name,
                                     kernel->values.items[i]));
    }
    const tokens parts[] = {
        tokens_split(arena, head.text),
        tokens_split(arena, file->cuda ? without_host_headers(arena, file->text) : file->text),
    };
    override_defines(arena, &parts[1], &kernel->macros);
    for (size_t i = 0; i < HX_COUNT(parts); i++) {
        if (translated) {
            translate_for_cuda(arena, &parts[i]);
        }
        builder_add(source, tokens_join(arena, &parts[i]));
    }
}

// NVRTC reports a fault in a macro where it is used, so that line passes for the macro's own.
static void add_store(builder *source, const user_kernel *kernel, const size_t offset,
                      const char *macro)
{
    hx_arena *arena = source->arena;
    const bool given = strings_contain(&kernel->macros, macro);
    const char *place =
        given ? hx_format(arena, "-D %s:1", macro) : user_file_find(arena, kernel->file, macro);
    if (place) {
        const char *colon = strrchr(place, ':');
        builder_add(source, hx_format(arena, "#ifdef %s\n#line %s \"%.*s\"\n", macro, colon + 1,
                                      (int)(colon - place), place));
        builder_add(source, hx_format(arena, "hx_shape[%zu] = %s;\n#endif\n",
                                      offset / sizeof(uint64_t), macro));
    }
}

const char *user_program_shaper(hx_arena *arena, const hx_entry *entry)
{
    return hx_format(arena, "hx_shape_%s", entry->name);
}

static void add_shaper(builder *source, const user_kernel *kernel, const hx_entry *entry)
{
    hx_arena *arena = source->arena;
    const bool cuda = kernel->file->cuda;
    builder_add(source, hx_format(arena, "#line 1 \"the launch shape of %s\"\n", entry->name));
    builder_add(source, hx_format(arena, "%s void %s(%s unsigned long *hx_shape",
                                  cuda ? "extern \"C\" __global__" : "__kernel",
                                  user_program_shaper(arena, entry), cuda ? "" : "__global"));
    const strings parameters = contract_parameters(arena, entry);
    for (size_t i = 0; i < parameters.count; i++) {
        if (!strchr(parameters.items[i], '*')) {
            builder_add(source, ", unsigned long");
            builder_add(source, strrchr(parameters.items[i], ' '));
        }
    }
    builder_add(source, hx_format(arena, ")\n{\nhx_shape[0] = %s;\n", entry->items));
    if (entry->setting) {
        add_store(source, kernel, offsetof(entry_shape, setting), entry->setting);
    }
    size_t offset = offsetof(entry_shape, passes);
    for (size_t pass = 0; pass < USER_MAX_PASSES; pass++) {
        const char *name = contract_pass(arena, entry, pass);
        const bool present = user_file_mentions(kernel->file, name);
        for (shape_macro macro = 0; macro < SHAPE_MACROS; macro++, offset += sizeof(uint64_t)) {
            if (present && (pass == 0 || macro != SHAPE_SCRATCH_BYTES)) {
                // The general form may use a scalar that this entry lacks.
                const char *own = contract_own_macro(arena, name, macro);
                builder_add(source, hx_format(arena, "#ifndef %s\n", own));
                add_store(source, kernel, offset, shape_macros[macro].name);
                builder_add(source, "#endif\n");
                add_store(source, kernel, offset, own);
            }
        }
    }
    builder_add(source, "}\n");
}

builder user_program_source(hx_arena *arena, const user_kernel *kernel,
                            const hx_device_info *device, const char *defines)
{
    const user_file *file = kernel->file;
    const bool translated = !file->cuda && strcmp(device->backend, "cuda") == 0;
    builder source = {.arena = arena};
    source_add_prelude(&source, sources_on_disk(arena),
                       file->cuda ? "user_cuda.cuh" : "prelude.cl");
    if (translated) {
        source_add_prelude(&source, sources_on_disk(arena), "user_opencl.cuh");
    }
    add_user_text(&source, kernel,
                  hx_format(arena, "%s COMPUTE_UNITS=%u MAX_LOCAL_BYTES=%zu", defines,
                            device->compute_units, device->local_bytes),
                  translated);
    return source;
}

const char *user_program_text(hx_arena *arena, const user_kernel *kernel,
                              const hx_device_info *device, const char *defines)
{
    const user_file *file = kernel->file;
    builder source = user_program_source(arena, kernel, device, defines);
    // OpenCL's own refuse operands of two types.
    builder_add(&source, "#undef min\n#define min(a, b) ((a) < (b) ? (a) : (b))\n"
                         "#undef max\n#define max(a, b) ((a) > (b) ? (a) : (b))\n");
    for (const hx_entry *entry = file->contract->entries; entry->name; entry++) {
        if (user_file_mentions(file, entry->name)) {
            add_shaper(&source, kernel, entry);
        }
    }
    return source.text;
}

const char *const *user_program_kernels(hx_arena *arena, const user_file *file)
{
    strings names = {0};
    for (const hx_entry *entry = file->contract->entries; entry->name; entry++) {
        for (size_t pass = 0; pass < USER_MAX_PASSES; pass++) {
            const char *name = contract_pass(arena, entry, pass);
            if (user_file_mentions(file, name)) {
                strings_add(arena, &names, name);
            }
        }
    }
    strings_add(arena, &names, NULL);
    return names.items;
}
