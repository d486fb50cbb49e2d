// A graph's edge list: a row is one entry, with the ids as they stand and a weight, or else 1.
#include "readers.h"

#include "shared/rows.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define FIRST_END "node1|nodeid1|id1|numericid1|vertex1|nodea|u|i|row"
#define SECOND_END "node2|nodeid2|id2|numericid2|vertex2|nodeb|v|j|col|column"
#define SOURCES "@(source|src|from)?(node|n|vertex)?(id)|" FIRST_END
#define TARGETS "@(target|tgt|dst|dest|destination|to)?(node|n|vertex)?(id)|" SECOND_END
#define KONECT_HEADER(kinds) "%*([ \t])@(" kinds ")?([ \t]*)"
#define ROWS_TO_RECOGNISE 16

static const shared_rows_subject subject = {
    .pair = "an edge's two node ids",
    .names = SOURCES "|" TARGETS,
};

static const char *const extensions[] = {".el", ".wel", ".edges", ".edgelist", ".konect"};

// What the comments of SNAP, KONECT and others say.
static const char *const mentions[] = {
    (KONECT_HEADER("sym|asym|bip")),
    "[#%]*nodes*edges*",
    "[#%]*directed*graph*",
    "[#%]*edge?([-_ \t])list*",
    "[#%]*([ \t])@(source|src|from)*([a-z_])+([ \t,;])@(target|dst|to)?(node*|nid*|[ \t,;]*)",
};

typedef struct layout {
    size_t source;
    size_t target;
    size_t weight; // SHARED_NO_COLUMN if there is none
    bool named;    // the two ends
} layout;

static layout choose_columns(const shared_rows *rows, const shared_cells *first)
{
    layout columns = {shared_rows_named(rows, SOURCES), shared_rows_named(rows, TARGETS),
                      shared_rows_named(rows, "weight|weights|edgeweight"), true};
    if (columns.source == SHARED_NO_COLUMN || columns.target == SHARED_NO_COLUMN) {
        columns.source = shared_rows_column(rows, 0);
        columns.target = shared_rows_column(rows, 1);
        columns.named = false;
    }
    const size_t last = columns.source > columns.target ? columns.source : columns.target;
    // Words in the third column are a kind of edge, unless they stand for a number that is absent.
    const char *third = shared_cell(first, last + 1);
    const bool words = isalpha((unsigned char)third[0]) &&
                       !shared_cell_is_number(first, last + 1) &&
                       !shared_name_matches(third, "na|null|none");
    if (columns.weight == SHARED_NO_COLUMN && last != SHARED_NO_COLUMN && !words) {
        columns.weight = last + 1;
    }
    return columns;
}

static bool is_id(const double id)
{
    return id >= 0 && id == floor(id);
}

static uint32_t read_id(matrix_file *into, shared_rows *rows, const size_t column)
{
    const double id = shared_rows_number(rows, column, "node id");
    if (!is_id(id)) {
        hx_file_reject(into->file, "the node id %s is not a whole number from 0",
                       hx_text_from_number(id).text);
    }
    if (id >= SPGEMM_MAX_INDEX) {
        hx_file_reject(into->file, "the node id %s exceeds the limit of %u; renumber the nodes",
                       hx_text_from_number(id).text, SPGEMM_MAX_INDEX - 1);
    }
    if (id >= into->list.rows) {
        into->list.rows = into->list.cols = (uint32_t)id + 1;
    }
    return (uint32_t)id;
}

// NetworkX writes an edge's attributes as Python prints a dictionary.
static double weight_in_dictionary(const hx_file *file, const char *line)
{
    static const char key[] = "'weight':";
    static const char wrapper[] = "np.";
    const char *text = strcasestr(line, key);
    if (!text) {
        return 1;
    }
    text += strlen(key) + strspn(text + strlen(key), " \t");
    if (strncasecmp(text, wrapper, strlen(wrapper)) == 0 && strchr(text, '(')) {
        text = strchr(text, '(') + 1;
    }
    char word[SHARED_CELL_BYTES];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(text, ",}) \t"), text);
    double weight = 0;
    if (hx_text_real(word, &weight) != HX_PARSED) {
        hx_file_reject(file, "the weight '%.40s' is not a number", word);
    }
    return weight;
}

