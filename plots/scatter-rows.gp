# Throughput against the width of the rows, a panel for each type.
CASE = 'scatter'
load 'style.gp'
load 'scatter_width.gp'
if (!HAS_WIDTH) { load 'nothing.gp' }
call 'select.gp' TIMED . (SURVEY ? '| where width>1' : '') . '| widths = distinct width | where widths>1' . \
    '| panel = number type | where panel<=4 | panels = max panel | tier = common point by panel | where tier=1' . \
    '| rate = geomean rate by variant panel width | first row by variant panel width'
PANELS = int(selected(1, 'panels'))

TITLE = 'Scatter-add of rows'
NOTE = SURVEY ? 'The points also differ in their keys, items and bins.' : 'Geometric means over the other parameters.'
set xlabel 'width (values in a row)'
set ylabel 'throughput (values/s)'
across(curve) = cell('width')
up(curve) = cell('rate') * cell('width')
panel_name(unused) = strcol('type')
BASE = 2; JOINED = !SURVEY; PANEL_HEIGHT = PANELS == 4 ? 130 : 190; GAP_X = 30
load 'curves.gp'
