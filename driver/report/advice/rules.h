// A case's advice.ini, applied to one device's rows. docs/advice.md explains the keys.
#ifndef DRIVER_REPORT_RULES_H
#define DRIVER_REPORT_RULES_H

#include <harness/case.h>

#define TOTAL_ERROR "total_error"
#define OWN_ERROR "max_error"

typedef struct advice_rules advice_rules;

// Rejects a faulty rule with its place. A column that only other runs of the case have, such as
// a metric added since the rows were stored, reads as empty.
const advice_rules *rules_read(hx_arena *arena, const hx_case *study, const hx_table *rows);

// These take a key of [advice]. Without the key, no row matches and there is no value.
bool rules_have(const advice_rules *rules, const char *key);
bool rules_match(const advice_rules *rules, const char *key, size_t row);
double rules_value(const advice_rules *rules, const char *key, size_t row);
// For a key that names a column: that name or NULL, and the row's text there or "".
const char *rules_column(const advice_rules *rules, const char *key);
const char *rules_cell(const advice_rules *rules, const char *key, size_t row);

// The bound on max_error where the user gives no budget, or NaN.
double rules_default_limit(const advice_rules *rules);
// Whether only some variants have the metric.
bool rules_is_optional(const advice_rules *rules, const char *metric);
// How the library runs the variant, such as "hk_scan", or NULL.
const char *rules_call(const advice_rules *rules, const char *variant);
// What the variants that are ranked apart are for, such as "repeated use".
const char *rules_occasion(const advice_rules *rules);
// Why the row's result is of no use, or NULL.
const char *rules_unfit(const advice_rules *rules, size_t row);
// What limits the row's `metric` and what to try, as clauses that each begin with "; ".
const char *rules_hints(const advice_rules *rules, size_t row, const char *metric);

#endif
