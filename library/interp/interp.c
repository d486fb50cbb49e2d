// The calls that plan, prepare and sample a field, for any scheme.
#include "layout.h"
#include "schemes.h"

typedef struct planning {
    hk_field *field;
    size_t most_bytes;
} planning;

typedef struct sample_call {
    const hk_field *field;
    hk_memory points;
    size_t count;
    hk_memory values;
} sample_call;

static bool is_linear(const hk_field *field)
{
    return field->scheme == HK_INTERP_LINEAR;
}

static size_t needed_bytes(const hk_field *field)
{
    return is_linear(field) ? layout_bytes(field) : spline_bytes(field);
}

static void plan(hx_device *device, const void *arguments)
{
    const planning *call = arguments;
    field_check(call->field);
    hk_field planned = *call->field;
    if (is_linear(&planned) && planned.layout == HK_LAYOUT_AUTO) {
        planned.layout = layout_choose(device, &planned, call->most_bytes);
    }
    planned.prepared_bytes = needed_bytes(&planned);
    if (planned.prepared_bytes > call->most_bytes) {
        hx_skip("the prepared field needs %zu bytes, over the limit of %zu", planned.prepared_bytes,
                call->most_bytes);
    }
    *call->field = planned;
}

hk_status hk_interp_plan(hk_handle *handle, hk_field *field, const size_t most_bytes)
{
    return call_run(handle, plan, &(planning){field, most_bytes});
}

static size_t require_room(const hk_field *field)
{
    field_check(field);
    if (is_linear(field) && field->layout == HK_LAYOUT_AUTO) {
        hx_reject("the field has no layout yet: call hk_interp_plan");
    }
    const size_t bytes = needed_bytes(field);
    if (field->prepared_bytes < bytes) {
        hx_reject("`prepared_bytes` is %zu, and the field needs %zu", field->prepared_bytes, bytes);
    }
    return bytes;
}

static void prepare(hx_device *device, const void *arguments)
{
    const hk_field *field = arguments;
    const size_t bytes = require_room(field);
    if (bytes > 0) {
        (is_linear(field) ? linear_prepare : spline_prepare)(
            device, field, call_output(device, "prepared", field->prepared, bytes, 1));
    }
}

hk_status hk_interp_prepare(hk_handle *handle, const hk_field *field)
{
    return call_run(handle, prepare, field);
}

static void sample(hx_device *device, const void *arguments)
{
    const sample_call *call = arguments;
    const hk_field *field = call->field;
    const size_t bytes = require_room(field);
    if (call->count == 0) {
        return;
    }
    const size_t floats = field->scheme == HK_INTERP_BSPLINE_FORCE ? 4 : field->channels;
    sampling job = {.points = field_points(device, field, call->points, call->count),
                    .count = (uint32_t)call->count};
    job.prepared = call_input(device, "prepared", field->prepared, bytes, 1);
    job.values = call_output(device, "values", call->values, call->count, floats * sizeof(float));
    (is_linear(field) ? linear_sample : spline_sample)(device, field, &job);
}

hk_status hk_interp_sample(hk_handle *handle, const hk_field *field, const hk_memory points,
                           const size_t count, const hk_memory values)
{
    return call_run(handle, sample, &(sample_call){field, points, count, values});
}
