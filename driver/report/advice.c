// Picks the fastest acceptable variant at each point, and says in a sentence what to use.
#include "advice.h"

#include "driver/base/case_files.h"
#include "driver/base/map.h"
#include "driver/query/ini.h"
#include "driver/query/query.h"
#include "driver/results/folder.h"
#include "driver/results/records.h"
#include "driver/user/user.h"
#include "groups.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#define ADVICE_KEYS "candidates,max_error,memory,reproducible,conversion"
#define NO_ROW SIZE_MAX
#define MOST_RUNNERS_UP 8U

// Rates closer than this are a tie even when their quartiles do not overlap, as runs differ by
// more.
static const double smallest_difference = 1.03;

// What is known of a variant over the points where it is the fastest, or tied with that.
typedef struct standing {
    size_t points;
    size_t rivalled;   // those of them where there was another candidate
    double logarithms; // of its lead over the best other one
    double error;      // the largest
    double memory;
    double uses; // after which its conversion has paid, at the worst point
    strings rivals;
    strings tied;
    size_t others;    // the remaining points at which it is acceptable
    double shortfall; // the logarithms of the fastest one's lead there
    const char *file; // of a user's kernel, or NULL
    size_t faults;    // rows that failed, crashed or timed out, other than for a bad input
} standing;

typedef struct adviser {
    hx_arena *arena;
    const hx_case *study;
    const hx_table *rows;
    const ini_section *rules;
    map *bad_inputs; // the details of failures that were the input's fault
    double budget;   // NaN for none
    bool reproducible;
    size_t points;      // that have a candidate, whatever its error
    size_t unmet;       // those where none is acceptable
    double least_error; // the budget that would leave no point unmet
    strings names;      // of the variants
    standing *standings;
} adviser;

static double rule_value(const adviser *self, const char *key, const size_t row)
{
    const char *expression = ini_value(self->rules, key, NULL);
    return expression ? query_evaluate(self->arena, self->rows, row, expression).number
                      : (double)NAN;
}

static double error_of(const adviser *self, const size_t row)
{
    return hx_table_number(self->rows, row, "max_error");
}

static bool rule_holds(const adviser *self, const char *key, const size_t row)
{
    return query_matches(self->arena, self->rows, row, ini_value(self->rules, key, ""));
}

static standing *standing_of(const adviser *self, const size_t row)
{
    return &self->standings[strings_find(&self->names, hx_table_text(self->rows, row, "variant"))];
}

// A race or an overrun shows at some points only, and nothing else vouches for a user's kernel.
static bool is_distrusted(const standing *own)
{
    return own->file && own->faults;
}

static bool is_candidate(const adviser *self, const size_t row)
{
    return hx_table_is(self->rows, row, "status", "ok") && !is_distrusted(standing_of(self, row)) &&
           rule_holds(self, "candidates", row);
}

static bool is_acceptable(const adviser *self, const size_t row)
{
    return is_candidate(self, row) && !(error_of(self, row) > self->budget) &&
           (!self->reproducible || rule_holds(self, "reproducible", row));
}

// Work of no items, such as an empty product, is compared by its time.
static double rate_at(const adviser *self, const size_t row, const char *time)
{
    const double items =
        hx_table_number(self->rows, row, "rate") * hx_table_number(self->rows, row, "time_s");
    return (items > 0 ? items : 1) / hx_table_number(self->rows, row, time);
}

static bool beats(const adviser *self, const size_t row, const size_t other)
{
    return rate_at(self, row, "time_q3_s") > rate_at(self, other, "time_q1_s") &&
           rate_at(self, row, "time_s") > smallest_difference * rate_at(self, other, "time_s");
}

// The point's fastest acceptable row other than `except`, or NO_ROW.
static size_t fastest(const adviser *self, const item_group *point, const size_t except)
{
    size_t best = NO_ROW;
    for (size_t i = 0; i < point->count; i++) {
        const size_t row = point->members[i];
        if (row != except && is_acceptable(self, row) &&
            (best == NO_ROW || rate_at(self, row, "time_s") > rate_at(self, best, "time_s"))) {
            best = row;
        }
    }
    return best;
}

static void credit(adviser *self, const size_t row, const size_t rival)
{
    standing *own = standing_of(self, row);
    own->error = fmax(own->points ? own->error : (double)NAN, error_of(self, row));
    own->memory = fmax(own->points ? own->memory : (double)NAN, rule_value(self, "memory", row));
    own->points++;
    if (rival == NO_ROW) {
        return;
    }
    const double lead = rate_at(self, row, "time_s") / rate_at(self, rival, "time_s");
    const char *name = hx_table_text(self->rows, rival, "variant");
    own->rivalled++;
    own->logarithms += log(lead);
    strings_intern(self->arena, &own->rivals, name);
    if (beats(self, row, rival)) {
        const double saved = hx_table_number(self->rows, row, "time_s") * (lead - 1);
        own->uses = fmax(own->uses, ceil(rule_value(self, "conversion", row) / saved));
    } else {
        strings_intern(self->arena, &own->tied, name);
    }
}

