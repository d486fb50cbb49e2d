// Pairs the rows of two runs by case, backend, device, variant, input and point.
#include "comparison.h"
#include "core/arena.h"
#include "driver/base/lookup.h"
#include "driver/plan/input_facts.h"
#include "inputs.h"

#include <math.h>
#include <string.h>

// One run's rows of the case that is being matched.
typedef struct side {
    run_side which;
    const stored_case *study;
    const char *seed; // the run's, if the other run has another; else NULL
    strings devices;  // "BACKEND\nNAME"
    strings partners; // for each of those, what it is called in the keys
} side;

static const char *device_of(hx_arena *arena, const stored_row *row)
{
    return hx_format(arena, "%s\n%s", stored_text(row, "backend"), stored_text(row, "device"));
}

static const char *seed_of(hx_arena *arena, const stored_run *run, const char *name)
{
    const char *own = stored_fact(run, hx_format(arena, "%s.seed", name));
    return own[0] ? own : stored_fact(run, "seed");
}

static side side_of(const comparison *runs, const run_side which, const char *name)
{
    hx_arena *arena = runs->arena;
    const stored_run *run = which == SIDE_BASE ? &runs->base : &runs->next;
    const stored_run *other = which == SIDE_BASE ? &runs->next : &runs->base;
    static const stored_case absent = {0};
    const stored_case *study = stored_find(run, name);
    const char *seed = seed_of(arena, run, name);
    side made = {.which = which,
                 .study = study ? study : &absent,
                 .seed = strcmp(seed, seed_of(arena, other, name)) != 0 ? seed : NULL};
    for (size_t i = 0; i < made.study->row_count; i++) {
        strings_intern(arena, &made.devices, device_of(arena, &made.study->rows[i]));
    }
    made.partners.items = hx_alloc(arena, made.devices.count, sizeof *made.partners.items);
    for (; made.partners.count < made.devices.count; made.partners.count++) {
        made.partners.items[made.partners.count] = made.devices.items[made.partners.count];
    }
    return made;
}

// A device that BASE lacks stands in for the first of its backend that NEW lacks.
static void pair_devices(const side *base, side *next)
{
    for (size_t n = 0; n < next->devices.count; n++) {
        const char **partner = &next->partners.items[n];
        const size_t backend_bytes = strcspn(*partner, "\n") + 1;
        for (size_t b = 0; b < base->devices.count; b++) {
            const char *candidate = base->devices.items[b];
            if (!strings_contain(&base->devices, *partner) &&
                !strings_contain(&next->partners, candidate) &&
                strncmp(candidate, *partner, backend_bytes) == 0) {
                *partner = candidate;
            }
        }
    }
}

// A release may add a parameter, so only those of both runs tell rows apart.
static strings shared_parameters(comparison *runs, const stored_case *base, const stored_case *next)
{
    strings all = {0};
    strings_add_all(runs->arena, &all, &base->parameters);
    for (size_t i = 0; i < next->parameters.count; i++) {
        strings_intern(runs->arena, &all, next->parameters.items[i]);
    }
    strings shared = {0};
    for (size_t i = 0; i < all.count && base->name && next->name; i++) {
        const char *name = all.items[i];
        const bool in_base = strings_contain(&base->parameters, name);
        if (in_base && strings_contain(&next->parameters, name)) {
            strings_add(runs->arena, &shared, name);
        } else {
            strings_add(runs->arena, &runs->differences,
                        hx_format(runs->arena, "only %s has the parameter %s of %s",
                                  in_base ? "BASE" : "NEW", name, base->name));
        }
    }
    return shared;
}

// A spreadsheet saves the name of a kernel such as 007.cl as a number.
static const char *variant_key(hx_arena *arena, const stored_row *row)
{
    const double number = stored_number(row, "variant");
    return isfinite(number) ? hx_format(arena, "%.17g", number) : stored_text(row, "variant");
}

// What tells the rows of one case apart.
typedef struct criteria {
    strings parameters;
    strings input_columns; // the one that names a file, and then those that the file decides
    const input_pairing *files;
} criteria;

