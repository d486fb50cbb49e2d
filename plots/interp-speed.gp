# Error against speed: one panel for each of the first four grids and orders at the first point's n.
# Many fields are shown together.
load 'interp.gp'
call 'select.gp' MANY ? TIMED : FIELD_ROWS . '| first n | panel = number grid order | where panel<=4 | panels = max panel'

TITLE = 'Interpolation error against speed'
NOTE = (MANY ? '' : 'Field: ' . KIND . '; ' . POINTS_N . ' points. Medians and quartiles.') . "\n" . FILTER
set xlabel 'throughput (points/s)'
set ylabel 'max. error / magnitude'
set grid xtics
across(curve) = cell('rate')
# A log axis has no zero.
up(curve) = larger(cell('max_error'), 1e-8)
if (MANY) { BANDS = 0; load 'trend.gp' }
panel_name(unused) = 'grid ' . strcol('grid') . ', ' . strcol('order')
BARS = 'x'; PANELS = int(selected(1, 'panels')); KEY_COLUMNS = PANELS > 1 ? 4 : 2; PANEL_HEIGHT = 90
load 'curves.gp'
