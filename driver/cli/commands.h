// The table of commands.
#ifndef DRIVER_COMMANDS_H
#define DRIVER_COMMANDS_H

#include "driver/plan/catalog.h"
#include "driver/plan/request.h"

// An option names the commands that use it by these.
enum command_bit {
    FOR_RUN = 1 << 0,
    FOR_CASES = 1 << 1,
    FOR_DEVICES = 1 << 2,
    FOR_INSPECT = 1 << 3,
    FOR_PLOT = 1 << 4,
    FOR_REPORT = 1 << 5,
    FOR_REPRODUCE = 1 << 6,
    FOR_COMPARE = 1 << 7,
    FOR_MERGE = 1 << 8,
    FOR_NEW = 1 << 9,
    FOR_TABULATE = 1 << 10,
    FOR_EVERY = (1 << 11) - 1,
};

typedef struct command_row {
    const char *name;
    const char *operands; // as the user reads them; the completion goes by these words too
    size_t min_operands;
    size_t max_operands;
    int (*run)(hx_arena *arena, const catalog *known, const request *asked);
    enum command_bit bit;
    bool reads_runs;     // its operands are runs, whose loaded cases it needs
    const char *summary; // no capital and no full stop
    const char *more;    // sentences for the man page, or NULL
} command_row;

// Ends with a row without a name. The first is a run, which the name of any case starts too.
extern const command_row command_table[];

// NULL for a word that is no command.
const command_row *command_find(const char *name);
// The command that the first word asks for.
const command_row *command_of(const request *asked);
// Its name in a sentence.
const char *command_title(const command_row *command);
// Such as "compare BASE NEW".
const char *command_usage(hx_arena *arena, const command_row *command);

#endif
