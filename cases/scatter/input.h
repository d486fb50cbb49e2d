// The user's keys and values, from CSV or npy files.
#ifndef SCATTER_INPUT_H
#define SCATTER_INPUT_H

#include "problem.h"

extern const hx_input scatter_input;

// Fills in the items, `as_read`, the bins and the total from the point's files. `type` must be set.
void scatter_read(const hx_point *point, scatter_problem *problem);

// Items as they are read.
typedef struct scatter_list {
    hx_arena *arena;
    const scatter_type *type;
    uint32_t bins; // as the user set it, or 0
    uint32_t count;
    uint32_t capacity;
    uint32_t largest_key;
    uint32_t *keys;
    void *values;
    double *as_read; // NULL until the type has rounded a value
    scatter_sum total;
} scatter_list;

// What is wrong with a key or a value, as the end of a sentence about it, or NULL.
const char *scatter_key_fault(const scatter_list *list, double key);
const char *scatter_value_fault(const scatter_list *list, double value);
// Takes a key and a value that have no fault.
void scatter_list_add(scatter_list *list, const hx_file *file, double key, double value);

void scatter_read_csv(scatter_list *list, hx_file *file);

#endif
