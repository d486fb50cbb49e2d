# Rounding error against speed: a mark for each correct variant at each point.
load 'scatter.gp'
if (SURVEY) { load 'nothing.gp' }
call 'select.gp' INPUT_ROWS . '| worst = max rounding_error | where worst>0 rounding_error' . (MANY ? '>=0' : '>0')
load 'reduced.gp'

ONE_ROUNDING = TYPE eq 'f64' ? 2.0**-53 : TYPE eq 'f16' ? 2.0**-11 : TYPE eq 'bf16' ? 2.0**-8 : 2.0**-24
TITLE = 'Scatter-add of ' . ITEM_NAME . ': rounding error against speed'
NOTE = (MANY ? ' A smaller error counts as one rounding.' : 'A mark for each input. Medians and quartiles.') . REDUCED_NOTE
set xlabel 'throughput (items/s)'
set ylabel "largest error / the bin's sum of |values|"
across(curve) = cell('rate')
up(curve) = larger(cell('rounding_error'), MANY * ONE_ROUNDING)
ALSO = ", ONE_ROUNDING with lines linestyle GUIDE title '1 rounding'"; HOLD = '+ hold(ONE_ROUNDING)'; KEY_ENTRIES = 1
BANDS = 0; BARS = 'x'; PANEL_HEIGHT = 180
load MANY ? 'trend.gp' : 'curves.gp'
