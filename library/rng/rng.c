// hk_random_integers: shares the draws among the streams, and launches a thread for each.
#include "call/call.h"

#include <inttypes.h>

#define MOST_STREAMS (1U << 30)
// The default follows from the count alone, so that every device draws the same integers.
#define DEFAULT_DRAWS 64U
#define MOST_DEFAULT_STREAMS (1U << 20)
#define LARGEST_GROUP 512U
#define SMALLEST_GROUP 64U

typedef struct random_call {
    hk_random_method method;
    hk_streams streams;
    hk_bounds bounds;
    size_t count;
    hk_memory integers;
} random_call;

static const struct {
    const char *path;
    const char *kernel;
} methods[] = {
    [HK_RANDOM_REJECTION] = {"library/rng/kernels/rejection.cl", "rng_rejection"},
    [HK_RANDOM_AUTO] = {"library/rng/kernels/auto.cl", "rng_auto"},
};

static void *set_up(hx_arena *arena, hx_device *device, const uint64_t method)
{
    (void)arena;
    return hx_program_kernel(hx_program_load(device, methods[method].path, ""),
                             methods[method].kernel);
}

// Large groups write longer pieces, which GPU memory takes faster, but few would leave cores idle.
static hx_shape shape_for(const hx_device_info *info, const hx_kernel *kernel,
                          const uint32_t threads)
{
    uint32_t size = info->gpu ? LARGEST_GROUP : SMALLEST_GROUP;
    while (size > hx_kernel_max_group_size(kernel) ||
           (size > SMALLEST_GROUP && threads / size < info->compute_units * 3 / 4)) {
        size /= 2;
    }
    return hx_shape_cover(threads, size);
}

static void check_bounds(const random_call *call)
{
    const int64_t min = call->bounds.min;
    const int64_t max = call->bounds.max;
    if (call->bounds.each.base) {
        if (call->streams.count == 0) {
            hx_reject("with a range for each stream, the streams need a count");
        }
    } else if (min > max) {
        hx_reject("the minimum, %" PRId64 ", is above the maximum, %" PRId64, min, max);
    } else if (min < INT32_MIN || max > (min < 0 ? INT32_MAX : (int64_t)UINT32_MAX)) {
        hx_reject("%" PRId64 " and %" PRId64 " must both fit in int32 or both in uint32", min, max);
    }
}

static uint32_t drawing_streams(const hk_streams *streams, const uint32_t count)
{
    const uint32_t asked = call_count(streams->count, MOST_STREAMS, "streams");
    if (asked > 0) {
        return asked < count ? asked : count;
    }
    const uint32_t needed = count / DEFAULT_DRAWS + (count % DEFAULT_DRAWS != 0);
    return needed < MOST_DEFAULT_STREAMS ? needed : MOST_DEFAULT_STREAMS;
}

static void draw(hx_device *device, const void *arguments)
{
    const random_call *call = arguments;
    if ((size_t)call->method >= HX_COUNT(methods)) {
        hx_reject("%d is no hk_random_method", (int)call->method);
    }
    check_bounds(call);
    const uint32_t count = call_count(call->count, UINT32_MAX, "integers");
    const uint32_t threads = drawing_streams(&call->streams, count);
    if (threads == 0) {
        return;
    }
    const uint32_t common[2] = {(uint32_t)call->bounds.min, (uint32_t)call->bounds.max};
    const hk_memory each = call->bounds.each;
    const hx_buffer *bounds =
        each.base ? call_input(device, "bounds.each", each, threads, sizeof common) : NULL;
    const hx_buffer *out = call_output(device, "integers", call->integers, count, sizeof count);
    hx_kernel *kernel = call_state(device, set_up, call->method);
    HX_LAUNCH(kernel, shape_for(hx_device_describe(device), kernel, threads), hx_arg_buffer(out),
              hx_arg_buffer(bounds), hx_arg_u32(bounds != NULL),
              hx_arg_value(common, sizeof common), hx_arg_u64(call->streams.seed),
              hx_arg_u64(call->streams.subsequence), hx_arg_u64(call->streams.offset),
              hx_arg_u32(threads), hx_arg_u32(count / threads), hx_arg_u32(count % threads));
}

hk_status hk_random_integers(hk_handle *handle, const hk_random_method method,
                             const hk_streams streams, const hk_bounds bounds, const size_t count,
                             const hk_memory integers)
{
    return call_run(handle, draw, &(random_call){method, streams, bounds, count, integers});
}
