// Says what layout and structure are worth to traversal, ranking and search.
#include "measure.h"

#include <math.h>

static int decimals(const double ratio)
{
    return ratio < 10 ? 2 : 0;
}

// Prints the range, over the points, of one rate divided by another.
static void remark_ratio(const hx_table *rows, const char *subject, const char *rate,
                         const char *other_subject, const char *other_rate)
{
    double low = NAN;
    double high = NAN;
    for (size_t row = 0; row < hx_table_rows(rows); row++) {
        const double ratio =
            hx_table_number(rows, row, rate) / hx_table_number(rows, row, other_rate);
        low = fmin(low, ratio);
        high = fmax(high, ratio);
    }
    if (isnan(low)) {
        return;
    }
    printf("  %s is %.*f", subject, decimals(low), low);
    if (high > low) {
        printf(" to %.*f", decimals(high), high);
    }
    printf(" times as fast as %s.\n", other_subject);
}

void list_remark(const hx_table *rows)
{
    remark_ratio(rows, "Walking adjacent nodes", "walk_adjacent_rate", "walking scattered ones",
                 "walk_scattered_rate");
    remark_ratio(rows, "Ranking adjacent nodes", "rank_adjacent_rate", "ranking scattered ones",
                 "rank_scattered_rate");
    remark_ratio(rows, "Search in a skip list", "search_skiplist_rate", "in a plain list",
                 "search_list_rate");
    remark_ratio(rows, "Search in a sorted array", "search_array_rate", "in a skip list",
                 "search_skiplist_rate");
}
