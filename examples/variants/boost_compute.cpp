// Boost.Compute as a variant of scatter: sort the items by key, sum each key's run, and store the
// sums. Debian and Ubuntu have it in libboost-dev.
//
//     c++ -O2 -shared -fPIC boost_compute.cpp -o boost_compute.so $(pkg-config --cflags harness)
//     -lOpenCL harness scatter --load boost_compute.so
#include <harness.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/copy_n.hpp>
#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/algorithm/scatter.hpp>
#include <boost/compute/algorithm/sort_by_key.hpp>
#include <boost/version.hpp>

namespace
{

namespace compute = boost::compute;

// Boost's iterators do not own their buffer, which here is the harness's.
template <typename T> compute::buffer_iterator<T> start_of(void *memory)
{
    return compute::make_buffer_iterator<T>(compute::buffer(static_cast<cl_mem>(memory)));
}

template <typename T> compute::buffer_iterator<T> scratch(hx_task *task, const size_t count)
{
    return start_of<T>(hx_task_scratch(task, count * sizeof(T)));
}

void run(hx_task *task)
{
    const size_t n = hx_task_number(task, "n");
    const auto length = static_cast<std::ptrdiff_t>(n);
    compute::command_queue queue(static_cast<cl_command_queue>(hx_task_queue(task)));

    // The inputs must not change, so the sort works on copies.
    const auto keys = scratch<cl_uint>(task, n);
    const auto values = scratch<float>(task, n);
    compute::copy_n(start_of<cl_uint>(hx_task_buffer(task, "keys")), length, keys, queue);
    compute::copy_n(start_of<float>(hx_task_buffer(task, "values")), length, values, queue);
    compute::sort_by_key(keys, keys + length, values, queue);

    const size_t bins = hx_task_number(task, "bins");
    const auto present = scratch<cl_uint>(task, bins);
    const auto totals = scratch<float>(task, bins);
    const auto ends = compute::reduce_by_key(keys, keys + length, values, present, totals, queue);
    compute::scatter(totals, ends.second, present, start_of<float>(hx_task_buffer(task, "sums")),
                     queue);
}

void *set_up(hx_task *task)
{
    hx_trial_library(hx_task_trial(task), "boost", "%s", BOOST_LIB_VERSION);
    return nullptr;
}

} // namespace

HX_EXPORT_VARIANTS({.case_name = "scatter",
                    .name = "boost-compute",
                    .backend = "opencl",
                    .run = run,
                    .supports = "type=f32",
                    .set_up = set_up});
