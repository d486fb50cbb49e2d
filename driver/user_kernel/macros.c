// Reads -D NAME=V,V, and tells a macro from a mistyped parameter.
#include "macros.h"

#include "driver/base/count.h"
#include "driver/plan/point.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum {
    MAX_COMBINATIONS = 1000
}; // for one file

static const char *name_of(hx_arena *arena, const char *define)
{
    return hx_format(arena, "%.*s", (int)strcspn(define, "="), define);
}

// C would read 2^12 as 14.
static const char *spell(hx_arena *arena, const char *value)
{
    uint64_t count = 0;
    return strchr(value, '^') && parse_count(value, &count) ? hx_format(arena, "%" PRIu64, count)
                                                            : value;
}

// A comma within brackets, as in min(n, 64), separates nothing.
static strings values_of(hx_arena *arena, const char *define)
{
    const char *start = strchr(define, '=') ? strchr(define, '=') + 1 : "1";
    strings values = {0};
    int depth = 0;
    for (const char *at = start;; at++) {
        depth += (*at == '(') - (*at == ')');
        if (*at == '\0' || (*at == ',' && depth == 0)) {
            const char *value = hx_format(arena, "%.*s", (int)(at - start), start);
            if (!value[0] || strpbrk(value, "\\\r\n")) {
                hx_reject("-D %s: each value is some text on one line, with no backslash", define);
            }
            strings_add(arena, &values, spell(arena, value));
            start = at + 1;
        }
        if (*at == '\0') {
            return values;
        }
    }
}

static bool is_parameter(hx_arena *arena, const catalog *chosen, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < chosen->count; i++) {
        const strings parameters = case_parameter_names(arena, chosen->cases[i]);
        found = found || strings_contain(&parameters, name);
    }
    return found;
}

static bool used_by_any(hx_arena *arena, const file_list *files, const char *name,
                        bool (*uses)(const user_file *, const char *))
{
    bool used = false;
    for (size_t i = 0; i < files->count; i++) {
        const user_file *file = files->items[i];
        used = used || uses(file, name) || contract_reads(arena, file->contract, name);
    }
    return used;
}

static void check_define(hx_arena *arena, const catalog *chosen, const file_list *files,
                         const char *define)
{
    const char *name = name_of(arena, define);
    const tokens words = tokens_split(arena, name);
    if (!token_is_name(&words.items[1]) || !token_is(&words.items[1], name)) {
        hx_reject("-D %s: write -D NAME, -D NAME=V or -D NAME=V,V", define);
    }
    if (is_parameter(arena, chosen, name)) {
        hx_reject("-D %s: %s is a parameter of the case; write --set %s", define, name, define);
    }
    if (files->count == 0) {
        hx_reject("-D %s: it defines a macro of a --kernel file, and none is given", define);
    }
    for (size_t i = 0; i < files->count; i++) {
        if (contract_defines(files->items[i]->contract, name)) {
            hx_reject("-D %s: the harness defines %s, from the device or the case's parameters",
                      define, name);
        }
    }
    if (!used_by_any(arena, files, name, user_file_mentions)) {
        hx_reject("-D %s: %s does not use %s", define,
                  files->count == 1 ? files->items[0]->path : "each --kernel file", name);
    }
}

// `constexpr int GROUP_SIZE = 128` would leave the launch at its default.
static void reject_constants(hx_arena *arena, const user_file *file)
{
    for (const token *at = file->words.items + 1; at->text[0]; at++) {
        if (isupper((unsigned char)at->text[0]) && token_is(at + 1, "=") &&
            !token_is(at + 2, "=") && contract_reads(arena, file->contract, at->text)) {
            hx_reject("%s: the harness reads %s only as a macro; write #define %s",
                      user_file_place(arena, file, at), at->text, at->text);
        }
    }
}

void macros_gather(hx_arena *arena, const catalog *chosen, const file_list *files, request *asked)
{
    for (size_t i = 0; i < files->count; i++) {
        reject_constants(arena, files->items[i]);
    }
    strings sets = {0};
    for (size_t i = 0; i < asked->sets.count; i++) {
        const char *set = asked->sets.items[i];
        const char *name = name_of(arena, set);
        const bool macro = strchr(set, '=') && !is_parameter(arena, chosen, name) &&
                           used_by_any(arena, files, name, user_file_has_macro);
        strings_add(arena, macro ? &asked->defines : &sets, set);
    }
    asked->sets = sets;
    for (size_t i = 0; i < asked->defines.count; i++) {
        check_define(arena, chosen, files, asked->defines.items[i]);
    }
}

macro_sweep macros_for(hx_arena *arena, const user_file *file, const strings *defines)
{
    macro_sweep sweep = {.values = hx_alloc(arena, defines->count, sizeof *sweep.values),
                         .combinations = 1};
    for (size_t i = 0; i < defines->count; i++) {
        const char *name = name_of(arena, defines->items[i]);
        if (user_file_mentions(file, name) || contract_reads(arena, file->contract, name)) {
            strings *known = &sweep.values[strings_intern(arena, &sweep.names, name)];
            const strings values = values_of(arena, defines->items[i]);
            for (size_t k = 0; k < values.count; k++) {
                strings_intern(arena, known, values.items[k]);
            }
        }
    }
    for (size_t i = 0; i < sweep.names.count; i++) {
        sweep.combinations *= sweep.values[i].count;
        if (sweep.combinations > MAX_COMBINATIONS) {
            hx_reject("%s: its macros have more combinations than the limit of %d", file->path,
                      MAX_COMBINATIONS);
        }
    }
    return sweep;
}

strings macros_combination(hx_arena *arena, const macro_sweep *sweep, const size_t index)
{
    strings chosen = {0};
    size_t stride = sweep->combinations;
    for (size_t i = 0; i < sweep->names.count; i++) {
        const strings *values = &sweep->values[i];
        stride /= values->count;
        strings_add(arena, &chosen, values->items[index / stride % values->count]);
    }
    return chosen;
}
