// Says what to use and what it costs, in a few lines however many points and variants there are.
#include "advice.h"

#include "driver/base/case_files.h"
#include "driver/base/document.h"
#include "driver/base/install.h"
#include "driver/results/folder.h"
#include "places.h"
#include "reasons.h"
#include "repeats.h"
#include "resolutions.h"

#include <math.h>
#include <string.h>

enum {
    MOST_LOCAL_PICKS = 4,
    MOST_KERNELS_NAMED = 8,
};

static const variant_facts *picked(const assessment *all, const pick *chosen)
{
    return variant_of(all, chosen->pairs[0].row);
}

// A built-in variant is more than one kernel, and its case's page says which.
static const char *where_to_read(const assessment *all, const variant_facts *own)
{
    const char *name = all->study->name;
    if (own->users) {
        return own->file;
    }
    if (!case_folder(name)) {
        return install_doc_path(all->arena, hx_format(all->arena, "docs/cases/%s.md", name));
    }
    for (const hx_variant *variant = all->study->variants; variant->name; variant++) {
        if (variant->source && strcmp(variant->name, own->name) == 0) {
            return case_kernel_shown(all->arena, name, variant->source);
        }
    }
    return NULL;
}

static const char *title_of(const assessment *all, const variant_facts *own)
{
    const char *path = where_to_read(all, own);
    return path ? hx_format(all->arena, "%s (%s)", own->name, path) : own->name;
}

static const char *up_to(const pick *chosen, const double value)
{
    return chosen->count > 1 && value > 0 ? "up to " : "";
}

static void add_error(builder *text, const assessment *all, const pick *chosen)
{
    const double error = pick_largest(all, chosen, all->error_column);
    const double own = pick_largest(all, chosen, OWN_ERROR);
    if (!isnan(error)) {
        document_add(text, "; error %s%.2g", up_to(chosen, error), error);
    }
    if (2 * own < error) {
        document_add(text, " (its own %.2g)", own);
    } else if (isnan(error) && !isnan(own)) {
        document_add(text, "; total error unknown, its own %s%.2g", up_to(chosen, own), own);
    }
}

static void add_memory(builder *text, const assessment *all, const pick *chosen)
{
    double bytes = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        bytes = fmax(bytes, rules_value(all->rules, "memory", chosen->pairs[i].row));
    }
    if (bytes > 0) {
        document_add(text, "; memory %s%s", up_to(chosen, bytes), reason_bytes(all->arena, bytes));
    }
}

static void add_conversion(builder *text, const assessment *all, const pick *chosen)
{
    double uses = 0;
    bool always = true;
    for (const row_pair *pair = chosen->pairs; pair < chosen->pairs + chosen->count; pair++) {
        if (!pick_beats(all, *pair)) {
            always = false;
            continue;
        }
        const double lead = pick_rate(all, pair->row) / pick_rate(all, pair->rival);
        const double saved = hx_table_number(all->rows, pair->row, "time_s") * (lead - 1);
        uses = fmax(uses, ceil(rules_value(all->rules, "conversion", pair->row) / saved));
    }
    if (uses > 0) {
        document_add(text, "; its conversion pays after %s%.0f use%s%s", up_to(chosen, uses - 1),
                     uses, uses > 1 ? "s" : "", always ? "" : " where it leads");
    }
}

static const char *costs_of(const assessment *all, const pick *chosen)
{
    builder text = {.arena = all->arena};
    builder_add(&text, "");
    add_error(&text, all, chosen);
    add_memory(&text, all, chosen);
    add_conversion(&text, all, chosen);
    const variant_facts *own = picked(all, chosen);
    const char *call = own->users ? NULL : rules_call(all->rules, own->name);
    if (call) {
        document_add(&text, "; in your program, call %s", call);
    }
    return text.text;
}

static const char *place_of(const assessment *all, const pick *chosen)
{
    return place_of_points(all, pick_points(all, chosen));
}

// For one of `made->local`, in a run with an overall choice.
static const char *faster_somewhere(const choice *made, const pick *chosen)
{
    const assessment *all = made->all;
    const char *shortfall = reason_shortfall(made, all->variants.group_of[chosen->pairs[0].row]);
    return hx_format(all->arena, "%s is %.3g times as fast at %s%s%s.", picked(all, chosen)->name,
                     pick_margin(all, chosen).lead, place_of(all, chosen),
                     shortfall ? ", but it " : "", shortfall ? shortfall : "");
}

