// The harness's fastest kernels, on your own CUDA stream or OpenCL queue. Link with
// `pkg-config harness-kernels`.
//
// Order      A call puts its commands on the handle's queue, after what is there, and returns.
//            It waits for the device only where its comment says so. The first call to need a
//            kernel also compiles, or loads from the cache, which a CUDA driver may wait in.
// Errors     Each call returns a status, and hk_message has the reason. The library never prints,
//            exits or jumps out. After an error an output holds anything, and the handle works on.
// Threads    A handle serves one thread at a time. Different handles may be used at once.
// Ownership  Your memory stays yours, and must last until the queue has run the call. Inputs are
//            not written. No output may overlap an input or another output, unless stated.
// Alignment  An array may start at any multiple of its element's size. It is used in place if that
//            is a multiple of 16 bytes on CUDA, or of CL_DEVICE_MEM_BASE_ADDR_ALIGN on OpenCL. Any
//            other goes through a copy in scratch memory.
// Data       Calls trust what they are said to assume, since checking would cost a pass and a wait.
//            Data that breaks it may write anywhere. The hk_validate calls check it.
#ifndef HARNESS_KERNELS_H
#define HARNESS_KERNELS_H

#include "interp.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define HK_API extern "C" __attribute__((visibility("default")))
#else
#define HK_API extern __attribute__((visibility("default")))
#endif

typedef enum hk_status {
    HK_OK,
    HK_INVALID,     // an argument is wrong, or data fails its validation
    HK_UNSUPPORTED, // a size is past a limit, or the device or a driver lacks what is needed
    HK_NO_MEMORY,   // on the device or the host
    HK_FAILED,      // the driver or its compiler reported an error
} hk_status;

// Why this thread's latest call failed, or "" if it did not. It lasts until the thread's next call.
HK_API const char *hk_message(void);

// The text of a header of device functions, such as "harness/interp.h", for a kernel that you
// compile at run time: the first source for OpenCL, or a header for NVRTC. NULL for another name.
HK_API const char *hk_header_text(const char *name);

// An array on the device. `base` may be NULL where the array is empty.
typedef struct hk_memory {
    void *base;    // a CUDA device pointer, or a cl_mem
    size_t offset; // in bytes
} hk_memory;

typedef enum hk_type {
    HK_F32,
    HK_F64,
    HK_U32,
    HK_F16, // these two are for scatter-add, which sums them in float32 and rounds once
    HK_BF16,
} hk_type;

// ---- Handles

typedef struct hk_handle hk_handle;

// Scratch memory of your own. Commands on the handle's queue may still use what is released, so
// give it out again only for work that follows them, as a stream-ordered allocator does.
typedef struct hk_allocator {
    void *state;
    // Returns false if there is no room. The memory must be aligned for use in place.
    bool (*allocate)(void *state, size_t bytes, hk_memory *memory);
    void (*release)(void *state, hk_memory memory);
} hk_allocator;

// Zeros, or a NULL pointer in its place, give the defaults.
typedef struct hk_options {
    // By default scratch comes from a pool in the handle. Either way, a few KiB of constant tables
    // come from the driver.
    hk_allocator allocator;
    // For compiled kernels; "" for none. By default $HARNESS_KERNELS_CACHE, or else harness-kernels
    // in $XDG_CACHE_HOME or ~/.cache. It is used only if nobody else can write to it.
    const char *cache_folder;
    // For work on the kernels: a folder with library/ and backends/, read in place of the built-in
    // sources.
    const char *kernel_folder;
} hk_options;

// `context` is a CUcontext, or NULL for the thread's current one, which is the runtime API's.
// `stream` is a CUstream or cudaStream_t of that context. Both must outlast the handle.
HK_API hk_status hk_create_cuda(void *context, void *stream, const hk_options *options,
                                hk_handle **handle);
// `queue` is a cl_command_queue, in order or not. The handle retains it.
HK_API hk_status hk_create_opencl(void *queue, const hk_options *options, hk_handle **handle);
// Also frees the results that came from its pool. It takes NULL. On CUDA, freeing waits.
HK_API void hk_destroy(hk_handle *handle);

// Moves to another stream or queue of the same context and device, whose later commands then follow
// all that the old one has now.
HK_API hk_status hk_set_queue(hk_handle *handle, void *queue);
// Frees the pool's idle memory. On CUDA, freeing waits.
HK_API hk_status hk_trim(hk_handle *handle);
// Gives back a result that a call allocated. With an allocator, releasing it there does the same.
HK_API hk_status hk_release(hk_handle *handle, hk_memory result);

