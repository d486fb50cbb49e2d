// Encodes CSV records and appends them to files that are whole at every moment.
#include "records.h"

#include "driver/base/host.h"

#include <harness/file.h>

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Numbers and ranges such as -1.5e-07 and -3..4 are safe, and must stay as they are.
static bool needs_guard(const char *cell)
{
    cell += strspn(cell, "' ");
    return *cell && strchr("=+-@", *cell) && cell[strspn(cell, "0123456789.e+-")] != '\0';
}

const char *record_unguard(const char *cell)
{
    return cell[0] == '\'' && needs_guard(cell) ? cell + 1 : cell;
}

char *record_clean(hx_arena *arena, const char *text)
{
    char *cell = hx_format(arena, "%s", text);
    for (char *c = cell; *c; c++) {
        if (iscntrl((unsigned char)*c)) {
            *c = ' ';
        }
    }
    return cell;
}

static void add_cell(builder *to, const char *cell)
{
    // Readers trim the blanks around an unquoted cell.
    const bool quoted =
        strpbrk(cell, ",\"") || (*cell && (*cell == ' ' || strchr(cell, 0)[-1] == ' '));
    builder_add(to, quoted ? "\"" : "");
    builder_add(to, needs_guard(cell) ? "'" : "");
    for (const char *c = cell; *c; c++) {
        builder_add_bytes(to, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    }
    builder_add(to, quoted ? "\"" : "");
}

void record_add(builder *to, const strings *cells)
{
    hx_arena *arena = hx_arena_new(to->arena);
    for (size_t i = 0; i < cells->count; i++) {
        builder_add(to, i ? "," : "");
        add_cell(to, record_clean(arena, cells->items[i]));
    }
    builder_add(to, "\n");
    hx_arena_free(arena);
}

struct record_file {
    const char *path;
    int descriptor;
    off_t whole_bytes;
};

static void close_file(void *file)
{
    close(((record_file *)file)->descriptor);
}

void record_cannot_create(const char *path)
{
    if (errno == ENOSPC || errno == EDQUOT) {
        hx_skip("cannot create %s: %s", path, strerror(errno));
    }
    hx_reject("cannot create %s: %s", path, strerror(errno));
}

static record_file *open_file(hx_arena *arena, const char *path, const strings *heading,
                              const int flags)
{
    record_file *file = hx_alloc(arena, 1, sizeof *file);
    file->path = hx_format(arena, "%s", path);
    file->descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | flags, 0666);
    if (file->descriptor < 0) {
        record_cannot_create(path);
    }
    hx_arena_defer(arena, close_file, file);
    file->whole_bytes = lseek(file->descriptor, 0, SEEK_END);
    builder record = {.arena = arena};
    record_add(&record, heading);
    char *found = hx_alloc(arena, record.length + 1, 1);
    if (file->whole_bytes == 0) {
        record_file_append(file, &record);
    } else if (pread(file->descriptor, found, record.length, 0) < 0 ||
               strcmp(found, record.text) != 0) {
        hx_reject("%s:1: the columns are not those that this run writes", path);
    }
    return file;
}

record_file *record_file_create(hx_arena *arena, const char *path, const strings *heading)
{
    return open_file(arena, path, heading, O_EXCL);
}

record_file *record_file_open(hx_arena *arena, const char *path, const strings *heading)
{
    return open_file(arena, path, heading, 0);
}

void record_file_replace(const char *path, const builder *records)
{
    const char *slash = strrchr(path, '/');
    const char *hidden =
        hx_format(records->arena, "%.*s.partial", slash ? (int)(slash - path) + 1 : 0, path);
    const int descriptor = open(hidden, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        record_cannot_create(path);
    }
    const bool written =
        host_write(descriptor, records->text, records->length) && fsync(descriptor) == 0;
    if (close(descriptor) != 0 || !written || rename(hidden, path) != 0) {
        const int cause = errno;
        unlink(hidden);
        hx_skip("cannot write %s: %s; no result was changed", path, strerror(cause));
    }
}

void record_file_append(record_file *file, const builder *records)
{
    if (!host_write(file->descriptor, records->text, records->length)) {
        const int cause = errno;
        const bool whole = ftruncate(file->descriptor, file->whole_bytes) == 0;
        hx_skip("cannot write %s: %s; %s", file->path, strerror(cause),
                whole ? "the rows before are kept" : "its last line is cut off");
    }
    file->whole_bytes += (off_t)records->length;
}

const char *record_number(hx_arena *arena, const double value)
{
    return isfinite(value) ? hx_format(arena, "%s", hx_text_from_number(value).text) : "";
}
