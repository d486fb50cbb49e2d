// Shortens each device's choice to a clause.
#include "finding.h"

#include "driver/base/document.h"
#include "driver/report/devices.h"
#include "driver/results/folder.h"
#include "reasons.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const char *name_of(const assessment *all, const pick *chosen)
{
    return variant_of(all, chosen->pairs[0].row)->name;
}

// Against the pick's commonest baseline or, if it has none but itself, against the next best.
static const char *standing(const assessment *all, const pick *chosen)
{
    hx_arena *arena = all->arena;
    strings baselines = {0};
    for (size_t i = 0; i < chosen->count; i++) {
        const size_t row = chosen->pairs[i].row;
        const bool compared = hx_table_number(all->rows, row, "speedup") > 0;
        strings_add(arena, &baselines, compared ? hx_table_text(all->rows, row, "baseline") : "");
    }
    const key_count *commonest = count_keys(arena, &baselines);
    if (!commonest->key[0] || strcmp(commonest->key, name_of(all, chosen)) == 0) {
        return reason_fastest(all, chosen);
    }
    double sum = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        if (strcmp(baselines.items[i], commonest->key) == 0) {
            sum += log(hx_table_number(all->rows, chosen->pairs[i].row, "speedup"));
        }
    }
    const double speedup = exp(sum / (double)commonest->count);
    return hx_format(arena, "%s times as fast as %s%s",
                     hx_format(arena, speedup < 999.5 ? "%.3g" : "%.0f", speedup), commonest->key,
                     commonest->count > 1 ? hx_format(arena, " over %zu points", commonest->count)
                                          : "");
}

static const char *clause_of(const choice *made)
{
    const assessment *all = made->all;
    if (made->overall.count) {
        const double error = pick_largest(all, &made->overall, all->error_column);
        return hx_format(all->arena, "use %s, %s%s", name_of(all, &made->overall),
                         standing(all, &made->overall),
                         error > 0 ? hx_format(all->arena, " (error %s%.2g)",
                                               made->overall.count > 1 ? "up to " : "", error)
                                   : "");
    }
    if (made->unmet == made->counted || made->local.count == 0) {
        return "no variant can be recommended";
    }
    const pick *widest = made->local.items;
    return hx_format(all->arena, "no one variant serves all %zu points, and %s is the best at %zu",
                     made->counted, name_of(all, widest), widest->count);
}

const char *finding_of(hx_arena *arena, const hx_case *study, const stored_run *run,
                       const stored_case *stored, const demands *wanted)
{
    strings clauses = {0};
    const device_rows *devices = rows_by_device(arena, stored->table);
    for (const device_rows *on = devices; study && on->rows; on++) {
        const choice made = choice_make(qualify_rows(arena, study, run->facts, wanted, on->rows));
        const bool on_gpu = facts_on_gpu(arena, run->facts, on->rows, 0);
        const char *place = devices[1].rows
                                ? hx_format(arena, "on %s%s, ", on->label, on_gpu ? "" : ", a CPU")
                            : on_gpu ? ""
                                     : "on a CPU, ";
        strings_add(arena, &clauses, hx_format(arena, "%s%s", place, clause_of(&made)));
    }
    if (clauses.count == 0) {
        strings_add(arena, &clauses, study ? "nothing ran" : "the case needs its --load");
    }
    size_t wrong = 0;
    for (size_t row = 0; row < stored->row_count; row++) {
        wrong += table_row_went_wrong(stored->table, row);
    }
    if (wrong) {
        strings_add(arena, &clauses,
                    hx_format(arena, "%zu of %zu rows went wrong", wrong, stored->row_count));
    }
    char *sentence = hx_format(arena, "%s.", strings_join(arena, &clauses, "; "));
    sentence[0] = (char)toupper((unsigned char)sentence[0]);
    return sentence;
}