typedef struct hk_usage {
    size_t pool_bytes; // that the pool holds, results included
    double
        setup_seconds; // what compiling or loading the latest call's kernels took, when it was done
} hk_usage;

HK_API hk_usage hk_usage_of(const hk_handle *handle);

// For profilers. `kernel` is a kernel's name, or NULL for a fill or a transfer. They may call
// hk_set_queue and hk_observe, and nothing else of the handle.
typedef struct hk_observer {
    void *state;
    void (*before)(void *state, const char *kernel);
    // On OpenCL `event` is the command's cl_event: retain it to keep it. On CUDA it is NULL.
    void (*after)(void *state, const char *kernel, void *event);
} hk_observer;

// Tells the observer of each later command. NULL stops that. With `after`, no two kernels overlap.
HK_API hk_status hk_observe(hk_handle *handle, const hk_observer *observer);

// ---- Scan and sort

// Reads `count` uint32, fewer than 2^31, and writes count + 1: each is the sum, modulo 2^32, of
// those before it, so the last is the total. `to` may be `from`.
HK_API hk_status hk_scan(hk_handle *handle, hk_memory from, size_t count, hk_memory to);

typedef struct hk_sort_format {
    uint32_t key_bytes;   // 4 or 8; keys are unsigned
    uint32_t value_bytes; // 0, 4 or 8
    uint32_t first_bit;   // keys are compared by bits first_bit to first_bit + bits - 1 alone
    uint32_t bits;        // each 8 cost a pass; 0 for all from first_bit up
} hk_sort_format;

// A stable sort of fewer than 2^30 items into ascending order. With 4-byte values, a NULL `values`
// stands for 0, 1, 2, ... A sorted array may be the array that it is sorted from.
HK_API hk_status hk_sort(hk_handle *handle, hk_sort_format format, hk_memory keys, hk_memory values,
                         size_t count, hk_memory sorted_keys, hk_memory sorted_values);

// ---- Scatter-add

// sums[keys[i]][c] += values[i][c], for each item i and column c.
typedef struct hk_scatter {
    hk_type type;     // of the values and the sums
    size_t count;     // items: fewer than 2^30, or as many for scalars that are not sorted
    size_t width;     // values in a row, from 1 for scalars to 4,096
    size_t bins;      // up to 2^28
    hk_memory keys;   // an int32 for each item: its bin, or -1 for padding, which is skipped
    hk_memory values; // a row for each item, with no gaps
    hk_memory sums;   // a row for each bin
    bool keys_64;     // the keys are int64
    bool keys_alone;  // each item adds 1, and `values` is unused; for HK_U32 and a width of 1
    bool unpadded;    // a promise that no key is -1; with one bin, the keys need not be read
} hk_scatter;

// HK_INVALID, with the first item at fault, unless each key is a bin, or -1 where that is allowed.
// It waits.
HK_API hk_status hk_validate_scatter(hk_handle *handle, const hk_scatter *items);

typedef enum hk_scatter_method {
    HK_SCATTER_FASTEST, // takes a route from the sizes, and from a sample of the keys
    // The same bits on every run and device, and each sum as accurate as the type. Values are
    // finite, and so are the sums of rows and of halves before the call.
    HK_SCATTER_REPRODUCIBLE,
    // One route, whatever the keys. HK_UNSUPPORTED where the bins do not fit it, and for rows and
    // halves.
    HK_SCATTER_SUBGROUP,  // equal keys in a subgroup share an atomic
    HK_SCATTER_PRIVATE,   // each group has its own bins in local memory
    HK_SCATTER_CACHED,    // hot keys in local memory, the rest by atomics
    HK_SCATTER_PARTITION, // splits the items into ranges of bins that fit local memory
    // Sorts, and sums each run, for any items. It too repeats bit for bit.
    HK_SCATTER_SORT,
} hk_scatter_method;

// It assumes that each key is a bin or -1.
HK_API hk_status hk_scatter_add(hk_handle *handle, hk_scatter_method method,
                                const hk_scatter *items);
// The route of the latest hk_scatter_add: "reduced", "merged", "runs", "private", "cached",
// "partition" or "subgroup", and for rows and halves "tiles", "listed" or "grouped". It waits.
HK_API hk_status hk_scatter_route(hk_handle *handle, const char **route);

// ---- Lists

// HK_INVALID, with the first item at fault, unless each uint32 key is below `limit`. It waits.
HK_API hk_status hk_validate_keys(hk_handle *handle, hk_memory keys, size_t count, size_t limit);

// A link is a node's number as a uint32, or this, which ends a list.
#define HK_LIST_END UINT32_MAX

