# Time against the number of products, with the time that moving A, B and C once would take.
load 'spgemm.gp'

wanted(unused) = compared(0) && cell('products') > 0
TITLE = 'Sparse product: time against work'
set xlabel 'products (multiplications)'
set ylabel 'time (ms)'
ms(name) = 1e3 * cell(name)
if (MANY) {
    across(unused) = cell('products')
    up(unused) = ms('time_s')
    NOTE = ''; BASE = 10; BANDS = 1
    load 'trend.gp'
}

load 'variants.gp'
if (COUNT == 0) { load 'nothing.gp' }

# `block` has a floor of its own, for its own format.
floor_ms(unused) = wanted(0) && mine(0) && !is('variant', 'block') ? ms('floor_s') : NaN
pick(unused) = floor_ms(0) > 0 ? 'yes' : ''
load 'distinct.gp'
ANY_FLOOR = COUNT

span(unused) = wanted(0) ? hold(cell('products')) : 0
call 'log_axis.gp' 'x' 10
span(unused) = wanted(0) ? hold(ms('time_q1_s')) + hold(ms('time_q3_s')) + hold(floor_ms(0)) : 0
call 'log_axis.gp' 'y' 10

NOTE = 'A mark for each matrix. Medians and quartiles.'
KEY_ENTRIES = words(VARIANTS) + ANY_FLOOR
KEY_COLUMNS = 2
PANEL_HEIGHT = 170
load 'frame.gp'

set grid xtics
plot for [v in VARIANTS] CSV using (wanted(0) && is('variant', v) ? cell('products') : NaN): \
        (ms('time_s')):(ms('time_q1_s')):(ms('time_q3_s')) \
        with yerrorbars linestyle style(v) title legend(v), \
    CSV using 'products':(floor_ms(0) > 0 ? floor_ms(0) : OFF_AXIS) \
        with points linestyle GUIDE pointtype 1 title (ANY_FLOOR ? 'bandwidth floor' : '')
