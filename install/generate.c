// usage: generate man|completion SOURCE
// Prints the man page or the completion: the source, and what the program's tables say.
#include "core/error.h"
#include "driver/cli/options.h"

#include <harness/file.h>

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// A line of roff that stays text.
static void print_roff(const char *text)
{
    fputs("\\&", stdout);
    for (; *text; text++) {
        fputs(*text == '-' ? "\\-" : *text == '\\' ? "\\e" : (char[]){*text, '\0'}, stdout);
    }
    putchar('\n');
}

static void print_entry(hx_arena *arena, const char *term, const char *phrase)
{
    puts(".TP\n.B");
    print_roff(term);
    print_roff(hx_format(arena, "%c%s.", toupper((unsigned char)phrase[0]), phrase + 1));
}

static void print_commands(hx_arena *arena)
{
    for (const command_row *command = command_table; command->name; command++) {
        print_entry(arena, command_usage(arena, command), command->summary);
        if (command->more) {
            print_roff(command->more);
        }
        const strings names = options_of(arena, command);
        if (names.count) {
            puts(".br");
            print_roff(hx_format(arena, "Options: %s.", strings_join(arena, &names, ", ")));
        }
    }
}

static void print_options(hx_arena *arena)
{
    for (const option_row *option = option_table; option->name; option++) {
        print_entry(arena, option_usage(arena, option), option->help);
    }
}

static void print_man_page(hx_arena *arena, hx_file *source)
{
    for (const char *line; (line = hx_file_line(source));) {
        if (strcmp(line, ".\\\" commands") == 0) {
            print_commands(arena);
        } else if (strcmp(line, ".\\\" options") == 0) {
            print_options(arena);
        } else {
            puts(line);
        }
    }
}

static void print_command_names(void)
{
    printf("\n_harness_commands() {\n    echo");
    for (const command_row *command = command_table; command->name; command++) {
        printf(" %s", command->name);
    }
    puts("\n}");
}

static void print_option_names(const char *pattern, const unsigned commands)
{
    printf("    %s) echo", pattern);
    for (const option_row *option = option_table; option->name; option++) {
        if (option->commands & commands) {
            printf(" --%s", option->name);
        }
    }
    puts(" ;;");
}

static void print_options_by_command(void)
{
    puts("\n_harness_options() {\n    case $1 in");
    print_option_names("''", FOR_EVERY);
    for (const command_row *command = command_table + 1; command->name; command++) {
        print_option_names(command->name, command->bit);
    }
    print_option_names("*", FOR_RUN);
    puts("    esac\n}");
}

static void print_what_follows(void)
{
    puts("\n_harness_takes() {\n    case $1 in");
    for (const option_row *option = option_table; option->name; option++) {
        if (option->value && option->letter) {
            printf("    -%c) echo '%s' ;;\n", option->letter, option->value);
        }
        if (option->value) {
            printf("    --%s) echo '%s' ;;\n", option->name, option->value);
        }
    }
    puts("    -* | all) ;;");
    for (const command_row *command = command_table + 1; command->name; command++) {
        printf("    %s) echo '%s' ;;\n", command->name, command->operands);
    }
    puts("    *) echo CASE ;;\n    esac\n}");
}

static void print_completion(hx_file *source)
{
    for (const char *line; (line = hx_file_line(source));) {
        puts(line);
    }
    print_command_names();
    print_options_by_command();
    print_what_follows();
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        hx_reject("usage: generate man|completion SOURCE");
    }
    hx_arena *arena = hx_arena_new(NULL);
    hx_file *source = hx_file_open(arena, argv[2]);
    if (strcmp(argv[1], "man") == 0) {
        print_man_page(arena, source);
    } else {
        print_completion(source);
    }
    hx_arena_free(arena);
    return fflush(stdout) == 0 ? EXIT_FINE : EXIT_UNAVAILABLE;
}
