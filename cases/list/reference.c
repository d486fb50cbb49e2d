// Counts and groups keys, on all cores: what each list must hold.
#include "problem.h"

// Up to this many lists, each thread counts into a table of its own.
#define FEW_LISTS (1U << 16)

static void count_few(const list_input *input, uint32_t *counts, hx_arena *parent)
{
    hx_arena *arena = hx_arena_new(parent);
    const size_t parts = hx_host_threads();
    const size_t pitch = (size_t)input->lists + 32; // keeps the tables on separate cache lines
    uint32_t *tables = hx_alloc(arena, parts * pitch, sizeof *tables);
#pragma omp parallel for
    for (size_t part = 0; part < parts; part++) {
        const size_t end = input->nodes * (part + 1) / parts;
        for (size_t i = input->nodes * part / parts; i < end; i++) {
            tables[part * pitch + input->keys[i]]++;
        }
    }
    for (size_t part = 0; part < parts; part++) {
        for (uint32_t list = 0; list < input->lists; list++) {
            counts[list] += tables[part * pitch + list];
        }
    }
    hx_arena_free(arena);
}

static void count_many(const list_input *input, uint32_t *counts)
{
#pragma omp parallel for
    for (uint32_t i = 0; i < input->nodes; i++) {
#pragma omp atomic
        counts[input->keys[i]]++;
    }
}

static const uint32_t *group_keys(const list_input *input, hx_arena *arena)
{
    uint32_t *grouped = hx_alloc(arena, input->nodes, sizeof *grouped);
    const size_t parts = hx_host_threads();
#pragma omp parallel for
    for (size_t part = 0; part < parts; part++) {
        const size_t end = input->nodes * (part + 1) / parts;
        uint32_t list = 0;
        for (size_t i = input->nodes * part / parts; i < end; i++) {
            while (input->offsets[list + 1] <= i) {
                list++;
            }
            grouped[i] = list;
        }
    }
    return grouped;
}

const list_input *list_input_new(hx_arena *arena, const uint32_t *keys, const uint32_t nodes,
                                 const uint32_t lists, const uint64_t seed)
{
    list_input *input = hx_alloc(arena, 1, sizeof *input);
    uint32_t *offsets = hx_alloc(arena, (size_t)lists + 1, sizeof *offsets);
    *input = (list_input){
        .nodes = nodes, .lists = lists, .seed = seed, .keys = keys, .offsets = offsets};
    if (lists <= FEW_LISTS) {
        count_few(input, offsets + 1, arena);
    } else {
        count_many(input, offsets + 1);
    }
    for (uint32_t list = 0; list < lists; list++) {
        if (offsets[list + 1] > input->longest) {
            input->longest = offsets[list + 1];
        }
        offsets[list + 1] += offsets[list];
    }
    input->grouped = group_keys(input, arena);
    return input;
}
