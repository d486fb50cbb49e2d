// The module list-heap, against a mock of CUDA's runtime that has two devices.
#include "list/baselines/modules.h"
#include "support.h"

#include <cuda_runtime_api.h>

extern const list_heap_module list_heap;

static int current;
static size_t heap_bytes[2];

cudaError_t cudaGetDevice(int *device)
{
    *device = current;
    return cudaSuccess;
}

// As once a kernel has used the heap, a second request is refused.
cudaError_t cudaDeviceSetLimit(const enum cudaLimit limit, const size_t value)
{
    if (limit != cudaLimitMallocHeapSize || heap_bytes[current] != 0) {
        return cudaErrorInvalidValue;
    }
    heap_bytes[current] = value;
    return cudaSuccess;
}

cudaError_t cudaGetLastError(void)
{
    return cudaErrorInvalidValue;
}

const char *cudaGetErrorString(const cudaError_t error)
{
    return error == cudaErrorInvalidValue ? "refused" : "";
}

static void each_device_gets_its_heap_once(void **state)
{
    (void)state;
    for (int turn = 0; turn < 4; turn++) {
        current = turn % 2;
        assert_null(list_heap.resize(1U << 30));
        assert_int_equal(heap_bytes[current], 1U << 30);
    }
    assert_string_equal(list_heap.resize(1U << 22), "refused");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_device_gets_its_heap_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
