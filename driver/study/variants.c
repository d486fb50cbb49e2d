// Lists the combinations of each variant's macros, and finds the lines that nothing uses.
#include "case.h"

#include "binding.h"
#include "check.h"
#include "core/arena.h"
#include "driver/user_kernel/user.h"

#include <ctype.h>
#include <string.h>

enum {
    MAX_VARIANTS = 1000,
    MAX_COMBINATIONS = 100000, // of one section, before `require`
    TYPICAL_COMPUTE_UNITS = 64,
};

static const hx_contract contract = {.run = trial_run_study};

typedef struct listing {
    hx_arena *arena;
    study_case *study;
    layout point;
    hx_variant *variants;
    strings names; // of those
} listing;

static void note_precision(study_file *file, const binding *bound)
{
    for (size_t i = 0; i < file->array_count; i++) {
        const number_type type = bound->names.slots[i].type;
        file->arrays[i].single |= type_is_real(type) && type.bytes < sizeof(double);
    }
}

// Returns whether it can run at some point.
static bool try_combination(const listing *self, const recipe *from, const strings *chosen)
{
    hx_arena *scratch = hx_arena_new(self->arena);
    const binding bound = binding_make(scratch, &self->point, from, chosen, TYPICAL_COMPUTE_UNITS);
    note_precision(self->study->file, &bound);
    for (size_t i = 0; i < self->point.slot_count && !bound.ruled_out; i++) {
        if (bound.names.slots[i].shared->truth) {
            check_tolerance(scratch, &bound.names, from, &bound.names.slots[i]);
        }
    }
    hx_arena_free(scratch);
    return !bound.at_every_point;
}

// Values that differ only in their marks, such as n/2 and n*2, are spelt alike.
static const char *name_of(const listing *self, const recipe *from, const strings *shown)
{
    hx_arena *arena = self->arena;
    const char *name = from->name;
    for (size_t i = 0; i < shown->count; i++) {
        const number_line *number = &from->passes->numbers.items[i];
        if (number->swept) {
            name = hx_format(arena, "%s:%s=%s", name, number->line.key,
                             user_plain_name(arena, shown->items[i]));
        }
    }
    const char *unique = name;
    for (size_t copy = 2; strings_contain(&self->names, unique); copy++) {
        unique = hx_format(arena, "%s:%zu", name, copy);
    }
    return unique;
}

// The file that stands for the variant is its first, unless a later one bears on the race check.
static hx_variant describe(const listing *self, const recipe *from, study_variant *config)
{
    strings kernels = {0};
    bool cuda = false;
    for (const study_pass *pass = from->passes; pass < from->passes + from->pass_count; pass++) {
        if (!config->front.file || user_file_ignores_a_swap(pass->file)) {
            config->front.file = pass->file;
        }
        cuda = cuda || pass->file->cuda;
        strings_add(self->arena, &kernels, pass->kernel.value);
    }
    hx_variant made = user_variant(NULL, &config->front);
    made.summary = strings_join(self->arena, &kernels, ", then ");
    made.source = NULL;
    made.place = cuda ? HX_ON_CUDA : HX_ON_DEVICE;
    return made;
}

static void add_variant(listing *self, const recipe *from, const strings *chosen)
{
    hx_arena *arena = self->arena;
    if (self->names.count == MAX_VARIANTS) {
        hx_reject("%s: a study has at most %d variants", from->passes->where, MAX_VARIANTS);
    }
    study_variant *config = hx_alloc(arena, 1, sizeof *config);
    *config = (study_variant){.study = self->study, .from = from};
    strings_add_all(arena, &config->chosen, chosen);
    for (size_t i = 0; i < chosen->count; i++) {
        const number_line *number = &from->passes->numbers.items[i];
        quantity value;
        const bool whole = expression_try(chosen->items[i], NULL, &value) && value.whole;
        strings_add(arena, &config->front.macros, number->line.key);
        strings_add(arena, &config->front.values,
                    whole ? quantity_text(arena, value) : chosen->items[i]);
        if (number->column) {
            strings_add(arena, &config->front.columns, number->column);
        }
    }
    hx_variant made = describe(self, from, config);
    made.name = name_of(self, from, &config->front.values);
    self->variants = hx_resize(arena, self->variants, self->names.count + 2, sizeof made);
    self->variants[self->names.count] = made;
    self->variants[self->names.count + 1] = (hx_variant){0};
    strings_add(arena, &self->names, made.name);
}

