// One suite for every backend: HARNESS_TEST_DEVICE chooses the device.
#include "support.h"

#include "driver/checked/device.h"

#include <string.h>

enum {
    GROUP = 64,
    ITEMS = 3 * GROUP,
    SUBGROUP_RESULTS = 12
};

static hx_kernel *kernel(const char *name)
{
    return hx_program_kernel(hx_program_load(test_device(), "tests/backends/conformance.cl", ""),
                             name);
}

static hx_buffer *zeroed(const size_t bytes)
{
    hx_buffer *buffer = hx_buffer_new(test_device(), bytes);
    hx_buffer_clear(buffer);
    return buffer;
}

static int fresh_trial(void **state)
{
    (void)state;
    device_end_trial(test_device());
    device_begin_trial(test_device());
    return 0;
}

static void transfers_keep_their_offsets(void **state)
{
    (void)state;
    const uint32_t data[] = {1, 2, 3};
    hx_buffer *from = hx_buffer_from(test_device(), data, sizeof data);
    hx_buffer *to = hx_buffer_new(test_device(), 7 * sizeof *data);
    hx_buffer_fill(to, 4, 9, 8);
    hx_buffer_copy(to, 12, from, 4, 8);
    hx_buffer_write(to, 20, data, 4);
    const uint32_t expected[] = {HX_POISON, 9, 9, 2, 3, 1, HX_POISON};
    assert_memory_equal(hx_buffer_fetch(to), expected, sizeof expected);
    hx_buffer_fetch(hx_buffer_new(test_device(), 0));
    device_check_guards(test_device());
}

static void large_transfers_arrive_whole(void **state)
{
    (void)state;
    const size_t count = 5000003;
    uint32_t *data = hx_alloc(test_arena(), count, sizeof *data);
    for (size_t i = 0; i < count; i++) {
        data[i] = (uint32_t)hx_random(1, i);
    }
    assert_memory_equal(hx_buffer_fetch(hx_buffer_from(test_device(), data, count * sizeof *data)),
                        data, count * sizeof *data);
}

static void arguments_of_each_kind_arrive(void **state)
{
    (void)state;
    const uint32_t vector[] = {1, 2, 3, 4};
    hx_buffer *out = hx_buffer_new(test_device(), 6 * sizeof(uint64_t));
    HX_LAUNCH(kernel("arguments"), hx_shape_groups(1, 1), hx_arg_buffer(out),
              hx_arg_u32(4000000000U), hx_arg_i32(-2), hx_arg_u64(UINT64_C(1) << 40),
              hx_arg_f32(1.0F), hx_arg_value(vector, sizeof vector), hx_arg_buffer(NULL));
    const uint64_t expected[] = {4000000000U, (uint64_t)-2, UINT64_C(1) << 40, 0x3f800000, 4321, 1};
    assert_memory_equal(hx_buffer_fetch(out), expected, sizeof expected);
}

static void work_items_know_their_place(void **state)
{
    (void)state;
    hx_buffer *out = hx_buffer_new(test_device(), sizeof(uint32_t[ITEMS][4]));
    HX_LAUNCH(kernel("indices"), hx_shape_cover(ITEMS - 1, GROUP), hx_arg_buffer(out));
    const uint32_t *got = hx_buffer_fetch(out);
    for (uint32_t i = 0; i < ITEMS; i++) {
        const uint32_t expected[] = {i % GROUP, i / GROUP, GROUP, 3000 + ITEMS};
        assert_memory_equal(got + (size_t)i * 4, expected, sizeof expected);
    }
}

static void a_grid_covers_three_dimensions(void **state)
{
    (void)state;
    const hx_grid grid = hx_grid_cover(3, (uint64_t[]){7, 5, 3}, (uint32_t[]){4, 2, 2});
    hx_buffer *out = hx_buffer_new(test_device(), sizeof(uint32_t[4][6][8]));
    HX_LAUNCH_GRID(kernel("place_in_grid"), grid, hx_arg_buffer(out));
    const uint32_t *places = hx_buffer_fetch(out);
    for (uint32_t i = 0; i < 4 * 6 * 8; i++) {
        assert_int_equal(places[i], i / 48 / 2 * 100 + i / 8 % 2 * 10 + 3);
    }
    device_check_guards(test_device());
}

