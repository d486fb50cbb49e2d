// A run's samples.csv, from which each timed row takes its own.
#ifndef DRIVER_SAMPLES_H
#define DRIVER_SAMPLES_H

#include "stored.h"

typedef struct sample_file sample_file;

const sample_file *samples_read(hx_arena *arena, const char *folder);
// Sets the point and the samples of the rows of the file `path`. Rejects a row that lacks samples.
void samples_join(hx_arena *arena, const sample_file *samples, const char *path, stored_row *rows,
                  size_t count, const strings *parameters);

#endif
