// The commands, names, columns and stored runs of release 0.2.0 keep working.
#include "support.h"

#include "driver/base/host.h"
#include "driver/base/install.h"
#include "driver/results/folder.h"

#include <string.h>

#define RELEASE "tests/release/0.2.0"

static const char *stored_run(void)
{
    return install_data_path(test_arena(), RELEASE "/run");
}

static void its_variants_and_parameters_are_there(void **state)
{
    (void)state;
    const char *text = test_read(install_data_path(test_arena(), RELEASE "/names.txt"));
    const strings lines = strings_split(test_arena(), text, '\n');
    assert_true(lines.count >= 5);
    for (size_t i = 0; i < lines.count && lines.items[i][0]; i++) {
        const strings names = strings_split(test_arena(), lines.items[i], ' ');
        const test_run run = test_shell("\"$HARNESS\" cases %s", names.items[0]);
        assert_status(&run, 0);
        for (size_t k = 1; k < names.count; k++) {
            assert_contains(run.out, hx_format(test_arena(), "\n  %s ", names.items[k]));
        }
    }
}

// Later columns may stand between them.
static void assert_columns_kept(const char *name, const strings *then, const strings *now)
{
    size_t kept = 0;
    for (size_t i = 0; i < now->count && kept < then->count; i++) {
        kept += strcmp(now->items[i], then->items[kept]) == 0;
    }
    if (kept < then->count) {
        fail_msg("%s lost or moved the column %s", name, then->items[kept]);
    }
}

static void its_command_gives_its_files_columns_and_rows(void **state)
{
    (void)state;
    hx_arena *arena = test_arena();
    const char *command = facts_value(folder_facts(arena, stored_run()), "command");
    const char *folder = test_path("again");
    test_run run = test_shell("mkdir '%s' && cd '%s' && \"$HARNESS\" %s", folder, folder,
                              strchr(command, ' '));
    assert_status(&run, 0);
    run.dir = hx_format(arena, "%s/run", folder);
    const strings files = host_list(arena, stored_run());
    assert_true(files.count > 5);
    for (size_t i = 0; i < files.count; i++) {
        const char *name = files.items[i];
        assert_columns_kept(name,
                            table_columns(test_csv(hx_format(arena, "%s/%s", stored_run(), name))),
                            table_columns(test_table(&run, name)));
    }
    // With --set range, rng no longer repeats the published table's sweep: see CHANGELOG.md.
    const char *base = test_path("base");
    const test_run compared =
        test_shell("cp -R '%s' '%s' && sed -i '/,offset,1234,/d' '%s/rng.csv' && "
                   "\"$HARNESS\" compare '%s' '%s' --threshold 1000",
                   stored_run(), base, base, base, run.dir);
    assert_status(&compared, 0);
}

static void its_stored_run_is_drawn_reported_and_compared(void **state)
{
    (void)state;
    const char *copy = test_path("run");
    const test_run run = test_shell(
        "cp -R '%s' '%s' && cd '%s' && \"$HARNESS\" plot . && \"$HARNESS\" report . --max-error "
        "1e-3 "
        "&& \"$HARNESS\" compare . '%s' --strict --threshold 0.2 --markdown c.md --junit c.xml && "
        "ls . plots",
        stored_run(), copy, copy, stored_run());
    assert_status(&run, 0);
    static const char *const parts[] = {"Use buffer",     "Use atomic",
                                        "Use exchange",   "Use auto",
                                        "c.md\n",         "c.xml\n",
                                        "benchmark.json", "report.html",
                                        "advice.csv",     "scatter-throughput.opencl.svg"};
    for (size_t i = 0; i < HX_COUNT(parts); i++) {
        assert_contains(run.out, parts[i]);
    }
}

#define SMALL " --preset quick --device opencl --no-plots "
#define ITEMS "scatter --input items.csv --variant fixed --variant atomic" SMALL

// Those that the other tests here leave out, with every option of its manual.
static void its_other_commands_and_options_work(void **state)
{
    (void)state;
    static const char *const commands[][2] = {
        {"--version", "harness "},
        {"--help", "reproduce"},
        {"cases", "spgemm"},
        {"devices", "opencl:0"},
        {"inspect m.mtx", "\nrows=2\n"},
        {"new mine", "mine.c"},
        {ITEMS "--reproducible --max-error 1e-6 --save --seed 2 --timeout 200 --cache cold "
               "--require opencl",
         "CSV:"},
        {ITEMS "--shard 1/2 --resume --out run/shard-1", "CSV:"},
        {ITEMS "--shard 2/2 --resume --out run/shard-2", "CSV:"},
        {"merge run/shard-* --out run/merged --no-plots", "CSV:   run/merged"},
        {"spgemm --set op=ab --input m.mtx --input m.mtx --variant cxsparse --variant esc-basic "
         "--save" SMALL,
         "CSV:"},
        {"reproduce scatter --variant atomic --set n=4096 --claims claims.ini --recorded "
         "\"$RECORDED\"" SMALL,
         "holds"},
    };
    const char *folder = test_path("work");
    const test_run made = test_shell(
        "mkdir '%s' && cd '%s' && printf 'key,value\\n0,1\\n1,2\\n0,3\\n' >items.csv && "
        "printf '%%%%%%%%MatrixMarket matrix coordinate real general\\n2 2 1\\n1 1 3\\n' >m.mtx && "
        "cp '%s' claims.ini",
        folder, folder,
        test_file(
            "claims.ini",
            "[exact]\nstatement = Atomics lose nothing.\nreference = None\n"
            "query = max max_error from scatter where variant=atomic\npublished = at most 1e-3\n"));
    assert_status(&made, 0);
    for (size_t i = 0; i < HX_COUNT(commands); i++) {
        const test_run run = test_shell("cd '%s' && RECORDED='%s' && \"$HARNESS\" %s", folder,
                                        stored_run(), commands[i][0]);
        assert_status(&run, 0);
        assert_contains(run.out, commands[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_variants_and_parameters_are_there),
        cmocka_unit_test(its_command_gives_its_files_columns_and_rows),
        cmocka_unit_test(its_stored_run_is_drawn_reported_and_compared),
        cmocka_unit_test(its_other_commands_and_options_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
