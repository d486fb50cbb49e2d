// Users' keys and values: the forms that CSV and npy files take, and what is refused.
#include "../shared/npy_writer.h"
#include "scatter/formats/items.h"
#include "support.h"

#include "core/list.h"

typedef struct reading {
    const char *text;
    const char *type;
    scatter_list list;
} reading;

static void read_text(void *state)
{
    reading *r = state;
    r->list = (scatter_list){.arena = test_arena(), .type = scatter_type_named(r->type)};
    scatter_read_csv(&r->list, hx_file_open(test_arena(), test_file("items.csv", r->text)));
}

static void every_form_of_csv_gives_the_same_items(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "6,4.5\n0,-1250\n",
        "key,value\n6,4.5\n0,-1250",
        "\357\273\2776,4.5\r\n0,-1250\r\n",
        "6,4.5\r0,-1250\r",
        "Bin;Menge\n6;4,5\n0;-1250,00\n",
        "6;4,5\n0;-1,25E+03\n",
        "6\t4,5\n0\t-1250\n",
        "k\tv\n6\t4.5\n0\t-1250\n",
        "\"key\",\"value\"\n\"6\",\"4.5\"\n\"0\",\"-1250\"\n",
        " 6 , 4.5 \n\n,\n 0 , -1250 \n\n",
        "6.000000e+00,4.500000e+00\n0.000000e+00,-1.250000e+03\n",
        "sep=;\n6;4.5;;\n0;-1250;;\n",
        ",6,4.5\n,0,-1250\n",
        "Run 7, 2024\nMonth,2024-03\n\nbin,\"mass, in kg\"\n6,4.5\n0,-1250\n",
        "# 1,2\n6,4.5\n# a remark\n0,-1250\n",
        "VALUE;Key\n4,5;6\n-1250;0\n",
        ",keys,note,values\n0,6,\"a, b\",4.5\n1,0,,-1250\n",
        // One name settles both.
        "count,key\n4.5,6\n-1250,0\n",
        "Value [kg];cell\n4,5;6\n-1250;0\n",
        "mass,bin\n4.5,6\n-1250,0\n",
        "value,key\nkg,-\n4.5,6\n-1250,0\n",
        // numpy.savetxt, and files typed by hand.
        "6.000000e+00 4.500000e+00\n0.000000e+00 -1.250000e+03\n",
        "# value,key\n4.5,6\n-1250,0\n",
        "#value key\n# made on 3 May\n4.5,6\n-1250,0\n",
        "value key\n4.5,6\n-1250,0\n",
        "Value table\n6,4.5\n0,-1250\n",
        "% columns: value, key\n4.5 6\n-1250 0\n",
        "# the value of each key\n6 4.5\n0 -1250\n",
        "Run 7 of 12\n\n  value [kg]   key\n    4.5     6 # first\n  -1250     0\n",
        "Key value pairs of run 7\n6 4,5\n0 -1250\n",
        "name value key\nfirst 4.5 6\n\"the other\" -1250 0\n",
        "6\t4.5\n#1\t1\n0 -1250\n",
        "#,key,value\n1,6,4.5\n2,0,-1250\n",
        // pandas.
        ",0,1\n0,6,4.5\n1,0,-1250.0\n",
        "\t0\t1\n7\t6\t4.5\n3\t0\t-1250.0\n",
        "0,1\n6,4.5\n0,-1250.0\n",
        ",0\n6,4.5\n0,-1250.0\n",
        "cell,0\n6,4.5\n0,-1250.0\n",
        ",bin\n6,4.5\n0,-1250.0\n",
        ",cell,mass\na,6,4.5\nb,0,-1250.0\n",
        ",mass,key\n0,4.5,6\n1,-1250.0,0\n",
        // R.
        "\"key\"\t\"value\"\n\"1\"\t6\t4.5\n\"2\"\t0\t-1250\n",
        "\"value\" \"key\"\n\"9\" 4.5 6\n\"4\" -1250 0\n",
        "\"V1\" \"V2\"\n\"a b\" 6 4.5\n\"c\" 0 -1250\n",
        "\"V1\",\"V2\"\n\"1\",6,4.5\n\"2\",0,-1250\n",
        "key\tvalue\t\n1\t6\t4.5\t\n2\t0\t-1250\t\n",
        ",a,b\n0,6,4.5,\n1,0,-1250,\n",
        "V1 V2\n1 6 4.5\n2 0 -1250\n",
        "\"\";\"V1\";\"V2\"\n\"1\";6;4,5\n\"2\";0;-1250\n",
    };
    const uint32_t keys[] = {6, 0};
    const double values[] = {4.5, -1250};
    for (size_t i = 0; i < HX_COUNT(forms); i++) {
        reading r = {.text = forms[i], .type = "f64"};
        const char *cause = test_raised(read_text, &r);
        assert_string_equal(cause ? cause : "", "");
        assert_int_equal(r.list.count, 2);
        assert_memory_equal(r.list.keys, keys, sizeof keys);
        assert_memory_equal(r.list.values, values, sizeof values);
    }
}

