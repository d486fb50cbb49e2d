// What is made of a study file and its kernels' signatures before any device is opened.
#include "support.h"

#include "driver/study/binding.h"
#include "driver/study/case.h"
#include "driver/study/check.h"
#include "driver/study/inputs.h"
#include "driver/study/macros.h"
#include "driver/study/preprocess.h"
#include "driver/study/study.h"
#include "shared/npy_writer.h"
#include "together.h"

#include <math.h>
#include <string.h>

#define KERNELS                                                                                    \
    "kernel void scale(global const float *in, global float *out, uint n, float by)\n"             \
    "{ out[get_global_id(0)] = by * in[get_global_id(0)] * TX * TY; }\n"                           \
    "kernel void other(global const double *in, global double *out, uint n) {}\n"
#define STUDY                                                                                      \
    "[arguments]\nin = in.npy\nn = 4\nby = 2\n"                                                    \
    "[expect]\nout = out.npy\ntolerance = 1e-5\n"                                                  \
    "[variant tiled]\nkernel = k.cl:scale\nitems = n\nTX = 8, 16\nTY = 4, 8\n"

typedef struct loading {
    request asked;
    catalog known;
} loading;

static void load(void *argument)
{
    loading *self = argument;
    study_add_files(test_arena(), &self->known, &self->asked);
}

static loading edited(const char *from, const char *to)
{
    static const double zeros[4] = {0};
    together(test_file("k.cl", KERNELS));
    together(test_npy("in.npy", 1, test_npy_dictionary("<f4", "(2, 2)"), zeros, 16));
    together(test_npy("out.npy", 1, test_npy_dictionary("<f8", "(4,)"), zeros, 32));
    together(test_npy("ints.npy", 1, test_npy_dictionary("<i4", "(4,)"), zeros, 16));
    const char *at = strstr(STUDY, from);
    assert_non_null(at);
    loading made = {0};
    strings_add(test_arena(), &made.asked.words,
                together(test_file("My-study.ini", hx_format(test_arena(), "%.*s%s%s",
                                                             (int)(strlen(STUDY) - strlen(at)),
                                                             STUDY, to, at + strlen(from)))));
    return made;
}

static const char *variant_names(loading *made)
{
    const char *fault = test_raised(load, made);
    if (fault) {
        fail_msg("%s", fault);
    }
    strings names = {0};
    for (const hx_variant *each = made->known.cases[0]->variants; each->name; each++) {
        strings_add(test_arena(), &names, each->name);
    }
    return strings_join(test_arena(), &names, " ");
}

static void expressions_follow_c(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"(n + 255) / 256 * 256", "1024"},
        {"ceil(n / 256) * 256", "1024"},
        {"-7 / 2", "-3"},
        {"2^64 - 1", "18446744073709551615"},
        {"-2^2 + 1e3", "996"},
        {"1.0 / 4", "0.25"},
        {"2.0f", "2.0"},
        {"1 << 3 + 1 | 1", "17"},
        {"min(n, 8) % 3 == 2 and !0", "1"},
        {"n <= 1000 && n >= 1001", "0"},
        {"n != 1 or 1 / 0", "1"},
        {"n > 5 ? 0x10 : 1 / 0", "16"},
    };
    const variable *scope = NULL;
    scope_add_number(test_arena(), &scope, "n", (quantity){1000, .whole = true});
    for (size_t i = 0; i < HX_COUNT(pairs); i++) {
        assert_string_equal(quantity_text(test_arena(), expression_value("", pairs[i][0], scope)),
                            pairs[i][1]);
    }
}

static void floats_of_16_bits_round_to_even(void **state)
{
    (void)state;
    static const struct {
        char kind;
        uint16_t bits;
        double value;
    } known[] = {{'f', 0x3c00, 1 + 0x1p-11}, {'f', 0x3c02, 1 + 0x3p-11}, {'f', 0x8001, -0x1p-24},
                 {'f', 0x7bff, 65519},       {'f', 0x7c00, 65520},       {'B', 0xc049, -3.14}};
    for (size_t i = 0; i < HX_COUNT(known); i++) {
        const number_type type = {known[i].kind, 2};
        uint16_t bits[2] = {0};
        number_set(type, bits, 0, known[i].value);
        number_set(type, bits, 1, number_get(type, bits, 0));
        assert_int_equal(bits[0], known[i].bits);
        assert_int_equal(bits[1], known[i].bits);
    }
}

