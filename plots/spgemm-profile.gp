# Dolan and Moré's performance profile: how often each variant is within a factor of the fastest.
load 'spgemm.gp'
call 'select.gp' COMPARED . '| where status=ok | fastest = min time_s by point | points = distinct point'
across(unused) = cell('time_s') / cell('fastest')
TOTAL = int(selected(1, 'points'))

TITLE = 'Sparse product: performance profile'
NOTE = sprintf('Of %d product%s that some variant computed. ', TOTAL, TOTAL > 1 ? 's' : '') . \
    'A curve ends below 100% where its variant was skipped or failed.'
set xlabel 'time / time of the fastest'
set ylabel 'products within that factor (%)'
load 'cumulative.gp'
