// The readers of matrix files, and the Matrix Market writer.
#include "../shared/npy_writer.h"
#include "inputs.h"

#include "spgemm/formats/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HEAD "%%MatrixMarket matrix "
#define GENERAL HEAD "coordinate real general\n"

typedef struct loaded {
    const char *path;
    host_csr matrix;
    const char *refusal;
} loaded;

static void load_path(void *argument)
{
    loaded *file = argument;
    file->matrix = spgemm_file_load(test_arena(), file->path);
}

static loaded load(const char *path)
{
    loaded file = {.path = path};
    file.refusal = test_raised(load_path, &file);
    return file;
}

static loaded load_text(const char *text)
{
    static unsigned files;
    return load(test_file(hx_format(test_arena(), "text%u.mtx", files++), text));
}

// The rows as "1 . ; . 2", with a dot where there is no entry.
static const char *picture(const loaded *file)
{
    if (file->refusal) {
        return file->refusal;
    }
    const host_csr *matrix = &file->matrix;
    const char *text = "";
    for (uint32_t row = 0, k = 0; row < matrix->rows; row++) {
        for (uint32_t col = 0; col < matrix->cols; col++) {
            const bool stored = k < matrix->starts[row + 1] && matrix->columns[k] == col;
            const char *gap = col > 0 ? " " : row > 0 ? " ; " : "";
            text = stored ? hx_format(test_arena(), "%s%s%g", text, gap, matrix->values[k++])
                          : hx_format(test_arena(), "%s%s.", text, gap);
        }
    }
    return text;
}

static void every_header_gives_its_matrix(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {GENERAL "2 3 4\n2 3 -1.5e1\n1 2 2\n2 1 0\n1 2 3\n", ". 5 . ; 0 . -15"},
        {GENERAL "1 3 3\n1 1 nan\n1 2 -Inf\n1 3 1.5D+02\n", "nan -inf 150"},
        {HEAD "coordinate integer symmetric\n2 2 2\n1 1 7\n2 1 3\n", "7 3 ; 3 ."},
        {HEAD "coordinate real symmetric\n2 2 2\n1 1 7\n1 2 3\n", "7 3 ; 3 ."},
        {HEAD "coordinate float symmetric\n3 3 3\n1 2 3\n3 1 4\n1 2 2\n", ". 5 4 ; 5 . . ; 4 . ."},
        {HEAD "coordinate real skew-symmetric\n3 3 2\n1 2 3\n3 1 4\n", ". 3 -4 ; -3 . . ; 4 . ."},
        {HEAD "coordinate real symmetric\n2 2 2\n1 2 0\n2 1 0\n", ". 0 ; 0 ."},
        {HEAD "coordinate real skew-symmetric\n2 2 1\n2 1 3\n", ". -3 ; 3 ."},
        {HEAD "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n", ". 1 ; 1 1"},
        {HEAD "array real general\n2 3\n1\n2\n3\n0\n5\n6\n", "1 3 5 ; 2 0 6"},
        {HEAD "array integer symmetric\n3 3\n1\n2\n3\n4\n5\n6\n", "1 2 3 ; 2 4 5 ; 3 5 6"},
        {HEAD "array real skew-symmetric\n3 3\n1\n2\n3\n", ". -1 -2 ; 1 . -3 ; 2 3 ."},
        {"%%MatrixMarket vector coordinate real general\n3 1\n2 8\n", ". ; 8 ; ."},
    };
    for (size_t i = 0; i < HX_COUNT(files); i++) {
        const loaded file = load_text(files[i][0]);
        assert_string_equal(picture(&file), files[i][1]);
    }
}

static void the_way_a_file_was_saved_does_not_matter(void **state)
{
    (void)state;
    static const char *const texts[] = {
        HEAD "coordinate real general\r\n2 2 2\r\n1 1 1\r\n2 2 2\r\n",
        HEAD "coordinate real general\r2 2 2\r1 1 1\r2 2 2",
        "\xef\xbb\xbf" GENERAL "2\t2\t2\t\n1\t1\t1 \n2\t2\t+2.\n\n\n",
        "\n  %%matrixmarket MATRIX Coordinate REAL General\n\n % note\n2 2 2\n1 1 1 % first\n%\n2 "
        "2 2",
    };
    for (size_t i = 0; i < HX_COUNT(texts); i++) {
        const loaded file = load_text(texts[i]);
        assert_string_equal(picture(&file), "1 . ; . 2");
    }
}

