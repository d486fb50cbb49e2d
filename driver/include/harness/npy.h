// NumPy's .npy files: arrays of floats, integers or booleans, in either byte and axis order.
#ifndef HARNESS_NPY_H
#define HARNESS_NPY_H

#include "file.h"

#include <stdio.h>

#define HX_NPY_MAX_DIMENSIONS 8U
#define HX_NPY_MAX_ELEMENTS (UINT64_C(1) << 33)
#define HX_NPZ_NONE SIZE_MAX

typedef struct hx_npy {
    uint32_t dimensions;
    uint64_t shape[HX_NPY_MAX_DIMENSIONS];
    uint64_t count;            // of elements
    char kind;                 // 'f', 'i', 'u' or 'b'
    uint32_t element_bytes;    // 1, 2, 4 or 8
    bool swapped;              // the byte order is not the host's
    bool fortran_order;        // the first axis varies fastest in `data`
    size_t header_bytes;       // from the start of the file to the elements
    const unsigned char *data; // as stored; NULL after hx_npy_peek
} hx_npy;

// Whether the file starts like an npy file. If so, fills in `array` or rejects a bad header.
// Consumes nothing.
HX_API bool hx_npy_peek(hx_file *file, hx_npy *array);
// Reads the whole array, or rejects the file.
HX_API hx_npy hx_npy_read(hx_arena *arena, hx_file *file);
// For another format with such elements: reads `data` as the other members describe it.
HX_API void hx_npy_read_elements(hx_arena *arena, hx_file *file, hx_npy *array);
// Reads an array that is one short string of ASCII.
HX_API const char *hx_npy_read_word(hx_arena *arena, hx_file *file);
// The member of an npz file that holds the array `name`, or HX_NPZ_NONE.
HX_API size_t hx_npz_find(const hx_file *archive, const char *name);
// As Python prints it.
HX_API const char *hx_npy_shape(hx_arena *arena, const hx_npy *array);
// Element `index`, counted with the last axis varying fastest whatever the order in the file.
// It may be called from many threads.
HX_API double hx_npy_element(const hx_npy *array, uint64_t index);
// Writes `count` elements of `element_bytes` each, in that order and in the host's byte order.
HX_API void hx_npy_copy(const hx_npy *array, void *to);
// Writes a file from the shape, `count`, `kind`, `element_bytes` and `data`, which is in that
// order.
HX_API void hx_npy_write(FILE *file, const hx_npy *array);

#endif