// Such as "in:const f4x4*".
static const char *signature_of(const char *name, const char *text, const char *template)
{
    hx_arena *arena = test_arena();
    const tokens words =
        preprocess(arena, user_file_read(arena, together(test_file(name, text))),
                   &(strings){(const char *[]){"BITS"}, 1}, &(strings){(const char *[]){"64"}, 1});
    const declaration *kernel = declarations_read(arena, &words, &(strings){&template, 1});
    assert_non_null(kernel->name);
    const char *found = kernel->name;
    for (const kernel_parameter *each = kernel->parameters;
         each < kernel->parameters + kernel->parameter_count; each++) {
        found =
            hx_format(arena, "%s %s:%s%c%ux%u%s", found, each->name, each->constant ? "const " : "",
                      each->type.kind ? each->type.kind : '?', each->type.bytes, each->lanes,
                      each->kind == HX_ARG_BUFFER  ? "*"
                      : each->kind == HX_ARG_LOCAL ? " local"
                                                   : "");
    }
    return found;
}

static void signatures_are_read_through_macros_and_typedefs(void **state)
{
    (void)state;
    assert_string_equal(
        signature_of(
            "a.cl",
            "#define BITS 32\n#if BITS == 32 && defined(cl_khr_fp64)\ntypedef float real;\n"
            "#elif BITS > 32\ntypedef double real;\n#else\ntypedef half real;\n#endif\n"
            "typedef struct { real x, y; real z[2]; } body;\n"
            "real twice(real a) { return 2 * a; }\n"
            "#define MAKE(name, T) __kernel __attribute__((reqd_work_group_size(8, 1, 1))) \\\n"
            " void name##_##T(__constant T##4 *a, __global body *const restrict b, \\\n"
            " local real c[], const unsigned short int d, unsigned e) {}\nMAKE(step, uchar)\n",
            ""),
        "step_uchar a:const u1x4* b:f8x0* c:f8x1 local d:const u2x1 e:u4x1");
    assert_string_equal(
        signature_of(
            "a.cu",
            "namespace ours {\nusing index = std::int64_t;\nstruct mixed { int a; float b; };\n"
            "template <typename T, class U = __half2, int N = 4>\n"
            "__global__ void __launch_bounds__(64) step(T const *__restrict__ a, U *b, index c,\n"
            "unsigned long long d, mixed *e, float f[][8]) {}\n}\n",
            "double"),
        "step a:const f8x1* b:f2x2* c:i8x1 d:u8x1 e:?0x0* f:f4x1*");
}

static void conditions_and_options_choose_the_variants(void **state)
{
    (void)state;
    loading made =
        edited("TY = 4, 8\n", "TY = 4, 2^3 # rows\n\tRequire = TX * TY != 64,\n    n == 5\n");
    assert_string_equal(variant_names(&made), "tiled:TX=8:TY=4 tiled:TX=16:TY=8");
    assert_string_equal(made.asked.words.items[0], "my_study");

    made = edited("n = 4", "n = in.shape[0] * in.shape[1]");
    strings_add(test_arena(), &made.asked.sets, "TX=2");
    strings_add(test_arena(), &made.asked.sets, "by=0.5,-1");
    strings_add(test_arena(), &made.asked.defines, "TY=1");
    strings_add(test_arena(), &made.asked.defines, "TY=3");
    strings_add(test_arena(), &made.asked.variants, "tiled");
    assert_string_equal(variant_names(&made), "tiled:TX=2:TY=1 tiled:TX=2:TY=3");
    assert_string_equal(strings_join(test_arena(), &made.asked.sets, " "), "by=0.5,-1");
    assert_string_equal(made.asked.variants.items[0], "tiled:*");
    assert_int_equal(made.asked.defines.count, 0);
}

