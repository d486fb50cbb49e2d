// The npy reader: every element type, byte order, axis order and version, and damaged files.
#include "npy_writer.h"
#include "shared/npy.h"
#include "support.h"

#include <string.h>

static hx_npy read_path(const char *path)
{
    return hx_npy_read(test_arena(), hx_file_open(test_arena(), path));
}

static void read_and_discard(void *path)
{
    read_path(*(const char *const *)path);
}

static const char *refusal(const char *path)
{
    return test_raised(read_and_discard, (void *)&path);
}

static void reads_every_element_type(void **state)
{
    (void)state;
    static const struct {
        const char *type;
        const char *bytes;
        double value;
    } samples[] = {
        {"|b1", "\x01", 1},
        {"|i1", "\x80", -128},
        {"|u1", "\xfe", 254},
        {"<i2", "\xfe\xff", -2},
        {">u2", "\x01\x02", 258},
        {">i4", "\xff\xff\xff\xfd", -3},
        {"<u4", "\xff\xff\xff\xff", 4294967295.0},
        {"<i8", "\0\0\0\0\0\0\0\x80", -0x1p63},
        {">u8", "\x80\0\0\0\0\0\0\0", 0x1p63},
        {"<f2", "\0\xc1", -2.5},
        {"<f2", "\x01\0", 0x1p-24},
        {"<f4", "\0\0\xc0\x3f", 1.5},
        {">f4", "\x3f\xc0\0\0", 1.5},
        {"<f8", "\0\0\0\0\0\0\x04\xc0", -2.5},
        {">f8", "\xc0\x04\0\0\0\0\0\0", -2.5},
    };
    for (unsigned i = 0; i < HX_COUNT(samples); i++) {
        const char *type = samples[i].type;
        const hx_npy array =
            read_path(test_npy("type.npy", 1 + i % 3, test_npy_dictionary(type, "(1,)"),
                               samples[i].bytes, (size_t)(type[2] - '0')));
        assert_true(hx_npy_element(&array, 0) == samples[i].value);
    }
}

static void fortran_order_reads_as_c_order(void **state)
{
    (void)state;
    unsigned char stored[24];
    for (unsigned i = 0; i < 24; i++) {
        stored[i / 12 + 2 * (i / 4 % 3) + 6 * (i % 4)] = (unsigned char)i;
    }
    const hx_npy array = read_path(
        test_npy("order.npy", 1, "{\"shape\":(2L,3L,4L),\"fortran_order\":True,\"descr\":\"|u1\"}",
                 stored, sizeof stored));
    assert_true(shared_npy_is_grid(&array));
    for (unsigned i = 0; i < 24; i++) {
        assert_true(hx_npy_element(&array, i) == i);
    }
}

static void peeking_gives_the_shape_and_consumes_nothing(void **state)
{
    (void)state;
    const size_t rows = 100000;
    unsigned char *stored = hx_alloc(test_arena(), rows, 2);
    stored[2 * rows - 1] = 9;
    hx_file *file = hx_file_open(
        test_arena(),
        test_npy("peek.npy", 2, test_npy_dictionary("|u1", "(100000, 2)"), stored, 2 * rows));
    hx_npy array;
    assert_true(hx_npy_peek(file, &array));
    assert_int_equal(array.shape[0], rows);
    assert_false(shared_npy_is_grid(&array));
    array = hx_npy_read(test_arena(), file);
    assert_true(hx_npy_element(&array, 2 * rows - 1) == 9);
    assert_false(hx_npy_peek(hx_file_open(test_arena(), test_file("a.csv", "1,2\n")), &array));
}

static void refuses_with_the_cause(void **state)
{
    (void)state;
    static const char *const samples[][3] = {
        {"|O", "(1,)", "pickled objects"},
        {"<c8", "(1,)", "element type '<c8'"},
        {"<f16", "(1,)", "element type '<f16'"},
        {"", "(1,)", "element type ''"},
        {"<f4", "(-1,)", "expected a size"},
        {"<f4", "(1,)", "bytes after the array"},
        {"<f4", "(3,)", "ends after 8 of the 12 bytes"},
        {"<f8", "(2000, 2000, 2000)", "ends after 8 of the 64000000000 bytes"},
        {"<f4", "(4294967296, 4294967296)", "past the limit"},
        {"<f4", "(99999999999999999999999,)", "past the limit"},
        {"<f4", "(1,1,1,1,1,1,1,1,2)", "over 8 dimensions"},
        {"<f4", "(2,), 'other': 1", "unknown key 'other'"},
    };
    const char data[8] = {0};
    for (size_t i = 0; i < HX_COUNT(samples); i++) {
        const char *dictionary = test_npy_dictionary(samples[i][0], samples[i][1]);
        assert_contains(refusal(test_npy("bad.npy", 1, dictionary, data, 8)), samples[i][2]);
    }
    assert_contains(refusal(test_npy("bad.npy", 1, "{'descr': [('a', '<i4')]}", data, 8)),
                    "structured");
    assert_contains(refusal(test_npy("bad.npy", 1, "{'descr': '<f8'}", data, 8)), "lacks");
    assert_contains(refusal(test_npy("bad.npy", 4, "{}", data, 8)), "version 4.0");
    assert_contains(refusal(test_file("bad.npy", "1,2\n")), "not an npy file");
}

static void every_truncation_is_refused_and_no_damage_crashes(void **state)
{
    (void)state;
    const char data[8] = {0};
    char whole[128 + sizeof data];
    const char *path = test_npy("whole.npy", 1, test_npy_dictionary("<f4", "(2,)"), data, 8);
    memcpy(whole, test_read(path), sizeof whole);
    assert_null(refusal(test_file_bytes("cut.npy", whole, sizeof whole)));
    for (size_t at = 0; at < sizeof whole; at++) {
        assert_non_null(refusal(test_file_bytes("cut.npy", whole, at)));
        char damaged[sizeof whole];
        memcpy(damaged, whole, sizeof whole);
        damaged[at] = (char)hx_random(1, at);
        const char *cause = refusal(test_file_bytes("damaged.npy", damaged, sizeof damaged));
        assert_true(!cause || strstr(cause, "damaged.npy"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_element_type),
        cmocka_unit_test(fortran_order_reads_as_c_order),
        cmocka_unit_test(peeking_gives_the_shape_and_consumes_nothing),
        cmocka_unit_test(refuses_with_the_cause),
        cmocka_unit_test(every_truncation_is_refused_and_no_damage_crashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
