// Counts and fails allocations. The linker wraps the host's; the library binds OpenCL by name, and
// so finds the functions below before the loader's.
#include "fixture.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))
#define CALL_NEXT(result, function, ...)                                                           \
    __typeof__(function) *next = NULL;                                                             \
    void *address = dlsym(RTLD_NEXT, #function);                                                   \
    memcpy((void *)&next, (const void *)&address, sizeof address);                                 \
    result = next(__VA_ARGS__)

static _Thread_local struct {
    bool counting; // within a call of the library
    long until_failure;
    bool failed;
    long host_blocks;
    long memory_references;
} watch;
static atomic_uint compiles;

static bool must_fail(void)
{
    const bool now = watch.counting && watch.until_failure-- == 0;
    watch.failed = watch.failed || now;
    return now;
}

static void *counted(void *block)
{
    watch.host_blocks += watch.counting && block;
    return block;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t bytes);
void __real_free(void *block);
int __real_vasprintf(char **text, const char *format, va_list arguments);
int __wrap___vasprintf_chk(char **text, int flag, const char *format, va_list arguments);
__typeof__(__real_malloc) __wrap_malloc;
__typeof__(__real_calloc) __wrap_calloc;
__typeof__(__real_realloc) __wrap_realloc;
__typeof__(__real_free) __wrap_free;
__typeof__(__real_vasprintf) __wrap_vasprintf;

void *__wrap_malloc(const size_t bytes)
{
    return must_fail() ? NULL : counted(__real_malloc(bytes));
}

void *__wrap_calloc(const size_t count, const size_t size)
{
    return must_fail() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, const size_t bytes)
{
    return must_fail() ? NULL : __real_realloc(block, bytes);
}

void __wrap_free(void *block)
{
    watch.host_blocks -= watch.counting && block;
    __real_free(block);
}

int __wrap_vasprintf(char **text, const char *format, va_list arguments)
{
    const int length = must_fail() ? -1 : __real_vasprintf(text, format, arguments);
    watch.host_blocks += watch.counting && length >= 0;
    return length;
}

// What it is called where the compiler fortifies.
int __wrap___vasprintf_chk(char **text, const int flag, const char *format, va_list arguments)
{
    (void)flag;
    return __wrap_vasprintf(text, format, arguments);
}
// NOLINTEND(bugprone-reserved-identifier)

EXPORTED cl_mem clCreateBuffer(cl_context context, const cl_mem_flags flags, const size_t size,
                               void *host_ptr, cl_int *errcode_ret)
{
    if (must_fail()) {
        if (errcode_ret) {
            *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        }
        return NULL;
    }
    CALL_NEXT(cl_mem memory, clCreateBuffer, context, flags, size, host_ptr, errcode_ret);
    watch.memory_references += watch.counting && memory;
    return memory;
}

typedef cl_mem create_buffer_nv(cl_context context, cl_mem_flags flags, cl_bitfield place,
                                size_t size, void *host_ptr, cl_int *errcode_ret);
static create_buffer_nv *nvidia_creator;

static cl_mem create_counted(cl_context context, const cl_mem_flags flags, const cl_bitfield place,
                             const size_t size, void *host_ptr, cl_int *errcode_ret)
{
    cl_mem memory = nvidia_creator(context, flags, place, size, host_ptr, errcode_ret);
    watch.memory_references += watch.counting && memory;
    return memory;
}

EXPORTED void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform,
                                                        const char *func_name)
{
    CALL_NEXT(void *found, clGetExtensionFunctionAddressForPlatform, platform, func_name);
    if (found && strcmp(func_name, "clCreateBufferNV") == 0) {
        create_buffer_nv *wrapper = create_counted;
        memcpy((void *)&nvidia_creator, (const void *)&found, sizeof found);
        memcpy((void *)&found, (const void *)&wrapper, sizeof found);
    }
    return found;
}

EXPORTED cl_mem clCreateSubBuffer(cl_mem buffer, const cl_mem_flags flags,
                                  const cl_buffer_create_type buffer_create_type,
                                  const void *buffer_create_info, cl_int *errcode_ret)
{
    CALL_NEXT(cl_mem memory, clCreateSubBuffer, buffer, flags, buffer_create_type,
              buffer_create_info, errcode_ret);
    watch.memory_references += watch.counting && memory;
    return memory;
}

