// Items gathered by a key, in time that grows in step with their number.
#ifndef DRIVER_REPORT_GROUPS_H
#define DRIVER_REPORT_GROUPS_H

#include "core/list.h"

#include <harness/table.h>

typedef struct item_group {
    const size_t *members; // the items' indices
    size_t count;
} item_group;

typedef struct grouping {
    const item_group *groups; // in order of their first members
    size_t count;
    const size_t *group_of; // each item
    item_group in_order;    // every item, group by group
} grouping;

grouping group_keys(hx_arena *arena, const strings *keys);
// The rows that agree in all of the columns.
grouping group_rows(hx_arena *arena, const hx_table *table, const strings *columns);
// How many of the rows have this text in the column.
size_t group_count_where(const hx_table *table, const item_group *rows, const char *column,
                         const char *text);

typedef struct key_count {
    const char *key; // NULL ends the list
    size_t count;
} key_count;

// The distinct keys, the commonest first and then by name.
const key_count *count_keys(hx_arena *arena, const strings *keys);

#endif
