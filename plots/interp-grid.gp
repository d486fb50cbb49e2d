# Each scheme's grid error against the grid's size, beside the error of the filter and of float.
load 'interp.gp'

pick(unused) = same_field(0) && cell('grid_rms_error') > 0 ? strcol('scheme') : ''
load 'distinct.gp'
if (COUNT == 0) { load 'nothing.gp' }
SCHEMES = LIST
SCHEME_COUNT = COUNT
pick(unused) = same_field(0) && is('grid_error_source', 'estimate') ? 'yes' : ''
load 'distinct.gp'
ESTIMATED = COUNT
wanted(unused) = same_field(0) && cell('rms_error') > 0 && \
    (place('hardware model8 buffer', strcol('variant')) || guest(strcol('variant')))
load 'variants.gp'

side(unused) = real(substr(strcol('grid'), 1, strstrt(strcol('grid') . 'x', 'x') - 1))
error(name, text, metric) = same_field(0) && is(name, text) && cell(metric) > 0 ? cell(metric) : NaN
# A scheme that several variants share has a style that none of them wears.
scheme_style(scheme) = strstrt(scheme, 'linear') ? 10 : style(strstrt(scheme, 'cubic') ? 'tricubic' : 'tetrahedral')

span(unused) = same_field(0) ? hold(side(0)) : 0
call 'log_axis.gp' 'x' 2
span(unused) = same_field(0) ? hold(cell('grid_rms_error')) + (wanted(0) ? hold(cell('rms_error')) : 0) : 0
call 'log_axis.gp' 'y' 10

TITLE = 'Interpolation error against grid size'
NOTE = 'Field: ' . KIND . ".\n" . FILTER . (ESTIMATED ? ' The grid errors are estimates.' : '')
KEY_ENTRIES = SCHEME_COUNT + COUNT
KEY_COLUMNS = 2
KEY_LENGTH = KEY_LENGTH + strlen('own: ')
load 'frame.gp'

set xlabel 'samples along the first axis'
set ylabel 'RMS error / largest magnitude'
# The schemes' grid errors come first, then the variants' own errors, dashed.
own(i) = i > SCHEME_COUNT
name(i) = own(i) ? word(VARIANTS, i - SCHEME_COUNT) : item(SCHEMES, i)
curve(i) = own(i) ? error('variant', name(i), 'rms_error') : error('scheme', name(i), 'grid_rms_error')
plot for [i = 1:KEY_ENTRIES] CSV using (side(0)):(curve(i)) smooth unique with linespoints \
    linestyle (own(i) ? style(name(i)) : scheme_style(name(i))) dashtype 1 + own(i) \
    pointsize point_size(name(i) eq 'hardware' ? 1.4 : 1) title (own(i) ? 'own: ' : 'grid: ') . legend(name(i))
