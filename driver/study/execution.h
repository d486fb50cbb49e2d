// A binding on a device: its buffers, textures and launches.
#ifndef DRIVER_STUDY_EXECUTION_H
#define DRIVER_STUDY_EXECUTION_H

#include "compile.h"

typedef struct execution {
    hx_arena *arena;
    hx_device *device;
    const binding *bound;
    compiled_pass *passes;
    hx_arg **arguments;    // of each pass
    hx_buffer **buffers;   // for each slot that is one
    hx_buffer **originals; // of those that are changed in place
    bool restores;         // there is such a one
    bool simulated; // so inputs get no checksum, which would take Oclgrind longer than the kernels
} execution;

// Compiles every pass; see compile_pass for `sampled`.
execution execution_open(hx_arena *arena, hx_device *device, const binding *bound, bool sampled);
// `inputs` has one for each of the study's arrays. A later call fills the same buffers.
void execution_load(execution *self, const numbers *inputs);
// Restores the arrays that are changed in place.
void execution_reset(const execution *self);
// Clears the variant's zeros, and launches its passes.
void execution_run(const execution *self);
// Frees the buffers before the trial ends.
void execution_close(const execution *self);

#endif
