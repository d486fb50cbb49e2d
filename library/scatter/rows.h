// Scatter-add of rows, and of halves at any width.
#ifndef SCATTER_ROWS_H
#define SCATTER_ROWS_H

#include "engine.h"
#include "keys.h"

typedef struct scatter_rows {
    scatter_keys keys;
    hk_type type;
    size_t value_bytes;
    uint32_t width;
    hx_buffer *values;
    hx_buffer *sums;
} scatter_rows;

#define SCATTER_TILE_EACH 8U // items that a work item orders

uint32_t scatter_tile_group_size(const hx_device *device);
scatter_cut scatter_tile_cut(const scatter_rows *rows, uint32_t pack);

// Takes the fastest of the three routes below, and returns its name.
const char *scatter_add_rows_fastest(const scatter_rows *rows);
void scatter_add_tiles(const scatter_rows *rows);
bool scatter_lists_fit(const scatter_keys *keys);
void scatter_add_listed(const scatter_rows *rows);
// The result is the same every time.
void scatter_add_grouped(const scatter_rows *rows, bool fixed);

// Of what a value is summed in.
static inline size_t scatter_number_bytes(const scatter_rows *rows)
{
    return rows->type == HK_F64 ? sizeof(double) : sizeof(float);
}

// Whether the sums, in that type, stay in the last-level cache while the rows stream through it.
static inline bool scatter_rows_are_cached(const scatter_rows *rows)
{
    return scatter_number_bytes(rows) * rows->keys.bins * rows->width <=
           scatter_cached_bytes(rows->keys.device) / 4 * 5;
}

// The columns that a work item takes: as many, up to 16 bytes of sums, as keep every row aligned.
static inline uint32_t scatter_pack(const scatter_rows *rows)
{
    return scatter_min(rows->width & -rows->width, 16 / scatter_number_bytes(rows));
}

#endif
