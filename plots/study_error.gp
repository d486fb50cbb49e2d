# Error against time, with a mark for each variant.
load 'study.gp'
call 'select.gp' LARGEST . '| where time_s>=0 | least = min max_error where max_error>0 | exact = min max_error'

# A log axis has no zero, so that stands below a double's precision.
FLOOR = selected(1, 'least') eq '' ? 1e-17 : smaller(1e-17, 10.0**floor(log10(real(selected(1, 'least'))) - 1))
TITLE = CASE . ': error against time'
NOTE = at_point(0) . 'Medians and quartiles' . \
    (real(selected(1, 'exact')) == 0 ? '; 0 is drawn at 10' . superscript(int(floor(log10(FLOOR) + 0.5))) : '') . '.'
set xlabel 'time (ms)'
set ylabel 'max. error / magnitude'
set grid xtics
across(curve) = 1e3 * cell('time_s')
up(curve) = larger(cell('max_error'), FLOOR)
bar_end(value, axis, upper) = 1e3 * cell(upper ? 'time_q3_s' : 'time_q1_s')
BARS = 'x'
load 'curves.gp'
