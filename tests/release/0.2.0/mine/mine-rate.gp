# Each variant's rate against n. Any mine-FIGURE.gp in this folder is drawn.
CASE = 'mine'
load 'style.gp'

wanted(unused) = timed(0)
load 'variants.gp'
span(unused) = timed(0) ? hold(cell('n')) : 0
call 'log_axis.gp' 'x' 2
span(unused) = timed(0) ? hold(slow(cell('rate'))) + hold(fast(cell('rate'))) : 0
call 'log_axis.gp' 'y' 10

TITLE = 'Rate of mine'
NOTE = 'Medians and quartiles.'
KEY_ENTRIES = COUNT
load 'frame.gp'

set xlabel 'n'
set ylabel 'rate (items/s)'
rate(variant) = timed(0) && is('variant', variant) ? cell('rate') : NaN
plot for [v in VARIANTS] CSV using 'n':(rate(v)):(slow(rate(v))):(fast(rate(v))) \
    with yerrorlines linestyle style(v) title v
