// The recommendation, on rows that are made up for the test and the real cases' advice.ini.
#include "support.h"

#include "driver/plan/catalog.h"
#include "driver/report/advice.h"

#include <string.h>

#define HEADING "case,backend,device,variant,n,status,time_s,time_q1_s,time_q3_s,rate,max_error,"
#define INTERP HEADING "memory_bytes,pack_s\n"
#define HARDWARE "interp,cuda,Card,hardware,1,ok,2,1.9,2.1,0.5,0.002,4e6,\n"
#define BUFFER "interp,cuda,Card,buffer,1,ok,4,3.9,4.1,0.25,1e-7,4e6,\n"
#define SCATTER HEADING "overflows,scratch_bytes,distinct_results,type\n"
#define ATOMIC "scatter,cuda,Card,atomic,1,ok,1,1,1,5,0,0,0,1,f32\n"
#define GPU "device_type.cuda:0,gpu\n"

static const char *advice(const char *name, const char *facts, const char *csv)
{
    hx_arena *arena = test_arena();
    const hx_table *run = test_csv(
        test_file("run.csv", hx_format(arena, "key,value\ndevice.cuda:0,Card\n%s", facts)));
    const demands wanted = demands_recorded(arena, run);
    const catalog known = catalog_open(arena, &(strings){0});
    const strings sentences = advice_for(arena, catalog_find(arena, &known, name), run, &wanted,
                                         test_csv(test_file("rows.csv", csv)));
    return strings_join(arena, &sentences, " ");
}

static void the_fastest_is_named_with_its_costs(void **state)
{
    (void)state;
    assert_string_equal(
        advice("interp", GPU,
               INTERP HARDWARE BUFFER "interp,cuda,Card,model8,1,ok,0.1,0.1,0.1,10,0.002,4e6,\n"
                                      "interp,cuda,Card,packed,1,ok,1,1,1,1,1e-7,3.2e7,6.5\n"),
        "Use packed (cases/interp/kernels/packed.cl): the fastest, 2 times hardware; error 1e-07; "
        "memory 32 MB; its conversion pays after 7 uses.");
}

static void a_budget_narrows_the_choice(void **state)
{
    (void)state;
    assert_contains(advice("interp", GPU, INTERP HARDWARE BUFFER), "Use hardware ");
    assert_contains(advice("interp", GPU "max_error,1e-6\n", INTERP HARDWARE BUFFER),
                    "Use buffer (cases/interp/kernels/buffer.cl): the only acceptable variant;");
    assert_string_equal(advice("interp", GPU "max_error,1e-9\n", INTERP HARDWARE BUFFER),
                        "No variant that ran meets the error budget of 1e-09; that takes 1e-07.");
}

static void overlapping_quartiles_are_a_tie(void **state)
{
    (void)state;
    assert_contains(advice("interp", GPU,
                           INTERP HARDWARE "interp,cuda,Card,buffer,1,ok,2.5,2,3,0.4,1e-7,4e6,\n"),
                    "Use hardware (cases/interp/kernels/texture.cl): tied with buffer;");
}

static void several_points_are_counted(void **state)
{
    (void)state;
    const char *text =
        advice("interp", GPU,
               INTERP HARDWARE BUFFER "interp,cuda,Card,hardware,2,ok,1,1,1,1,0,1,\n"
                                      "interp,cuda,Card,buffer,2,ok,8,8,8,0.125,0,1,\n"
                                      "interp,cuda,Card,hardware,3,failed,,,,,,,\n"
                                      "interp,cuda,Card,buffer,3,ok,1,1,1,1,0,1,\n");
    assert_contains(text, "the fastest at 2 of 3 points, 4 times buffer in geometric mean");
    assert_contains(advice("interp", GPU,
                           INTERP HARDWARE BUFFER
                           "interp,cuda,Card,hardware,2,ok,1,1,1,0,0,3e9,\n"),
                    "at 2 of 2 points, 2 times buffer where another is acceptable (1 of them); "
                    "error up to 0.002; memory up to 3 GB.");
    assert_contains(text, "Also fastest or tied: buffer at 1.");
}

static void inexact_and_biased_variants_are_passed_over(void **state)
{
    (void)state;
    const char *rows = HEADING "flags\n"
                               "rng,cuda,Card,float-naive,1,inexact,1,1,1,9,0,\n"
                               "rng,cuda,Card,modulo,1,ok,1,1,1,5,1e-9,\n"
                               "rng,cuda,Card,rejection,1,ok,1,1,1,2,0,\n";
    assert_contains(advice("rng", GPU, rows), "Use rejection ");
    assert_contains(advice("rng", GPU "max_error,1\n", rows), "Use modulo ");
}

static void reproducible_needs_more_than_luck(void **state)
{
    (void)state;
    assert_contains(advice("scatter", GPU "reproducible,1\n",
                           SCATTER ATOMIC "scatter,cuda,Card,fixed,1,ok,1,1,1,2,0,0,0,1,f32\n"),
                    "Use fixed ");
    assert_string_equal(advice("scatter", GPU "reproducible,1\n", SCATTER ATOMIC),
                        "No variant is reproducible.");
}

static void equal_wins_go_to_the_smaller_loser(void **state)
{
    (void)state;
    assert_contains(advice("interp", GPU,
                           INTERP "interp,cuda,Card,hardware,1,ok,1,1,1,1,0,1,\n"
                                  "interp,cuda,Card,buffer,1,ok,2,2,2,0.5,0,1,\n"
                                  "interp,cuda,Card,packed,1,ok,2,2,2,0.5,0,1,\n"
                                  "interp,cuda,Card,hardware,2,ok,8,8,8,0.125,0,1,\n"
                                  "interp,cuda,Card,buffer,2,ok,1,1,1,1,0,1,\n"
                                  "interp,cuda,Card,packed,2,ok,1.25,1.25,1.25,0.8,0,1,\n"),
                    "Use buffer ");
}

static void a_users_kernel_is_not_blamed_for_a_bad_input(void **state)
{
    (void)state;
    static const char rows[] =
        "case,backend,device,variant,n,status,detail,time_s,time_q1_s,time_q3_s,rate,max_error,"
        "memory_bytes,pack_s,kernel\n"
        "interp,cuda,Card,mine,1,ok,,1,1,1,1,0,1,,mine.cl\n"
        "interp,cuda,Card,mine,2,failed,cut off,,,,,,,,\n";
    assert_contains(advice("interp", GPU "bad_input.0,cut off\n", rows), "Use mine ");
    assert_contains(advice("interp", GPU, rows), "Do not use mine ");
}

static void a_cpu_device_says_so(void **state)
{
    (void)state;
    assert_contains(advice("interp", "device_type.cuda:0,cpu\n", INTERP HARDWARE),
                    "it tells nothing about a GPU");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fastest_is_named_with_its_costs),
        cmocka_unit_test(a_budget_narrows_the_choice),
        cmocka_unit_test(overlapping_quartiles_are_a_tie),
        cmocka_unit_test(several_points_are_counted),
        cmocka_unit_test(inexact_and_biased_variants_are_passed_over),
        cmocka_unit_test(reproducible_needs_more_than_luck),
        cmocka_unit_test(equal_wins_go_to_the_smaller_loser),
        cmocka_unit_test(a_users_kernel_is_not_blamed_for_a_bad_input),
        cmocka_unit_test(a_cpu_device_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
