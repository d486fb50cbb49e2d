// A file past a limit of docs/limits.md is refused by name, within a cap on memory.
#include "support.h"

// AddressSanitizer reserves terabytes of addresses, so there the cap is on what is resident.
#ifdef __SANITIZE_ADDRESS__
#define CAP "export ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb=1000"
#else
#define CAP "ulimit -v 1000000"
#endif

// `swell HEAD LINE PACKER` packs the head, and then 4 GiB of the line: streams may be joined.
#define TOOLS                                                                                      \
    "swell() { printf \"$1\" | $3; yes \"$2\" | head -n $((1048576 / (${#2} + 1))) | $3 >part; "   \
    "for i in 1 2 3 4 5 6; do cat part part part part >more; mv more part; done; cat part; };"     \
    "npy() { printf '\\223NUMPY\\1\\0\\120\\0%-80s' "                                              \
    "\"{'descr':'<f8','fortran_order':False,'shape':($1)}\"; };"
#define MARKET "%%%%MatrixMarket matrix coordinate pattern "
#define CUBE "t\\nc\\n0 0 0 0\\n1024 1 0 0\\n1024 0 1 0\\n"
#define SWELLS "plus 200 times its packed size"

typedef struct excess {
    const char *study;
    const char *name;
    const char *recipe; // prints the file
    const char *cause;
} excess;

static const excess excesses[] = {
    {"spgemm", "a.mtx", "printf '" MARKET "general\\n3000000000 1 1\\n'", "exceeds the limit"},
    {"spgemm", "a.mtx", "printf '" MARKET "general\\n9 9 2000000000\\n1 1\\n'", "ends after 1"},
    {"spgemm", "a.mtx", "printf '" MARKET "symmetric\\n9999 9999 2000000000\\n'",
     "with its symmetry"},
    {"spgemm", "a.mtx.gz", "swell '" MARKET "general\\n9 9 2000000000\\n' '1 1' gzip", SWELLS},
    {"spgemm", "a.mtx.bz2", "swell '" MARKET "general\\n' '' bzip2", SWELLS},
    {"spgemm", "a.mtx", "printf '" MARKET "general\\n'; truncate -s 257G /dev/stdout", "256 GiB"},
    {"spgemm", "a.tar.zst",
     "mkdir a; truncate -s 200M a/0; echo >a/a.mtx; tar c a/0 a/a.mtx | zstd", SWELLS},
    {"spgemm", "a.tar.bz2",
     "printf '" MARKET "general\\n1 1 0\\n' >a.mtx; tar cj a.mtx; swell '' 0 bzip2", SWELLS},
    {"spgemm", "a.zip",
     "(printf '" MARKET
     "general\\n'; head -c 200M /dev/zero | tr '\\0' '\\n') >a.mtx; zip -qm - a.mtx",
     SWELLS},
    {"spgemm", "a.el", "echo 1 3000000000", "exceeds the limit"},
    {"spgemm", "a.el.gz", "swell '' '1 1' gzip", SWELLS},
    {"spgemm", "a.npz",
     "npy 2, >shape.npy; head -c 16 /dev/zero >>shape.npy; npy 2000000000, >data.npy; "
     "(npy '' | sed 's/<f8/|S3/'; printf csr) >format.npy; zip -q - *.npy",
     "ends after 0 of the"},
    {"scatter", "a.npz",
     "(npy 500000000,2; head -c 200M /dev/zero) >arr_0.npy; zip -qm - arr_0.npy", SWELLS},
    {"interp", "a.cube", "printf '" CUBE "1025 0 0 1\\n'", "past the limit of 1073741824"},
    {"interp", "a.cube", "printf '" CUBE "1024 0 0 1\\n1\\n'", "ends before value 2"},
    {"interp", "a.cube", "printf '" CUBE "1024 0 0 1\\n'; yes '1048576*0' | head -n 1024",
     "the repeat counts"},
    {"interp", "a.cube.xz", "swell '" CUBE "1024 0 0 1\\n' 0 xz", SWELLS},
    {"interp", "CHGCAR", "printf 't\\n1\\n1 0 0\\n0 1 0\\n0 0 1\\n0\\nD\\n1024 1024 1025\\n'",
     "past the limit of 1073741824"},
    {"interp", "a.cube", "echo LUT_3D_SIZE 1024", "ends before value 1"},
    {"interp", "a.mrc", "printf '\\0\\4\\0\\0%.0s' 1 2 3; head -c 1012 /dev/zero",
     "ends after 0 of the"},
    {"interp", "a.dx", "echo object 1 class array items 2000000000 data follows",
     "from 1 to 1073741824"},
    {"interp", "a.xsf", "printf 'BEGIN_DATAGRID_3D\\n70000 2 2\\n'", "from 1 to 65536"},
    {"interp", "a.npy", "npy 99999,99999,99999", "past the limit"},
    {"interp", "a.npy", "npy 1024,1024,1024", "ends after 0 of the"},
    {"scatter", "a.npy", "npy 2000000000,2", "past the limit of 1073741824 items"},
    {"scatter", "a.csv", "echo 300000000,1", "past the limit of 268435456 bins"},
    {"scatter", "a.csv.zst", "swell 'key,value\\n' 1,1 zstd", SWELLS},
    {"scatter", "a.csv", "head -c 17000000 /dev/zero | tr '\\0' ,", "the line is longer"},
};

