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
    hx_file *file;
    strings allowed;
    builder value; // the latest one, which further lines may continue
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

static void add_line(reader *in, ini_section *section, const char *line)
{
    const size_t length = strcspn(line, "=");
    const char *key = hx_text_lower(tidy(in->arena, line, length));
    if (line[length] && strings_contain(&in->allowed, key)) {
        if (strings_contain(&section->keys, key)) {
            hx_file_reject(in->file, "[%s] has %s twice", section->name, key);
        }
        strings_add(in->arena, &section->keys, key);
        strings_add(in->arena, &section->values, "");
        in->value = (builder){.arena = in->arena};
        line += length + 1;
    } else if (!isspace((unsigned char)line[0]) || section->values.count == 0) {
        hx_file_reject(in->file, "expected KEY = VALUE, not '%.40s'; the keys are %s", line,
                       strings_join(in->arena, &in->allowed, ", "));
    }
    add_words(&in->value, line, strlen(line));
    section->values.items[section->values.count - 1] = in->value.text;
}

const ini_section *ini_read(hx_arena *arena, const char *path, const char *keys)
{
    reader in = {arena, hx_file_open(arena, path), .allowed = strings_split(arena, keys, ',')};
    ini_section *sections = NULL;
    size_t count = 0;
    size_t bytes = 0;
    for (const char *line; (line = hx_file_line(in.file));) {
        bytes += strlen(line) + 1;
        if (bytes > MAX_FILE_BYTES) {
            hx_file_reject(in.file, "the file is larger than the limit of %zu bytes",
                           MAX_FILE_BYTES);
        }
        const char *text = tidy(arena, line, strlen(line));
        const size_t length = strlen(text);
        if (length == 0 || text[0] == '#') {
            continue;
        }
        if (text[0] == '[' && text[length - 1] == ']' && length > 2) {
            sections = arena_grow(arena, sections, count, sizeof *sections);
            sections[count++] = (ini_section){
                .name = tidy(arena, text + 1, length - 2),
                .where = hx_format(arena, "%s:%" PRIu64, path, hx_file_line_number(in.file))};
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
