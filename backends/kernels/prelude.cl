// What every kernel is compiled after. Kernels are OpenCL C 1.2, kept to what NVRTC and the later
// versions accept too:
//
// - Write __kernel, __global, __constant and __local with their underscores, and helper functions
//   as `static inline`.
// - __local declares an array. A pointer into local memory is `LOCAL T *`.
// - Local memory sized at launch is a `LOCAL_BLOCK name` parameter: local_block(T, name).
// - Build vectors with make_float4 and its kin, and use only .x, .y, .z and .w.
// - Both compilers fuse a * b + c. Use unfused_mul and unfused_add where the rounding matters.
//
// HX_CUDA is defined under NVRTC, HX_PTX there and under NVIDIA's OpenCL, and HX_FP64,
// HX_ATOMICS64 and HX_SUBGROUPS (native ones: see subgroup.cl) where the device has them.

#ifdef __CUDACC_RTC__
#include "prelude_cuda.cl"
#else
#include "prelude_opencl.cl"
#endif

#if defined(HX_PTX) || (defined(HX_NATIVE_LANES) && HX_NATIVE_LANES == 32)
#define HX_SUBGROUPS
#endif

// For hx_kernel_launch_early. follow_earlier waits for the commands before this kernel, but loads
// through a `const restrict` pointer may be moved before it. let_next_start is a hint: the next
// kernel may start once every group has given it.
#if defined(HX_CUDA) && HX_SM >= 90
#define follow_earlier() __asm__ volatile("griddepcontrol.wait;" : : : "memory")
#define let_next_start() __asm__ volatile("griddepcontrol.launch_dependents;" : : : "memory")
#else
#define follow_earlier() ((void)0)
#define let_next_start() ((void)0)
#endif

#include "atomic.cl"
#include "subgroup.cl"

// End of the prelude. The OpenCL backend looks for these words.