// The last macro varies fastest.
static void add_combinations(listing *self, const recipe *from)
{
    const number_lines *macros = &from->passes->numbers;
    size_t count = 1;
    for (size_t i = 0; i < macros->count; i++) {
        count *= macros->items[i].values.count;
        if (count > MAX_COMBINATIONS) {
            hx_reject("%s: the macros have over %d combinations", from->passes->where,
                      MAX_COMBINATIONS);
        }
    }
    const size_t before = self->names.count;
    const strings chosen = {hx_alloc(self->arena, macros->count, sizeof(char *)), macros->count};
    for (size_t index = 0; index < count; index++) {
        for (size_t i = 0, stride = count; i < macros->count; i++) {
            const strings *values = &macros->items[i].values;
            stride /= values->count;
            chosen.items[i] = values->items[index / stride % values->count];
        }
        if (try_combination(self, from, &chosen)) {
            add_variant(self, from, &chosen);
        }
    }
    if (self->names.count == before && self->study->options.count == 0) {
        setting_reject(&from->require, "no combination of the macros of %s meets this", from->name);
    }
}

// A mistyped macro would time one program under many names, and so would one that is a constant.
static void check_use(const recipe *from, const setting *line)
{
    bool used = strings_contain(&from->words, line->key);
    for (size_t p = 0; p < from->pass_count; p++) {
        used = used || user_file_mentions(from->passes[p].file, line->key);
    }
    if (!used) {
        setting_reject(line,
                       "nothing uses %s: %s has no such parameter or macro, and the keys are "
                       "kernel, items, groups, group, shared, sampling, require and tolerance",
                       line->key, from->passes->file->path);
    }
    const user_file *code = from->passes->file;
    for (const token *at = code->words.items + 1; at->text[0]; at++) {
        if (isupper((unsigned char)line->key[0]) && token_is(at, line->key) && !at->directive &&
            token_is_name(at - 1) && token_is(at + 1, "=") && at[2].text[0] &&
            token_is(at + 3, ";")) {
            setting_reject(line, "%s is a constant of %s; make it a macro there", line->key,
                           code->path);
        }
    }
}

static void check_recipe(const recipe *from)
{
    for (const study_pass *pass = from->passes; pass < from->passes + from->pass_count; pass++) {
        for (size_t i = 0; i < pass->numbers.count; i++) {
            check_use(from, &pass->numbers.items[i].line);
        }
        for (size_t i = 0; i < pass->aliases.count; i++) {
            check_use(from, &pass->aliases.items[i]);
        }
        for (size_t i = 0; i < pass->array_count; i++) {
            check_use(from, &pass->arrays[i].line);
        }
    }
}

static void check_argument(const study_file *file, const setting *line)
{
    bool used = strings_contain(&file->words, line->key);
    for (size_t i = 0; i < file->file_count; i++) {
        used = used || user_file_mentions(file->files[i], line->key);
    }
    if (!used) {
        setting_reject(line, "nothing uses %s: no kernel has a parameter of that name", line->key);
    }
}

static void check_uses(const study_file *file)
{
    for (size_t i = 0; i < file->numbers.count; i++) {
        check_argument(file, &file->numbers.items[i].line);
    }
    for (size_t i = 0; i < file->array_count; i++) {
        const study_array *array = &file->arrays[i];
        check_argument(file, array->input ? &array->input->line : &array->truth->line);
    }
    for (size_t i = 0; i < file->variant_count; i++) {
        check_recipe(&file->variants[i]);
    }
    if (file->reference.pass_count) {
        check_recipe(&file->reference);
    }
}

static const char *find_baseline(const listing *self)
{
    const setting *line = &self->study->file->baseline;
    for (size_t i = 0; line->key && i < self->names.count; i++) {
        const study_variant *config = self->variants[i].config;
        if (strcmp(self->names.items[i], line->value) == 0 ||
            strcmp(config->from->name, line->value) == 0) {
            return self->names.items[i];
        }
    }
    if (line->key && self->study->options.count == 0) {
        setting_reject(line, "there is no variant %s", line->value);
    }
    return NULL;
}

void variants_add(hx_arena *arena, study_case *study, const strings *values)
{
    study_file *file = study->file;
    listing self = {.arena = arena, .study = study, .point = layout_at(arena, file, values)};
    for (size_t i = 0; i < file->file_count; i++) {
        file->files[i]->contract = &contract;
        file->files[i]->supports = "";
    }
    if (file->reference.pass_count) {
        const binding reference = binding_of_reference(arena, &self.point, TYPICAL_COMPUTE_UNITS);
        note_precision(file, &reference);
    }
    for (size_t i = 0; i < file->variant_count; i++) {
        add_combinations(&self, &file->variants[i]);
    }
    check_uses(file);
    if (self.names.count == 0) {
        hx_reject("%s: with these macros, `require` leaves no variant", file->path);
    }
    study->front.variants = self.variants;
    // On a backend that skips it, the first that runs everywhere takes its place.
    strings baselines = {0};
    const char *named = find_baseline(&self);
    strings_add(arena, &baselines, named ? named : self.names.items[0]);
    const hx_variant *portable = &self.variants[strings_find(&self.names, baselines.items[0])];
    for (size_t i = 0; i < self.names.count && portable->place == HX_ON_CUDA; i++) {
        portable = &self.variants[i];
    }
    strings_intern(arena, &baselines, portable->name);
    study->front.baselines = strings_join(arena, &baselines, ",");
}
