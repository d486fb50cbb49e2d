// The sides in words and in tables.
#include "driver/base/document.h"
#include "driver/report/summary/overview.h"
#include "driver/results/folder.h"
#include "sides.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

static const char *ratio_text(hx_arena *arena, const double ratio)
{
    return isnan(ratio) ? ""
                        : hx_format(arena,
                                    ratio < 0.1     ? "%.2g"
                                    : ratio < 9.995 ? "%.2f"
                                    : ratio < 99.95 ? "%.1f"
                                                    : "%.0f",
                                    ratio);
}

static const char *side_clause(const side_by_side *all, const sided_case *study, const size_t side)
{
    hx_arena *arena = all->arena;
    const size_t against = study->against[side];
    const bool host_alone = strcmp(all->sides[side].backend, "cpu") == 0;
    double sum = 0;
    size_t shared = 0;
    for (const sided_row *line = study->rows; line < study->rows + study->row_count; line++) {
        const double ratio = sides_ratio(line->rows[side], line->rows[against]);
        if (!isnan(ratio) && (host_alone || !stored_is(line->rows[side], "backend", "cpu"))) {
            sum += log(ratio);
            shared++;
        }
    }
    const char *label = all->sides[side].label;
    if (shared == 0) {
        return hx_format(arena, "%s has no timed row in common with %s", label,
                         all->sides[against].label);
    }
    return hx_format(arena, "%s is %s times as fast as %s over %zu row%s", label,
                     ratio_text(arena, exp(sum / (double)shared)), all->sides[against].label,
                     shared, shared > 1 ? "s" : "");
}

const char *sides_finding(const side_by_side *all, const sided_case *study)
{
    hx_arena *arena = all->arena;
    strings clauses = {0};
    const char *only = "no run";
    for (size_t side = 0; side < all->side_count; side++) {
        only = study->present[side] ? hx_format(arena, "only %s", all->sides[side].label) : only;
        if (study->against[side] != side) {
            strings_add(arena, &clauses, side_clause(all, study, side));
        }
    }
    if (clauses.count == 0) {
        strings_add(arena, &clauses, hx_format(arena, "%s has rows of it", only));
    }
    for (size_t side = 0; side < all->side_count; side++) {
        size_t wrong = 0;
        for (size_t i = 0; i < study->row_count; i++) {
            const stored_row *row = study->rows[i].rows[side];
            wrong += row && table_row_went_wrong(row->table, row->index);
        }
        if (wrong) {
            strings_add(arena, &clauses,
                        hx_format(arena, "%zu of the rows of %s went wrong", wrong,
                                  all->sides[side].label));
        }
    }
    return hx_format(arena, "%s.", strings_join(arena, &clauses, "; "));
}

static const char *driver_of(const side_by_side *all, const report_side *side)
{
    const stored_run *run = &all->runs[side->run];
    for (size_t i = 0; i < run->devices.count; i++) {
        const char *selector = run->devices.items[i];
        if (strncmp(selector, side->backend, strlen(side->backend)) == 0 &&
            strcmp(stored_fact(run, hx_format(all->arena, "device.%s", selector)), side->device) ==
                0) {
            return stored_fact(run, hx_format(all->arena, "driver.%s", selector));
        }
    }
    return "";
}

// A line for each of the facts that bear on times or inputs, unless all runs that have it agree.
static grid differing_facts(const side_by_side *all)
{
    static const char *const pattern =
        "@(version|preset|cache|seed|samples|host|library.*|compiler_options.*|*_sha256.*)";
    hx_arena *arena = all->arena;
    grid cells = {.arena = arena};
    grid_line(&cells, "fact");
    strings_add_all(arena, &cells.lines[0], &all->run_names);
    strings keys = {0};
    strings values = {0};
    for (size_t r = 0; r < all->run_names.count; r++) {
        const hx_table *facts = all->runs[r].facts;
        for (size_t i = 0; i < hx_table_rows(facts); i++) {
            if (fnmatch(pattern, hx_table_text(facts, i, "key"), FNM_EXTMATCH) == 0) {
                strings_add(arena, &keys, hx_table_text(facts, i, "key"));
                strings_add(arena, &values, hx_table_text(facts, i, "value"));
            }
        }
    }
    const grouping alike = group_keys(arena, &keys);
    for (const item_group *key = alike.groups; keys.count && key < alike.groups + alike.count;
         key++) {
        bool differs = false;
        for (size_t i = 1; i < key->count; i++) {
            differs = differs ||
                      strcmp(values.items[key->members[i]], values.items[key->members[0]]) != 0;
        }
        if (differs) {
            grid_line(&cells, keys.items[key->members[0]]);
            for (size_t r = 0; r < all->run_names.count; r++) {
                grid_cell(&cells, stored_fact(&all->runs[r], keys.items[key->members[0]]));
            }
        }
    }
    return cells;
}

