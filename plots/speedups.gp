# A whole figure, for any case and any number of points: the distribution of each variant's speed-up
# over the baseline, the fastest first. Variants that have other points stand in other blocks, each
# with the fastest of the rest that has its points too. A NOTE is added to its own.
#
#     CASE = 'scatter'
#     load 'style.gp'
#     TITLE = 'Scatter-add: speed-up over all points'
#     load 'speedups.gp'
load 'baseline.gp'
steps = SPEEDUPS . '| tier = common point | line = number tier variant | inexact = max 1 where status=inexact by line'
do for [take in 'count mean min q1 median q3 max'] { steps = steps . sprintf('| of_%s = %s log2(gain) by line', take, take) }
call 'select.gp' steps . '| first row by line | sort -of_mean | sort abs(tier) | rank = number row where inexact!=1 by tier' . \
    '| where tier>0 or rank=1 | lines = count 1 | line = number line' . sprintf('| where line<=%d', MOST_LINES)
LINES = COUNT
RANKED = int(selected(1, 'lines'))
level(take) = 2**cell('of_' . take)
block(line) = abs(int(selected(line, 'tier')))
inexact(line) = selected(line, 'inexact') ne ''
line_name(line) = legend(selected(line, 'variant')) . (inexact(line) ? '*' : '')
mean_text(line) = sprintf('%s (%s)', figure_text(2**real(selected(line, 'of_mean'))), selected(line, 'of_count'))

span(unused) = hold(1) + hold(level('min')) + hold(level('max'))
NARROW = 1
call 'log_axis.gp' 'x' 10
NOTE = 'Geometric mean, quartiles and range; in brackets, the number of points' . \
    (block(LINES) > 1 ? '. Only the lines of one block have the same points.' : '.') . \
    ((sum [line = 1:LINES] inexact(line)) ? ' * can give invalid results.' : '') . \
    (RANKED > LINES ? sprintf(' The %d %s of %d.', LINES, block(LINES) > 1 ? 'first' : 'fastest', RANKED) : '') . \
    (exists('NOTE') ? ' ' . NOTE : '')
RIGHT = 0
do for [line = 1:LINES] { RIGHT = larger(RIGHT, 4 + 4.3 * strlen(mean_text(line))) }
load 'lines.gp'

set xlabel 'speed-up (× ' . shorten(BASELINE, 24) . ')'
set grid xtics
set arrow from 1, graph 0 to 1, graph 1 nohead linestyle REFERENCE
do for [line = 1:LINES] {
    set label mean_text(line) at graph 1, first line left offset 0.4, 0
    if (line > 1 && block(line) != block(line - 1)) {
        set arrow from screen 0.02, first line - 0.5 to screen 0.98, first line - 0.5 nohead linestyle REFERENCE linewidth 0.6
    }
}
plot FROM using (level('min')):'line':(level('min')):(level('max')):'line':'line' \
        with boxxyerror linestyle GUIDE dashtype solid, \
    for [half = 0:1] FROM using (level('median')):'line':(level(half ? 'median' : 'q1')):(level(half ? 'q3' : 'median')): \
        (row(0) - 0.33):(row(0) + 0.33) with boxxyerror fillcolor rgb '#eeeeee' fillstyle solid border linecolor rgb '#777777', \
    for [line = 1:LINES] FROM using (row(0) == line ? level('mean') : NaN):'line' \
        with points linestyle style(selected(line, 'variant'))
