// NumPy's .npy files: arrays of floats, integers or booleans, in either byte and axis order.
#ifndef SHARED_NPY_H
#define SHARED_NPY_H

#include <harness.h>

#define SHARED_NPY_MAX_DIMENSIONS 8U
#define SHARED_NPY_MAX_ELEMENTS (UINT64_C(1) << 33)
#define SHARED_NPZ_NONE SIZE_MAX

typedef struct shared_npy {
    uint32_t dimensions;
    uint64_t shape[SHARED_NPY_MAX_DIMENSIONS];
    uint64_t count;            // of elements
    char kind;                 // 'f', 'i', 'u' or 'b'
    uint32_t element_bytes;    // 1, 2, 4 or 8
    bool swapped;              // the byte order is not the host's
    bool fortran_order;        // the first axis varies fastest in `data`
    size_t header_bytes;       // from the start of the file to the elements
    const unsigned char *data; // as stored; NULL after shared_npy_peek
} shared_npy;

// Whether the file starts like an npy file. If so, fills in `array` or rejects a bad header.
// Consumes nothing.
bool shared_npy_peek(hx_file *file, shared_npy *array);
// Reads the whole array, or rejects the file.
shared_npy shared_npy_read(hx_arena *arena, hx_file *file);
// For another format with such elements: reads `data` as the other members describe it.
void shared_npy_read_elements(hx_arena *arena, hx_file *file, shared_npy *array);
// Reads an array that is one short string of ASCII.
const char *shared_npy_read_word(hx_arena *arena, hx_file *file);
// The member of an npz file that holds the array `name`, or SHARED_NPZ_NONE.
size_t shared_npz_find(const hx_file *archive, const char *name);
// As Python prints it.
const char *shared_npy_shape(hx_arena *arena, const shared_npy *array);
// Element `index`, counted with the last axis varying fastest whatever the order in the file.
// It may be called from many threads.
double shared_npy_element(const shared_npy *array, uint64_t index);

// Which case a file is for: a grid has 3 or 4 dimensions, or 2 with more than 2 columns.
bool shared_npy_is_grid(const shared_npy *array);

#endif