// A run of 0.2.0 does not name them.
static strings input_columns_of(const comparison *runs, const char *name)
{
    const char *key = hx_format(runs->arena, "%s.input_columns", name);
    const char *columns = stored_fact(&runs->next, key);
    columns = columns[0] ? columns : stored_fact(&runs->base, key);
    const hx_case *study = runs->known ? catalog_lookup(runs->known, name) : NULL;
    if (!columns[0] && study && study->input) {
        columns = input_columns(runs->arena, study->input);
    }
    return strings_split(runs->arena, columns, ',');
}

static input_identity input_of(const criteria *by, const side *own, const stored_row *row)
{
    return inputs_identify(by->files, own->which, own->study->name,
                           stored_text(row, by->input_columns.items[0]));
}

static const char *key_of(hx_arena *arena, const criteria *by, const side *own,
                          const stored_row *row)
{
    const input_identity input = input_of(by, own, row);
    strings parts = {0};
    strings_add(arena, &parts,
                own->partners.items[strings_find(&own->devices, device_of(arena, row))]);
    strings_add(arena, &parts, variant_key(arena, row));
    for (size_t i = 0; i < by->parameters.count; i++) {
        const char *name = by->parameters.items[i];
        const bool repeats_seed =
            own->seed && strcmp(name, "seed") == 0 && stored_is(row, name, own->seed);
        if (strcmp(name, by->input_columns.items[0]) == 0) {
            strings_add(arena, &parts, input.key);
        } else if (!input.is_file || !strings_contain(&by->input_columns, name)) {
            strings_add(arena, &parts, repeats_seed ? "" : stored_text(row, name));
        }
    }
    return strings_join(arena, &parts, "\n");
}

static void add_pair(comparison *runs, const stored_row *base, const stored_row *next,
                     const likeness input)
{
    const double none = (double)NAN;
    runs->pairs = arena_grow(runs->arena, runs->pairs, runs->count, sizeof *runs->pairs);
    runs->pairs[runs->count++] =
        (pair){base, next, input, VERDICT_SAME, {0}, none, none, none, none};
}

static void match_case(comparison *runs, const input_pairing *files, const char *name)
{
    hx_arena *arena = runs->arena;
    const side base = side_of(runs, SIDE_BASE, name);
    side next = side_of(runs, SIDE_NEW, name);
    pair_devices(&base, &next);
    const criteria by = {shared_parameters(runs, base.study, next.study),
                         input_columns_of(runs, name), files};

    strings keys = {0};
    for (size_t i = 0; i < next.study->row_count; i++) {
        strings_add(arena, &keys, key_of(arena, &by, &next, &next.study->rows[i]));
    }
    lookup *unmatched = lookup_new(arena, &keys);
    bool *matched = hx_alloc(arena, keys.count, sizeof *matched);
    const likeness unedited = base.seed ? OTHER_SEED : SAME_INPUT;
    for (size_t i = 0; i < base.study->row_count; i++) {
        const stored_row *row = &base.study->rows[i];
        size_t at = 0;
        const bool found = lookup_take(unmatched, key_of(arena, &by, &base, row), &at);
        add_pair(runs, row, found ? &next.study->rows[at] : NULL,
                 input_of(&by, &base, row).edited ? EDITED_FILE : unedited);
        if (found) {
            matched[at] = true;
        }
    }
    for (size_t i = 0; i < keys.count; i++) {
        if (!matched[i]) {
            add_pair(runs, NULL, &next.study->rows[i], unedited);
        }
    }
}

void comparison_match(comparison *runs)
{
    const input_pairing *files =
        inputs_pair(runs->arena, &runs->base, &runs->next, &runs->differences);
    for (size_t i = 0; i < runs->base.case_count; i++) {
        match_case(runs, files, runs->base.cases[i].name);
    }
    for (size_t i = 0; i < runs->next.case_count; i++) {
        if (!stored_find(&runs->base, runs->next.cases[i].name)) {
            match_case(runs, files, runs->next.cases[i].name);
        }
    }
}
