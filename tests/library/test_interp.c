// Interpolation through the public header, and its device functions with no prelude. The case's
// battery has the hard inputs for both.
#include "fixture.h"

#include <math.h>

#define POINTS 333U

typedef struct job {
    hk_field field;
    float *samples;
    float *points;
    size_t count;
    hk_memory device_points;
    hk_memory values;
} job;

static const hk_field solid = {.dims = 3,
                               .size = {37, 5, 7},
                               .channels = 4,
                               .boundary = HK_BOUNDARY_REPEAT,
                               .layout = HK_LAYOUT_TILES};
// A plane's third size is not read.
static const hk_field plane = {.dims = 2,
                               .size = {3, 1001, 0},
                               .channels = 1,
                               .boundary = HK_BOUNDARY_CLAMP,
                               .layout = HK_LAYOUT_FACES};

static size_t point_floats(const hk_field *field)
{
    return field->dims == 3 ? 4 : 2;
}

static size_t sample_floats(const hk_field *field)
{
    return (size_t)field->size[0] * field->size[1] * (field->dims == 3 ? field->size[2] : 1) *
           field->channels;
}

// From -reach to reach.
static float *noise(const uint64_t seed, const size_t count, const double reach)
{
    float *values = hx_alloc(fixture_arena(), count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)(reach * (2 * hx_random_unit(seed, i) - 1));
    }
    return values;
}

static void upload_inputs(job *self, const size_t offset)
{
    self->field.samples =
        fixture_array(self->samples, sample_floats(&self->field) * sizeof(float), offset);
    self->device_points = fixture_array(
        self->points, self->count * point_floats(&self->field) * sizeof(float), offset);
}

static job sized_job(const hk_field field, const size_t count, const size_t offset)
{
    job self = {.field = field,
                .samples = noise(1, sample_floats(&field), 1),
                .points = noise(2, count * point_floats(&field), 1.5),
                .count = count};
    upload_inputs(&self, offset);
    assert_hk_ok(hk_interp_plan(fixture_handle(), &self.field, SIZE_MAX));
    self.field.prepared = fixture_array(NULL, self.field.prepared_bytes, offset);
    self.values = fixture_array(NULL, count * sizeof(float) * field.channels, offset);
    return self;
}

static job new_job(const hk_field field, const size_t offset)
{
    return sized_job(field, POINTS, offset);
}

static double exact(const job *self, const float *point, const size_t channel)
{
    const hk_field *field = &self->field;
    double sum = 0;
    for (uint32_t corner = 0; corner < 1U << field->dims; corner++) {
        double weight = 1;
        double index = 0;
        for (uint32_t axis = field->dims; axis-- > 0;) {
            const double size = field->size[axis];
            const double position = (double)point[axis] * size - 0.5;
            const double sample = floor(position) + (corner >> axis & 1);
            weight *= 1 - fabs(position - sample);
            index = index * size + (field->boundary == HK_BOUNDARY_REPEAT
                                        ? sample - size * floor(sample / size)
                                        : fmin(fmax(sample, 0), size - 1));
        }
        sum += weight * (double)self->samples[(size_t)index * field->channels + channel];
    }
    return sum;
}

static hk_status interpolate(hk_handle *handle, void *state)
{
    const job *self = state;
    hk_status status = hk_validate_interp(handle, &self->field, self->device_points, POINTS);
    status = status != HK_OK ? status : hk_interp_prepare(handle, &self->field);
    return status != HK_OK
               ? status
               : hk_interp_sample(handle, &self->field, self->device_points, POINTS, self->values);
}

static void check_values(const job *self)
{
    const size_t channels = self->field.channels;
    const float *values = fixture_read(self->values, self->count * channels * sizeof *values);
    for (size_t i = 0; i < self->count * channels; i++) {
        const float *point = self->points + i / channels * point_floats(&self->field);
        assert_true(fabs((double)values[i] - exact(self, point, i % channels)) <=
                    7 * self->field.dims * 0x1p-24);
    }
}

static void check(hk_handle *handle, void *state)
{
    (void)handle;
    const job *self = state;
    check_values(self);
    fixture_read(self->field.prepared, self->field.prepared_bytes);
    const size_t bytes = sample_floats(&self->field) * sizeof(float);
    assert_memory_equal(fixture_read(self->field.samples, bytes), self->samples, bytes);
}