static void judge_point(adviser *self, const item_group *point)
{
    const size_t best = fastest(self, point, NO_ROW);
    const size_t second = fastest(self, point, best);
    bool any = false;
    double least = (double)NAN;
    for (size_t i = 0; i < point->count; i++) {
        const size_t row = point->members[i];
        if (is_candidate(self, row)) {
            any = true;
            least = fmin(least, error_of(self, row));
        }
        if (best == NO_ROW || !is_acceptable(self, row)) {
            continue;
        }
        if (beats(self, best, row)) {
            standing *own = standing_of(self, row);
            own->others++;
            own->shortfall += log(rate_at(self, best, "time_s") / rate_at(self, row, "time_s"));
        } else {
            credit(self, row, row == best ? second : best);
        }
    }
    self->points += any;
    if (any && best == NO_ROW) {
        self->unmet++;
        self->least_error = fmax(self->least_error, least);
    }
}

// NULL for a user's kernel, which a later command does not know at all.
static const hx_variant *own_variant(const hx_case *study, const char *name)
{
    for (const hx_variant *variant = study->variants; variant->name; variant++) {
        if (strcmp(variant->name, name) == 0) {
            return user_owns(variant) ? NULL : variant;
        }
    }
    return NULL;
}

static void find_faults(const adviser *self, const item_group *point)
{
    bool prepared = false;
    for (size_t i = 0; i < point->count; i++) {
        prepared = prepared || hx_table_number(self->rows, point->members[i], "time_s") > 0;
    }
    for (size_t i = 0; i < point->count; i++) {
        const size_t row = point->members[i];
        standing *own = standing_of(self, row);
        const char *file = hx_table_text(self->rows, row, USER_FILE_COLUMN);
        if (file[0] && !own_variant(self->study, hx_table_text(self->rows, row, "variant"))) {
            own->file = file;
        }
        own->faults +=
            table_row_went_wrong(self->rows, row) &&
            (prepared || !*map_at(self->bad_inputs, hx_table_text(self->rows, row, "detail")));
    }
}

static void judge_points(void *argument)
{
    adviser *self = argument;
    const char *preset = ini_value(self->rules, "max_error", NULL);
    if (preset && isnan(self->budget) && hx_text_real(preset, &self->budget) != HX_PARSED) {
        hx_reject("max_error is no number: '%s'", preset);
    }
    const size_t count = hx_table_rows(self->rows);
    for (size_t row = 0; row < count; row++) {
        strings_intern(self->arena, &self->names, hx_table_text(self->rows, row, "variant"));
    }
    self->standings = hx_alloc(self->arena, self->names.count, sizeof *self->standings);
    const strings parameters = table_parameters(self->rows);
    const grouping points = group_rows(self->arena, self->rows, &parameters);
    for (size_t i = 0; i < points.count; i++) {
        find_faults(self, &points.groups[i]);
    }
    for (size_t i = 0; i < points.count; i++) {
        judge_point(self, &points.groups[i]);
    }
}

static const char *source_of(const adviser *self, const size_t index)
{
    const hx_variant *variant = own_variant(self->study, self->names.items[index]);
    return variant && variant->source
               ? case_kernel_shown(self->arena, self->study->name, variant->source)
               : self->standings[index].file;
}

static const char *describe_lead(const adviser *self, const standing *own)
{
    hx_arena *arena = self->arena;
    const char *where = self->points > 1
                            ? hx_format(arena, " at %zu of %zu points", own->points, self->points)
                            : "";
    if (own->rivalled == 0) {
        return hx_format(arena, "the only acceptable variant%s", where);
    }
    const double lead = exp(own->logarithms / (double)own->rivalled);
    const bool everywhere = own->rivalled == own->points;
    if (everywhere && own->tied.count && (own->rivalled == 1 || lead < smallest_difference)) {
        return hx_format(arena, "tied with %s%s", strings_join(arena, &own->rivals, " and "),
                         where);
    }
    return hx_format(
        arena, "the fastest%s%s, %.3g times %s%s%s", own->tied.count ? " or tied" : "", where, lead,
        own->rivals.count > 1 ? "the next best" : own->rivals.items[0],
        own->rivalled > 1 ? " in geometric mean" : "",
        everywhere ? ""
                   : hx_format(arena, " where another is acceptable (%zu of them)", own->rivalled));
}

static const char *recommend(const adviser *self, const size_t winner)
{
    hx_arena *arena = self->arena;
    const standing *own = &self->standings[winner];
    const char *source = source_of(self, winner);
    const char *bound = own->points > 1 ? "up to " : "";
    builder text = {.arena = arena};
    builder_add(&text, hx_format(arena, "Use %s", self->names.items[winner]));
    builder_add(&text, source ? hx_format(arena, " (%s): ", source) : ": ");
    builder_add(&text, describe_lead(self, own));
    if (!isnan(own->error)) {
        builder_add(&text,
                    hx_format(arena, "; error %s%.2g", own->error > 0 ? bound : "", own->error));
    }
    if (own->memory > 0) {
        const bool large = own->memory >= 999.5e6;
        builder_add(&text, hx_format(arena, "; memory %s%.3g %s", bound,
                                     own->memory / (large ? 1e9 : 1e6), large ? "GB" : "MB"));
    }
    if (own->uses > 0) {
        builder_add(&text, hx_format(arena, "; its conversion pays after %s%.0f use%s", bound,
                                     own->uses, own->uses > 1 ? "s" : ""));
    }
    builder_add(&text, ".");
    return text.text;
}

