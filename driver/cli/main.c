// Chooses the command.
#include "cli.h"

#include "driver/base/error.h"
#include "driver/results/loaded.h"
#include "driver/results/provenance.h"
#include "driver/user/user.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct command {
    const char *name;
    const char *usage;
    size_t min_words; // after the name
    size_t max_words;
    int (*run)(hx_arena *arena, const catalog *known, const request *asked);
} command;

static const command commands[] = {
    {"cases", "cases [CASE]", 0, 1, command_cases},
    {"devices", "devices", 0, 0, command_devices},
    {"inspect", "inspect FILE", 1, 1, command_inspect},
    {"plot", "plot DIR", 1, 1, command_plot},
    {"report", "report DIR", 1, 1, command_report},
    {"reproduce", "reproduce [CASE...] [OPTIONS]", 0, SIZE_MAX, command_reproduce},
    {"compare", "compare BASE NEW", 2, 2, command_compare},
    {"merge", "merge DIR... [--out DIR]", 1, SIZE_MAX, command_merge},
    {"new", "new NAME [--out DIR]", 1, 1, command_new},
};

static int dispatch(hx_arena *arena, const request *asked)
{
    if (asked->version) {
        printf("harness %s\n", provenance_version(arena));
        return EXIT_FINE;
    }
    if (asked->help || asked->words.count == 0) {
        fputs(options_help, asked->help ? stdout : stderr);
        return asked->help ? EXIT_FINE : EXIT_BAD_USAGE;
    }
    catalog known = catalog_open(arena, &asked->loads);
    const size_t words = asked->words.count - 1;
    for (const command *each = commands; each < commands + HX_COUNT(commands); each++) {
        if (strcmp(each->name, asked->words.items[0]) == 0) {
            if (words < each->min_words || words > each->max_words) {
                hx_reject("usage: harness %s", each->usage);
            }
            const bool reads_runs = each->run == command_plot || each->run == command_report ||
                                    each->run == command_merge;
            for (size_t i = 1; reads_runs && i <= words; i++) {
                loaded_recall(arena, &known, asked->words.items[i]);
            }
            return each->run(arena, &known, asked);
        }
    }
    request run = *asked;
    user_add_kernels(arena, &known, &run);
    return command_run(arena, &known, &run);
}

int main(int argc, char **argv)
{
    hx_arena *arena = hx_arena_new(NULL);
    const request asked = options_parse(arena, argc, argv);
    const int status = dispatch(arena, &asked);
    if (fflush(stdout) != 0) {
        hx_skip("cannot write to stdout: %s", strerror(errno));
    }
    hx_arena_free(arena);
    return status;
}
