// A command is one row here. Dispatch, --help, the man page and the completion follow from it.
#include "commands.h"

#include "cli.h"

#include <string.h>

const command_row command_table[] = {
    {"all", "| CASE...", 0, SIZE_MAX, command_run, FOR_RUN,
     .summary =
         "check, time and plot every case, or those named; a CASE may be a study file, NAME.ini"},
    {"cases", "[CASE]", 0, 1, command_cases, FOR_CASES,
     .summary = "list the cases, or one's variants, parameters and metrics",
     .more = "It also prints the signature that a kernel of your own must have."},
    {"devices", "", 0, 0, command_devices, FOR_DEVICES,
     .summary = "list the devices, and say why a backend is missing"},
    {"inspect", "FILE", 1, 1, command_inspect, FOR_INSPECT,
     .summary = "print what the reader sees in an input, as key=value lines"},
    {"plot", "DIR...", 1, SIZE_MAX, command_plot, FOR_PLOT, .reads_runs = true,
     .summary = "redraw a run's figures from its CSV, or draw several runs side by side"},
    {"tabulate", "FILE ROW STEPS", 3, 3, command_tabulate, FOR_TABULATE,
     .summary = "select, group and average a case's CSV, as its figures do",
     .more = "ROW, from 0, is a row of the device in question. The steps are in figures.md."},
    {"report", "DIR...", 1, SIZE_MAX, command_report, FOR_REPORT, .reads_runs = true,
     .summary = "advise again, and write a run's page, tables and JSON; or set runs side by side",
     .more = "The page is HTML, the tables are LaTeX and Markdown, and the JSON is Google "
             "Benchmark's."},
    {"reproduce", "[CASE...]", 0, SIZE_MAX, command_reproduce, FOR_REPRODUCE,
     .summary = "run and judge the published claims, and draw every figure",
     .more = "A claim that needs a GPU is judged from the recorded run where there is none."},
    {"compare", "BASE NEW", 2, 2, command_compare, FOR_COMPARE,
     .summary = "say which rows became faster, slower or wrong between two runs"},
    {"merge", "DIR...", 1, SIZE_MAX, command_merge, FOR_MERGE, .reads_runs = true,
     .summary = "join the shards of a run into a new folder",
     .more = "It names missing shards, and refuses those that do not belong together."},
    {"new", "NAME", 1, 1, command_new, FOR_NEW, .summary = "write a small working case of your own",
     .more = "It goes into the new folder NAME, with its kernel, build file, figure and claim. The "
             "commands that build and run it are printed. With --kernel it is the study file "
             "NAME.ini, which needs no C."},
    {0},
};

const command_row *command_find(const char *name)
{
    for (const command_row *command = command_table; command->name; command++) {
        if (strcmp(command->name, name) == 0) {
            return command;
        }
    }
    return NULL;
}

const command_row *command_of(const request *asked)
{
    const command_row *named = asked->words.count ? command_find(asked->words.items[0]) : NULL;
    return named ? named : command_table;
}

const char *command_title(const command_row *command)
{
    return command->bit == FOR_RUN ? "a run" : command->name;
}

const char *command_usage(hx_arena *arena, const command_row *command)
{
    return hx_format(arena, "%s%s%s", command->name, command->operands[0] ? " " : "",
                     command->operands);
}
