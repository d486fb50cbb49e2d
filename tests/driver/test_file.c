// Users' files as lines and numbers.
#include "support.h"

#include "core/list.h"

#include <string.h>

static const char *joined_lines(const char *path)
{
    hx_file *file = hx_file_open(test_arena(), path);
    builder text = {.arena = test_arena()};
    builder_add(&text, "");
    for (const char *line; (line = hx_file_line(file));) {
        builder_add(&text, line);
        builder_add(&text, "|");
    }
    return text.text;
}

static void read_lines(void *path)
{
    joined_lines(*(const char **)path);
}

static const char *refusal(const char *path)
{
    return test_raised(read_lines, &path);
}

static void line_ends_and_byte_order_marks_do_not_matter(void **state)
{
    (void)state;
    static const char *const texts[] = {"a\n\nb c\n", "a\r\n\r\nb c\r\n", "a\r\rb c\r", "a\n\nb c",
                                        "\xef\xbb\xbf\x61\n\nb c\n"};
    for (size_t i = 0; i < HX_COUNT(texts); i++) {
        assert_string_equal(joined_lines(test_file("a.txt", texts[i])), "a||b c|");
    }
    assert_string_equal(joined_lines(test_file("empty.txt", "")), "");
}

// Line ends of every kind fall on the reader's buffer boundaries in some of these.
static void random_lines_come_back(void **state)
{
    (void)state;
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    for (uint64_t seed = 0; seed < 12; seed++) {
        builder text = {.arena = test_arena()};
        builder expected = {.arena = test_arena()};
        for (uint64_t i = 0; i < 60000; i++) {
            const uint32_t length = i == 500 ? 200000 : 1 + hx_random_below(seed, i, 2);
            for (uint32_t k = 0; k < length; k++) {
                builder_add(&text, "x");
                builder_add(&expected, "x");
            }
            builder_add(&text, ends[hx_random_below(~seed, i, 3)]);
            builder_add(&expected, "|");
        }
        assert_true(strcmp(joined_lines(test_file("a.txt", text.text)), expected.text) == 0);
    }
}

static void bad_files_are_refused_with_their_cause(void **state)
{
    (void)state;
    assert_contains(refusal(test_file_bytes("a.txt", "one\nt\0o\n", 8)), "a.txt:2: a zero byte");
    char *endless =
        memset(hx_alloc(test_arena(), HX_MAX_LINE_BYTES + 2, 1), 'x', HX_MAX_LINE_BYTES + 1);
    assert_contains(refusal(test_file("a.txt", endless)),
                    "a.txt:1: the line is longer than the limit");
    assert_contains(refusal("/"), "is a folder");
}

static void numbers_are_read_as_programs_write_them(void **state)
{
    (void)state;
    static const struct {
        const char *word;
        double value;
    } good[] = {{"1.e-6", 1e-6}, {"+.5", 0.5}, {"1.5D+03", 1500},     {"2d0", 2},
                {"1e-999", 0},   {"-3", -3},   {"0.15-102", 1.5e-103}};
    static const char *const bad[] = {"",      "1,5", "1.5x", "0x10", "2024-01",
                                      "1.5-2", "1e",  "D5",   "-"};
    double value = 0;
    for (size_t i = 0; i < HX_COUNT(good); i++) {
        assert_int_equal(hx_text_real(good[i].word, &value), HX_PARSED);
        assert_true(value == good[i].value);
    }
    for (size_t i = 0; i < HX_COUNT(bad); i++) {
        assert_int_equal(hx_text_real(bad[i], &value), HX_NOT_A_NUMBER);
    }
    assert_int_equal(hx_text_real("1E310", &value), HX_OUT_OF_RANGE);
    int64_t whole = 0;
    assert_int_equal(hx_text_integer("9223372036854775808", &whole), HX_OUT_OF_RANGE);
    assert_int_equal(hx_text_integer("1.0", &whole), HX_NOT_A_NUMBER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_and_byte_order_marks_do_not_matter),
        cmocka_unit_test(random_lines_come_back),
        cmocka_unit_test(bad_files_are_refused_with_their_cause),
        cmocka_unit_test(numbers_are_read_as_programs_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
