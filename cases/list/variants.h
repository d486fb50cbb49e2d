// The variants' entry points. `prepared` is a list_problem.
#ifndef LIST_VARIANTS_H
#define LIST_VARIANTS_H

#include "measure.h"

void list_run_malloc(hx_trial *trial, const void *prepared);
void list_run_cas(hx_trial *trial, const void *prepared);
void list_run_exchange(hx_trial *trial, const void *prepared);
void list_run_aggregated(hx_trial *trial, const void *prepared);
void list_run_pairwise(hx_trial *trial, const void *prepared);
void list_run_direct(hx_trial *trial, const void *prepared);
void list_run_skiplist(hx_trial *trial, const void *prepared);
void list_run_sort(hx_trial *trial, const void *prepared);
void list_run_cub(hx_trial *trial, const void *prepared);

#endif