static void a_bad_file_is_refused_with_line_and_cause(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"2 2 1\n1 1 1\n", ".mtx:1: bad banner"},
        {HEAD "coordinate real\n", ".mtx:1: the banner has no symmetry"},
        {HEAD "sparse real general\n", ".mtx:1: unknown format 'sparse'"},
        {HEAD "coordinate complex general\n1 1 1\n1 1 1 1\n", ".mtx:1: complex"},
        {HEAD "coordinate real hermitian\n1 1 0\n", ".mtx:1: the format allows hermitian only"},
        {HEAD "array pattern general\n1 1\n", ".mtx:1: the format does not allow an array"},
        {HEAD "coordinate pattern skew-symmetric\n1 1 0\n", ".mtx:1: the format does not allow"},
        {HEAD "coordinate real symmetric\n2 3 0\n", ".mtx:2: a symmetric matrix must be square"},
        {GENERAL "% only a comment\n", "no size line"},
        {GENERAL "2 2\n", ".mtx:2: the size line has no number of entries"},
        {GENERAL "2 -2 0\n", ".mtx:2: negative size"},
        {GENERAL "2147483648 1 0\n", ".mtx:2: the size of 2147483648 rows exceeds the limit"},
        {HEAD "array real general\n50000 50000\n", ".mtx:2: an array of 2500000000 entries"},
        {GENERAL "9 9 2000000000\n1 1 1\n",
         "2000000000 entries declared, but the file ends after 1"},
        {GENERAL "2 2 1\n1 1 1\n2 2 1\n", ".mtx:4: 1 entries declared, but the file holds more"},
        {GENERAL "2 2 1\n0 1 1\n", ".mtx:3: row index 0 is out of range"},
        {GENERAL "2 2 1\n1 3 1\n", ".mtx:3: column index 3 is out of range"},
        {GENERAL "2 2 1\n1.5 1 1\n", ".mtx:3: the row is not an integer"},
        {GENERAL "2 2 1\n1 1\n", ".mtx:3: entry 1 of the 1 declared has no value"},
        {GENERAL "2 2 1\n1 1 1,5\n", ".mtx:3: the value is not a number: '1,5'"},
        {GENERAL "2 2 1\n1 1 1e310\n", ".mtx:3: the value overflows"},
        {GENERAL "2 2 1\n1 1 1 2\n", ".mtx:3: unexpected '2'"},
        {HEAD "coordinate pattern general\n2 2 1\n1 1 5\n", ".mtx:3: unexpected '5'"},
        {HEAD "coordinate integer general\n2 2 1\n1 1 0.5\n",
         ".mtx:3: the value is not an integer"},
        {HEAD "coordinate real skew-symmetric\n2 2 1\n1 1 1\n", ".mtx:3: a skew-symmetric matrix"},
        {HEAD "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n",
         ".mtx:4: a symmetric file stores one"},
        {HEAD "coordinate pattern symmetric\n3 3 5\n3 1\n1 1\n2 3\n2 1\n%\n1 3\n",
         ".mtx:8: a symmetric file stores one entry of each pair, but this has both (3, 1) and"},
        {GENERAL "1 1 1.5\n2 2 1\n", ".mtx:2: the size line is missing"},
        {HEAD "coordinate pattern symmetric\n% 2 2 1\n2 1\n", ".mtx:3: the size line is missing"},
        {HEAD "array real general\n1\n2\n", ".mtx:2: the size line is missing"},
        {GENERAL "1 1 4\n2 2 1\n", "if line 2 is an entry, the size line is missing"},
        {HEAD "coordinate real symmetric\n2 1 4\n", "the size line is missing"},
    };
    for (size_t i = 0; i < HX_COUNT(files); i++) {
        const loaded file = load_text(files[i][0]);
        assert_contains(picture(&file), files[i][1]);
    }
}

static void what_is_written_reads_back(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        const host_csr a =
            spgemm_random_matrix(seed, 1 + hx_random_below(seed, 0, 50),
                                 1 + hx_random_below(seed, 1, 100000), hx_random_below(seed, 2, 9));
        for (uint32_t k = 0; k < a.nnz; k++) {
            a.values[k] = ldexp(a.values[k] / 3, (int)hx_random_below(seed, 3 + k, 2090) - 1070);
        }
        const loaded file =
            load(spgemm_matrix_file(hx_format(test_arena(), "back%d", (int)seed), &a));
        assert_null(file.refusal);
        assert_int_equal(file.matrix.cols, a.cols);
        assert_memory_equal(file.matrix.starts, a.starts, (a.rows + 1) * sizeof(uint32_t));
        assert_memory_equal(file.matrix.columns, a.columns, a.nnz * sizeof(uint32_t));
        assert_memory_equal(file.matrix.values, a.values, a.nnz * sizeof(double));
    }
}

