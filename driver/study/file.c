// Sorts a study file's lines by section and by what they give. Nothing is evaluated yet.
#include "file.h"

#include "array_line.h"
#include "core/arena.h"
#include "driver/user_kernel/user.h"
#include "expression.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

enum {
    MAX_LINES = 4096
};

typedef struct reader {
    hx_arena *arena;
    study_file *study;
    recipe *latest;      // to which a [pass] adds
    strings array_names; // that its lines can use
} reader;

typedef struct keyword {
    const char *key;
    setting *line;
} keyword;

void setting_reject(const setting *line, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    hx_reject("%s: %s", line->where, message);
}

study_array *study_file_array(const study_file *study, const char *name)
{
    for (size_t i = 0; i < study->array_count; i++) {
        if (strcmp(study->arrays[i].name, name) == 0) {
            return &study->arrays[i];
        }
    }
    return NULL;
}

number_line *number_lines_find(const number_lines *lines, const char *key)
{
    for (size_t i = 0; i < lines->count; i++) {
        if (strcmp(lines->items[i].line.key, key) == 0) {
            return &lines->items[i];
        }
    }
    return NULL;
}

void number_lines_add(hx_arena *arena, number_lines *to, const setting *line)
{
    if (fnmatch("*[!=!<>]=[!=]*", line->value, 0) == 0) {
        setting_reject(line, "the value of %s has a second =", line->key);
    }
    const strings listed = expression_list(arena, line->value);
    strings values = {0};
    for (size_t i = 0; i < listed.count; i++) {
        if (!listed.items[i][0] || strchr(listed.items[i], '\\')) {
            setting_reject(line, "%s has a value that is empty, or has a backslash", line->key);
        }
        strings_intern(arena, &values, listed.items[i]);
    }
    to->items = arena_grow(arena, to->items, to->count, sizeof *to->items);
    to->items[to->count++] =
        (number_line){.line = *line, .values = values, .swept = values.count > 1};
}

static void settings_add(hx_arena *arena, settings *to, const setting *line)
{
    to->items = arena_grow(arena, to->items, to->count, sizeof *to->items);
    to->items[to->count++] = *line;
}

static setting line_of(hx_arena *arena, const ini_section *section, const size_t index)
{
    const setting line = {section->keys.items[index], unquoted(arena, section->values.items[index]),
                          section->places.items[index]};
    if (!line.value[0]) {
        setting_reject(&line, "%s has no value", line.key);
    }
    return line;
}

static void require_name(const setting *line)
{
    if (!line->key[0] || line->key[expression_name_length(line->key)]) {
        setting_reject(line, "'%s' is no name: it has only letters, digits and _", line->key);
    }
}

// `capitals` lets a word in capitals count, where it cannot be a macro.
static bool take_keyword(const keyword *known, const setting *line, const bool capitals)
{
    bool lower_case = false;
    for (const char *c = line->key; *c; c++) {
        lower_case = lower_case || islower((unsigned char)*c);
    }
    for (; known->key && (lower_case || capitals); known++) {
        if (strcasecmp(known->key, line->key) == 0) {
            if (known->line->key) {
                setting_reject(line, "%s is given twice; first at %s", known->key,
                               known->line->where);
            }
            *known->line = *line;
            return true;
        }
    }
    return false;
}

// Keeps it under the name of its output, which is "" for all.
static bool take_tolerance(const reader *in, settings *to, const setting *line)
{
    const size_t length = strcspn(line->key, ". ");
    if (length != strlen("tolerance") || strncasecmp(line->key, "tolerance", length) != 0) {
        return false;
    }
    const char *output = line->key + length + (line->key[length] != '\0');
    settings_add(in->arena, to, &(setting){output, line->value, line->where});
    return true;
}

static void read_general(reader *in, const ini_section *section)
{
    study_file *study = in->study;
    const keyword known[] = {{"question", &study->question},
                             {"work", &study->work},
                             {"unit", &study->unit},
                             {"baseline", &study->baseline},
                             {0}};
    for (size_t i = 0; i < section->keys.count; i++) {
        const setting line = line_of(in->arena, section, i);
        if (!take_keyword(known, &line, true)) {
            setting_reject(&line, "[study] has question, work, unit and baseline, but no %s",
                           line.key);
        }
    }
}

