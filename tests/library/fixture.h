// A caller of the library: an OpenCL queue of its own, and allocations that can be made to fail.
#ifndef TESTS_LIBRARY_FIXTURE_H
#define TESTS_LIBRARY_FIXTURE_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <harness/core.h>
#include <harness/kernels.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// On the first OpenCL device, or that of HARNESS_TEST_DEVICE=opencl:N.
cl_command_queue fixture_queue(void);
cl_command_queue fixture_new_queue(cl_command_queue_properties properties);
cl_context fixture_context(void);
// One for the whole test program, with no cache on disk.
hk_handle *fixture_handle(void);
// Lasts until the program ends.
hx_arena *fixture_arena(void);

// Offsets at which an array is used in place, and at which it is not, whatever its type.
#define FIXTURE_ALIGNED 4096U
#define FIXTURE_UNALIGNED 8U

// An array at `offset` in a new buffer, between guard words. With NULL `data` it is poisoned.
hk_memory fixture_array(const void *data, size_t bytes, size_t offset);
// Waits, and gives an array's first bytes. Those of fixture_array have their guards checked.
void *fixture_read(hk_memory array, size_t bytes);

#define assert_hk(call, status, part) fixture_expect(call, status, part, __FILE__, __LINE__)
#define assert_hk_ok(call) assert_hk(call, HK_OK, "")
void fixture_expect(hk_status given, hk_status wanted, const char *part, const char *file,
                    int line);

// Makes a handle and repeats `call`, while each allocation of host and device memory fails in turn,
// first with the handle's pool and then with an allocator. Where it succeeds, `check` must look at
// the result and release what the call allocated. Nothing may be left when the handle is destroyed.
void fixture_fail_each_allocation(hk_status (*call)(hk_handle *handle, void *state),
                                  void (*check)(hk_handle *handle, void *state), void *state);
// How often the OpenCL compiler has been given a source.
unsigned fixture_compiles(void);

#endif
