// Writes the copies from the parsed tables, so gnuplot sees what every other command sees.
#include "copies.h"

#include "driver/base/document.h"
#include "driver/base/host.h"
#include "driver/results/folder.h"
#include "driver/results/records.h"
#include "groups.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

// Leaves a folder that is not empty.
static void remove_path(void *path)
{
    remove(path);
}

// Scripts keep the variants in lists of words.
void copies_add_line(builder *to, const hx_table *table, const size_t *row)
{
    hx_arena *scratch = hx_arena_new(to->arena);
    const strings *columns = table_columns(table);
    for (size_t i = 0; i < columns->count; i++) {
        const char *column = columns->items[i];
        const char *text = row ? hx_table_text(table, *row, column) : column;
        const bool word = strcmp(column, "variant") == 0;
        builder_add(to, (word ? escape_gnuplot_word : escape_gnuplot_cell)(scratch, text));
        builder_add(to, i + 1 < columns->count ? "," : "\n");
    }
    hx_arena_free(scratch);
}

// Writes the rows group by group, and returns each row's place.
static const size_t *copy(hx_arena *arena, char *path, const hx_table *table,
                          const strings *grouped_by)
{
    size_t *place_of = hx_alloc(arena, hx_table_rows(table), sizeof *place_of);
    builder text = {.arena = hx_arena_new(arena)};
    const item_group order = group_rows(text.arena, table, grouped_by).in_order;
    copies_add_line(&text, table, NULL);
    for (size_t place = 0; place < order.count; place++) {
        copies_add_line(&text, table, &order.members[place]);
        place_of[order.members[place]] = place;
    }
    hx_arena_defer(arena, remove_path, path);
    document_save(&text, path);
    hx_arena_free(text.arena);
    return place_of;
}

const size_t *copies_write(hx_arena *arena, const char *folder, const char *name,
                           const hx_table *table)
{
    char *copies = hx_format(arena, "%s/" COPIES_FOLDER, folder);
    folder_make(arena, copies);
    hx_arena_defer(arena, remove_path, hx_format(arena, "%s/plots", folder));
    hx_arena_defer(arena, remove_path, copies);
    const char *pattern = hx_format(arena, "%s.*.csv", name);
    const strings files = host_list(arena, folder);
    for (size_t i = 0; i < files.count; i++) {
        if (fnmatch(pattern, files.items[i], 0) == 0) {
            hx_arena *scratch = hx_arena_new(arena);
            copy(arena, hx_format(arena, "%s%s", copies, files.items[i]),
                 table_read(scratch, hx_format(scratch, "%s/%s", folder, files.items[i])),
                 &(strings){0});
            hx_arena_free(scratch);
        }
    }
    const strings parameters = table_parameters(table);
    return copy(arena, hx_format(arena, "%s%s.csv", copies, name), table, &parameters);
}
