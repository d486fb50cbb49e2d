// Run folders made up from a seed, of a case `toy` that the program does not know.
#ifndef TESTS_SYNTHETIC_H
#define TESTS_SYNTHETIC_H

#include "support.h"

// What is left zero gets the default in its comment.
typedef struct toy_row {
    const char *variant;
    const char *n;       // "1"
    const char *backend; // "cuda"
    const char *status;  // "ok"
    const char *detail;
    const char *max_error;
    const char *total_error;
    const char *reproducible;
    const char *flags;
    const char *single; // with this `single_s`, it is timed in batches of 50
    double seconds;     // 1 ms
    double noise;       // the standard deviation of the samples' logarithms; 0.005
    double items;       // 1000
    size_t samples;     // 25
} toy_row;

// Writes the rows, which end with one without a variant, and returns the folder. `facts` is NULL or
// lines of run.csv, which override the defaults. `device` may be NULL.
const char *toy_run(uint64_t seed, const char *device, const char *facts, const toy_row *rows);
// A standard normal variable.
double toy_normal(uint64_t seed, uint64_t index);

#define TOY_ROWS(...) ((const toy_row[]){__VA_ARGS__, {0}})
// Holds all that is special in CSV, HTML, JSON, Markdown or a shell, and a byte that is no UTF-8.
#define TOY_AWKWARD_NAME "=a\"b'c`d<script>_e|f\\g&h\xe9"

#endif
