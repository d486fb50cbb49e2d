// The command that starts a user's own case: a copy of examples/case/ under another name, or a
// study file for a kernel.
#include "cli.h"

#include "commands.h"
#include "core/error.h"
#include "driver/base/document.h"
#include "driver/base/host.h"
#include "driver/base/install.h"
#include "driver/plan/module.h"
#include "driver/results/folder.h"
#include "driver/study/study.h"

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

// A study's paths start from its own folder.
static const char *path_from(hx_arena *arena, const char *folder, const char *path)
{
    const char *command[] = {"realpath", "--relative-to", folder, "--", path};
    const char *output = NULL;
    if (host_run(arena, NULL, &(strings){command, HX_COUNT(command)}, &output) != 0) {
        hx_skip("cannot find the way from %s to %s: %s", folder, path, output);
    }
    return hx_format(arena, "%.*s", (int)strcspn(output, "\n"), output);
}

static void write_study(hx_arena *arena, const char *name, const request *asked)
{
    if (asked->kernels.count > 1) {
        hx_reject("new takes one --kernel; add the others to the study as variants");
    }
    const char *kernel = asked->kernels.items[0];
    const char *path =
        hx_format(arena, "%s%s%s.ini", asked->out ? asked->out : "", asked->out ? "/" : "", name);
    struct stat status;
    if (lstat(path, &status) == 0) {
        hx_reject("%s exists, and is never overwritten", path);
    }
    const user_file *file = user_file_read(arena, kernel);
    if (asked->out) {
        folder_make(arena, asked->out);
    }
    builder text = {.arena = arena};
    builder_add(&text, study_template(arena, file,
                                      path_from(arena, asked->out ? asked->out : ".", kernel)));
    document_save(&text, path);
    printf("%s\n\nIts sizes, inputs and reference are guesses: read it, and then run\n  %s %s\n",
           path, quoted(arena, program_invocation_name), quoted(arena, path));
}

int command_new(hx_arena *arena, const catalog *known, const request *asked)
{
    const char *name = asked->words.items[1];
    check_name(arena, known, name);
    if (asked->kernels.count) {
        write_study(arena, name, asked);
        return EXIT_FINE;
    }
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
