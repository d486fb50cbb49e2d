// Exactly uniform random integers inside your own kernels: CUDA C++, for nvcc or NVRTC, and OpenCL
// C 1.2. The header stands alone, and gives the same integers in C and C++ on the host.
//
//     hk_random random = hk_random_open(seed, thread, 0);
//     const int roll = (int)hk_random_between(&random, 1, 6);
//
// The words are those of Philox4x32-10 (Salmon, Moraes, Dror and Shaw), keyed and counted as in
// cuRAND. They are mapped by Lemire's multiply-shift with rejection. hk_random_in replaces a
// rejected word by the stream's next. hk_uniform_next4 redraws from other counters, so threads stay
// in step in any range, and any draw can be had without those before it. Neither will change.
//
// Under NVIDIA's OpenCL, define HK_PTX first for a faster multiplication.
#ifndef HARNESS_RNG_H
#define HARNESS_RNG_H

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
typedef unsigned long hk_u64;
#define HK_RNG_FUNCTION static inline __attribute__((unused))
#define HK_RNG_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
typedef unsigned long long hk_u64;
#define HK_RNG_FUNCTION static __host__ __device__ inline
#ifdef __CUDA_ARCH__
#define HK_RNG_UNROLL _Pragma("unroll")
#else
#define HK_RNG_UNROLL
#endif
#else
typedef unsigned long long hk_u64;
#define HK_RNG_FUNCTION static inline
#define HK_RNG_UNROLL _Pragma("GCC unroll 10")
#endif