static void bad_csv_is_refused_with_line_and_cause(void **state)
{
    (void)state;
    static const char *const samples[][3] = {
        {"f32", "key,value\n1,2\n-3,4\n", "items.csv:3: the key -3 is negative"},
        {"f32", "1.5,2\n", "items.csv:1: the key 1.5 is fractional"},
        {"f32", "1;2\n\n2,5;2\n", "items.csv:3: the key 2,5 is fractional"},
        {"f32", "1,2\n268435456,2\n", ":2: the key 268435456 is past the limit"},
        {"f32", "1,2\nnan,2\n", ":2: the key nan is not a number"},
        {"f32", "1,2\nTotal,2\n", ":2: the key 'Total' is not a plain number"},
        {"f32", "1,2\n3\n", ":2: the value is missing"},
        {"f32", "1,x\n3,4\n", ":1: expected two numbers"},
        {"f32", "a,b\n1,\n3,4\n", ":2: expected two numbers"},
        {"f32", "1,2,5\n", ":1: there is a third column"},
        {"f32", "1,\"2,5\"\n3,4\n", ":1: expected two numbers"},
        {"f32", "3,4\n1,\"2,5\"\n", ":2: the value '2,5' is not a plain number; a comma"},
        {"f32", "1;2,5\n1;1.234\n", ":2: '1.234' has '.' where earlier numbers have ','"},
        {"f32", "1;2\n1;1.234,5\n", ":2: the value '1.234,5' is not a plain number"},
        {"f32", "1,inf\n", ":1: the value inf is not a finite number"},
        {"f32", "1,1e39\n", ":1: the value 1e39 is too large for type f32"},
        {"f64", "1,1e999\n", ":1: the value 1e999 is too large"},
        {"u32", "1,0.5\n", ":1: the value 0.5 is negative or fractional"},
        {"u32", "1,4294967296\n", ":1: the value 4294967296 is too large for type u32"},
        {"f32", "1|2\n3|4\n", "no row has a key and a value"},
        {"f32", "key,value\n6,4,5\n2,1\n",
         ":2: the row has 3 cells, but the heading has 2; a comma"},
        {"f32", "key,value\n1,4,5\n2,1,0\n", ":2: the row has 3 cells, but the heading has 2"},
        {"f32", "key,value\n2,1\n6,4,5\n", ":3: the row has 3 cells"},
        {"f32", "# key,value\n2,1\n6,4,5\n", ":3: the row has 3 cells"},
        {"f32", "key,value,note\n2,1,\n6,4,5,\n", ":3: the row has 4 cells, but the first has 3"},
        {"f32", "key\tvalue\n6\t4\t5\n", ":2: the row has 3 cells"},
        {"f32", "key\tvalue\n1\t4\t5\n1\t4\t5\n", ":3: the row has 3 cells"},
        {"f32", "a key value b\n1 2 3 4\n2 3 4\n", ":3: the row has 3 cells, but the first has 4"},
        {"f32", ",0\n6,4,5\n", ":2: there is a third column"},
        {"f32", "1 2\n3 4 5\n", ":2: there is a third column"},
        {"f32", "key,a,b\n1,2,3\n", ":2: there is a third column"},
        {"f32", ",a,b\n0,6,\n", ":2: the value is missing"},
        {"f32", "\"a\"\t\"b\"\n\"1\"\t6\t\n", ":2: the value is missing"},
        {"f32", ",key\n0,6\n", ":2: the value is missing"},
        {"f32", ",4.5\n0,6\n", ":1: expected two numbers"},
        {"f32", "1 NA\n3 4\n", ":1: expected two numbers"},
        {"f32", "NA 2\n3 4\n", ":1: expected two numbers"},
        {"f32", "1,2\n#N/A,4\n", ":2: the key '#N/A' is not"},
        {"f32", "1 1,234\n", ":1: no number shows whether"},
        {"f32", "key\n1\n2.5\n", ":3: the key 2.5 is fractional"},
        {"f32", "1\n#N/A\n", ":2: '#N/A' is not one key"},
        {"f32", "value\n1\n2\n", ":2: expected two numbers"},
        {"f16", "1,65520\n", ":1: the value 65520 is too large for type f16"},
        {"f32", "", "no row has a key and a value"},
    };
    for (size_t i = 0; i < HX_COUNT(samples); i++) {
        reading r = {.type = samples[i][0], .text = samples[i][1]};
        assert_contains(test_raised(read_text, &r), samples[i][2]);
    }
}

