// What the host and the kernels of the product in CSR agree on. Both compile this file.
#ifndef SPGEMM_AUTO_LAYOUT_H
#define SPGEMM_AUTO_LAYOUT_H

#define ANALYSE_GROUP 256U
// The rows plus entries of a portion, the share of a matrix that one group analyses.
#define PORTION 1024U
#define MAX_BINS 28U
// The most entries in a row of A that one work item merges.
#define MERGE_WAYS 8U
// The most rows of a run, and the most entries in each of them.
#define RUN_ROWS 6U
#define RUN_LENGTH 256U
// The bits of a sort key that number a row's products. The others hold its column.
#define SORT_PLACE_BITS 9U
// A row has a splice level of 1 to 3 if one row of B gives it over SPLICE_LEAST products and two
// thirds of all. The level bounds the rest.
#define SPLICE_LEAST 128U
#define SPLICE_REST(level) (12U << 2U * (level))

// A row of C, as far as A and B tell. Its window is the words of 32 columns that it spans.
typedef struct row_summary {
    unsigned products; // at most the entries of B, since a row of A names no column twice
    unsigned first_word;
    unsigned words;
} row_summary;

// The rows that a bin takes. Zero sets no limit.
typedef struct bin_rule {
    unsigned length;      // the most entries in the row of A
    unsigned above;       // more products than this
    unsigned products;    // and at most so many
    unsigned entries;     // the most entries in the row of C
    unsigned words;       // the widest window
    unsigned spread;      // the most words of window for each product
    unsigned run_entries; // if set, the bin takes whole runs, with at most so many entries of C
    unsigned reuse;       // the fewest products of a run for each of its columns
    unsigned splice;      // if set, the bin takes the splice levels up to this
} bin_rule;

// The rows that a bin took, and the largest of each measure among them.
typedef struct bin_tally {
    unsigned rows;
    unsigned products;
    unsigned entries;
    unsigned run_entries;
    unsigned words;
    unsigned placed; // rows listed so far
} bin_tally;

// What the host reads back before each pass.
typedef struct census {
    unsigned nnz_low; // entries of C, in 64 bits
    unsigned nnz_high;
    bin_tally bins[MAX_BINS];
} census;

// The local memory of one team.
typedef struct team_room {
    unsigned bytes;
    unsigned slots;   // of a hash table, or sums
    unsigned words;   // of a bitmap; a multiple of 4
    unsigned columns; // of a row of C, where they are kept apart from the slots
} team_room;

#endif
