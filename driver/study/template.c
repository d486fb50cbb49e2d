// Guesses a study from a file's kernels. Every size is the same, so that it runs as it stands.
#include "study.h"

#include "driver/base/document.h"
#include "macros.h"
#include "preprocess.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define SIZE_NAMES                                                                                 \
    "[nmkwh]|n?(_)@([xyz]|rows|cols|items|elements)|num*|*@(width|height|depth|rows|cols|columns|" \
    "count|size|len|length)"
#define REFERENCE_NAMES "*reference*|ref|*_ref|ref_*"
#define BUILT_IN_MACROS                                                                            \
    "@(CLK|CL|M|FLT|DBL|CHAR|UCHAR|SHRT|USHRT|INT|UINT|LONG|ULONG|CUDART|HUGE|SUBGROUP|HX)_*|"     \
    "INFINITY|NAN|NULL|MAXFLOAT|COMPUTE_UNITS|MAX_LOCAL_BYTES"

static const char *const axis_names[] = {"*width|w|n?(_)x|*cols|*columns|n",
                                         "*height|h|n?(_)y|*rows|m", "*depth|n?(_)z|k"};

typedef struct guess {
    hx_arena *arena;
    const user_file *file;
    const char *written;
    tokens words;
    const declaration *kernels;
    macro_list macros; // that the file lacks
    strings sizes;     // the parameters that look like sizes
    strings axes;      // one of those for each dimension of the launch
    const char *shape; // of every array
    bool exact;        // the launch covers that shape
} guess;