static void values_are_right_at_any_offset(void **state)
{
    (void)state;
    static const size_t offsets[] = {0, FIXTURE_ALIGNED, FIXTURE_UNALIGNED};
    for (size_t i = 0; i < 2 * HX_COUNT(offsets); i++) {
        job self = new_job(i % 2 ? plane : solid, offsets[i / 2]);
        assert_hk_ok(interpolate(fixture_handle(), &self));
        check(NULL, &self);
    }
}

static void a_prepared_field_serves_later_calls(void **state)
{
    (void)state;
    job first = new_job(solid, 0);
    job other = new_job(plane, 0);
    assert_hk_ok(hk_interp_prepare(fixture_handle(), &first.field));
    assert_hk_ok(interpolate(fixture_handle(), &other));
    assert_hk_ok(hk_trim(fixture_handle()));
    assert_hk_ok(hk_interp_sample(fixture_handle(), &first.field, first.device_points, POINTS,
                                  first.values));
    check(NULL, &first);
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    hk_handle *handle = fixture_handle();
    static const struct {
        hk_field field;
        hk_status status;
        const char *message;
    } fields[] = {
        {{.dims = 4, .size = {4}, .channels = 1}, HK_INVALID, "1, 2 or 3 dimensions"},
        {{.dims = 1, .size = {4}, .channels = 4, .scheme = HK_INTERP_BSPLINE_FORCE},
         HK_INVALID,
         "the potential"},
        {{.dims = 1, .size = {4}, .channels = 1, .layout = (hk_interp_layout)9},
         HK_INVALID,
         "no hk_interp_layout"},
        {{.dims = 2, .size = {4, 4}, .channels = 1, .layout = HK_LAYOUT_BRICKS},
         HK_UNSUPPORTED,
         "3 dimensions"},
        {{.dims = 2, .size = {4, 4}, .channels = 3}, HK_INVALID, "1 or 4 channels"},
        {{.dims = 3, .size = {4, 4}, .channels = 1}, HK_INVALID, "along axis 2"},
        {{.dims = 2, .size = {4, 4}, .channels = 1, .boundary = (hk_boundary)9},
         HK_INVALID,
         "no hk_boundary"},
        {{.dims = 2, .size = {4, 4}, .channels = 1, .scheme = (hk_interp_scheme)9},
         HK_INVALID,
         "no hk_interp_scheme"},
        {{.dims = 2, .size = {1, (1 << 20) + 1}, .channels = 1}, HK_UNSUPPORTED, "along an axis"},
        {{.dims = 3, .size = {1 << 20, 1 << 20, 1 << 20}, .channels = 1},
         HK_UNSUPPORTED,
         "over the limit"},
    };
    for (size_t i = 0; i < HX_COUNT(fields); i++) {
        hk_field planned = fields[i].field;
        assert_hk(hk_interp_plan(handle, &planned, SIZE_MAX), fields[i].status, fields[i].message);
        assert_hk(hk_interp_prepare(handle, &fields[i].field), fields[i].status, fields[i].message);
    }
    job self = new_job(plane, 0);
    const hk_memory none = {0};
    assert_hk(hk_interp_plan(handle, NULL, 0), HK_INVALID, "`field`");
    assert_hk(hk_interp_plan(handle, &self.field, 100), HK_UNSUPPORTED, "over the limit of 100");
    assert_hk(hk_interp_sample(handle, NULL, none, 0, none), HK_INVALID, "`field`");
    assert_hk(hk_interp_sample(handle, &self.field, none, 1, self.values), HK_INVALID, "`points`");
    assert_hk(hk_interp_sample(handle, &self.field, self.device_points, SIZE_MAX, self.values),
              HK_UNSUPPORTED, "points");
    assert_hk_ok(hk_interp_sample(handle, &self.field, none, 0, none));
    assert_hk_ok(hk_validate_interp(handle, &self.field, none, 0));
    self.field.prepared_bytes--;
    assert_hk(hk_interp_prepare(handle, &self.field), HK_INVALID, "`prepared_bytes`");
    self.field.layout = HK_LAYOUT_AUTO;
    assert_hk(hk_interp_prepare(handle, &self.field), HK_INVALID, "hk_interp_plan");
}

