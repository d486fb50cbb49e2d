// What our mappings and a user's kernel share: their buffers, their checks, their row and the
// remarks.
#ifndef RNG_MEASURE_H
#define RNG_MEASURE_H

#include "problem.h"

// The first member of a variant's state, so that rng_job_check takes either.
typedef struct rng_job {
    rng_input input; // a launch must read it anew, since it changes after timing
    rng_mapping mapping;
    hx_buffer *bounds; // min and max: a pair for each thread if the ranges differ, else one
    hx_buffer *out;
    const uint32_t *values; // the output that was last checked
} rng_job;

rng_job rng_job_new(hx_trial *trial, const rng_input *input, rng_mapping mapping);
void rng_job_check(void *job);
// Checks, times and reports `draw`, which gets the job, and checks it with other bounds and another
// seed. Returns the seconds.
double rng_measure(hx_trial *trial, rng_job *job, void (*draw)(void *job));

extern const hx_case rng_case;
// Prints the findings below the summary.
void rng_remark(const hx_table *rows);

#endif
