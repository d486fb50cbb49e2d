// A point's parameters, read and checked: which streams are drawn, in which ranges, and where to.
#ifndef RNG_PROBLEM_H
#define RNG_PROBLEM_H

#include "kernels/mapping.h"
#include "reference.h"

#define RNG_GENERATORS "xorwow,philox,curand-xorwow,curand-philox,curand-mrg32k3a"
#define RNG_SEEDINGS "subsequence,offset,seed,alike"
// `mixed` is 1..2 up to 1..8.
#define RNG_MAX_RANGES 7U

typedef struct rng_generator {
    const char *name;
    rng_family family;
    const char *curand_state; // the device API's state type, or NULL for our own code
    size_t state_bytes;       // stored for each thread between set-up and drawing; may be 0
} rng_generator;

// Draws are stored in rounds. While `packed` lasts, a round holds four consecutive draws of each
// thread; after that, one.
typedef struct rng_layout {
    uint64_t n;
    uint64_t packed;
    uint32_t threads;
} rng_layout;

typedef struct rng_input {
    const rng_generator *generator;
    rng_engine engine;
    rng_origin origin; // of thread 0
    rng_team team;
    rng_layout layout;
    uint32_t range_count; // thread t draws in range t % range_count
    rng_range ranges[RNG_MAX_RANGES];
    uint32_t odd_thread; // unless it is 0, this one draws in the range of the thread before it
} rng_input;

// All but `engine`. It rejects bad values and combinations.
rng_input rng_input_read(const hx_point *point);
// The whole rng_input.
const void *rng_prepare(hx_point *point);
// The streams that a mapping draws from: `rejection` needs longer pieces than the others.
rng_input rng_input_for(const rng_input *input, rng_mapping mapping);

// Where a thread's draw is stored. The thread makes that draw if this is below `n`.
static inline uint64_t rng_layout_index(const rng_layout *layout, const uint32_t thread,
                                        const uint64_t draw)
{
    const uint64_t round_start = (draw - draw % 4) * layout->threads;
    return round_start < layout->packed ? round_start + 4 * (uint64_t)thread + draw % 4
                                        : draw * layout->threads + thread;
}

static inline rng_range rng_thread_range(const rng_input *input, const uint32_t thread)
{
    return input
        ->ranges[(thread - (thread > 0 && thread == input->odd_thread)) % input->range_count];
}

static inline int64_t rng_range_max(const rng_range range)
{
    return range.min + range.span;
}

#endif
