// Time on the host.
#ifndef BACKENDS_CLOCK_H
#define BACKENDS_CLOCK_H

#include <time.h>

// From a monotonic clock.
static inline double host_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