static void each_mistake_names_its_line_and_cause(void **state)
{
    (void)state;
    static const char *const mistakes[][4] = {
        {"in = in.npy", "inn = in.npy", ":9: scale (",
         "k.cl:1) takes `global const float *in`, but no line gives `in`; it does not take inn"},
        {"in.npy", "out.npy",
         ":2:", "holds float64; save it as float32, or write convert(out.npy)"},
        {"in.npy", "absent.npy", ":2:", "absent.npy: No such file"},
        {"in.npy", "3", ":2:", "in is a number"},
        {"in.npy", "uniform(1)[n]", ":2:", "write in = uniform(LOW, HIGH)[SIZE]"},
        {"in.npy", "uniform[n - 4]", ":2:", "'n - 4' is 0"},
        {"n = 4", "n = 4.5", ":3:", "n is 4.5, which uint32 does not hold"},
        {"n = 4", "n = 2^32", ":3:", "which uint32 does not hold"},
        {"by = 2", "by = 1 / n", ":4:", "drops the fraction"},
        {"by = 2", "by = ramp[n]", ":4:", "by is an array"},
        {"by = 2", "by = 2\nsigma = 1", ":5:", "nothing uses sigma"},
        {"by = 2", "by = 2\nby = 3", ":5:", "has by twice"},
        {"out = out.npy", "out = ints.npy", ":6:", "holds int32"},
        {"out = out.npy", "out = out.npy\nin = in.npy", ":7:", "take it only as const"},
        {"out = out.npy", "out = out.npy\nmore = out.npy", ":7:", "no parameter of that name"},
        {"out.npy", "reference[n]", ":6:", "no [reference] section"},
        {"1e-5", "1e-5 percent", ":7:", "expected an operator at 'percent'"},
        {"tolerance", "tolerance.in", ":7:", "[expect] has no output in"},
        {"[expect]", "[expected]", ":5:", "there is no section [expected]"},
        {"k.cl:scale", "k.cl:scal", ":9:", "no kernel named scal; it has scale, other"},
        {"k.cl:scale", "k.cl:other", ":2:", "holds float32; save it as float64"},
        {"items = n", "item = n", ":8:", "needs either `items"},
        {"items = n", "items = m", ":10:", "no number is named 'm'"},
        {"items = n", "items = n\ngroup = 8, 16", ":11:", "to sweep a size"},
        {"TY = 4, 8", " TY=4", ":11:", "has a second ="},
        {"TY = 4, 8", "TZ = 4, 8", ":12:", "nothing uses TZ"},
        {"TY = 4, 8", "TY = 4\nrequire = TX < TY", ":13:", "no combination"},
        {"TY = 4, 8", "TY = 4\n[battery]\nn = 3", ":14:", "only a [reference] knows"},
    };
    for (size_t i = 0; i < HX_COUNT(mistakes); i++) {
        loading made = edited(mistakes[i][0], mistakes[i][1]);
        const char *fault = test_raised(load, &made);
        assert_contains(fault ? fault : mistakes[i][1], mistakes[i][3]);
        assert_contains(fault, hx_format(test_arena(), "My-study.ini%s", mistakes[i][2]));
    }
}

static layout point_of(loading *made, const char *values)
{
    variant_names(made);
    const strings list = strings_split(test_arena(), values, ' ');
    return layout_at(test_arena(), case_as_study(made->known.cases[0])->file, &list);
}

static void a_file_gets_its_own_macros_and_those_of_its_other_kernels(void **state)
{
    (void)state;
    loading made =
        edited("by = 2", "by = 2\nTY = n + 1\n[variant wide]\nkernel = k.cl:other\nitems = n\n"
                         "in = zeros[n]");
    const layout point = point_of(&made, "4 2");
    const binding bound =
        binding_make(test_arena(), &point, point.study->variants, &(strings){0}, 1);
    assert_string_equal(strings_join(test_arena(), &bound.passes->macros.names, " "), "TY TX");
    assert_string_equal(strings_join(test_arena(), &bound.passes->macros.values, " "), "5 8");
}

