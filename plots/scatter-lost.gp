# What the racy kernel loses against the number of bins, above what the cures cost.
load 'scatter.gp'

set ylabel 'updates lost by racy (%)'
if (MANY) {
    wanted(unused) = shown(0) && is('variant', 'racy')
    load 'variants.gp'
    if (COUNT == 0) { load 'nothing.gp' }
    span(unused) = wanted(0) ? hold(cell('bins')) : 0
    call 'log_axis.gp' 'x' 2
    TITLE = 'Scatter-add without atomics'
    NOTE = 'A mark for each input.'
    load 'frame.gp'
    set xlabel 'bins'
    set ytics 25
    plot [][-5:105] CSV using 'bins':(wanted(0) ? 100 * cell('lost_share') : NaN) \
        with points linestyle style('racy') pointsize point_size(0.6)
    unset output
    exit status 0
}

lost(kind) = of_kind(kind) && is('variant', 'racy') ? 100 * cell('lost_share') : NaN
RACED = ''
do for [kind = 1:KINDS] {
    pick(unused) = lost(kind) >= 0 ? 'yes' : ''
    load 'distinct.gp'
    if (COUNT) { RACED = RACED . sprintf(' %d', kind) }
}
if (RACED eq '') { load 'nothing.gp' }
FIRST = int(word(RACED, 1))

wanted(unused) = of_kind(FIRST) && (place('racy atomic private auto', strcol('variant')) || guest(strcol('variant')))
load 'variants.gp'
span(unused) = of_any_kind(0) ? hold(cell('bins')) : 0
call 'log_axis.gp' 'x' 2

TITLE = 'Scatter-add without atomics, and with them'
NOTE = 'Below: ' . input_name(FIRST) . '; medians and quartiles.'
ROWS = 2
KEY_ENTRIES = COUNT + words(RACED) - 1
KEY_COLUMNS = 2
PANEL_HEIGHT = 90
GAP_Y = 20
load 'frame.gp'

set yrange [-5:105]
set ytics 25
# Further kinds of keys keep the colour of racy, with other dashes and marks.
plot for [i = 1:words(RACED)] kind = int(word(RACED, i)) CSV using 'bins':(lost(kind)) smooth unique \
        with linespoints linestyle style('racy') dashtype i pointtype 2 * i \
        title 'racy, ' . shorten(item(KEYS, kind), 12), \
    for [v in VARIANTS] keyentry with linespoints linestyle style(v) title (v eq 'racy' ? '' : legend(v))
unset label
unset key

span(unused) = wanted(0) ? hold(slow(cell('rate'))) + hold(fast(cell('rate'))) : 0
call 'log_axis.gp' 'y' 10
set xlabel 'bins'
set ylabel 'throughput (items/s)'
plot for [v in VARIANTS] CSV using 'bins':(rate(FIRST, v)) smooth unique with lines linestyle style(v), \
    for [v in VARIANTS] CSV using 'bins':(rate(FIRST, v)):(slow(rate(FIRST, v))):(fast(rate(FIRST, v))) \
        with yerrorbars linestyle style(v)
unset multiplot
