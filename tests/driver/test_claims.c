// Queries and claims, on a small recording that is made up for the test.
#include "support.h"

#include "driver/results/kernels.h"
#include "driver/results/query/query.h"

#include <math.h>
#include <string.h>

#define HEADING "case,backend,device,variant,lists,status,rate\n"

static const char rows[] = HEADING "list,cpu,Host,host,1,ok,2\n"
                                   "list,cuda,Card,cub,1,ok,10\n"
                                   "list,opencl,Card,cub,1,skipped,\n"
                                   "list,cuda,Card,exchange,1,ok,20\n"
                                   "list,opencl,Card,exchange,1,ok,5\n"
                                   "list,cuda,Card,exchange,4096,ok,80\n"
                                   "list,cuda,Card,cas,1,crashed,\n";

static const char *recording(const char *csv, const char *kernels)
{
    const char *folder = test_path("card");
    const test_run made = test_shell(
        "mkdir '%s' && cp '%s' '%s' '%s'", folder, test_file("list.csv", csv),
        test_file("run.csv", hx_format(test_arena(),
                                       "key,value\nformat_version,1\nlist.kernels,%s\n", kernels)),
        folder);
    assert_status(&made, 0);
    return folder;
}

static query_value ask(const char *text)
{
    static const char *folder;
    if (!folder) {
        folder = recording(rows, "");
    }
    const query asked = query_parse(test_arena(), text);
    return query_run(test_arena(), folder, &asked);
}

static void queries_give_known_answers(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double answer;
    } known[] = {
        {"sum rate from list where variant=exchange", 105},
        {"count rate from list where variant=c?b,ho*", 2},
        {"count rate from list where variant=exchange rate>100", 0},
        {"count rate from list where Variant=cub lists=1 status!=ok", 0},
        {"geomean rate from list where variant=exchange backend=cuda", 40},
        {"mean rate from list where lists=2^12 or variant=host", 41},
        {"min rate from list where variant!=host,cas lists<4096 rate>=10", 10},
        {"max 1 + 2 * -rate ^ 2 / (3 - 1) from list where variant=host", -3},
        {"max ceil(log2(lists + 1)) + abs(-1) from list where lists>1", 14},
        {"max floor(log10(lists)) from list where lists>1", 3},
        {"max rate / rate[lists=1] from list where lists=4096", 4},
        {"max rate / rate[variant=cub] from list where variant=exchange backend=opencl", 0.5},
        {"max rate / rate[backend=cuda] from list where variant=exchange backend=opencl", 0.25},
        {"count rate[variant=host] from list where variant=exchange", 2},
        {"min max(rate[variant=cub], rate[variant=absent]) from list where variant=exchange", 10},
    };
    for (size_t i = 0; i < HX_COUNT(known); i++) {
        const query_value value = ask(known[i].text);
        if (value.broken || !(fabs(value.number - known[i].answer) < 1e-12)) {
            fail_msg("%s gave %g", known[i].text, value.number);
        }
    }
    assert_true(isnan(ask("max rate from list where variant=absent").number));
    assert_true(isnan(ask("count rate from list where variant=cub backend=opencl").number));
    assert_true(isnan(ask("count rate from list where lists=3 rate>100").number));
    assert_true(isnan(ask("count rate[variant=cub] from list where lists=4096").number));
    assert_true(isnan(ask("max rate from scatter").number));
    assert_true(ask("max lists from list").broken);
    assert_true(ask("max rate[variant=cas] from list where variant=exchange").broken);
}

static void ask_only(void *text)
{
    ask(*(const char **)text);
}

static void bad_queries_name_their_fault(void **state)
{
    (void)state;
    const char *bad[][2] = {
        {"max rate", "is no query"},
        {"max rate from ../list", "is no query"},
        {"median rate from list", "min, max, mean"},
        {"max speed from list", "unknown column 'speed'"},
        {"max rate from list where variant=absent size=1", "unknown column 'size'"},
        {"max rate from list where lists<few", "is no condition"},
        {"max (rate from list", "expected ')'"},
        {"max rate rate from list", "expected an operator"},
        {"max sqrt(rate) from list", "the functions are"},
        {"max ((((((((((((((((((((((((((((((((((((1 from list", "nests more than"},
    };
    for (size_t i = 0; i < HX_COUNT(bad); i++) {
        assert_contains(test_raised(ask_only, &bad[i][0]), bad[i][1]);
    }
}

static test_run reproduce(const char *claim, const char *recorded)
{
    const char *text = hx_format(
        test_arena(), "[mine]\r\nStatement = It is\r\n  so.\r\nreference = me\r\n%s", claim);
    return test_cases("reproduce --claims '%s' --recorded '%s' --variant exchange --set n=64",
                      test_file("mine.ini", text), recorded);
}

static void assert_claim(const test_run *run, const int status, const char *cells)
{
    assert_status(run, status);
    assert_contains(test_read(hx_format(test_arena(), "%s/claims.csv", run->dir)), cells);
}

