// Times one traversal, ranking or search, and reports its rate.
#include "studies.h"

void list_study_time(hx_trial *trial, const char *metric, const hx_work *work)
{
    const hx_quartiles seconds = hx_trial_time_quartiles(trial, work);
    const double rate = work->items / seconds.median;
    hx_trial_metric(trial, metric, rate);
    HX_SERIES(trial, "rates", {.text = metric}, {.number = rate},
              {.number = work->items / seconds.q3}, {.number = work->items / seconds.q1});
}
