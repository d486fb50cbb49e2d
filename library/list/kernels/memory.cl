// How the library's list kernels reach global and local memory.

#include "links.cl"

// Keys this close together share a cache line of heads.
#define NEARBY_LISTS 32u
#define UNROLLED _Pragma("unroll")

// A kernel's local memory: sized at launch, or declared where only that may be large.
#if DECLARED_BYTES
#define WORDS_PARAMETER const uint bytes_in_use
#define WORDS_DECLARE(name, most_bytes)                                                            \
    __local uint4 memory[(most_bytes) / 16];                                                       \
    LOCAL uint *name = (LOCAL uint *)memory
#else
#define WORDS_PARAMETER LOCAL_BLOCK memory
#define WORDS_DECLARE(name, most_bytes) LOCAL uint *name = local_block(uint, memory)
#endif

// These two mark data that is used once, so that it does not push the heads out of the cache.
static inline uint4 load_streaming(__global const uint4 *address)
{
#ifdef HX_PTX
    uint x, y, z, w;
    __asm__ volatile("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                     : "l"(address));
    return make_uint4(x, y, z, w);
#else
    return *address;
#endif
}

static inline void store_streaming(__global uint4 *address, const uint4 value)
{
#ifdef HX_PTX
    __asm__ volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};"
                     :
                     : "l"(address), "r"(value.x), "r"(value.y), "r"(value.z), "r"(value.w)
                     : "memory");
#else
    *address = value;
#endif
}
