// Findings below the summary table: what the race cost, and which sums repeat.
#include "measure.h"

static void remark_on_race(const hx_table *rows)
{
    const hx_table *racy =
        hx_table_where(hx_table_where(rows, "variant", "racy"), "status", "inexact");
    if (hx_table_rows(racy) == 0) {
        return;
    }
    size_t worst = 0;
    for (size_t row = 1; row < hx_table_rows(racy); row++) {
        if (hx_table_number(racy, row, "lost_share") > hx_table_number(racy, worst, "lost_share")) {
            worst = row;
        }
    }
    const double share = hx_table_number(racy, worst, "lost_share");
    if (share > 0) {
        printf("  Without atomics, up to %.6g%% of the updates were lost (keys=%s bins=%s).\n",
               100 * share, hx_table_text(racy, worst, "keys"), hx_table_text(racy, worst, "bins"));
    } else {
        puts("  Without atomics, no update happened to be lost here. The kernel still has a race.");
    }
}

static void remark_on_repeats(const hx_table *rows)
{
    const hx_table *correct = hx_table_where(rows, "status", "ok");
    const size_t steady = hx_table_rows(hx_table_where(correct, "distinct_results", "1"));
    if (steady < hx_table_rows(correct)) {
        printf("  In %zu of %zu correct rows the sums changed from run to run. Only sort and fixed "
               "promise the same bits.\n",
               hx_table_rows(correct) - steady, hx_table_rows(correct));
    }
}

static void remark_on_overflow(const hx_table *rows)
{
    for (size_t row = 0; row < hx_table_rows(rows); row++) {
        if (hx_table_number(rows, row, "overflows") > 0) {
            printf("  Some sums overflow %s, so those bins are no use.\n",
                   hx_table_text(rows, row, "type"));
            return;
        }
    }
}

void scatter_remark(const hx_table *rows)
{
    remark_on_race(rows);
    remark_on_repeats(rows);
    remark_on_overflow(rows);
}