static bool matches(const guess *self, const char *patterns, const char *name, const int flags)
{
    return fnmatch(hx_format(self->arena, "@(%s)", patterns), name, FNM_EXTMATCH | flags) == 0;
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

// A name in capitals that nothing defines is a type if a declaration starts with it, else a size.
static void find_macros(guess *self)
{
    for (const token *at = self->words.items + 1; at->text[0]; at++) {
        const bool wanted = matches(self, "[A-Z]*([A-Z0-9_])", at->text, 0) ||
                            matches(self, "block_size_[xyz]", at->text, 0);
        if (!wanted || matches(self, BUILT_IN_MACROS, at->text, 0) ||
            strings_contain(&self->macros.names, at->text) ||
            macros_declared(self->file, at->text)) {
            continue;
        }
        bool known = token_is(at + 1, "(");
        bool type = false;
        for (const token *use = self->words.items + 1; use->text[0]; use++) {
            type = type || (token_is(use, at->text) && token_is_name(use + 1));
            known = known ||
                    (token_is(use, at->text) && token_is(use + 1, "=") && !token_is(use + 2, "="));
        }
        for (const declaration *kernel = self->kernels; kernel->name; kernel++) {
            for (size_t i = 0; i < kernel->parameter_count; i++) {
                const kernel_parameter *each = &kernel->parameters[i];
                known = known || token_is(at, each->name);
                type = type || (each->unknown && token_is(at, each->unknown));
            }
        }
        if (!known) {
            strings_add(self->arena, &self->macros.names, at->text);
            strings_add(self->arena, &self->macros.values, type ? "float" : "16");
        }
    }
}

static size_t dimensions_of(const declaration *kernel)
{
    size_t dimensions = 1;
    for (const token *at = kernel->body; at + 2 < kernel->end; at++) {
        const bool opencl = fnmatch("get_@(global|group|local)_id", at->text, FNM_EXTMATCH) == 0;
        const bool cuda = token_is(at, "blockIdx") || token_is(at, "threadIdx");
        const char *axes = opencl ? "012" : "xyz";
        const char *axis = opencl || cuda ? strchr(axes, at[2].text[0]) : NULL;
        dimensions =
            axis && (size_t)(axis - axes) >= dimensions ? (size_t)(axis - axes) + 1 : dimensions;
    }
    return dimensions;
}

static bool is_whole_number(const kernel_parameter *each)
{
    return each->kind == HX_ARG_VALUE && each->lanes == 1 && !type_is_real(each->type);
}

static const char *choose_axis(const guess *self, const size_t axis)
{
    for (size_t i = 0; i < self->sizes.count; i++) {
        if (matches(self, axis_names[axis], self->sizes.items[i], FNM_CASEFOLD)) {
            return self->sizes.items[i];
        }
    }
    return self->sizes.items[axis < self->sizes.count ? axis : 0];
}

static void find_sizes(guess *self)
{
    hx_arena *arena = self->arena;
    size_t dimensions = 1;
    for (const declaration *kernel = self->kernels; kernel->name; kernel++) {
        dimensions = dimensions_of(kernel) > dimensions ? dimensions_of(kernel) : dimensions;
        for (size_t i = 0; i < kernel->parameter_count; i++) {
            const kernel_parameter *each = &kernel->parameters[i];
            if (is_whole_number(each) && matches(self, SIZE_NAMES, each->name, FNM_CASEFOLD)) {
                strings_intern(arena, &self->sizes, each->name);
            }
        }
    }
    if (self->sizes.count == 0) {
        strings_add(arena, &self->sizes, "size");
    }
    const size_t extents = dimensions == 1 && self->sizes.count > 1 ? 2 : dimensions;
    self->exact = extents == dimensions;
    for (size_t axis = 0; axis < extents; axis++) {
        const char *name = choose_axis(self, axis);
        self->shape = axis ? hx_format(arena, "%s, %s", name, self->shape) : name;
        if (axis < dimensions) {
            strings_add(arena, &self->axes, name);
        }
    }
}

static const char *shape_of(const guess *self, const kernel_parameter *each)
{
    const uint32_t lanes = each->lanes == 3 && !self->file->cuda ? 4 : each->lanes;
    return lanes > 1 ? hx_format(self->arena, "%s, %u", self->shape, lanes) : self->shape;
}

static const char *number_for(const guess *self, const kernel_parameter *each)
{
    const char *one = type_is_real(each->type) ? "1.0" : "1";
    strings lanes = {0};
    while (lanes.count < each->lanes) {
        strings_add(self->arena, &lanes, one);
    }
    return lanes.count > 1
               ? hx_format(self->arena, "vector(%s)", strings_join(self->arena, &lanes, ", "))
               : one;
}

// An array that the kernel names once, to assign at its own place, needs no first values.
static bool is_only_written(const guess *self, const declaration *kernel, const char *name)
{
    for (token *at = kernel->body; self->exact && at < kernel->end; at++) {
        if (token_is(at, name) && token_is(at + 1, "[")) {
            const token *close = token_closing(at + 1);
            return declaration_uses(kernel, name) == 2 && close + 2 < kernel->end &&
                   token_is(close + 1, "=") && !token_is(close + 2, "=") &&
                   !declaration_uses(kernel, "get_group_id") &&
                   !declaration_uses(kernel, "__syncthreads");
        }
    }
    return false;
}

static void add_parameter(const guess *self, const declaration *kernel,
                          const kernel_parameter *each, builder *arguments, builder *expect)
{
    const char *shape = shape_of(self, each);
    const bool output = each->kind == HX_ARG_BUFFER && !each->constant;
    if (each->kind == HX_ARG_VALUE) {
        document_add(arguments, "%s = %s\n", each->name, number_for(self, each));
    } else if (output && is_only_written(self, kernel, each->name)) {
        document_add(expect, "%s = reference[%s]\n", each->name, shape);
    } else if (each->kind != HX_ARG_LOCAL && each->kind != HX_ARG_SAMPLER) {
        const bool whole = each->type.kind && !type_is_real(each->type);
        document_add(arguments, "%s = %s[%s]\n", each->name,
                     whole ? "integers(0, 32)" : "uniform(0, 1)", shape);
        if (output) {
            document_add(expect, "%s = reference\n", each->name);
        }
    }
}

static void add_data(const guess *self, builder *text)
{
    builder expect = {.arena = self->arena};
    builder_add(&expect, "");
    strings given = {0};
    strings_add_all(self->arena, &given, &self->sizes);
    builder_add(text, "[arguments]\n");
    const size_t extents = self->axes.count + !self->exact;
    for (size_t i = 0; i < self->sizes.count; i++) {
        document_add(text, "%s = %d\n", self->sizes.items[i],
                     extents == 1   ? 65536
                     : extents == 2 ? 256
                                    : 32);
    }
    for (const declaration *kernel = self->kernels; kernel->name; kernel++) {
        for (size_t i = 0; i < kernel->parameter_count; i++) {
            const kernel_parameter *each = &kernel->parameters[i];
            if (!strings_contain(&given, each->name)) {
                strings_add(self->arena, &given, each->name);
                add_parameter(self, kernel, each, text, &expect);
            }
        }
    }
    document_add(text, "\n[expect]\n%stolerance = 1e-5\n", expect.text);
}

// A template's arguments are guessed too.
static const char *function_of(const guess *self, const declaration *kernel)
{
    strings arguments = {0};
    for (const token *at = kernel->first + 1;
         token_is(kernel->first, "template") && !token_is(at, ">") && at < kernel->body; at++) {
        if (token_is(at, "<") || token_is(at, ",")) {
            const bool type = token_is(at + 1, "typename") || token_is(at + 1, "class");
            strings_add(self->arena, &arguments,
                        type                       ? "float"
                        : token_is(at + 1, "bool") ? "true"
                                                   : "16");
        }
    }
    return arguments.count ? hx_format(self->arena, "%s<%s>", kernel->name,
                                       strings_join(self->arena, &arguments, ", "))
                           : kernel->name;
}

static void add_launch(const guess *self, builder *text, const declaration *kernel)
{
    hx_arena *arena = self->arena;
    const strings axes = {self->axes.items, dimensions_of(kernel)};
    document_add(text, "kernel = %s:%s\nitems = %s\n", self->written, function_of(self, kernel),
                 strings_join(arena, &axes, ", "));
    const tokens plain = preprocess(arena, self->file, &(strings){0}, &(strings){0});
    const declaration *as_written = declarations_read(arena, &plain, &(strings){0});
    while (as_written->name && strcmp(as_written->name, kernel->name) != 0) {
        as_written++;
    }
    strings group = {0};
    for (size_t i = 0; i < self->macros.names.count; i++) {
        const char *name = self->macros.names.items[i];
        document_add(text, "%s = %s\n", name, self->macros.values.items[i]);
        if (as_written->name && declaration_uses(as_written, name) && group.count < axes.count &&
            matches(self, "[TB][XYZS]|TILE*|BLOCK*|GROUP*|WG*|LOCAL*", name, FNM_CASEFOLD)) {
            strings_add(arena, &group, name);
        }
    }
    if (group.count) { // TX before TY
        qsort(group.items, group.count, sizeof *group.items, by_text);
    }
    while (group.count && group.count < axes.count) {
        strings_add(arena, &group, group.items[0]);
    }
    if (group.count && kernel->group.count == 0) {
        document_add(text, "group = %s\n", strings_join(arena, &group, ", "));
    }
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        if (kernel->parameters[i].kind == HX_ARG_LOCAL) {
            document_add(text, "%s = local[1024]\n", kernel->parameters[i].name);
        }
    }
    if (declaration_uses(kernel, "__shared__") &&
        declaration_uses(kernel, "extern") > token_is(kernel->first, "extern")) {
        builder_add(text, "shared = 4096\n");
    }
}

