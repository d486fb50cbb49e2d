// Launches the kernels that work on the keys alone.
#include "keys.h"

#include "engine.h"

#include <inttypes.h>

// Counting needs fewer launches than the radix sort, but its atomics queue on common keys, and it
// makes two passes over the bins.
#define MOST_COUNTED_ITEMS (1U << 20)
#define LEAST_COUNTED_BINS (1U << 10)
#define MOST_COUNTED_BINS (1U << 22)
#define ALLOTTED_BINS ((size_t)4 * SCATTER_PLAIN_GROUP) // by a group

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
              hx_arg_buffer(found));
    hx_buffer_read(found, 0, &first, sizeof first);
    if (first < keys->count) {
        union {
            int32_t narrow;
            int64_t wide;
        } key = {0};
        const size_t bytes = keys->words * sizeof(uint32_t);
        hx_buffer_read(keys->buffer, first * bytes, &key, bytes);
        hx_reject("item %u has the key %" PRId64 ", which is neither -1 nor one of %u bins", first,
                  keys->words > 1 ? key.wide : key.narrow, keys->bins);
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

static hx_pairs group_by_counting(const scatter_keys *keys)
{
    const hx_shape over_items = hx_shape_cover(keys->count, SCATTER_PLAIN_GROUP);
    const size_t groups = keys->bins / ALLOTTED_BINS + 1;
    hx_buffer *counts =
        hx_buffer_scratch(keys->device, (groups * ALLOTTED_BINS + 4) * sizeof(uint32_t));
    hx_buffer *ranks = word_for_each(keys);
    const hx_pairs grouped = {word_for_each(keys), word_for_each(keys)};
    hx_buffer_clear(counts);
    HX_LAUNCH(kernel_named(keys, "scatter_rank"), over_items, KEY_ARGS(keys), hx_arg_buffer(counts),
              hx_arg_buffer(ranks));
    HX_LAUNCH(kernel_named(keys, "scatter_allot"), hx_shape_groups(groups, SCATTER_PLAIN_GROUP),
              hx_arg_buffer(counts));
    HX_LAUNCH(kernel_named(keys, "scatter_place"), over_items, KEY_ARGS(keys),
              hx_arg_buffer(counts), hx_arg_buffer(ranks), hx_arg_buffer(grouped.keys),
              hx_arg_buffer(grouped.values));
    hx_buffer_release(counts);
    hx_buffer_release(ranks);
    return grouped;
}

hx_pairs scatter_keys_group(const scatter_keys *keys, const bool stable)
{
    if (!stable && keys->count <= MOST_COUNTED_ITEMS && keys->bins >= LEAST_COUNTED_BINS &&
        keys->bins <= MOST_COUNTED_BINS) {
        return group_by_counting(keys);
    }
    return scatter_sort(keys->device, (hx_pairs){scatter_keys_narrow(keys), NULL}, sizeof(uint32_t),
                        keys->count, keys->bins);
}
