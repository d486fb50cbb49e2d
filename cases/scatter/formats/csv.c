// Keys and values as a text table: which two columns they are, and what is wrong with an item.
#include "items.h"

#include "shared/rows.h"

static const shared_rows_subject subject = {
    .pair = "a key and a value",
    .names = SCATTER_KEY_NAMES "|" SCATTER_VALUE_NAMES "|" SCATTER_LIKELY_KEY_NAMES,
    .two_columns = true,
};

typedef struct layout {
    size_t key;
    size_t value;
    bool named; // both, so that other columns may hold anything
} layout;

static bool is_likely_key(const shared_rows *rows, const size_t column)
{
    return shared_name_matches(shared_rows_name(rows, column), SCATTER_LIKELY_KEY_NAMES);
}

// Of two columns, one name settles both. Without one, the key comes first.
static layout choose_columns(const shared_rows *rows)
{
    const size_t key = shared_rows_named(rows, SCATTER_KEY_NAMES);
    const size_t value = shared_rows_named(rows, SCATTER_VALUE_NAMES);
    if (key != SHARED_NO_COLUMN && value != SHARED_NO_COLUMN) {
        return (layout){key, value, true};
    }
    const size_t first = shared_rows_column(rows, 0);
    const size_t second = shared_rows_column(rows, 1);
    const bool first_is_index = shared_rows_name(rows, first)[0] == '\0'; // of pandas or R
    if (key != SHARED_NO_COLUMN) {
        const size_t before = first_is_index ? SHARED_NO_COLUMN : first;
        return (layout){.key = key, .value = key == first ? second : before};
    }
    if (value != SHARED_NO_COLUMN) {
        return (layout){.key = value == first ? second : first, .value = value};
    }
    if (is_likely_key(rows, second) && !is_likely_key(rows, first) && !first_is_index) {
        return (layout){.key = second, .value = first};
    }
    return (layout){.key = first, .value = second};
}

static void require_two_columns(const hx_file *file, const shared_rows *rows,
                                const shared_cells *row, const layout *columns)
{
    for (size_t column = 0; column < row->count; column++) {
        if (column != columns->key && column != columns->value &&
            !shared_rows_is_label(rows, column) && shared_cell(row, column)[0] != '\0') {
            hx_file_reject(file,
                           "there is a third column ('%s'); as items, keep two, or head the two to "
                           "be read 'key' and 'value'; a graph's edges are for spgemm",
                           shared_cell(row, column));
        }
    }
}

static void check(const hx_file *file, const char *what, const char *text, const char *fault)
{
    if (fault) {
        hx_file_reject(file, "the %s %s %s", what, text, fault);
    }
}

void scatter_read_csv(scatter_list *list, hx_file *file)
{
    if (!shared_rows_peek(list->arena, file, &subject) && scatter_is_key_column(file)) {
        scatter_read_key_column(list, file);
        return;
    }
    list->width = 1;
    shared_rows *rows = shared_rows_open(list->arena, file, &subject);
    const layout columns = choose_columns(rows);
    for (const shared_cells *row; (row = shared_rows_next(rows));) {
        const double key = shared_rows_number(rows, columns.key, "key");
        const double value = shared_rows_number(rows, columns.value, "value");
        if (!columns.named) {
            require_two_columns(file, rows, row, &columns);
        }
        check(file, "key", shared_cell(row, columns.key), scatter_key_fault(list, key));
        if (key != SCATTER_PADDING_AS_READ) {
            check(file, "value", shared_cell(row, columns.value), scatter_value_fault(list, value));
        }
        scatter_list_add(list, file, key, &value);
    }
}

bool scatter_csv_recognises(hx_file *file)
{
    if (!hx_file_has_extension(file, ".csv") && !hx_file_has_extension(file, ".tsv") &&
        !hx_file_has_extension(file, ".txt")) {
        return false;
    }
    const shared_rows *rows = shared_rows_peek(hx_file_arena(file), file, &subject);
    if (!rows && scatter_is_key_column(file)) {
        hx_file_note(file, "taken for keys alone, which scatter counts");
    } else if (!rows || shared_rows_named(rows, SCATTER_KEY_NAMES) == SHARED_NO_COLUMN) {
        hx_file_note(file, "taken for the items of scatter: a key and a value in each row; if it "
                           "is a graph's edge list, name the case spgemm");
    }
    return true;
}