static void one_column_is_keys_alone(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "6\n-1\n0",
        "\357\273\277Token ids\r\n\r\nkey\r\n6\r\n-1\r\n0\r\n",
        "\"x\";\r\"6\";\r;\r-1;\r0;\r",
        "# key\n6.0e+00\n# a remark\n -1 \n0\n",
    };
    const uint32_t keys[] = {6, SCATTER_PADDING, 0};
    for (size_t i = 0; i < HX_COUNT(forms); i++) {
        reading r = {.text = forms[i], .type = "f32"};
        read_text(&r);
        assert_true(r.list.keys_alone && r.list.count == 3 && r.list.largest_key == 6);
        assert_memory_equal(r.list.keys, keys, sizeof keys);
    }
}

static const double *values_as_read(const char *type, const char *text)
{
    reading r = {.text = text, .type = type};
    read_text(&r);
    return r.list.as_read;
}

static void values_are_kept_as_read_only_if_the_type_rounds_one(void **state)
{
    (void)state;
    assert_null(values_as_read("f32", "1,0.5\n2,-3\n"));
    assert_null(values_as_read("f64", "1,0.1\n2,16777217\n"));
    builder text = {.arena = test_arena()};
    builder_add(&text, "1,0.5\n");
    for (int i = 1; i < 3000; i++) {
        builder_add(&text, "2,0.1\n");
    }
    const double *as_read = values_as_read("f32", text.text);
    assert_true(as_read && as_read[0] == 0.5 && as_read[1] == 0.1 && as_read[2999] == 0.1);
}

static void assert_items(const char *arguments, const char *n, const char *bins, double total)
{
    const test_run run = test_cases("scatter --variant atomic %s", arguments);
    assert_status(&run, 0);
    const hx_table *rows = test_table(&run, "scatter.csv");
    assert_int_equal(hx_table_rows(rows), 1);
    assert_string_equal(hx_table_text(rows, 0, "n"), n);
    assert_string_equal(hx_table_text(rows, 0, "bins"), bins);
    assert_true(hx_table_number(rows, 0, "total") == total);
    assert_true(hx_table_number(rows, 0, "result_total") == total);
}

static void assert_refused(const char *arguments, const char *cause)
{
    const test_run run = test_cases("scatter --variant atomic %s", arguments);
    assert_status(&run, 2);
    assert_contains(run.err, cause);
}

