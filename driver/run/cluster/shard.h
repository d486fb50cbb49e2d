// --shard I/N: the part of a plan that one machine runs.
#ifndef DRIVER_SHARD_H
#define DRIVER_SHARD_H

#include "driver/plan/plan.h"
#include "driver/results/facts.h"

enum {
    MAX_SHARDS = 100000
};

bool shard_parse(hx_arena *arena, const char *text, shard_choice *choice);
// Leaves the plan only the jobs of the shard that was asked for, if any, and says which in `facts`.
void shard_select(hx_arena *arena, plan *run, fact_list *facts);
// The number in the whole plan of each of a shard's rows of one case. NULL unless there are
// `count`.
const size_t *shard_row_numbers(hx_arena *arena, const fact_list *facts, const char *study,
                                size_t count);

#endif
