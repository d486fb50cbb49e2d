// What run.csv says of each input file. A path can be spelled in many ways, and a row's name for a
// file depends on the other files, so a file goes by its number among the inputs of its case.
#ifndef DRIVER_INPUT_FACTS_H
#define DRIVER_INPUT_FACTS_H

#include "driver/results/facts.h"
#include "point.h"

// Extended globs: the keys of what input_fact_parse reads, and all keys that come with each file.
#define INPUT_FACT_KEYS "+([!.]).input.+([0-9])"
#define INPUT_FILE_KEYS "@(input_sha256.*|*.input?(_path).+([0-9]))"

typedef struct input_fact {
    const char *sha256; // "" if the run has not read the file
    const char *name;   // in the rows
} input_fact;

// For one of a point's files, which it reads to hash it.
fact_list input_facts_of(hx_arena *arena, const hx_point *point, size_t file);
const char *input_fact_key(hx_arena *arena, const hx_point *point, size_t file);
input_fact input_fact_parse(hx_arena *arena, const char *value);
// The parameter that names a case's files, and then those that a file decides, with commas between.
const char *input_columns(hx_arena *arena, const hx_input *input);

#endif
