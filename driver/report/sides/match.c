// Finds the sides, and lines their rows up by variant and point.
#include "core/arena.h"
#include "driver/base/map.h"
#include "driver/plan/point.h"
#include "driver/report/devices.h"
#include "sides.h"

#include <math.h>
#include <string.h>

// The last `parts` parts of a path.
static const char *tail_of(hx_arena *arena, const char *path, const size_t parts)
{
    strings all = strings_split(arena, path, '/');
    while (all.count > 1 && !all.items[all.count - 1][0]) {
        all.count--;
    }
    const size_t skipped = all.count > parts ? all.count - parts : 0;
    return strings_join(arena, &(strings){all.items + skipped, all.count - skipped}, "/");
}

static strings name_runs(hx_arena *arena, const strings *folders)
{
    size_t longest = 0;
    for (size_t i = 0; i < folders->count; i++) {
        const size_t parts = strings_split(arena, folders->items[i], '/').count;
        longest = parts > longest ? parts : longest;
    }
    for (size_t parts = 1;; parts++) {
        strings names = {0};
        for (size_t i = 0; i < folders->count; i++) {
            if (strings_intern(arena, &names, tail_of(arena, folders->items[i], parts)) == i) {
                continue;
            }
            if (parts >= longest) {
                hx_reject("%s is given twice", folders->items[i]);
            }
            break;
        }
        if (names.count == folders->count) {
            return names;
        }
    }
}

static bool stands_on(const stored_row *row, const report_side *side)
{
    return stored_is(row, "backend", "cpu") ||
           (stored_is(row, "backend", side->backend) && stored_is(row, "device", side->device));
}

static void add_sides(side_by_side *all, const size_t run)
{
    hx_arena *arena = all->arena;
    const size_t first = all->side_count;
    strings met = {0};
    for (size_t c = 0; c < all->runs[run].case_count; c++) {
        for (const device_rows *on = rows_by_device(arena, all->runs[run].cases[c].table); on->rows;
             on++) {
            if (strings_intern(arena, &met, device_title(arena, on->rows, 0)) ==
                all->side_count - first) {
                all->sides = arena_grow(arena, all->sides, all->side_count, sizeof *all->sides);
                all->sides[all->side_count++] =
                    (report_side){run, hx_table_text(on->rows, 0, "backend"),
                                  hx_table_text(on->rows, 0, "device"), on->label};
            }
        }
    }
    const char *name = all->run_names.items[run];
    for (size_t s = first; all->run_names.count > 1 && s < all->side_count; s++) {
        all->sides[s].label =
            met.count > 1 ? hx_format(arena, "%s %s", name, all->sides[s].label) : name;
    }
}

// The parameters of all the runs. A release may have added one.
typedef struct joint_parameters {
    strings names;
    strings defaults; // for a run that lacks one: the quick preset's, or the first that is met
    bool *varies;
} joint_parameters;

static const char *default_of(hx_arena *arena, const hx_case *study, const stored_case *stored,
                              const char *name)
{
    for (const hx_parameter *each = study ? study->parameters : NULL; each && each->name; each++) {
        if (strcmp(each->name, name) == 0 && each->quick) {
            const char *value = strings_split(arena, each->quick, ',').items[0];
            return value[0] ? parameter_normalise(arena, each, value) : "";
        }
    }
    return hx_table_text(stored->table, 0, name);
}

static const char *value_of(const joint_parameters *joint, const stored_row *row,
                            const size_t index)
{
    const char *name = joint->names.items[index];
    return strings_contain(table_columns(row->table), name) ? stored_text(row, name)
                                                            : joint->defaults.items[index];
}

static joint_parameters join_parameters(const side_by_side *all, const hx_case *study,
                                        const char *name)
{
    hx_arena *arena = all->arena;
    joint_parameters joint = {0};
    for (size_t r = 0; r < all->run_names.count; r++) {
        const stored_case *stored = stored_find(&all->runs[r], name);
        for (size_t i = 0; stored && i < stored->parameters.count; i++) {
            const char *parameter = stored->parameters.items[i];
            if (strings_intern(arena, &joint.names, parameter) == joint.defaults.count) {
                strings_add(arena, &joint.defaults, default_of(arena, study, stored, parameter));
            }
        }
    }
    joint.varies = hx_alloc(arena, joint.names.count, sizeof *joint.varies);
    const stored_row *first = NULL;
    for (size_t r = 0; r < all->run_names.count; r++) {
        const stored_case *stored = stored_find(&all->runs[r], name);
        for (size_t k = 0; stored && k < stored->row_count; k++) {
            first = first ? first : &stored->rows[k];
            for (size_t i = 0; i < joint.names.count; i++) {
                joint.varies[i] |=
                    strcmp(value_of(&joint, first, i), value_of(&joint, &stored->rows[k], i)) != 0;
            }
        }
    }
    return joint;
}

