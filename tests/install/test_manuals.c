// The man page, --help and the completion, against the tables of commands and options.
#include "support.h"

#include "core/list.h"
#include "driver/cli/options.h"

#include <string.h>
#include <unistd.h>

static strings lines_of(const test_run run)
{
    assert_status(&run, 0);
    strings lines = strings_split(test_arena(), run.out, '\n');
    lines.count--; // the empty one after the last newline
    return lines;
}

static strings commands(void)
{
    strings names = {0};
    for (const command_row *command = command_table; command->name; command++) {
        strings_add(test_arena(), &names, command->name);
    }
    return names;
}

static strings commands_and_cases(void)
{
    strings names = commands();
    for (const hx_case *const *study = built_in_cases; *study; study++) {
        strings_add(test_arena(), &names, (*study)->name);
    }
    return names;
}

static strings options(const unsigned of_commands)
{
    strings names = {0};
    for (const option_row *option = option_table; option->name; option++) {
        if (option->commands & of_commands) {
            strings_add(test_arena(), &names, hx_format(test_arena(), "--%s", option->name));
        }
    }
    assert_true(names.count > 1);
    return names;
}

static void assert_same(const strings *listed, const strings *real)
{
    for (size_t i = 0; i < real->count; i++) {
        if (!strings_contain(listed, real->items[i])) {
            fail_msg("%s is not listed", real->items[i]);
        }
    }
    for (size_t i = 0; i < listed->count; i++) {
        if (!strings_contain(real, listed->items[i])) {
            fail_msg("%s is listed, but the program lacks it", listed->items[i]);
        }
    }
}

// The words that match a pattern in the headings of the entries between two sections.
static strings man_entries(const char *from, const char *to, const char *pattern)
{
    return lines_of(test_shell("groff -man -Tascii -P-cbou \"$BUILD/install/harness.1\" | "
                               "sed -n '/^%s/,/^%s/s/^ \\{7\\}\\([^ ]\\)/\\1/p' | grep -oe '%s'",
                               from, to, pattern));
}

static void the_man_page_has_an_entry_for_everything(void **state)
{
    (void)state;
    const strings words[] = {man_entries("CASES", "OPTIONS", "^[a-z][a-z]*"), commands_and_cases()};
    assert_same(&words[0], &words[1]);
    const strings flags[] = {man_entries("OPTIONS", "EXIT", "--[a-z-]*"), options(FOR_EVERY)};
    assert_same(&flags[0], &flags[1]);
    const strings variables[] = {
        man_entries("ENVIRONMENT", "FILES", "HARNESS_[A-Z_]*"),
        lines_of(test_shell("grep -rho 'getenv(\"HARNESS_[A-Z_]*' driver backends cases | "
                            "cut -d '\"' -f 2"))};
    assert_same(&variables[0], &variables[1]);
}

static void the_man_page_formats_without_a_warning(void **state)
{
    (void)state;
    const test_run run = test_shell("groff -man -ww -Tascii -P-cbou \"$BUILD/install/harness.1\"");
    assert_status(&run, 0);
    assert_string_equal(run.err, "");
    assert_contains(run.out, "PREFIX/share/harness");
}

static void help_has_every_command_and_option(void **state)
{
    (void)state;
    const strings words[] = {
        lines_of(test_shell(
            "\"$HARNESS\" --help | sed -n '/^usage/,/^$/s/^  harness \\([a-z]*\\).*/\\1/p'")),
        commands()};
    assert_same(&words[0], &words[1]);
    const strings flags[] = {
        lines_of(test_shell("\"$HARNESS\" --help | grep -oe '--[a-z][a-z-]*'")),
        options(FOR_EVERY)};
    assert_same(&flags[0], &flags[1]);
    const strings own[] = {
        lines_of(test_shell("\"$HARNESS\" compare --help | grep -oe '--[a-z][a-z-]*'")),
        options(FOR_COMPARE)};
    assert_same(&own[0], &own[1]);
}

