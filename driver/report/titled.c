// Writes tables as LaTeX, for booktabs, and as Markdown.
#include "titled.h"

#include "core/arena.h"
#include "driver/base/document.h"
#include "driver/results/folder.h"

#include <ctype.h>
#include <string.h>

void titled_add(titled_tables *to, const titled_table table)
{
    if (table.cells.count > 1) {
        to->items = arena_grow(to->arena, to->items, to->count, sizeof *to->items);
        to->items[to->count++] = table;
    }
}

static const char *cell_at(const strings *line, const size_t column)
{
    return column < line->count ? line->items[column] : "";
}

// A column is set right if most of its cells are numbers; the rest may say "failed".
static bool holds_numbers(const grid *cells, const size_t column)
{
    size_t numbers = 0;
    size_t others = 0;
    for (size_t i = 1; i < cells->count; i++) {
        const char *text = cell_at(&cells->lines[i], column);
        text += strspn(text, "*+-");
        numbers += isdigit((unsigned char)text[0]) != 0;
        others += text[0] && !isdigit((unsigned char)text[0]);
    }
    return column > 0 && numbers >= others;
}

typedef struct markup {
    const char *(*escape)(hx_arena *arena, const char *text);
    const char *indent;
    const char *before; // a line's cells
    const char *between;
    const char *after;
} markup;

static void add_lines(builder *to, const markup *form, const grid *cells, const size_t first,
                      const size_t end)
{
    for (size_t i = first; i < end; i++) {
        hx_arena *scratch = hx_arena_new(to->arena);
        for (size_t column = 0; column < cells->lines[0].count; column++) {
            const char *text = cell_at(&cells->lines[i], column);
            builder_add(to, column ? form->between : form->before);
            builder_add(to, column == 0 && text[0] == ' ' ? form->indent : "");
            builder_add(to, form->escape(scratch, text + strspn(text, " ")));
        }
        builder_add(to, form->after);
        hx_arena_free(scratch);
    }
}

// Only the tabular, so that the float, its caption and its size are the paper's.
static void add_latex(builder *to, const titled_table *table)
{
    static const markup form = {escape_latex, "\\quad ", "", " & ", " \\\\\n"};
    const grid *cells = &table->cells;
    document_add(to, "%% %s%s%s\n%% Needs \\usepackage{booktabs}.\n\\begin{tabular}{",
                 escape_latex(to->arena, table->title), table->note[0] ? ": " : "",
                 escape_latex(to->arena, table->note));
    for (size_t column = 0; column < cells->lines[0].count; column++) {
        builder_add(to, holds_numbers(cells, column) ? "r" : "l");
    }
    builder_add(to, "}\n\\toprule\n");
    add_lines(to, &form, cells, 0, 1);
    builder_add(to, "\\midrule\n");
    add_lines(to, &form, cells, 1, cells->count);
    builder_add(to, "\\bottomrule\n\\end{tabular}\n");
}

static void add_markdown(builder *to, const titled_table *table)
{
    static const markup form = {escape_markdown, "&emsp;", "| ", " | ", " |\n"};
    const grid *cells = &table->cells;
    document_add(to, "**%s**%s%s\n\n", escape_markdown(to->arena, table->title),
                 table->note[0] ? ": " : "", escape_markdown(to->arena, table->note));
    add_lines(to, &form, cells, 0, 1);
    for (size_t column = 0; column < cells->lines[0].count; column++) {
        builder_add(to, holds_numbers(cells, column) ? "|--:" : "|---");
    }
    builder_add(to, "|\n");
    add_lines(to, &form, cells, 1, cells->count);
}

void titled_save(const titled_tables *tables, const char *folder)
{
    folder_make(tables->arena, hx_format(tables->arena, "%s/tables", folder));
    for (size_t i = 0; i < tables->count; i++) {
        const titled_table *table = &tables->items[i];
        hx_arena *arena = hx_arena_new(tables->arena);
        builder latex = {.arena = arena};
        add_latex(&latex, table);
        document_save(&latex, hx_format(arena, "%s/tables/%s.tex", folder, table->name));
        builder markdown = {.arena = arena};
        add_markdown(&markdown, table);
        document_save(&markdown, hx_format(arena, "%s/tables/%s.md", folder, table->name));
        hx_arena_free(arena);
    }
}
