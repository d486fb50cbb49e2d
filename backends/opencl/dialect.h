// What a device's compiler offers beyond OpenCL C 1.2, and the options that tell the prelude so.
#ifndef BACKENDS_OPENCL_DIALECT_H
#define BACKENDS_OPENCL_DIALECT_H

#include "api.h"

#include <harness/core.h>

// Queries that the headers of OpenCL 1.2 lack.
enum {
    OPENCL_MAX_NUM_SUB_GROUPS = 0x105c,
    OPENCL_SUB_GROUP_SIZES = 0x4108, // Intel's
    OPENCL_SINGLE_FP_ATOMICS = 0x4231,
    OPENCL_DOUBLE_FP_ATOMICS = 0x4232
};

// The bits of cl_ext_float_atomics.
enum {
    OPENCL_GLOBAL_ADD = 1 << 1,
    OPENCL_LOCAL_ADD = 1 << 17
};

typedef struct opencl_dialect {
    uint32_t ptx;            // NVIDIA's compute capability, such as 90, from Volta on; else 0
    bool amdgcn;             // AMD's compiler that is built on LLVM, with its built-in functions
    uint32_t standard;       // the major version of OpenCL C
    uint32_t lanes;          // that a native subgroup operation spans, up to 32; 1 with none
    uint32_t required_width; // of the subgroups that kernels ask for; 0 if they cannot
    bool khr_shuffle;        // else it is Intel's or AMD's
    bool khr_ballot;
    bool hides_images;   // PoCL 7 declares read_imagef only under a macro of OpenCL C 3.0
    bool plain_branches; // its compiler crashes on optimised branches among many barriers
    bool llvmpipe;       // Mesa's CPU device
    uint64_t f32_adds;   // the bits above
    uint64_t f64_adds;
} opencl_dialect;

opencl_dialect opencl_dialect_of(hx_arena *arena, cl_device_id device);
// `source` is the whole program, or NULL for a binary.
const char *opencl_dialect_options(hx_arena *arena, const opencl_dialect *dialect,
                                   const char *source);
// To follow the driver's version, and so be in run.csv and in the key of cached kernels.
const char *opencl_dialect_summary(hx_arena *arena, const opencl_dialect *dialect);

#endif