// The mean logarithm of its rate over the best other one's, which settles equal numbers of points.
static double merit(const standing *own)
{
    return (own->logarithms - own->shortfall) / fmax((double)(own->points + own->others), 1);
}

static size_t find_winner(const adviser *self)
{
    size_t winner = 0;
    for (size_t i = 1; i < self->names.count; i++) {
        const standing *own = &self->standings[i];
        const standing *best = &self->standings[winner];
        if (own->points > best->points ||
            (own->points == best->points && merit(own) > merit(best))) {
            winner = i;
        }
    }
    return winner;
}

// How many variants lead at more points, or at as many and come first.
static size_t rank_of(const adviser *self, const size_t index)
{
    size_t ahead = 0;
    for (size_t i = 0; i < self->names.count; i++) {
        ahead += self->standings[i].points + (i < index) > self->standings[index].points;
    }
    return ahead;
}

static void add_recommendation(const adviser *self, strings *sentences)
{
    hx_arena *arena = self->arena;
    const size_t winner = find_winner(self);
    strings_add(arena, sentences, recommend(self, winner));
    strings others = {0};
    size_t unnamed = 0;
    for (size_t i = 0; i < self->names.count; i++) {
        if (i == winner || self->standings[i].points == 0) {
            continue;
        }
        if (rank_of(self, i) > MOST_RUNNERS_UP) {
            unnamed++;
        } else {
            strings_add(
                arena, &others,
                hx_format(arena, "%s at %zu", self->names.items[i], self->standings[i].points));
        }
    }
    if (unnamed) {
        strings_add(arena, &others, hx_format(arena, "and %zu more", unnamed));
    }
    if (self->standings[winner].points + self->unmet < self->points) {
        strings_add(
            arena, sentences,
            hx_format(arena, "Also fastest or tied: %s.", strings_join(arena, &others, ", ")));
    }
}

static const char *explain_unmet(const adviser *self)
{
    hx_arena *arena = self->arena;
    const char *where = self->points > 1
                            ? hx_format(arena, " at %zu of %zu points", self->unmet, self->points)
                            : "";
    if (self->least_error > self->budget) {
        return hx_format(arena,
                         "No variant that ran meets the error budget of %.3g%s; that takes %.3g.",
                         self->budget, where, self->least_error);
    }
    return hx_format(arena, "No variant %sis reproducible%s.",
                     isnan(self->budget) ? "" : "within the error budget ", where);
}

static void add_distrusted(const adviser *self, strings *sentences)
{
    for (size_t i = 0; i < self->names.count; i++) {
        const standing *own = &self->standings[i];
        if (is_distrusted(own)) {
            strings_add(self->arena, sentences,
                        hx_format(self->arena,
                                  "Do not use %s (%s): it went wrong at %zu of the points.",
                                  self->names.items[i], own->file, own->faults));
        }
    }
}

static map *bad_inputs_of(hx_arena *arena, const hx_table *facts)
{
    static const char prefix[] = "bad_input.";
    map *details = map_new(arena);
    for (size_t row = 0; row < hx_table_rows(facts); row++) {
        if (strncmp(hx_table_text(facts, row, "key"), prefix, sizeof prefix - 1) == 0) {
            *map_at(details, hx_table_text(facts, row, "value")) = 1;
        }
    }
    return details;
}

strings advice_for(hx_arena *arena, const hx_case *study, const hx_table *facts,
                   const demands *wanted, const hx_table *device_rows)
{
    static const ini_section no_rules = {.name = "advice", .where = ""};
    const char *path = case_file(arena, study->name, "advice.ini");
    adviser self = {
        .arena = arena,
        .study = study,
        .rows = device_rows,
        .rules = access(path, F_OK) == 0 ? ini_read(arena, path, ADVICE_KEYS) : &no_rules,
        .bad_inputs = bad_inputs_of(arena, facts),
        .budget = wanted->bound_count ? wanted->bounds[0].limit : (double)NAN,
        .reproducible = wanted->reproducible,
    };
    const bool narrowed = !isnan(self.budget) || self.reproducible; // by the user
    ini_blame(self.rules, judge_points, &self);

    strings sentences = {0};
    if (self.points == 0) {
        strings_add(arena, &sentences, "No variant that can be recommended ran.");
    } else if (self.unmet < self.points) {
        add_recommendation(&self, &sentences);
    }
    if (self.unmet && (narrowed || self.unmet == self.points)) {
        strings_add(arena, &sentences, explain_unmet(&self));
    }
    add_distrusted(&self, &sentences);
    if (!facts_on_gpu(arena, facts, device_rows, 0)) {
        strings_add(arena, &sentences, "This is a CPU device: it tells nothing about a GPU.");
    }
    return sentences;
}
