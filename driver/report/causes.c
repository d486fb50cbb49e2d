// A collection of thousands of files fails in a handful of ways.
#include "causes.h"

#include "driver/results/records.h"

#include <harness/file.h>

#include <stdlib.h>
#include <string.h>

// The status, and the words of the detail that do not depend on the input.
static const char *pattern_of(hx_arena *arena, const hx_table *table, const size_t row)
{
    char *rest = hx_format(arena, "%s", hx_table_text(table, row, "detail"));
    char *colon = strstr(rest, ": ");
    const bool names_input =
        colon && (rest + strcspn(rest, "./") < colon || strchr(rest, ' ') > colon);
    rest = names_input ? colon + 1 : rest;
    builder pattern = {.arena = arena};
    builder_add(&pattern, hx_table_text(table, row, "status"));
    bool quoted = false;
    for (const char *word; (word = hx_text_word(&rest));) {
        const bool opens = !quoted && word[0] == '\'';
        if (!quoted && !opens && !strpbrk(word, "0123456789/")) {
            builder_add(&pattern, " ");
            builder_add(&pattern, word);
        }
        quoted = (quoted || opens) && !strchr(word + opens, '\'');
    }
    return pattern.text;
}

static int by_weight(const void *left, const void *right)
{
    const cause *a = left;
    const cause *b = right;
    if (a->skipped != b->skipped) {
        return a->skipped - b->skipped;
    }
    if (a->points != b->points) {
        return a->points < b->points ? 1 : -1;
    }
    return (a->rows.members[0] > b->rows.members[0]) - (a->rows.members[0] < b->rows.members[0]);
}

cause_list causes_find(hx_arena *arena, const hx_table *table, const item_group *among)
{
    hx_arena *scratch = hx_arena_new(arena);
    size_t *untimed = hx_alloc(scratch, among->count, sizeof *untimed);
    strings patterns = {0};
    for (const size_t *row = among->members; row < among->members + among->count; row++) {
        if (table_row_went_wrong(table, *row) || hx_table_is(table, *row, "status", "skipped")) {
            untimed[patterns.count] = *row;
            strings_add(scratch, &patterns, pattern_of(scratch, table, *row));
        }
    }
    const grouping alike = group_keys(scratch, &patterns);
    cause *causes = hx_alloc(arena, alike.count, sizeof *causes);
    for (size_t c = 0; c < alike.count; c++) {
        const item_group *found = &alike.groups[c];
        size_t *rows = hx_alloc(arena, found->count, sizeof *rows);
        for (size_t i = 0; i < found->count; i++) {
            rows[i] = untimed[found->members[i]];
            strings_intern(arena, &causes[c].variants, hx_table_text(table, rows[i], "variant"));
            causes[c].points += i == 0 || !table_same_point(table, rows[i - 1], rows[i]);
        }
        causes[c].rows = (item_group){rows, found->count};
        causes[c].skipped = !table_row_went_wrong(table, rows[0]);
    }
    qsort(causes, alike.count, sizeof *causes, by_weight);
    hx_arena_free(scratch);
    return (cause_list){causes, alike.count};
}
