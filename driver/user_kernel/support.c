// A point is judged as a table of one row, by the conditions of the query language.
#include "support.h"

#include "core/error.h"
#include "driver/plan/catalog.h"
#include "driver/plan/point.h"
#include "driver/results/query/query.h"
#include "driver/results/table.h"

#include <string.h>

#define MACRO "SUPPORTS"

// The parameters and the traits.
static hx_table as_table(hx_arena *arena, const hx_point *point)
{
    hx_table table = {.arena = arena, .columns = case_parameter_names(arena, point->study)};
    strings cells = {0};
    for (size_t i = 0; i < table.columns.count; i++) {
        strings_add(arena, &cells, i < point->values.count ? point->values.items[i] : "");
    }
    for (const hx_trait *trait = point->study->traits; trait && trait->name; trait++) {
        const size_t at = strings_find(&point->traits, trait->name);
        strings_add(arena, &table.columns, trait->name);
        strings_add(arena, &cells, at < point->traits.count ? point->traits.items[at + 1] : "");
    }
    table_add_row(&table, &(table_row){.cells = cells.items});
    return table;
}

static const token *find_declaration(hx_arena *arena, const user_file *file)
{
    const token *found = NULL;
    for (const token *at = file->words.items + 1; at->text[0]; at++) {
        if (token_is(at, MACRO) && at->directive && token_is(at - 1, "define")) {
            if (found) {
                hx_reject("%s: " MACRO " is defined twice; it is read before any #if",
                          user_file_place(arena, file, at));
            }
            found = at;
        }
    }
    return found;
}

typedef struct declaration {
    hx_arena *arena;
    const hx_case *study;
    const char *text; // what follows the macro's name
    const char *conditions;
} declaration;

// A mistyped choice would skip the kernel everywhere, or nowhere.
static void check_choices(const declaration *self, const char *condition)
{
    const size_t length = strcspn(condition, "=!<>");
    const char *values = strchr(condition, '=');
    for (const hx_parameter *each = self->study->parameters; each && each->name; each++) {
        if (values && each->choices && strlen(each->name) == length &&
            strncasecmp(each->name, condition, length) == 0) {
            const strings listed = strings_split(self->arena, values + 1, ',');
            for (size_t i = 0; i < listed.count; i++) {
                parameter_normalise(self->arena, each, listed.items[i]);
            }
        }
    }
}

static void check_conditions(void *argument)
{
    const declaration *self = argument;
    const hx_table blank = as_table(self->arena, &(hx_point){.study = self->study});
    query_matches(self->arena, &blank, 0, self->conditions);
    char *rest = hx_format(self->arena, "%s", self->conditions);
    for (const char *condition; (condition = hx_text_word(&rest));) {
        check_choices(self, condition);
    }
}

static void parse(void *argument)
{
    declaration *self = argument;
    const char *open = self->text + strspn(self->text, " \t");
    const size_t length = *open == '"' ? strcspn(open + 1, "\"\n") : 0;
    if (length == 0 || open[1 + length] != '"') {
        hx_reject("write conditions in quotes on one line, such as \"type=f32 n<=2^20\"");
    }
    self->conditions = hx_format(self->arena, "%.*s", (int)length, open + 1);
    check_conditions(self);
}

static const char *supported_by_module(hx_arena *arena, const user_file *file, const hx_case *study)
{
    declaration found = {arena, study, .conditions = file->added->supports};
    error caught;
    if (found.conditions && error_catch(check_conditions, &found, &caught)) {
        hx_reject("%s: `supports` of %s: %s", file->path, file->added->name, caught.message);
    }
    return found.conditions ? found.conditions : "";
}

static const char *declared_conditions(hx_arena *arena, const user_file *file, const hx_case *study)
{
    if (file->added) {
        return supported_by_module(arena, file, study);
    }
    const token *name = find_declaration(arena, file);
    declaration found = {arena, study, name ? name[1].gap : "", ""};
    error caught;
    if (name && error_catch(parse, &found, &caught)) {
        hx_reject("%s: " MACRO ": %s", user_file_place(arena, file, name), caught.message);
    }
    return found.conditions;
}

// Only a list of values is consent: `type!=f64` does not ask for types that are added later.
static void add_defaults(hx_arena *arena, strings *alternative, const hx_case *study)
{
    const strings defaults = strings_split(arena, study->supported_by_default, ' ');
    const size_t declared = alternative->count;
    for (size_t i = 0; i < defaults.count; i++) {
        const size_t length = strcspn(defaults.items[i], "=!<>");
        bool named = false;
        for (size_t k = 0; k < declared; k++) {
            const char *own = alternative->items[k];
            named = named || (strncasecmp(own, defaults.items[i], length) == 0 && own[length] &&
                              strchr("=<>", own[length]));
        }
        if (!named) {
            strings_add(arena, alternative, defaults.items[i]);
        }
    }
}

const char *support_read(hx_arena *arena, const user_file *file, const hx_case *study)
{
    char *rest = hx_format(arena, "%s or", declared_conditions(arena, file, study));
    strings alternatives = {0};
    strings alternative = {0};
    for (const char *word; (word = hx_text_word(&rest));) {
        if (strcasecmp(word, "or") != 0) {
            strings_add(arena, &alternative, word);
            continue;
        }
        add_defaults(arena, &alternative, study);
        strings_add(arena, &alternatives, strings_join(arena, &alternative, " "));
        alternative = (strings){0};
    }
    return strings_join(arena, &alternatives, " or ");
}

void support_require(hx_arena *arena, const user_file *file, const hx_point *point)
{
    const hx_table table = as_table(arena, point);
    if (!query_matches(arena, &table, 0, file->supports)) {
        hx_skip("the %s supports only '%s'", file->added ? "module" : "kernel", file->supports);
    }
}
