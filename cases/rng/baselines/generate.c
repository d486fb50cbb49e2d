// The module harness-curand.so: raw words from curandGenerate.
#include "generate.h"

#include <curand.h>

static void require(const curandStatus_t status, const char *call)
{
    if (status == CURAND_STATUS_ALLOCATION_FAILED) {
        hx_skip("%s: out of device memory", call);
    }
    if (status != CURAND_STATUS_SUCCESS) {
        hx_fail("%s: cuRAND status %d", call, (int)status);
    }
}

static void destroy(void *generator)
{
    (void)curandDestroyGenerator(generator);
}

static rng_vendor_generator *open_generator(hx_trial *trial, const rng_family family,
                                            const uint64_t seed)
{
    static const curandRngType_t types[] = {
        [RNG_XORWOW] = CURAND_RNG_PSEUDO_XORWOW,
        [RNG_PHILOX] = CURAND_RNG_PSEUDO_PHILOX4_32_10,
        [RNG_MRG32K3A] = CURAND_RNG_PSEUDO_MRG32K3A,
    };
    int version = 0;
    require(curandGetVersion(&version), "curandGetVersion");
    hx_trial_library(trial, "curand", "%d.%d.%d", version / 1000, version % 1000 / 100,
                     version % 100);

    curandGenerator_t generator = NULL;
    require(curandCreateGenerator(&generator, types[family]), "curandCreateGenerator");
    hx_arena_defer(hx_trial_arena(trial), destroy, generator);
    require(curandSetStream(generator, hx_device_native_queue(hx_trial_device(trial))),
            "curandSetStream");
    require(curandSetPseudoRandomGeneratorSeed(generator, seed),
            "curandSetPseudoRandomGeneratorSeed");
    return (rng_vendor_generator *)generator;
}

static void rewind_generator(rng_vendor_generator *generator)
{
    require(curandSetGeneratorOffset((curandGenerator_t)generator, 0), "curandSetGeneratorOffset");
    require(curandGenerateSeeds((curandGenerator_t)generator), "curandGenerateSeeds");
}

static void generate(rng_vendor_generator *generator, hx_buffer *out, const size_t words)
{
    require(curandGenerate((curandGenerator_t)generator, hx_buffer_native(out), words),
            "curandGenerate");
}

const rng_vendor rng_curand = {open_generator, rewind_generator, generate};
