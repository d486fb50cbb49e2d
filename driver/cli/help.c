// The text of --help, from the tables of commands and options.
#include "cli.h"

#include "driver/base/document.h"
#include "options.h"

#include <string.h>

enum {
    LINE_WIDTH = 100,
    TEXT_COLUMN = 32,
};

static const char question[] =
    "Which GPU technique is fastest within my error budget, on my data and my device?\n";

static const char ending[] =
    "\nexamples:\n"
    "  harness all\n"
    "  harness scatter --variant atomic --variant private --set bins=16,4096 --set n=2^20\n"
    "  harness scatter --kernel mine.cl -D GROUP_SIZE=64,256\n"
    "  harness rng --set range=1..6\n"
    "  harness spgemm --input email-Enron.mtx.gz --device cuda --require gpu\n"
    "\n"
    "exit status: 0 fine; 1 a wrong result, crash, timeout or failed claim; 2 bad usage or input;\n"
    "3 something required is unavailable, or nothing could run; 4 slower; 5 inconclusive\n";

// The term, and the text wrapped in a column beside it.
static void add_entry(builder *help, const char *term, const char *text)
{
    document_add(help, "  %-*s", TEXT_COLUMN - 2, term);
    size_t column = TEXT_COLUMN;
    char *rest = hx_format(help->arena, "%s", text);
    for (const char *word; (word = hx_text_word(&rest)); column += 1 + strlen(word)) {
        if (column + 1 + strlen(word) > LINE_WIDTH) {
            document_add(help, "\n%*s", TEXT_COLUMN, "");
            column = TEXT_COLUMN;
        }
        document_add(help, " %s", word);
    }
    builder_add(help, "\n");
}

static void add_commands(builder *help, const unsigned wanted)
{
    builder_add(help, "usage:\n");
    for (const command_row *command = command_table; command->name; command++) {
        if (command->bit & wanted) {
            add_entry(help,
                      hx_format(help->arena, "harness %s", command_usage(help->arena, command)),
                      command->summary);
        }
    }
}

static void add_options(builder *help, const unsigned wanted)
{
    builder_add(help, "\noptions (those marked + can be repeated):\n");
    for (const option_row *option = option_table; option->name; option++) {
        if (option->commands & wanted) {
            add_entry(help, option_usage(help->arena, option), option->help);
        }
    }
}

static void add_uses(builder *help)
{
    builder_add(help, "\neach command takes only its own options:\n");
    for (const command_row *command = command_table; command->name; command++) {
        const strings names = options_of(help->arena, command);
        if (names.count) {
            add_entry(help, command_title(command), strings_join(help->arena, &names, " "));
        }
    }
}

const char *help_text(hx_arena *arena, const request *asked)
{
    builder help = {.arena = arena};
    if (asked->words.count) {
        add_commands(&help, command_of(asked)->bit);
        add_options(&help, command_of(asked)->bit);
        return help.text;
    }
    document_add(&help, "%s\n", question);
    add_commands(&help, FOR_EVERY);
    add_options(&help, FOR_EVERY);
    add_uses(&help);
    builder_add(&help, ending);
    return help.text;
}
