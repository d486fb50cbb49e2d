// The reader of each format, and what they share.
#ifndef INTERP_READERS_H
#define INTERP_READERS_H

#include "grid.h"

// Each counts the file's data sets, and fills in `grid` if `dataset` is among them.
void interp_read_cube(hx_arena *arena, hx_file *file, uint32_t dataset, interp_grid *grid);
void interp_read_dx(hx_arena *arena, hx_file *file, uint32_t dataset, interp_grid *grid);
void interp_read_xsf(hx_arena *arena, hx_file *file, uint32_t dataset, interp_grid *grid);
void interp_read_npy(hx_arena *arena, hx_file *file, uint32_t dataset, interp_grid *grid);
void interp_read_vasp(hx_arena *arena, hx_file *file, uint32_t dataset, interp_grid *grid);
void interp_read_mrc(hx_arena *arena, hx_file *file, uint32_t dataset, interp_grid *grid);
void interp_read_lut(hx_arena *arena, hx_file *file, uint32_t dataset, interp_grid *grid);

// Whether a file that starts with these bytes, and a NUL after them, is of the format.
bool interp_starts_as_vasp(const char *top, size_t bytes);
bool interp_starts_as_mrc(const char *top, size_t bytes);
bool interp_starts_as_lut(const char *top, size_t bytes);

// Gives a plane its normal as third step. Rejects too many samples, and cells without volume.
void interp_grid_check_shape(const hx_file *file, interp_grid *grid);
// Sets the samples from values whose last axis varies fastest.
void interp_grid_transpose(hx_arena *arena, interp_grid *grid, const double *values);

#endif
