// Reads and writes Matrix Market files. Memory grows with the entries that have been read.
#include "market.h"

#include "readers.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// So early, an entry that contradicts the sizes may show that they were an entry themselves.
#define FIRST_ENTRIES 16

typedef enum market_object {
    OBJECT_MATRIX,
    OBJECT_VECTOR
} market_object;
typedef enum market_format {
    FORMAT_COORDINATE,
    FORMAT_ARRAY
} market_format;

typedef enum market_field {
    FIELD_REAL,
    FIELD_DOUBLE,
    FIELD_FLOAT,
    FIELD_INTEGER,
    FIELD_UNSIGNED,
    FIELD_PATTERN,
    FIELD_COMPLEX,
} market_field;

typedef enum market_symmetry {
    GENERAL,
    SYMMETRIC,
    SKEW_SYMMETRIC,
    HERMITIAN
} market_symmetry;

// The banner's words, in the order of the enumerations.
static const char *const objects[] = {"matrix", "vector", NULL};
static const char *const formats[] = {"coordinate", "array", NULL};
static const char *const fields[] = {"real",    "double",  "float", "integer", "unsigned-integer",
                                     "pattern", "complex", NULL};
static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                         NULL};

typedef struct reader {
    hx_file *file;
    char *cursor; // the rest of the current line
    market_object object;
    market_format format;
    market_field field;
    market_symmetry symmetry;
    uint64_t declared; // entries that the file says it stores
    uint64_t size_line;
    bool has_triangle[2]; // an entry below, and above, the diagonal
    uint64_t *lines;      // of the entries off the diagonal, since there are some in both triangles
    size_t line_count;
    matrix_file *into;
} reader;

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\r\n\v\f");
}

static bool is_banner(const char *text)
{
    const size_t percents = strspn(text, "%");
    return percents > 0 && strncasecmp(text + percents, "MatrixMarket", 12) == 0;
}

// Moves to the next line that is neither blank nor a comment. False at the end of the file.
static bool next_line(reader *in)
{
    while ((in->cursor = hx_file_line(in->file)) != NULL) {
        const char first = *skip_blanks(in->cursor);
        if (first != '\0' && first != '%') {
            return true;
        }
    }
    return false;
}

// NULL at the end of the line or at a comment.
static const char *next_word(reader *in)
{
    const char *word = hx_text_word(&in->cursor);
    return word && *word != '%' ? word : NULL;
}

static void end_line(reader *in, const char *after)
{
    const char *word = next_word(in);
    if (word) {
        hx_file_reject(in->file, "unexpected '%.40s' after %s", word, after);
    }
}

static int banner_word(reader *in, const char *what, const char *const *choices)
{
    const char *word = next_word(in);
    if (!word) {
        hx_file_reject(in->file,
                       "the banner has no %s; it needs 5 words, as in '%%%%MatrixMarket matrix "
                       "coordinate real general'",
                       what);
    }
    const char *known = "";
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(word, choices[i]) == 0) {
            return i;
        }
        known = hx_format(in->into->list.arena, "%s%s%s", known, i ? ", " : "", choices[i]);
    }
    hx_file_reject(in->file, "unknown %s '%.40s' in the banner; the format has %s", what, word,
                   known);
}

// Why the banner's words cannot go together, or NULL.
static const char *banner_conflict(const reader *in)
{
    if (in->field == FIELD_COMPLEX) {
        return "complex values are not supported";
    }
    if (in->symmetry == HERMITIAN) {
        return "the format allows hermitian only with complex values; use symmetric";
    }
    if (in->field == FIELD_PATTERN && in->format == FORMAT_ARRAY) {
        return "the format does not allow an array to be a pattern";
    }
    if (in->field == FIELD_PATTERN && in->symmetry == SKEW_SYMMETRIC) {
        return "the format does not allow a pattern to be skew-symmetric";
    }
    if (in->object == OBJECT_VECTOR && in->symmetry != GENERAL) {
        return "a vector cannot have a symmetry";
    }
    return NULL;
}

