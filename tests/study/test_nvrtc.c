// The examples' kernels as the CUDA backend compiles and inspects them, which needs no GPU.
#include "support.h"

#include "cuda/compile.h"
#include "driver/base/install.h"
#include "driver/study/case.h"
#include "driver/study/compile.h"
#include "driver/study/study.h"

#include <string.h>

// The parameters that NVRTC reports for the variant's first pass.
static declaration compiled(const char *example, const char *name, const strings *values)
{
    hx_arena *arena = test_arena();
    const char *path = install_data_path(arena, hx_format(arena, "examples/studies/%s", example));
    catalog known = {0};
    study_add_files(arena, &known, &(request){.words = {&path, 1}});
    const hx_variant *variant = known.cases[0]->variants;
    while (strcmp(variant->name, name) != 0) {
        variant++;
    }
    const study_variant *config = variant->config;
    const layout point = layout_at(arena, config->study->file, values);
    const bound_pass *pass = binding_make(arena, &point, config->from, &config->chosen, 132).passes;
    const hx_device_info device = {.backend = "cuda", .compute_units = 132, .local_bytes = 49152};
    const cuda_code code = cuda_compile(arena, compile_text(arena, &device, pass, ""),
                                        (const char *const[]){pass->function, NULL}, 90);
    assert_int_equal(code.kernel_count, 1);
    const declaration found = declaration_of_types(arena, code.kernels->parameters);
    assert_int_equal(found.parameter_count, pass->kernel->parameter_count);
    return found;
}

static void an_image_and_its_sampler_are_translated(void **state)
{
    (void)state;
    const declaration found =
        compiled("stencil.ini", "image", &(strings){(const char *[]){"8", "8", "0.5"}, 3});
    assert_int_equal(found.parameters[0].kind, HX_ARG_IMAGE);
    assert_int_equal(found.parameters[2].type.kind, 'f');
}

static void a_template_is_found_by_its_arguments(void **state)
{
    (void)state;
    const declaration found =
        compiled("reduction.ini", "atomic:UNROLL=4", &(strings){(const char *[]){"8"}, 1});
    assert_true(found.parameters[0].constant);
    assert_int_equal(found.parameters[2].type.kind, 'u');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_and_its_sampler_are_translated),
        cmocka_unit_test(a_template_is_found_by_its_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
