// Words and numbers from a text file, with Fortran's ways of writing a list of numbers.
#include "scanner.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define DIGITS "0123456789"
#define MAX_REPEATS (1U << 20)
// Time and memory must follow the file's size, also where a short word stands for many values.
#define FREE_REPEATS (UINT64_C(1) << 23)
#define REPEATS_PER_NUMBER 256U
#define FIRST_CAPACITY 4096U

bool interp_scan_line_has_more(interp_scanner *scanner)
{
    if (!scanner->word && scanner->cursor) {
        scanner->word = hx_text_word(&scanner->cursor);
        if (!scanner->word || scanner->word[0] == '#') {
            scanner->word = scanner->cursor = NULL;
        }
    }
    return scanner->word || scanner->repeats > 0;
}

void interp_scan_skip_line(interp_scanner *scanner)
{
    scanner->word = NULL;
    scanner->cursor = NULL;
    scanner->repeats = 0;
}

const char *interp_scan_peek(interp_scanner *scanner)
{
    while (!interp_scan_line_has_more(scanner)) {
        scanner->cursor = hx_file_line(scanner->file);
        if (!scanner->cursor) {
            return NULL;
        }
    }
    return scanner->repeats > 0 ? scanner->repeated_word : scanner->word;
}

const char *interp_scan_word(interp_scanner *scanner)
{
    const char *word = interp_scan_peek(scanner);
    if (scanner->repeats > 0) {
        scanner->repeats = 0;
    } else {
        scanner->word = NULL;
    }
    return word;
}

bool interp_scan_accept(interp_scanner *scanner, const char *keyword)
{
    const char *word = interp_scan_peek(scanner);
    return word && strcasecmp(word, keyword) == 0 && interp_scan_word(scanner);
}

bool interp_scan_at_number(interp_scanner *scanner)
{
    const char *word = interp_scan_peek(scanner);
    return word && strchr("+-." DIGITS, word[0]);
}

// Fixed-width columns run together when a sign fills the gap: 1.25-10.5. Returns where the second
// number starts, or the word's end. The point tells it from an exponent: 1.25-105.
static char *first_number_end(char *word)
{
    char *at = word + 1;
    while (*at && !((*at == '-' || *at == '+') && at[1 + strspn(at + 1, DIGITS)] == '.')) {
        at++;
    }
    return at;
}

// Takes the count off a word such as 4*0.0, which list-directed output writes.
static uint32_t take_repeat_count(interp_scanner *scanner)
{
    const size_t digits = strspn(scanner->word, DIGITS);
    if (digits == 0 || scanner->word[digits] != '*' || !scanner->word[digits + 1]) {
        return 1;
    }
    const unsigned long count = strtoul(scanner->word, NULL, 10);
    if (count < 1 || count > MAX_REPEATS) {
        hx_file_reject(scanner->file, "the repeat count in \"%.40s\" is not between 1 and %u",
                       scanner->word, MAX_REPEATS);
    }
    scanner->all_repeats += count;
    if (scanner->all_repeats > FREE_REPEATS + REPEATS_PER_NUMBER * scanner->numbers) {
        hx_file_reject(scanner->file,
                       "the repeat counts add up to more than the limit of %" PRIu64
                       " plus %u for each number; write the values out",
                       FREE_REPEATS, REPEATS_PER_NUMBER);
    }
    scanner->word += digits + 1;
    return (uint32_t)count;
}

// False, with the word left in place, if no number comes next.
static bool take_real(interp_scanner *scanner, double *value)
{
    if (!interp_scan_peek(scanner)) {
        return false;
    }
    if (scanner->repeats == 0) {
        scanner->numbers++;
        scanner->repeated_word = scanner->word;
        const uint32_t count = take_repeat_count(scanner);
        char *end = first_number_end(scanner->word);
        const char following = *end;
        *end = '\0';
        const hx_parsed parsed = hx_text_real(scanner->word, &scanner->repeated);
        *end = following;
        if (parsed == HX_NOT_A_NUMBER) {
            return false;
        }
        if (parsed == HX_OUT_OF_RANGE || !isfinite(scanner->repeated)) {
            hx_file_reject(scanner->file, "\"%.40s\" is not a finite number", scanner->word);
        }
        scanner->word = following ? end : NULL;
        scanner->repeats = count;
    }
    scanner->repeats--;
    *value = scanner->repeated;
    return true;
}

