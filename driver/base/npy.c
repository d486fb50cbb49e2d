// The npy format, versions 1 to 3: a magic string, a Python dictionary, and the elements.
#include <harness/npy.h>

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define MAGIC "\x93NUMPY"
#define MAGIC_BYTES (sizeof MAGIC - 1)
#define MAX_HEADER_BYTES ((size_t)1 << 20)
#define FIRST_READ_BYTES ((size_t)1 << 16)
#define WORD_BYTES 32
#define HOST_IS_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

typedef struct parser {
    const hx_file *file;
    const char *at;
    const char *end;
    bool word; // the array must be text, and not numbers
} parser;

// The next character that is not a space, or NUL at the end.
static int next(parser *p)
{
    while (p->at < p->end && isspace((unsigned char)*p->at)) {
        p->at++;
    }
    return p->at < p->end ? (unsigned char)*p->at : '\0';
}

static bool take(parser *p, const char *text)
{
    const size_t length = strlen(text);
    if (next(p) != text[0] || (size_t)(p->end - p->at) < length ||
        memcmp(p->at, text, length) != 0) {
        return false;
    }
    p->at += length;
    return true;
}

static void expect(parser *p, const char *text)
{
    if (!take(p, text)) {
        hx_file_reject(p->file, "the npy header is damaged: expected '%s'", text);
    }
}

static void parse_string(parser *p, char word[WORD_BYTES])
{
    const char *quote = next(p) == '"' ? "\"" : "'";
    expect(p, quote);
    size_t length = 0;
    while (p->at < p->end && *p->at != *quote && isprint((unsigned char)*p->at) &&
           length + 1 < WORD_BYTES) {
        word[length++] = *p->at++;
    }
    word[length] = '\0';
    expect(p, quote);
}

static bool is_supported(char kind, const char *size)
{
    const char *sizes = kind == 'f' ? "248" : kind == 'b' ? "1" : "1248";
    return kind != '\0' && strchr("fiub", kind) && strlen(size) == 1 && strchr(sizes, size[0]);
}

static void take_word_type(const parser *p, const char *type, hx_npy *array)
{
    int64_t letters = 0;
    if ((type[0] != 'S' && type[0] != 'U') || hx_text_integer(type + 1, &letters) != HX_PARSED ||
        letters < 1 || letters > WORD_BYTES) {
        hx_file_reject(p->file, "expected a word, but the element type is '%s'", type);
    }
    array->element_bytes = (uint32_t)letters * (type[0] == 'U' ? 4 : 1);
}

static void parse_type(parser *p, hx_npy *array)
{
    if (next(p) == '[') {
        hx_file_reject(p->file, "the array is structured; save a plain array of numbers");
    }
    char word[WORD_BYTES] = "";
    parse_string(p, word);
    const char *type = word[0] != '\0' && strchr("<>|=", word[0]) ? word + 1 : word;
    if (p->word) {
        take_word_type(p, type, array);
        return;
    }
    if (type[0] == 'O') {
        hx_file_reject(p->file, "the array holds pickled objects; save a plain array of numbers");
    }
    if (!is_supported(type[0], type + 1)) {
        hx_file_reject(p->file, "the element type '%s' is not a float or integer of up to 64 bits",
                       word);
    }
    array->kind = type[0];
    array->element_bytes = (uint32_t)(type[1] - '0');
    array->swapped = word[0] == (HOST_IS_LITTLE_ENDIAN ? '>' : '<');
}

static void check_count(const parser *p, double count)
{
    if (count > (double)HX_NPY_MAX_ELEMENTS) {
        hx_file_reject(p->file, "the shape is past the limit of %" PRIu64 " elements",
                       HX_NPY_MAX_ELEMENTS);
    }
}

static uint64_t parse_extent(parser *p)
{
    if (!isdigit(next(p))) {
        hx_file_reject(p->file, "the npy header is damaged: expected a size in the shape");
    }
    uint64_t extent = 0;
    while (p->at < p->end && isdigit((unsigned char)*p->at)) {
        extent = extent * 10 + (uint64_t)(*p->at++ - '0');
        check_count(p, (double)extent);
    }
    take(p, "L"); // Python 2's long integers
    return extent;
}

static void parse_shape(parser *p, hx_npy *array)
{
    array->dimensions = 0;
    array->count = 1;
    expect(p, "(");
    while (next(p) != ')') {
        if (array->dimensions == HX_NPY_MAX_DIMENSIONS) {
            hx_file_reject(p->file, "the array has over %u dimensions", HX_NPY_MAX_DIMENSIONS);
        }
        const uint64_t extent = parse_extent(p);
        check_count(p, (double)array->count * (double)extent);
        array->shape[array->dimensions++] = extent;
        array->count *= extent;
        if (!take(p, ",")) {
            break;
        }
    }
    expect(p, ")");
}