static void a_csv_file_sets_n_and_bins(void **state)
{
    (void)state;
    hx_arena *arena = test_arena();
    const char *path = test_file("sales.csv", "Lager;Menge\r\n6;4,5\r\n2;0,25\r\n6;5\r\n");
    assert_items(hx_format(arena, "--input %s", path), "3", "7", 9.75);
    assert_items(hx_format(arena, "--input %s --set bins=100", path), "3", "100", 9.75);
    assert_refused(hx_format(arena, "--input %s --set bins=6", path),
                   "sales.csv:2: the key 6 is not below bins=6");
    assert_refused(hx_format(arena, "--input %s", test_file("empty.csv", "key,value\n")),
                   "no row has a key and a value");
    const test_run run = test_shell("$HARNESS inspect %s", path);
    assert_status(&run, 0);
    assert_contains(run.out, "n=3\nbins=7\nkey_sum=14\ntotal=9.75\n");
}

static const char *npy_input(const char *name, const char *type, const char *shape,
                             const void *data, size_t bytes)
{
    return hx_format(test_arena(), " --input %s",
                     test_npy(name, 1, test_npy_dictionary(type, shape), data, bytes));
}

static void npy_comes_as_one_file_or_two(void **state)
{
    (void)state;
    hx_arena *arena = test_arena();
    const double pairs[] = {6, 4.5, 2, 0.25, 6, 5};
    const int64_t keys[] = {6, 2, 6};
    const float values[] = {4.5F, 0.25F, 5};
    const char *key_input = npy_input("keys.npy", "<i8", "(3,)", keys, sizeof keys);
    const char *value_input = npy_input("values.npy", "<f4", "(3,)", values, sizeof values);
    assert_items(npy_input("pairs.npy", "<f8", "(3, 2)", pairs, sizeof pairs), "3", "7", 9.75);
    assert_items(hx_format(arena, "%s%s", key_input, value_input), "3", "7", 9.75);

    assert_refused(hx_format(arena, "%s%s", value_input, key_input),
                   "values.npy: the key 4.5 at index 0 is fractional");
    assert_refused(
        hx_format(arena, "%s%s", key_input, npy_input("few.npy", "<f4", "(2,)", values, 8)),
        "there are 2 values for 3 keys");
    assert_items(key_input, "3", "7", 3);
    assert_refused(npy_input("scalar.npy", "<f4", "()", values, 4), "the shape must be");
    assert_refused(npy_input("huge.npy", "<f8", "(2000000000, 2)", pairs, sizeof pairs),
                   "past the limit of 1073741824 items");
}

// In f16, 2048 + 1 + 2^-20 is just over a tie that a sum in float32 would make of it.
static void rows_of_float16_are_read_summed_and_saved(void **state)
{
    (void)state;
    const int64_t keys[] = {2, -1, 2, 2, 0};
    const uint16_t rows[] = {0x6800, 0x4000, 0x7e00, 0x7c00, 0x3c00,
                             0x4200, 0x0010, 0xbc00, 0x0001, 0x7bff};
    const uint16_t sums[] = {0x0001, 0x7bff, 0, 0, 0x6801, 0x4400};
    const char *key_file =
        test_npy("keys.npy", 1, test_npy_dictionary("<i8", "(5,)"), keys, sizeof keys);
    const char *row_file =
        test_npy("values.npy", 1, test_npy_dictionary("<f2", "(5, 2)"), rows, sizeof rows);
    const char *archive = test_npz(key_file, row_file, NULL);
    const test_run run = test_cases(
        "scatter --variant fixed --set type=f16 --save --input %s --input %s", key_file, row_file);
    assert_status(&run, 0);
    const hx_table *table = test_table(&run, "scatter.csv");
    assert_string_equal(hx_table_text(table, 0, "width"), "2");
    assert_string_equal(hx_table_text(table, 0, "padded"), "1");
    assert_string_equal(hx_table_text(table, 0, "padding"), "20");
    assert_contains(test_shell("tail -c +11 %s/outputs/*.npy | head -1", run.dir).out,
                    "'<f2', 'fortran_order': False, 'shape': (3, 2)");
    const test_run same = test_shell("tail -c +129 %s/outputs/*.npy | cmp - %s", run.dir,
                                     test_file_bytes("sums", sums, sizeof sums));
    assert_status(&same, 0);
    assert_contains(test_shell("$HARNESS inspect %s", archive).out, "width=2\npadded=1\n");
    assert_refused(hx_format(test_arena(), "--set type=u32 --input %s", archive),
                   "at index 3, column 0 is negative or fractional");
}