static const char *label_of(hx_arena *arena, const joint_parameters *joint, const stored_row *row,
                            const bool varying)
{
    strings pairs = {0};
    for (size_t i = 0; i < joint->names.count; i++) {
        const char *value = value_of(joint, row, i);
        if (joint->varies[i] == varying && value[0]) {
            strings_add(arena, &pairs, hx_format(arena, "%s=%s", joint->names.items[i], value));
        }
    }
    return strings_join(arena, &pairs, " ");
}

static bool is_timed(const stored_row *row)
{
    return row && stored_number(row, "rate") > 0;
}

// A row that was skipped makes no line.
static void add_side(const side_by_side *all, sided_case *to, const joint_parameters *joint,
                     map *numbers, const size_t side)
{
    hx_arena *arena = all->arena;
    const stored_case *stored = stored_find(&all->runs[all->sides[side].run], to->name);
    for (size_t i = 0; stored && i < stored->row_count; i++) {
        const stored_row *row = &stored->rows[i];
        if (!stands_on(row, &all->sides[side]) || stored_is(row, "status", "skipped")) {
            continue;
        }
        const char *variant = stored_text(row, "variant");
        const char *point = label_of(arena, joint, row, true);
        size_t *number = map_at(numbers, hx_format(arena, "%s\n%s", variant, point));
        if (*number == 0) {
            to->fixed = to->row_count ? to->fixed : label_of(arena, joint, row, false);

            to->rows[to->row_count] = (sided_row){
                variant, point, hx_alloc(arena, all->side_count, sizeof(const stored_row *))};
            *number = ++to->row_count;
        }
        to->rows[*number - 1].rows[side] = row;
        to->present[side] = true;
        if (is_timed(row) && !to->unit[0]) {
            to->unit = stored_text(row, "rate_unit");
        }
    }
}

// Its rate when each run is launched alone.
static double single_rate(const stored_row *row)
{
    const double seconds = stored_number(row, "single_s");
    return stored_number(row, "rate") * (seconds > 0 ? stored_number(row, "time_s") / seconds : 1);
}

double sides_ratio(const stored_row *row, const stored_row *reference)
{
    if (!is_timed(row) || !is_timed(reference)) {
        return (double)NAN;
    }
    return stored_batches_compare(row, reference)
               ? stored_number(row, "rate") / stored_number(reference, "rate")
               : single_rate(row) / single_rate(reference);
}

static sided_mean *take_means(const side_by_side *all, const sided_case *study,
                              const item_group *variant)
{
    bool *ever = hx_alloc(all->arena, all->side_count, sizeof *ever);
    sided_mean *means = hx_alloc(all->arena, all->side_count, sizeof *means);
    for (size_t s = 0; s < all->side_count; s++) {
        means[s].least = means[s].greatest = (double)NAN;
        for (size_t i = 0; i < variant->count; i++) {
            ever[s] = ever[s] || is_timed(study->rows[variant->members[i]].rows[s]);
        }
    }
    for (size_t i = 0; i < variant->count; i++) {
        const stored_row **rows = study->rows[variant->members[i]].rows;
        bool common = true;
        for (size_t s = 0; s < all->side_count; s++) {
            common = common && ever[s] == is_timed(rows[s]);
        }
        for (size_t s = 0; common && s < all->side_count; s++) {
            if (ever[s]) {
                const size_t against = study->against[s];
                const double ratio =
                    against == s ? (double)NAN : sides_ratio(rows[s], rows[against]);
                means[s].points++;
                means[s].seconds += log(stored_number(rows[s], "time_s"));
                means[s].rate += log(stored_number(rows[s], "rate"));
                means[s].ratio += log(ratio);
                means[s].least = fmin(means[s].least, ratio);
                means[s].greatest = fmax(means[s].greatest, ratio);
            }
        }
    }
    for (sided_mean *mean = means; mean < means + all->side_count; mean++) {
        mean->seconds = mean->points ? exp(mean->seconds / (double)mean->points) : (double)NAN;
        mean->rate = mean->points ? exp(mean->rate / (double)mean->points) : (double)NAN;
        mean->ratio = mean->points ? exp(mean->ratio / (double)mean->points) : (double)NAN;
    }
    return means;
}

