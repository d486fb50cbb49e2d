// The device header as CUDA, which needs no GPU.
#include "support.h"

#include "cuda/compile.h"

#include <harness/kernels.h>

// With no prelude, and beside a user's own arithmetic on float4.
static void the_header_stands_alone(void **state)
{
    (void)state;
    const char *source = hx_format(
        test_arena(),
        "__device__ float4 operator+(float4 a, float4 b) { return a.x < b.x ? a : b; }\n%s"
        "__global__ void mine(const float *a, const float4 *b, hk_boundary boundary, float4 *v)\n"
        "{\n"
        "    const float w = hk_interp_1d(a, 3, HK_BOUNDARY_MIRROR, v->x);\n"
        "    const float x = hk_interp_2d(a, 3, 5, boundary, w, v->y);\n"
        "    const float y = hk_interp_3d(a, 3, 5, 7, HK_BOUNDARY_CLAMP, v->x, v->y, v->z);\n"
        "    *v = hk_interp_2d_float4(b, 3, 5, HK_BOUNDARY_REPEAT, x, y) +\n"
        "         hk_interp_3d_float4(b, 3, 5, 7, boundary, x, y, v->w);\n"
        "}\n",
        hk_header_text("harness/interp.h"));
    const cuda_code code =
        cuda_compile(test_arena(), source, (const char *const[]){"mine", NULL}, 90);
    assert_non_null(cuda_find_kernel(&code, "mine"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_header_stands_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
