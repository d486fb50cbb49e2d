# What the racy kernel loses against the number of bins, above what the cures cost.
load 'scatter.gp'
call 'select.gp' CURVE_ROWS . '| lost = 100 * lost_share where variant=racy | raced = max lost by panel | where raced>=0' . \
    '| kind = number panel | kinds = max kind | where lost>=0 or kind=1 variant=atomic,private,auto or kind=1 ' . ADDED
span(unused) = hold(cell('bins'))
call 'log_axis.gp' 'x' 2
set ylabel 'updates lost by racy (%)'
set yrange [-5:105]
set ytics 25
if (MANY) {
    TITLE = 'Scatter-add without atomics'
    NOTE = 'A mark for each input.'
    load 'frame.gp'
    set xlabel 'bins'
    plot FROM using 'bins':(cell('lost')) with points linestyle style('racy') pointsize point_size(0.6)
    unset output
    exit status 0
}

array RACED[int(selected(1, 'kinds'))]
visit(unused) = (RACED[int(cell('kind'))] = int(cell('panel')))
load 'each_row.gp'
wanted(unused) = is('kind', '1')
load 'variants.gp'
TITLE = 'Scatter-add without atomics, and with them'
NOTE = 'Below: ' . input_name(RACED[1]) . '; medians and quartiles.'
ROWS = 2; KEY_ENTRIES = COUNT + |RACED| - 1; KEY_COLUMNS = 2; PANEL_HEIGHT = 90; GAP_Y = 20
load 'frame.gp'

# Further kinds of keys keep the colour of racy, with other dashes and marks.
plot for [i = 1:|RACED|] FROM using 'bins':(cell('kind') == i ? cell('lost') : NaN) smooth unique with linespoints \
        linestyle style('racy') dashtype i pointtype 2 * i title 'racy, ' . shorten(item(KEYS, RACED[i]), 12), \
    for [v in VARIANTS] keyentry with linespoints linestyle style(v) title (v eq 'racy' ? '' : legend(v))
unset label
unset key

span(unused) = wanted(0) ? hold(slow(cell('rate'))) + hold(fast(cell('rate'))) : 0
call 'log_axis.gp' 'y' 10
set xlabel 'bins'
set ylabel 'throughput (items/s)'
of(v) = rate(RACED[1], v)
plot for [v in VARIANTS] FROM using 'bins':(of(v)) smooth unique with lines linestyle style(v), \
    for [v in VARIANTS] FROM using 'bins':(of(v)):(slow(of(v))):(fast(of(v))) with yerrorbars linestyle style(v)
unset multiplot