static void a_claim_is_measured_at_its_own_points(void **state)
{
    (void)state;
    const char *recorded = recording(rows, "");
    const test_run run = reproduce(
        "set = lists=7\nquery = sum lists from list\n  where lists=7\npublished = 6 to 8\n",
        recorded);
    assert_claim(&run, 0,
                 "claim,case,published,expected,measured,agrees,source,verdict,statement,reference,"
                 "reason,warning\nmine,list,6 to 8,6 to 8,7,yes,measured,holds,It is so.,me,,\n");
    const test_run finding = reproduce("query = min lists from list\npublished = at least 2\n"
                                       "expected = 1\nreason = Why\nrows = model\n",
                                       recorded);
    assert_claim(&finding, 0, ",at least 2,1,1,no,model,holds,It is so.,me,Why,\n");
    const test_run nowhere =
        reproduce("query = max rate from list where lists=3\npublished = 1\n", recorded);
    assert_claim(&nowhere, 0, ",1,1,,,,not-testable,");
}

static void a_count_can_be_zero(void **state)
{
    (void)state;
    static const struct {
        const char *conditions;
        int status;
        const char *cells;
    } counts[] = {
        {"variant=exchange status!=ok\npublished = 0", 0, ",0,yes,measured,holds,It is so.,me,,\n"},
        {"variant=exchange rate<0\npublished = at least 1", 1, ",0,no,measured,fails,"},
        {"variant=host rate>2\npublished = 0", 0, ",0,yes,recorded,holds,"},
        {"lists=3\npublished = 0", 0,
         ",0,yes,measured,holds,It is so.,me,,[mine] counts 0 because"},
        {"variant=pairwise status!=ok\npublished = 0", 0, ",,,,not-testable,"},
    };
    const char *recorded = recording(rows, "");
    for (size_t i = 0; i < HX_COUNT(counts); i++) {
        const test_run run =
            reproduce(hx_format(test_arena(), "query = count rate from list where %s\n",
                                counts[i].conditions),
                      recorded);
        assert_claim(&run, counts[i].status, counts[i].cells);
    }
}

static void an_altered_recording_fails_its_claim(void **state)
{
    (void)state;
    const char *claim = "query = min rate from list where variant=cub\npublished = at least 10\n";
    const char *kernels = kernels_fingerprint(test_arena(), "list");
    const test_run intact = reproduce(claim, recording(rows, kernels));
    assert_claim(&intact, 0, ",10,yes,recorded,holds,It is so.,me,,\n");
    const test_run altered =
        reproduce(claim, recording(HEADING "list,cuda,Card,cub,1,ok,9\n", "0"));
    assert_claim(&altered, 1, ",9,no,recorded,fails,");
    assert_contains(altered.err, "the kernels of list have changed since the recording");
    const test_run crashed =
        reproduce(claim, recording(HEADING "list,cuda,Card,cub,1,crashed,\n", ""));
    assert_claim(&crashed, 1, ",,,recorded,fails,");
}

static void bad_claims_are_refused_with_their_line(void **state)
{
    (void)state;
    static const char *const bad[][2] = {
        {"published = 1\n", "mine.ini:1: [mine]: needs a line 'query = ...'"},
        {"query = max rate from list\npublished = 2 to 1\n", "is no range"},
        {"query = max rate from lists\npublished = 1\n", "unknown case 'lists'"},
        {"query = max rate from list\npublished = 1\nexpected = 2\n", "'reason = ...'"},
        {"query = max rate from list\npublished = 1\nset = size=2\n", "unknown parameter 'size'"},
        {"query = max rate from list where variant=cas,exchang\npublished = 1\n",
         "mine.ini:1: [mine]: unknown variant 'exchang'; the variants are "},
        {"query = count rate from list where lists=1 or VARIANT!=x*\npublished = 0\n",
         "unknown variant 'x*'"},
        {"query = max rate[variant=cas] / rate[lists=1 variant=Cub] from list\npublished = 1\n",
         "unknown variant 'Cub'"},
        {"query = max rate from list\npublished = 1\nset = lists=2 variant=host\n",
         "unknown variant 'host'"},
        {"querry = max rate from list\n", "mine.ini:5: expected KEY = VALUE"},
        {"query = max speed from list\npublished = 1\n", "mine.ini:1: [mine]: unknown column"},
    };
    const char *recorded = recording(rows, "");
    for (size_t i = 0; i < HX_COUNT(bad); i++) {
        const test_run run = reproduce(bad[i][0], recorded);
        assert_contains(run.err, bad[i][1]);
        assert_status(&run, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_give_known_answers),
        cmocka_unit_test(bad_queries_name_their_fault),
        cmocka_unit_test(a_claim_is_measured_at_its_own_points),
        cmocka_unit_test(a_count_can_be_zero),
        cmocka_unit_test(an_altered_recording_fails_its_claim),
        cmocka_unit_test(bad_claims_are_refused_with_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
