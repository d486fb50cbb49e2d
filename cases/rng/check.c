// Draws every value again on the host. Nothing is stored, since there may be gigabytes of them.
#include "check.h"

#include "twin.h"

#include <inttypes.h>

// Threads that advance together, so that the output is read in long pieces.
#define TILE 128U

typedef struct difference {
    uint64_t index; // UINT64_MAX if there is none
    uint64_t draw;
    uint32_t thread;
    int64_t expected;
} difference;

typedef struct drawer {
    union {
        rng_stream stream;
        rng_twin twin; // for `auto`
    };
    rng_range range;
} drawer;

static void open_tile(const rng_input *input, const rng_mapping mapping, const uint32_t first,
                      const uint32_t count, drawer *tile)
{
    for (uint32_t i = 0; i < count; i++) {
        const rng_origin origin = rng_thread_origin(input->origin, input->team, first + i);
        tile[i].range = rng_thread_range(input, first + i);
        if (mapping == RNG_AUTO) {
            tile[i].twin = rng_twin_open(origin, tile[i].range);
        } else if (i > 0 && input->team.seeding == RNG_BY_SUBSEQUENCE) {
            tile[i].stream = tile[i - 1].stream;
            rng_stream_next_subsequence(&input->engine, &tile[i].stream);
        } else {
            tile[i].stream = rng_stream_open(&input->engine, origin);
        }
    }
}

static int64_t draw_one(drawer *from, const rng_mapping mapping)
{
    if (mapping == RNG_AUTO) {
        return rng_twin_next(&from->twin);
    }
    uint32_t word = rng_stream_next(&from->stream);
    while (rng_rejects(mapping, from->range, word)) {
        word = rng_stream_next(&from->stream);
    }
    return rng_map(mapping, from->range, word);
}

static difference check_tile(const rng_input *input, const rng_mapping mapping,
                             const uint32_t *actual, const uint32_t first)
{
    const rng_layout layout = input->layout;
    const uint32_t count = layout.threads - first < TILE ? layout.threads - first : TILE;
    drawer tile[TILE];
    open_tile(input, mapping, first, count, tile);

    difference found = {.index = UINT64_MAX};
    for (uint64_t draw = 0; rng_layout_index(&layout, first, draw) < layout.n; draw++) {
        for (uint32_t i = 0; i < count; i++) {
            const uint64_t index = rng_layout_index(&layout, first + i, draw);
            if (index >= layout.n) {
                break;
            }
            const int64_t expected = draw_one(&tile[i], mapping);
            if ((uint32_t)expected != actual[index] && index < found.index) {
                found = (difference){index, draw, first + i, expected};
            }
        }
    }
    return found;
}

void rng_check(const rng_input *input, const rng_mapping mapping, const uint32_t *actual)
{
    difference first = {.index = UINT64_MAX};
#pragma omp parallel for schedule(guided)
    for (uint32_t thread = 0; thread < input->layout.threads; thread += TILE) {
        const difference found = check_tile(input, mapping, actual, thread);
        if (found.index != UINT64_MAX) {
#pragma omp critical(rng_difference)
            first = found.index < first.index ? found : first;
        }
    }
    if (first.index != UINT64_MAX) {
        const uint32_t bits = actual[first.index];
        const int64_t value = input->ranges[0].min < 0 ? (int64_t)(int32_t)bits : (int64_t)bits;
        hx_fail("out[%" PRIu64 "], draw %" PRIu64 " of thread %" PRIu32 ": expected %" PRId64
                ", actual %" PRId64 "%s",
                first.index, first.draw, first.thread, first.expected, value,
                bits == HX_POISON ? " (never written)" : "");
    }
}
