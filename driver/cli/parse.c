// Reads the command line into a request, by the tables of options and commands.
#include "cli.h"

#include "driver/base/count.h"
#include "driver/base/document.h"
#include "driver/run/cluster/shard.h"
#include "options.h"

#include <ctype.h>
#include <getopt.h>
#include <string.h>

enum {
    CODE_OF_WORD = 1,       // getopt's, for an argument that is no option
    CODE_OF_FIRST_ROW = 256 // past every letter
};

// The table in getopt's forms.
typedef struct grammar {
    struct option *names;
    builder letters;
    size_t count;
} grammar;

static grammar grammar_of_table(hx_arena *arena)
{
    grammar made = {.letters = {.arena = arena}};
    while (option_table[made.count].name) {
        made.count++;
    }
    made.names = hx_alloc(arena, made.count + 1, sizeof *made.names);
    builder_add(&made.letters, "-:");
    for (size_t i = 0; i < made.count; i++) {
        const option_row *option = &option_table[i];
        made.names[i] =
            (struct option){option->name, option->value ? required_argument : no_argument, NULL,
                            CODE_OF_FIRST_ROW + (int)i};
        if (option->letter) {
            document_add(&made.letters, "%c%s", option->letter, option->value ? ":" : "");
        }
    }
    return made;
}

// NULL for an unknown option. getopt takes any unique prefix, which a later option could make
// ambiguous and so break a script.
static const option_row *row_of(const int code, const char *word)
{
    if (code >= CODE_OF_FIRST_ROW) {
        const option_row *option = &option_table[code - CODE_OF_FIRST_ROW];
        return strcspn(word + 2, "=") == strlen(option->name) ? option : NULL;
    }
    for (const option_row *option = option_table; option->name; option++) {
        if (option->letter == code) {
            return option;
        }
    }
    return NULL;
}

// The value's place among the option's choices, or 0 if it has none.
static size_t choice_of(hx_arena *arena, const option_row *option, const char *value)
{
    if (!option->value || !islower((unsigned char)option->value[0])) {
        return 0;
    }
    const strings choices = strings_split(arena, option->value, '|');
    if (!strings_contain(&choices, value)) {
        hx_reject("--%s %s: the values are %s", option->name, value,
                  strings_join(arena, &choices, ", "));
    }
    return strings_find(&choices, value);
}

static bool add_bound(hx_arena *arena, demands *wanted, const char *text)
{
    const char *equals = strchr(text, '=');
    error_bound bound = {equals ? hx_format(arena, "%.*s", (int)(equals - text), text) : NULL, 0};
    if (equals == text || hx_text_real(equals ? equals + 1 : text, &bound.limit) != HX_PARSED ||
        !(bound.limit >= 0)) {
        return false;
    }
    demands_add_bound(arena, wanted, bound);
    return true;
}

static bool parse_samples(const char *text, uint32_t *samples)
{
    uint64_t count = 0;
    const bool valid = parse_count(text, &count) && count >= 1 && count <= MOST_SAMPLES;
    *samples = (uint32_t)count;
    return valid;
}

// Returns NULL, or what the option needs in place of this value.
static const char *store(hx_arena *arena, const option_row *option, const char *value, void *member)
{
    const size_t choice = choice_of(arena, option, value);
    switch (option->kind) {
    case OPTION_SWITCH:
        *(bool *)member = !option->value || choice == 1;
        break;
    case OPTION_TEXT:
        *(const char **)member = value;
        break;
    case OPTION_LIST:
        strings_add(arena, member, value);
        break;
    case OPTION_COUNT:
        return parse_count(value, member) ? NULL : "a whole number from 0 to 2^64 - 1";
    case OPTION_SAMPLES:
        return parse_samples(value, member)
                   ? NULL
                   : hx_format(arena, "a whole number from 1 to %d", MOST_SAMPLES);
    case OPTION_POSITIVE:
        return hx_text_real(value, member) == HX_PARSED && *(double *)member > 0
                   ? NULL
                   : hx_format(arena, "%s, a number above 0", option->value);
    case OPTION_SHARD:
        return shard_parse(arena, value, member)
                   ? NULL
                   : hx_format(arena, "I/N, such as 3/8, with I from 1 to N and N at most %d",
                               MAX_SHARDS);
    case OPTION_BOUND:
        return add_bound(arena, member, value)
                   ? NULL
                   : "a number from 0, alone or after a metric, such as 1e-6 or max_error=1e-6";
    }
    return NULL;
}

static HX_NORETURN void refuse(hx_arena *arena, const command_row *command,
                               const option_row *option)
{
    strings users = {0};
    for (const command_row *each = command_table; each->name; each++) {
        if (option->commands & each->bit) {
            strings_add(arena, &users, command_title(each));
        }
    }
    hx_reject("%s does not take --%s, which is for %s", command_title(command), option->name,
              strings_join(arena, &users, ", "));
}

// `given` says for each row of the table whether the command line has it.
static void check_command(hx_arena *arena, const request *asked, const bool *given)
{
    const command_row *command = command_of(asked);
    const size_t operands = asked->words.count - 1;
    if (operands < command->min_operands || operands > command->max_operands) {
        hx_reject("usage: harness %s", command_usage(arena, command));
    }
    for (size_t i = 0; option_table[i].name; i++) {
        if (given[i] && !(option_table[i].commands & command->bit)) {
            refuse(arena, command, &option_table[i]);
        }
    }
    if (asked->resume && !asked->out) {
        hx_reject("--resume needs --out DIR, the folder of the run to continue");
    }
}

static const option_row *take_option(hx_arena *arena, request *asked, const int code,
                                     const char *word, const char *value)
{
    if (code == ':' || (value && !value[0])) {
        hx_reject("%s needs a value; see --help", word);
    }
    const option_row *option = row_of(code, word);
    if (!option) {
        hx_reject("unknown option '%s'; see --help", word);
    }
    const char *needs = store(arena, option, value ? value : "", (char *)asked + option->member);
    if (needs) {
        hx_reject("--%s %s: needs %s", option->name, value, needs);
    }
    return option;
}

request parse_arguments(hx_arena *arena, const int argc, char **argv)
{
    request asked = {
        .seed = DEFAULT_SEED, .timeout = DEFAULT_TIMEOUT_SECONDS, .threshold = DEFAULT_THRESHOLD};
    for (int i = 1; i < argc; i++) {
        strings_add(arena, &asked.arguments, argv[i]);
    }
    const grammar known = grammar_of_table(arena);
    bool *given = hx_alloc(arena, known.count, sizeof *given);
    for (;;) {
        const char *word = argv[optind];
        const int code = getopt_long(argc, argv, known.letters.text, known.names, NULL);
        if (code == -1) {
            break;
        }
        if (code == CODE_OF_WORD) {
            strings_add(arena, &asked.words, optarg);
        } else {
            given[take_option(arena, &asked, code, word, optarg) - option_table] = true;
        }
    }
    for (int i = optind; i < argc; i++) {
        strings_add(arena, &asked.words, argv[i]);
    }
    if (asked.words.count && !asked.help && !asked.version) {
        check_command(arena, &asked, given);
    }
    return asked;
}
