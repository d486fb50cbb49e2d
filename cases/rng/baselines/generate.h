// cuRAND's host API, behind the module harness-curand.so.
#ifndef RNG_GENERATE_H
#define RNG_GENERATE_H

#include "../reference.h"

typedef struct rng_vendor_generator rng_vendor_generator;

typedef struct rng_vendor {
    // Lasts until the variant ends.
    rng_vendor_generator *(*open)(hx_trial *trial, rng_family family, uint64_t seed);
    // Goes back to the first word, and sets up the generator's states.
    void (*rewind)(rng_vendor_generator *generator);
    void (*generate)(rng_vendor_generator *generator, hx_buffer *out, size_t words);
} rng_vendor;

HX_API const rng_vendor rng_curand;

// Skips where the module is missing.
static inline const rng_vendor *rng_vendor_load(void)
{
    return hx_module_symbol("curand", "rng_curand");
}

#endif
