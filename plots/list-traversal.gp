# Traversal and ranking against the number of lists, for each layout of the same lists.
METRIC = 'walk_adjacent_rate'
load 'list.gp'
load 'list_bars.gp'

LAYOUTS = 'adjacent scattered array'
metric(task, i) = task . '_' . word(LAYOUTS, i) . '_rate'
rate(task, i) = shown(metric(task, i))

span(unused) = hold(shown('lists'))
call 'log_axis.gp' 'x' 2
span(unused) = (sum [i = 1:3] hold(rate('walk', i))) + (sum [i = 1:2] hold(rate('rank', i))) + hold_bars(0)
call 'log_axis.gp' 'y' 10

TITLE = 'Walking and ranking lists, by layout'
NOTE = INPUT . SPREAD
KEY_ENTRIES = 5
KEY_COLUMNS = 2
load 'frame.gp'

set xlabel 'number of lists'
set ylabel 'rate (nodes/s)'
walk_or_rank(i, name) = bar(i > 3 ? metric('rank', i - 3) : metric('walk', i), name)
plot for [i = 1:5] RATES using 'lists':(walk_or_rank(i, 'rate')):(walk_or_rank(i, 'rate_q1')):(walk_or_rank(i, 'rate_q3')) \
        with yerrorbars linestyle (i - 1) % 3 + 1 pointtype -1, \
    for [i = 1:3] CSV using 'lists':(rate('walk', i)) smooth unique \
        with linespoints linestyle i title 'walk, ' . word(LAYOUTS, i), \
    for [i = 1:2] CSV using 'lists':(rate('rank', i)) smooth unique \
        with linespoints linestyle i dashtype 2 pointtype int(word('6 4', i)) title 'rank, ' . word(LAYOUTS, i)
