// Users' files as the CUDA backend compiles and inspects them, which needs no GPU.
#include "support.h"

#include "cuda/compile.h"
#include "driver/base/install.h"
#include "driver/plan/catalog.h"
#include "driver/user_kernel/program.h"
#include "driver/user_kernel/signature.h"

#include <string.h>

#define SCATTER_DEFINES "VALUE=float GLOBAL_ADD=global_add_f32 LOCAL_ADD=local_add_f32"
#define CU_HEAD "(const uint *keys, const VALUE *values, VALUE *sums, uint n, uint bins)"

typedef struct attempt {
    const char *study;
    const char *path;
    const char *defines;
    cuda_code code;
    extra_parameters extras; // of the first kernel
} attempt;

static void compile_and_check(void *argument)
{
    attempt *self = argument;
    hx_arena *arena = test_arena();
    const catalog known = catalog_open(arena, &(strings){0});
    user_file *file = user_file_read(arena, self->path);
    file->contract = contract_of(arena, catalog_find(arena, &known, self->study));
    const hx_device_info device = {.backend = "cuda", .compute_units = 132, .local_bytes = 49152};
    const char *text =
        user_program_text(arena, &(user_kernel){.file = file}, &device, self->defines);
    self->code = cuda_compile(arena, text, user_program_kernels(arena, file), 90);
    for (const hx_entry *entry = file->contract->entries; entry->name; entry++) {
        const cuda_kernel *kernel = cuda_find_kernel(&self->code, entry->name);
        if (kernel) {
            const extra_parameters extras =
                signature_check(arena, file, entry, entry->name, kernel->parameters, self->defines);
            self->extras = entry == file->contract->entries ? extras : self->extras;
        } else if (!entry->optional) {
            user_file_reject_missing(arena, file, entry);
        }
    }
}

static attempt compiled(const char *study, const char *path, const char *defines)
{
    attempt made = {.study = study, .path = path, .defines = defines};
    const char *fault = test_raised(compile_and_check, &made);
    if (fault) {
        fail_msg("%s: %s", path, fault);
    }
    return made;
}

static const char *in_tree(const char *path)
{
    return install_data_path(test_arena(), path);
}

static const char *fault_of(const char *name, const char *text)
{
    attempt made = {.study = "scatter", .path = test_file(name, text), .defines = SCATTER_DEFINES};
    const char *fault = test_raised(compile_and_check, &made);
    assert_non_null(fault);
    return fault;
}

static void every_example_compiles_with_its_signature(void **state)
{
    (void)state;
    static const char *const examples[][2] = {
        {"interp", "DIMS=3 CHANNELS=4 REPEAT=1 POINT=float4 TEXEL=float4"},
        {"interp", "DIMS=2 CHANNELS=1 REPEAT=0 POINT=float2 TEXEL=float"},
        {"scatter", "VALUE=double GLOBAL_ADD=global_add_f64 LOCAL_ADD=local_add_f64"},
        {"rng", "MAP_MODULO=3"},
        {"list", "END=0xffffffffu"},
        {"spgemm", "VALUE=double"},
    };
    for (size_t i = 0; i < 2 * HX_COUNT(examples); i++) {
        const char *const *example = examples[i / 2];
        const char *path =
            hx_format(test_arena(), "examples/kernels/%s.%s", example[0], i % 2 ? "cu" : "cl");
        assert_true(compiled(example[0], in_tree(path), example[1]).code.kernel_count > 0);
    }
}

static void a_texture_is_taken_in_both_languages(void **state)
{
    (void)state;
    static const char defines[] = "DIMS=2 CHANNELS=4 REPEAT=1 POINT=float2 TEXEL=float4 "
                                  "HX_IMAGE=image2d_t HX_BORDER=0 HX_MIRROR=0";
    const attempt image =
        compiled("interp", in_tree("examples/kernels/interp-texture.cl"), defines);
    assert_true(image.extras.texture && image.extras.sampler);
    const attempt object =
        compiled("interp", in_tree("examples/kernels/interp-texture.cu"), defines);
    assert_true(object.extras.texture && !object.extras.sampler);
}

