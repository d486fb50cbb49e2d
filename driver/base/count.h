// Whole numbers as users write them in options and conditions.
#ifndef DRIVER_COUNT_H
#define DRIVER_COUNT_H

#include <harness/core.h>

// Takes 4096, 2^12 and 1e6.
bool parse_count(const char *text, uint64_t *count);

#endif
