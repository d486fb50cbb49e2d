// The lines of the summary and the report that rank variants.
#include "support.h"

#include "driver/base/document.h"
#include "driver/report/summary/overview.h"

// `easy` ran only where the work is easy, and there `steady` is faster. `flaky` failed at one
// point.
static overview made_up_overview(void)
{
    builder text = {.arena = test_arena()};
    builder_add(&text, "case,backend,device,variant,n,status,rate,baseline,speedup\n");
    for (int n = 0; n < 20; n++) {
        const int steady = n == 0 ? 1000 : n >= 18 ? 8 : 1;
        document_add(&text, "c,cuda,Card,steady,%d,ok,%d,stock,%d\n", n, steady, steady);
        document_add(&text, "c,cuda,Card,flaky,%d,%s\n", n, n ? "ok,2,stock,2" : "failed,,,");
        document_add(&text, "c,cuda,Card,easy,%d,%s\n", n, n >= 18 ? "ok,4,stock,4" : "skipped,,,");
    }
    const hx_table *table = test_csv(test_file("c.csv", text.text));
    return overview_open(test_arena(), NULL, table, rows_by_device(test_arena(), table));
}

static const char *text_of(const grid *table)
{
    builder text = {.arena = test_arena()};
    for (size_t i = 0; i < table->count; i++) {
        document_add(&text, "%s\n", strings_join(test_arena(), &table->lines[i], "|"));
    }
    return text.text;
}

// 8^(2/19) is 1.24.
static void means_on_one_line_are_over_the_same_points(void **state)
{
    (void)state;
    const overview results = made_up_overview();
    grid table = overview_heading(&results);
    overview_add_means(&results, &table);
    assert_string_equal(text_of(&table), "|steady|flaky|easy\n"
                                         "times stock, geomean of 19|1.24|2|\n"
                                         "times stock, geomean of 2|8|2|4\n");
}

static void so_are_rates_quartiles_and_extremes(void **state)
{
    (void)state;
    const overview results = made_up_overview();
    grid table = overview_heading(&results);
    overview_add_distribution(&results, &table);
    const char *text = text_of(&table);
    assert_contains(text, "rate, geomean of 19|1.24|2|\nrate, geomean of 2|8|2|4\n");
    assert_contains(text, "  greatest|8|2|\n  faster at|2|19|\n");
    table = overview_extremes(&results);
    assert_contains(text_of(&table), "steady|n=1|n=18\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(means_on_one_line_are_over_the_same_points),
        cmocka_unit_test(so_are_rates_quartiles_and_extremes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
