// Remembers the folders of loaded cases. Like the modules, they belong to the whole process.
#include "case_files.h"

#include "install.h"

#include <string.h>
#include <unistd.h>

typedef struct own_folder {
    const char *name;
    const char *path;
    struct own_folder *next;
} own_folder;

static own_folder *folders;

static void forget(void *entry)
{
    own_folder **link = &folders;
    while (*link != entry) {
        link = &(*link)->next;
    }
    *link = (*link)->next;
}

void case_files_add(hx_arena *arena, const char *name, const char *folder)
{
    own_folder *entry = hx_alloc(arena, 1, sizeof *entry);
    *entry = (own_folder){name, folder, folders};
    folders = entry;
    hx_arena_defer(arena, forget, entry);
}

const char *case_folder(const char *name)
{
    for (const own_folder *each = folders; name && each; each = each->next) {
        if (strcmp(each->name, name) == 0) {
            return each->path;
        }
    }
    return NULL;
}

// A file that is in neither place is missed where its author would put it.
static const char *own_or_ours(hx_arena *arena, const char *name, const char *file,
                               const char *from_root)
{
    const char *ours = install_data_path(arena, from_root);
    const char *folder = case_folder(name);
    if (!folder) {
        return ours;
    }
    const char *own = hx_format(arena, "%s/%s", folder, file);
    return access(own, F_OK) != 0 && access(ours, F_OK) == 0 ? ours : own;
}

const char *case_file(hx_arena *arena, const char *name, const char *file)
{
    return own_or_ours(arena, name, file, hx_format(arena, "cases/%s/%s", name, file));
}

const char *case_kernel_path(hx_arena *arena, const char *name, const char *path)
{
    return path[0] == '/' ? path : own_or_ours(arena, name, path, path);
}

const char *case_kernel_shown(hx_arena *arena, const char *name, const char *path)
{
    const char *absolute = case_kernel_path(arena, name, path);
    const bool ours = strcmp(absolute, install_data_path(arena, path)) == 0;
    return ours && install_is_build_tree() ? path : absolute;
}