static study_array *share_array(const reader *in, const char *name)
{
    study_file *study = in->study;
    study_array *known = study_file_array(study, name);
    if (known) {
        return known;
    }
    study->arrays = arena_grow(in->arena, study->arrays, study->array_count, sizeof *known);
    study->arrays[study->array_count] = (study_array){.name = name};
    return &study->arrays[study->array_count++];
}

static bool is_input(const array_line *array)
{
    return array->kind <= ARRAY_ZEROS || array->kind == ARRAY_FILE;
}

static void read_arguments(reader *in, const ini_section *section)
{
    for (size_t i = 0; i < section->keys.count; i++) {
        const setting line = line_of(in->arena, section, i);
        require_name(&line);
        array_line *array = hx_alloc(in->arena, 1, sizeof *array);
        if (!array_line_read(in->arena, in->study->path, &line, array)) {
            number_lines_add(in->arena, &in->study->numbers, &line);
        } else if (is_input(array)) {
            share_array(in, line.key)->input = array;
        } else {
            setting_reject(&line, "%s belongs in %s", line.value,
                           array->kind >= ARRAY_REFERENCE ? "[expect]" : "a [variant]");
        }
    }
}

static void read_expect(reader *in, const ini_section *section)
{
    for (size_t i = 0; i < section->keys.count; i++) {
        const setting line = line_of(in->arena, section, i);
        if (take_tolerance(in, &in->study->tolerances, &line)) {
            continue;
        }
        require_name(&line);
        array_line *array = hx_alloc(in->arena, 1, sizeof *array);
        if (!array_line_read(in->arena, in->study->path, &line, array) ||
            array->kind < ARRAY_REFERENCE) {
            setting_reject(&line,
                           "[expect] has a tolerance, and for each output an npy file, "
                           "reference[SIZE] or any[SIZE]; not '%s = %s'",
                           line.key, line.value);
        }
        study_array *shared = share_array(in, line.key);
        shared->truth = array;
        if (number_lines_find(&in->study->numbers, line.key)) {
            setting_reject(&line, "%s is a number in [arguments], so it is no output", line.key);
        }
        if (!shared->input && array->kind != ARRAY_FILE && array->extents.count == 0) {
            setting_reject(&line, "%s needs a size, as in %s[n], or a line in [arguments]",
                           line.key, line.value);
        }
    }
}

static void read_battery(reader *in, const ini_section *section)
{
    for (size_t i = 0; i < section->keys.count; i++) {
        const setting line = line_of(in->arena, section, i);
        settings_add(in->arena, &in->study->battery, &line);
    }
}

static user_file *share_file(const reader *in, const char *path)
{
    study_file *study = in->study;
    for (size_t i = 0; i < study->file_count; i++) {
        if (strcmp(study->files[i]->path, path) == 0) {
            return study->files[i];
        }
    }
    study->files = arena_grow(in->arena, study->files, study->file_count, sizeof(user_file *));
    return study->files[study->file_count++] = user_file_read(in->arena, path);
}

static void find_kernel(const reader *in, study_pass *pass, const ini_section *section)
{
    if (!pass->kernel.key || !pass->items.key == !pass->groups.key) {
        hx_reject("%s: [%s] needs %s", section->where, section->name,
                  pass->kernel.key ? "either `items = SIZES` or `groups = COUNTS`"
                                   : "a line `kernel = FILE:NAME`");
    }
    char *path = hx_format(in->arena, "%s", pass->kernel.value);
    char *colon = strchr(path, ':');
    if (colon) {
        pass->function = colon + 1 + strspn(colon + 1, " ");
        colon[colon > path && colon[-1] == ' ' ? -1 : 0] = '\0';
    }
    pass->file = share_file(in, study_path_of(in->arena, in->study->path, &pass->kernel, path));
}

static bool uses_numbers(const reader *in, const char *value)
{
    for (const token *at = tokens_split(in->arena, value).items + 1; at->text[0]; at++) {
        if (number_lines_find(&in->study->numbers, at->text) ||
            number_lines_find(&in->latest->passes->numbers, at->text) ||
            strings_contain(&in->array_names, at->text) || token_is(at, "COMPUTE_UNITS")) {
            return true;
        }
    }
    return false;
}

