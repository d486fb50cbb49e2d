// Chooses the command.
#include "cli.h"

#include "commands.h"
#include "core/error.h"
#include "driver/plan/loaded.h"
#include "driver/run/provenance.h"
#include "driver/study/study.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static int dispatch(hx_arena *arena, const request *asked)
{
    if (asked->version) {
        printf("harness %s\n", provenance_version(arena));
        return EXIT_FINE;
    }
    if (asked->help || asked->words.count == 0) {
        fputs(help_text(arena, asked), asked->help ? stdout : stderr);
        return asked->help ? EXIT_FINE : EXIT_BAD_USAGE;
    }
    catalog known = catalog_open(arena, &asked->loads);
    const command_row *command = command_of(asked);
    for (size_t i = 1; command->reads_runs && i < asked->words.count; i++) {
        loaded_recall(arena, &known, asked->words.items[i]);
        study_recall(arena, &known, asked->words.items[i]);
    }
    request with_studies = *asked;
    if (command->bit & (FOR_RUN | FOR_CASES | FOR_REPRODUCE)) {
        study_add_files(arena, &known, &with_studies);
    }
    return command->run(arena, &known, &with_studies);
}

int main(int argc, char **argv)
{
    hx_arena *arena = hx_arena_new(NULL);
    const request asked = parse_arguments(arena, argc, argv);
    const int status = dispatch(arena, &asked);
    if (fflush(stdout) != 0) {
        hx_skip("cannot write to stdout: %s", strerror(errno));
    }
    hx_arena_free(arena);
    return status;
}
