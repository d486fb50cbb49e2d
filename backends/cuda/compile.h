// Run-time compilation with NVRTC. It needs the toolkit but no driver or GPU.
#ifndef BACKENDS_CUDA_COMPILE_H
#define BACKENDS_CUDA_COMPILE_H

#include <harness/core.h>

// Multiply-adds fuse, as they do under OpenCL; nothing else is relaxed.
#define CUDA_COMPILER_OPTIONS "-std=c++17 -default-device" NVRTC_LINE_OPTION

typedef struct cuda_kernel {
    const char *name;
    const char *symbol;     // mangled, unless it is extern "C"
    const char *parameters; // their types, such as "float const*, unsigned int"
} cuda_kernel;

typedef struct cuda_code {
    const void *image; // machine code, or PTX with its NUL
    size_t bytes;
    cuda_kernel *kernels; // those that were to be inspected, and exist
    size_t kernel_count;
} cuda_code;

// What is compiled for compute capability `sm`, such as 90: itself, or for a GPU that is newer than
// NVRTC the newest below it, whose PTX the driver translates. 0 if the GPU is too old.
int cuda_compiler_target(int sm);
// Fails with the compiler's log. `inspected` is NULL, or names that end with NULL.
cuda_code cuda_compile(hx_arena *arena, const char *source, const char *const *inspected, int sm);
// NULL unless it was inspected and exists.
const cuda_kernel *cuda_find_kernel(const cuda_code *code, const char *name);

typedef struct cuda_version {
    char text[24]; // such as "13.0"
} cuda_version;

cuda_version cuda_compiler_version(void);

#endif