static void read_name(reader *in, study_pass *pass, const setting *line)
{
    require_name(line);
    array_line array;
    if (strings_contain(&in->array_names, line->value)) {
        settings_add(in->arena, &pass->aliases, line);
        strings_intern(in->arena, &in->array_names, line->key);
    } else if (!array_line_read(in->arena, in->study->path, line, &array)) {
        number_lines_add(in->arena, &pass->numbers, line);
        number_line *added = &pass->numbers.items[pass->numbers.count - 1];
        added->derived = uses_numbers(in, added->values.items[0]);
        if (added->swept && (pass != in->latest->passes || !in->latest->name)) {
            setting_reject(line, "only a [variant] section can sweep %s", line->key);
        }
    } else if (array.kind >= ARRAY_ZEROS && array.kind <= ARRAY_LOCAL) {
        pass->arrays = arena_grow(in->arena, pass->arrays, pass->array_count, sizeof array);
        pass->arrays[pass->array_count++] = array;
        strings_intern(in->arena, &in->array_names, line->key);
    } else {
        setting_reject(line, "a variant's own arrays are scratch[SIZE], zeros[SIZE] and "
                             "local[SIZE]; data belongs in [arguments] and [expect]");
    }
}

// The name of a generator or a file is no use of a name.
static void note_words(hx_arena *arena, strings *words, const ini_section *section)
{
    for (size_t i = 0; i < section->values.count; i++) {
        const char *value = unquoted(arena, section->values.items[i]);
        const bool path =
            strcasestr(value, ".np") || strcasecmp(section->keys.items[i], "question") == 0;
        const char *function =
            strcasecmp(section->keys.items[i], "kernel") == 0 ? strchr(value, '<') : value;
        for (const token *at = tokens_split(arena, function && !path ? function : "").items + 1;
             at->text[0]; at++) {
            if (token_is_name(at) && !token_is(at + 1, "(") && !token_is(at + 1, "[")) {
                strings_add(arena, words, at->text);
            }
        }
    }
}

static void read_pass(reader *in, const ini_section *section)
{
    recipe *to = in->latest;
    if (!to) {
        hx_reject("%s: a [pass] follows a [variant] or the [reference]", section->where);
    }
    to->passes = arena_grow(in->arena, to->passes, to->pass_count, sizeof *to->passes);
    study_pass *pass = &to->passes[to->pass_count++];
    *pass = (study_pass){.where = section->where};
    const keyword known[] = {{"kernel", &pass->kernel}, {"items", &pass->items},
                             {"groups", &pass->groups}, {"group", &pass->group},
                             {"shared", &pass->shared}, {"sampling", &pass->sampling},
                             {"require", &to->require}, {0}};
    // Where even `KERNEL` is in capitals, the other keywords are too.
    const bool capitals =
        strings_contain(&section->keys, "KERNEL") && !strings_contain(&section->keys, "kernel");
    for (size_t i = 0; i < section->keys.count; i++) {
        const setting line = line_of(in->arena, section, i);
        if (!take_keyword(known, &line, capitals) && !take_tolerance(in, &to->tolerances, &line)) {
            read_name(in, pass, &line);
        }
    }
    find_kernel(in, pass, section);
    note_words(in->arena, &to->words, section);
}

static void begin_recipe(reader *in, recipe *next, const ini_section *section)
{
    in->latest = next;
    in->array_names = (strings){0};
    for (size_t i = 0; i < in->study->array_count; i++) {
        strings_add(in->arena, &in->array_names, in->study->arrays[i].name);
    }
    read_pass(in, section);
}

static const char *own_name(const ini_section *section)
{
    const char *blank = strchr(section->name, ' ');
    if (!blank) {
        hx_reject("%s: write [%s NAME]", section->where, section->name);
    }
    return blank + 1;
}

static void read_reference(reader *in, const ini_section *section)
{
    begin_recipe(in, &in->study->reference, section);
}

static void read_variant(reader *in, const ini_section *section)
{
    study_file *study = in->study;
    const char *name = user_plain_name(in->arena, own_name(section));
    for (size_t i = 0; i < study->variant_count; i++) {
        if (strcmp(study->variants[i].name, name) == 0) {
            hx_reject("%s: the name %s is taken, at %s", section->where, name,
                      study->variants[i].passes->where);
        }
    }
    study->variants = arena_grow(in->arena, study->variants, study->variant_count, sizeof(recipe));
    study->variants[study->variant_count] = (recipe){.name = name};
    begin_recipe(in, &study->variants[study->variant_count++], section);
}

