# A heat map of the filter's error over the middle of the field.
load 'interp.gp'
call 'select.gp' 'from slice | where source=mine'
load 'variants.gp'
SHOWN = has('hardware') && (STEPPED || !has('model8')) ? 'hardware' : 'model8'
shown(name) = is('variant', SHOWN) ? cell(name) : NaN
HALF_PIXEL = 0.5 / 32

# The errors are drawn in units of a power of ten.
stats FROM using (shown('error')) name 'ERROR' nooutput
POWER = ERROR_max > 0 ? floor(log10(ERROR_max)) : 0
REACH = larger(ERROR_max / 10.0**POWER, 1)

TITLE = 'Error of ' . legend(SHOWN) . ' over the middle slice'
NOTE = 'Field: ' . FIELD . ".\n" . FILTER
LEFT = 34
RIGHT = 50
PANEL_HEIGHT = 156
load 'frame.gp'

set xlabel 'first axis (box lengths)'
set ylabel 'second axis (box lengths)'
set cblabel 'largest error / largest magnitude (10' . superscript(POWER) . ')'
set cbrange [0:REACH]
set cbtics round_step(REACH, 5) offset -0.5, 0
# Viridis, whose lightness rises steadily.
set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725')
set xrange [0:1]
set yrange [0:1]
unset grid
plot FROM using 'x':(shown('y')):(HALF_PIXEL):(HALF_PIXEL):(cell('error') / 10.0**POWER) \
    with boxxyerror fillcolor palette fillstyle solid border
