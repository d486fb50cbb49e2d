# Each variant's speed-up over the baseline: for each matrix or, of many, as a distribution.
load 'spgemm.gp'
load 'baseline.gp'
call 'select.gp' SPEEDUPS . (MANY ? '| common point | points = distinct point' : '')

set xlabel 'speed-up (× ' . shorten(BASELINE, 24) . ')'
if (MANY) {
    TITLE = 'Sparse product: distribution of the speed-up'
    NOTE = sprintf('Of the %s products that these variants and %s all computed.', selected(1, 'points'), legend(BASELINE))
    TOTAL = 0
    across(unused) = cell('gain')
    set ylabel 'products with at most that (%)'
    load 'cumulative.gp'
}
TITLE = 'Sparse product: speed-up for each matrix'
NOTE = 'Medians and quartiles, against ' . legend(BASELINE) . '.'
line_of(unused) = matrix_number(0)
load 'speedup_lines.gp'