// NVIDIA's compilers spend extra instructions on the plain form.
HK_RNG_FUNCTION hk_u64 hk_multiply_wide(const unsigned int a, const unsigned int b)
{
    hk_u64 product;
#if defined(__CUDA_ARCH__)
    asm("mul.wide.u32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
#elif defined(HK_PTX)
    __asm__("mul.wide.u32 %0, %1, %2;" : "=l"(product) : "r"(a), "r"(b));
#else
    product = (hk_u64)a * b;
#endif
    return product;
}

// ---- Words, four at a time

typedef struct hk_philox {
    hk_u64 seed;        // the key
    hk_u64 block;       // the low half of the counter: a quarter of the offset
    hk_u64 subsequence; // the high half
} hk_philox;

// `words` has room for four. As an array it could not be in the generic address space of OpenCL 2.
HK_RNG_FUNCTION void hk_philox_next4(hk_philox *state, unsigned int *words)
{
    unsigned int key_low = (unsigned int)state->seed;
    unsigned int key_high = (unsigned int)(state->seed >> 32);
    words[0] = (unsigned int)state->block;
    words[1] = (unsigned int)(state->block >> 32);
    words[2] = (unsigned int)state->subsequence;
    words[3] = (unsigned int)(state->subsequence >> 32);
    HK_RNG_UNROLL
    for (int pass = 0; pass < 10; pass++) {
        const hk_u64 first = hk_multiply_wide(words[0], 0xd2511f53U);
        const hk_u64 second = hk_multiply_wide(words[2], 0xcd9e8d57U);
        words[0] = (unsigned int)(second >> 32) ^ words[1] ^ key_low;
        words[1] = (unsigned int)second;
        words[2] = (unsigned int)(first >> 32) ^ words[3] ^ key_high;
        words[3] = (unsigned int)first;
        key_low += 0x9e3779b9U;
        key_high += 0xbb67ae85U;
    }
    state->block++;
}

// ---- From a word to an integer

typedef struct hk_range {
    unsigned int first;
    unsigned int span;    // one less than the number of values, so that all 2^32 fit
    unsigned int surplus; // 2^32 modulo the number of values: the words that an even share leaves
} hk_range;

// Both ends are included. For signed integers, cast both here, and cast the draws back. It costs a
// division, so keep it out of a loop.
HK_RNG_FUNCTION hk_range hk_range_of(const unsigned int first, const unsigned int last)
{
    const unsigned int span = last - first;
    const hk_range range = {first, span, span == 0xffffffffU ? 0U : ~span % (span + 1U)};
    return range;
}

// 1 if the word is surplus, and another must be drawn in its place.
HK_RNG_FUNCTION int hk_range_rejects(const hk_range range, const unsigned int word)
{
    return (unsigned int)hk_multiply_wide(word, range.span + 1U) < range.surplus;
}

// The number of values wraps to 0 where it is 2^32, and then the word itself is the offset.
HK_RNG_FUNCTION unsigned int hk_range_value(const hk_range range, const unsigned int word)
{
    const unsigned int whole = range.span == 0xffffffffU ? 0xffffffffU : 0U;
    return range.first + (unsigned int)(hk_multiply_wide(word, range.span + 1U) >> 32) +
           (word & whole);
}

// ---- A stream, one draw at a time

typedef struct hk_random {
    hk_philox philox;
    unsigned int words[4]; // they shift towards the first, which keeps them in registers
    unsigned int left;
} hk_random;

// What curand() gives.
HK_RNG_FUNCTION unsigned int hk_random_word(hk_random *random)
{
    if (random->left == 0) {
        hk_philox_next4(&random->philox, random->words);
        random->left = 4;
    }
    const unsigned int word = random->words[0];
    random->words[0] = random->words[1];
    random->words[1] = random->words[2];
    random->words[2] = random->words[3];
    random->left--;
    return word;
}

// The arguments are curand_init's. Give each thread a subsequence of its own; `offset` is in words.
HK_RNG_FUNCTION hk_random hk_random_open(const hk_u64 seed, const hk_u64 subsequence,
                                         const hk_u64 offset)
{
    hk_random random = {{seed, offset / 4, subsequence}, {0, 0, 0, 0}, 0};
    for (unsigned int dropped = 0; dropped < offset % 4; dropped++) {
        hk_random_word(&random);
    }
    return random;
}

// It takes under two words on average, and in a small range nearly always one.
HK_RNG_FUNCTION unsigned int hk_random_in(hk_random *random, const hk_range range)
{
    unsigned int word;
    do {
        word = hk_random_word(random);
    } while (hk_range_rejects(range, word));
    return hk_range_value(range, word);
}

// The same draw, for a range that changes each time. It divides only if the word may be surplus.
HK_RNG_FUNCTION unsigned int hk_random_between(hk_random *random, const unsigned int first,
                                               const unsigned int last)
{
    const hk_range at_worst = {first, last - first, last - first};
    const unsigned int word = hk_random_word(random);
    if (hk_range_rejects(at_worst, word) && hk_range_rejects(hk_range_of(first, last), word)) {
        return hk_random_in(random, hk_range_of(first, last));
    }
    return hk_range_value(at_worst, word);
}

// ---- Draws that each have their own counters

// Where over one word in 256 is surplus, a draw takes a pair of words as one 64-bit number.
HK_RNG_FUNCTION int hk_range_takes_pairs(const hk_range range)
{
    return range.surplus > 0x1000000U;
}

// The upper 64 of the 96 bits of the pair times the number of values, which must be below 2^32.
HK_RNG_FUNCTION hk_u64 hk_range_scale_pair(const hk_range range, const unsigned int high,
                                           const unsigned int low)
{
    return hk_multiply_wide(high, range.span + 1U) + (hk_multiply_wide(low, range.span + 1U) >> 32);
}

// The square of the words' surplus is that of the pairs, modulo the number of values.
HK_RNG_FUNCTION int hk_range_rejects_pair(const hk_range range, const unsigned int high,
                                          const unsigned int low)
{
    const unsigned int size = range.span + 1U;
    return (unsigned int)hk_range_scale_pair(range, high, low) == 0 &&
           low * size < (unsigned int)((hk_u64)range.surplus * range.surplus % size);
}

HK_RNG_FUNCTION unsigned int hk_range_pair_value(const hk_range range, const unsigned int high,
                                                 const unsigned int low)
{
    return range.first + (unsigned int)(hk_range_scale_pair(range, high, low) >> 32);
}

// Layer 0 is the block itself. The others lie in the half of the counter that no offset reaches,
// each under a key of its own.
HK_RNG_FUNCTION void hk_philox_layer(const hk_philox at, const unsigned int layer,
                                     unsigned int *words)
{
    hk_philox own = {at.seed, at.block, at.subsequence}; // Mesa 22 would change the caller's `at`
    if (layer > 0) {
        own.seed += (layer - 1U) * (hk_u64)0xd1342543de82ef95UL;
        own.block |= (hk_u64)1 << 63;
    }
    hk_philox_next4(&own, words);
}

// Attempt a takes its words from layer a, or its pairs from layers 2a and 2a + 1. Returns a bit for
// each value that is rejected.
HK_RNG_FUNCTION unsigned int hk_uniform_attempt(const hk_philox at, const hk_range range,
                                                const unsigned int attempt, unsigned int *values)
{
    const int pairs = hk_range_takes_pairs(range);
    unsigned int words[4];
    hk_philox_layer(at, pairs ? 2 * attempt : attempt, words);
    unsigned int rejected = 0;
    int doubtful = 0; // so that the common path has one branch and no division
    if (!pairs) {
        HK_RNG_UNROLL
        for (int i = 0; i < 4; i++) {
            values[i] = hk_range_value(range, words[i]);
            doubtful |= hk_range_rejects(range, words[i]);
        }
        if (!doubtful) {
            return 0;
        }
        HK_RNG_UNROLL
        for (int i = 0; i < 4; i++) {
            rejected |= hk_range_rejects(range, words[i]) ? 1U << i : 0U;
        }
        return rejected;
    }
    unsigned int low[4];
    hk_philox_layer(at, 2 * attempt + 1, low);
    HK_RNG_UNROLL
    for (int i = 0; i < 4; i++) {
        values[i] = hk_range_pair_value(range, words[i], low[i]);
        doubtful |= (unsigned int)hk_range_scale_pair(range, words[i], low[i]) == 0;
    }
    if (doubtful) {
        HK_RNG_UNROLL
        for (int i = 0; i < 4; i++) {
            rejected |= hk_range_rejects_pair(range, words[i], low[i]) ? 1U << i : 0U;
        }
    }
    return rejected;
}

// Writes draws 4b to 4b + 3 of a subsequence, where b is the state's block, which is below 2^63 and
// moves on by one. Each is its first attempt that is not rejected.
HK_RNG_FUNCTION void hk_uniform_next4(hk_philox *state, const hk_range range, unsigned int *values)
{
    unsigned int missing = hk_uniform_attempt(*state, range, 0, values);
    for (unsigned int attempt = 1; missing != 0; attempt++) {
        unsigned int again[4];
        const unsigned int rejected = hk_uniform_attempt(*state, range, attempt, again);
        HK_RNG_UNROLL
        for (int i = 0; i < 4; i++) {
            values[i] = missing >> i & 1U ? again[i] : values[i];
        }
        missing &= rejected;
    }
    state->block++;
}

// One of those draws, at the cost of four.
HK_RNG_FUNCTION unsigned int hk_uniform_at(const hk_u64 seed, const hk_u64 subsequence,
                                           const hk_u64 draw, const hk_range range)
{
    hk_philox state = {seed, draw / 4, subsequence};
    unsigned int values[4];
    hk_uniform_next4(&state, range, values);
    const unsigned int even = draw & 2 ? values[2] : values[0];
    const unsigned int odd = draw & 2 ? values[3] : values[1];
    return draw & 1 ? odd : even;
}

#endif
