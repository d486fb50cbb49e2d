# Every variant's throughput against contention, a panel for each kind of keys.
load 'scatter.gp'
if (SURVEY) { load 'nothing.gp' }
call 'select.gp' CURVE_ROWS
load 'variants.gp'
load 'reduced.gp'

TITLE = 'Scatter-add of ' . ITEM_NAME . ' against contention'
NOTE = (MANY ? '' : 'Medians and quartiles.') . (place(VARIANTS, 'racy') ? ' racy gives wrong sums.' : '') . REDUCED_NOTE
set xlabel 'bins (fewer: more contention)'
set ylabel 'throughput (items/s)'
across(curve) = cell('bins')
up(curve) = cell('rate')
panel_name(unused) = input_name(int(cell('panel')))
BASE = 2; BANDS = 1; JOINED = 1; BARS = 'y'; PANELS = KINDS; PANEL_HEIGHT = 210; GAP_X = 30
load MANY ? 'trend.gp' : 'curves.gp'
