// What scipy.sparse.save_npz writes: a zip archive of npy arrays, with `format` and `shape`.
#include "readers.h"

#include "shared/npy.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct member {
    hx_file *file;
    hx_npy array;
} member;

typedef struct reader {
    matrix_file *into;
    hx_arena *arena; // for the arrays
    member data;
} reader;

static hx_file *open_array(const reader *in, const char *name)
{
    const size_t index = hx_npz_find(in->into->file, name);
    if (index == HX_NPZ_NONE) {
        hx_file_reject(
            in->into->file,
            "there is no array '%s'; a matrix must be as scipy.sparse.save_npz writes it", name);
    }
    return hx_file_open_member(in->arena, in->into->file, index);
}

static member read_array(const reader *in, const char *name, const uint32_t dimensions)
{
    hx_file *file = open_array(in, name);
    hx_npy header;
    if (hx_npy_peek(file, &header)) {
        if (header.dimensions != dimensions) {
            hx_file_reject(file, "the shape is %s, but must have %u dimensions",
                           hx_npy_shape(in->arena, &header), dimensions);
        }
        if (header.count > (uint64_t)SPGEMM_MAX_INDEX * dimensions + 1) {
            hx_file_reject(file, "the array exceeds the limit of %u (2^31 - 1) entries",
                           SPGEMM_MAX_INDEX);
        }
    }
    return (member){file, hx_npy_read(in->arena, file)};
}

static void require_count(const member *array, const uint64_t count)
{
    if (array->array.count != count) {
        hx_file_reject(array->file, "it has %" PRIu64 " elements, but must have %" PRIu64,
                       array->array.count, count);
    }
}

static int64_t integer_at(const member *array, const uint64_t index, const int64_t min,
                          const int64_t max)
{
    const double value = hx_npy_element(&array->array, index);
    if (!(value >= (double)min && value <= (double)max) || value != floor(value)) {
        hx_file_reject(array->file,
                       "element %" PRIu64 " is %s, but must be a whole number from %" PRId64
                       " to %" PRId64,
                       index, hx_text_from_number(value).text, min, max);
    }
    return (int64_t)value;
}

static uint32_t index_at(const member *array, const uint64_t index, const uint32_t size)
{
    return (uint32_t)integer_at(array, index, 0, (int64_t)size - 1);
}

static void add(const reader *in, const uint32_t row, const uint32_t col, const uint64_t element)
{
    in->into->stored++;
    spgemm_file_add(in->into, row, col, hx_npy_element(&in->data.array, element));
}

// CSR and CSC have blocks of 1 x 1.
static void read_compressed(const reader *in, const bool by_column, const uint32_t height,
                            const uint32_t width)
{
    const uint32_t rows = in->into->list.rows / height;
    const uint32_t cols = in->into->list.cols / width;
    const member starts = read_array(in, "indptr", 1);
    const member indices = read_array(in, "indices", 1);
    require_count(&starts, (uint64_t)(by_column ? cols : rows) + 1);
    require_count(&indices, in->data.array.shape[0]);
    int64_t k = integer_at(&starts, 0, 0, 0);
    for (uint32_t major = 0; major + 1 < starts.array.count; major++) {
        const int64_t end = integer_at(&starts, major + 1, k, (int64_t)indices.array.count);
        for (; k < end; k++) {
            const uint32_t minor = index_at(&indices, (uint64_t)k, by_column ? rows : cols);
            const uint32_t top = (by_column ? minor : major) * height;
            const uint32_t left = (by_column ? major : minor) * width;
            for (uint64_t i = 0, size = (uint64_t)height * width; i < size; i++) {
                add(in, top + (uint32_t)(i / width), left + (uint32_t)(i % width),
                    (uint64_t)k * size + i);
            }
        }
    }
}

static void read_csr(const reader *in)
{
    read_compressed(in, false, 1, 1);
}

static void read_csc(const reader *in)
{
    read_compressed(in, true, 1, 1);
}

