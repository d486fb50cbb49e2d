// The rest of the mock driver: each function succeeds and does nothing.
#include "cuda/context.h"

#define SUCCEED(function)                                                                          \
    HX_API __attribute__((weak)) int mock_##function(void) __asm__(VENDOR_QUOTED(function));       \
    int mock_##function(void)                                                                      \
    {                                                                                              \
        return 0;                                                                                  \
    }

CUDA_FUNCTIONS(SUCCEED)
SUCCEED(nvmlInit_v2)
