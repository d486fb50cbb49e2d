// The values that stand for arrays: "image.npy", "uniform(-1, 1)[height, width]" and their kin.
#ifndef DRIVER_STUDY_ARRAY_LINE_H
#define DRIVER_STUDY_ARRAY_LINE_H

#include "file.h"

// Whether the value is meant as an array, which it then reads. A file is looked up beside
// `study_path`, and its header is read.
bool array_line_read(hx_arena *arena, const char *study_path, const setting *line,
                     array_line *array);
// The array's file, with nothing consumed.
hx_file *array_line_open(hx_arena *arena, const array_line *array);
// Without the quotes around it, if it has any.
const char *unquoted(hx_arena *arena, const char *text);
// A path as a line gives it. Rejects one that leads to no regular file.
const char *study_path_of(hx_arena *arena, const char *study_path, const setting *line,
                          const char *written);

#endif