static void generators_keep_their_promises(void **state)
{
    (void)state;
    static const struct {
        const char *generator;
        double mean, variance, least, most;
    } known[] = {
        {"uniform(-1, 3)[4000]", 1, 16.0 / 12, -1, 3},
        {"normal(5, 2)[4000]", 5, 4, -9, 19},
        {"integers(-2, 1)[4000]", -1, 2.0 / 3, -2, 0},
        {"ramp(1, 0.5)[3]", 1.5, 1.0 / 6, 1, 2},
        {"permutation[5]", 2, 2, 0, 4},
        {"fill(by)[2, 3]", 2, 0, 2, 2},
    };
    for (size_t i = 0; i < HX_COUNT(known); i++) {
        loading made = edited("in.npy", known[i].generator);
        const layout point = point_of(&made, "4 2");
        const numbers drawn = inputs_generate(test_arena(), &point, point.slots, 7);
        double squares = 0;
        double sum = 0;
        for (size_t k = 0; k < drawn.count; k++) {
            const double value = (double)number_get(drawn.type, drawn.data, k);
            assert_true(value >= known[i].least && value <= known[i].most &&
                        value == (double)(float)value);
            sum += value - known[i].mean;
            squares += pow(value - known[i].mean, 2);
        }
        assert_true(fabs(sum / (double)drawn.count) <= 0.1 * sqrt(known[i].variance));
        assert_true(fabs(squares / (double)drawn.count - known[i].variance) <=
                    0.1 * known[i].variance);
    }
}

typedef struct comparison {
    layout point;
    float actual[4];
} comparison;

static void compare(void *argument)
{
    comparison *self = argument;
    static const double truth[] = {1, -1024, 0, NAN};
    array_slot *output = &self->point.slots[1];
    output->type = (number_type){'f', 4};
    const tolerance allowed =
        check_tolerance(test_arena(), &self->point, self->point.study->variants, output);
    check_output(test_arena(), output, &(numbers){{'f', 8}, 4, truth}, self->actual, &allowed,
                 &(output_errors){0});
}

static void each_kind_of_tolerance_has_its_edge(void **state)
{
    (void)state;
    static const struct {
        const char *tolerance;
        size_t index;
        float within, beyond;
    } edges[] = {
        {"2^-10", 2, 1, 1.001F},
        {"0.5 absolute", 1, -1024.5F, -1024.6F},
        {"0.25 relative", 0, 1.25F, 1.26F},
        {"relative 0.25", 2, 0, 1e-30F},
        {"3 ulps", 1, -1024 - 0x3p-13F, -1024 - 0x4p-13F},
        {"1 abs, 2 * EPSILON rel", 0, 2 + 0x1p-22F, 2 + 0x1p-21F},
        {"1e30", 3, NAN, 0},
        {"1e30", 0, 5, NAN},
    };
    for (size_t i = 0; i < HX_COUNT(edges); i++) {
        loading made = edited("1e-5", edges[i].tolerance);
        comparison asked = {point_of(&made, "4 2"), {1, -1024, 0, NAN}};
        asked.actual[edges[i].index] = edges[i].within;
        assert_null(test_raised(compare, &asked));
        asked.actual[edges[i].index] = edges[i].beyond;
        assert_contains(test_raised(compare, &asked),
                        hx_format(test_arena(), "out[%zu]: expected", edges[i].index));
    }
}

static void races_are_sought_at_a_smaller_size_with_the_same_factors(void **state)
{
    (void)state;
    loading made = edited("in = in.npy\nn = 4", "in = uniform[n]\nn = 2^24 + 64, 2^25");
    variant_names(&made);
    assert_string_equal(
        strings_join(test_arena(), &case_as_study(made.known.cases[0])->battery, "; "),
        "n=16777280 by=2; n=32832 by=2 hard=races races=1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_follow_c),
        cmocka_unit_test(floats_of_16_bits_round_to_even),
        cmocka_unit_test(signatures_are_read_through_macros_and_typedefs),
        cmocka_unit_test(conditions_and_options_choose_the_variants),
        cmocka_unit_test(each_mistake_names_its_line_and_cause),
        cmocka_unit_test(a_file_gets_its_own_macros_and_those_of_its_other_kernels),
        cmocka_unit_test(generators_keep_their_promises),
        cmocka_unit_test(each_kind_of_tolerance_has_its_edge),
        cmocka_unit_test(races_are_sought_at_a_smaller_size_with_the_same_factors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