static void local_memory_reaches_the_reported_limit(void **state)
{
    (void)state;
    const size_t bytes = hx_device_describe(test_device())->local_bytes - 1024;
    const uint32_t words = (uint32_t)(bytes / sizeof(uint32_t));
    hx_buffer *out = hx_buffer_new(test_device(), sizeof(uint32_t[GROUP]));
    HX_LAUNCH(kernel("local_blocks"), hx_shape_groups(1, GROUP), hx_arg_buffer(out),
              hx_arg_u32(words), hx_arg_local(bytes), hx_arg_local(sizeof(uint32_t[GROUP])));
    const uint32_t *got = hx_buffer_fetch(out);
    for (uint32_t i = 0; i < GROUP; i++) {
        assert_int_equal(got[i], words - 1 - i + 1000 * (GROUP - 1 - i) + 7);
    }
}

// (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24 when fused, and 0 when the product is rounded first.
static void bit_functions_and_rounding_agree(void **state)
{
    (void)state;
    hx_buffer *out = hx_buffer_new(test_device(), sizeof(uint32_t[8]));
    HX_LAUNCH(kernel("bits"), hx_shape_groups(1, 1), hx_arg_buffer(out), hx_arg_u32(0x00f00100),
              hx_arg_f32(1 + 0x1p-12F), hx_arg_f32(-1 - 0x1p-11F));
    const uint32_t expected[] = {5, 8, 8, 0xe101, 0x0010000f, 9, 0, 0x33800000};
    assert_memory_equal(hx_buffer_fetch(out), expected, sizeof expected);
}

static void expect_subgroup_results(const uint32_t *in, const uint32_t item, uint32_t *out)
{
    const uint32_t lane = item % 32;
    const uint32_t *lanes = in + (item - lane);
    out[0] = lanes[(lane + 5) % 32];
    out[5] = UINT32_MAX;
    for (uint32_t i = 0; i < 32; i++) {
        out[1] |= (lanes[i] % 2) << i;
        out[2] |= (uint32_t)(lanes[i] % 5 == in[item] % 5) << i;
        out[3] += i <= lane ? lanes[i] : 0;
        out[4] += lanes[i];
        out[5] = lanes[i] < out[5] ? lanes[i] : out[5];
        out[6] = lanes[i] > out[6] ? lanes[i] : out[6];
        out[7] |= 1U << lanes[i] % 32;
    }
    out[8] = lanes[3];
    out[9] = lanes[31 - lane];
    for (uint32_t i = item / GROUP * GROUP; i < (item / GROUP + 1) * GROUP; i++) {
        out[10] += i < item ? in[i] : 0;
        out[11] += in[i];
    }
}

static void subgroup_operations_agree(void **state)
{
    (void)state;
    uint32_t in[ITEMS];
    uint32_t expected[ITEMS][SUBGROUP_RESULTS] = {{0}};
    for (uint32_t i = 0; i < ITEMS; i++) {
        in[i] = (uint32_t)hx_random(2, i);
    }
    for (uint32_t i = 0; i < ITEMS; i++) {
        expect_subgroup_results(in, i, expected[i]);
    }
    hx_buffer *out = hx_buffer_new(test_device(), sizeof expected);
    HX_LAUNCH(kernel("subgroups"), hx_shape_cover(ITEMS, GROUP),
              hx_arg_buffer(hx_buffer_from(test_device(), in, sizeof in)), hx_arg_buffer(out));
    assert_memory_equal(hx_buffer_fetch(out), expected, sizeof expected);
}

static void expect_diverged(uint32_t *lanes, const bool leaves_early)
{
    for (uint32_t turns = lanes[0] % 7; turns > 0; turns--) {
        uint32_t sums[32];
        uint32_t odd = 0;
        for (uint32_t i = 0; i < 32; i++) {
            sums[i] = lanes[i] + (i ? sums[i - 1] : 0);
            odd |= (lanes[i] % 2) << i;
        }
        for (uint32_t i = 0; i < 32; i++) {
            lanes[i] = sums[31 - i] + odd;
        }
    }
    uint32_t sum = 0;
    uint32_t alike[3] = {0};
    for (uint32_t i = 0; i < 32; i++) {
        sum += lanes[i];
        alike[lanes[i] % 3] |= 1U << i;
    }
    for (uint32_t i = 0; i < 32 && !leaves_early; i++) {
        lanes[i] = sum + alike[lanes[i] % 3];
    }
}

