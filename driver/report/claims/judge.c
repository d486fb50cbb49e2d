// Judges a claim from a fresh run or from the recorded one.
#include "claim.h"

#include "driver/results/folder.h"
#include "driver/results/kernels.h"

#include <math.h>
#include <string.h>

typedef struct hearing {
    hx_arena *arena;
    const claim *stated;
    query_value (*ask)(hx_arena *arena, const char *folder, const query *asked);
    const char *folder;
    query_value value;
} hearing;

static void run_query(void *argument)
{
    hearing *job = argument;
    job->value = job->ask(job->arena, job->folder, &job->stated->asked);
}

// Returns whether the folder has anything to say.
static bool hear(hearing *job, const char *folder)
{
    job->folder = folder;
    ini_blame(job->stated->section, run_query, job);
    return job->value.broken || !isnan(job->value.number);
}

// A run that mixes in a CPU device would mix its rows into the query.
static bool ran_on_gpus(hx_arena *arena, const char *folder)
{
    const hx_table *facts = folder_facts(arena, folder);
    return hx_table_rows(hx_table_where(facts, "value", "gpu")) > 0 &&
           hx_table_rows(hx_table_where(facts, "value", "cpu")) == 0;
}

static const char *staleness(hx_arena *arena, const char *recorded, const char *study)
{
    const char *then =
        facts_value(folder_facts(arena, recorded), hx_format(arena, "%s.kernels", study));
    return strcmp(then, kernels_fingerprint(arena, study)) == 0
               ? ""
               : hx_format(arena, "the kernels of %s have changed since the recording", study);
}

static bool within(const range *bounds, const double value)
{
    return value >= bounds->low && value <= bounds->high;
}

static judgement judge(hearing job, const char *measured, const char *recorded)
{
    hx_arena *arena = job.arena;
    const claim *stated = job.stated;
    judgement result = {"not-testable", "", "", (double)NAN, ""};
    if (hear(&job, measured) && (!stated->needs_gpu || ran_on_gpus(arena, measured))) {
        result.source = stated->model ? "model" : "measured";
    } else if (recorded && hear(&job, recorded)) {
        result.source = "recorded";
        result.warning = staleness(arena, recorded, stated->asked.study);
    } else {
        return result;
    }
    if (job.value.broken) {
        result.verdict = "fails";
        result.warning = "a row that it rests on failed, crashed or timed out";
        return result;
    }
    result.measured = job.value.number;
    result.verdict = within(&stated->expected, result.measured) ? "holds" : "fails";
    result.agrees = within(&stated->published, result.measured) ? "yes" : "no";
    return result;
}

judgement claim_judge(hx_arena *arena, const claim *stated, const char *measured,
                      const char *recorded)
{
    judgement result = judge((hearing){arena, stated, .ask = query_run}, measured, recorded);
    if (!result.source[0]) {
        result = judge((hearing){arena, stated, .ask = query_run_anywhere}, measured, recorded);
        if (result.source[0]) {
            result.warning = hx_format(arena, "[%s] counts 0 because no run has its points",
                                       stated->section->name);
        }
    }
    return result;
}
