// The list that a file's items go into, and the reader of each format.
#ifndef SCATTER_ITEMS_H
#define SCATTER_ITEMS_H

#include "../problem.h"

// Patterns for shared_name_matches. The last decides only where the others name nothing.
#define SCATTER_KEY_NAMES "key|keys"
#define SCATTER_VALUE_NAMES "value|values"
#define SCATTER_LIKELY_KEY_NAMES "bin|bins"

#define SCATTER_PADDING_AS_READ (-1.0)

// Items as they are read.
typedef struct scatter_list {
    hx_arena *arena;
    const scatter_type *type;
    uint32_t bins;  // as the user set it, or 0
    uint32_t width; // a reader sets it before the first item
    bool keys_alone;
    uint32_t count;
    uint32_t capacity;
    uint32_t largest_key;
    uint32_t *keys;
    void *values;    // a row for each item
    double *as_read; // NULL until the type has rounded a value
    scatter_sum total;
} scatter_list;

// What is wrong with a key or a value, as the end of a sentence about it, or NULL.
const char *scatter_key_fault(const scatter_list *list, double key);
const char *scatter_value_fault(const scatter_list *list, double value);
// Takes a key and its row, which have no fault. The row of padding is not read.
void scatter_list_add(scatter_list *list, const hx_file *file, double key, const double *row);
// Makes it a list of keys alone, which are counted in u32. Its rows are then ones.
void scatter_list_count_keys(scatter_list *list);
// Rejects a file with too many values.
void scatter_check_count(const hx_file *file, uint64_t count);

// These two leave a note where only the layout says that the file holds items.
bool scatter_csv_recognises(hx_file *file);
bool scatter_npy_recognises(hx_file *file);

void scatter_read_csv(scatter_list *list, hx_file *file);
// Whether the text starts as one column of numbers, which are keys alone.
bool scatter_is_key_column(hx_file *file);
void scatter_read_key_column(scatter_list *list, hx_file *file);
// Whether it is an npy or npz file, by its content or its name.
bool scatter_is_numpy(hx_file *file);
// Whether it is an npy file of the shape (n,) or (n, 1): the keys or the values alone.
bool scatter_is_single_column(hx_file *file);
// An npy or npz file. `value_file` is NULL where `file` holds all that there is.
void scatter_read_numpy(scatter_list *list, hx_file *file, hx_file *value_file);

#endif
