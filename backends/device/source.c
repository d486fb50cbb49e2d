// Assembles a kernel's source as one text. Includes are expanded here, because OpenCL drivers key
// their caches on the text that they are given and would miss a change in an included file.
#include "source.h"

#include "core/hash.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEPTH 16

typedef struct source_file {
    const char *name;
    const char *path;
    char *text;
    const struct source_file *includer; // NULL for the outermost
    int depth;
    uint64_t identity; // the same by whatever path it is reached
} source_file;

// The text after `#directive`, or NULL for any other line.
static const char *after_directive(const char *line, const char *directive)
{
    line += strspn(line, " \t");
    if (*line != '#') {
        return NULL;
    }
    line += 1 + strspn(line + 1, " \t");
    if (strncmp(line, directive, strlen(directive)) != 0) {
        return NULL;
    }
    line += strlen(directive);
    return line + strspn(line, " \t");
}

const char *source_included_name(hx_arena *arena, const char *line, const char bracket)
{
    const char *rest = after_directive(line, "include");
    return rest && *rest == bracket
               ? hx_format(arena, "%.*s", (int)strcspn(rest + 1, "\">"), rest + 1)
               : NULL;
}

static const char *beside(hx_arena *arena, const char *path, const char *name)
{
    const char *slash = name[0] == '/' ? NULL : strrchr(path, '/');
    return hx_format(arena, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
}

static uint64_t identify(const char *path)
{
    char absolute[PATH_MAX];
    return hash_text(realpath(path, absolute) ? absolute : path);
}

// A file that is not found is left to the compiler, since its branch may be skipped.
static bool resolve(hx_arena *arena, const source_files *files, const source_file *includer,
                    const char *name, source_file *found)
{
    *found = (source_file){.name = beside(arena, includer->name, name),
                           .path = beside(arena, includer->path, name),
                           .includer = includer,
                           .depth = includer->depth + 1};
    found->text = files->read(arena, found->path);
    if (!found->text) {
        found->name = name;
        found->path = hx_format(arena, "%s/%s", files->root, name);
        found->text = files->read(arena, found->path);
    }
    found->identity = identify(found->path);
    return found->text != NULL;
}

static bool includes_itself(const source_file *file)
{
    const source_file *outer = file->includer;
    while (outer && outer->identity != file->identity) {
        outer = outer->includer;
    }
    return outer != NULL;
}

static void mark_line(builder *source, const uint64_t line, const char *name)
{
    char *quotable = hx_format(source->arena, "%s", name);
    for (char *c = quotable; (c = strpbrk(c, "\"\\\r\n"));) {
        *c = '_';
    }
    builder_add(source, hx_format(source->arena, "#line %" PRIu64 " \"%s\"\n", line, quotable));
}

// Whether a block comment is open after the line.
static bool ends_in_comment(const char *line, bool open)
{
    char quote = '\0';
    for (const char *at = line; at[0] && at[1]; at++) {
        if (quote && *at == '\\') {
            at++;
        } else if (quote) {
            quote = (char)(*at == quote ? '\0' : quote);
        } else if (strncmp(at, open ? "*/" : "/*", 2) == 0) {
            open = !open;
            at++;
        } else if (!open && strncmp(at, "//", 2) == 0) {
            break;
        } else if (!open && strchr("\"'", *at)) {
            quote = *at;
        }
    }
    return open;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH
static void expand(builder *source, const source_files *files, const source_file *from,
                   strings *paths)
{
    hx_arena *arena = source->arena;
    strings_intern(arena, paths, from->path);
    mark_line(source, 1, from->name);
    bool shifted = false;
    bool once = false;
    bool in_comment = false;
    bool mark_due = false;
    char *rest = from->text;
    for (uint64_t number = 1; rest && *rest; number++) {
        const char *line = strsep(&rest, "\n");
        if (from->depth > MAX_DEPTH || source->length + strlen(line) > SOURCE_MAX_BYTES) {
            hx_reject("%s:%" PRIu64 ": a kernel has at most %zu MiB, with includes at most %d deep",
                      from->path, number, SOURCE_MAX_BYTES >> 20, MAX_DEPTH);
        }
        const char *code = in_comment ? "" : line;
        in_comment = ends_in_comment(line, in_comment);
        const char *name = source_included_name(arena, code, '"');
        const char *pragma = after_directive(code, "pragma");
        bool kept = false;
        source_file included;
        if (name && resolve(arena, files, from, name, &included)) {
            if (!includes_itself(&included)) {
                expand(source, files, &included, paths);
            }
        } else if (pragma && strncmp(pragma, "once", strlen("once")) == 0 && !once) {
            once = true;
            builder_add(source, hx_format(arena, "#ifndef HX_%" PRIX64 "\n#define HX_%" PRIX64 "\n",
                                          from->identity, from->identity));
        } else {
            builder_add(source, line);
            builder_add(source, "\n");
            kept = true;
        }
        builder_add(source, in_comment && !kept ? "/*\n" : "");
        // An include in a skipped branch shifts the count too, and hides its own correction.
        const bool replaced = name || !kept;
        const bool branch = after_directive(code, "el") || after_directive(code, "endif");
        shifted = shifted || replaced;
        mark_due = mark_due || replaced || (shifted && branch && line[strlen(line) - 1] != '\\');
        if (mark_due && !in_comment) {
            mark_due = false;
            mark_line(source, number + 1, from->name);
        }
    }
    builder_add(source, once ? "#endif\n" : "");
}

strings source_add_file(builder *source, const source_files *files, const char *name,
                        const char *path)
{
    const source_file file = {name, path, files->read(source->arena, path),
                              NULL, 0,    identify(path)};
    if (!file.text) {
        hx_fail("the kernel file %s is missing", name);
    }
    strings paths = {0};
    expand(source, files, &file, &paths);
    return paths;
}

void source_add_prelude(builder *source, const source_files *files, const char *name)
{
    const char *path = hx_format(source->arena, "backends/kernels/%s", name);
    source_add_file(source, files, path, hx_format(source->arena, "%s/%s", files->root, path));
}

const char *source_of_program(hx_arena *arena, const source_files *files, const char *name,
                              const char *path, const char *defines)
{
    builder source = {.arena = arena};
    source_add_defines(&source, defines);
    source_add_prelude(&source, files, "prelude.cl");
    source_add_file(&source, files, name, path);
    return source.text;
}

void source_add_defines(builder *source, const char *defines)
{
    char *rest = hx_format(source->arena, "%s", defines);
    for (char *name; (name = strtok_r(rest, " \t\n", &rest));) {
        char *equals = strchr(name, '=');
        if (equals) {
            *equals = '\0';
        }
        builder_add(source,
                    hx_format(source->arena, "#define %s %s\n", name, equals ? equals + 1 : "1"));
    }
}

void source_dump(hx_arena *arena, const char *name, const char *text)
{
    const char *folder = getenv("HARNESS_DUMP_KERNELS");
    if (!folder) {
        return;
    }
    const strings parts = strings_split(arena, name, '/');
    const char *target = hx_format(arena, "%s/%08" PRIx32 "-%s", folder, (uint32_t)hash_text(text),
                                   strings_join(arena, &parts, "-"));
    FILE *file = fopen(target, "we");
    const bool written = file && fputs(text, file) >= 0;
    if (!file || fclose(file) != 0 || !written) {
        hx_fail("cannot write %s", target);
    }
}

const char *source_locate(hx_arena *arena, const char *source, const long wanted)
{
    const char *file = "defines\"";
    long line = 1;
    for (long at = 1; at < wanted && strchr(source, '\n'); at++) {
        line++;
        if (strncmp(source, "#line ", strlen("#line ")) == 0 && strchr(source, '"')) {
            line = strtol(source + strlen("#line "), NULL, 10);
            file = strchr(source, '"') + 1;
        }
        source = strchr(source, '\n') + 1;
    }
    return hx_format(arena, "%.*s:%ld", (int)strcspn(file, "\""), file, line);
}
