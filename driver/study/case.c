// The constants of [arguments] become the case's parameters, and the macros further columns.
#include "case.h"

#include "core/arena.h"
#include "driver/base/count.h"
#include "driver/plan/draw.h"
#include "driver/plan/module.h"
#include "driver/plan/point.h"
#include "driver/results/folder.h"
#include "driver/user_kernel/user.h"
#include "inputs.h"

#include <ctype.h>
#include <string.h>

// Beside the columns, the words that sweeps and the figures' selections have.
#define TAKEN_NAMES KEY_HEADING "," RESULT_HEADING "," LAST_HEADING ",hard,races,row,point,source"

const hx_metric study_metrics[] = {
    {"max_error", "the largest error in any output, over the largest magnitude of its truth",
     HX_SHOW_LARGEST},
    {"rms_error", "the root mean square of the errors, likewise", HX_SHOW_NEVER},
    {"absolute_error", "the largest error", HX_SHOW_NEVER},
    {"ulp_error", "the largest error in steps of the output's type", HX_SHOW_NEVER},
    {"scratch_bytes", "of the variant's own arrays", HX_SHOW_NEVER},
    {"reproducible", "1 if the outputs repeated, and no atomics can reorder a sum of fractions",
     HX_SHOW_NEVER},
    {USER_FILE_COLUMN, "the kernel's file", HX_SHOW_NEVER},
    {USER_DOUBT_COLUMN, "why the checks cannot vouch for the kernel", HX_SHOW_NEVER},
    {0},
};

const study_case *case_as_study(const hx_case *known)
{
    return known->prepare == trial_prepare_study && known->variants->name
               ? ((const study_variant *)known->variants->config)->study
               : NULL;
}

static const char *name_of(hx_arena *arena, const char *path)
{
    const char *file = basename(path);
    char *name = hx_text_lower(hx_format(arena, "%.*s", (int)(strrchr(file, '.') - file), file));
    for (char *c = name; *c; c++) {
        *c = (char)(isascii(*c) && isalnum((unsigned char)*c) ? *c : '_');
    }
    module_check_name(path, name);
    return name;
}

static strings taken_names(hx_arena *arena)
{
    strings taken = strings_split(arena, TAKEN_NAMES, ',');
    for (const hx_metric *each = study_metrics; each->name; each++) {
        strings_add(arena, &taken, each->name);
    }
    return taken;
}

// The constants in a list, as they are stored. None if any part is no constant.
static strings constants_of(hx_arena *arena, const strings *parts)
{
    strings texts = {0};
    for (size_t i = 0; i < parts->count; i++) {
        quantity value;
        if (!expression_try(parts->items[i], NULL, &value) || value.truncated) {
            return (strings){0};
        }
        strings_intern(arena, &texts, quantity_text(arena, value));
    }
    return texts;
}

static strings values_in_run(hx_arena *arena, const strings *sets, const char *column,
                             const strings *own)
{
    strings values = {0};
    for (size_t i = 0; i < sets->count; i++) {
        const char *set = sets->items[i];
        if (strncmp(set, column, strlen(column)) == 0 && set[strlen(column)] == '=') {
            const strings given = strings_split(arena, set + strlen(column) + 1, ',');
            if (constants_of(arena, &given).count == 0) {
                hx_reject("--set %s: needs numbers, with commas between", set);
            }
            strings_add_all(arena, &values, &given);
        }
    }
    return values.count ? values : *own;
}

static bool are_counts(const strings *values)
{
    uint64_t count = 0;
    bool all = true;
    for (size_t i = 0; i < values->count; i++) {
        all = all && parse_count(values->items[i], &count);
    }
    return all;
}

static const char *smallest_of(hx_arena *arena, const strings *values)
{
    quantity least = expression_value("", values->items[0], NULL);
    for (size_t i = 1; i < values->count; i++) {
        const quantity value = expression_value("", values->items[i], NULL);
        least = value.value < least.value ? value : least;
    }
    return quantity_text(arena, least);
}