// And for a run without one.
static const char *use_somewhere(const choice *made, const pick *chosen)
{
    const assessment *all = made->all;
    const variant_facts *own = picked(all, chosen);
    const bool with_path =
        chosen == made->local.items || own->users || case_folder(all->study->name);
    return hx_format(all->arena, "At %s, use %s: %s%s.", place_of(all, chosen),
                     with_path ? title_of(all, own) : own->name, reason_fastest(all, chosen),
                     costs_of(all, chosen));
}

static void add_local_picks(strings *sentences, const choice *made)
{
    hx_arena *arena = made->all->arena;
    const pick_list *local = &made->local;
    for (size_t i = 0; i < local->count && i < MOST_LOCAL_PICKS; i++) {
        strings_add(
            arena, sentences,
            (made->overall.count ? faster_somewhere : use_somewhere)(made, &local->items[i]));
    }
    if (local->count > MOST_LOCAL_PICKS) {
        strings_add(arena, sentences,
                    hx_format(arena, "Other points have %zu more winners; advice.csv names each.",
                              local->count - MOST_LOCAL_PICKS));
    }
}

static const char *more_accurate(const assessment *all, const pick *chosen, const pick *other,
                                 const char *column)
{
    hx_arena *arena = all->arena;
    const pick same = pick_reversed(arena, other);
    const char *where =
        other->count < chosen->count
            ? hx_format(arena, " at the %zu of its points where both ran", other->count)
            : "";
    return hx_format(arena,
                     "More accurate than %s%s: %s, with %s %.2g against %.2g, in %.3g times "
                     "the time.",
                     picked(all, chosen)->name, where, picked(all, other)->name, column,
                     pick_largest(all, other, column), pick_largest(all, &same, column),
                     pick_margin(all, &same).lead);
}

// An error that all variants share, such as a grid's, can hide a great difference in their own.
static void add_more_accurate(strings *sentences, const assessment *all, const pick *chosen)
{
    const char *const columns[] = {TOTAL_ERROR, OWN_ERROR};
    bool same_question = false; // a variant that could take the chosen one's place is named
    for (size_t i = 0; i < HX_COUNT(columns) && !same_question; i++) {
        const pick other = choice_more_accurate(all, chosen, columns[i]);
        if (other.count) {
            strings_add(all->arena, sentences, more_accurate(all, chosen, &other, columns[i]));
            same_question = pick_same_scheme(all, other.pairs[0]);
        }
    }
}

// With no budget only a variant's own error is limited, and its result may be far off all the same.
static void add_large_error(strings *sentences, const assessment *all, const pick *chosen)
{
    double largest = all->default_bound ? all->default_bound->limit : HUGE_VAL;
    size_t worst = NO_ROW;
    for (size_t i = 0; i < chosen->count; i++) {
        const double error = hx_table_number(all->rows, chosen->pairs[i].row, TOTAL_ERROR);
        worst = error > largest ? chosen->pairs[i].row : worst;
        largest = fmax(largest, error);
    }
    if (worst != NO_ROW) {
        strings_add(all->arena, sentences,
                    hx_format(all->arena, "Mind the %s of %.2g%s%s%s.", TOTAL_ERROR, largest,
                              all->points.count > 1 ? " at " : "", place_of_row(all, worst),
                              rules_hints(all->rules, worst, TOTAL_ERROR)));
    }
}

static void add_picks(strings *sentences, const choice *made)
{
    const assessment *all = made->all;
    hx_arena *arena = all->arena;
    const pick *main_pick = made->overall.count ? &made->overall : made->local.items;
    if (made->overall.count) {
        strings_add(arena, sentences,
                    hx_format(arena, "Use %s: %s%s.", title_of(all, picked(all, main_pick)),
                              reason_overall(made), costs_of(all, main_pick)));
    } else if (made->unmet) {
        strings_add(arena, sentences, "No one variant serves all points.");
    } else {
        strings_add(arena, sentences,
                    hx_format(arena, "No one variant serves all points: %s %s.",
                              all->facts[made->widest].name, reason_shortfall(made, made->widest)));
    }
    add_local_picks(sentences, made);
    add_more_accurate(sentences, all, main_pick);
    add_large_error(sentences, all, main_pick);
}