static void the_layout_keeps_to_the_limit(void **state)
{
    (void)state;
    static const size_t samples = (size_t)600 * 600 * 600 * 16;
    static const struct {
        size_t limit;
        hk_interp_layout layout;
    } plans[] = {{SIZE_MAX, HK_LAYOUT_CELLS},    {8 * samples, HK_LAYOUT_FACES},
                 {3 * samples, HK_LAYOUT_TILES}, {samples / 2 * 3, HK_LAYOUT_BRICKS},
                 {samples / 2, HK_LAYOUT_PLAIN}, {0, HK_LAYOUT_PLAIN}};
    for (size_t i = 0; i < HX_COUNT(plans); i++) {
        hk_field field = {.dims = 3, .size = {600, 600, 600}, .channels = 4};
        assert_hk_ok(hk_interp_plan(fixture_handle(), &field, plans[i].limit));
        assert_int_equal(field.layout, plans[i].layout);
        assert_true(field.prepared_bytes <= plans[i].limit);
    }
}

// Pieces of 16 points, at all heights, that advance by `step` cells.
static void lay_trajectories(const job *self, const double step)
{
    for (size_t i = 0; i < 4 * self->count; i++) {
        const double start = 3 * hx_random_unit(3, i / 64 * 4 + i % 4) - 1;
        self->points[i] =
            (float)(start + step * (double)(i / 4 % 16) / self->field.size[i % 4 % 3]);
    }
}

// With the cache's size in samples, and enough points for the library to look at their order.
static void a_large_field_is_swept_only_by_trajectories(void **state)
{
    (void)state;
    cl_device_id device = NULL;
    cl_ulong cache = 0;
    cl_uint units = 0;
    cl_device_type type = 0;
    clGetCommandQueueInfo(fixture_queue(), CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof cache, &cache, NULL);
    clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    // The copy would take over 360 MB. On a GPU, the size may be that of a first-level cache.
    if (cache > 40 << 20 || type == CL_DEVICE_TYPE_GPU) {
        skip();
    }
    const hk_field large = {.dims = 3,
                            .size = {61, 67, (uint32_t)(cache / 16 / 61 / 67) + 71},
                            .channels = 4,
                            .boundary = HK_BOUNDARY_REPEAT};
    job self = sized_job(large, (sample_floats(&large) / 32 + (size_t)units * 16384) | 1, 0);
    assert_int_equal(self.field.layout, HK_LAYOUT_CELLS);
    assert_hk_ok(hk_interp_prepare(fixture_handle(), &self.field));
    static const double steps[] = {0.3, 29};
    for (size_t i = 0; i < HX_COUNT(steps); i++) {
        lay_trajectories(&self, steps[i]);
        self.device_points = fixture_array(self.points, self.count * 4 * sizeof(float), 0);
        assert_hk_ok(hk_trim(fixture_handle()));
        assert_hk_ok(hk_interp_sample(fixture_handle(), &self.field, self.device_points, self.count,
                                      self.values));
        check_values(&self);
        assert_true(hk_usage_of(fixture_handle()).pool_bytes > self.count / 4);
    }
}

// The spline through samples of 1 and -1 in turn is 1 - 6 t^2 + 4 t^3 after a 1.
static void check_force(hk_handle *handle, void *state)
{
    (void)handle;
    static const float expected[] = {2.25F, 0, 0, 0.6875F, -3, 0, 0, 0};
    const float *values = fixture_read(((const job *)state)->values, sizeof expected);
    for (size_t i = 0; i < HX_COUNT(expected); i++) {
        assert_true(fabsf(values[i] - expected[i]) < 2e-6F);
    }
}

static hk_status take_force(hk_handle *handle, void *state)
{
    job *self = state;
    const hk_status status = hk_interp_prepare(handle, &self->field);
    hk_field without_samples = self->field;
    without_samples.samples = (hk_memory){0};
    return status != HK_OK
               ? status
               : hk_interp_sample(handle, &without_samples, self->device_points, 2, self->values);
}

