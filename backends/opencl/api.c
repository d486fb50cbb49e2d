// Binds the OpenCL loader.
#include "api.h"

struct opencl_functions opencl;

void opencl_bind(void)
{
    static const char *const names[] = {OPENCL_FUNCTIONS(VENDOR_NAME) NULL};
    static vendor_library loader = {.file = "libOpenCL.so.1", .names = names, .functions = &opencl};
    vendor_bind(&loader);
}