static void read_banner(reader *in)
{
    const char *word = NULL;
    while (!word) {
        in->cursor = hx_file_line(in->file);
        if (!in->cursor) {
            hx_file_reject(in->file, "the file is empty: it has no %%%%MatrixMarket banner");
        }
        word = hx_text_word(&in->cursor);
    }
    if (!is_banner(word) || strlen(word + strspn(word, "%")) != strlen("MatrixMarket")) {
        hx_file_reject(in->file, "bad banner: expected %%%%MatrixMarket, found '%.40s'", word);
    }
    in->object = (market_object)banner_word(in, "object", objects);
    in->format = (market_format)banner_word(in, "format", formats);
    in->field = (market_field)banner_word(in, "field", fields);
    in->symmetry = (market_symmetry)banner_word(in, "symmetry", symmetries);
    end_line(in, "the banner's 5 words");
    if (banner_conflict(in)) {
        hx_file_reject(in->file, "%s", banner_conflict(in));
    }
}

// The end of a message on a contradiction with the sizes.
static const char *size_line_hint(const reader *in)
{
    if (in->format == FORMAT_ARRAY || in->field == FIELD_PATTERN ||
        in->into->stored > FIRST_ENTRIES) {
        return "";
    }
    return hx_format(in->into->list.arena,
                     "; if line %" PRIu64 " is an entry, the size line is missing", in->size_line);
}

static uint32_t read_size(reader *in, const char *what)
{
    const char *word = next_word(in);
    if (!word) {
        hx_file_reject(in->file, "the size line has no number of %s", what);
    }
    int64_t size = 0;
    const hx_parsed parsed = hx_text_integer(word, &size);
    if (parsed == HX_NOT_A_NUMBER) {
        hx_file_reject(in->file, "the number of %s is not an integer: '%.40s'", what, word);
    }
    if (*word == '-') {
        hx_file_reject(in->file, "negative size: %.40s %s%s", word, what, size_line_hint(in));
    }
    if (parsed == HX_OUT_OF_RANGE || size > SPGEMM_MAX_INDEX) {
        hx_file_reject(in->file, "the size of %.40s %s exceeds the limit of %u (2^31 - 1)", word,
                       what, SPGEMM_MAX_INDEX);
    }
    return (uint32_t)size;
}

static uint64_t array_entries(const reader *in)
{
    const uint64_t all = (uint64_t)in->into->list.rows * in->into->list.cols;
    if (all > SPGEMM_MAX_INDEX) {
        hx_file_reject(in->file,
                       "an array of %" PRIu64 " entries exceeds the limit of %u (2^31 - 1)", all,
                       SPGEMM_MAX_INDEX);
    }
    if (in->symmetry == GENERAL) {
        return all;
    }
    return (in->symmetry == SYMMETRIC ? all + in->into->list.rows : all - in->into->list.rows) / 2;
}

// A size line holds only integers, and more of them than an entry of a pattern or an array.
static bool is_entry(const reader *in)
{
    char *cursor = hx_format(in->into->list.arena, "%s", in->cursor);
    size_t words = 0;
    bool fraction = false;
    for (const char *word; (word = hx_text_word(&cursor)) && *word != '%'; words++) {
        int64_t whole = 0;
        double value = 0;
        fraction = hx_text_integer(word, &whole) == HX_NOT_A_NUMBER &&
                   hx_text_real(word, &value) != HX_NOT_A_NUMBER;
    }
    const size_t dimensions = in->object == OBJECT_VECTOR ? 1 : 2;
    const size_t indices = in->format == FORMAT_ARRAY ? 0 : dimensions;
    const size_t sizes = dimensions + (in->format == FORMAT_COORDINATE);
    return words == indices + (in->field != FIELD_PATTERN) && (words < sizes || fraction);
}

static void read_sizes(reader *in)
{
    if (!next_line(in)) {
        hx_file_reject(in->file, "the file ends with no size line");
    }
    if (is_entry(in)) {
        hx_file_reject(in->file, "the size line is missing: this line is already an entry");
    }
    in->size_line = hx_file_line_number(in->file);
    in->into->list.rows = read_size(in, "rows");
    in->into->list.cols = in->object == OBJECT_VECTOR ? 1 : read_size(in, "columns");
    if (in->symmetry != GENERAL && in->into->list.rows != in->into->list.cols) {
        hx_file_reject(in->file, "a %s matrix must be square, not %" PRIu32 " x %" PRIu32 "%s",
                       symmetries[in->symmetry], in->into->list.rows, in->into->list.cols,
                       size_line_hint(in));
    }
    in->declared = in->format == FORMAT_ARRAY ? array_entries(in) : read_size(in, "entries");
    end_line(in, in->format == FORMAT_ARRAY ? "an array's sizes" : "the sizes");
    if (in->symmetry != GENERAL && in->declared > in->into->list.rows) {
        spgemm_file_check_entries(
            in->into, 2 * in->declared - in->into->list.rows); // only the diagonal has no mirror
    }
}

