// --input FOLDER, on collections as people keep them.
#include "scene.h"

#include <string.h>

static void a_collection_is_the_same_packed_unpacked_and_both(void **state)
{
    (void)state;
    scene_begin();
    scene_expect(
        "for name in Nasa/barth Pothen/barth HB/west HB/ash.v2; do\n"
        "  own=${name#*/}; matrix loose/$name/$own.mtx; matrix loose/$name/${own}_b.mtx\n"
        "  echo words >loose/$name/README.txt; mkdir -p packed/${name%/*}\n"
        "  tar czf packed/$name.tar.gz -C loose/${name%/*} $own/${own}_b.mtx $own/$own.mtx\n"
        "done; mkdir both; cp -R loose/* packed/* both\n"
        "for kind in loose packed both; do products --input $kind --out $kind.out || exit; done",
        0, "inputs in loose: 4; other files: 8");
    const char *expected = "ash.v2:ok west:ok Nasa/barth:ok Pothen/barth:ok ";
    assert_string_equal(scene_cells("loose.out/spgemm.csv", "matrix,status"), expected);
    assert_string_equal(scene_cells("packed.out/spgemm.csv", "matrix,status"), expected);
    assert_string_equal(scene_cells("both.out/spgemm.csv", "matrix,status"), expected);
    scene_expect("grep -x \"input_sha256.packed/HB/west.tar.gz,$(sha256sum <packed/HB/west.tar.gz "
                 "| cut -c-64)\" packed.out/run.csv",
                 0, "");
}

static void clutter_and_loops_are_left_out(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("matrix in/b.mtx; matrix in/Z.MTX; matrix in/sub/plain; matrix 'in/a, \"q\".mtx'\n"
                 "matrix in/.hidden.mtx; matrix in/.git/x.mtx; matrix outside.mtx\n"
                 "matrix far/linked.mtx; ln -s ../far in/far; ln -s sub in/twin\n"
                 "ln -s .. in/up; ln -s .. in/sub/loop; ln -s self in/self; mkfifo in/pipe.mtx\n"
                 "echo words >in/notes.md; products --input in --save --out in/first &&\n"
                 "cd in && products --input . --out ../second",
                 0, "");
    const char *expected = "Z a, \"q\" b linked plain ";
    assert_string_equal(scene_cells("in/first/spgemm.csv", "matrix"), expected);
    assert_string_equal(scene_cells("second/spgemm.csv", "matrix"), expected);
}

static void each_bad_file_is_a_row_with_its_cause(void **state)
{
    (void)state;
    scene_begin();
    scene_expect(
        "matrix in/a.mtx; matrix in/z.mtx; matrix in/b.mtx word; : >in/c.mtx\n"
        "seq 9999 | gzip | head -c 40 >in/d.tar.gz; ln -s absent in/e.mtx\n"
        "printf '%%%%MatrixMarket matrix coordinate real general\\n9999999999 2 0\\n' >in/f.mtx\n"
        "products --input in --out run",
        2, "in/b.mtx:3: ");
    assert_string_equal(scene_cells("run/spgemm.csv", "matrix,status"),
                        "a:ok b:failed c:failed d:failed e:failed f:failed z:ok ");
    const hx_table *rows = scene_table("run/spgemm.csv");
    assert_contains(hx_table_text(rows, 3, "detail"), "in/d.tar.gz: cannot be unpacked");
    assert_contains(hx_table_text(rows, 4, "detail"), "in/e.mtx: No such file");
    assert_contains(hx_table_text(rows, 5, "detail"), "in/f.mtx:2: ");

    scene_expect("products --input in/d.tar.gz --input in/a.mtx --out named", 2, "unpacked");
    assert_string_equal(scene_cells("named/spgemm.csv", "matrix,status"), "d:failed a:ok ");
}

static void a_mixed_folder_serves_each_case(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("matrix m/m.mtx; mkdir in; tar czf in/m.tar.gz m; echo words >in/README.txt\n"
                 "head -c 40 in/m.tar.gz >in/n.tar.gz; printf '0,1\\n1,2\\n' >in/k.csv\n"
                 "products scatter --variant atomic --input in --out run",
                 2, "in/n.tar.gz");
    assert_string_equal(scene_cells("run/spgemm.csv", "matrix,status"), "m:ok n:failed ");
    assert_string_equal(scene_cells("run/scatter.csv", "keys,status"), "k:ok ");
}

static void a_folder_without_inputs_is_refused(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("mkdir in; echo words >in/notes.md; products --input in --out run", 2,
                 "in: the folder holds no file that the chosen cases can read");
    scene_expect("test ! -e run", 0, "");
}

static void reproduce_takes_only_the_files_that_its_claims_name(void **state)
{
    (void)state;
    scene_begin();
    scene_expect("matrix in/a.mtx; matrix in/b.mtx word\n"
                 "printf '%s\\n' [one] 'statement = One entry.' 'reference = this test' "
                 "'query = max nnz_c from spgemm where matrix=a' 'published = at least 1' "
                 "'inputs = a' >claims.ini\n"
                 "quick reproduce --claims claims.ini --variant cxsparse --input in --out run",
                 0, "");
    assert_string_equal(scene_cells("run/claims.csv", "measured,verdict"), "1:holds ");
}

// Reading a file moves its time of access, which the script sets far back.
static void a_shard_of_3000_files_reads_only_its_own(void **state)
{
    (void)state;
    scene_begin();
    const test_run run = scene_expect(
        "matrix m/m.mtx; tar czf m.tar.gz m; mkdir in; cd in\n"
        "for i in 1 2 3; do tee $(seq -f $i%03g.mtx 0 499) <../m/m.mtx >/dev/null\n"
        "  tee $(seq -f $i%03g.tar.gz 500 999) <../m.tar.gz >/dev/null; done\n"
        "touch -a -d 2001-01-01 *; cd ..; products --input in --shard 7/600 --out run >&2 &&\n"
        "find in -type f -atime -1 | wc -l",
        0, "shard 7/600 has 5 of the 3000 rows");
    assert_string_equal(scene_cells("run/spgemm.csv", "status"), "ok ok ok ok ok ");
    if (strcmp(run.out, "0\n") == 0) {
        test_skip("this file system keeps no times of access");
    }
    assert_string_equal(run.out, "5\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_collection_is_the_same_packed_unpacked_and_both),
        cmocka_unit_test(clutter_and_loops_are_left_out),
        cmocka_unit_test(each_bad_file_is_a_row_with_its_cause),
        cmocka_unit_test(a_mixed_folder_serves_each_case),
        cmocka_unit_test(a_folder_without_inputs_is_refused),
        cmocka_unit_test(reproduce_takes_only_the_files_that_its_claims_name),
        cmocka_unit_test(a_shard_of_3000_files_reads_only_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
