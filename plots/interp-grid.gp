# Each scheme's grid error against the grid's size, and dashed, the error of the filter and of float.
load 'interp.gp'
if (SURVEY) { load 'nothing.gp' }
call 'select.gp' FIELD_ROWS . '| any = max grid_rms_error | where any>0 | estimated = max 1 where grid_error_source=estimate' . \
    '| own = rms_error where variant=hardware,model8,buffer or ' . ADDED
pick(unused) = cell('grid_rms_error') > 0 ? strcol('scheme') : ''
load 'distinct.gp'
SCHEMES = LIST
SCHEME_COUNT = COUNT
wanted(unused) = cell('own') > 0
load 'variants.gp'
wanted(unused) = 1

TITLE = 'Interpolation error against grid size'
NOTE = 'Field: ' . KIND . ".\n" . FILTER . (selected(1, 'estimated') eq '1' ? ' The grid errors are estimates.' : '')
set xlabel 'samples along the first axis'
set ylabel 'RMS error / largest magnitude'
own(i) = i > SCHEME_COUNT
name(i) = own(i) ? word(VARIANTS, i - SCHEME_COUNT) : item(SCHEMES, i)
across(i) = real(substr(strcol('grid'), 1, strstrt(strcol('grid') . 'x', 'x') - 1))
up(i) = is(own(i) ? 'variant' : 'scheme', name(i)) ? cell(own(i) ? 'own' : 'grid_rms_error') : NaN
curve_name(i) = (own(i) ? 'own: ' : 'grid: ') . legend(name(i))
curve_style(i) = own(i) ? style(name(i)) : scheme_style(name(i))
LOOK = "dashtype 1 + own(i) pointsize point_size(name(i) eq 'hardware' ? 1.4 : 1)"
CURVES = SCHEME_COUNT + COUNT; BASE = 2; JOINED = 1; KEY_COLUMNS = 2; KEY_LENGTH = KEY_LENGTH + strlen('own: ')
load 'curves.gp'
