// Groups keys through a sorted lookup.
#include "groups.h"

#include "driver/base/lookup.h"

#include <stdlib.h>
#include <string.h>

grouping group_keys(hx_arena *arena, const strings *keys)
{
    item_group *groups = hx_alloc(arena, keys->count, sizeof *groups);
    size_t *members = hx_alloc(arena, keys->count, sizeof *members);
    size_t *group_of = hx_alloc(arena, keys->count, sizeof *group_of);
    const item_group in_order = {members, keys->count};
    hx_arena *scratch = hx_arena_new(arena);
    lookup *left = lookup_new(scratch, keys);
    size_t count = 0;
    for (size_t i = 0; i < keys->count; i++) {
        size_t found = 0;
        for (size_t at = 0; lookup_take(left, keys->items[i], &at); found++) {
            members[found] = at;
            group_of[at] = count;
        }
        if (found) {
            groups[count++] = (item_group){members, found};
            members += found;
        }
    }
    hx_arena_free(scratch);
    return (grouping){groups, count, group_of, in_order};
}

grouping group_rows(hx_arena *arena, const hx_table *table, const strings *columns)
{
    hx_arena *scratch = hx_arena_new(arena);
    strings keys = {0};
    for (size_t row = 0; row < hx_table_rows(table); row++) {
        builder key = {.arena = scratch};
        builder_add(&key, "");
        for (size_t i = 0; i < columns->count; i++) {
            builder_add(&key, hx_table_text(table, row, columns->items[i]));
            builder_add(&key, "\n");
        }
        strings_add(scratch, &keys, key.text);
    }
    const grouping found = group_keys(arena, &keys);
    hx_arena_free(scratch);
    return found;
}

static int by_falling_count(const void *left, const void *right)
{
    const key_count *a = left;
    const key_count *b = right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : strcmp(a->key, b->key);
}

const key_count *count_keys(hx_arena *arena, const strings *keys)
{
    const grouping alike = group_keys(arena, keys);
    key_count *counts = hx_alloc(arena, alike.count + 1, sizeof *counts);
    for (size_t i = 0; i < keys->count; i++) {
        counts[alike.group_of[i]].key = keys->items[i];
        counts[alike.group_of[i]].count++;
    }
    qsort(counts, alike.count, sizeof *counts, by_falling_count);
    return counts;
}

size_t group_count_where(const hx_table *table, const item_group *rows, const char *column,
                         const char *text)
{
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        count += hx_table_is(table, rows->members[i], column, text);
    }
    return count;
}
