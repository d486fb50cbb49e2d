// The points that the case draws from --seed, and the ranges of its hard inputs.
#ifndef RNG_BATTERY_H
#define RNG_BATTERY_H

#include "problem.h"

// With these seeds, found by search, one of the first four words of Philox's subsequence 0 is 0 or
// 2^32 - 1. A range that rejects any word rejects 0.
#define RNG_SEED_OF_LEAST_WORD 1343428U
#define RNG_SEED_OF_GREATEST_WORD 454088803U

void rng_survey(hx_points *points);
void rng_battery(hx_points *points);
// Replaces the ranges of `mixed` where the point's `hard` asks for that.
void rng_harden(const hx_point *point, rng_input *input);

#endif