static const char *unmet_for(const choice *made, const obstacle kind, const size_t worst)
{
    const assessment *all = made->all;
    hx_arena *arena = all->arena;
    bool *among = hx_alloc(arena, all->points.count, sizeof *among);
    size_t count = 0;
    for (size_t i = 0; i < all->points.count; i++) {
        among[i] = made->at[i].counts && all->verdicts[made->at[i].closest].obstacle == kind;
        count += among[i];
    }
    const char *verdict = kind <= OBSTACLE_UNPROVEN ? "that can be recommended ran" : "qualifies";
    const char *reason = reason_unmet(made, worst);
    if (all->points.count == 1) {
        return hx_format(arena, "No variant %s: %s.", verdict, reason);
    }
    if (count == 1) {
        return hx_format(arena, "No variant %s at %s: %s.", verdict, place_of_points(all, among),
                         reason);
    }
    return hx_format(arena, "No variant %s at %zu of %zu points, %s %s: %s.", verdict, count,
                     made->counted, kind == OBSTACLE_OVER_BOUND ? "the worst being" : "such as",
                     place_of_row(all, made->at[worst].closest), reason);
}

static void add_unmet(strings *sentences, const choice *made)
{
    for (int kind = OBSTACLE_NONE - 1; kind >= 0; kind--) {
        const size_t worst = reason_worst_point(made, (obstacle)kind);
        if (worst < made->all->points.count) {
            strings_add(made->all->arena, sentences, unmet_for(made, (obstacle)kind, worst));
        }
    }
}

static void add_doubted_kernels(strings *sentences, const assessment *all)
{
    hx_arena *arena = all->arena;
    size_t count = 0;
    for (const variant_facts *own = all->facts; own < all->facts + all->variants.count; own++) {
        if (!own->users || !(own->faults || own->unproven) || ++count > MOST_KERNELS_NAMED) {
            continue;
        }
        strings_add(arena, sentences,
                    own->faults
                        ? hx_format(arena, "Do not use %s: it went wrong at %zu of the points.",
                                    title_of(all, own), own->faults)
                        : hx_format(arena, "%s is not recommended: %s.", title_of(all, own),
                                    own->unproven));
    }
    if (count > MOST_KERNELS_NAMED) {
        strings_add(arena, sentences,
                    hx_format(arena, "%zu more of your kernels went wrong or are unproven.",
                              count - MOST_KERNELS_NAMED));
    }
}

static const char *use_repeatedly(const choice *once, const choice *apart, const pick *chosen)
{
    const assessment *all = apart->all;
    hx_arena *arena = all->arena;
    const char *occasion = rules_occasion(all->rules);
    const char *name = picked(all, chosen)->name;
    const char *worth = repeats_payoff(once, chosen);
    if (!repeats_pay(once, chosen)) {
        return hx_format(arena, "For %s, do not use %s: %s.", occasion, name, worth);
    }
    const bool overall = chosen == &apart->overall;
    return hx_format(arena, "For %s%s%s, use %s: %s%s%s%s.", occasion, overall ? "" : " at ",
                     overall ? "" : place_of(all, chosen), name,
                     overall ? reason_overall(apart) : reason_fastest(all, chosen),
                     worth ? "; " : "", worth ? worth : "", costs_of(all, chosen));
}

static void add_repeats(strings *sentences, const choice *once, const choice *apart)
{
    hx_arena *arena = once->all->arena;
    if (apart->overall.count) {
        strings_add(arena, sentences, use_repeatedly(once, apart, &apart->overall));
    }
    for (size_t i = 0; i < apart->local.count && i < MOST_LOCAL_PICKS; i++) {
        const pick *chosen = &apart->local.items[i];
        strings_add(arena, sentences,
                    apart->overall.count ? faster_somewhere(apart, chosen)
                                         : use_repeatedly(once, apart, chosen));
    }
}

static bool all_are_apart(const assessment *all)
{
    size_t apart = 0;
    for (size_t i = 0; i < all->variants.count; i++) {
        apart += all->facts[i].apart;
    }
    return apart > 0 && apart == all->variants.count;
}

strings advice_for(hx_arena *arena, const hx_case *study, const hx_table *facts,
                   const demands *wanted, const hx_table *device_rows)
{
    const choice made = choice_make(qualify_rows(arena, study, facts, wanted, device_rows));
    strings sentences = {0};
    if (made.unmet < made.counted) {
        add_picks(&sentences, &made);
    }
    const choice apart = choice_make(qualify_apart(made.all, facts));
    add_unmet(&sentences, all_are_apart(made.all) ? &apart : &made);
    add_repeats(&sentences, &made, &apart);
    resolutions_compare(&sentences, made.all);
    add_doubted_kernels(&sentences, made.all);
    if (!facts_on_gpu(arena, facts, device_rows, 0)) {
        strings_add(arena, &sentences, "This is a CPU device: it tells nothing about a GPU.");
    }
    return sentences;
}
