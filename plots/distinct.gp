# Lists the distinct values of an expression over the rows of the file FROM, in order of appearance:
#
#     pick(unused) = timed(0) ? strcol('matrix') : ''
#     load 'distinct.gp'
#
# Rows that give '' are left out. Afterwards COUNT is how many there are, item(LIST, i) is one of
# them, from 1, and position(LIST, text) is a value's number, or 0. Copy LIST to keep it.
#
# Each row searches the list, so where there may be thousands of values, first set ENOUGH to the
# number after which it stops. That holds for one use.

# Each item is stored as "\n", the text, "\t" and six digits of its number; no cell has those two.
position(list, text) = (distinct_at = strstrt(list, "\n" . text . "\t"), distinct_at == 0 ? 0 : \
    int(real(substr(list, distinct_at + strlen(text) + 2, distinct_at + strlen(text) + 7))) - 100000)
item(list, i) = (distinct_head = substr(list, 1, strstrt(list, sprintf("\t%d", 100000 + i)) - 1), \
    substr(distinct_head, i == 1 ? 2 : strstrt(list, sprintf("\t%d", 99999 + i)) + 8, strlen(distinct_head)))

if (!exists('ENOUGH')) { ENOUGH = 899999 }
LIST = ''
COUNT = 0
distinct_add(text) = text eq '' || strstrt(LIST, "\n" . text . "\t") > 0 ? 0 : \
    (COUNT = COUNT + 1, LIST = LIST . "\n" . text . sprintf("\t%d", 100000 + COUNT), 0)
visit(unused) = COUNT < ENOUGH ? distinct_add(pick(0)) : 0
load 'each_row.gp'
undefine ENOUGH