static void a_first_item_that_looks_like_a_heading_is_kept(void **state)
{
    (void)state;
    static const char *const texts[] = {"0,1\n6,4\n", "0,1\n6,4.5\n", ",0,1\n,6,4.0\n"};
    for (size_t i = 0; i < HX_COUNT(texts); i++) {
        reading r = {.text = texts[i], .type = "f64"};
        read_text(&r);
        assert_int_equal(r.list.count, 2);
    }
}

static const char *array(const char *name, const char *type, const char *shape)
{
    static const double pairs[] = {6, 4, 2, 1, 6, 5};
    static const int32_t keys[] = {6, 2, 6};
    static const float values[] = {4, 1, 5};
    const void *data = type[2] == '8'   ? (const void *)pairs
                       : type[1] == 'i' ? (const void *)keys
                                        : values;
    return test_npy(hx_format(test_arena(), "%s.npy", name), 1, test_npy_dictionary(type, shape),
                    data, type[2] == '8' ? sizeof pairs : sizeof keys);
}

#define KEYS(name) array(name, "<i4", "(3,)")
#define VALUES(name) array(name, "<f4", "(3,)")

static void npz_holds_pairs_or_two_arrays(void **state)
{
    (void)state;
    const char *const files[] = {
        test_npz(KEYS("keys"), VALUES("values"), NULL),
        test_npz(VALUES("other"), VALUES("Value"), KEYS("Key"), NULL),
        test_npz(VALUES("mass"), KEYS("keys"), NULL),
        test_npz(KEYS("arr_0"), VALUES("arr_1"), NULL),
        test_npz(VALUES("mass"), KEYS("cell"), NULL),
        test_npz(array("arr_0", "<f8", "(3, 2)"), NULL),
    };
    for (size_t i = 0; i < HX_COUNT(files); i++) {
        const test_run run = test_shell("$HARNESS inspect %s", files[i]);
        assert_status(&run, 0);
        assert_contains(run.out, "n=3\nbins=7\nkey_sum=14\ntotal=10\n");
        assert_int_equal(run.err[0] != '\0', i >= 3); // no name says that they are items
    }
    assert_items(hx_format(test_arena(), "--input %s", files[1]), "3", "7", 10);
    assert_refused(
        hx_format(test_arena(), "--input %s", test_npz(KEYS("a"), KEYS("b"), VALUES("c"), NULL)),
        "two must be named 'keys' and 'values'");
    assert_refused(hx_format(test_arena(), "--input %s",
                             test_npz(KEYS("keys"), array("values", "<f8", "(6,)"), NULL)),
                   "values.npy: there are 6 values for 3 keys");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_of_csv_gives_the_same_items),
        cmocka_unit_test(bad_csv_is_refused_with_line_and_cause),
        cmocka_unit_test(values_are_kept_as_read_only_if_the_type_rounds_one),
        cmocka_unit_test(a_csv_file_sets_n_and_bins),
        cmocka_unit_test(npy_comes_as_one_file_or_two),
        cmocka_unit_test(one_column_is_keys_alone),
        cmocka_unit_test(rows_of_float16_are_read_summed_and_saved),
        cmocka_unit_test(a_first_item_that_looks_like_a_heading_is_kept),
        cmocka_unit_test(npz_holds_pairs_or_two_arrays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
