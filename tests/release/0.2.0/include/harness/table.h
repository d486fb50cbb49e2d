// A results CSV in memory, read by column name.
#ifndef HARNESS_TABLE_H
#define HARNESS_TABLE_H

#include "core.h"

typedef struct hx_table hx_table;

HX_API size_t hx_table_rows(const hx_table *table);
// "" for an empty cell or a column that the table lacks.
HX_API const char *hx_table_text(const hx_table *table, size_t row, const char *column);
// NaN where there is no number.
HX_API double hx_table_number(const hx_table *table, size_t row, const char *column);
HX_API bool hx_table_is(const hx_table *table, size_t row, const char *column, const char *text);
// The rows whose cell equals `text`. The result lasts as long as `table`.
HX_API const hx_table *hx_table_where(const hx_table *table, const char *column, const char *text);

#endif
