// One build of lists, and the routes that it can take.
#ifndef LIBRARY_LIST_JOB_H
#define LIBRARY_LIST_JOB_H

#include "call/call.h"

// What the large routes make of a device.
typedef struct list_fit {
    uint32_t group_size;
    uint32_t groups;       // one for each compute unit
    size_t table_bytes;    // of local memory
    size_t declared_bytes; // the same if kernels must declare it, else 0
} list_fit;

typedef struct list_job {
    hx_device *device;
    const list_fit *fit;
    const hx_buffer *keys;
    const hx_buffer *heads;
    const hx_buffer *next;
    uint32_t nodes;
    uint32_t lists;
} list_job;

const list_fit *list_fit_of(hx_device *device);
// Whether each list would have a slot in the table of list_launch_aggregated.
bool list_table_holds_all(const list_job *job);
// Samples the keys into a word of scratch, the verdict of kernels/layout.h, and builds the lists if
// that is LIST_SPREAD. It returns the verdict, or NULL where the sizes do not suit a partition.
const hx_buffer *list_launch_partition(const list_job *job);
// Builds the lists unless the verdict, which may be NULL, says that they are built.
void list_launch_aggregated(const list_job *job, const hx_buffer *verdict);

static inline uint32_t list_smaller(const uint64_t a, const uint64_t b)
{
    return (uint32_t)(a < b ? a : b);
}

static inline uint32_t list_divide_up(const uint64_t a, const uint64_t b)
{
    return (uint32_t)((a + b - 1) / b);
}

// For a kernel's WORDS_PARAMETER.
static inline hx_arg list_words_arg(const list_fit *fit, const size_t bytes)
{
    return fit->declared_bytes ? hx_arg_u32((uint32_t)bytes) : hx_arg_local(bytes);
}

#endif