const char *study_template(hx_arena *arena, const user_file *file, const char *written)
{
    guess self = {.arena = arena, .file = file, .written = written};
    for (int round = 0; round < 2; round++) { // the second knows the types that were macros
        self.words = preprocess(arena, self.file, &self.macros.names, &self.macros.values);
        self.kernels = declarations_read(arena, &self.words, &(strings){0});
        find_macros(&self);
    }
    find_sizes(&self);
    if (!self.kernels->name) {
        hx_reject("%s: it defines no kernel", file->path);
    }
    const declaration *reference = self.kernels;
    for (const declaration *kernel = self.kernels; kernel->name; kernel++) {
        reference =
            matches(&self, REFERENCE_NAMES, kernel->name, FNM_CASEFOLD) ? kernel : reference;
    }
    const bool is_own =
        matches(&self, REFERENCE_NAMES, reference->name, FNM_CASEFOLD) && self.kernels[1].name;
    builder text = {.arena = arena};
    builder_add(&text,
                "# The sizes, inputs and launches are guesses from the kernels' signatures.\n"
                "# A list, such as 8, 16, 32, sweeps a number or a macro.\n\n");
    add_data(&self, &text);
    document_add(
        &text, "\n%s[reference]\n",
        is_own ? ""
               : "# So far a kernel is its own truth, which proves little.\n# Name a plain one "
                 "here, or npy files in [expect].\n");
    add_launch(&self, &text, reference);
    for (const declaration *kernel = self.kernels; kernel->name; kernel++) {
        if (kernel != reference || !is_own) {
            document_add(&text, "\n[variant %s]\n", kernel->name);
            add_launch(&self, &text, kernel);
        }
    }
    return text.text;
}
