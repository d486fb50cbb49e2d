// A heading is a line that names a wanted column, or else the nearest that is no comment.
#include "heading.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#define BLANKS " \t"

const char *shared_comment_text(const char *line)
{
    line += strspn(line, BLANKS);
    if (*line != '#' && *line != '%') {
        return NULL;
    }
    // A column may be headed "#", and a spreadsheet's errors look like #N/A and #DIV/0!.
    const size_t capitals = strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    const char after = line[1 + capitals];
    if (line[1] == ',' || line[1] == ';' || strncmp(line, "#N/A", 4) == 0 ||
        (capitals > 0 && (after == '!' || after == '?'))) {
        return NULL;
    }
    line += strspn(line, "#%");
    return line + strspn(line, BLANKS);
}

static bool counts_from_zero(const shared_cells *cells, const size_t first)
{
    for (size_t column = first; column < cells->count; column++) {
        if (strcmp(shared_cell(cells, column),
                   hx_text_from_number((double)(column - first)).text) != 0) {
            return false;
        }
    }
    return cells->count > first;
}

// Whether every line ends in a number with a point or an exponent, and one of them in N.0. What
// wrote those would not have written a bare 1.
static bool ends_in_floats(const char *text)
{
    bool whole = false;
    while (*(text += strspn(text, BLANKS "\r\n"))) {
        const char *end = text + strcspn(text, "\r\n");
        const char *next = end;
        while (isblank((unsigned char)end[-1])) {
            end--;
        }
        const char *digits = end;
        while (digits > text && isdigit((unsigned char)digits[-1])) {
            digits--;
        }
        const bool point = digits > text && digits[-1] == '.';
        const bool exponent = digits > text + 1 && tolower((unsigned char)digits[-2]) == 'e';
        if (!point && !exponent && *next) { // the last line may be cut off
            return false;
        }
        whole = whole || (point && end - digits == 1 && *digits == '0');
        text = next;
    }
    return whole;
}

bool shared_heading_is_numbered(const shared_cells *cells, const char *below)
{
    if (shared_cell(cells, 0)[0] == '\0') {
        below += strspn(below, " \r\n");
        return counts_from_zero(cells, 1) && *below != cells->separator;
    }
    if (!shared_cell_is_number(cells, 0)) {
        return cells->count == 2 && counts_from_zero(cells, 1); // a Series with a named index
    }
    return cells->count >= 2 && counts_from_zero(cells, 0) && ends_in_floats(below);
}

// A comment is typed by hand, so it may have other separators than the rows, and words in front.
static bool comment_fits(shared_cells *cells, const char *line, const shared_cells *first,
                         const char *names)
{
    const char *text = shared_comment_text(line);
    const char *colon = strchr(text, ':');
    const char *const starts[] = {text, colon ? colon + 1 : text, line};
    const char separators[] = {first->separator, '\t', ';', ',', ' '};
    for (size_t i = 0; i < HX_COUNT(starts); i++) {
        for (size_t k = 0; k < sizeof separators; k++) {
            shared_cells_split(cells, starts[i], separators[k]);
            if (cells->count == first->count &&
                shared_cells_find(cells, names) != SHARED_NO_COLUMN) {
                return true;
            }
        }
    }
    return false;
}

// So is the header of numpy.savetxt, which need not be a comment. Unlike a title, it has only
// names.
static bool names_fit(shared_cells *cells, const char *line, const shared_cells *first,
                      const char *names)
{
    for (const char *separator = "\t;, "; *separator; separator++) {
        shared_cells_split(cells, line, *separator);
        size_t found = 0;
        while (found < cells->count && shared_name_matches(shared_cell(cells, found), names)) {
            found++;
        }
        if (found == first->count && found == cells->count) {
            return true;
        }
    }
    return false;
}

// A cell too many may also be a decimal comma, so labels must look the part.
static shared_labels unheaded_labels(const shared_cells *first, const char *text)
{
    text += strspn(text, BLANKS);
    const char *last_quote = strrchr(text, '"');
    if (*text == '"' && last_quote[1 + strspn(last_quote + 1, BLANKS)] != '\0') {
        return SHARED_LABELS_QUOTED;
    }
    const char *label = shared_cell(first, 0);
    const bool starts = strcmp(label, "0") == 0 || strcmp(label, "1") == 0;
    return starts && first->separator != ',' ? SHARED_LABELS_COUNTING : SHARED_LABELS_NONE;
}

static void find_labels(shared_heading *heading, const shared_cells *first, const char *text)
{
    const shared_cells *cells = heading->cells;
    const char *corner = shared_cell(cells, 0);
    if (cells->seen + 1 == first->count || cells->seen + 1 == first->seen) {
        // A row that is longer only by an empty cell may just end in a separator.
        const bool longer = first->count > cells->count;
        const shared_labels labels = unheaded_labels(first, text);
        if (labels != SHARED_LABELS_NONE && (longer || (labels == SHARED_LABELS_QUOTED &&
                                                        strcmp(shared_cell(first, 0), "1") == 0))) {
            heading->labels = labels;
            heading->shift = 1;
        }
    }
    if (heading->shift == 0 && cells->seen >= first->count && first->seen > 2 &&
        (first->count > 2 || cells->count > 2) &&
        (corner[0] == '\0' || fnmatch("Unnamed: *", corner, 0) == 0)) {
        heading->labels = SHARED_LABELS_HEADED;
    }
}

// With blanks, any title has cells.
static bool line_fits(shared_cells *cells, const char *line, const shared_cells *first)
{
    shared_cells_split(cells, line, first->separator);
    if (cells->count < 2 && first->separator == '\t') {
        shared_cells_split(cells, line, ' ');
    }
    return cells->count >= 2 && (cells->separator != ' ' || cells->count == first->count ||
                                 cells->count + 1 == first->count);
}

shared_heading shared_heading_find(hx_arena *arena, const char *const *lines, const size_t count,
                                   const shared_cells *first, const char *text, const char *names)
{
    shared_heading heading = {.cells = shared_cells_new(arena)};
    size_t line = count;
    for (size_t i = count; i-- > 0 && !heading.named;) {
        if (!shared_comment_text(lines[i]) && line_fits(heading.cells, lines[i], first)) {
            heading.named = shared_cells_find(heading.cells, names) != SHARED_NO_COLUMN;
            line = heading.named || line == count ? i : line;
        }
    }
    for (size_t i = count; i-- > 0 && !heading.named;) {
        if ((shared_comment_text(lines[i]) ? comment_fits : names_fit)(heading.cells, lines[i],
                                                                       first, names)) {
            heading.named = true;
            return heading;
        }
    }
    if (line_fits(heading.cells, line < count ? lines[line] : "", first)) {
        find_labels(&heading, first, text);
    }
    return heading;
}
