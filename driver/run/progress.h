// Progress on stderr: one line that is redrawn on a terminal, and in a log a plain line for each
// case and device.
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
// Counts a finished row.
void progress_advance(progress *state);
// What came of a case on a device; shown in a log only.
void progress_log(const progress *state, const char *outcome);
// Before anything else is printed.
void progress_clear(const progress *state);

#endif
