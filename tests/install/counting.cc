// A case in C++, with the macros that take a list.
#include <harness.h>

namespace
{

constexpr uint32_t count = 100;
constexpr uint32_t first = 7;

const void *prepare(hx_point *point)
{
    auto *expected =
        static_cast<uint32_t *>(hx_alloc(hx_point_arena(point), count, sizeof(uint32_t)));
    for (uint32_t i = 0; i < count; i++) {
        expected[i] = first + i;
    }
    return expected;
}

void run(hx_trial *trial, const void *prepared)
{
    hx_device *device = hx_trial_device(trial);
    hx_launch launch = {};
    launch.output = hx_buffer_output(device, count * sizeof(uint32_t));
    launch.expected_u32 = static_cast<const uint32_t *>(prepared);
    uint32_t next = first;
    HX_MEASURE(trial, &launch, hx_arg_buffer(launch.output), hx_arg_u32(count), hx_arg_u32(next++));
    HX_LAUNCH(hx_program_kernel(hx_program_load(device, "counting.cl", "%s", ""), "count_up"),
              hx_shape_cover(count, 4), hx_arg_buffer(launch.output), hx_arg_u32(count),
              hx_arg_u32(next));
    const auto *again = static_cast<const uint32_t *>(hx_buffer_fetch(launch.output));
    HX_SERIES(trial, "again", {static_cast<double>(again[0]), nullptr}, {0, "text"});
}

const hx_parameter parameters[] = {{"n", "unused", "1", nullptr, nullptr, 1, 1}, {}};
const hx_series series[] = {{"again", "the second launch", "first,word"}, {}};
const hx_variant variants[] = {{"count_up", "counts", "counting.cl", HX_ON_DEVICE, run, nullptr},
                               {}};

} // namespace

HX_EXPORT_CASE(.name = "counting", .question = "Does C++ work?", .rate_unit = "items/s",
               .parameters = parameters, .series = series, .variants = variants,
               .baselines = "count_up", .prepare = prepare);
