# Rounding error against the items in a bin, a panel for each type. A sum that adds in a half stalls.
CASE = 'scatter'
load 'style.gp'
call 'select.gp' TIMED . '| where rounding_error>0 | types = distinct type | halves = count 1 where type=f16,bf16' . \
    '| where types>1 or halves>0 | panel = number type | panels = max panel'
PANELS = int(selected(1, 'panels'))

TITLE = 'Scatter-add: rounding error in each type'
NOTE = 'A mark for each input. Exact sums, and those that overflow, have none.'
set xlabel 'items over bins'
set ylabel "largest error / sum of |values|"
across(curve) = cell('n') / cell('bins')
up(curve) = cell('rounding_error')
panel_name(unused) = strcol('type')
PANEL_HEIGHT = PANELS == 4 ? 130 : 190; GAP_X = 30
load 'curves.gp'