static const char *hint(const char *word)
{
    if (strstr(word, "**")) {
        return " (Fortran writes asterisks for a number too wide for its column)";
    }
    return strpbrk(word, ",;") ? " (numbers take a decimal point and are separated by blanks)" : "";
}

static HX_NORETURN void reject_next(interp_scanner *scanner, const char *what)
{
    const char *word = interp_scan_peek(scanner);
    if (!word) {
        hx_file_reject(scanner->file, "the file ends before %s", what);
    }
    hx_file_reject(scanner->file, "expected %s, but found \"%.40s\"%s", what, word, hint(word));
}

double interp_scan_real(interp_scanner *scanner, const char *what)
{
    double value = 0;
    if (!take_real(scanner, &value)) {
        reject_next(scanner, what);
    }
    return value;
}

void interp_scan_vector(interp_scanner *scanner, const char *what, double vector[3])
{
    for (int i = 0; i < 3; i++) {
        vector[i] = interp_scan_real(scanner, what);
    }
}

int64_t interp_scan_integer(interp_scanner *scanner, const char *what, int64_t min, int64_t max)
{
    const double value = interp_scan_real(scanner, what);
    if (value != floor(value) || value < (double)min || value > (double)max) {
        hx_file_reject(scanner->file,
                       "%s is %s, but must be a whole number from %" PRId64 " to %" PRId64, what,
                       hx_text_from_number(value).text, min, max);
    }
    return (int64_t)value;
}

double *interp_scan_leading_values(interp_scanner *scanner, hx_arena *arena, uint64_t periods,
                                   interp_selection selection)
{
    const uint64_t total = periods * selection.period;
    double *kept = NULL;
    size_t count = 0;
    size_t capacity = 0;
    for (uint64_t i = 0; i < total; i++) {
        double value = 0;
        if (!take_real(scanner, &value)) {
            reject_next(scanner, hx_format(arena, "value %" PRIu64 " of %" PRIu64, i + 1, total));
        }
        const uint64_t place = i % selection.period;
        if (place < selection.first || place >= selection.first + selection.width) {
            continue;
        }
        if (count == capacity) {
            capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
            kept = hx_resize(arena, kept, capacity, sizeof *kept);
        }
        kept[count++] = value;
    }
    return kept;
}

void interp_scan_reject_more(const interp_scanner *scanner, uint64_t total)
{
    hx_file_reject(scanner->file, "there are more values than the header's %" PRIu64, total);
}

double *interp_scan_values(interp_scanner *scanner, hx_arena *arena, uint64_t periods,
                           interp_selection selection)
{
    double *kept = interp_scan_leading_values(scanner, arena, periods, selection);
    if (interp_scan_at_number(scanner)) {
        interp_scan_reject_more(scanner, periods * selection.period);
    }
    return kept;
}

interp_top_line interp_top_next(const char **cursor)
{
    const char *at = *cursor + strspn(*cursor, BLANKS);
    const char *end = at + strcspn(at, "\r\n");
    interp_top_line line = {.start = at, .exists = **cursor != '\0'};
    for (; at < end; at += strspn(at, BLANKS)) {
        const size_t length = strcspn(at, BLANKS "\r\n");
        line.numbers += line.numbers == line.words && strspn(at, "+-." DIGITS) > 0 &&
                        strspn(at, "+-.eEdD" DIGITS) == length;
        line.integers += strspn(at, DIGITS) == length;
        line.words++;
        at += length;
    }
    *cursor = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    return line;
}
