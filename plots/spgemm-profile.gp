# Dolan and Moré's performance profile: how often each variant is within a factor of the fastest.
load 'spgemm.gp'
load 'points.gp'

wanted(unused) = compared(0) && is('status', 'ok')
array FASTEST[POINT_COUNT]
do for [i = 1:POINT_COUNT] { FASTEST[i] = 1e300 }
visit(unused) = wanted(0) ? (FASTEST[point(0)] = smaller(FASTEST[point(0)], cell('time_s'))) : 0
load 'each_row.gp'
across(unused) = cell('time_s') / FASTEST[point(0)]
TOTAL = int(sum [i = 1:POINT_COUNT] FASTEST[i] < 1e300)

TITLE = 'Sparse product: performance profile'
NOTE = sprintf('Of %d product%s that some variant computed. ', TOTAL, TOTAL > 1 ? 's' : '') . \
    'A curve ends below 100% where its variant was skipped or failed.'
set xlabel 'time / time of the fastest'
set ylabel 'products within that factor (%)'
load 'cumulative.gp'
