// `auto` from its definition, a draw at a time in 128-bit integers. Of the library's header it uses
// only Philox.
#include "twin.h"

#define MOST_SURPLUS_WORDS (UINT32_C(1) << 24)
#define LAYER_KEY_STEP UINT64_C(0xd1342543de82ef95)

__extension__ typedef unsigned __int128 wide;

static uint32_t words_a_draw(const rng_range range)
{
    return range.threshold > MOST_SURPLUS_WORDS ? 2 : 1;
}

static void fill_attempt(const rng_twin *twin, const uint32_t attempt, uint32_t words[2][4])
{
    const uint32_t count = words_a_draw(twin->range);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t layer = attempt * count + i;
        hk_philox at = twin->at;
        if (layer > 0) {
            at.seed += (layer - 1) * LAYER_KEY_STEP;
            at.block += UINT64_C(1) << 63;
        }
        hk_philox_next4(&at, words[i]);
    }
}

rng_twin rng_twin_open(const rng_origin origin, const rng_range range)
{
    rng_twin twin = {.at = {origin.seed, origin.offset / 4, origin.subsequence},
                     .used = (uint32_t)(origin.offset % 4),
                     .range = range};
    fill_attempt(&twin, 0, twin.first_words);
    return twin;
}

// The offset into the range, or -1 if the attempt is rejected.
static int64_t scale(const rng_range range, uint32_t words[2][4], const uint32_t place)
{
    const uint64_t size = rng_range_size(range);
    if (words_a_draw(range) == 1) {
        const uint64_t product = words[0][place] * size;
        return (uint32_t)product < range.threshold ? -1 : (int64_t)(product >> 32);
    }
    const wide product = (wide)((uint64_t)words[0][place] << 32 | words[1][place]) * size;
    const uint64_t rest = (uint64_t)product;
    return rest < size && rest < ((wide)1 << 64) % size ? -1 : (int64_t)(product >> 64);
}

int64_t rng_twin_next(rng_twin *twin)
{
    if (twin->used == 4) {
        twin->at.block++;
        twin->used = 0;
        fill_attempt(twin, 0, twin->first_words);
    }
    const uint32_t place = twin->used++;
    int64_t offset = scale(twin->range, twin->first_words, place);
    for (uint32_t attempt = 1; offset < 0; attempt++) {
        uint32_t words[2][4] = {{0}};
        fill_attempt(twin, attempt, words);
        offset = scale(twin->range, words, place);
    }
    return twin->range.min + offset;
}
