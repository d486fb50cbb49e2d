// Reads and writes Matrix Market files. Memory grows with the entries that have been read.
#include "market.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

// CSR spends memory on every row, even an empty one, so a long dimension must come with entries.
#define FREE_DIMENSION (UINT64_C(1) << 23)
#define DIMENSION_PER_ENTRY UINT64_C(64)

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
static const char *const fields[] = {"real",    "double",  "integer", "unsigned-integer",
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
    uint64_t declared;         // entries that the file says it stores
    uint64_t stored;           // entries met so far, counting the one being read
    uint64_t triangle_line[2]; // the latest line with an entry below, and above, the diagonal
    entry_list list;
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
        known = hx_format(in->list.arena, "%s%s%s", known, i ? ", " : "", choices[i]);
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
        hx_file_reject(in->file, "negative size: %.40s %s", word, what);
    }
    if (parsed == HX_OUT_OF_RANGE || size > SPGEMM_MAX_INDEX) {
        hx_file_reject(in->file, "the size of %.40s %s exceeds the limit of %u (2^31 - 1)", word,
                       what, SPGEMM_MAX_INDEX);
    }
    return (uint32_t)size;
}

static uint64_t array_entries(const reader *in)
{
    const uint64_t all = (uint64_t)in->list.rows * in->list.cols;
    if (all > SPGEMM_MAX_INDEX) {
        hx_file_reject(in->file,
                       "an array of %" PRIu64 " entries exceeds the limit of %u (2^31 - 1)", all,
                       SPGEMM_MAX_INDEX);
    }
    if (in->symmetry == GENERAL) {
        return all;
    }
    return (in->symmetry == SYMMETRIC ? all + in->list.rows : all - in->list.rows) / 2;
}

static void check_expanded(const reader *in, uint64_t entries)
{
    if (entries > SPGEMM_MAX_INDEX) {
        hx_file_reject(in->file,
                       "with its symmetry expanded, the matrix exceeds the limit of %u "
                       "(2^31 - 1) entries",
                       SPGEMM_MAX_INDEX);
    }
}

static void read_sizes(reader *in)
{
    if (!next_line(in)) {
        hx_file_reject(in->file, "the file ends with no size line");
    }
    in->list.rows = read_size(in, "rows");
    in->list.cols = in->object == OBJECT_VECTOR ? 1 : read_size(in, "columns");
    if (in->symmetry != GENERAL && in->list.rows != in->list.cols) {
        hx_file_reject(in->file, "a %s matrix must be square, not %" PRIu32 " x %" PRIu32,
                       symmetries[in->symmetry], in->list.rows, in->list.cols);
    }
    in->declared = in->format == FORMAT_ARRAY ? array_entries(in) : read_size(in, "entries");
    end_line(in, in->format == FORMAT_ARRAY ? "an array's sizes" : "the sizes");
    if (in->symmetry != GENERAL && in->declared > in->list.rows) {
        check_expanded(in, 2 * in->declared - in->list.rows); // only the diagonal has no mirror
    }
}

