// Stand-ins for the host's headers, which NVRTC lacks and which CUB includes up to CUDA 12.4.
#ifndef BACKENDS_CUDA_HOST_HEADERS_H
#define BACKENDS_CUDA_HOST_HEADERS_H

#include <harness/core.h>

// As nvrtcCreateProgram takes them.
typedef struct cuda_headers {
    int count;
    const char **names;
    const char **texts;
} cuda_headers;

cuda_headers cuda_host_headers(hx_arena *arena);

#endif