static int likeness(const report_side *one, const report_side *other)
{
    return strcmp(one->backend, other->backend) != 0 ? 0
           : strcmp(one->device, other->device) != 0 ? 1
                                                     : 2;
}

// A later run's side is set against the likest of the first run that has the case. That run's own
// are set against its first, unless they serve a later side.
static size_t *choose_references(const side_by_side *all, const bool *present)
{
    size_t *against = hx_alloc(all->arena, all->side_count, sizeof *against);
    bool *serves = hx_alloc(all->arena, all->side_count, sizeof *serves);
    size_t first = 0;
    while (first < all->side_count && !present[first]) {
        first++;
    }
    for (size_t s = all->side_count; s-- > 0;) {
        const report_side *side = &all->sides[s];
        against[s] = present[s] && !serves[s] ? first : s;
        if (!present[s] || side->run == all->sides[first].run) {
            continue;
        }
        for (size_t k = first; all->sides[k].run == all->sides[first].run; k++) {
            if (present[k] &&
                likeness(side, &all->sides[k]) > likeness(side, &all->sides[against[s]])) {
                against[s] = k;
            }
        }
        serves[against[s]] = true;
    }
    return against;
}

static sided_case match_case(const side_by_side *all, const catalog *known, const char *name)
{
    hx_arena *arena = all->arena;
    sided_case made = {name, "", "",
                       .present = hx_alloc(arena, all->side_count, sizeof *made.present)};
    const joint_parameters joint = join_parameters(all, catalog_lookup(known, name), name);
    size_t most = 0;
    for (size_t r = 0; r < all->run_names.count; r++) {
        const stored_case *stored = stored_find(&all->runs[r], name);
        most += stored ? stored->row_count : 0;
    }
    made.rows = hx_alloc(arena, most, sizeof *made.rows);
    map *numbers = map_new(arena);
    for (size_t side = 0; side < all->side_count; side++) {
        add_side(all, &made, &joint, numbers, side);
    }
    made.against = choose_references(all, made.present);
    strings variants = {0};
    for (size_t i = 0; i < made.row_count; i++) {
        strings_add(arena, &variants, made.rows[i].variant);
    }
    made.variants = group_keys(arena, &variants);
    made.means = hx_alloc(arena, made.variants.count, sizeof(sided_mean *));
    for (size_t v = 0; v < made.variants.count; v++) {
        made.means[v] = take_means(all, &made, &made.variants.groups[v]);
    }
    return made;
}

static side_by_side match(hx_arena *arena, const catalog *known, const stored_run *runs,
                          const strings *folders)
{
    side_by_side all = {arena, runs, .run_names = name_runs(arena, folders)};
    strings cases = {0};
    for (size_t r = 0; r < folders->count; r++) {
        add_sides(&all, r);
        for (size_t c = 0; c < runs[r].case_count; c++) {
            strings_intern(arena, &cases, runs[r].cases[c].name);
        }
    }
    all.cases = hx_alloc(arena, cases.count, sizeof *all.cases);
    for (; all.case_count < cases.count; all.case_count++) {
        all.cases[all.case_count] = match_case(&all, known, cases.items[all.case_count]);
    }
    return all;
}

side_by_side sides_read(hx_arena *arena, const catalog *known, const strings *folders)
{
    stored_run *runs = hx_alloc(arena, folders->count, sizeof *runs);
    for (size_t i = 0; i < folders->count; i++) {
        runs[i] = stored_read_tables(arena, folders->items[i]);
    }
    return match(arena, known, runs, folders);
}

side_by_side sides_of_run(hx_arena *arena, const catalog *known, const stored_run *run)
{
    const char *folder = run->folder;
    return match(arena, known, run, &(strings){&folder, 1});
}
