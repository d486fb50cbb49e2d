// Launches the kernels that work on the keys alone.
#include "keys.h"

#include "engine.h"

#include <inttypes.h>

#define KEY_ARGS(keys)                                                                             \
    hx_arg_buffer((keys)->buffer), hx_arg_u32((keys)->words), hx_arg_u32((keys)->count),           \
        hx_arg_u32((keys)->bins)

static void *set_up_program(hx_arena *arena, hx_device *device, const uint64_t unused)
{
    (void)arena, (void)unused;
    return hx_program_load(device, "library/scatter/kernels/keys.cl", "");
}

static hx_kernel *kernel_named(const scatter_keys *keys, const char *name)
{
    return hx_program_kernel(call_state(keys->device, set_up_program, 0), name);
}

static hx_buffer *word_for_each(const scatter_keys *keys)
{
    return hx_buffer_scratch(keys->device, keys->count * sizeof(uint32_t));
}

void scatter_keys_validate(const scatter_keys *keys)
{
    uint32_t first = UINT32_MAX;
    hx_buffer *found = hx_buffer_scratch(keys->device, sizeof first);
    hx_buffer_fill(found, 0, first, sizeof first);
    HX_LAUNCH(kernel_named(keys, "scatter_find_bad_key"),
              hx_shape_cover(keys->count, SCATTER_PLAIN_GROUP), KEY_ARGS(keys),
              hx_arg_u32(keys->unpadded), hx_arg_buffer(found));
    hx_buffer_read(found, 0, &first, sizeof first);
    if (first < keys->count) {
        union {
            int32_t narrow;
            int64_t wide;
        } key = {0};
        const size_t bytes = keys->words * sizeof(uint32_t);
        hx_buffer_read(keys->buffer, first * bytes, &key, bytes);
        hx_reject("item %u has the key %" PRId64 ", which is %s one of %u bins", first,
                  keys->words > 1 ? key.wide : key.narrow,
                  keys->unpadded ? "not" : "neither -1 nor", keys->bins);
    }
}

hx_buffer *scatter_keys_narrow(const scatter_keys *keys)
{
    if (keys->words == 1) {
        return keys->buffer;
    }
    hx_buffer *narrow = word_for_each(keys);
    HX_LAUNCH(kernel_named(keys, "scatter_narrow"),
              hx_shape_cover(keys->count, SCATTER_PLAIN_GROUP), hx_arg_buffer(keys->buffer),
              hx_arg_u32(keys->count), hx_arg_buffer(narrow));
    return narrow;
}

static void *set_up_sort(hx_arena *arena, hx_device *device, const uint64_t value_bytes)
{
    return hx_sort_new(arena, device, sizeof(uint32_t), value_bytes);
}

hx_pairs scatter_sort(hx_device *device, const hx_pairs input, const size_t value_bytes,
                      const uint32_t count, const uint32_t bins)
{
    const hx_sort_job job = {
        .input = input, .count = count, .bits = scatter_bits_for(bins + 1), .keep_input = true};
    return hx_sort_run(call_state(device, set_up_sort, value_bytes), &job);
}