static double read_weight(const hx_file *file, shared_rows *rows, const shared_cells *row,
                          const size_t column)
{
    const char *text = shared_cell(row, column);
    if (text[0] == '{') {
        return weight_in_dictionary(file, shared_rows_line(rows));
    }
    return text[0] == '\0' ? 1 : shared_rows_number(rows, column, "weight");
}

void spgemm_edges_read(matrix_file *into)
{
    shared_rows *rows = shared_rows_open(into->list.arena, into->file, &subject);
    const bool mirrored = shared_rows_mention(rows, KONECT_HEADER("sym"));
    const shared_cells *row = shared_rows_next(rows);
    const layout columns = choose_columns(rows, row);
    const size_t widest = row->seen > 3 ? row->seen : 3;
    for (; row; row = shared_rows_next(rows)) {
        if (row->count > widest && !columns.named && shared_cell(row, columns.weight)[0] != '{') {
            hx_file_reject(into->file,
                           "the row has %zu cells, which is more than the first; an edge list has "
                           "one edge in each row",
                           row->count);
        }
        const uint32_t source = read_id(into, rows, columns.source);
        const uint32_t target = read_id(into, rows, columns.target);
        const double weight = read_weight(into->file, rows, row, columns.weight);
        into->stored++;
        spgemm_file_add(into, source, target, weight);
        if (mirrored && source != target) {
            spgemm_file_add(into, target, source, weight);
        }
    }
    spgemm_file_check_dimensions(into, into->list.count);
    into->header = mirrored ? "edge list symmetric" : "edge list general";
}

// Why a table is an edge list, or NULL if nothing shows it.
static const char *evidence(const hx_file *file, const shared_rows *rows, const shared_cells *first)
{
    const layout columns = choose_columns(rows, first);
    if (columns.named) {
        return "its heading";
    }
    for (size_t i = 0; i < HX_COUNT(mentions); i++) {
        if (shared_rows_mention(rows, mentions[i])) {
            return "its comments";
        }
    }
    if (shared_cell(first, columns.weight)[0] == '{') {
        return "its attributes";
    }
    const int flags = FNM_EXTMATCH | FNM_CASEFOLD;
    const char *name = "?(*[-_.])@(edge|edges|edgelist|graph|ungraph)?([-_.]*).@(txt|csv|tsv)";
    return fnmatch(name, hx_file_name(file), flags) == 0 ? "its name" : NULL;
}

static bool starts_with_ids(shared_rows *rows, const shared_cells *row)
{
    const layout columns = choose_columns(rows, row);
    for (int i = 0; row && i < ROWS_TO_RECOGNISE; i++, row = shared_rows_next(rows)) {
        double ends[2] = {0};
        shared_cell_number(row, columns.source, &ends[0]);
        shared_cell_number(row, columns.target, &ends[1]);
        if (!is_id(ends[0]) || !is_id(ends[1])) {
            return false;
        }
    }
    return true;
}

bool spgemm_edges_recognises(hx_file *file)
{
    for (size_t i = 0; i < HX_COUNT(extensions); i++) {
        if (hx_file_has_extension(file, extensions[i])) {
            return true;
        }
    }
    shared_rows *rows = shared_rows_peek(hx_file_arena(file), file, &subject);
    if (!rows || shared_rows_mention(rows, "?(*[^a-z])key?(s)?([^a-z]*)")) {
        return false;
    }
    const shared_cells *first = shared_rows_next(rows);
    const char *reason = evidence(file, rows, first);
    if (!reason || !starts_with_ids(rows, first)) {
        return false;
    }
    hx_file_note(file, "taken for a graph's edge list, by %s, and so for a matrix of spgemm",
                 reason);
    return true;
}
