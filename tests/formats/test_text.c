// Each text reader gives the same result however the file was typed or saved.
#include "support.h"

#include "driver/base/install.h"
#include "driver/report/claims/claim.h"

// Filters from a clean file to another form of it.
static const char *const savings[] = {
    "sed 's/$/\r/'",
    "tr '\\n' '\\r'",
    "sed '1s/^/\xef\xbb\xbf/'",
    "tr ' ' '\\t'",
    "tr a-z A-Z",
    "tr A-Z a-z",
    "sed 's/$/ \t /'",
    "head -c -1",
    "sed '1s/^/\xef\xbb\xbf/; s/ /\t/g; s/$/  \r/' | tr a-z A-Z | head -c -2",
};

static const char *saved_as(const char *name, const char *input, const char *filter)
{
    const char *path = test_path(name);
    const test_run run = test_shell("(%s) <tests/fuzz/inputs/%s >'%s'", filter, input, path);
    assert_status(&run, 0);
    return path;
}

static const char *inspected(const char *path)
{
    const test_run run = test_shell("\"$HARNESS\" inspect '%s'", path);
    assert_status(&run, 0);
    return run.out;
}

// A file without an extension must still be known by its content.
static void data_files_read_alike(void **state)
{
    (void)state;
    static const char *const samples[][3] = {
        {"a", "market/good-pattern", "nnz=5\n"},
        {"A.MTX", "market/good-vector", "sum=0.001\n"},
        {"a", "cube/good-plain", "sum=1507\n"},
        {"A.CUBE", "cube/good-orbitals", "sum=16\n"},
        {"a", "dx/good-text", "sum=36\n"},
        {"a", "xsf/good-crystal", "periodic=yes\n"},
        {"A.XSF", "xsf/good-planes", "sum=10\n"},
        {"a", "vasp/good-spin", "sum=21\n"},
        {"a.cube", "lut/good-shaper", "sum=24\n"},
        {"a.cube", "cube/good-ids-after-positive-count", "sum=10\n"},
        {"a", "edges/good-konect", "sum=8\n"},
        {"a.txt", "edges/good-snap", "nnz=2\n"},
        {"a", "edges/good-networkx", "sum=3.5\n"},
        {"a.txt", "items/good-commented-heading", "key_sum=8\n"},
        {"a.txt", "items/good-row-names", "key_sum=8\n"},
        {"a.csv", "items/good-numbered-heading", "key_sum=8\n"},
        {"A.CSV", "items/good-commas", "total=5.498\n"},
        {"a.tsv", "items/good-tabs", "total=102.5\n"},
    };
    for (size_t i = 0; i < HX_COUNT(samples); i++) {
        const char *clean = inspected(saved_as(samples[i][0], samples[i][1], "cat"));
        assert_contains(clean, samples[i][2]);
        for (size_t k = 0; k < HX_COUNT(savings); k++) {
            assert_string_equal(inspected(saved_as(samples[i][0], samples[i][1], savings[k])),
                                clean);
        }
    }
}

static void claims_read_alike(void **state)
{
    (void)state;
    hx_arena *arena = test_arena();
    const catalog known = catalog_open(arena, &(strings){0});
    for (size_t k = 0; k < HX_COUNT(savings); k++) {
        claim_list claims = {0};
        claims_read(arena, &known, saved_as("a.ini", "claims/good-keywords", savings[k]), &claims);
        assert_int_equal(claims.count, 1);
        assert_true(claims.items->needs_gpu && claims.items->expected.low == 5);
        assert_true(query_run(arena, install_data_path(arena, "tests/formats/format-1"),
                              &claims.items->asked)
                        .number == 128);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_files_read_alike),
        cmocka_unit_test(claims_read_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