static void a_spline_gives_the_force_and_needs_no_samples(void **state)
{
    (void)state;
    static const float samples[] = {1, -1};
    static const float points[] = {0.375F, 1};
    job self = {.field = {.dims = 1,
                          .size = {2},
                          .channels = 1,
                          .boundary = HK_BOUNDARY_REPEAT,
                          .scheme = HK_INTERP_BSPLINE_FORCE,
                          .samples = fixture_array(samples, sizeof samples, 0)},
                .device_points = fixture_array(points, sizeof points, 0),
                .values = fixture_array(NULL, 8 * sizeof(float), FIXTURE_UNALIGNED)};
    assert_hk_ok(hk_interp_plan(fixture_handle(), &self.field, SIZE_MAX));
    self.field.prepared = fixture_array(NULL, self.field.prepared_bytes, 0);
    fixture_fail_each_allocation(take_force, check_force, &self);
}

static void validation_names_the_first_fault(void **state)
{
    (void)state;
    job self = new_job(solid, 0);
    self.points[4 * 7 + 3] = NAN; // w
    self.points[4 * 300 + 2] = INFINITY;
    self.points[4 * 301 + 1] = NAN;
    upload_inputs(&self, 0);
    assert_hk_ok(hk_validate_interp(fixture_handle(), &self.field, self.device_points, 300));
    assert_hk(interpolate(fixture_handle(), &self), HK_INVALID, "point 300 ");
    self.samples[4 * 1000 + 3] = -0x1p127F;
    upload_inputs(&self, 0);
    assert_hk(interpolate(fixture_handle(), &self), HK_INVALID, "sample 1000 ");
}

// Unaligned, so that the calls need scratch.
static void each_allocation_may_fail(void **state)
{
    (void)state;
    job self = new_job(plane, FIXTURE_UNALIGNED);
    fixture_fail_each_allocation(interpolate, check, &self);
}

static void the_device_functions_stand_alone(void **state)
{
    (void)state;
    assert_null(hk_header_text("harness/none.h"));
    assert_null(hk_header_text(NULL));
    const char *sources[] = {
        hk_header_text("harness/interp.h"),
        "kernel void solid(global const float4 *f, global const float4 *p, global float4 *v) {\n"
        "    const size_t i = get_global_id(0);\n"
        "    v[i] = hk_interp_3d_float4(f, 37, 5, 7, HK_BOUNDARY_REPEAT, p[i].x, p[i].y, p[i].z);\n"
        "}\n"
        "kernel void plane(global const float *f, global const float2 *p, global float *v) {\n"
        "    const size_t i = get_global_id(0);\n"
        "    v[i] = hk_interp_2d(f, 3, 1001, HK_BOUNDARY_CLAMP, p[i].x, p[i].y);\n"
        "}\n"};
    cl_program program = clCreateProgramWithSource(fixture_context(), 2, sources, NULL, NULL);
    assert_int_equal(clBuildProgram(program, 0, NULL, "-cl-std=CL1.2 -Werror", NULL, NULL),
                     CL_SUCCESS);
    for (int i = 0; i < 2; i++) {
        job self = new_job(i ? plane : solid, 0);
        cl_kernel kernel = clCreateKernel(program, i ? "plane" : "solid", NULL);
        const hk_memory arrays[] = {self.field.samples, self.device_points, self.values};
        for (cl_uint k = 0; k < HX_COUNT(arrays); k++) {
            clSetKernelArg(kernel, k, sizeof(cl_mem), &arrays[k].base);
        }
        const size_t items = POINTS;
        assert_int_equal(
            clEnqueueNDRangeKernel(fixture_queue(), kernel, 1, NULL, &items, NULL, 0, NULL, NULL),
            CL_SUCCESS);
        check(NULL, &self);
        clReleaseKernel(kernel);
    }
    clReleaseProgram(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_right_at_any_offset),
        cmocka_unit_test(a_prepared_field_serves_later_calls),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(the_layout_keeps_to_the_limit),
        cmocka_unit_test(a_large_field_is_swept_only_by_trajectories),
        cmocka_unit_test(a_spline_gives_the_force_and_needs_no_samples),
        cmocka_unit_test(validation_names_the_first_fault),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(the_device_functions_stand_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