// Where barriers stand in for them, such a kernel has a group for each subgroup.
static void subgroups_may_diverge(void **state)
{
    (void)state;
    const uint32_t group = hx_device_describe(test_device())->native_subgroups ? 2 * GROUP : 32;
    uint32_t values[2 * ITEMS];
    for (uint32_t i = 0; i < HX_COUNT(values); i++) {
        values[i] = (uint32_t)hx_random(3, i);
    }
    hx_buffer *out = hx_buffer_new(test_device(), sizeof values);
    HX_LAUNCH(kernel("diverging_subgroups"), hx_shape_cover(HX_COUNT(values), group),
              hx_arg_buffer(hx_buffer_from(test_device(), values, sizeof values)),
              hx_arg_buffer(out));
    for (uint32_t first = 0; first < HX_COUNT(values); first += 32) {
        expect_diverged(values + first, first % group == 32);
    }
    assert_memory_equal(hx_buffer_fetch(out), values, sizeof values);
}

static void atomics_lose_nothing(void **state)
{
    (void)state;
    const uint32_t sum = ITEMS * (ITEMS - 1) / 2;
    hx_buffer *words = zeroed(sizeof(uint32_t[6]));
    hx_buffer *wide = zeroed(sizeof(uint64_t));
    HX_LAUNCH(kernel("integer_atomics"), hx_shape_cover(ITEMS, GROUP), hx_arg_buffer(words),
              hx_arg_buffer(wide));
    const uint32_t *got = hx_buffer_fetch(words);
    assert_memory_equal(got, ((uint32_t[]){sum, ITEMS, ITEMS - 1, 255}), sizeof(uint32_t[4]));
    assert_int_equal(got[4] + got[5], sum);
    const hx_device_info *info = hx_device_describe(test_device());
    assert_int_equal(*(const uint64_t *)hx_buffer_fetch(wide),
                     info->atomics64 ? (uint64_t)sum << 24 : 0);

    hx_buffer *singles = zeroed(sizeof(float[3]));
    HX_LAUNCH(kernel("f32_atomics"), hx_shape_cover(ITEMS, GROUP), hx_arg_buffer(singles));
    assert_memory_equal(hx_buffer_fetch(singles), ((float[]){(float)sum, (float)sum, (float)sum}),
                        sizeof(float[3]));
    if (info->fp64 && info->atomics64) {
        hx_buffer *doubles = zeroed(sizeof(double[3]));
        HX_LAUNCH(kernel("f64_atomics"), hx_shape_cover(ITEMS, GROUP), hx_arg_buffer(doubles));
        assert_memory_equal(hx_buffer_fetch(doubles), ((double[]){sum, sum, sum}),
                            sizeof(double[3]));
    }
}

static float sample2d(const hx_texture_spec *spec, const float u, const float v)
{
    const float texels[] = {1, 2, 4, 8, 16, 32, 64, 128};
    hx_buffer *out = hx_buffer_new(test_device(), sizeof(float));
    HX_LAUNCH(kernel("sample2d"), hx_shape_groups(1, 1),
              hx_arg_texture(hx_texture_from(test_device(), spec, texels)), hx_arg_f32(u),
              hx_arg_f32(v), hx_arg_buffer(out));
    return *(const float *)hx_buffer_fetch(out);
}

// The fractions are halves, which a filter of any resolution gets exactly.
static void textures_filter_and_address(void **state)
{
    (void)state;
    hx_texture_spec spec = {.size = {4, 2}, .channels = 1};
    assert_true(sample2d(&spec, 2.9F, 1.1F) == 64);
    spec.linear = true;
    assert_true(sample2d(&spec, 1.0F, 0.5F) == 1.5F);
    assert_true(sample2d(&spec, 9.0F, 0.5F) == 8);
    spec.normalised = spec.repeat = true;
    assert_true(sample2d(&spec, 1.0F, 0.25F) == 4.5F);

    float texels[2][3][2][4];
    for (size_t i = 0; i < sizeof texels / sizeof(float); i++) {
        memcpy((char *)texels + i * sizeof(float), &(float){(float)i}, sizeof(float));
    }
    const hx_texture_spec volume = {.size = {2, 3, 2}, .channels = 4, .linear = true};
    hx_buffer *out = hx_buffer_new(test_device(), sizeof(float[4]));
    HX_LAUNCH(kernel("sample3d"), hx_shape_groups(1, 1),
              hx_arg_texture(hx_texture_from(test_device(), &volume, &texels[0][0][0][0])),
              hx_arg_f32(1.5F), hx_arg_f32(2.5F), hx_arg_f32(1.0F), hx_arg_buffer(out));
    assert_memory_equal(hx_buffer_fetch(out), ((float[]){32, 33, 34, 35}), sizeof(float[4]));
}

