// Thrust as a variant of scatter: sort the items by key, sum each key's run, and store the sums.
//
//     nvcc -O2 -arch=native -shared -Xcompiler -fPIC $(pkg-config --cflags harness) thrust.cu -o
//     thrust.so harness scatter --load thrust.so
#include <harness.h>

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>
#include <thrust/version.h>

#include <cstring>

namespace
{

// Thrust's temporary memory comes from the harness's pool, as that of every other variant does.
struct pool {
    using value_type = char;
    hx_task *task;

    char *allocate(const std::ptrdiff_t bytes)
    {
        return static_cast<char *>(hx_task_scratch(task, static_cast<size_t>(bytes)));
    }

    void deallocate(char * /*memory*/, size_t /*bytes*/)
    {
    }
};

template <typename T> T *scratch(hx_task *task, const size_t count)
{
    return static_cast<T *>(hx_task_scratch(task, count * sizeof(T)));
}

template <typename Value> void add(hx_task *task)
{
    const size_t n = hx_task_number(task, "n");
    pool memory{task};
    const auto policy =
        thrust::cuda::par_nosync(memory).on(static_cast<cudaStream_t>(hx_task_queue(task)));

    // The inputs must not change, so the sort works on copies.
    uint32_t *keys = scratch<uint32_t>(task, n);
    Value *values = scratch<Value>(task, n);
    thrust::copy_n(policy, static_cast<const uint32_t *>(hx_task_buffer(task, "keys")), n, keys);
    thrust::copy_n(policy, static_cast<const Value *>(hx_task_buffer(task, "values")), n, values);
    thrust::sort_by_key(policy, keys, keys + n, values);

    const size_t bins = hx_task_number(task, "bins");
    uint32_t *present = scratch<uint32_t>(task, bins);
    Value *totals = scratch<Value>(task, bins);
    Value *end = thrust::reduce_by_key(policy, keys, keys + n, values, present, totals).second;
    thrust::scatter(policy, totals, end, present,
                    static_cast<Value *>(hx_task_buffer(task, "sums")));
}

void run(hx_task *task)
{
    const char *type = hx_task_macro(task, "VALUE");
    if (std::strcmp(type, "float") == 0) {
        add<float>(task);
    } else if (std::strcmp(type, "double") == 0) {
        add<double>(task);
    } else {
        add<uint32_t>(task);
    }
}

void *set_up(hx_task *task)
{
    hx_trial_library(hx_task_trial(task), "thrust", "%d.%d.%d", THRUST_MAJOR_VERSION,
                     THRUST_MINOR_VERSION, THRUST_SUBMINOR_VERSION);
    return nullptr;
}

} // namespace

HX_EXPORT_VARIANTS({.case_name = "scatter",
                    .name = "thrust",
                    .backend = "cuda",
                    .run = run,
                    .supports = "type=f32,f64,u32",
                    .set_up = set_up});
