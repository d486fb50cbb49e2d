// What harness-queues.so exports beside OpenCL's functions.
#ifndef DRIVER_CHECKED_QUEUES_H
#define DRIVER_CHECKED_QUEUES_H

#include <harness/core.h>

typedef struct queue_watch {
    // Waits for each other queue in the context of `own`, the harness's queue.
    // Returns OpenCL's status.
    int (*finish_others)(void *own);
} queue_watch;

HX_API const queue_watch watched_queues;

#endif
