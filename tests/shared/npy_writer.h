// Writes npy files for tests.
#ifndef TESTS_NPY_WRITER_H
#define TESTS_NPY_WRITER_H

#include <stddef.h>

// A scratch file of format `version` with this header dictionary. Returns its path.
const char *test_npy(const char *name, unsigned version, const char *dictionary, const void *data,
                     size_t bytes);
// A dictionary in C order, as NumPy writes it, from such as "<f4" and "(3, 2)".
const char *test_npy_dictionary(const char *type, const char *shape);
// An npz file of these npy files, with NULL after the last.
__attribute__((sentinel)) const char *test_npz(const char *first, ...);

#endif
