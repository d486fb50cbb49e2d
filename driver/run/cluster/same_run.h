// Whether two parts, such as shards or the sittings of a resumed run, make one run.
#ifndef DRIVER_SAME_RUN_H
#define DRIVER_SAME_RUN_H

#include "driver/results/facts.h"

// NULL, or the first thing that sets them apart, such as "the seed: 1 against 2".
const char *same_run_conflict(hx_arena *arena, const fact_list *one, const fact_list *other);
// NULL, or the name of a file that both have read with different contents.
const char *same_run_edited_input(hx_arena *arena, const fact_list *one, const fact_list *other);
// Adds the facts of a later part. Where it departs from the first, such as in its date or driver,
// the key gets `prefix`. Returns those of these keys that can change a time.
strings same_run_join(fact_list *whole, const fact_list *part, const char *prefix);

#endif
