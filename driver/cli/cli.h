// The command line and its commands. Each command returns the exit status.
#ifndef DRIVER_CLI_H
#define DRIVER_CLI_H

#include "driver/plan/catalog.h"
#include "driver/plan/request.h"
#include "driver/report/plot.h"

// Rejects unknown options, bad values, and an option that the command does not use.
request parse_arguments(hx_arena *arena, int argc, char **argv);
// For the command that was asked for, or for all if there is none.
const char *help_text(hx_arena *arena, const request *asked);
// Rejects a --max-error on a metric that is none of these.
void check_bounded_metrics(hx_arena *arena, const request *asked, const strings *metrics);

int command_run(hx_arena *arena, const catalog *known, const request *asked);
// The same without --kernel, giving the folder that it wrote.
int run_into_folder(hx_arena *arena, const catalog *known, const request *asked, const char **path);
// Draws a folder's figures, and says where they are.
plot_tally plot_and_report(hx_arena *arena, const char *folder);
// Only says so, for figures that were drawn into `folder` from those runs.
plot_tally plots_announced(hx_arena *arena, plot_tally plots, const strings *runs,
                           const char *folder);
// Here `asked->words` starts with the command's name, and has as many more as it takes.
int command_cases(hx_arena *arena, const catalog *known, const request *asked);
int command_devices(hx_arena *arena, const catalog *known, const request *asked);
int command_inspect(hx_arena *arena, const catalog *known, const request *asked);
int command_plot(hx_arena *arena, const catalog *known, const request *asked);
int command_tabulate(hx_arena *arena, const catalog *known, const request *asked);
int command_report(hx_arena *arena, const catalog *known, const request *asked);
int command_reproduce(hx_arena *arena, const catalog *known, const request *asked);
int command_compare(hx_arena *arena, const catalog *known, const request *asked);
int command_merge(hx_arena *arena, const catalog *known, const request *asked);
int command_new(hx_arena *arena, const catalog *known, const request *asked);

#endif