static void parse_order(parser *p, hx_npy *array)
{
    array->fortran_order = take(p, "True");
    if (!array->fortran_order) {
        expect(p, "False");
    }
}

static const struct {
    const char *key;
    void (*parse)(parser *p, hx_npy *array);
} entries[] = {{"descr", parse_type}, {"fortran_order", parse_order}, {"shape", parse_shape}};

static size_t parse_key(parser *p)
{
    char key[WORD_BYTES];
    parse_string(p, key);
    expect(p, ":");
    for (size_t i = 0; i < HX_COUNT(entries); i++) {
        if (strcmp(key, entries[i].key) == 0) {
            return i;
        }
    }
    hx_file_reject(p->file, "the npy header has the unknown key '%s'", key);
}

static void parse_dictionary(parser *p, hx_npy *array)
{
    bool seen[HX_COUNT(entries)] = {false};
    expect(p, "{");
    while (next(p) != '}') {
        const size_t entry = parse_key(p);
        entries[entry].parse(p, array);
        seen[entry] = true;
        if (!take(p, ",")) {
            break;
        }
    }
    expect(p, "}");
    for (size_t i = 0; i < HX_COUNT(entries); i++) {
        if (!seen[i]) {
            hx_file_reject(p->file, "the npy header lacks '%s'", entries[i].key);
        }
    }
}

static uint64_t load(const unsigned char *bytes, size_t count, bool little_endian)
{
    uint64_t word = 0;
    for (size_t i = 0; i < count; i++) {
        word = word << 8 | bytes[little_endian ? count - 1 - i : i];
    }
    return word;
}

static bool peek(hx_file *file, hx_npy *array, bool word)
{
    size_t available = 0;
    const char *text = hx_file_peek(file, &available);
    if (available < MAGIC_BYTES || memcmp(text, MAGIC, MAGIC_BYTES) != 0) {
        return false;
    }
    const unsigned char *version = (const unsigned char *)text + MAGIC_BYTES;
    const size_t length_bytes = version[0] == 1 ? 2 : 4;
    const size_t start = MAGIC_BYTES + 2 + length_bytes;
    if (available < start) {
        hx_file_reject(file, "the file ends inside the npy header");
    }
    if (version[0] < 1 || version[0] > 3) {
        hx_file_reject(file, "npy version %u.%u is unknown", version[0], version[1]);
    }
    *array = (hx_npy){.header_bytes = start + load(version + 2, length_bytes, true)};
    if (array->header_bytes > MAX_HEADER_BYTES) {
        hx_file_reject(file, "the npy header is past the limit of %zu bytes", MAX_HEADER_BYTES);
    }
    // Only padding can lie beyond the peeked bytes: a plain array's dictionary is short.
    const size_t end = array->header_bytes < available ? array->header_bytes : available;
    parse_dictionary(&(parser){file, text + start, text + end, word}, array);
    return true;
}

bool hx_npy_peek(hx_file *file, hx_npy *array)
{
    return peek(file, array, false);
}

// The block doubles as bytes arrive, so a false size costs no more memory than the file holds.
static unsigned char *read_part(hx_arena *arena, hx_file *file, size_t bytes, const char *part)
{
    unsigned char *block = NULL;
    size_t filled = 0;
    while (filled < bytes) {
        const size_t wanted = filled * 2 + FIRST_READ_BYTES;
        const size_t capacity = wanted < bytes ? wanted : bytes;
        block = hx_resize(arena, block, capacity, 1);
        filled += hx_file_read(file, block + filled, capacity - filled);
        if (filled < capacity) {
            hx_file_reject(file, "the file ends after %zu of the %zu bytes of its %s", filled,
                           bytes, part);
        }
    }
    return block;
}

static hx_npy read_array(hx_arena *arena, hx_file *file, bool word)
{
    hx_npy array;
    if (!peek(file, &array, word)) {
        hx_file_reject(file, "not an npy file: it does not start with NumPy's magic string");
    }
    read_part(arena, file, array.header_bytes, "header");
    hx_npy_read_elements(arena, file, &array);
    unsigned char extra = 0;
    if (hx_file_read(file, &extra, 1) != 0) {
        hx_file_reject(file, "there are bytes after the array; save one array to a file");
    }
    return array;
}

hx_npy hx_npy_read(hx_arena *arena, hx_file *file)
{
    return read_array(arena, file, false);
}

