// The numbers behind a study's arrays: read from files, or generated from a seed.
#ifndef DRIVER_STUDY_INPUTS_H
#define DRIVER_STUDY_INPUTS_H

#include "layout.h"

numbers inputs_read(hx_arena *arena, const array_line *file);
// Rejects operands that the array's generator cannot take.
void inputs_check(const layout *point, const array_slot *array);
// Each name has a stream of its own, so the other arrays do not change it.
numbers inputs_generate(hx_arena *arena, const layout *point, const array_slot *array,
                        uint64_t seed);
// Whether another seed gives other inputs, and the truth follows.
bool inputs_follow_seed(const study_file *study);

#endif
