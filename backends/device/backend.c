// The backends that this build has.
#include "backend.h"

#include <string.h>

const backend_table *backend_named(const char *name)
{
    if (strcmp(name, "opencl") == 0) {
        return &backend_opencl;
    }
#if defined(NVRTC_FILE)
    return &backend_cuda;
#elif defined(CUDA_ABSENCE)
    hx_skip("the cuda backend was not built: %s", CUDA_ABSENCE);
#else
    hx_skip("the cuda backend was not built: its toolkit was absent");
#endif
}
