# Each variant's rate against the work of a run, where the points differ in that.
load 'study.gp'
call 'select.gp' TIMED . '| work = geomean rate * time_s by point | least = min work | most = max work' . \
    '| spread = most / least | where spread>1.01'
TITLE = CASE . ': rate against size'
UNIT = selected(1, 'rate_unit')
set xlabel substr(UNIT, 1, strstrt(UNIT, '/') - 1) . ' in a run'
set ylabel 'throughput (' . UNIT . ')'
across(curve) = cell('work')
up(curve) = cell('rate')
BARS = 'y'; JOINED = 1
load 'curves.gp'
