// Sorts the sections of advice.ini by kind, and tries each once so that mistakes show at once.
#include "rules.h"

#include "core/arena.h"
#include "driver/base/case_files.h"
#include "driver/plan/catalog.h"
#include "driver/results/query/ini.h"
#include "driver/results/query/query.h"
#include "driver/results/table.h"
#include "driver/study/study.h"
#include "driver/user_kernel/user.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define CONDITION_KEYS "candidates,left_out,reproducible"
#define EXPRESSION_KEYS "memory,conversion,analysis"
#define COLUMN_KEYS "scheme,resolution"
#define ADVICE_KEYS                                                                                \
    CONDITION_KEYS "," EXPRESSION_KEYS "," COLUMN_KEYS ",max_error,optional,call,occasion"
#define UNFIT_KEYS "when,positive,reason,try,unless"
#define HINT_KEYS UNFIT_KEYS ",metrics"

// An [unfit NAME] or a [hint NAME].
typedef struct note {
    const ini_section *section;
    bool unfit;
    const char *text; // its reason, and what to try unless the run has tried that
} note;

struct advice_rules {
    hx_arena *arena;
    const hx_table *rows;
    const ini_section *general;
    double default_limit;
    note *notes;
    size_t note_count;
};

static const hx_table *with_columns_of(hx_arena *arena, const hx_case *study, const hx_table *rows)
{
    hx_table *wide = hx_alloc(arena, 1, sizeof *wide);
    wide->arena = arena;
    const strings lists[] = {rows->columns, case_parameter_names(arena, study),
                             case_metric_names(arena, study),
                             strings_split(arena, TOTAL_ERROR "," USER_FILE_COLUMN, ',')};
    strings_add_all(arena, &wide->columns, &lists[0]);
    for (const strings *list = lists + 1; list < lists + HX_COUNT(lists); list++) {
        for (size_t i = 0; i < list->count; i++) {
            strings_intern(arena, &wide->columns, list->items[i]);
        }
    }
    for (const table_row *row = rows->rows; row < rows->rows + rows->count; row++) {
        const char **cells = hx_alloc(arena, wide->columns.count, sizeof *cells);
        for (size_t i = 0; i < wide->columns.count; i++) {
            cells[i] = i < rows->columns.count ? row->cells[i] : "";
        }
        table_add_row(wide, &(table_row){cells, row->line});
    }
    return wide;
}

static void require_keys(hx_arena *arena, const ini_section *section, const char *keys)
{
    const strings allowed = strings_split(arena, keys, ',');
    for (size_t i = 0; i < section->keys.count; i++) {
        if (!strings_contain(&allowed, section->keys.items[i])) {
            hx_reject("%s does not belong here; the keys are %s", section->keys.items[i],
                      strings_join(arena, &allowed, ", "));
        }
    }
}

static void read_general(advice_rules *rules, const ini_section *section)
{
    require_keys(rules->arena, section, ADVICE_KEYS);
    rules->general = section;
    const char *limit = ini_value(section, "max_error", NULL);
    if (limit &&
        (hx_text_real(limit, &rules->default_limit) != HX_PARSED || !(rules->default_limit >= 0))) {
        hx_reject("max_error is no number from 0: '%s'", limit);
    }
    const strings conditions = strings_split(rules->arena, CONDITION_KEYS, ',');
    for (size_t i = 0; i < conditions.count; i++) {
        rules_match(rules, conditions.items[i], 0);
    }
    const strings expressions = strings_split(rules->arena, EXPRESSION_KEYS, ',');
    for (size_t i = 0; i < expressions.count; i++) {
        rules_value(rules, expressions.items[i], 0);
    }
    const strings columns = strings_split(rules->arena, COLUMN_KEYS, ',');
    for (size_t i = 0; i < columns.count; i++) {
        const char *name = rules_column(rules, columns.items[i]);
        if (name && !strings_contain(&rules->rows->columns, name)) {
            hx_reject("%s names no column of the case: '%s'", columns.items[i], name);
        }
    }
}

static bool meets_conditions(const advice_rules *rules, const ini_section *section,
                             const size_t row)
{
    return query_matches(rules->arena, rules->rows, row, ini_value(section, "when", ""));
}

static bool is_positive(const advice_rules *rules, const ini_section *section, const size_t row)
{
    const char *expression = ini_value(section, "positive", "1");
    return query_evaluate(rules->arena, rules->rows, row, expression).number > 0;
}

static bool was_tried(const advice_rules *rules, const ini_section *section)
{
    const char *conditions = ini_value(section, "unless", NULL);
    for (size_t row = 0; conditions && row < hx_table_rows(rules->rows); row++) {
        if (query_matches(rules->arena, rules->rows, row, conditions)) {
            return true;
        }
    }
    return false;
}

