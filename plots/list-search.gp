# Search rate against the length of a list, in a skip list, a sorted array and a plain list.
METRIC = 'search_skiplist_rate'
load 'list.gp'
# The plain list is not searched where its lists are long.
call 'select.gp' MEASURED . '| where panel=1 search_list_rate>0' 'or none'
CURVES = COUNT ? 3 : 2
load 'list_bars.gp'

TITLE = 'Searching lists'
NOTE = INPUT . SPREAD
set xlabel 'mean length of a list (nodes)'
set ylabel 'search rate (searches/s)'
across(i) = cell('n') / cell('lists')
metric(i) = 'search_' . word('skiplist array list', i) . '_rate'
curve_name(i) = word("'skip list' 'sorted array' 'plain list'", i)
curve_style(i) = i == 1 ? style('skiplist') : i == 2 ? 9 : 2
BASE = 2; JOINED = 1
load 'curves.gp'
