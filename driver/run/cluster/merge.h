// Joins the shards of a run into a new folder.
#ifndef DRIVER_MERGE_H
#define DRIVER_MERGE_H

#include "driver/plan/request.h"
#include "driver/results/raw_run.h"

// The shards are the request's operands. Returns the run as it was written.
raw_run merge_shards(hx_arena *arena, const request *asked);

#endif