void sides_add_origins(const side_by_side *all, titled_tables *to)
{
    hx_arena *arena = all->arena;
    grid cells = {.arena = arena};
    const strings heading = strings_split(arena, "side,backend,device,driver,commit,date", ',');
    grid_add(&cells, &heading);
    for (const report_side *side = all->sides; side < all->sides + all->side_count; side++) {
        const stored_run *run = &all->runs[side->run];
        const bool dirty = strcmp(stored_fact(run, "dirty"), "1") == 0;
        const char *line[] = {
            side->label,
            side->backend,
            side->device,
            driver_of(all, side),
            hx_format(arena, "%.12s%s", stored_fact(run, "commit"), dirty ? " with changes" : ""),
            stored_fact(run, "date")};
        grid_add(&cells, &(strings){line, HX_COUNT(line)});
    }
    titled_add(to, (titled_table){"sides", "The sides", "", cells, false});
    titled_add(to,
               (titled_table){"differences", "What else differs", "", differing_facts(all), false});
}

// The given columns, then a rate for each side, then a ratio for each that is set against another.
static grid heading_of(const side_by_side *all, const sided_case *study, const char *columns)
{
    grid cells = {.arena = all->arena};
    const strings first = strings_split(all->arena, columns, ',');
    grid_add(&cells, &first);
    for (size_t s = 0; s < all->side_count; s++) {
        if (study->present[s]) {
            grid_cell(&cells, all->sides[s].label);
        }
    }
    for (size_t s = 0; s < all->side_count; s++) {
        if (study->against[s] != s) {
            grid_cell(&cells, hx_format(all->arena, "%s / %s", all->sides[s].label,
                                        all->sides[study->against[s]].label));
        }
    }
    return cells;
}

static const char *note_of(hx_arena *arena, const sided_case *study, const char *what,
                           const bool starred)
{
    return hx_format(arena, "%s%s%s in %s%s", study->fixed, study->fixed[0] ? "; " : "", what,
                     study->unit, starred ? "; * gives invalid results" : "");
}

static bool is_inexact(const stored_row *row)
{
    return row && stored_is(row, "status", "inexact");
}

void sides_add_summary(const side_by_side *all, const sided_case *study, titled_tables *to)
{
    hx_arena *arena = all->arena;
    grid cells = heading_of(all, study, "variant,points");
    bool starred = false;
    for (size_t v = 0; v < study->variants.count; v++) {
        const sided_mean *means = study->means[v];
        size_t points = 0;
        for (size_t s = 0; s < all->side_count; s++) {
            points = means[s].points ? means[s].points : points;
        }
        const bool inexact = sides_inexact(all, study, v);
        starred = starred || inexact;
        grid_line(&cells, hx_format(arena, "%s%s", sides_variant(study, v), inexact ? "*" : ""));
        grid_cell(&cells, hx_format(arena, "%zu", points));
        for (size_t s = 0; s < all->side_count; s++) {
            if (study->present[s]) {
                grid_cell(&cells, overview_rate(arena, means[s].rate));
            }
        }
        for (size_t s = 0; s < all->side_count; s++) {
            if (study->against[s] != s) {
                grid_cell(&cells, ratio_text(arena, means[s].ratio));
            }
        }
    }
    titled_add(to,
               (titled_table){hx_format(arena, "%s-sides", study->name),
                              hx_format(arena, "%s side by side", study->name),
                              note_of(arena, study,
                                      "geometric mean of the rate, over a variant's common points,",
                                      starred),
                              cells, false});
}

static const char *rate_cell(hx_arena *arena, const stored_row *row)
{
    if (!row || table_row_went_wrong(row->table, row->index)) {
        return row ? stored_text(row, "status") : "";
    }
    return hx_format(arena, "%s%s", is_inexact(row) ? "*" : "",
                     overview_rate(arena, stored_number(row, "rate")));
}

void sides_add_rows(const side_by_side *all, const sided_case *study, titled_tables *to)
{
    hx_arena *arena = all->arena;
    grid cells = heading_of(all, study, "variant,point");
    bool starred = false;
    for (size_t i = 0; i < study->row_count; i++) {
        const sided_row *line = &study->rows[study->variants.in_order.members[i]];
        grid_line(&cells, line->variant);
        grid_cell(&cells, line->point);
        for (size_t s = 0; s < all->side_count; s++) {
            starred = starred || is_inexact(line->rows[s]);
            if (study->present[s]) {
                grid_cell(&cells, rate_cell(arena, line->rows[s]));
            }
        }
        for (size_t s = 0; s < all->side_count; s++) {
            if (study->against[s] != s) {
                grid_cell(&cells, ratio_text(arena, sides_ratio(line->rows[s],
                                                                line->rows[study->against[s]])));
            }
        }
    }
    titled_add(to, (titled_table){
                       hx_format(arena, "%s-rows", study->name),
                       hx_format(arena, "%s at each point (%zu)", study->name, study->row_count),
                       note_of(arena, study, "rate", starred), cells, true});
}

const char *sides_variant(const sided_case *study, const size_t variant)
{
    return study->rows[study->variants.groups[variant].members[0]].variant;
}

bool sides_inexact(const side_by_side *all, const sided_case *study, const size_t variant)
{
    const item_group *lines = &study->variants.groups[variant];
    bool inexact = false;
    for (size_t i = 0; i < lines->count; i++) {
        for (size_t s = 0; s < all->side_count; s++) {
            inexact = inexact || is_inexact(study->rows[lines->members[i]].rows[s]);
        }
    }
    return inexact;
}
