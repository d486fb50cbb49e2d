# Build rate against the number of lists, for each variant: a panel for each of the first two inputs.
METRIC = 'rate'
load 'list.gp'
if (SURVEY) { load 'nothing.gp' }
call 'select.gp' MEASURED . '| where panel<=2'
load 'variants.gp'
load 'reduced.gp'
legend(variant) = short_name(variant) . dagger(variant) . (place('direct pairwise', variant) ? '*' : '')

TITLE = 'Building linked lists'
NOTE = 'Medians and quartiles.' . REDUCED_NOTE . \
    (place(VARIANTS, 'direct') || place(VARIANTS, 'pairwise') ? ' * is given the members of each list.' : '')
set xlabel 'number of lists'
set ylabel 'build rate (nodes/s)'
across(curve) = cell('lists')
up(curve) = cell('rate')
panel_name(unused) = input(0)
BASE = 2; JOINED = 1; BARS = 'y'; PANELS = smaller(INPUT_COUNT, 2); PANEL_HEIGHT = 150
load 'curves.gp'