static const char *made(const char *name, const char *recipe)
{
    const char *path = test_path(name);
    const test_run run =
        test_shell("cd \"$(dirname '%s')\"; %s (%s) >'%s'", path, TOOLS, recipe, name);
    assert_status(&run, 0);
    return path;
}

static void assert_refused(const test_run *run, const char *name, const char *cause)
{
    assert_status(run, 2);
    assert_contains(run->err, name);
    assert_contains(run->err, cause);
}

static void inputs_are_refused_by_inspect_and_by_a_run(void **state)
{
    (void)state;
    for (const excess *each = excesses; each < excesses + HX_COUNT(excesses); each++) {
        const char *path = made(each->name, each->recipe);
        test_run run = test_shell(CAP "; \"$HARNESS\" inspect '%s'", path);
        assert_refused(&run, each->name, each->cause);
        run = test_cases("%s --input '%s'", each->study, path);
        assert_refused(&run, each->name, each->cause);
    }
}

static void results_and_claims_have_limits_too(void **state)
{
    (void)state;
    static const char *const tables[][2] = {
        {"seq -s , 2000", "past the limit of 1024 columns"},
        {"printf 'a,b\\n\"'; yes 1234567 | head -c 17000000", "is not closed within the limit"},
    };
    for (size_t i = 0; i < HX_COUNT(tables); i++) {
        const test_run run = test_shell(CAP "; \"$HARNESS\" report \"$(dirname '%s')\"",
                                        made("run.csv", tables[i][0]));
        assert_refused(&run, "run.csv:", tables[i][1]);
    }
    const test_run run =
        test_shell(CAP "; \"$HARNESS\" reproduce --claims '%s'",
                   made("a.ini", "printf '[a]\\nreason=\\n'; yes ' a' | head -n 400000"));
    assert_refused(&run, "a.ini:", "larger than the limit of 1048576 bytes");
}

// Real fields have constant stretches, which pack as well as any.
static void a_file_that_packs_well_is_read_within_the_limit(void **state)
{
    (void)state;
    const char *path = made("a.npy.zst", "(npy 128,128,128; head -c 16777216 /dev/zero) | zstd");
    const test_run run = test_shell(CAP "; \"$HARNESS\" inspect '%s'", path);
    assert_status(&run, 0);
    assert_contains(run.out, "nz=128\nmin=0\nmax=0\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_are_refused_by_inspect_and_by_a_run),
        cmocka_unit_test(results_and_claims_have_limits_too),
        cmocka_unit_test(a_file_that_packs_well_is_read_within_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
