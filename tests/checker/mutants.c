// Applies each rule at each place where it fits, outside comments and preprocessor lines.
#include "mutants.h"

#include <string.h>

static const char *const rules[][2] = {
    {" < ", " <= "},
    {" >= ", " > "},
    {" == ", " != "},
    {" != ", " == "},
    {" + ", " - "},
    {" - ", " + "},
    {" * ", " + "},
    {" += ", " = "},
    {" && ", " || "},
    {" = 0;", " = 1;"},
    {" + 1]", "]"},
    {"min(", "max("},
    {"get_global_id", "get_local_id"},
    {"barrier(CLK_LOCAL_MEM_FENCE);", ";"},
    {"const uint ", "const ushort "},
};

static char *code_of(hx_arena *arena, const char *line)
{
    char *code = hx_format(arena, "%s", line + strspn(line, " "));
    char *comment = strstr(code, "//");
    if (comment) {
        *(comment > code ? comment - 1 : comment) = '\0';
    }
    return code;
}

// A changed signature is refused before anything runs, and a loop that never ends takes long.
static bool is_pointless(const char *code, const char *at)
{
    return strstr(at, "const uint *") == at ||
           (strstr(code, "for (") == code && strstr(at, " += ") == at);
}

mutant_list mutants_of(hx_arena *arena, const char *source)
{
    mutant_list made = {0};
    const strings lines = strings_split(arena, source, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *original = lines.items[i];
        const char *code = code_of(arena, original);
        for (size_t r = 0; r < HX_COUNT(rules) && original[0] == ' '; r++) {
            for (const char *at = code; (at = strstr(at, rules[r][0])); at++) {
                if (is_pointless(code, at)) {
                    continue;
                }
                lines.items[i] = hx_format(arena, "%.*s%s%s", (int)(at - code), code, rules[r][1],
                                           at + strlen(rules[r][0]));
                strings_add(arena, &made.lines, lines.items[i]);
                strings_add(arena, &made.texts, strings_join(arena, &lines, "\n"));
            }
        }
        lines.items[i] = original;
    }
    return made;
}
