# Each mapping's exact bias against the size of the range.
load 'rng.gp'

# A bias of zero has no place on a log axis, so it gets a line of its own below the rest.
ZERO = 1e-12
bias(unused) = cell('max_error') > 0 ? cell('max_error') : ZERO
# The mappings stand side by side, since several often have the same bias.
APART = 1.25**smaller(1, 8.0 / words(MAPPINGS))
size(unused) = cell('values') * APART**(place(MAPPINGS, strcol('variant')) - (words(MAPPINGS) + 1) / 2.0)
leaves(unused) = mapped(0) && is('status', 'inexact')
pick(unused) = leaves(0) ? 'yes' : ''
load 'distinct.gp'
ANY_LEAVES = COUNT

span(unused) = hold(1) + hold(2.0**32)
call 'log_axis.gp' 'x' 2
span(unused) = hold(ZERO) + hold(2.0**8) + (mapped(0) ? hold(bias(0)) : 0)
call 'log_axis.gp' 'y' 10
set ytics add ('0' ZERO, '' 10 * ZERO 2)

TITLE = 'Exact bias over all 2³² words'
NOTE = 'The mappings of one size are drawn side by side.'
KEY_ENTRIES = words(MAPPINGS) + 2 + ANY_LEAVES
KEY_COLUMNS = 2
PANEL_HEIGHT = 150
load 'frame.gp'

set xlabel 'size of the range (values)'
set ylabel 'largest relative bias of a value'
plot for [v in MAPPINGS] CSV using (mapped(0) && is('variant', v) ? size(0) : NaN):(bias(0)) \
        with points linestyle style(v) title legend(v), \
    CSV using (leaves(0) ? size(0) : OFF_AXIS):(bias(0)) \
        with points pointtype 6 pointsize point_size(1.9) linecolor rgb '#777777' \
        title (ANY_LEAVES ? 'can leave the range' : ''), \
    x / 2.0**24 linestyle GUIDE dashtype 3 title 'size / 2²⁴', \
    x / 2.0**32 linestyle GUIDE title 'size / 2³²'
