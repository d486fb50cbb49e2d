// The input files of two runs, paired by their contents and paths and not by the rows' names.
#ifndef DRIVER_COMPARE_INPUTS_H
#define DRIVER_COMPARE_INPUTS_H

#include "comparison.h"

typedef struct input_pairing input_pairing;

// Adds a sentence to `notes` for each file that was edited, or that only one run has.
const input_pairing *inputs_pair(hx_arena *arena, const stored_run *base, const stored_run *next,
                                 strings *notes);

typedef struct input_identity {
    const char *key; // equal in both runs for the same input; the label itself if it names no file
    bool is_file;
    bool edited;
} input_identity;

// For what a row of the case calls its input.
input_identity inputs_identify(const input_pairing *files, run_side side, const char *study,
                               const char *label);

#endif
