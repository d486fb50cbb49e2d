// What CUB's block and warp algorithms take from the host's headers.
#include "host_headers.h"

#include <cuda.h>

// NVRTC gives these for the toolkit's own `#include "limits"` too, so they must be no more than
// that.
static const char *const forwarded[] = {"cfloat", "cstddef",     "cstdint", "iterator",
                                        "limits", "type_traits", "utility"};

// Each of these is the text below. The first two are the part of CUB that is for the host.
static const char *const replaced[] = {
    "../util_device.cuh",
    "cub/util_device.cuh",
    "cstdio",
    "cuda.h",
    "cuda_runtime_api.h",
    "iostream",
    "stdint.h",
    "stdio.h",
    "thrust/iterator/iterator_facade.h",
    "thrust/iterator/iterator_traits.h",
    "thrust/version.h",
};

static const char text[] =
    "#ifndef HX_HOST_HEADERS\n"
    "#define HX_HOST_HEADERS\n"
    "#include <cuda/std/limits>\n"
    "#include <cuda/std/type_traits>\n"
    "#include <cuda/std/utility>\n"
    "namespace std {\n"
    "using cuda::std::conditional, cuda::std::declval, cuda::std::enable_if, cuda::std::forward,\n"
    "    cuda::std::integral_constant, cuda::std::invoke_result_t, cuda::std::is_enum,\n"
    "    cuda::std::is_integral, cuda::std::is_pointer, cuda::std::is_same,\n"
    "    cuda::std::is_volatile, cuda::std::numeric_limits, cuda::std::remove_cv;\n"
    "using cuda::std::index_sequence, cuda::std::integer_sequence, "
    "cuda::std::make_index_sequence,\n"
    "    cuda::std::make_integer_sequence;\n"
    "struct ostream;\n"
    "struct random_access_iterator_tag {};\n"
    "template <class T> struct iterator_traits { using value_type = typename T::value_type; };\n"
    "template <class T> struct iterator_traits<T *> {\n"
    "    using value_type = typename remove_cv<T>::type;\n"
    "};\n"
    "}\n"
    "#endif\n";

cuda_headers cuda_host_headers(hx_arena *arena)
{
    if (CUDA_VERSION >= 12050) {
        return (cuda_headers){0};
    }
    const size_t count = HX_COUNT(forwarded) + HX_COUNT(replaced);
    const char **names = hx_alloc(arena, count, sizeof *names);
    const char **texts = hx_alloc(arena, count, sizeof *texts);
    for (size_t i = 0; i < count; i++) {
        const bool forward = i < HX_COUNT(forwarded);
        names[i] = forward ? forwarded[i] : replaced[i - HX_COUNT(forwarded)];
        texts[i] = forward ? hx_format(arena, "#include <cuda/std/%s>\n", names[i]) : text;
    }
    return (cuda_headers){(int)count, names, texts};
}
