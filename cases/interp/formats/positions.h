// The file of --points: an npy array or a text table, with a row for each position.
#ifndef INTERP_POSITIONS_H
#define INTERP_POSITIONS_H

#include <harness.h>

#define INTERP_MAX_POINTS (UINT64_C(1) << 30)

typedef struct interp_positions {
    size_t count;
    double (*at)[3]; // 0 in the columns that the file lacks
} interp_positions;

// Rejects a file with no row, with other than `columns` coordinates, or with one that is not
// finite.
interp_positions interp_positions_read(hx_arena *arena, hx_file *file, uint32_t columns);

#endif
