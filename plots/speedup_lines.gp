# Draws the `gain` of the rows of FROM, with lines.gp: each is a mark on the line line_of(0).
load 'variants.gp'
span(unused) = hold(1) + hold(slow(cell('gain'))) + hold(fast(cell('gain')))
call 'log_axis.gp' 'x' 10
KEY_ENTRIES = COUNT
KEY_COLUMNS = exists('WIDE') ? 6 : 2
LINE_HEIGHT = larger(11, COUNT)
load 'lines.gp'

set grid xtics
set for [m = 1:LINES:2] object rectangle from graph 0, first m - 0.5 to graph 1, first m + 0.5 \
    behind fillcolor rgb '#f0f0f0' fillstyle solid noborder
set arrow from 1, graph 0 to 1, graph 1 nohead linestyle REFERENCE

# Within a line each variant has its own height, so that equal ones stay visible.
height(variant) = line_of(0) + 0.6 * (place(VARIANTS, variant) - (COUNT + 1) / 2.0) / COUNT
of(variant) = is('variant', variant) ? cell('gain') : NaN
plot for [v in VARIANTS] FROM using (of(v)):(height(v)):(slow(of(v))):(fast(of(v))) \
    with xerrorbars linestyle style(v) title legend(v)
