// The grounds of a choice in words, which the sentences and advice.csv share.
#ifndef DRIVER_REPORT_REASONS_H
#define DRIVER_REPORT_REASONS_H

#include "choice.h"

// How a pick of the fastest rows stands to their rivals: "the fastest, 2 times hardware".
const char *reason_fastest(const assessment *all, const pick *chosen);
// Why the overall choice is that, or why there is none.
const char *reason_overall(const choice *made);
// Why no row qualifies at the point, and what to try.
const char *reason_unmet(const choice *made, size_t point);
// Why the variant does not serve all points, as "was skipped at bins=16: ...". NULL if it does.
const char *reason_shortfall(const choice *made, size_t variant);
// Of the counted points whose closest row has this obstacle, the one that is farthest from being
// met. The number of points if there is none.
size_t reason_worst_point(const choice *made, obstacle kind);
// Such as "4.19 MB".
const char *reason_bytes(hx_arena *arena, double bytes);

#endif