static void read_bsr(const reader *in)
{
    const uint64_t *shape = in->data.array.shape;
    const entry_list *list = &in->into->list;
    if (shape[1] == 0 || shape[2] == 0 || shape[1] > list->rows || shape[2] > list->cols ||
        list->rows % shape[1] != 0 || list->cols % shape[2] != 0) {
        hx_file_reject(in->data.file, "blocks of %" PRIu64 " x %" PRIu64 " do not tile the matrix",
                       shape[1], shape[2]);
    }
    read_compressed(in, false, (uint32_t)shape[1], (uint32_t)shape[2]);
}

// The indices are two arrays, or the two rows of one.
static void read_coo(const reader *in)
{
    const uint64_t count = in->data.array.count;
    const bool joined = hx_npz_find(in->into->file, "coords") != HX_NPZ_NONE;
    const member rows = joined ? read_array(in, "coords", 2) : read_array(in, "row", 1);
    const member cols = joined ? rows : read_array(in, "col", 1);
    require_count(&rows, joined ? 2 * count : count);
    require_count(&cols, rows.array.count);
    for (uint64_t k = 0; k < count; k++) {
        const uint32_t row = index_at(&rows, k, in->into->list.rows);
        add(in, row, index_at(&cols, joined ? count + k : k, in->into->list.cols), k);
    }
}

// A diagonal is stored whole, so its zeros are no entries, as in SciPy's own conversions.
static void read_dia(const reader *in)
{
    const uint64_t *shape = in->data.array.shape;
    const entry_list *list = &in->into->list;
    const member offsets = read_array(in, "offsets", 1);
    require_count(&offsets, shape[0]);
    for (uint64_t d = 0; d < shape[0]; d++) {
        const int64_t offset =
            integer_at(&offsets, d, -(int64_t)SPGEMM_MAX_INDEX, SPGEMM_MAX_INDEX);
        for (uint32_t col = 0; col < list->cols && col < shape[1]; col++) {
            const int64_t row = col - offset;
            const uint64_t element = d * shape[1] + col;
            if (row >= 0 && row < list->rows && hx_npy_element(&in->data.array, element) != 0) {
                add(in, (uint32_t)row, col, element);
            }
        }
    }
}

static const struct {
    const char *name;
    uint32_t data_dimensions;
    void (*read)(const reader *in);
} layouts[] = {
    {"csr", 1, read_csr}, {"csc", 1, read_csc}, {"coo", 1, read_coo},
    {"bsr", 3, read_bsr}, {"dia", 2, read_dia},
};

static void read_shape(const reader *in)
{
    const member shape = read_array(in, "shape", 1);
    if (shape.array.count != 2) {
        hx_file_reject(shape.file, "a matrix has 2 dimensions, not %" PRIu64, shape.array.count);
    }
    for (uint64_t axis = 0; axis < 2; axis++) {
        if (hx_npy_element(&shape.array, axis) > SPGEMM_MAX_INDEX) {
            hx_file_reject(shape.file, "a dimension exceeds the limit of %u (2^31 - 1)",
                           SPGEMM_MAX_INDEX);
        }
    }
    in->into->list.rows = (uint32_t)integer_at(&shape, 0, 0, SPGEMM_MAX_INDEX);
    in->into->list.cols = (uint32_t)integer_at(&shape, 1, 0, SPGEMM_MAX_INDEX);
}

void spgemm_npz_read(matrix_file *into)
{
    reader in = {.into = into, .arena = hx_arena_new(into->list.arena)};
    const char *name = hx_npy_read_word(in.arena, open_array(&in, "format"));
    for (size_t i = 0; i < HX_COUNT(layouts); i++) {
        if (strcmp(name, layouts[i].name) == 0) {
            read_shape(&in);
            in.data = read_array(&in, "data", layouts[i].data_dimensions);
            spgemm_file_check_dimensions(into, in.data.array.count);
            layouts[i].read(&in);
            into->header = hx_format(into->list.arena, "npz %s", name);
            hx_arena_free(in.arena);
            return;
        }
    }
    hx_file_reject(into->file, "the format '%s' is none of csr, csc, coo, bsr and dia", name);
}

bool spgemm_npz_recognises(hx_file *file)
{
    // Arrays that were saved by hand lack the format, and the reader says so.
    return hx_npz_find(file, "indptr") != HX_NPZ_NONE ||
           (hx_npz_find(file, "format") != HX_NPZ_NONE &&
            hx_npz_find(file, "shape") != HX_NPZ_NONE);
}