static void the_manual_has_every_option(void **state)
{
    (void)state;
    const strings flags[] = {
        lines_of(test_shell("cut -d '|' -f 2 -s docs/manual.md | grep -oe '--[a-z][a-z-]*'")),
        options(FOR_EVERY)};
    assert_same(&flags[0], &flags[1]);
}

// What Tab offers at the end of the line.
static strings offered(const char *program, const char *line)
{
    return lines_of(test_shell(
        "COMP_LINE=\"%s %s\" bash -c 'source \"$BUILD/install/harness\"; COMP_POINT=${#COMP_LINE}; "
        "_harness; for each in \"${COMPREPLY[@]}\"; do echo \"$each\"; done'",
        program, line));
}

static void completion_offers_every_command_and_option(void **state)
{
    (void)state;
    const strings words[] = {offered("$HARNESS", ""), commands_and_cases()};
    assert_same(&words[0], &words[1]);
    for (const command_row *command = command_table; command->name; command++) {
        const strings flags[] = {offered("true", hx_format(test_arena(), "%s -", command->name)),
                                 options(command->bit)};
        assert_same(&flags[0], &flags[1]);
    }
}

static void completion_knows_which_options_take_a_value(void **state)
{
    (void)state;
    for (const option_row *option = option_table; option->name; option++) {
        const strings next = offered("true", hx_format(test_arena(), "--%s ", option->name));
        if (strings_contain(&next, "merge") != !option->value) {
            fail_msg("the completion is wrong about whether --%s takes a value", option->name);
        }
    }
}

static void completion_offers_the_programs_own_names(void **state)
{
    (void)state;
    static const char *const lines[][2] = {
        {"--seed 1 sc", "scatter"},
        {"scatter --variant ato", "atomic"},
        {"scatter --set bi", "bins="},
        {"all --preset=q", "quick"},
        {"--load $BUILD/harness-skeleton.so all --device opencl:0", "0"},
        {"scatter --max-error max_e", "max_error="},
        {"scatter -D sc", ""},
        {"scatter rn", "rng"},
        {"compare --ju", "--junit"},
        {"scatter --ju", ""},
        {"cases sp", "spgemm"},
        {"--load $BUILD/harness-skeleton.so skeleton --variant ", "careful naive"},
        {"rng --variant ato", ""},
    };
    for (size_t i = 0; i < HX_COUNT(lines); i++) {
        const strings names = offered("$HARNESS", lines[i][0]);
        assert_string_equal(strings_join(test_arena(), &names, " "), lines[i][1]);
    }
}

static void completion_never_starts_the_launcher(void **state)
{
    (void)state;
    const char *checkout = test_path("checkout");
    const test_run made =
        test_shell("mkdir -p '%s/ci' && cd '%s' && touch ci/setup && ln -s \"$BUILD\" build && "
                   "printf '#!/bin/sh\\necho started\\n' >harness && chmod +x harness",
                   checkout, checkout);
    assert_status(&made, 0);
    const strings names = offered(hx_format(test_arena(), "%s/harness", checkout), "s");
    assert_string_equal(strings_join(test_arena(), &names, " "), "scatter spgemm");
}

static void new_refuses_the_name_of_every_command_and_case(void **state)
{
    (void)state;
    const strings names = commands_and_cases();
    const char *folder = test_path("case");
    for (size_t i = 0; i < names.count; i++) {
        const test_run run = test_shell("\"$HARNESS\" new %s --out '%s'", names.items[i], folder);
        assert_status(&run, 2);
        assert_contains(run.err, "the name is taken");
    }
    assert_int_not_equal(access(folder, F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_man_page_has_an_entry_for_everything),
        cmocka_unit_test(the_man_page_formats_without_a_warning),
        cmocka_unit_test(help_has_every_command_and_option),
        cmocka_unit_test(the_manual_has_every_option),
        cmocka_unit_test(completion_offers_every_command_and_option),
        cmocka_unit_test(completion_knows_which_options_take_a_value),
        cmocka_unit_test(completion_offers_the_programs_own_names),
        cmocka_unit_test(completion_never_starts_the_launcher),
        cmocka_unit_test(new_refuses_the_name_of_every_command_and_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