static const char *entry_word(reader *in, const char *what)
{
    const char *word = next_word(in);
    if (!word) {
        hx_file_reject(in->file, "entry %" PRIu64 " of the %" PRIu64 " declared has no %s",
                       in->stored, in->declared, what);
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
        hx_file_reject(in->file, "%s index %.40s is out of range: indices run from 1 to %" PRIu32,
                       what, word, size);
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

static void add_entry(reader *in, uint32_t row, uint32_t col, double value)
{
    check_expanded(in, in->list.count + 1);
    spgemm_entries_add(&in->list, row, col, value);
}

// Either triangle may be stored. A file with both may hold the whole matrix, which mirroring would
// double.
static void add_mirror(reader *in, uint32_t row, uint32_t col, double value)
{
    if (row == col) {
        if (in->symmetry == SKEW_SYMMETRIC && value != 0) {
            hx_file_reject(in->file, "a skew-symmetric matrix has only zeros on its diagonal");
        }
        return;
    }
    const bool above = col > row;
    if (in->triangle_line[!above]) {
        hx_file_reject(in->file,
                       "a %s file stores one triangle, but this entry is %s the diagonal and line "
                       "%" PRIu64 "'s is not; if the file holds the whole matrix, call it general",
                       symmetries[in->symmetry], above ? "above" : "below",
                       in->triangle_line[!above]);
    }
    in->triangle_line[above] = hx_file_line_number(in->file);
    add_entry(in, col, row, in->symmetry == SKEW_SYMMETRIC ? -value : value);
}

static void read_entry(reader *in, uint32_t row, uint32_t col)
{
    const double value = read_value(in);
    add_entry(in, row, col, value);
    if (in->symmetry != GENERAL) {
        add_mirror(in, row, col, value);
    }
}

static void start_entry(reader *in)
{
    if (!next_line(in)) {
        hx_file_reject(in->file, "%" PRIu64 " entries declared, but the file ends after %" PRIu64,
                       in->declared, in->stored);
    }
    in->stored++;
}

static void read_coordinates(reader *in)
{
    while (in->stored < in->declared) {
        start_entry(in);
        const uint32_t row = read_index(in, "row", in->list.rows);
        read_entry(in, row,
                   in->object == OBJECT_VECTOR ? 0 : read_index(in, "column", in->list.cols));
    }
}

// Column after column; with a symmetry, only the lower triangle.
static void read_array(reader *in)
{
    for (uint32_t col = 0; in->stored < in->declared; col++) {
        const uint32_t top = in->symmetry == GENERAL ? 0 : col + (in->symmetry == SKEW_SYMMETRIC);
        for (uint32_t row = top; row < in->list.rows; row++) {
            start_entry(in);
            read_entry(in, row, col);
        }
    }
}

static reader read_header(hx_arena *arena, hx_file *file)
{
    reader in = {.file = file, .list.arena = arena};
    read_banner(&in);
    read_sizes(&in);
    return in;
}

static void read_entries(reader *in)
{
    if (in->format == FORMAT_ARRAY) {
        read_array(in);
    } else {
        read_coordinates(in);
    }
    if (next_line(in)) {
        hx_file_reject(in->file, "%" PRIu64 " entries declared, but the file holds more",
                       in->declared);
    }
}

static void check_dimensions(const reader *in)
{
    const uint64_t entries = in->symmetry == GENERAL ? in->declared : 2 * in->declared;
    const uint64_t longest = FREE_DIMENSION + DIMENSION_PER_ENTRY * entries;
    if (in->list.rows > longest || in->list.cols > longest) {
        hx_file_reject(in->file,
                       "%" PRIu32 " x %" PRIu32 " is too large for %" PRIu64 " entries: the limit "
                       "on a dimension is %" PRIu64 " plus %" PRIu64 " for each entry; renumber "
                       "the rows and columns that are in use",
                       in->list.rows, in->list.cols, entries, FREE_DIMENSION, DIMENSION_PER_ENTRY);
    }
}

host_csr spgemm_market_load(hx_arena *arena, const char *path)
{
    hx_arena *scratch = hx_arena_new(arena);
    reader in = read_header(scratch, hx_file_open(scratch, path));
    check_dimensions(&in);
    read_entries(&in);
    const host_csr matrix = spgemm_csr_from_entries(arena, &in.list);
    hx_arena_free(scratch);
    return matrix;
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

static void print_statistics(const entry_list *list)
{
    long double sum = 0;
    long double sum_abs = 0;
    size_t zeros = 0;
    size_t in_row = 0;
    size_t max_row = 0;
    for (size_t i = 0; i < list->count; i++) {
        const matrix_entry *entry = &list->entries[i];
        sum += (long double)entry->value;
        sum_abs += (long double)fabs(entry->value);
        zeros += entry->value == 0;
        in_row = i > 0 && entry[-1].row == entry->row ? in_row + 1 : 1;
        max_row = in_row > max_row ? in_row : max_row;
    }
    printf("rows=%" PRIu32 "\ncols=%" PRIu32 "\nnnz=%zu\n", list->rows, list->cols, list->count);
    printf("sum=%s\n", hx_text_from_number((double)sum).text);
    printf("sum_abs=%s\n", hx_text_from_number((double)sum_abs).text);
    printf("explicit_zeros=%zu\nmax_row=%zu\n", zeros, max_row);
}

void spgemm_market_inspect(hx_arena *arena, hx_file *file)
{
    reader in = read_header(arena, file);
    read_entries(&in);
    const size_t expanded = in.list.count;
    spgemm_entries_merge(&in.list);
    printf("header=%s %s %s %s\n", objects[in.object], formats[in.format], fields[in.field],
           symmetries[in.symmetry]);
    print_statistics(&in.list);
    printf("stored=%" PRIu64 "\nduplicates=%zu\n", in.stored, expanded - in.list.count);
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
