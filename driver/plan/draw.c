// Seeded sizes and choices. Each case has a stream of its own, so its points do not depend on which
// other cases run.
#include "draw.h"

#include "core/arena.h"

#include <math.h>

enum {
    REMEMBERED = 8,
    MOST_TRIES = 64,
};

struct hx_points {
    hx_arena *arena;
    const hx_case *study;
    uint64_t seed;
    uint64_t drawn;
    bool for_gpu;
    strings sweeps;
    uint64_t odd[REMEMBERED];
    size_t odd_count;
};

strings draw_sweeps(hx_arena *arena, const hx_case *study, void (*draw)(hx_points *points),
                    const uint64_t seed, const bool for_gpu)
{
    hx_points points = {.arena = arena, .study = study, .seed = seed, .for_gpu = for_gpu};
    for (const char *letter = study->name; *letter; letter++) {
        points.seed = hx_random(points.seed, (unsigned char)*letter);
    }
    draw(&points);
    return points.sweeps;
}

const hx_case *draw_case_of(const hx_points *points)
{
    return points->study;
}

void hx_points_add(hx_points *points, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strings_add(points->arena, &points->sweeps, arena_vformat(points->arena, format, arguments));
    va_end(arguments);
}

bool hx_points_for_gpu(const hx_points *points)
{
    return points->for_gpu;
}

uint64_t hx_points_random(hx_points *points)
{
    return hx_random(points->seed, points->drawn++);
}

uint64_t hx_points_size(hx_points *points, const uint64_t low, const uint64_t high)
{
    const double share = hx_random_unit(points->seed, points->drawn++);
    const double drawn = (double)low * pow(((double)high + 1) / (double)low, share);
    const uint64_t size = drawn < (double)high ? (uint64_t)drawn : high;
    if (size <= 4 || (size & (size - 1)) != 0 || low == high) {
        return size;
    }
    return size < high ? size + 1 : size - 1;
}

static bool was_drawn(const hx_points *points, const uint64_t size)
{
    bool found = false;
    for (size_t i = 0; i < REMEMBERED; i++) {
        found = found || points->odd[i] == size;
    }
    return found;
}

uint64_t hx_points_odd(hx_points *points, const uint64_t low, const uint64_t high)
{
    const uint64_t first = low | 1;
    if (first > high) {
        hx_fail("there is no odd number from %g to %g", (double)low, (double)high);
    }
    uint64_t size = 0;
    for (size_t tries = 0; tries == 0 || (tries < MOST_TRIES && was_drawn(points, size)); tries++) {
        size = first + 2 * (hx_points_random(points) % ((high - first) / 2 + 1));
    }
    points->odd[points->odd_count++ % REMEMBERED] = size;
    return size;
}

const char *hx_points_choice(hx_points *points, const char *choices)
{
    const strings words = strings_split(points->arena, choices, ',');
    return words.items[hx_points_random(points) % words.count];
}