static void a_damaged_file_is_refused_or_stays_in_bounds(void **state)
{
    (void)state;
    static const char clean[] = HEAD "coordinate real symmetric\n4 4 3\n1 1 1.5\n3 2 -2\n4 1 7e3\n";
    static const char damage[] = "0123456789 \n%-.e";
    size_t refused = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        char text[sizeof clean];
        memcpy(text, clean, sizeof clean);
        const uint32_t from_end = hx_random_below(seed, 0, 30);
        text[sizeof clean - 2 - from_end] = damage[hx_random_below(seed, 1, sizeof damage)];
        const loaded file = load_text(text);
        refused += file.refusal != NULL;
        for (uint32_t k = 0; k < file.matrix.nnz; k++) {
            assert_true(file.matrix.columns[k] < file.matrix.cols);
        }
    }
    assert_in_range(refused, 100, 290);
}

static void edge_lists_give_their_matrix(void **state)
{
    (void)state;
    static const char *const files[][2] = {
        {"0 2\n2 1\n0 2\n", ". . 2 ; . . . ; . 1 ."},
        {"# Nodes: 2 Edges: 1\r\n# FromNodeId\tToNodeId\r\n1\t0\r\n", ". . ; 1 ."},
        {"% sym positive\n% 2 1 1\n1 0\t2.5 1234\n1 1 3 1235\n", ". 2.5 ; 2.5 3"},
        {"% asym unweighted\n1 0\n", ". . ; 1 ."},
        {"My graph\n0 1 5\n1 0 6\n", ". 5 ; 6 ."},
        {"id_1,id_2\n0,1\n1,1\n", ". 1 ; . 1"},
        {"Target;Source;Type;Weight\n0;1;Directed;0,5\n", ". . ; 0.5 ."},
        {"Source,Target,Type\n0,1,Directed\n", ". 1 ; . ."},
        {",a,b\n0,1,0\n1,1,1\n", ". . ; 1 1"},
        {"0 1 {}\n1 0 {'kind': 'a', 'weight': 2.5}\n1 1 {'weight': np.float64(3.0)}\n",
         ". 1 ; 2.5 3"},
        {"0.0e+00 1.0e+00 -2.0e+00\n", ". -2 ; . ."},
        {"0 1\n-1 0\n", ":2: the node id -1 is not a whole number"},
        {"0 1\n0.5 0\n", ":2: the node id 0.5 is not a whole number"},
        {"0 1\nann bob\n", ":2: the node id 'ann' is not a plain number"},
        {"0 1\n1\n", ":2: the node id is missing"},
        {"0 1 NA\n", ":1: the weight 'NA' is not"},
        {"0 1 2\n1 0 2 3 4\n", ":2: the row has 5 cells"},
        {"source,target,weight\n0,1,0,5\n", ":2: the row has 4 cells"},
        {"0 2147483647\n", ":1: the node id 2147483647 exceeds the limit"},
        {"0 2000000000\n", "is too large for 1 entries"},
        {"words\n", "no row has an edge's two node ids"},
    };
    for (size_t i = 0; i < HX_COUNT(files); i++) {
        const loaded file = load(test_file("a.txt", files[i][0]));
        if (file.refusal) {
            assert_contains(file.refusal, files[i][1]);
        } else {
            assert_string_equal(picture(&file), files[i][1]);
        }
    }
}

static const char *integers(const char *name, const char *shape, const int32_t *data, size_t bytes)
{
    return test_npy(hx_format(test_arena(), "%s.npy", name), 1, test_npy_dictionary("<i4", shape),
                    data, bytes);
}

#define ARRAY(name, shape, ...)                                                                    \
    integers(name, shape, (int32_t[]){__VA_ARGS__}, sizeof((int32_t[]){__VA_ARGS__}))
#define FORMAT(word) test_npy("format.npy", 1, test_npy_dictionary("|S3", "()"), word, 3)
#define SHAPE ARRAY("shape", "(2,)", 2, 3)
#define DATA ARRAY("data", "(4,)", 1, 2, 0, 4)

