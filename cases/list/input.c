// Makes, counts and groups a point's keys, on all cores.
#include "input.h"

#include "battery.h"
#include "shared/keys.h"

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

static uint32_t *mirrored_keys(hx_arena *arena, const list_input *input)
{
    uint32_t *keys = hx_alloc(arena, input->nodes, sizeof *keys);
#pragma omp parallel for
    for (uint32_t i = 0; i < input->nodes; i++) {
        keys[i] = input->lists - 1 - input->keys[input->nodes - 1 - i];
    }
    return keys;
}

static uint32_t length_of(const list_input *input, const uint32_t list)
{
    return input->offsets[list + 1] - input->offsets[list];
}

// The first pair of neighbours from a random place on, if any, where the shorter list has room.
static void move_one_node(const list_input *input, uint32_t *keys)
{
    const uint32_t pairs = input->nodes - 1;
    const uint64_t start = hx_random(input->seed, LIST_STREAM_MOVED) >> 1;
    for (uint64_t step = 0; step < pairs && input->longest < input->nodes; step++) {
        uint32_t *pair = keys + (start + step) % pairs;
        const bool shorter = length_of(input, pair[1]) < length_of(input, pair[0]);
        if (pair[0] != pair[1] && length_of(input, pair[shorter]) < input->longest) {
            pair[!shorter] = pair[shorter];
            return;
        }
    }
}

const void *list_prepare(hx_point *point)
{
    hx_arena *arena = hx_point_arena(point);
    const uint32_t nodes = (uint32_t)hx_point_integer(point, "n");
    const uint32_t lists = (uint32_t)hx_point_integer(point, "lists");
    const uint64_t seed = hx_random(hx_point_seed(point), 1);
    uint32_t *keys = shared_keys(arena, hx_point_text(point, "keys"), nodes, lists,
                                 hx_random(hx_point_seed(point), 0));
    list_harden(point, keys, nodes, lists);
    list_problem *problem = hx_alloc(arena, 1, sizeof *problem);
    problem->timed = list_input_new(arena, keys, nodes, lists, seed);
    problem->mirrored =
        list_input_new(arena, mirrored_keys(arena, problem->timed), nodes, lists, seed);
    uint32_t *moved = mirrored_keys(arena, problem->timed);
    move_one_node(problem->mirrored, moved);
    problem->moved = list_input_new(arena, moved, nodes, lists, seed);
    hx_point_trait(point, "longest", problem->timed->longest);
    return problem;
}
