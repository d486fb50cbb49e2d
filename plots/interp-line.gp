# A line through the field, CPU against device, with the error below it.
load 'interp.gp'
call 'select.gp' 'from line | where source=mine'
load 'variants.gp'
of(variant, name) = is('variant', variant) ? cell(name) : NaN

# The float variants all lie on zero, so one stands for them, and the first added one for the others.
SHOWN = (has('hardware') ? 'hardware ' : '') . (has('model8') ? 'model8 ' : '') . \
    (has('buffer') ? 'buffer' : has('auto') ? 'auto' : has('packed') ? 'packed' : has('nearest8') ? 'nearest8' : '')
do for [v in VARIANTS] { if (added(v)) { SHOWN = SHOWN . ' ' . v; break } }
if (SHOWN eq '') { SHOWN = word(VARIANTS, 1) }
FIRST = word(SHOWN, 1)

# The errors are drawn in units of a power of ten.
stats FROM using (place(SHOWN, strcol('variant')) ? abs(cell('error')) : NaN) name 'ERROR' nooutput
POWER = ERROR_max > 0 ? floor(log10(ERROR_max)) : 0
REACH = 1.1 * larger(ERROR_max / 10.0**POWER, 1)

TITLE = 'Interpolation along a line through the field'
NOTE = 'Field: ' . FIELD . ", scaled to a largest magnitude of 1.\n" . FILTER
ROWS = 2; KEY_ENTRIES = words(SHOWN) + 1; KEY_COLUMNS = 2; PANEL_HEIGHT = 80; GAP_Y = 20
load 'frame.gp'

set xrange [0:1]
set ylabel 'first channel'
stats FROM using (of(FIRST, 'value')) name 'VALUE' nooutput
SPREAD = larger(VALUE_max - VALUE_min, 0.01)
set yrange [VALUE_min - 0.08 * SPREAD:VALUE_max + 0.08 * SPREAD]
set ytics round_step(SPREAD, 5)
plot FROM using 'x':(of(FIRST, 'value')) with points linestyle style(FIRST) pointsize point_size(0.55), \
    FROM using 'x':(of(FIRST, 'reference')) with lines linestyle REFERENCE linewidth 0.8 title 'CPU, double', \
    for [v in SHOWN] keyentry with linespoints linestyle style(v) title legend(v)
unset label
unset key

set yrange [-REACH:REACH]
set ytics round_step(REACH, 3)
set xlabel 'position along the first axis (box lengths)'
set ylabel 'error (10' . superscript(POWER) . ')'
plot for [v in SHOWN] FROM using 'x':(of(v, 'error') / 10.0**POWER) with linespoints linestyle style(v) \
    linewidth 0.6 pointsize point_size(v eq 'hardware' ? 0.65 : 0.4)
unset multiplot
