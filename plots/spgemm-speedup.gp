# Each variant's speed-up over the baseline: for each matrix or, of many, as a distribution.
load 'spgemm.gp'
load 'baseline.gp'

wanted(unused) = compared(0) && !is('variant', BASELINE) && speedup(0) > 0
set xlabel 'speed-up (× ' . shorten(BASELINE, 24) . ')'
if (MANY) {
    TITLE = 'Sparse product: distribution of the speed-up'
    NOTE = 'Each curve covers the products that both its variant and ' . legend(BASELINE) . ' computed.'
    TOTAL = 0
    across(unused) = speedup(0)
    set ylabel 'products with at most that (%)'
    load 'cumulative.gp'
}

load 'variants.gp'
if (COUNT == 0) { load 'nothing.gp' }
span(unused) = wanted(0) ? hold(1) + hold(slow(speedup(0))) + hold(fast(speedup(0))) : 0
call 'log_axis.gp' 'x' 10

TITLE = 'Sparse product: speed-up for each matrix'
NOTE = 'Medians and quartiles, against ' . legend(BASELINE) . '.'
KEY_ENTRIES = COUNT
KEY_COLUMNS = 2
LINE_HEIGHT = larger(11, COUNT)
load 'lines.gp'

set grid xtics
set for [m = 1:LINES:2] object rectangle from graph 0, first m - 0.5 to graph 1, first m + 0.5 \
    behind fillcolor rgb '#f0f0f0' fillstyle solid noborder
set arrow from 1, graph 0 to 1, graph 1 nohead linestyle REFERENCE

# Within a matrix's line each variant has its own height, so that equal ones stay visible.
height(variant) = matrix_number(0) + 0.6 * (place(VARIANTS, variant) - (COUNT + 1) / 2.0) / COUNT
of(variant) = wanted(0) && is('variant', variant) ? speedup(0) : NaN
plot for [v in VARIANTS] CSV using (of(v)):(height(v)):(slow(of(v))):(fast(of(v))) \
    with xerrorbars linestyle style(v) title legend(v)