static const char *entry_word(reader *in, const char *what)
{
    const char *word = next_word(in);
    if (!word) {
        hx_file_reject(in->file, "entry %" PRIu64 " of the %" PRIu64 " declared has no %s",
                       in->into->stored, in->declared, what);
    }
    return word;
}

// Returns it counted from 0.
static uint32_t read_index(reader *in, const char *what, uint32_t size)
{
    const char *word = entry_word(in, what);
    int64_t index = 0;
    const hx_parsed parsed = hx_text_integer(word, &index);
    if (parsed == HX_NOT_A_NUMBER) {
        hx_file_reject(in->file, "the %s is not an integer: '%.40s'", what, word);
    }
    if (parsed == HX_OUT_OF_RANGE || index < 1 || index > size) {
        hx_file_reject(in->file,
                       "%s index %.40s is out of range: indices run from 1 to %" PRIu32 "%s", what,
                       word, size, size_line_hint(in));
    }
    return (uint32_t)(index - 1);
}

static double read_value(reader *in)
{
    if (in->field == FIELD_PATTERN) {
        end_line(in, "the indices: a pattern has no values");
        return 1;
    }
    const char *word = entry_word(in, "value");
    double value = 0;
    const hx_parsed parsed = hx_text_real(word, &value);
    if (parsed == HX_NOT_A_NUMBER) {
        hx_file_reject(in->file, "the value is not a number: '%.40s'", word);
    }
    if (parsed == HX_OUT_OF_RANGE) {
        hx_file_reject(in->file, "the value overflows a double: '%.40s'", word);
    }
    const bool integers = in->field == FIELD_INTEGER || in->field == FIELD_UNSIGNED;
    if (integers && (!isfinite(value) || value != floor(value))) {
        hx_file_reject(in->file, "the value is not an integer, as the banner says: '%.40s'", word);
    }
    end_line(in, "the value: a line holds one entry");
    return value;
}

static void add_mirror(reader *in, uint32_t row, uint32_t col, double value)
{
    if (row == col) {
        if (in->symmetry == SKEW_SYMMETRIC && value != 0) {
            hx_file_reject(in->file, "a skew-symmetric matrix has only zeros on its diagonal");
        }
        return;
    }
    in->has_triangle[col > row] = true;
    if (in->has_triangle[0] && in->has_triangle[1]) {
        if ((in->line_count & (in->line_count + 1)) == 0) {
            in->lines = hx_resize(in->into->list.arena, in->lines, 2 * in->line_count + 1,
                                  sizeof *in->lines);
        }
        in->lines[in->line_count++] = hx_file_line_number(in->file);
    }
    spgemm_file_add(in->into, col, row, in->symmetry == SKEW_SYMMETRIC ? -value : value);
}

// An entry off the diagonal, as the file gave it.
typedef struct given {
    uint64_t pair;  // the same for it and its mirror image
    uint32_t order; // among such entries
    bool above;
    bool zero;
} given;

static int by_pair(const void *left, const void *right)
{
    const given *a = left;
    const given *b = right;
    return a->pair != b->pair ? (a->pair > b->pair) - (a->pair < b->pair)
                              : (a->order > b->order) - (a->order < b->order);
}