// Makes each head HK_LIST_END.
HK_API hk_status hk_list_clear(hk_handle *handle, hk_memory heads, size_t lists);
// Links each node i into list keys[i], for up to 2^30 nodes and 2^28 lists: heads[l] is then list
// l's first node, and next[i] the one after i. The order within a list may differ from run to run.
// It assumes that each uint32 key is below `lists`, and that the heads are clear. Millions of nodes
// in tens of thousands of lists take 6 bytes of scratch each.
HK_API hk_status hk_list_build(hk_handle *handle, hk_memory keys, size_t count, hk_memory heads,
                               size_t lists, hk_memory next);
// HK_INVALID, with the first list at fault, unless the heads are clear. It waits.
HK_API hk_status hk_validate_heads(hk_handle *handle, hk_memory heads, size_t lists);

// ---- Random integers

// Each is exactly uniform, and gives the same integers on every device and in every release.
typedef enum hk_random_method {
    // Stream t is what hk_random_in of harness/rng.h draws from
    // hk_random_open(seed, subsequence + t, offset). It slows down in ranges of millions of values.
    HK_RANDOM_REJECTION,
    // Draw k of stream t is hk_uniform_at(seed, subsequence + t, offset + k). Fast in any range.
    HK_RANDOM_AUTO,
} hk_random_method;

// For fresh integers in the next call, change the seed, or add the number of streams to the
// subsequence. With HK_RANDOM_AUTO, adding a stream's draws to the offset also does.
typedef struct hk_streams {
    uint64_t seed;
    uint64_t subsequence;
    uint64_t offset;
    size_t count; // up to 2^30; 0 for one to every 64 integers, rounded up, and at most 2^20
} hk_streams;

typedef struct hk_bounds {
    int64_t min; // both are included, and both fit in int32 or both in uint32
    int64_t max;
    // Optional, in their place: a 32-bit min and max for each stream. A range runs upwards from min
    // and wraps round, so signed and unsigned pairs both work, and no pair is invalid.
    hk_memory each;
} hk_bounds;

// Writes fewer than 2^32 integers of 32 bits. With T streams, or `count` if that is less, draw k of
// stream t goes to 4T (k / 4) + 4t + k % 4 while k / 4 is below count / 4T, and then to kT + t.
HK_API hk_status hk_random_integers(hk_handle *handle, hk_random_method method, hk_streams streams,
                                    hk_bounds bounds, size_t count, hk_memory integers);

// ---- Interpolation

typedef enum hk_interp_scheme {
    HK_INTERP_LINEAR, // linear, bilinear or trilinear, to float's rounding
    // The cubic B-spline through the samples and through all that the boundary puts beyond them,
    // for each channel.
    HK_INTERP_BSPLINE,
    // The same for one channel, a potential. A value is a float4: minus its gradient, then itself.
    HK_INTERP_BSPLINE_FORCE,
} hk_interp_scheme;

// What HK_INTERP_LINEAR keeps in `prepared`. It changes the speed, and a value's last bits.
typedef enum hk_interp_layout {
    HK_LAYOUT_AUTO,   // for hk_interp_plan to choose, by the size of the field and of the cache
    HK_LAYOUT_PLAIN,  // nothing
    HK_LAYOUT_BRICKS, // a brick of samples in each cache line: about their size; in 3D
    HK_LAYOUT_TILES,  // bricks that overlap: about twice their size; in 3D
    HK_LAYOUT_FACES,  // each cell's corners side by side: about four times their size
    HK_LAYOUT_CELLS,  // the same within one cache line, and bricks too: about nine times; in 3D
} hk_interp_layout;

// Floats on a regular grid, in memory of yours. harness/interp.h says where each sample lies and
// how accurate a linear value is, and has that interpolation for your own kernels.
typedef struct hk_field {
    uint32_t dims;     // 1, 2 or 3
    uint32_t size[3];  // along each of those axes: up to 2^20, and 2^30 in all
    uint32_t channels; // floats in a sample: 1 or 4
    hk_boundary boundary;
    hk_interp_scheme scheme;
    hk_interp_layout layout;
    // For a force: the gradient in space of the position, in cells, along each axis. That is the
    // dual basis of the steps, or 1 / spacing on the diagonal. All zeros stand for a spacing of 1.
    float gradient[3][3];
    hk_memory samples;     // channels vary fastest, then x
    hk_memory prepared;    // what hk_interp_prepare derives from them
    size_t prepared_bytes; // the room there
} hk_field;

