# Traversal and ranking against the number of lists, for each layout of the same lists.
METRIC = 'walk_adjacent_rate'
load 'list.gp'
load 'list_bars.gp'

TITLE = 'Walking and ranking lists, by layout'
NOTE = INPUT . SPREAD
set xlabel 'number of lists'
set ylabel 'rate (nodes/s)'
across(i) = cell('lists')
curve_style(i) = (i - 1) % 3 + 1
named(i, between) = (i > 3 ? 'rank' : 'walk') . between . word('adjacent scattered array', curve_style(i))
metric(i) = named(i, '_') . '_rate'
curve_name(i) = named(i, ', ')
LOOK = "dashtype 1 + (i > 3) pointtype int(word('7 5 9 6 4', i))"
CURVES = 5; BASE = 2; JOINED = 1; KEY_COLUMNS = 2
load 'curves.gp'
