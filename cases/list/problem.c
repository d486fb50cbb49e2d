// Makes a point's keys, and the two others that are checked after timing.
#include "problem.h"

#include "battery.h"
#include "shared/keys.h"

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
