// The backends that this build has.
#include "backend.h"

#include <string.h>

const backend_table *backend_named(const char *name)
{
    if (strcmp(name, "opencl") == 0) {
        return &backend_opencl;
    }
#ifdef CUDA_INCLUDE_DIR
    return &backend_cuda;
#else
    hx_skip("the cuda backend was not built: its toolkit was absent");
#endif
}
