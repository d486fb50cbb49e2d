// Where a study meets the command line, and a stored run.
#include "study.h"

#include "array_line.h"
#include "case.h"
#include "driver/results/folder.h"
#include "driver/results/table.h"
#include "macros.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

// A --set or a -D.
typedef struct override {
    const char *option;
    setting line;
    bool used;
} override;

typedef struct overrides {
    override *items;
    size_t count;
} overrides;

static void add_overrides(hx_arena *arena, overrides *to, const char *option, const strings *given)
{
    for (size_t i = 0; i < given->count; i++) {
        const char *text = given->items[i];
        const size_t length = strcspn(text, "=");
        to->items[to->count++] = (override){option,
                                            {hx_format(arena, "%.*s", (int)length, text),
                                             text[length] ? text + length + 1 : "1",
                                             hx_format(arena, "%s %s", option, text)},
                                            false};
    }
}

static bool is_define(const override *given)
{
    return strcmp(given->option, "-D") == 0;
}

// A second option for one macro adds to the first.
static bool override_macro(hx_arena *arena, const recipe *to, const override *given)
{
    number_lines *macros = &to->passes->numbers;
    const user_file *file = to->passes->file;
    const char *name = given->line.key;
    number_line *known = number_lines_find(macros, name);
    if (!known && (macros_declared(file, name) ||
                   !(is_define(given) ? user_file_mentions : user_file_has_macro)(file, name))) {
        return false;
    }
    setting line = given->line;
    if (known && known->line.where[0] == '-') {
        line.value = hx_format(arena, "%s,%s", known->line.value, line.value);
    }
    number_lines replacement = {0};
    number_lines_add(arena, known ? &replacement : macros, &line);
    if (known) {
        replacement.items->swept |= known->swept;
        *known = *replacement.items;
    }
    return true;
}

static bool override_file(hx_arena *arena, study_array *array, const override *given)
{
    if (array->input && array->truth && array->truth->kind == ARRAY_FILE) {
        setting_reject(&given->line, "%s is both an input and an expected file; edit the study",
                       array->name);
    }
    const array_line **replaced = array->input ? &array->input : &array->truth;
    array_line *file = hx_alloc(arena, 1, sizeof *file);
    if ((*replaced)->kind == ARRAY_REFERENCE || !array_line_read(arena, "", &given->line, file) ||
        file->kind != ARRAY_FILE) {
        setting_reject(&given->line, "an npy file can replace an input or another file");
    }
    file->converted |= (*replaced)->converted;
    *replaced = file;
    return true;
}

static void apply(hx_arena *arena, study_case *study, override *given)
{
    study_file *file = study->file;
    study_array *array = is_define(given) ? NULL : study_file_array(file, given->line.key);
    bool used = array && override_file(arena, array, given);
    if (!array && !number_lines_find(&file->numbers, given->line.key)) {
        for (size_t i = 0; i < file->variant_count; i++) {
            used = override_macro(arena, &file->variants[i], given) || used;
        }
    }
    if (used) {
        strings_add(arena, &study->options, given->option);
        strings_add(arena, &study->options, given->line.where + strlen(given->option) + 1);
    } else if (is_define(given) && number_lines_find(&file->numbers, given->line.key)) {
        setting_reject(&given->line, "%s is in [arguments]; use --set", given->line.key);
    }
    given->used = given->used || used;
}

// The name of a [variant] stands for all combinations of its macros.
static strings widen_globs(hx_arena *arena, const study_file *file, const strings *globs)
{
    strings wide = {0};
    for (size_t i = 0; i < globs->count; i++) {
        const char *glob = globs->items[i];
        for (const recipe *each = file->variants; each < file->variants + file->variant_count;
             each++) {
            const number_lines *macros = &each->passes->numbers;
            for (size_t k = 0; k < macros->count && strcmp(each->name, glob) == 0; k++) {
                glob = macros->items[k].swept ? hx_format(arena, "%s:*", glob) : glob;
            }
        }
        strings_add(arena, &wide, glob);
    }
    return wide;
}

static const char *add_file(hx_arena *arena, catalog *known, request *asked, const char *path,
                            const overrides *given)
{
    for (size_t i = 0; i < known->count; i++) {
        const study_case *earlier = case_as_study(known->cases[i]);
        if (earlier && strcmp(earlier->file->path, path) == 0) {
            return earlier->front.name;
        }
    }
    study_case *study = hx_alloc(arena, 1, sizeof *study);
    *study = (study_case){.file = study_file_read(arena, path), .seed = asked->seed};
    for (size_t i = 0; i < given->count; i++) {
        apply(arena, study, &given->items[i]);
    }
    case_complete(arena, study, &asked->sets);
    if (catalog_lookup(known, study->front.name) || strcmp(study->front.name, "all") == 0) {
        hx_reject("%s: a study is named after its file, and the name %s is taken", path,
                  study->front.name);
    }
    catalog_add(arena, known, &study->front);
    asked->variants = widen_globs(arena, study->file, &asked->variants);
    return study->front.name;
}

