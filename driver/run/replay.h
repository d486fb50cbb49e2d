// A command that runs one job again.
#ifndef DRIVER_REPLAY_H
#define DRIVER_REPLAY_H

#include "driver/plan/plan.h"

const char *replay_command(hx_arena *arena, const plan *run, const job *again);

#endif
