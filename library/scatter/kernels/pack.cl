// What the kernels for rows share: a work item takes a pack of PACK neighbouring columns.
//
// One of F32, F64, U32, F16 and BF16 is defined. Memory holds `stored`, and sums are in `number`.
#ifndef SCATTER_PACK_CL
#define SCATTER_PACK_CL

#include "plan.h"

#if defined(F16) || defined(BF16)
#include "backends/kernels/half.cl"
#define HALF
#define STORED_BYTES 2
typedef ushort stored;
typedef float number;
#elif defined(F64)
#define STORED_BYTES 8
typedef double stored;
typedef double number;
#elif defined(F32)
#define STORED_BYTES 4
typedef float stored;
typedef float number;
#else
#define STORED_BYTES 4
typedef uint stored;
typedef uint number;
#endif

#if defined(F16)
#define to_number f16_to_float
#define to_stored f16_from_float
#elif defined(BF16)
#define to_number bf16_to_float
#define to_stored bf16_from_float
#else
#define to_number(value) (value)
#define to_stored(value) (value)
#endif

#if PACK * STORED_BYTES == 16
typedef uint4 pack_bits;
#elif PACK * STORED_BYTES == 8
typedef uint2 pack_bits;
#elif PACK * STORED_BYTES == 4
typedef uint pack_bits;
#else
typedef ushort pack_bits;
#endif

typedef union pack {
    pack_bits bits;
    stored at[PACK];
} pack;

// The packs that a work item loads before it uses the first.
#if PACK * STORED_BYTES == 16 || defined(RAGGED)
#define IN_FLIGHT 4u
#else
#define IN_FLIGHT 8u
#endif

#define load_pack(to, from) ((to).bits = *(__global const pack_bits *)(from))
#define store_pack(to, from) (*(__global pack_bits *)(to) = (from).bits)

// With RAGGED, a row's last pack may be partial, and the rows of the sums are padded to whole
// packs.
#ifdef RAGGED
#define padded(width) (((width) + PACK - 1) / PACK * PACK)
#else
#define padded(width) (width)
#endif

// The row has `left` columns from there on.
static inline void read_pack(pack *to, __global const stored *restrict from, const uint left,
                             const bool streams)
{
#ifdef RAGGED
    UNROLLED
    for (uint c = 0; c < PACK; c++) {
        to->at[c] = c < left ? from[c] : 0;
    }
#else
    to->bits =
        streams ? read_once((__global const pack_bits *)from) : *(__global const pack_bits *)from;
#endif
}

#endif
