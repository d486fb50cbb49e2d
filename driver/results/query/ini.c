// Reads sections of keys and values.
#include "ini.h"

#include "core/arena.h"
#include "core/error.h"

#include <harness/file.h>

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define MAX_FILE_BYTES ((size_t)1 << 20)

typedef struct reader {
    hx_arena *arena;
    const char *path;
    hx_file *file;
    strings allowed;
    builder value; // the latest one, which further lines may continue
    size_t indent; // of its key
} reader;

// With each run of white space as one blank, and none at the ends.
static void add_words(builder *to, const char *text, const size_t length)
{
    builder_add(to, "");
    bool gap = true;
    for (const char *c = text; c < text + length; c++) {
        const bool blank = isspace((unsigned char)*c);
        if (!blank) {
            builder_add(to, gap && to->length ? " " : "");
            builder_add_bytes(to, c, 1);
        }
        gap = blank;
    }
}

static char *tidy(hx_arena *arena, const char *text, const size_t length)
{
    builder words = {.arena = arena};
    add_words(&words, text, length);
    return words.text;
}

static const char *place_of(const reader *in)
{
    return hx_format(in->arena, "%s:%" PRIu64, in->path, hx_file_line_number(in->file));
}

static void cut_comment(char *line)
{
    for (char *c = line; *c; c++) {
        if (strchr("#;", *c) && (c == line || isspace((unsigned char)c[-1]))) {
            *c = '\0';
            return;
        }
    }
}

// Conditions are written name=value or name == value.
static bool is_spaced_key(const char *key, const char *equals)
{
    return key[0] && !strchr(key, ' ') && isspace((unsigned char)equals[-1]) && equals[1] != '=';
}

static void add_line(reader *in, ini_section *section, const char *line)
{
    const size_t length = strcspn(line, "=");
    const size_t indent = strspn(line, " \t");
    const bool any = in->allowed.count == 0;
    const bool continues = section->values.count && indent > (any ? in->indent : 0);
    char *key = tidy(in->arena, line, length);
    if (line[length] && (any ? !continues || is_spaced_key(key, line + length)
                             : strings_contain(&in->allowed, hx_text_lower(key)))) {
        if (strings_contain(&section->keys, key)) {
            hx_file_reject(in->file, "[%s] has %s twice", section->name, key);
        }
        strings_add(in->arena, &section->keys, key);
        strings_add(in->arena, &section->values, "");
        strings_add(in->arena, &section->places, place_of(in));
        in->indent = indent;
        in->value = (builder){.arena = in->arena};
        line += length + 1;
    } else if (!continues) {
        hx_file_reject(in->file, "expected KEY = VALUE, not '%.40s'%s%s", line,
                       any ? "" : "; the keys are ", strings_join(in->arena, &in->allowed, ", "));
    }
    add_words(&in->value, line, strlen(line));
    section->values.items[section->values.count - 1] = in->value.text;
}

const ini_section *ini_read(hx_arena *arena, const char *path, const char *keys)
{
    reader in = {arena, path, hx_file_open(arena, path),
                 .allowed = strings_split(arena, keys, ',')};
    ini_section *sections = NULL;
    size_t count = 0;
    size_t bytes = 0;
    for (char *line; (line = hx_file_line(in.file));) {
        bytes += strlen(line) + 1;
        if (bytes > MAX_FILE_BYTES) {
            hx_file_reject(in.file, "the file is larger than the limit of %zu bytes",
                           MAX_FILE_BYTES);
        }
        if (!keys) {
            cut_comment(line);
        }
        const char *text = tidy(arena, line, strlen(line));
        const size_t length = strlen(text);
        if (length == 0 || text[0] == '#') {
            continue;
        }
        if (text[0] == '[' && text[length - 1] == ']' && length > 2) {
            sections = arena_grow(arena, sections, count, sizeof *sections);
            sections[count++] =
                (ini_section){.name = tidy(arena, text + 1, length - 2), .where = place_of(&in)};
        } else if (count == 0) {
            hx_file_reject(in.file, "expected a [name] before '%.40s'", text);
        } else {
            add_line(&in, &sections[count - 1], line);
        }
    }
    sections = arena_grow(arena, sections, count, sizeof *sections);
    sections[count] = (ini_section){0};
    return sections;
}

const char *ini_value(const ini_section *section, const char *key, const char *otherwise)
{
    const size_t index = strings_find(&section->keys, key);
    return index < section->keys.count ? section->values.items[index] : otherwise;
}

void ini_blame(const ini_section *section, void (*function)(void *), void *argument)
{
    error caught;
    if (!error_catch(function, argument, &caught)) {
        return;
    }
    if (caught.kind == ERROR_REJECT) {
        hx_reject("%s: [%s]: %s", section->where, section->name, caught.message);
    }
    error_raise(&caught);
}
