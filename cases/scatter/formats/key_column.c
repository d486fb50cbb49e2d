// Keys alone as text: one number on each line, below any titles and a heading.
#include "items.h"

#include "shared/cells.h"

#include <string.h>

// A spreadsheet leaves separators around a lone column.
static void split(shared_cells *cells, const char *line)
{
    const char *separator = strpbrk(line, ",;\t");
    shared_cells_split(cells, line, *(separator ? separator : " "));
}

static bool is_lone_number(const shared_cells *cells)
{
    return shared_cells_numbers(cells) == 1 && shared_cells_words(cells) == 0;
}

bool scatter_is_key_column(hx_file *file)
{
    size_t bytes = 0;
    const char *top = hx_file_peek(file, &bytes);
    char *text =
        hx_format(hx_file_arena(file), "%s", strncmp(top, "\xef\xbb\xbf", 3) == 0 ? top + 3 : top);
    shared_cells *cells = shared_cells_new(hx_file_arena(file));
    for (const char *line; (line = strtok_r(text, "\r\n", &text));) {
        split(cells, line);
        if (shared_cells_find(cells, SCATTER_VALUE_NAMES) != SHARED_NO_COLUMN) {
            return false;
        }
        if (is_lone_number(cells)) {
            return true;
        }
    }
    return false;
}

// A spreadsheet's error, such as #N/A or #REF!, is none.
static bool is_comment(const char *line)
{
    line += strspn(line, " \t");
    return line[0] == '%' || (line[0] == '#' && (strchr(line, ' ') || !strpbrk(line, "/!?")));
}

void scatter_read_key_column(scatter_list *list, hx_file *file)
{
    scatter_list_count_keys(list);
    shared_cells *cells = shared_cells_new(list->arena);
    for (const char *line; (line = hx_file_line(file));) {
        split(cells, line);
        if (!is_lone_number(cells)) {
            if (list->count > 0 && !is_comment(line) && line[strspn(line, ",; \t\"")] != '\0') {
                hx_file_reject(file, "'%.60s' is not one key, as the rows above it are", line);
            }
            continue;
        }
        const size_t column = cells->count - 1;
        double key = 0;
        const char *fault = shared_cell_number(cells, column, &key) == HX_PARSED
                                ? scatter_key_fault(list, key)
                                : "is out of range";
        if (fault) {
            hx_file_reject(file, "the key %s %s", shared_cell(cells, column), fault);
        }
        scatter_list_add(list, file, key, &(double){1});
    }
}