static void read_note(advice_rules *rules, const ini_section *section, const bool unfit)
{
    hx_arena *arena = rules->arena;
    require_keys(arena, section, unfit ? UNFIT_KEYS : HINT_KEYS);
    const char *reason = ini_value(section, "reason", "");
    const char *remedy = ini_value(section, "try", "");
    if (!reason[0] && (unfit || !remedy[0])) {
        hx_reject("it needs a reason%s", unfit ? "" : ", or something to try");
    }
    meets_conditions(rules, section, 0);
    is_positive(rules, section, 0);
    const char *text = was_tried(rules, section) || !remedy[0]
                           ? reason
                           : hx_format(arena, "%s%stry %s", reason, reason[0] ? ": " : "", remedy);
    rules->notes = arena_grow(arena, rules->notes, rules->note_count, sizeof *rules->notes);
    rules->notes[rules->note_count++] = (note){section, unfit, text};
}

typedef struct reading {
    advice_rules *rules;
    const ini_section *section;
} reading;

static void read_section(void *argument)
{
    const reading *job = argument;
    char *name = hx_text_lower(hx_format(job->rules->arena, "%s", job->section->name));
    name[strcspn(name, " ")] = '\0';
    if (strcmp(name, "unfit") == 0 || strcmp(name, "hint") == 0) {
        read_note(job->rules, job->section, strcmp(name, "unfit") == 0);
    } else if (strcmp(name, "advice") == 0 && !job->rules->general->name) {
        read_general(job->rules, job->section);
    } else {
        hx_reject("the sections are one [advice], and any number of [unfit NAME] and [hint NAME]");
    }
}

const advice_rules *rules_read(hx_arena *arena, const hx_case *study, const hx_table *rows)
{
    static const ini_section none = {0};
    advice_rules *rules = hx_alloc(arena, 1, sizeof *rules);
    *rules = (advice_rules){arena, with_columns_of(arena, study, rows), &none,
                            .default_limit = (double)NAN};
    const char *path =
        case_file(arena, study_owns(study) ? "study-file" : study->name, "advice.ini");
    const ini_section *sections =
        access(path, F_OK) == 0 ? ini_read(arena, path, ADVICE_KEYS "," HINT_KEYS) : &none;
    for (const ini_section *section = sections; section->name; section++) {
        ini_blame(section, read_section, &(reading){rules, section});
    }
    return rules;
}

bool rules_have(const advice_rules *rules, const char *key)
{
    return ini_value(rules->general, key, NULL) != NULL;
}

bool rules_match(const advice_rules *rules, const char *key, const size_t row)
{
    const char *conditions = ini_value(rules->general, key, NULL);
    return conditions && query_matches(rules->arena, rules->rows, row, conditions);
}

double rules_value(const advice_rules *rules, const char *key, const size_t row)
{
    const char *expression = ini_value(rules->general, key, NULL);
    return expression ? query_evaluate(rules->arena, rules->rows, row, expression).number
                      : (double)NAN;
}

const char *rules_column(const advice_rules *rules, const char *key)
{
    return ini_value(rules->general, key, NULL);
}

const char *rules_cell(const advice_rules *rules, const char *key, const size_t row)
{
    const char *column = rules_column(rules, key);
    return column ? hx_table_text(rules->rows, row, column) : "";
}

double rules_default_limit(const advice_rules *rules)
{
    return rules->default_limit;
}

// `globs` are separated by commas or blanks.
static bool is_listed(hx_arena *parent, const char *globs, const char *name)
{
    hx_arena *arena = hx_arena_new(parent);
    char *rest = hx_format(arena, "%s", globs);
    bool found = false;
    for (const char *glob; !found && (glob = strsep(&rest, ", "));) {
        found = fnmatch(glob, name, 0) == 0;
    }
    hx_arena_free(arena);
    return found;
}

bool rules_is_optional(const advice_rules *rules, const char *metric)
{
    return is_listed(rules->arena, ini_value(rules->general, "optional", ""), metric);
}

const char *rules_call(const advice_rules *rules, const char *variant)
{
    const strings pairs = strings_split(rules->arena, ini_value(rules->general, "call", ""), ',');
    for (size_t i = 0; i < pairs.count; i++) {
        char *call = hx_format(rules->arena, "%s", pairs.items[i]);
        const char *name = hx_text_word(&call);
        if (name && strcmp(name, variant) == 0) {
            return call;
        }
    }
    return NULL;
}

const char *rules_occasion(const advice_rules *rules)
{
    return ini_value(rules->general, "occasion", "repeated use");
}

static bool applies(const advice_rules *rules, const note *rule, const size_t row)
{
    return meets_conditions(rules, rule->section, row) && is_positive(rules, rule->section, row);
}

const char *rules_unfit(const advice_rules *rules, const size_t row)
{
    for (size_t i = 0; i < rules->note_count; i++) {
        if (rules->notes[i].unfit && applies(rules, &rules->notes[i], row)) {
            return rules->notes[i].text;
        }
    }
    return NULL;
}

const char *rules_hints(const advice_rules *rules, const size_t row, const char *metric)
{
    const char *text = "";
    for (size_t i = 0; i < rules->note_count; i++) {
        const note *hint = &rules->notes[i];
        const char *metrics = ini_value(hint->section, "metrics", "*_error");
        if (!hint->unfit && hint->text[0] && is_listed(rules->arena, metrics, metric) &&
            applies(rules, hint, row)) {
            text = hx_format(rules->arena, "%s; %s", text, hint->text);
        }
    }
    return text;
}