// Sets `prepared_bytes` to the room needed, which may be 0, and settles HK_LAYOUT_AUTO on the
// fastest layout that needs at most `most_bytes`. HK_UNSUPPORTED if another layout or a spline
// needs more: a spline takes about four times the samples. It reads no array.
HK_API hk_status hk_interp_plan(hk_handle *handle, hk_field *field, size_t most_bytes);
// Fills `prepared`. Call it again whenever the samples change, and both calls if the description
// does. A spline takes scratch of about twice one channel, and does not read `samples` afterwards.
HK_API hk_status hk_interp_prepare(hk_handle *handle, const hk_field *field);
// Writes `channels` floats, or a force's four, for each of up to 2^30 points. A point is a float in
// 1D, a float2 in 2D, and in 3D a float4 whose w is unused. It assumes finite coordinates, and
// samples of a magnitude up to 2^126, or 2^123 for a spline.
HK_API hk_status hk_interp_sample(hk_handle *handle, const hk_field *field, hk_memory points,
                                  size_t count, hk_memory values);
// HK_INVALID, with the first sample or point at fault, unless they are as assumed. It waits.
HK_API hk_status hk_validate_interp(hk_handle *handle, const hk_field *field, hk_memory points,
                                    size_t count);

// ---- SpGEMM

// A matrix in CSR. In BSR its rows, columns and entries count square blocks, and each value is a
// block in row-major order. Each of the three sizes is below 2^31, so int32 indices serve too.
typedef struct hk_sparse {
    size_t rows;
    size_t cols;
    size_t entries;
    hk_memory starts;  // rows + 1 uint32, from 0 to `entries`, that never fall
    hk_memory columns; // a uint32 below `cols` for each entry, ascending and distinct in each row
    hk_memory values;
} hk_sparse;

// HK_INVALID, with the first fault, unless `starts` and `columns` are as stated. It waits.
HK_API hk_status hk_validate_sparse(hk_handle *handle, const hk_sparse *matrix);

// C = A * B in HK_F32 or HK_F64. It assumes that A and B are valid, and then so is C, in which an
// entry whose terms cancel stays. The order of a sum may differ between calls. It waits once or
// twice, for the sizes of the rows and of C, whose three arrays it allocates. An error leaves `*c`
// as it was.
HK_API hk_status hk_spgemm_csr(hk_handle *handle, hk_type type, const hk_sparse *a,
                               const hk_sparse *b, hk_sparse *c);
// The same in BSR, with blocks of order 1 to 8. It gives the same bits on every run.
HK_API hk_status hk_spgemm_bsr(hk_handle *handle, hk_type type, size_t block_order,
                               const hk_sparse *a, const hk_sparse *b, hk_sparse *c);
// C = B^T * (A * B), multigrid's coarse operator, for a square A. It is otherwise like
// hk_spgemm_csr, and waits up to four times.
HK_API hk_status hk_spgemm_rap(hk_handle *handle, hk_type type, const hk_sparse *a,
                               const hk_sparse *b, hk_sparse *c);
// C = A^T in CSR, for fewer than 2^30 entries. It allocates C's three arrays, and does not wait.
HK_API hk_status hk_transpose_sparse(hk_handle *handle, hk_type type, const hk_sparse *a,
                                     hk_sparse *c);
// hk_release for the three arrays of a result, which it then zeroes.
HK_API hk_status hk_release_sparse(hk_handle *handle, hk_sparse *product);

typedef enum hk_spgemm_form {
    HK_SPGEMM_AB,  // A * B
    HK_SPGEMM_ATB, // A^T * B
    HK_SPGEMM_RAP, // B^T * (A * B)
} hk_spgemm_form;

// What is kept of the patterns of A and B, which it does not refer to.
typedef struct hk_spgemm_plan {
    hk_memory memory; // a result, for hk_release; a copy of its bytes serves as well
    size_t bytes;     // 2 to 5 for each product in most matrices
    // The rest is the library's.
    hk_type type;
    hk_spgemm_form form;
    uint32_t entries[4];
    uint32_t parcels[2];
    size_t inner_bytes;
} hk_spgemm_plan;

// For many products on one pattern, in CSR, each of up to 4 * 10^9 multiplications. It reads no
// values, which may be NULL. It allocates the plan and C, and fills all but C's values. It waits
// several times. An error leaves `*c` and `*plan` as they were.
HK_API hk_status hk_spgemm_analyse(hk_handle *handle, hk_type type, hk_spgemm_form form,
                                   const hk_sparse *a, const hk_sparse *b, hk_sparse *c,
                                   hk_spgemm_plan *plan);
// C's values, from values in the order of the matrices that were analysed. It gives the same bits
// on every run and for every analysis of those patterns, and does not wait.
HK_API hk_status hk_spgemm_compute(hk_handle *handle, const hk_spgemm_plan *plan,
                                   hk_memory a_values, hk_memory b_values, hk_memory c_values);

#endif