static void each_layout_of_scipy_gives_its_matrix(void **state)
{
    (void)state;
    const char *unicode = test_npy("format.npy", 1, test_npy_dictionary("<U3", "()"),
                                   (uint32_t[]){'c', 'o', 'o'}, 12);
    const char *const files[][2] = {
        {test_npz(FORMAT("csr"), SHAPE, DATA, ARRAY("indptr", "(3,)", 0, 3, 4),
                  ARRAY("indices", "(4,)", 2, 2, 0, 1), NULL),
         "0 . 3 ; . 4 ."},
        {test_npz(FORMAT("csc"), SHAPE, DATA, ARRAY("indptr", "(4,)", 0, 2, 2, 4),
                  ARRAY("indices", "(4,)", 1, 0, 0, 1), NULL),
         "2 . 0 ; 1 . 4"},
        {test_npz(unicode, SHAPE, DATA, ARRAY("row", "(4,)", 1, 0, 0, 1),
                  ARRAY("col", "(4,)", 2, 0, 1, 2), NULL),
         "2 0 . ; . . 5"},
        {test_npz(FORMAT("coo"), SHAPE, DATA, ARRAY("coords", "(2, 4)", 1, 0, 0, 1, 2, 0, 1, 2),
                  NULL),
         "2 0 . ; . . 5"},
        {test_npz(FORMAT("bsr"), SHAPE, ARRAY("data", "(2, 2, 1)", 1, 2, 0, 4),
                  ARRAY("indptr", "(2,)", 0, 2), ARRAY("indices", "(2,)", 2, 0), NULL),
         "0 . 1 ; 4 . 2"},
        {test_npz(FORMAT("dia"), SHAPE, ARRAY("data", "(2, 3)", 1, 2, 3, 4, 0, 6),
                  ARRAY("offsets", "(2,)", -1, 1), NULL),
         ". . . ; 1 . 6"},
        {test_npz(FORMAT("csr"), SHAPE, DATA, ARRAY("indptr", "(3,)", 0, 3, 2),
                  ARRAY("indices", "(4,)", 2, 2, 0, 1), NULL),
         "indptr.npy: element 2 is 2, but must be a whole number from 3 to 4"},
        {test_npz(FORMAT("csr"), SHAPE, DATA, ARRAY("indptr", "(3,)", 0, 3, 4),
                  ARRAY("indices", "(4,)", 2, 3, 0, 1), NULL),
         "indices.npy: element 1 is 3, but must be a whole number from 0 to 2"},
        {test_npz(FORMAT("coo"), SHAPE, DATA, ARRAY("row", "(1,)", 1), ARRAY("col", "(1,)", 1),
                  NULL),
         "row.npy: it has 1 elements, but must have 4"},
        {test_npz(FORMAT("coo"), ARRAY("shape", "(2,)", 2000000000, 1), DATA, NULL),
         "is too large for 4 entries"},
        {test_npz(FORMAT("lil"), SHAPE, NULL), "the format 'lil' is none of"},
        {test_npz(DATA, NULL), "there is no array 'format'"},
    };
    for (size_t i = 0; i < HX_COUNT(files); i++) {
        const loaded file = load(files[i][0]);
        if (file.refusal) {
            assert_contains(file.refusal, files[i][1]);
        } else {
            assert_string_equal(picture(&file), files[i][1]);
        }
    }
}

static test_run inspect(const char *path)
{
    return test_shell("\"$HARNESS\" inspect '%s'", path);
}

static double printed(const test_run *run, const char *key)
{
    const char *line = strstr(run->out, hx_format(test_arena(), "\n%s=", key));
    assert_non_null(line);
    return strtod(strchr(line, '=') + 1, NULL);
}

static void compressed_arrays_without_a_format_are_not_taken_for_items(void **state)
{
    (void)state;
    const test_run run = inspect(test_npz(SHAPE, DATA, ARRAY("indptr", "(3,)", 0, 3, 4),
                                          ARRAY("indices", "(4,)", 2, 2, 0, 1), NULL));
    assert_status(&run, 2);
    assert_contains(run.err, "there is no array 'format'");
}

static void huge_dimensions_can_be_inspected_but_not_run(void **state)
{
    (void)state;
    const char *path = test_file(
        "huge.mtx", GENERAL "2147483647 2147483647 3\n2147483647 1 1\n1 9 2\n2147483647 1 4\n");
    const test_run inspection = inspect(path);
    assert_status(&inspection, 0);
    assert_contains(inspection.out, "rows=2147483647\ncols=2147483647\nnnz=2\nsum=7\n");
    const test_run run = test_cases("spgemm --input '%s'", path);
    assert_status(&run, 2);
    assert_contains(run.err, "huge.mtx:2: 2147483647 x 2147483647 is too large for 3 entries");
}

