# Build rate against the number of lists, for each variant: a panel for each of the first two inputs.
METRIC = 'rate'
load 'list.gp'

COLUMNS = smaller(INPUT_COUNT, 2)
wanted(unused) = timed(0) && position(INPUTS, input(0)) <= COLUMNS
load 'variants.gp'
ALL = VARIANTS
load 'reduced.gp'
span(unused) = wanted(0) ? hold(cell('lists')) : 0
call 'log_axis.gp' 'x' 2
span(unused) = wanted(0) ? hold(slow(cell('rate'))) + hold(fast(cell('rate'))) : 0
call 'log_axis.gp' 'y' 10

given(variant) = variant eq 'direct' || variant eq 'pairwise'
TITLE = 'Building linked lists'
NOTE = 'Medians and quartiles.' . REDUCED_NOTE . \
    (place(ALL, 'direct') || place(ALL, 'pairwise') ? ' * is given the members of each list.' : '')
WIDE = COLUMNS > 1
KEY_ENTRIES = words(ALL)
PANEL_TITLE = 1
PANEL_HEIGHT = 150
load 'frame.gp'

set xlabel 'number of lists'
set ylabel 'build rate (nodes/s)'
rate(variant) = is('variant', variant) ? shown('rate') : NaN
do for [panel = 1:COLUMNS] {
    INPUT = item(INPUTS, panel)
    wanted(unused) = timed(0) && input(0) eq INPUT
    load 'variants.gp'
    set title INPUT
    plot for [v in VARIANTS] CSV using 'lists':(rate(v)) smooth unique with lines linestyle style(v), \
        for [v in VARIANTS] CSV using 'lists':(rate(v)):(slow(rate(v))):(fast(rate(v))) \
            with yerrorbars linestyle style(v), \
        for [v in ALL] keyentry with linespoints linestyle style(v) title legend(v) . (given(v) ? '*' : '')
    unset label
    unset key
}
unset multiplot