static bool is_parameter_of_named(hx_arena *arena, const catalog *known, const strings *words,
                                  const char *name)
{
    bool found = false;
    for (size_t i = 0; i < known->count; i++) {
        const strings parameters = case_parameter_names(arena, known->cases[i]);
        found = found ||
                (strings_contain(&parameters, name) &&
                 (strings_contain(words, known->cases[i]->name) || strings_contain(words, "all")));
    }
    return found;
}

void study_add_files(hx_arena *arena, catalog *known, request *asked)
{
    overrides given = {
        hx_alloc(arena, asked->sets.count + asked->defines.count, sizeof *given.items), 0};
    add_overrides(arena, &given, "--set", &asked->sets);
    add_overrides(arena, &given, "-D", &asked->defines);
    strings words = {0};
    bool any = false;
    for (size_t i = 0; i < asked->words.count; i++) {
        const char *word = asked->words.items[i];
        const bool file = fnmatch("*.ini", word, FNM_CASEFOLD) == 0;
        strings_add(arena, &words, file ? add_file(arena, known, asked, word, &given) : word);
        any = any || file;
    }
    asked->words = words;
    asked->sets = asked->defines = (strings){0};
    for (const override *each = given.items; each < given.items + given.count; each++) {
        if (any && is_define(each) && !each->used && asked->kernels.count == 0) {
            setting_reject(&each->line, "no variant has the macro %s", each->line.key);
        }
        if (!each->used ||
            (is_define(each) ? asked->kernels.count > 0
                             : is_parameter_of_named(arena, known, &words, each->line.key))) {
            strings_add(arena, is_define(each) ? &asked->defines : &asked->sets,
                        each->line.where + strlen(each->option) + 1);
        }
    }
}

bool study_owns(const hx_case *known)
{
    return known->prepare == trial_prepare_study;
}

study_sources study_sources_of(hx_arena *arena, const hx_case *known)
{
    static const ini_section none = {0};
    const study_case *study = case_as_study(known);
    if (!study) {
        return (study_sources){.claims = &none};
    }
    const study_file *file = study->file;
    study_sources made = {.path = file->path, .options = study->options, .claims = file->claims};
    strings_add(arena, &made.code, file->path);
    for (size_t i = 0; i < file->file_count; i++) {
        for (size_t k = 0; k < file->files[i]->parts.count; k++) {
            strings_intern(arena, &made.code, file->files[i]->parts.items[k]);
        }
    }
    for (size_t i = 0; i < 2 * file->array_count; i++) {
        const array_line *array = i % 2 ? file->arrays[i / 2].truth : file->arrays[i / 2].input;
        if (array && array->path) {
            strings_intern(arena, &made.data, array->path);
        }
    }
    return made;
}

static const hx_case *recall_case(hx_arena *arena, const hx_table *facts, const char *name,
                                  const hx_table *rows)
{
    static const hx_variant none = {0};
    const strings columns = table_parameters(rows);
    hx_parameter *parameters = hx_alloc(arena, columns.count + 1, sizeof *parameters);
    for (size_t i = 0; i < columns.count; i++) {
        parameters[i].name = columns.items[i];
    }
    hx_case *made = hx_alloc(arena, 1, sizeof *made);
    *made = (hx_case){
        .version = HX_INTERFACE_VERSION,
        .name = name,
        .question = facts_value(facts, hx_format(arena, "%s." STUDY_QUESTION_FACT, name)),
        .rate_unit = facts_value(facts, hx_format(arena, "%s." STUDY_UNIT_FACT, name)),
        .parameters = parameters,
        .metrics = study_metrics,
        .variants = &none,
        .prepare = trial_prepare_study,
    };
    return made;
}

void study_recall(hx_arena *arena, catalog *known, const char *folder)
{
    if (access(hx_format(arena, "%s/run.csv", folder), F_OK) != 0) {
        return;
    }
    const hx_table *facts = folder_facts(arena, folder);
    for (size_t row = 0; row < hx_table_rows(facts); row++) {
        const char *key = hx_table_text(facts, row, "key");
        if (fnmatch("+([a-z0-9_])." STUDY_PATH_FACT, key, FNM_EXTMATCH) == 0) {
            const char *name = strings_split(arena, key, '.').items[0];
            const char *path = hx_format(arena, "%s/%s.csv", folder, name);
            if (!catalog_lookup(known, name) && access(path, F_OK) == 0) {
                const hx_table heading = {arena, .columns = table_heading(arena, path)};
                catalog_add(arena, known, recall_case(arena, facts, name, &heading));
            }
        }
    }
}
