// Progress on stderr: one line that is redrawn on a terminal, and a plain line a row in a log.
#ifndef DRIVER_PROGRESS_H
#define DRIVER_PROGRESS_H

#include <harness/core.h>

typedef struct progress {
    bool terminal;
    size_t done;
    size_t total;
    double started;
} progress;

progress progress_start(size_t done, size_t total);
// What runs now; shown on a terminal only.
void progress_show(const progress *state, const char *activity);
// A finished row; shown in a log only.
void progress_advance(progress *state, const char *outcome);
// Before anything else is printed.
void progress_clear(const progress *state);

#endif
