// Errors, memory and seeded random numbers.
#ifndef HARNESS_CORE_H
#define HARNESS_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define HX_API extern "C" __attribute__((visibility("default")))
#else
#define HX_API extern __attribute__((visibility("default")))
#endif
#define HX_NORETURN __attribute__((noreturn))
#define HX_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define HX_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// Two arguments of a call: an array of the items, each evaluated once, and their count.
#ifdef __cplusplus
extern "C++" {
template <typename T, size_t N> const T *hx_list_items(const T (&items)[N])
{
    return items;
}
template <typename T, size_t N> char (&hx_list_length(const T (&items)[N]))[N];
}
#define HX_LIST(type, ...)                                                                         \
    hx_list_items<type>({__VA_ARGS__}), sizeof(hx_list_length<type>({__VA_ARGS__}))
#else
#define HX_LIST(type, ...)                                                                         \
    (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)
#endif

// These three end the running variant, or the point when `prepare` calls them, and the message
// becomes the row's `detail`. Memory is released for the caller, so a case has no error paths.
// They jump: do not call them from an OpenMP region or past a C++ destructor.

// The work cannot run here, which is no fault: status `skipped`.
HX_API HX_NORETURN HX_PRINTF(1) void hx_skip(const char *format, ...);
// A wrong result or a device error: status `failed`, exit status 1.
HX_API HX_NORETURN HX_PRINTF(1) void hx_fail(const char *format, ...);
// The user's arguments or data are at fault: exit status 2.
HX_API HX_NORETURN HX_PRINTF(1) void hx_reject(const char *format, ...);

// An arena owns allocations and child arenas, and frees them when it is freed. It is not
// thread-safe: allocate before a parallel region.
typedef struct hx_arena hx_arena;

// `parent` may be NULL.
HX_API hx_arena *hx_arena_new(hx_arena *parent);
HX_API void hx_arena_free(hx_arena *arena);
// Calls `release(object)` when the arena is freed, latest first, or at once if it must skip.
HX_API void hx_arena_defer(hx_arena *arena, void (*release)(void *), void *object);

// Zeroed memory, never NULL: a request that the host cannot meet is a skip.
HX_API __attribute__((returns_nonnull)) void *hx_alloc(hx_arena *arena, size_t count, size_t size);
// Like realloc: `memory` is NULL or from this arena, and added bytes are not initialised.
HX_API __attribute__((returns_nonnull)) void *hx_resize(hx_arena *arena, void *memory, size_t count,
                                                        size_t size);
HX_API HX_PRINTF(2) char *hx_format(hx_arena *arena, const char *format, ...);

// The threads that an OpenMP region uses, for sizing work space.
HX_API size_t hx_host_threads(void);

// The SplitMix64 finaliser.
static inline uint64_t hx_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

// Word `index` of stream `seed`. It has no state, so inputs do not depend on the thread count.
// hx_random(seed, k) also serves as the seed of an independent stream.
static inline uint64_t hx_random(uint64_t seed, uint64_t index)
{
    return hx_mix(hx_mix(seed) + (index + 1) * UINT64_C(0x9e3779b97f4a7c15));
}

// Uniform in [0, 1).
static inline double hx_random_unit(uint64_t seed, uint64_t index)
{
    return (double)(hx_random(seed, index) >> 11) * 0x1p-53;
}

// Uniform in [0, bound), to within 2^-32.
static inline uint32_t hx_random_below(uint64_t seed, uint64_t index, uint32_t bound)
{
    return (uint32_t)(hx_random(seed, index) % bound);
}

// A value for a battery: 0 one time in sixteen, else of either sign, with a magnitude from
// 2^-octaves to 2^octaves. `octaves` is from 1 to 1000.
static inline double hx_random_hard(uint64_t seed, uint64_t index, uint32_t octaves)
{
    const uint64_t bits = hx_random(seed, index);
    const uint64_t exponent = 1023 - octaves + hx_mix(bits) % (UINT64_C(2) * octaves);
    const uint64_t pattern = bits << 63 | exponent << 52 | bits >> 12;
    double value = 0;
    __builtin_memcpy(&value, &pattern, sizeof value);
    return (bits >> 1 & 15) != 0 ? value : 0;
}

#endif