static void a_collection_archive_gives_its_main_matrix(void **state)
{
    (void)state;
    const char *matrix = test_file("m.mtx", GENERAL "2 2 2\n1 1 1\n2 2 2\n");
    const char *other = test_file("m_b.mtx", HEAD "array real general\n2 1\n8\n9\n");
    const char *folder = test_path("collection");
    const test_run packing = test_shell(
        "mkdir -p '%s/m' && cd '%s' && cp '%s' '%s' m && tar czf m.tar.gz m/m_b.mtx m/m.mtx",
        folder, folder, matrix, other);
    assert_status(&packing, 0);
    const loaded file = load(hx_format(test_arena(), "%s/m.tar.gz", folder));
    assert_string_equal(picture(&file), "1 . ; . 2");
}

static void assert_agrees(const test_run *run, const hx_table *index, size_t row, const char *key)
{
    if (printed(run, key) != hx_table_number(index, row, key)) {
        fail_msg("expected %s=%s in\n%s", key, hx_table_text(index, row, key), run->out);
    }
}

static void assert_sizes_agree(const test_run *run, const hx_table *index, size_t row)
{
    assert_status(run, 0);
    assert_agrees(run, index, row, "rows");
    assert_agrees(run, index, row, "cols");
    assert_agrees(run, index, row, "nnz");
}

static void inspect_agrees_with_other_readers_tests(void **state)
{
    (void)state;
    const char *folder = test_shared("matrix-market");
    const hx_table *index = test_csv(test_shared("matrix-market/INDEX.csv"));
    assert_true(hx_table_rows(index) > 100);
    for (size_t row = 0; row < hx_table_rows(index); row++) {
        const char *name = hx_table_text(index, row, "file");
        const test_run run = inspect(hx_format(test_arena(), "%s/%s", folder, name));
        if (hx_table_is(index, row, "verdict", "refuse") ||
            (hx_table_is(index, row, "verdict", "policy") && run.status != 0)) {
            assert_status(&run, 2);
            assert_contains(run.err, hx_format(test_arena(), "%s:", name));
            continue;
        }
        assert_sizes_agree(&run, index, row);
        const double slack = 1e-14 * hx_table_number(index, row, "sum_abs");
        assert_true(fabs(printed(&run, "sum") - hx_table_number(index, row, "sum")) <= slack);
    }
}

static void inspect_agrees_on_real_matrices(void **state)
{
    (void)state;
    const char *folder = test_shared("matrices");
    const hx_table *index = test_csv(test_shared("matrices/INDEX.csv"));
    assert_true(hx_table_rows(index) > 10);
    for (size_t row = 0; row < hx_table_rows(index); row++) {
        const test_run run = inspect(
            hx_format(test_arena(), "%s/%s.mtx.gz", folder, hx_table_text(index, row, "name")));
        assert_sizes_agree(&run, index, row);
        assert_agrees(&run, index, row, "explicit_zeros");
        assert_true(printed(&run, "max_row") == hx_table_number(index, row, "max_row_A"));
    }
}

static void inspect_agrees_on_graphs_and_npz_files(void **state)
{
    (void)state;
    const char *folder = test_shared("wild");
    const hx_table *index = test_csv(test_shared("wild/INDEX.csv"));
    size_t tried = 0;
    for (size_t row = 0; row < hx_table_rows(index); row++) {
        if (hx_table_is(index, row, "kind", "matrix")) {
            const test_run run = inspect(
                hx_format(test_arena(), "%s/%s", folder, hx_table_text(index, row, "file")));
            assert_sizes_agree(&run, index, row);
            assert_true(fabs(printed(&run, "sum") / hx_table_number(index, row, "sum") - 1) <
                        1e-14);
            tried++;
        }
    }
    assert_true(tried >= 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_header_gives_its_matrix),
        cmocka_unit_test(the_way_a_file_was_saved_does_not_matter),
        cmocka_unit_test(a_bad_file_is_refused_with_line_and_cause),
        cmocka_unit_test(what_is_written_reads_back),
        cmocka_unit_test(a_damaged_file_is_refused_or_stays_in_bounds),
        cmocka_unit_test(edge_lists_give_their_matrix),
        cmocka_unit_test(each_layout_of_scipy_gives_its_matrix),
        cmocka_unit_test(inspect_agrees_on_graphs_and_npz_files),
        cmocka_unit_test(compressed_arrays_without_a_format_are_not_taken_for_items),
        cmocka_unit_test(huge_dimensions_can_be_inspected_but_not_run),
        cmocka_unit_test(a_collection_archive_gives_its_main_matrix),
        cmocka_unit_test(inspect_agrees_with_other_readers_tests),
        cmocka_unit_test(inspect_agrees_on_real_matrices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
