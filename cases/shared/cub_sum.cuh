// Addition as each release of CUB knows it: CUB is tuned for no other functor.
#pragma once

#include <cub/thread/thread_operators.cuh>
#include <cub/version.cuh>

#if CUB_VERSION >= 200800
#include <cuda/std/functional>
template <typename T> using cub_sum = cuda::std::plus<T>;
#else
template <typename T> using cub_sum = cub::Sum;
#endif