static void add_on_lane(const uint32_t lane, hx_buffer *out, hx_buffer *a, hx_buffer *b)
{
    hx_shape shape = hx_shape_cover(hx_buffer_bytes(out) / sizeof(uint32_t), GROUP);
    shape.lane = lane;
    HX_LAUNCH(kernel("add"), shape, hx_arg_buffer(out), hx_arg_buffer(a), hx_arg_buffer(b));
}

static void lanes_fork_and_join_under_the_timer(void **state)
{
    (void)state;
    const size_t count = (size_t)GROUP << 8;
    hx_buffer *buffers[4];
    for (size_t i = 0; i < HX_COUNT(buffers); i++) {
        buffers[i] = hx_buffer_new(test_device(), count * sizeof(uint32_t));
    }
    device_timer_start(test_device());
    hx_buffer_fill(buffers[0], 0, 3, count * sizeof(uint32_t));
    add_on_lane(1, buffers[1], buffers[0], buffers[0]);
    add_on_lane(HX_LANES - 1, buffers[2], buffers[0], buffers[0]);
    hx_device_join(test_device());
    add_on_lane(0, buffers[3], buffers[1], buffers[2]);
    assert_true(device_timer_stop(test_device()) > 0);
    const uint32_t *got = hx_buffer_fetch(buffers[3]);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(got[i], 12);
    }
}

static void scratch_is_pooled_and_poisoned(void **state)
{
    (void)state;
    hx_buffer *first = hx_buffer_scratch(test_device(), 400);
    hx_buffer_clear(first);
    hx_buffer_release(hx_buffer_scratch(test_device(), 100));
    hx_buffer_scratch(test_device(), 8);
    assert_int_equal(hx_device_peak_scratch_bytes(test_device()), 500);
    device_begin_run(test_device(), POISON_OUTPUTS_AND_SCRATCH);
    assert_ptr_equal(hx_buffer_scratch(test_device(), 400), first);
    assert_int_equal(((const uint32_t *)hx_buffer_fetch(first))[99], HX_POISON);
    assert_int_equal(hx_device_peak_scratch_bytes(test_device()), 400);
}

static void poke_and_check(void *index)
{
    HX_LAUNCH(kernel("poke"), hx_shape_groups(1, 1), hx_arg_buffer(zeroed(40)),
              hx_arg_i32(*(const int32_t *)index));
    device_check_guards(test_device());
}

static void guards_notice_both_ends(void **state)
{
    assert_null(test_raised(poke_and_check, &(int32_t){9}));
    assert_contains(test_raised(poke_and_check, &(int32_t){10}), "past the end");
    fresh_trial(state);
    assert_contains(test_raised(poke_and_check, &(int32_t){-1}), "before the start");
}

static void allocate_too_much(void *unused)
{
    (void)unused;
    hx_buffer_new(test_device(), hx_device_describe(test_device())->memory_bytes + 1);
}

static void read_outside(void *unused)
{
    hx_buffer_read(zeroed(8), 4, unused, 8);
}

static void compile_badly(void *unused)
{
    (void)unused;
    hx_program_load(test_device(), "tests/backends/conformance.cl", "absent=]");
}

static void errors_name_their_cause(void **state)
{
    (void)state;
    assert_contains(test_raised(allocate_too_much, NULL), "bytes of device memory");
    assert_contains(test_raised(read_outside, NULL), "outside buffer");
    assert_contains(test_raised(compile_badly, NULL), "tests/backends/conformance.cl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(transfers_keep_their_offsets, fresh_trial),
        cmocka_unit_test_setup(large_transfers_arrive_whole, fresh_trial),
        cmocka_unit_test_setup(arguments_of_each_kind_arrive, fresh_trial),
        cmocka_unit_test_setup(work_items_know_their_place, fresh_trial),
        cmocka_unit_test_setup(a_grid_covers_three_dimensions, fresh_trial),
        cmocka_unit_test_setup(local_memory_reaches_the_reported_limit, fresh_trial),
        cmocka_unit_test_setup(bit_functions_and_rounding_agree, fresh_trial),
        cmocka_unit_test_setup(subgroup_operations_agree, fresh_trial),
        cmocka_unit_test_setup(subgroups_may_diverge, fresh_trial),
        cmocka_unit_test_setup(atomics_lose_nothing, fresh_trial),
        cmocka_unit_test_setup(textures_filter_and_address, fresh_trial),
        cmocka_unit_test_setup(lanes_fork_and_join_under_the_timer, fresh_trial),
        cmocka_unit_test_setup(scratch_is_pooled_and_poisoned, fresh_trial),
        cmocka_unit_test_setup(guards_notice_both_ends, fresh_trial),
        cmocka_unit_test_setup(errors_name_their_cause, fresh_trial),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
