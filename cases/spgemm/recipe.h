// What a generator is given, and the generators that have a file of their own.
#ifndef SPGEMM_RECIPE_H
#define SPGEMM_RECIPE_H

#include "matrix.h"

// Independent random streams.
enum {
    STREAM_STRUCTURE,
    STREAM_VALUES,
    STREAM_VERTICES,
    STREAM_SHUFFLE,
    STREAM_PROLONGATOR,
};

typedef struct recipe {
    const struct family *family;
    double first; // the numbers in the name; the same if it has one
    double last;
    bool two_numbers;
    bool shuffled;
    uint64_t seed;
} recipe;

// Each adds entries to a list that has its size, and may add one twice.
void spgemm_fill_unstructured(const recipe *matrix, entry_list *list);
void spgemm_fill_road(const recipe *matrix, entry_list *list);
void spgemm_fill_web(const recipe *matrix, entry_list *list);
void spgemm_fill_band(const recipe *matrix, entry_list *list);
void spgemm_fill_circuit(const recipe *matrix, entry_list *list);
// Replaces the list by the pattern of its coarse operator.
void spgemm_coarsen(entry_list *list);

#endif
