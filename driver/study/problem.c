// The reference is checked like a variant, but a fault in it is bad input.
#include "problem.h"

#include "core/error.h"
#include "driver/checked/device.h"
#include "execution.h"
#include "inputs.h"

#include <string.h>

problem *problem_open(hx_arena *arena, const study_file *study, const strings *values,
                      const uint64_t seed)
{
    problem *made = hx_alloc(arena, 1, sizeof *made);
    *made = (problem){.arena = arena, .point = layout_at(arena, study, values)};
    const size_t count = study->array_count;
    for (size_t d = 0; d < HX_COUNT(made->draws); d++) {
        made->draws[d] = (problem_draw){
            d ? hx_random(~seed, d) : seed, hx_alloc(arena, count, sizeof(numbers)),
            hx_alloc(arena, count, sizeof(numbers)), study->reference.pass_count == 0};
    }
    for (size_t i = 0; i < count; i++) {
        const study_array *array = &study->arrays[i];
        if (array->input && array->input->kind == ARRAY_FILE) {
            made->draws[1].inputs[i] = made->draws[0].inputs[i] = inputs_read(arena, array->input);
        }
        if (array->truth && array->truth->kind == ARRAY_FILE) {
            made->draws[0].truths[i] = inputs_read(arena, array->truth);
        }
    }
    return made;
}

const numbers *problem_inputs(problem *self, const size_t draw)
{
    const problem_draw *data = &self->draws[draw];
    for (size_t i = 0; i < self->point.slot_count; i++) {
        const array_slot *array = &self->point.slots[i];
        if (array->shared->input && !data->inputs[i].data) {
            data->inputs[i] = inputs_generate(self->arena, &self->point, array, data->seed);
        }
    }
    return data->inputs;
}

typedef struct solving {
    problem *posed;
    size_t draw;
    hx_arena *arena;
    hx_device *device;
} solving;

static void run_once(const execution *reference)
{
    execution_reset(reference);
    execution_run(reference);
    hx_device_finish(reference->device);
    device_check_guards(reference->device);
    device_check_inputs(reference->device);
}

// An element can look like poison by chance, so it counts as unwritten only if it follows a second
// fill too.
static void require_written(const execution *reference, const size_t slot, const numbers *truth)
{
    const array_slot *array = &reference->bound->names.slots[slot];
    hx_buffer *output = reference->buffers[slot];
    const char *again = NULL;
    for (size_t i = 0; i < truth->count && !array->shared->input; i++) {
        if (!number_is_poison(truth, i)) {
            continue;
        }
        if (!again) {
            const size_t bytes = hx_buffer_bytes(output);
            hx_buffer_write(output, 0, hx_alloc(reference->arena, bytes, 1), bytes);
            run_once(reference);
            again = hx_buffer_fetch(output);
        }
        if (!number_is_poison(&(numbers){truth->type, truth->count, again}, i)) {
            hx_fail("%s is not written, or is read first; if that is meant, give %s its first "
                    "values in [arguments]",
                    layout_element(reference->arena, array, i), array->shared->name);
        }
    }
}

static void solve(void *argument)
{
    const solving *job = argument;
    const layout *point = &job->posed->point;
    const binding bound =
        binding_of_reference(job->arena, point, hx_device_describe(job->device)->compute_units);
    if (bound.ruled_out) {
        hx_skip("needs %s", bound.ruled_out);
    }
    execution reference = execution_open(job->arena, job->device, &bound, false);
    execution_load(&reference, problem_inputs(job->posed, job->draw));
    run_once(&reference);
    numbers *truths = job->posed->draws[job->draw].truths;
    for (size_t i = 0; i < point->slot_count; i++) {
        const array_slot *array = &bound.names.slots[i];
        if (array->shared->truth && array->shared->truth->kind == ARRAY_REFERENCE) {
            void *data = hx_resize(job->posed->arena, NULL, array->count, array->type.bytes);
            hx_buffer_read(reference.buffers[i], 0, data, array->count * array->type.bytes);
            truths[i] = (numbers){array->type, array->count, data};
            require_written(&reference, i, &truths[i]);
        }
    }
    execution_close(&reference);
}

const numbers *problem_truths(problem *self, const size_t draw, hx_arena *arena, hx_device *device)
{
    error caught;
    if (!self->draws[draw].solved &&
        error_catch(solve, &(solving){self, draw, arena, device}, &caught)) {
        if (caught.kind == ERROR_SKIP) {
            hx_skip("the reference cannot run: %s", caught.message);
        }
        if (caught.kind == ERROR_FAIL) {
            hx_reject("%s: in the reference, %s", self->point.study->reference.passes->where,
                      caught.message);
        }
        error_raise(&caught);
    }
    self->draws[draw].solved = true;
    return self->draws[draw].truths;
}
