// What the user asked a run to do.
#ifndef DRIVER_REQUEST_H
#define DRIVER_REQUEST_H

#include "core/list.h"
#include "driver/results/demands.h"

#define DEFAULT_SEED 1U
#define DEFAULT_TIMEOUT_SECONDS 300
#define MOST_SAMPLES 100000
#define DEFAULT_THRESHOLD 0.1

// Part `index` of `count`, from 1. Both are 0 for the whole plan.
typedef struct shard_choice {
    uint32_t index;
    uint32_t count;
} shard_choice;

typedef struct request {
    strings arguments; // the whole command line, without the program's name
    strings words;     // those that are not options
    strings devices;
    strings variants;
    strings excluded;
    strings sets;
    strings inputs;
    strings required;
    strings loads;
    strings kernels;
    strings defines;
    strings challengers; // "CASE VARIANT" for each user's variant
    strings rivals;      // for each, the variant at whose points it runs
    shard_choice shard;
    const char *preset;    // NULL to choose by device
    const char *out;       // NULL for a new folder
    const char *positions; // the file of --points, or NULL
    uint64_t seed;
    uint32_t samples; // 0 for as many as fit the preset's budget
    double timeout;
    demands wanted;
    bool cold_cache;
    bool save;
    bool no_plots;
    bool resume;
    // For `reproduce`, and for the run that it asks for.
    strings claims;       // files to use in place of the cases' own
    const char *recorded; // NULL for the one in results/recorded
    strings sweeps;       // run after the preset's, each in the case beside it
    strings sweep_cases;
    bool inputs_beside_preset;

    // For `compare`.
    double threshold;     // the smallest relative change in time that counts
    const char *markdown; // a file to write, or NULL
    const char *junit;
    bool strict;

    const char *inspect_as; // a case's name, or NULL

    bool help;
    bool version;
} request;

#endif
