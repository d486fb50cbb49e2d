// The reader of each format, and what they share.
#ifndef SPGEMM_READERS_H
#define SPGEMM_READERS_H

#include "../matrix.h"

// A file as far as it has been read.
typedef struct matrix_file {
    hx_file *file;
    bool for_csr;       // which limits its dimensions
    const char *header; // what kind of file it is, for `inspect`
    uint64_t stored;    // entries in the file, counting the one being read
    entry_list list;
} matrix_file;

bool spgemm_market_recognises(hx_file *file);
bool spgemm_npz_recognises(hx_file *file);
// Leaves a note where it goes by the content.
bool spgemm_edges_recognises(hx_file *file);

void spgemm_market_read(matrix_file *into);
void spgemm_npz_read(matrix_file *into);
void spgemm_edges_read(matrix_file *into);

// These reject a matrix that is past a limit.
void spgemm_file_add(matrix_file *into, uint32_t row, uint32_t col, double value);
void spgemm_file_check_entries(const matrix_file *into, uint64_t entries);
void spgemm_file_check_dimensions(const matrix_file *into, uint64_t entries);

#endif