static void read_claim(reader *in, const ini_section *section)
{
    ini_section *claim = in->study->claims;
    while (claim->name) {
        claim++;
    }
    *claim = *section;
    claim->name = own_name(section);
    for (size_t i = 0; i < claim->keys.count; i++) {
        claim->keys.items[i] = hx_text_lower(hx_format(in->arena, "%s", claim->keys.items[i]));
    }
}

// Those of one round are read in the file's order, after those of the rounds before.
static const struct {
    const char *word;
    void (*read)(reader *in, const ini_section *section);
    int round;
    bool repeats;
} kinds[] = {
    {"study", read_general, 0, false},   {"arguments", read_arguments, 0, false},
    {"battery", read_battery, 0, false}, {"claim", read_claim, 0, true},
    {"expect", read_expect, 1, false},   {"reference", read_reference, 2, false},
    {"variant", read_variant, 2, true},  {"pass", read_pass, 2, true},
};

static size_t kind_of(const ini_section *section)
{
    for (size_t kind = 0; kind < HX_COUNT(kinds); kind++) {
        const size_t length =
            kinds[kind].repeats ? strcspn(section->name, " ") : strlen(section->name);
        if (strlen(kinds[kind].word) == length &&
            strncasecmp(kinds[kind].word, section->name, length) == 0) {
            return kind;
        }
    }
    hx_reject("%s: there is no section [%s]; a study has [arguments], [expect], [variant NAME], "
              "[pass], [reference], [study], [battery] and [claim NAME]",
              section->where, section->name);
}

static size_t check_sections(const ini_section *sections)
{
    const char *places[HX_COUNT(kinds)] = {0};
    size_t count = 0;
    size_t lines = 0;
    for (const ini_section *section = sections; section->name; section++, count++) {
        const size_t kind = kind_of(section);
        if (places[kind] && !kinds[kind].repeats) {
            hx_reject("%s: [%s] is given twice; first at %s", section->where, section->name,
                      places[kind]);
        }
        places[kind] = section->where;
        lines += section->keys.count + 1;
        if (lines > MAX_LINES) {
            hx_reject("%s: a study has at most %d keys and sections", section->where, MAX_LINES);
        }
    }
    return count;
}

static void check_outputs(const study_file *study, const settings *tolerances)
{
    for (size_t i = 0; i < tolerances->count; i++) {
        const setting *line = &tolerances->items[i];
        const study_array *array = study_file_array(study, line->key);
        if (line->key[0] && (!array || !array->truth)) {
            setting_reject(line, "[expect] has no output %s", line->key);
        }
    }
}

static void check_whole(const study_file *study)
{
    bool checked = false;
    bool referred = false;
    for (size_t i = 0; i < study->array_count; i++) {
        const array_line *truth = study->arrays[i].truth;
        checked = checked || (truth && truth->kind != ARRAY_ANY);
        referred = referred || (truth && truth->kind == ARRAY_REFERENCE);
        if (referred && truth && study->reference.pass_count == 0) {
            setting_reject(&truth->line, "the study has no [reference] section");
        }
    }
    if (!checked || study->variant_count == 0) {
        hx_reject("%s: a study needs %s", study->path,
                  checked ? "a [variant NAME]" : "an [expect] section with an output to check");
    }
    if (study->reference.pass_count && !referred) {
        hx_reject("%s: no output in [expect] is taken from the reference",
                  study->reference.passes->where);
    }
    check_outputs(study, &study->tolerances);
    for (size_t i = 0; i < study->variant_count; i++) {
        check_outputs(study, &study->variants[i].tolerances);
    }
}

study_file *study_file_read(hx_arena *arena, const char *path)
{
    const ini_section *sections = ini_read(arena, path, NULL);
    reader in = {arena, hx_alloc(arena, 1, sizeof *in.study), NULL, {0}};
    in.study->path = path;
    in.study->claims = hx_alloc(arena, check_sections(sections) + 1, sizeof *sections);
    for (int round = 0; round <= kinds[HX_COUNT(kinds) - 1].round; round++) {
        for (const ini_section *section = sections; section->name; section++) {
            const size_t kind = kind_of(section);
            if (kinds[kind].round == round) {
                kinds[kind].read(&in, section);
            }
            if (round == 0 && kinds[kind].read != read_claim) {
                note_words(arena, &in.study->words, section);
            }
        }
    }
    check_whole(in.study);
    return in.study;
}