// Entries may come from either triangle. But with both of a pair, the file may hold the whole
// matrix, which mirroring would double, or parts that are to be summed. Only zeros are the same
// either way.
static void check_pairs(const reader *in)
{
    const entry_list *list = &in->into->list;
    hx_arena *scratch = hx_arena_new(list->arena);
    given *all = hx_alloc(scratch, list->count / 2, sizeof *all);
    uint32_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        const matrix_entry *entry = &list->entries[i];
        const bool above = entry->col > entry->row;
        if (entry->row != entry->col) {
            const matrix_entry *lower = &list->entries[i + above]; // its mirror image follows it
            all[count] =
                (given){(uint64_t)lower->row << 32 | lower->col, count, above, entry->value == 0};
            count++;
            i++;
        }
    }
    qsort(all, count, sizeof *all, by_pair);
    const given *earliest = NULL;
    bool zeros = false;
    for (size_t i = 0, first = 0; i < count; i++) {
        first = all[i].pair == all[first].pair ? first : i;
        zeros = all[i].zero && (i == first || zeros);
        const bool both =
            i > first && (all[i].above != all[first].above || all[i - 1].above != all[first].above);
        if (both && !zeros && (!earliest || all[i].order < earliest->order)) {
            earliest = &all[i];
        }
    }
    if (earliest) {
        const uint64_t row = (earliest->pair >> 32) + 1;
        const uint64_t col = (earliest->pair & UINT32_MAX) + 1;
        hx_file_reject_at(in->file, in->lines[earliest->order - (count - in->line_count)],
                          "a %s file stores one entry of each pair, but this has both (%" PRIu64
                          ", %" PRIu64 ") and (%" PRIu64 ", %" PRIu64
                          "); if it holds the whole matrix, call it general",
                          symmetries[in->symmetry], row, col, col, row);
    }
    hx_arena_free(scratch);
}

static void read_entry(reader *in, uint32_t row, uint32_t col)
{
    const double value = read_value(in);
    spgemm_file_add(in->into, row, col, value);
    if (in->symmetry != GENERAL) {
        add_mirror(in, row, col, value);
    }
}

static void start_entry(reader *in)
{
    if (!next_line(in)) {
        hx_file_reject(in->file,
                       "%" PRIu64 " entries declared, but the file ends after %" PRIu64 "%s",
                       in->declared, in->into->stored, size_line_hint(in));
    }
    in->into->stored++;
}

static void read_coordinates(reader *in)
{
    while (in->into->stored < in->declared) {
        start_entry(in);
        const uint32_t row = read_index(in, "row", in->into->list.rows);
        read_entry(in, row,
                   in->object == OBJECT_VECTOR ? 0 : read_index(in, "column", in->into->list.cols));
    }
}

// Column after column; with a symmetry, only the lower triangle.
static void read_array(reader *in)
{
    for (uint32_t col = 0; in->into->stored < in->declared; col++) {
        const uint32_t top = in->symmetry == GENERAL ? 0 : col + (in->symmetry == SKEW_SYMMETRIC);
        for (uint32_t row = top; row < in->into->list.rows; row++) {
            start_entry(in);
            read_entry(in, row, col);
        }
    }
}

static void read_entries(reader *in)
{
    if (in->format == FORMAT_ARRAY) {
        read_array(in);
    } else {
        read_coordinates(in);
    }
    if (next_line(in)) {
        hx_file_reject(in->file, "%" PRIu64 " entries declared, but the file holds more%s",
                       in->declared, size_line_hint(in));
    }
}

void spgemm_market_read(matrix_file *into)
{
    reader in = {.file = into->file, .into = into};
    read_banner(&in);
    read_sizes(&in);
    spgemm_file_check_dimensions(into, in.symmetry == GENERAL ? in.declared : 2 * in.declared);
    read_entries(&in);
    if (in.line_count > 0) {
        check_pairs(&in);
    }
    into->header = hx_format(into->list.arena, "%s %s %s %s", objects[in.object],
                             formats[in.format], fields[in.field], symmetries[in.symmetry]);
}

bool spgemm_market_recognises(hx_file *file)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t bytes = 0;
    const char *text = hx_file_peek(file, &bytes);
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0) {
        text += strlen(byte_order_mark);
    }
    return hx_file_has_extension(file, ".mtx") || is_banner(skip_blanks(text));
}

void spgemm_market_write(FILE *file, const host_csr *matrix, bool f64)
{
    fprintf(file, "%%%%MatrixMarket matrix coordinate real general\n");
    fprintf(file, "%" PRIu32 " %" PRIu32 " %" PRIu32 "\n", matrix->rows, matrix->cols, matrix->nnz);
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint32_t k = matrix->starts[row]; k < matrix->starts[row + 1]; k++) {
            fprintf(file, "%" PRIu32 " %" PRIu32 " %.*g\n", row + 1, matrix->columns[k] + 1,
                    f64 ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG, matrix->values[k]);
        }
    }
}
