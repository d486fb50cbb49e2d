# Search rate against the length of a list, in a skip list, a plain list and a sorted array.
METRIC = 'search_skiplist_rate'
load 'list.gp'
load 'list_bars.gp'

metric(structure) = 'search_' . structure . '_rate'
rate(structure) = shown(metric(structure))
name(structure) = structure eq 'skiplist' ? 'skip list' : structure eq 'list' ? 'plain list' : 'sorted array'
line_style(structure) = structure eq 'skiplist' ? style('skiplist') : structure eq 'list' ? 2 : 9

# The plain list is not searched where its lists are long.
pick(unused) = rate('list') > 0 ? 'yes' : ''
load 'distinct.gp'
STRUCTURES = 'skiplist array' . (COUNT ? ' list' : '')

span(unused) = hold(shown('search_length'))
call 'log_axis.gp' 'x' 2
span(unused) = hold(rate('skiplist')) + hold(rate('list')) + hold(rate('array')) + hold_bars(0)
call 'log_axis.gp' 'y' 10

TITLE = 'Searching lists'
NOTE = INPUT . SPREAD
KEY_ENTRIES = words(STRUCTURES)
load 'frame.gp'

set xlabel 'mean length of a list (nodes)'
set ylabel 'search rate (searches/s)'
plot for [s in STRUCTURES] RATES using (cell('n') / cell('lists')):\
        (bar(metric(s), 'rate')):(bar(metric(s), 'rate_q1')):(bar(metric(s), 'rate_q3')) \
        with yerrorbars linestyle line_style(s), \
    for [s in STRUCTURES] CSV using (shown('search_length')):(rate(s)) smooth unique \
        with linespoints linestyle line_style(s) title name(s)
