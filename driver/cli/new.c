// The command that starts a user's own case, as a copy of examples/case/ under another name.
#include "cli.h"

#include "commands.h"
#include "core/error.h"
#include "driver/base/document.h"
#include "driver/base/host.h"
#include "driver/base/install.h"
#include "driver/plan/module.h"
#include "driver/results/folder.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define TEMPLATE_NAME "skeleton"
#define QUERY_KEYWORD "where" // ends the name of a case in a query

enum {
    MAX_NAME_LENGTH = 64
};

static void check_name(hx_arena *arena, const catalog *known, const char *name)
{
    const char *context = hx_format(arena, "new '%s'", name);
    if (strchr(name, '/')) {
        hx_reject("%s: give the case's name alone, and its folder with --out", context);
    }
    module_check_name(context, name);
    if (!islower((unsigned char)name[0]) || strlen(name) > MAX_NAME_LENGTH) {
        hx_reject("%s: a case's name starts with a letter and has at most %d characters", context,
                  MAX_NAME_LENGTH);
    }
    if (catalog_lookup(known, name) || command_find(name) || strcmp(name, QUERY_KEYWORD) == 0) {
        hx_reject("%s: the name is taken, by a %s", context,
                  catalog_lookup(known, name) ? "case" : "command or keyword");
    }
}

// As for a run, --out may be an empty folder.
static void claim_folder(hx_arena *arena, const char *folder, const bool chosen)
{
    struct stat status;
    if (lstat(folder, &status) == 0 && (!chosen || host_list(arena, folder).count)) {
        hx_reject("%s exists, and is never overwritten; choose a new folder with --out", folder);
    }
    folder_make(arena, folder);
}

static void add_renamed(builder *to, const char *text, const char *name)
{
    for (const char *at; (at = strstr(text, TEMPLATE_NAME)); text = at + strlen(TEMPLATE_NAME)) {
        builder_add_bytes(to, text, (size_t)(at - text));
        builder_add(to, name);
    }
    builder_add(to, text);
}

static void copy_renamed(hx_arena *arena, const char *from, const char *to, const char *name)
{
    builder text = {.arena = arena};
    hx_file *file = hx_file_open(arena, from);
    for (const char *line; (line = hx_file_line(file));) {
        add_renamed(&text, line, name);
        builder_add(&text, "\n");
    }
    document_save(&text, to);
}

static const char *quoted(hx_arena *arena, const char *word)
{
    return strings_command(arena, &(strings){&word, 1});
}

static void print_next_steps(hx_arena *arena, const char *folder, const char *name,
                             const char *pkg_config)
{
    const char *program = quoted(arena, program_invocation_name);
    const char *build = quoted(arena, hx_format(arena, "%s/build", folder));
    const char *module = quoted(arena, hx_format(arena, "%s/build/harness-%s.so", folder, name));
    printf("\nTo build it, run it, and judge its claim:\n");
    printf("  PKG_CONFIG_PATH=%s meson setup %s %s\n", quoted(arena, pkg_config), build,
           quoted(arena, folder));
    printf("  ninja -C %s\n", build);
    printf("  %s --load %s %s\n", program, module, name);
    printf("  %s --load %s reproduce %s\n", program, module, name);
}

int command_new(hx_arena *arena, const catalog *known, const request *asked)
{
    const char *name = asked->words.items[1];
    check_name(arena, known, name);
    const char *pkg_config = install_pkg_config_folder(arena);
    const char *template = install_data_path(arena, "examples/case");
    const strings files = host_list(arena, template);
    const char *folder = asked->out ? asked->out : name;
    claim_folder(arena, folder, asked->out != NULL);
    for (size_t i = 0; i < files.count; i++) {
        // Someone may have built or run the example where it stands.
        const char *from = hx_format(arena, "%s/%s", template, files.items[i]);
        struct stat status;
        if (stat(from, &status) == 0 && S_ISREG(status.st_mode)) {
            builder to = {.arena = arena};
            document_add(&to, "%s/", folder);
            add_renamed(&to, files.items[i], name);
            copy_renamed(arena, from, to.text, name);
            puts(to.text);
        }
    }
    print_next_steps(arena, folder, name, pkg_config);
    return EXIT_FINE;
}
