// The caller's queue and arrays.
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

#define GUARD_BYTES 64U
#define GUARD 0xa5

typedef struct guarded {
    struct guarded *next;
    hk_memory memory;
    size_t bytes;
} guarded;

static guarded *arrays;

hx_arena *fixture_arena(void)
{
    static hx_arena *arena;
    arena = arena ? arena : hx_arena_new(NULL);
    return arena;
}

static cl_device_id chosen_device(void)
{
    const char *selector = getenv("HARNESS_TEST_DEVICE");
    const bool numbered = selector && strncmp(selector, "opencl:", strlen("opencl:")) == 0;
    const unsigned long index = numbered ? strtoul(strchr(selector, ':') + 1, NULL, 10) : 0;
    cl_platform_id platforms[16];
    cl_device_id devices[64] = {0};
    cl_uint platform_count = 0;
    cl_uint count = 0;
    assert_int_equal(clGetPlatformIDs(HX_COUNT(platforms), platforms, &platform_count), CL_SUCCESS);
    for (cl_uint i = 0; i < platform_count && i < HX_COUNT(platforms); i++) {
        cl_uint found = 0;
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 4, devices + count, &found);
        count += found < 4 ? found : 4;
    }
    assert_true(index < count);
    return devices[index];
}

cl_context fixture_context(void)
{
    static cl_context context;
    if (!context) {
        cl_device_id device = chosen_device();
        context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    }
    return context;
}

cl_command_queue fixture_new_queue(const cl_command_queue_properties properties)
{
    cl_command_queue queue =
        clCreateCommandQueue(fixture_context(), chosen_device(), properties, NULL);
    assert_non_null(queue);
    return queue;
}

cl_command_queue fixture_queue(void)
{
    static cl_command_queue queue;
    queue = queue ? queue : fixture_new_queue(0);
    return queue;
}

hk_handle *fixture_handle(void)
{
    static hk_handle *handle;
    if (!handle) {
        assert_hk_ok(hk_create_opencl(fixture_queue(), &(hk_options){.cache_folder = ""}, &handle));
    }
    return handle;
}

hk_memory fixture_array(const void *data, const size_t bytes, const size_t offset)
{
    const size_t total = offset + bytes + GUARD_BYTES;
    char *whole = memset(hx_alloc(fixture_arena(), total, 1), GUARD, total);
    if (data) {
        memcpy(whole + offset, data, bytes);
    }
    guarded *array = hx_alloc(fixture_arena(), 1, sizeof *array);
    *array = (guarded){
        arrays,
        {clCreateBuffer(fixture_context(), CL_MEM_COPY_HOST_PTR, total, whole, NULL), offset},
        bytes};
    assert_non_null(array->memory.base);
    arrays = array;
    return array->memory;
}

void *fixture_read(const hk_memory array, const size_t bytes)
{
    const guarded *made = arrays;
    while (made && made->memory.base != array.base) {
        made = made->next;
    }
    const size_t total =
        made ? made->memory.offset + made->bytes + GUARD_BYTES : array.offset + bytes;
    unsigned char *whole = hx_alloc(fixture_arena(), total, 1);
    if (total > 0) {
        assert_int_equal(clEnqueueReadBuffer(fixture_queue(), array.base, CL_TRUE, 0, total, whole,
                                             0, NULL, NULL),
                         CL_SUCCESS);
    }
    for (size_t i = 0; made && i < total; i++) {
        if ((i < made->memory.offset || i >= total - GUARD_BYTES) && whole[i] != GUARD) {
            fail_msg("byte %zu, outside the array, was written", i);
        }
    }
    return whole + array.offset;
}

void fixture_expect(const hk_status given, const hk_status wanted, const char *part,
                    const char *file, const int line)
{
    if (given != wanted || !strstr(hk_message(), part) || (given == HK_OK) != !hk_message()[0]) {
        fail_msg("%s:%d: status %d with \"%s\", not %d with \"%s\"", file, line, given,
                 hk_message(), wanted, part);
    }
}
