# Prints what the shared scripts give, used as the manuals of release 0.2.0 say.
CASE = 'scatter'
load 'style.gp'
TIMES = 0
visit(unused) = (TIMES = TIMES + timed(0))
load 'each_row.gp'
print sprintf('rows %d, timed %d, added %d', ROW_COUNT, TIMES, guest('mine') + guest('auto'))

pick(unused) = timed(0) ? strcol('keys') : ''
load 'distinct.gp'
SECOND = item(LIST, 2)
load 'commonest.gp'
print sprintf('keys %d, %s %d, commonest %s', COUNT, SECOND, position(LIST, SECOND), COMMONEST)

wanted(unused) = compared(0)
load 'variants.gp'
print 'variants' . VARIANTS

load 'points.gp'
TEXT = ''
visit(unused) = (TEXT = TEXT . point(0), 0)
load 'each_row.gp'
print sprintf('points %d, %s', POINT_COUNT, TEXT)

load 'baseline.gp'
TEXT = ''
visit(unused) = (TEXT = TEXT . (speedup(0) > 0 ? sprintf(' %g', speedup(0)) : ' NaN'), 0)
load 'each_row.gp'
print sprintf('baseline %s,%s', BASELINE, TEXT)

load 'reduced.gp'
print "reduced '" . REDUCED_NOTE . dagger('auto') . "'"

span(unused) = timed(0) ? hold(cell('rate')) : 0
call 'log_axis.gp' 'x' 10
TITLE = 'Lines'
LINES = 2
line_name(line) = 'line ' . line
load 'lines.gp'
array RATES[2] = [2, 8]
load 'arrays.gp'
plot RATES using 2:1 with points linestyle style('mine')