void hx_npy_read_elements(hx_arena *arena, hx_file *file, hx_npy *array)
{
    array->data = read_part(arena, file, array->count * array->element_bytes, "elements");
}

const char *hx_npy_read_word(hx_arena *arena, hx_file *file)
{
    const hx_npy array = read_array(arena, file, true);
    char *word = hx_alloc(arena, (size_t)array.element_bytes + 1, 1);
    for (size_t i = 0, length = 0; array.data && i < array.element_bytes; i++) {
        if (isprint(array.data[i])) { // leaves out the zeros of UTF-32, in either byte order
            word[length++] = (char)array.data[i];
        }
    }
    return word;
}

size_t hx_npz_find(const hx_file *archive, const char *name)
{
    size_t index = 0;
    for (; index < hx_file_members(archive); index++) {
        const char *member = basename(hx_file_member_path(archive, index));
        if (strncasecmp(member, name, strlen(name)) == 0 &&
            strcasecmp(member + strlen(name), ".npy") == 0) {
            return index;
        }
    }
    return HX_NPZ_NONE;
}

const char *hx_npy_shape(hx_arena *arena, const hx_npy *array)
{
    const char *text = "";
    for (uint32_t axis = 0; axis < array->dimensions; axis++) {
        text = hx_format(arena, "%s%s%" PRIu64, text, axis ? ", " : "", array->shape[axis]);
    }
    return hx_format(arena, "(%s%s)", text, array->dimensions == 1 ? "," : "");
}

static double from_half(uint64_t bits)
{
    const int exponent = (int)(bits >> 10 & 0x1f);
    const double fraction = (double)(bits & 0x3ff);
    double magnitude = ldexp(fraction + 1024, exponent - 25);
    if (exponent == 0) {
        magnitude = ldexp(fraction, -24);
    } else if (exponent == 0x1f) {
        magnitude = fraction == 0 ? (double)INFINITY : (double)NAN;
    }
    return bits & 0x8000 ? -magnitude : magnitude;
}

static double from_float(uint64_t bits, uint32_t bytes)
{
    if (bytes == sizeof(double)) {
        double value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (bytes == sizeof(float)) {
        const uint32_t word = (uint32_t)bits;
        float value;
        memcpy(&value, &word, sizeof value);
        return (double)value;
    }
    return from_half(bits);
}

static uint64_t fortran_position(const hx_npy *array, uint64_t index)
{
    uint64_t position = 0;
    for (uint32_t axis = array->dimensions; axis-- > 0;) {
        position = position * array->shape[axis] + index % array->shape[axis];
        index /= array->shape[axis];
    }
    return position;
}

double hx_npy_element(const hx_npy *array, uint64_t index)
{
    const uint32_t bytes = array->element_bytes;
    const uint64_t position = array->fortran_order ? fortran_position(array, index) : index;
    const uint64_t bits =
        load(array->data + position * bytes, bytes, HOST_IS_LITTLE_ENDIAN != array->swapped);
    if (array->kind == 'f') {
        return from_float(bits, bytes);
    }
    const uint64_t sign = UINT64_C(1) << ((8 * bytes - 1) % 64);
    return array->kind == 'i' && (bits & sign) ? -(double)(sign - (bits ^ sign)) : (double)bits;
}

void hx_npy_copy(const hx_npy *array, void *to)
{
    const size_t bytes = array->element_bytes;
    unsigned char *next = to;
    for (uint64_t index = 0; index < array->count; index++) {
        const uint64_t position = array->fortran_order ? fortran_position(array, index) : index;
        for (size_t i = 0; i < bytes; i++) {
            *next++ = array->data[position * bytes + (array->swapped ? bytes - 1 - i : i)];
        }
    }
}

void hx_npy_write(FILE *file, const hx_npy *array)
{
    hx_arena *arena = hx_arena_new(NULL);
    const char *header =
        hx_format(arena, "{'descr': '%c%c%u', 'fortran_order': False, 'shape': %s, }",
                  HOST_IS_LITTLE_ENDIAN ? '<' : '>', array->kind, array->element_bytes,
                  hx_npy_shape(arena, array));
    // The elements start at a multiple of 64 bytes.
    const int start = MAGIC_BYTES + 4;
    const int length = (start + (int)strlen(header) + 64) / 64 * 64 - start;
    fprintf(file, MAGIC "%c%c%c%c%-*s\n", 1, 0, length & 0xff, length >> 8, length - 1, header);
    fwrite(array->data, array->element_bytes, array->count, file);
    hx_arena_free(arena);
}
