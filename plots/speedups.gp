# A whole figure, for any case and any number of points: the distribution of each variant's speed-up
# over the baseline, the fastest first.
#
#     CASE = 'scatter'
#     load 'style.gp'
#     TITLE = 'Scatter-add: speed-up over all points'
#     load 'speedups.gp'
#
# A NOTE is added to its own.
load 'baseline.gp'
wanted(unused) = compared(0) && speedup(0) > 0
pick(unused) = compared(0) && !is('variant', BASELINE) ? strcol('variant') : ''
load 'distinct.gp'
if (COUNT == 0) { load 'nothing.gp' }
NAMES = LIST

# The logarithms of a variant's speed-ups form a chain through the rows, from its LAST.
array LOGARITHM[ROW_COUNT]
array EARLIER[ROW_COUNT]
array LAST[COUNT]; array SIZE[COUNT]; array INEXACT[COUNT]
do for [i = 1:COUNT] { LAST[i] = SIZE[i] = INEXACT[i] = 0 }
visit(unused) = (i = position(NAMES, strcol('variant')), i && wanted(0) ? \
    (LOGARITHM[row(0)] = log(speedup(0)), EARLIER[row(0)] = LAST[i], LAST[i] = row(0), \
    INEXACT[i] = INEXACT[i] || is('status', 'inexact'), SIZE[i] = SIZE[i] + 1) : 0)
load 'each_row.gp'

load 'arrays.gp'
array MEAN[COUNT]; array LEAST[COUNT]; array LOWER[COUNT]; array MEDIAN[COUNT]
array UPPER[COUNT]; array GREATEST[COUNT]
do for [i = 1:COUNT] {
    MEAN[i] = 0
    if (SIZE[i] == 0) { continue }
    array CHAIN[SIZE[i]]
    at = LAST[i]
    do for [k = 1:SIZE[i]] { CHAIN[k] = LOGARITHM[at]; at = EARLIER[at] }
    stats CHAIN using (CHAIN[int($1)]) nooutput
    MEAN[i] = exp(STATS_mean); LEAST[i] = exp(STATS_min); LOWER[i] = exp(STATS_lo_quartile)
    MEDIAN[i] = exp(STATS_median); UPPER[i] = exp(STATS_up_quartile); GREATEST[i] = exp(STATS_max)
}

RANKED = int(sum [i = 1:COUNT] SIZE[i] > 0)
if (RANKED == 0) { load 'nothing.gp' }
LINES = smaller(RANKED, MOST_LINES)
array AT[LINES]
rank(i) = 1 + int(sum [k = 1:COUNT] MEAN[k] > MEAN[i] || MEAN[k] == MEAN[i] && k < i)
do for [i = 1:COUNT] { if (rank(i) <= LINES) { AT[rank(i)] = i } }
variant(line) = item(NAMES, AT[line])
line_name(line) = legend(variant(line)) . (INEXACT[AT[line]] ? '*' : '')

span(unused) = hold(1) + (sum [line = 1:LINES] hold(LEAST[AT[line]]) + hold(GREATEST[AT[line]]))
NARROW = 1
call 'log_axis.gp' 'x' 10 'once'

NOTE = 'Geometric mean, quartiles and range; in brackets, the number of points' . \
    ((sum [line = 1:LINES] SIZE[AT[line]] != SIZE[AT[1]]) ? ': lines with fewer may have easier ones.' : '.') . \
    ((sum [i = 1:COUNT] INEXACT[i]) ? ' * can give invalid results.' : '') . \
    (RANKED > LINES ? sprintf(' The %d fastest of %d.', LINES, RANKED) : '') . (exists('NOTE') ? ' ' . NOTE : '')
mean_text(line) = sprintf('%s (%d)', figure_text(MEAN[AT[line]]), SIZE[AT[line]])
RIGHT = 0
do for [line = 1:LINES] { RIGHT = larger(RIGHT, 4 + 4.3 * strlen(mean_text(line))) }
load 'lines.gp'

set xlabel 'speed-up (× ' . shorten(BASELINE, 24) . ')'
set grid xtics
set arrow from 1, graph 0 to 1, graph 1 nohead linestyle REFERENCE
do for [line = 1:LINES] { set label mean_text(line) at graph 1, first line left offset 0.4, 0 }
variant_of(x) = AT[int(x)]
plot AT using (LEAST[variant_of($1)]):1:(LEAST[variant_of($1)]):(GREATEST[variant_of($1)]):1:1 \
        with boxxyerror linestyle GUIDE dashtype solid, \
    for [half = 0:1] AT using (MEDIAN[variant_of($1)]):1:(half ? MEDIAN[variant_of($1)] : LOWER[variant_of($1)]): \
        (half ? UPPER[variant_of($1)] : MEDIAN[variant_of($1)]):($1 - 0.33):($1 + 0.33) \
        with boxxyerror fillcolor rgb '#eeeeee' fillstyle solid border linecolor rgb '#777777', \
    for [line = 1:LINES] AT every ::line - 1::line - 1 using (MEAN[AT[line]]):(line) \
        with points linestyle style(variant(line))
