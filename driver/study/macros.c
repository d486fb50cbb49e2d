// A name is a macro where the file uses it without declaring it.
#include "macros.h"

#include "driver/base/count.h"

#include <string.h>

// Within a preprocessor line, only a macro's body can declare.
static bool can_be_type(const token *at)
{
    return token_is_name(at) && !token_is(at, "return") && !token_is(at, "defined") &&
           !token_is(at - 1, "#") && !token_is(at - 1, "define");
}

bool macros_declared(const user_file *file, const char *name)
{
    for (const token *at = file->words.items + 1; at->text[0]; at++) {
        if (token_is(at, name) && at->directive == at[-1].directive && can_be_type(at - 1) &&
            at->directive == at[1].directive && at[1].text[0] && strchr(",)=;>", at[1].text[0])) {
            return true;
        }
    }
    return false;
}

static bool is_macro(const user_file *file, const char *name)
{
    return user_file_mentions(file, name) && !macros_declared(file, name);
}

// `blocks = n / 256` is no macro unless the file clearly takes it for one.
static bool gives_macro(const number_line *number, const user_file *file)
{
    const char *name = number->line.key;
    return is_macro(file, name) && (!number->derived || user_file_has_macro(file, name));
}

static void add_macro(hx_arena *arena, macro_list *to, const char *name, const char *value)
{
    if (!strings_contain(&to->names, name)) {
        strings_add(arena, &to->names, name);
        strings_add(arena, &to->values, value);
    }
}

// A literal such as 0.5f keeps its type.
static const char *spell(hx_arena *arena, const char *written, const quantity value)
{
    uint64_t count = 0;
    quantity constant;
    const bool literal = expression_try(written, NULL, &constant) &&
                         !parse_count(written, &count) && !strpbrk(written, " ^*/%()<>") &&
                         (!value.whole || !strpbrk(written + 1, "+-"));
    return literal ? written : quantity_text(arena, value);
}

static bool may_be_text(hx_arena *arena, const recipe *from, const char *name)
{
    for (const study_pass *pass = from->passes; pass < from->passes + from->pass_count; pass++) {
        const user_file called = {.words =
                                      tokens_split(arena, pass->function ? pass->function : "")};
        if (is_macro(pass->file, name) || user_file_mentions(&called, name)) {
            return true;
        }
    }
    return false;
}

macro_list macros_choose(hx_arena *arena, layout *names, const recipe *from, const strings *chosen)
{
    macro_list own = {0};
    for (size_t i = 0; i < chosen->count; i++) {
        const setting *line = &from->passes->numbers.items[i].line;
        const bool derived = from->passes->numbers.items[i].derived;
        const char *written = chosen->items[i];
        quantity value;
        const bool number = expression_try(written, names->scope, &value);
        if (number || derived || !may_be_text(arena, from, line->key)) {
            layout_add_number(arena, names, line, written);
        }
        add_macro(arena, &own, line->key, number ? spell(arena, written, value) : written);
    }
    return own;
}

macro_list macros_of_file(hx_arena *arena, const layout *names, const recipe *from,
                          const macro_list *own, const user_file *file)
{
    macro_list used = {0};
    for (size_t i = 0; i < own->names.count; i++) {
        if (gives_macro(&from->passes->numbers.items[i], file)) {
            add_macro(arena, &used, own->names.items[i], own->values.items[i]);
        }
    }
    const number_lines *shared = &names->study->numbers;
    for (size_t i = 0; i < shared->count; i++) {
        const char *name = shared->items[i].line.key;
        const variable *found = scope_find(names->scope, name);
        if (found->lane_count == 1 && user_file_has_macro(file, name) && is_macro(file, name)) {
            add_macro(arena, &used, name, quantity_text(arena, found->lanes[0]));
        }
    }
    return used;
}

// Whether the file defines the macro or asks about it, and so has its own idea of its absence.
static bool is_handled(const user_file *file, const char *name)
{
    const token *keyword = NULL;
    for (const token *at = file->words.items + 1; at->text[0]; at++) {
        keyword = at->directive != at[-1].directive ? at + 1 : keyword;
        if (at->directive && keyword && token_is(at, name) &&
            (at == keyword + 1 || strncmp(keyword->text, "if", 2) == 0 ||
             token_is(keyword, "elif"))) {
            return true;
        }
    }
    return false;
}

void macros_borrow(hx_arena *arena, macro_list *to, const study_file *study, const user_file *file,
                   const declaration *kernel)
{
    for (size_t v = 0; v <= study->variant_count; v++) {
        const recipe *other = v < study->variant_count ? &study->variants[v] : &study->reference;
        for (size_t i = 0; other->pass_count && i < other->passes->numbers.count; i++) {
            const number_line *number = &other->passes->numbers.items[i];
            const char *name = number->line.key;
            if (!strings_contain(&to->names, name) && gives_macro(number, file) &&
                !is_handled(file, name) && !declaration_uses(kernel, name)) {
                const char *first = number->values.items[0];
                quantity value;
                const bool constant = expression_try(first, NULL, &value);
                add_macro(arena, to, name,
                          constant          ? spell(arena, first, value)
                          : number->derived ? "1"
                                            : first);
            }
        }
    }
}

const char *macros_expand(hx_arena *arena, const macro_list *macros, const char *text)
{
    const tokens words = tokens_split(arena, text);
    for (token *at = words.items + 1; at->text[0]; at++) {
        const size_t index = strings_find(&macros->names, at->text);
        at->output = index < macros->names.count ? macros->values.items[index] : at->text;
    }
    return tokens_join(arena, &words);
}
