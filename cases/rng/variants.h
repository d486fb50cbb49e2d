// The functions behind the variants. `prepared` is an rng_input.
#ifndef RNG_VARIANTS_H
#define RNG_VARIANTS_H

#include "problem.h"

// The variant's `config` is an rng_mapping.
void rng_run_mapping(hx_trial *trial, const void *prepared);
void rng_run_curand(hx_trial *trial, const void *prepared);

// What curandGenerate makes with the input's generator, seed and size.
rng_input rng_curand_words(const rng_input *input);

#endif
