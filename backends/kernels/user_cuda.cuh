// What a user's CUDA C++ is compiled after: the parts of the host's headers that kernels use.

#include "user_constants.cuh"

#include <cuda/std/climits>
#include <cuda/std/cstdint>

// C++17 has no such storage class.
#define register

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

namespace std
{
using ::abs, ::ceil, ::exp, ::fabs, ::floor, ::fma, ::fmax, ::fmin, ::log, ::max, ::min, ::pow,
    ::sqrt;
using ::ptrdiff_t;
using ::size_t;
using cuda::std::int16_t;
using cuda::std::int32_t;
using cuda::std::int64_t;
using cuda::std::int8_t;
using cuda::std::intptr_t;
using cuda::std::uint16_t;
using cuda::std::uint32_t;
using cuda::std::uint64_t;
using cuda::std::uint8_t;
using cuda::std::uintptr_t;
} // namespace std
using namespace std;

#ifndef INFINITY
#define INFINITY __uint_as_float(0x7f800000u)
#define NAN __uint_as_float(0x7fffffffu)
#endif
