// Opens host streams, and computes XORWOW's skip-ahead matrices from its step.
#include "reference.h"

// Fills a jump with what `previous` does when applied twice, or with one step if that is NULL.
static void fill_xorwow_jump(rng_xorwow_jump *jump, const rng_xorwow_jump *previous)
{
    for (uint32_t bit = 0; bit < 32 * RNG_XORWOW_WORDS; bit++) {
        rng_xorwow image = {{0}, 0};
        image.bits[bit / 32] = 1U << (bit % 32);
        if (previous) {
            rng_xorwow_apply(&image, previous);
            rng_xorwow_apply(&image, previous);
        } else {
            rng_xorwow_next(&image);
        }
        // The step is linear, so a nibble's image is the sum of its bits' images.
        const uint32_t high = 1U << (bit % 4);
        for (size_t i = 0; i < RNG_XORWOW_WORDS; i++) {
            uint32_t *product = jump->product[bit / 4][i];
            for (uint32_t low = 0; low < high; low++) {
                product[high + low] = product[low] ^ image.bits[i];
            }
        }
    }
}

static const rng_xorwow_jump *xorwow_jumps(hx_arena *arena)
{
    rng_xorwow_jump *jumps = hx_alloc(arena, RNG_XORWOW_JUMPS, sizeof *jumps);
    for (size_t k = 0; k < RNG_XORWOW_JUMPS; k++) {
        fill_xorwow_jump(&jumps[k], k > 0 ? &jumps[k - 1] : NULL);
    }
    return jumps;
}

rng_engine rng_engine_new(hx_arena *arena, const rng_family family)
{
    return (rng_engine){
        .family = family,
        .xorwow_jumps = family == RNG_XORWOW ? xorwow_jumps(arena) : NULL,
        .mrg_jumps = family == RNG_MRG32K3A ? rng_mrg_jumps_new(arena) : NULL,
    };
}

rng_stream rng_stream_open(const rng_engine *engine, const rng_origin origin)
{
    rng_stream stream = {.family = engine->family};
    switch (engine->family) {
    case RNG_XORWOW:
        stream.xorwow = rng_xorwow_seed(origin.seed);
        rng_xorwow_skip(&stream.xorwow, engine->xorwow_jumps, origin.subsequence, origin.offset);
        break;
    case RNG_PHILOX:
        stream.philox.state = (hk_philox){origin.seed, origin.offset / 4, origin.subsequence};
        hk_philox_next4(&stream.philox.state, stream.philox.words);
        stream.philox.used = (uint32_t)(origin.offset % 4);
        break;
    case RNG_MRG32K3A:
        stream.mrg = rng_mrg_seed(origin.seed);
        rng_mrg_skip(&stream.mrg, engine->mrg_jumps, origin.subsequence, origin.offset);
        break;
    }
    return stream;
}

void rng_stream_next_subsequence(const rng_engine *engine, rng_stream *stream)
{
    switch (engine->family) {
    case RNG_XORWOW:
        rng_xorwow_skip(&stream->xorwow, engine->xorwow_jumps, 1, 0);
        break;
    case RNG_PHILOX:
        stream->philox.state.subsequence++;
        stream->philox.state.block--;
        hk_philox_next4(&stream->philox.state, stream->philox.words);
        break;
    case RNG_MRG32K3A:
        rng_mrg_skip(&stream->mrg, engine->mrg_jumps, 1, 0);
        break;
    }
}
