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

// Whether scatter_add_tiles is the faster of the two.
bool scatter_tiles_suit(const scatter_rows *rows);
void scatter_add_tiles(const scatter_rows *rows);
// With `stable` or `fixed` the result is the same every time.
void scatter_add_grouped(const scatter_rows *rows, bool stable, bool fixed);

// Of what a value is summed in.
static inline size_t scatter_number_bytes(const scatter_rows *rows)
{
    return rows->type == HK_F64 ? sizeof(double) : sizeof(float);
}

// The columns that a work item takes: as many, up to 16 bytes of sums, as keep every row aligned.
static inline uint32_t scatter_pack(const scatter_rows *rows)
{
    return scatter_min(rows->width & -rows->width, 16 / scatter_number_bytes(rows));
}

#endif
