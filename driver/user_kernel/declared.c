// A choice that a user's file makes by #define MACRO "CHOICE".
#include "file.h"

#include <string.h>
#include <strings.h>

size_t hx_user_declared(const hx_trial *trial, const char *macro, const char *choices)
{
    hx_arena *arena = hx_trial_arena(trial);
    const user_file *file = ((const user_kernel *)hx_trial_variant(trial)->config)->file;
    if (file->added) { // a module has no source to declare it in
        return 0;
    }
    const strings listed = strings_split(arena, choices, ',');
    size_t chosen = SIZE_MAX;
    for (const token *at = file->words.items + 1; at->text[0]; at++) {
        const char *value = at[1].gap + strspn(at[1].gap, " \t");
        // Without quotes, the macro is the file's own business.
        if (!at->directive || !token_is(at, macro) || !token_is(at - 1, "define") ||
            *value != '"') {
            continue;
        }
        if (chosen != SIZE_MAX) {
            hx_reject("%s: %s is defined twice; it is read before any #if",
                      user_file_place(arena, file, at), macro);
        }
        const char *name = hx_format(arena, "%.*s", (int)strcspn(value + 1, "\"\n"), value + 1);
        for (chosen = 0; chosen < listed.count && strcasecmp(listed.items[chosen], name) != 0;) {
            chosen++;
        }
        if (chosen == listed.count) {
            hx_reject("%s: %s is \"%s\"; the choices are %s", user_file_place(arena, file, at),
                      macro, name, strings_join(arena, &listed, ", "));
        }
    }
    return chosen == SIZE_MAX ? 0 : chosen;
}