EXPORTED cl_int clRetainMemObject(cl_mem memobj)
{
    watch.memory_references += watch.counting;
    CALL_NEXT(const cl_int status, clRetainMemObject, memobj);
    return status;
}

EXPORTED cl_int clReleaseMemObject(cl_mem memobj)
{
    watch.memory_references -= watch.counting;
    CALL_NEXT(const cl_int status, clReleaseMemObject, memobj);
    return status;
}

EXPORTED cl_program clCreateProgramWithSource(cl_context context, const cl_uint count,
                                              const char **strings, const size_t *lengths,
                                              cl_int *errcode_ret)
{
    compiles++;
    CALL_NEXT(cl_program program, clCreateProgramWithSource, context, count, strings, lengths,
              errcode_ret);
    return program;
}

unsigned fixture_compiles(void)
{
    return compiles;
}

// It counts its own blocks, since `check` releases results while nothing else is counted.
static bool allocate(void *state, const size_t bytes, hk_memory *memory)
{
    if (must_fail()) {
        return false;
    }
    const bool counting = watch.counting;
    watch.counting = false;
    *memory = (hk_memory){clCreateBuffer(fixture_context(), 0, FIXTURE_ALIGNED + bytes, NULL, NULL),
                          FIXTURE_ALIGNED};
    watch.counting = counting;
    ++*(long *)state;
    return true;
}

static void release(void *state, const hk_memory memory)
{
    const bool counting = watch.counting;
    watch.counting = false;
    assert_int_equal(clReleaseMemObject(memory.base), CL_SUCCESS);
    watch.counting = counting;
    --*(long *)state;
}

static void fail_after(const long allocations)
{
    watch.counting = true;
    watch.until_failure = allocations;
    watch.failed = false;
}

// Returns whether the call succeeded. It may have, despite a failure, by asking again.
static bool judge(const hk_status status)
{
    watch.counting = false;
    if (status != HK_OK) {
        assert_hk(status, HK_NO_MEMORY, "memory");
        assert_true(watch.failed);
    }
    return status == HK_OK;
}

static hk_handle *create_through_failures(const hk_options *options)
{
    cl_command_queue queue = fixture_queue();
    hk_handle *handle = NULL;
    long allocations = 0;
    do {
        assert_int_equal(watch.host_blocks, 0);
        fail_after(allocations++);
    } while (!judge(hk_create_opencl(queue, options, &handle)));
    return handle;
}

static void fail_in_turn(const hk_options *options, hk_status (*call)(hk_handle *, void *),
                         void (*check)(hk_handle *, void *), void *state)
{
    hk_handle *handle = create_through_failures(options);
    unsigned failures = 0;
    bool compiling = false;
    // A compiled program stays, and the later allocations then come sooner: so start again. The
    // second round is that of a handle which has all its kernels.
    for (int round = 0; round < 2; round++) {
        watch.failed = true;
        for (long allocations = 0; watch.failed; allocations++) {
            const unsigned compiled = compiles;
            fail_after(allocations);
            const bool succeeded = judge(call(handle, state));
            const bool failed = watch.failed;
            failures += failed;
            if (!succeeded && round == 1) {
                fail_after(-1);
                assert_true(judge(call(handle, state)));
            }
            if (succeeded || round == 1) {
                check(handle, state);
            }
            fail_after(-1);
            assert_true(judge(hk_trim(handle)));
            assert_int_equal(hk_usage_of(handle).pool_bytes, 0);
            watch.failed = failed;
            if (compiling && compiles == compiled) {
                allocations = -1;
            }
            compiling = compiles != compiled;
        }
    }
    assert_true(failures > 0);
    fail_after(-1);
    hk_destroy(handle);
    watch.counting = false;
    assert_int_equal(watch.host_blocks, 0);
    assert_int_equal(watch.memory_references, 0);
}

void fixture_fail_each_allocation(hk_status (*call)(hk_handle *handle, void *state),
                                  void (*check)(hk_handle *handle, void *state), void *state)
{
    long held = 0;
    fail_in_turn(&(hk_options){.cache_folder = ""}, call, check, state);
    fail_in_turn(&(hk_options){.allocator = {&held, allocate, release}, .cache_folder = ""}, call,
                 check, state);
    assert_int_equal(held, 0);
}
