# A line for each variant, with a mark for each side, from the rows of sides.csv that have ROW's case.
CASE = 'sides'
load 'style.gp'

# A side keeps its number among all the rows, and so its colour in every figure.
steps = 'wearer = number side | devices = distinct device | mine = max 1 where row=' . sprintf('%d', ROW + 1) . ' by case | where mine=1' . \
    (RATIOS ? '| where ratio>0' : '') . \
    '| line = number variant' . sprintf('| lines = max line | where line<=%d', MOST_LINES) . '| slot = number side'
call 'select.gp' steps . '| first row by side'
SIDES = COUNT
ONE_DEVICE = selected(1, 'devices') eq '1'
array SIDE_NAMES[SIDES]
array SIDE_STYLES[SIDES]
do for [i = 1:SIDES] {
    SIDE_NAMES[i] = shorten(selected(i, 'side'), 24) . (RATIOS ? ' / ' . shorten(selected(i, 'against'), 24) : '') . \
        (ONE_DEVICE ? '' : ': ' . shorten(selected(i, 'device'), 30))
    SIDE_STYLES[i] = (int(selected(i, 'wearer')) - 1) % STYLES + 1
    KEY_LENGTH = larger(KEY_LENGTH, strlen(SIDE_NAMES[i]))
}
call 'select.gp' steps . '| first row by variant'
LINES = COUNT
ANY_INEXACT = 0
array LINE_NAMES[LINES]
do for [i = 1:LINES] {
    ANY_INEXACT = ANY_INEXACT || selected(i, 'inexact') eq '1'
    LINE_NAMES[i] = legend(selected(i, 'variant')) . (selected(i, 'inexact') eq '1' ? '*' : '') . \
        ' (' . selected(i, 'points') . ')'
}
line_name(line) = LINE_NAMES[line]
call 'select.gp' steps

TITLE = selected(1, 'case') . (RATIOS ? ': each variant against itself' : ': rates side by side')
WHERE = ONE_DEVICE ? DEVICE : 'On several devices'
NOTE = 'Geometric mean' . (RATIOS ? ' and range' : '') . ' over the points, in brackets, that a variant has on all sides.' . \
    (ANY_INEXACT ? "\n* can give invalid results." : '') . \
    (int(selected(1, 'lines')) > LINES ? sprintf(' The first %d of %s variants.', LINES, selected(1, 'lines')) : '')
span(unused) = RATIOS ? hold(1) + hold(cell('least')) + hold(cell('greatest')) : hold(cell('rate'))
NARROW = 1
call 'log_axis.gp' 'x' 10
# Runs often differ by a few percent, which a whole decade would hide.
if (RATIOS) {
    LOW = HIGH = 1
    visit(unused) = (LOW = smaller(LOW, cell('least')), HIGH = larger(HIGH, cell('greatest')), 0)
    load 'each_row.gp'
    if (HIGH / LOW < 4) {
        unset logscale x
        MARGIN = larger(0.02, 0.08 * (HIGH - LOW))
        set xrange [LOW - MARGIN:HIGH + MARGIN]
        set xtics autofreq round_step(HIGH - LOW + 2 * MARGIN, 5)
    }
}
KEY_ENTRIES = SIDES
if (KEY_LENGTH > 48) { WIDE = 1 }
LINE_HEIGHT = larger(11, 4 + 4.5 * SIDES)
load 'lines.gp'

set xlabel RATIOS ? 'ratio of rates' : selected(1, 'rate_unit')
set grid xtics
do for [line = 2:LINES] {
    set arrow from graph 0, first line - 0.5 to graph 1, first line - 0.5 nohead linecolor rgb '#dddddd' linewidth 0.8
}
height(side) = cell('slot') == side ? cell('line') + 0.75 * (side - (SIDES + 1) / 2.0) / SIDES : NaN
if (RATIOS) {
    set arrow from 1, graph 0 to 1, graph 1 nohead linestyle REFERENCE
    plot for [side = 1:SIDES] FROM using (cell('ratio')):(height(side)):(cell('least')):(cell('greatest')) \
        with xerrorbars linestyle SIDE_STYLES[side] linewidth 1 pointsize point_size(0.9) title SIDE_NAMES[side]
} else {
    plot for [side = 1:SIDES] FROM using (cell('rate')):(height(side)) \
        with points linestyle SIDE_STYLES[side] pointsize point_size(0.9) title SIDE_NAMES[side]
}
