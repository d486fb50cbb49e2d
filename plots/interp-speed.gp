# Error against speed: one panel for each of the first four grids and orders at the first point's n.
# Many fields are shown together.
load 'interp.gp'

# A log axis has no zero.
FLOOR = 1e-8
error(unused) = larger(cell('max_error'), FLOOR)
TITLE = 'Interpolation error against speed'
set xlabel 'throughput (points/s)'
set ylabel 'max. error / magnitude'
if (MANY) {
    wanted(unused) = timed(0)
    across(unused) = cell('rate')
    up(unused) = error(0)
    NOTE = "\n" . FILTER; BASE = 10; BANDS = 0
    load 'trend.gp'
}

panel(unused) = same_field(0) && is('n', POINTS_N) ? 'grid ' . strcol('grid') . ', ' . strcol('order') : ''
pick(unused) = panel(0)
load 'distinct.gp'
PANELS = LIST
SHOWN = smaller(COUNT, 4)
wanted(unused) = panel(0) ne '' && position(PANELS, panel(0)) <= SHOWN
load 'variants.gp'
ALL = VARIANTS

span(unused) = wanted(0) ? hold(slow(cell('rate'))) + hold(fast(cell('rate'))) : 0
call 'log_axis.gp' 'x' 10
span(unused) = wanted(0) ? hold(error(0)) : 0
call 'log_axis.gp' 'y' 10

NOTE = 'Field: ' . KIND . '; ' . POINTS_N . " points. Medians and quartiles.\n" . FILTER
ROWS = SHOWN == 4 ? 2 : 1
COLUMNS = SHOWN / ROWS
WIDE = COLUMNS > 1
KEY_ENTRIES = COUNT
KEY_COLUMNS = WIDE ? 4 : 2
PANEL_TITLE = 1
PANEL_HEIGHT = 90
load 'frame.gp'

set grid xtics
rate(variant) = wanted(0) && is('variant', variant) ? cell('rate') : NaN
do for [p = 1:SHOWN] {
    wanted(unused) = panel(0) eq item(PANELS, p)
    load 'variants.gp'
    set title item(PANELS, p)
    plot for [v in VARIANTS] CSV using (rate(v)):(error(0)):(slow(rate(v))):(fast(rate(v))) \
            with xerrorbars linestyle style(v), \
        for [v in ALL] keyentry with points linestyle style(v) title legend(v)
    unset label
    unset key
}
unset multiplot
