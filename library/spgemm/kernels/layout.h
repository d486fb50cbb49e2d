// What the host and the kernels of the product in CSR agree on. Both compile this file.
#ifndef SPGEMM_AUTO_LAYOUT_H
#define SPGEMM_AUTO_LAYOUT_H

#define ANALYSE_GROUP 256U
// The rows plus entries of a portion, the share of a matrix that one group analyses.
#define PORTION 1024U
#define MAX_BINS 32U
// The most entries in a row of A that one work item merges.
#define MERGE_WAYS 10U
#define MERGE_PRODUCTS 128U
#define MOST_SHORT_PRODUCTS 1024U
// A hash table counts 32 shares of so many products at once.
#define HASHED_SHARE 20U
// The most entries of A in a chunk, and so in a short row.
#define CHUNK_ENTRIES 128U
// A subgroup takes a span of rows. The entries of C are summed for each span, and for each bundle.
#define MAX_SPANS 65536U
#define BUNDLE_SPANS 256U
// The summary of a row of A with up to so many entries is exact. That of a longer one may be a
// guess.
#define EXACT_LENGTH 256U
// The most rows of a run, and the most entries in each of them.
#define RUN_ROWS 6U
#define RUN_LENGTH 256U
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

// A short row's kind is its number of products, plus KIND_MERGES if one lane can merge it. A long
// row's is KIND_LONG plus its splice level.
#define KIND_MERGES 0x800U
#define KIND_LONG 0xfff0U
// A long row with the columns of the one before it.
#define KIND_REPEATED 0xffffU

// How the first kernel tells short rows from long ones.
typedef struct count_rules {
    unsigned most_products; // of a short row
    unsigned exact_length;  // at least EXACT_LENGTH
    unsigned most_are_long;
    unsigned skew_length; // they also are if most rows of A have fewer entries
} count_rules;

// The rows that a bin takes. Zero sets no limit.
typedef struct bin_rule {
    unsigned length;      // the most entries in the row of A
    unsigned above;       // more products than this
    unsigned products;    // and at most so many
    unsigned entries;     // the most entries in the row of C
    unsigned words;       // the widest window
    unsigned spread;      // the most words of window for each product, times a run's size squared
    unsigned run_entries; // if set, the bin takes whole runs, with at most so many entries of C
    unsigned reuse;       // the fewest products of a run for each of its columns
    unsigned splice;      // if set, the bin takes the splice levels up to this
    unsigned scattered;   // if set, the window has at least a word for each product
    unsigned whole;       // if set, the host sets `words` to the widest window that needs no parts
} bin_rule;

#define WORK_UNIT 256U

// The rows that a bin took. After the first TALLY_SUMS, each measure is the largest among them.
#define TALLY_SUMS 3U

typedef struct bin_tally {
    unsigned rows;
    unsigned placed; // rows listed so far
    unsigned work;   // their products, in units of WORK_UNIT
    unsigned products;
    unsigned entries;
    unsigned words;
    unsigned run_entries;
    unsigned run_rows;
    unsigned length; // of a run's rows of A
    unsigned named;  // the mean length of the rows of B that a run names
} bin_tally;

typedef struct census {
    bin_tally bins[MAX_BINS];
} census;

// What is summed over the short rows of a bundle.
#define SUM_ENTRIES 0U
#define SUM_MERGED 1U // the entries that were counted by merging
#define SUM_PRODUCTS 2U
#define SUM_ROWS 3U     // that have products
#define SUM_UNMERGED 4U // those of them that no lane can merge
#define SUM_LARGEST 5U  // no sum, but the most products of any
#define BUNDLE_SUMS 6U

typedef struct bundle {
    unsigned sums[BUNDLE_SUMS];
} bundle;

// What the host reads back before each pass.
typedef struct pass_totals {
    census passes[2];
    unsigned nnz_low; // entries of C, in 64 bits, once the long rows are counted
    unsigned nnz_high;
    bundle bundles[MAX_SPANS / BUNDLE_SPANS];
} pass_totals;

// The local memory of one team.
typedef struct team_room {
    unsigned bytes;
    unsigned slots;   // of a hash table, or sums
    unsigned words;   // of a bitmap; a multiple of 4
    unsigned columns; // of a row of C, where they are kept apart from the slots
} team_room;

#endif
