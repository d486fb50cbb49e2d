# Every variant's throughput against contention, a panel for each kind of keys.
load 'scatter.gp'

TITLE = 'Scatter-add of ' . TYPE . ' against contention'
set xlabel 'bins (fewer: more contention)'
set ylabel 'throughput (items/s)'
wanted(unused) = MANY ? shown(0) : of_any_kind(0)
load 'variants.gp'
ALL = VARIANTS
load 'reduced.gp'
NOTE = (place(ALL, 'racy') ? ' racy gives wrong sums.' : '') . REDUCED_NOTE
if (MANY) {
    across(unused) = cell('bins')
    up(unused) = cell('rate')
    BASE = 2; BANDS = 1
    load 'trend.gp'
}

span(unused) = wanted(0) ? hold(cell('bins')) : 0
call 'log_axis.gp' 'x' 2
span(unused) = wanted(0) ? hold(slow(cell('rate'))) + hold(fast(cell('rate'))) : 0
call 'log_axis.gp' 'y' 10

NOTE = 'Medians and quartiles.' . NOTE
COLUMNS = KINDS
WIDE = COLUMNS > 1
KEY_ENTRIES = words(ALL)
PANEL_TITLE = 1
PANEL_HEIGHT = 210
GAP_X = 30
load 'frame.gp'

do for [kind = 1:KINDS] {
    wanted(unused) = of_kind(kind)
    load 'variants.gp'
    set title input_name(kind)
    plot for [v in VARIANTS] CSV using 'bins':(rate(kind, v)) smooth unique with lines linestyle style(v), \
        for [v in VARIANTS] CSV using 'bins':(rate(kind, v)):(slow(rate(kind, v))):(fast(rate(kind, v))) \
            with yerrorbars linestyle style(v), \
        for [v in ALL] keyentry with linespoints linestyle style(v) title legend(v)
    unset label
    unset key
    unset ylabel
}
unset multiplot
