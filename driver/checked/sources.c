// Reads kernel files as any other text that a user may have saved.
#include "sources.h"

#include "driver/base/install.h"

#include <harness/file.h>

#include <string.h>
#include <unistd.h>

static char *read_text(hx_arena *arena, const char *path)
{
    if (access(path, F_OK) != 0) {
        return NULL;
    }
    hx_arena *reading = hx_arena_new(arena);
    hx_file *file = hx_file_open(reading, path);
    builder text = {.arena = arena};
    builder_add(&text, "");
    for (const char *line; text.length <= 2 * SOURCE_MAX_BYTES && (line = hx_file_line(file));) {
        builder_add(&text, line);
        builder_add(&text, "\n");
    }
    hx_arena_free(reading);
    return text.text;
}

const source_files *sources_on_disk(hx_arena *arena)
{
    char *root = hx_format(arena, "%s", install_data_path(arena, ""));
    *strrchr(root, '/') = '\0';
    source_files *files = hx_alloc(arena, 1, sizeof *files);
    *files = (source_files){root, read_text};
    return files;
}
