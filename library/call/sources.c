// Where the library reads its kernels: from itself, or from a folder.
#include "embedded.h"
#include "handle.h"

#include <stdio.h>
#include <string.h>

#define BUILT_IN "<built in>"

static char *read_embedded(hx_arena *arena, const char *path)
{
    for (const embedded_file *each = embedded_files; each->path; each++) {
        if (strcmp(each->path, path + strlen(BUILT_IN "/")) == 0) {
            return hx_format(arena, "%s", (const char *)each->text);
        }
    }
    return NULL;
}

const char *hk_header_text(const char *name)
{
    static const char folder[] = "library/include/";
    for (const embedded_file *each = embedded_files; name && each->path; each++) {
        if (strncmp(each->path, folder, strlen(folder)) == 0 &&
            strcmp(each->path + strlen(folder), name) == 0) {
            return (const char *)each->text;
        }
    }
    return NULL;
}

static void close_file(void *file)
{
    fclose(file);
}

static char *read_file(hx_arena *arena, const char *path)
{
    hx_arena *reading = hx_arena_new(arena);
    FILE *file = fopen(path, "re");
    builder text = {.arena = arena};
    if (file) {
        hx_arena_defer(reading, close_file, file);
        char block[BUFSIZ];
        size_t bytes = 0;
        do {
            bytes = fread(block, 1, sizeof block, file);
            builder_add_bytes(&text, block, bytes);
        } while (bytes > 0 && text.length <= SOURCE_MAX_BYTES);
    }
    hx_arena_free(reading);
    return text.text;
}

source_files sources_in(const char *folder)
{
    return folder ? (source_files){folder, read_file} : (source_files){BUILT_IN, read_embedded};
}