static void standard_opencl_c_is_translated(void **state)
{
    (void)state;
    const attempt made = compiled("scatter", in_tree("tests/user/dialect.cl"), SCATTER_DEFINES);
    assert_non_null(cuda_find_kernel(&made.code, "scatter_2"));
    assert_int_equal(made.extras.count, 2);
    assert_int_equal(made.extras.kinds[0], HX_ARG_LOCAL);
    assert_int_equal(made.extras.kinds[1], HX_ARG_BUFFER);
}

static void a_kernel_is_found_with_either_linkage(void **state)
{
    (void)state;
    const char *plain =
        test_file("plain.cu", "#include <cuda_runtime.h>\n#include <stdio.h>\n"
                              "__global__ void scatter" CU_HEAD " { *sums = FLT_MAX + INT_MAX; }\n"
                              "#if 0\n__global__ void scatter_2() {}\n#endif\n");
    const cuda_code mangled = compiled("scatter", plain, SCATTER_DEFINES).code;
    assert_int_equal(mangled.kernel_count, 1);
    assert_string_equal(mangled.kernels[0].symbol, "_Z7scatterPKjPKfPfjj");

    const char *in_c = test_file("c.cu", "extern \"C\" __global__ void scatter" CU_HEAD " {}\n");
    assert_string_equal(compiled("scatter", in_c, SCATTER_DEFINES).code.kernels[0].symbol,
                        "scatter");
}

static void cuda_takes_the_words_of_older_c(void **state)
{
    (void)state;
    const char *path =
        test_file("old.cu", "#include <stdint.h>\n"
                            "__global__ void scatter" CU_HEAD
                            " { register int j = (uintptr_t)keys % 16; *sums = j; }\n");
    assert_int_equal(compiled("scatter", path, SCATTER_DEFINES).code.kernel_count, 1);
}

static void cub_compiles(void **state)
{
    (void)state;
    assert_int_equal(
        compiled("scatter", in_tree("tests/user/cub.cu"), SCATTER_DEFINES).code.kernel_count, 1);
}

static void faults_name_the_users_line(void **state)
{
    (void)state;
    assert_contains(fault_of("a.cu", "\n\n__global__ void scatter" CU_HEAD "\n{\n    oops;\n}\n"),
                    "a.cu:5: error");
    assert_contains(fault_of("b.cl", "/* two\nlines */\nkernel void scatter(local int *a,\n"
                                     "global int *b)\n{\n    oops;\n}\n"),
                    "b.cl:6: error");
    assert_contains(fault_of("c.cu", "\n#define GROUPS (m / 4)\n__global__ void scatter() {}\n"),
                    "c.cu:2: error");
    assert_contains(fault_of("d.cu", "\n__global__ void scatter(const uint *k, const VALUE *v, "
                                     "VALUE *s, size_t n, uint bins) {}\n"),
                    "d.cu:2: scatter has `unsigned long` as parameter 4");
    assert_contains(fault_of("e.cu", "#if 0\n__global__ void scatter() {}\n#endif\n"),
                    "no kernel is named scatter");
}

// It would otherwise assign to a copy.
static void assigning_to_a_swizzle_does_not_compile(void **state)
{
    (void)state;
    assert_contains(fault_of("s.cl", "kernel void scatter(global float4 *v)\n{\n"
                                     "    v[0].xy = v[1].zw;\n}\n"),
                    "s.cl:3: error");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_example_compiles_with_its_signature),
        cmocka_unit_test(a_texture_is_taken_in_both_languages),
        cmocka_unit_test(standard_opencl_c_is_translated),
        cmocka_unit_test(a_kernel_is_found_with_either_linkage),
        cmocka_unit_test(cuda_takes_the_words_of_older_c),
        cmocka_unit_test(cub_compiles),
        cmocka_unit_test(faults_name_the_users_line),
        cmocka_unit_test(assigning_to_a_swizzle_does_not_compile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