// Returns the smallest value of each in this run.
static strings add_parameters(hx_arena *arena, study_case *study, const strings *sets,
                              strings *taken)
{
    const number_lines *lines = &study->file->numbers;
    hx_parameter *parameters = hx_alloc(arena, lines->count + 1, sizeof *parameters);
    study->front.parameters = parameters;
    strings smallest = {0};
    for (size_t i = 0; i < lines->count; i++) {
        number_line *number = &lines->items[i];
        const strings own = constants_of(arena, &number->values);
        if (own.count == 0 && number->swept) {
            setting_reject(&number->line, "the values of a list in [arguments] are constants, such "
                                          "as 1000, 2^20 or 0.5");
        }
        if (own.count == 0) {
            continue;
        }
        number->column = number->line.key;
        while (strings_contain(taken, number->column)) {
            number->column = hx_format(arena, "%s_", number->column);
        }
        strings_add(arena, taken, number->column);
        const strings values = values_in_run(arena, sets, number->column, &own);
        *parameters++ = (hx_parameter){
            .name = number->column,
            .summary = hx_format(arena, "from %s", number->line.where),
            .quick = strings_join(arena, &own, ","),
            .max = are_counts(&own) && are_counts(&values) ? UINT64_MAX : 0,
        };
        strings_add(arena, &smallest, smallest_of(arena, &values));
    }
    return smallest;
}

static void add_metrics(hx_arena *arena, study_case *study, const strings *taken)
{
    strings columns = {0};
    for (size_t v = 0; v < study->file->variant_count; v++) {
        const number_lines *lines = &study->file->variants[v].passes->numbers;
        for (size_t i = 0; i < lines->count; i++) {
            number_line *number = &lines->items[i];
            if ((number->swept || !number->derived) && !strings_contain(taken, number->line.key)) {
                number->column = number->line.key;
                strings_intern(arena, &columns, number->column);
            }
        }
    }
    const size_t own = HX_COUNT(study_metrics) - 1;
    hx_metric *metrics = hx_alloc(arena, own + columns.count + 1, sizeof *metrics);
    memcpy(metrics, study_metrics, own * sizeof *metrics);
    for (size_t i = 0; i < columns.count; i++) {
        metrics[own + i] = (hx_metric){columns.items[i], "a macro", HX_SHOW_NEVER};
    }
    study->front.metrics = metrics;
}

static void validate(const hx_point *point)
{
    hx_arena *arena = hx_arena_new(point->arena);
    const layout made = layout_at(arena, case_as_study(point->study)->file, &point->values);
    for (const array_slot *array = made.slots; array < made.slots + made.slot_count; array++) {
        if (array->source->kind <= ARRAY_ZEROS) {
            inputs_check(&made, array);
        }
    }
    hx_arena_free(arena);
}

static void battery(hx_points *points)
{
    const strings *sweeps = &case_as_study(draw_case_of(points))->battery;
    for (size_t i = 0; i < sweeps->count; i++) {
        hx_points_add(points, "%s", sweeps->items[i]);
    }
}

void case_complete(hx_arena *arena, study_case *study, const strings *sets)
{
    const study_file *file = study->file;
    const char *unit = file->unit.key ? file->unit.value : "items";
    study->front = (hx_case){
        .version = HX_INTERFACE_VERSION,
        .name = name_of(arena, file->path),
        .question = file->question.key ? file->question.value : "Which variant is fastest?",
        .rate_unit = strchr(unit, '/') ? unit : hx_format(arena, "%s/s", unit),
        .validate = validate,
        .prepare = trial_prepare_study,
        .battery = battery,
    };
    strings taken = taken_names(arena);
    const strings smallest = add_parameters(arena, study, sets, &taken);
    add_metrics(arena, study, &taken);
    variants_add(arena, study, &smallest);
    study->battery = battery_sweeps(arena, study, &smallest);
}
