// The build puts this before each module that nvcc compiles: see module_code.h.
#include "module_code.h"

static __global__ void module_code_probe()
{
}

static bool module_code_find(int *machine, int *source)
{
    cudaFuncAttributes attributes = {};
    const bool found = cudaFuncGetAttributes(&attributes, module_code_probe) == cudaSuccess;
    *machine = attributes.binaryVersion;
    *source = attributes.ptxVersion;
    return found;
}

extern "C" HX_API const module_code_query module_code = {module_code_find};
