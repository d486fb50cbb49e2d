// Each array becomes the kind of checked buffer that its role asks for.
#include "execution.h"

#include "driver/checked/device.h"

execution execution_open(hx_arena *arena, hx_device *device, const binding *bound,
                         const bool sampled)
{
    execution made = {
        .arena = arena,
        .device = device,
        .bound = bound,
        .passes = hx_alloc(arena, bound->pass_count, sizeof *made.passes),
        .arguments = hx_alloc(arena, bound->pass_count, sizeof(hx_arg *)),
        .buffers = hx_alloc(arena, bound->names.slot_count, sizeof(hx_buffer *)),
        .originals = hx_alloc(arena, bound->names.slot_count, sizeof(hx_buffer *)),
    };
    for (size_t p = 0; p < bound->pass_count; p++) {
        made.passes[p] = compile_pass(arena, device, &bound->passes[p], sampled);
        made.arguments[p] =
            hx_alloc(arena, bound->passes[p].kernel->parameter_count + 1, sizeof(hx_arg));
    }
    return made;
}

static size_t bytes_of(const array_slot *array)
{
    return array->count * array->type.bytes;
}

static const void *as_taken(hx_arena *arena, const array_slot *array, const numbers *input)
{
    const setting *line = &array->source->line;
    return numbers_convert(arena, input, array->type, line->where, line->key).data;
}

// A fill leaves out the bytes after the last whole word, which could hold an earlier answer.
static hx_buffer *new_output(hx_device *device, const size_t bytes)
{
    hx_buffer *output = hx_buffer_output(device, bytes);
    const uint32_t poison = HX_POISON;
    const size_t rest = bytes % sizeof poison;
    if (rest) {
        hx_buffer_write(output, bytes - rest, &poison, rest);
    }
    return output;
}

static void load_buffer(execution *self, const size_t slot, const numbers *input)
{
    const array_slot *array = &self->bound->names.slots[slot];
    const size_t bytes = bytes_of(array);
    if (!array->shared->input) {
        self->buffers[slot] =
            self->buffers[slot] ? self->buffers[slot] : new_output(self->device, bytes);
        return;
    }
    const bool in_place = array->shared->truth && array->writable;
    hx_buffer **kept = in_place ? &self->originals[slot] : &self->buffers[slot];
    hx_arena *scratch = hx_arena_new(self->arena);
    const void *data = as_taken(scratch, array, input);
    if (*kept) {
        hx_buffer_write(*kept, 0, data, bytes);
    } else if (in_place) {
        *kept = hx_buffer_from(self->device, data, bytes);
        self->buffers[slot] = hx_buffer_new(self->device, bytes);
        self->restores = true;
    } else if (self->simulated) {
        *kept = hx_buffer_from(self->device, data, bytes);
    } else {
        *kept = hx_buffer_input(self->device, array->shared->name, data, bytes);
    }
    hx_arena_free(scratch);
}

// A sampler is that of the kernel's last image, since all have the pass's sampling.
static void load_arguments(const execution *self, const bound_pass *pass, hx_arg *arguments,
                           const numbers *inputs)
{
    const size_t count = pass->kernel->parameter_count;
    const hx_texture *texture = NULL;
    for (size_t i = 0; i < count; i++) {
        const bound_argument *each = &pass->arguments[i];
        const hx_arg_kind kind = each->parameter->kind;
        arguments[i] = each->value;
        if (kind == HX_ARG_TEXTURE || kind == HX_ARG_IMAGE) {
            hx_arena *scratch = hx_arena_new(self->arena);
            texture = hx_texture_from(
                self->device, &each->texture,
                as_taken(scratch, &self->bound->names.slots[each->slot], &inputs[each->slot]));
            arguments[i] = kind == HX_ARG_IMAGE ? hx_arg_image(texture) : hx_arg_texture(texture);
            hx_arena_free(scratch);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (pass->arguments[i].parameter->kind == HX_ARG_SAMPLER) {
            arguments[i] = hx_arg_sampler(texture);
        }
    }
    // CUDA reads no argument beyond the kernel's own, but takes the size from this one.
    arguments[count] = hx_arg_local(pass->shared_bytes);
}

void execution_load(execution *self, const numbers *inputs)
{
    const binding *bound = self->bound;
    for (size_t slot = 0; slot < bound->names.study->array_count; slot++) {
        if (bound->names.slots[slot].is_buffer) {
            load_buffer(self, slot, &inputs[slot]);
            device_name_buffer(self->buffers[slot], bound->names.slots[slot].shared->name);
        }
    }
    for (size_t p = 0; p < bound->pass_count; p++) {
        load_arguments(self, &bound->passes[p], self->arguments[p], inputs);
    }
}

void execution_reset(const execution *self)
{
    for (size_t slot = 0; slot < self->bound->names.slot_count; slot++) {
        const hx_buffer *original = self->originals[slot];
        if (original) {
            hx_buffer_copy(self->buffers[slot], 0, original, 0, hx_buffer_bytes(original));
        }
    }
}

static void launch(const execution *self, const size_t index)
{
    const bound_pass *pass = &self->bound->passes[index];
    hx_arg *arguments = self->arguments[index];
    const size_t count = pass->kernel->parameter_count;
    for (size_t i = 0; i < count; i++) {
        if (pass->arguments[i].parameter->kind == HX_ARG_BUFFER) {
            arguments[i] = hx_arg_buffer(self->buffers[pass->arguments[i].slot]);
        }
    }
    hx_kernel_launch_grid(self->passes[index].kernel, self->passes[index].grid, arguments,
                          count + (pass->shared_bytes > 0));
}

void execution_run(const execution *self)
{
    const layout *names = &self->bound->names;
    for (size_t slot = names->study->array_count; slot < names->slot_count; slot++) {
        const array_slot *own = &names->slots[slot];
        const bool cleared = own->source->kind == ARRAY_ZEROS;
        const size_t bytes = cleared ? (bytes_of(own) + 3) / 4 * 4 : bytes_of(own);
        self->buffers[slot] = own->is_buffer ? hx_buffer_scratch(self->device, bytes) : NULL;
        device_name_buffer(self->buffers[slot], own->source->line.key);
        if (own->is_buffer && cleared) {
            hx_buffer_clear(self->buffers[slot]);
        }
    }
    for (size_t p = 0; p < self->bound->pass_count; p++) {
        launch(self, p);
    }
    for (size_t slot = names->study->array_count; slot < names->slot_count; slot++) {
        if (self->buffers[slot]) {
            hx_buffer_release(self->buffers[slot]);
        }
    }
}

void execution_close(const execution *self)
{
    for (size_t slot = 0; slot < self->bound->names.study->array_count; slot++) {
        if (self->buffers[slot]) {
            hx_buffer_release(self->buffers[slot]);
        }
        if (self->originals[slot]) {
            hx_buffer_release(self->originals[slot]);
        }
    }
    device_trim_pool(self->device);
}
