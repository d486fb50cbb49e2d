// Compiles files from HARNESS_DUMP_KERNELS as the CUDA backend would, with no GPU:
// nvrtc-check SM FILE...
#include "support.h"

#include "cuda/compile.h"

int main(int argc, char **argv)
{
    int64_t sm = 0;
    if (argc < 3 || hx_text_integer(argv[1], &sm) != HX_PARSED) {
        hx_reject("usage: nvrtc-check SM FILE...");
    }
    for (int i = 2; i < argc; i++) {
        cuda_compile(test_arena(), test_read(argv[i]), NULL, (int)sm);
    }
    return 0;
}
