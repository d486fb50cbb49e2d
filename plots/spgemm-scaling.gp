# Time against the number of products, with the time that moving A, B and C once would take.
load 'spgemm.gp'
# `block` has a floor of its own, for its own format.
call 'select.gp' COMPARED . '| where products>0 | floor = 1e3 * floor_s where source=mine variant!=block | any = max floor'

TITLE = 'Sparse product: time against work'
NOTE = MANY ? '' : 'A mark for each matrix. Medians and quartiles.'
set xlabel 'products (multiplications)'
set ylabel 'time (ms)'
set grid xtics
across(curve) = cell('products')
up(curve) = 1e3 * cell('time_s')
bar_end(value, axis, upper) = 1e3 * cell(upper ? 'time_q3_s' : 'time_q1_s')
if (selected(1, 'any') ne '') {
    ALSO = ", FROM using 'products':(cell('floor')) with points linestyle GUIDE pointtype 1 title 'bandwidth floor'"
    HOLD = "+ hold(cell('floor'))"; KEY_ENTRIES = 1
}
BANDS = 1; BARS = 'y'; KEY_COLUMNS = 2; PANEL_HEIGHT = 170
load MANY ? 'trend.gp' : 'curves.gp'
