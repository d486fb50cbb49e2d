// Reads a user's file, and answers what can be told from its words.
#include "file.h"

#include "device/backend.h"
#include "driver/checked/sources.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

user_file *user_file_read(hx_arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        hx_reject("%s: --kernel needs a regular file", path);
    }
    user_file *file = hx_alloc(arena, 1, sizeof *file);
    file->path = path;
    file->cuda = hx_file_has_extension(hx_file_open(arena, path), ".cu");
    builder text = {.arena = arena};
    file->parts = source_add_file(&text, sources_on_disk(arena), path, path);
    file->text = text.text;
    file->words = tokens_split(arena, file->text);
    return file;
}

static bool find_word(const user_file *file, const char *name, const bool in_directive)
{
    for (const token *at = file->words.items + 1; at->text[0]; at++) {
        if (token_is(at, name) && (at->directive || !in_directive)) {
            return true;
        }
    }
    return false;
}

bool user_file_mentions(const user_file *file, const char *name)
{
    return find_word(file, name, false);
}

bool user_file_has_macro(const user_file *file, const char *name)
{
    bool lower_case = false;
    for (const char *c = name; *c; c++) {
        lower_case = lower_case || islower((unsigned char)*c);
    }
    return find_word(file, name, lower_case);
}

// Whether one of the two words stands before `name` in its declaration.
static bool declared_with(const token *name, const char *word, const char *other)
{
    for (const token *at = name - 1; at->text[0] && !strchr(";{}", at->text[0]); at--) {
        if (token_is(at, word) || token_is(at, other)) {
            return true;
        }
    }
    return false;
}

static bool names_kernel(const user_file *file, const token *at)
{
    return token_is_name(at) && token_is(at + 1, "(") &&
           (token_is(at - 1, "void") || token_is(at - 1, ")") || token_is(at - 1, "__global__")) &&
           strncmp(at->text, "__", 2) != 0 &&
           (file->cuda ? declared_with(at, "__global__", "__global__")
                       : declared_with(at, "kernel", "__kernel"));
}

static const token *find_kernel(const user_file *file, const char *kernel)
{
    for (const token *at = file->words.items + 1; at->text[0]; at++) {
        if (token_is(at, kernel) && names_kernel(file, at)) {
            return at;
        }
    }
    return NULL;
}

bool user_file_declares(const user_file *file, const char *kernel)
{
    return find_kernel(file, kernel) != NULL;
}

bool user_file_fixes_group(const user_file *file, const char *kernel)
{
    const token *name = find_kernel(file, kernel);
    return name && declared_with(name, "reqd_work_group_size", "GROUP_SIZE_IS");
}

bool user_file_ignores_a_swap(const user_file *file)
{
    for (token *at = file->words.items + 1; at->text[0]; at++) {
        const bool swap = token_is(at, "atomic_cmpxchg") || token_is(at, "atom_cmpxchg");
        const bool starts = at[-1].text[0] && strchr(";{}", at[-1].text[0]);
        const token *end = swap && starts ? token_closing(at + 1) : NULL;
        if (end && end->text[0] && token_is(end + 1, ";")) {
            return true;
        }
    }
    return false;
}

void user_file_reject_missing(hx_arena *arena, const user_file *file, const hx_entry *entry)
{
    strings found = {0};
    for (const token *at = file->words.items + 1; at->text[0]; at++) {
        if (names_kernel(file, at) && !token_is(at, entry->name)) {
            strings_intern(arena, &found, at->text);
        }
    }
    hx_reject("%s: no kernel is named %s%s%s. The case needs\n  %s", file->path, entry->name,
              found.count ? "; the file has " : "", strings_join(arena, &found, ", "),
              contract_signature(arena, entry, file->cuda));
}

const char *user_file_place(hx_arena *arena, const user_file *file, const token *word)
{
    long line = 1;
    for (const token *at = file->words.items; at <= word; at++) {
        for (const char *end = at->gap; (end = strchr(end, '\n')); end++) {
            line++;
        }
    }
    return source_locate(arena, file->text, line);
}

const char *user_file_find(hx_arena *arena, const user_file *file, const char *name)
{
    for (const token *at = file->words.items + 1; at->text[0]; at++) {
        if (token_is(at, name) && (token_is(at - 1, "define") || names_kernel(file, at))) {
            return user_file_place(arena, file, at);
        }
    }
    return NULL;
}

const char *user_file_locate(hx_arena *arena, const user_file *file, const char *name)
{
    const char *place = user_file_find(arena, file, name);
    return place ? place : file->path;
}
