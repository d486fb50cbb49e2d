// The module harness-queues.so. OpenCL can neither list a context's queues nor wait for them all,
// so this stands before the loader's two functions that make one, and keeps the list.
#include "queues.h"

#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

typedef struct watched {
    struct watched *next;
    cl_command_queue queue; // retained, since its maker may release it while it still has work
} watched;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static watched *queues;

// Every OpenCL object starts with its driver's functions, which is all that the loader uses.
static const cl_icd_dispatch *driver_of(const void *object)
{
    return *(const cl_icd_dispatch *const *)object;
}

// Oclgrind fills its table by name, so its entry leads back here. Its library has the real one.
static void find_in_driver(cl_context context, const char *name, void *function)
{
    Dl_info library;
    dladdr(driver_of(context), &library);
    void *address = dlsym(dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD), name);
    memcpy(function, (const void *)&address, sizeof address);
}

static cl_command_queue refuse(const cl_int cause, cl_int *status)
{
    if (status) {
        *status = cause;
    }
    return NULL;
}

static cl_command_queue watch(cl_command_queue queue, cl_int *status)
{
    if (!queue) {
        return NULL;
    }
    watched *entry = malloc(sizeof *entry);
    if (!entry) {
        driver_of(queue)->clReleaseCommandQueue(queue);
        return refuse(CL_OUT_OF_HOST_MEMORY, status);
    }
    driver_of(queue)->clRetainCommandQueue(queue);
    pthread_mutex_lock(&lock);
    *entry = (watched){queues, queue};
    queues = entry;
    pthread_mutex_unlock(&lock);
    return queue;
}

EXPORTED cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                               const cl_command_queue_properties properties,
                                               cl_int *errcode_ret)
{
    if (!context) {
        return refuse(CL_INVALID_CONTEXT, errcode_ret);
    }
    __typeof__(clCreateCommandQueue) *create = driver_of(context)->clCreateCommandQueue;
    if (create == clCreateCommandQueue) {
        find_in_driver(context, __func__, (void *)&create);
    }
    return watch(create(context, device, properties, errcode_ret), errcode_ret);
}

EXPORTED cl_command_queue clCreateCommandQueueWithProperties(cl_context context,
                                                             cl_device_id device,
                                                             const cl_queue_properties *properties,
                                                             cl_int *errcode_ret)
{
    if (!context) {
        return refuse(CL_INVALID_CONTEXT, errcode_ret);
    }
    __typeof__(clCreateCommandQueueWithProperties) *create =
        driver_of(context)->clCreateCommandQueueWithProperties;
    if (create == clCreateCommandQueueWithProperties) {
        find_in_driver(context, __func__, (void *)&create);
    }
    return watch(create(context, device, properties, errcode_ret), errcode_ret);
}

static cl_context context_of(cl_command_queue queue)
{
    cl_context context = NULL;
    driver_of(queue)->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context,
                                            NULL);
    return context;
}

static bool is_abandoned(cl_command_queue queue)
{
    cl_uint users = 0;
    driver_of(queue)->clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof users, &users,
                                            NULL);
    return users == 1;
}

// All are flushed first, since one may wait for an event of another.
static int finish_others(void *own)
{
    const cl_icd_dispatch *driver = driver_of(own);
    cl_context context = context_of(own);
    cl_int status = driver->clFlush(own);
    pthread_mutex_lock(&lock);
    for (const watched *each = queues; each; each = each->next) {
        if (each->queue != own && context_of(each->queue) == context) {
            driver->clFlush(each->queue);
        }
    }
    for (watched **link = &queues; *link && status == CL_SUCCESS;) {
        watched *each = *link;
        const bool other = each->queue != own && context_of(each->queue) == context;
        status = other ? driver->clFinish(each->queue) : CL_SUCCESS;
        if (other && is_abandoned(each->queue)) {
            *link = each->next;
            driver->clReleaseCommandQueue(each->queue);
            free(each);
        } else {
            link = &each->next;
        }
    }
    pthread_mutex_unlock(&lock);
    return status;
}

const queue_watch watched_queues = {finish_others};
