# A whole figure of a survey: at each point, the speed-up over the fastest stock method there. The
# best variant is the one with the most points, and then the fastest. Beside TITLE, the script gives
# STOCK, those methods between commas, and NAMED_BY, the columns that name a point, as words. It
# may leave out the variants in APART.
if (!SURVEY) { load 'nothing.gp' }
call 'select.gp' 'where status=ok source!=other variant=' . STOCK
load 'variants.gp'
set xlabel 'speed-up (× ' . (COUNT > 1 ? 'the best of:' . VARIANTS : word(VARIANTS, 1)) . ')'
# A method that did not run on this device counts from the card's other backend, or from the host.
call 'select.gp' 'points = distinct point where source=mine | where status=ok source!=other' . \
    (exists('APART') ? ' variant!=' . APART : '') . \
    '| here = max 1 where source=mine by point variant | where source=mine or here!=1' . \
    '| stock = max rate where variant=' . STOCK . ' by point | gain = rate / stock | where source=mine gain>0 variant!=' . STOCK . \
    '| average = geomean gain by variant | worst = min gain by variant | has = count 1 by variant' . \
    '| sort gain | sort -average | sort -has | line = number point | lines = max line' . sprintf('| where line<=%d', 2 * MOST_LINES)
LINES = smaller(int(selected(1, 'lines')), 2 * MOST_LINES)
array NAMES[LINES]
point_name(i) = i > words(NAMED_BY) ? '' : (i > 1 ? ', ' : '') . shorten(strcol(word(NAMED_BY, i)), 30) . point_name(i + 1)
line_of(unused) = int(cell('line'))
visit(unused) = (NAMES[line_of(0)] = point_name(1), 0)
load 'each_row.gp'
line_name(line) = NAMES[line]

MEAN = real(selected(1, 'average'))
NOTE = sprintf("%s: %s in the geometric mean (dashed) and %s at worst, over %s of %s points.\nMedians and quartiles, %s. A point is named by: %s.", \
    legend(selected(1, 'variant')), figure_text(MEAN), figure_text(real(selected(1, 'worst'))), selected(1, 'has'), selected(1, 'points'), \
    LINES < selected(1, 'lines') ? sprintf('at the %d worst', LINES) : 'the worst first', NAMED_BY)
set arrow from MEAN, graph 0 to MEAN, graph 1 nohead linestyle style(selected(1, 'variant')) dashtype 2
WIDE = 1
load 'speedup_lines.gp'
