// The table of options.
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "commands.h"

// How a value is read. It follows from the type of the request's member.
typedef enum option_kind {
    OPTION_SWITCH, // with choices, true for the second
    OPTION_TEXT,
    OPTION_LIST,
    OPTION_COUNT,
    OPTION_SAMPLES,
    OPTION_POSITIVE,
    OPTION_SHARD,
    OPTION_BOUND,
} option_kind;

typedef struct option_row {
    const char *name; // without the dashes
    // NULL if it takes none. In lower case it is the choices, such as "warm|cold". The completion
    // goes by the words in capitals.
    const char *value;
    size_t member; // its offset in the request
    option_kind kind;
    unsigned commands; // the bits of those that use it; the others refuse it
    const char *help;  // no capital and no full stop
    char letter;       // of its short form, or 0
} option_row;

// Ends with a row without a name.
extern const option_row option_table[];

// Such as "-D, --define MACRO=V[,V...] +", where + marks one that can be repeated.
const char *option_usage(hx_arena *arena, const option_row *option);
// The long forms of the command's options, apart from those that every command has.
strings options_of(hx_arena *arena, const command_row *command);

#endif
