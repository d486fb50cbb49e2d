# Total error against time, with a curve for each scheme along the grids. It shows the rows that
# differ only in the grid and have the most grids, and of each scheme the fastest variant that is
# within twice its least error.
load 'interp.gp'
if (SURVEY) { load 'nothing.gp' }
call 'select.gp' TIMED . '| first row'
if (strstrt(',' . $SELECTED[1] . ',', ',total_error,') == 0) { load 'nothing.gp' }
LADDER = FIELD_COLUMNS . ' order n'
call 'select.gp' TIMED . '| where status=ok variant!=model8 total_error>0 | grids = distinct grid by ' . LADDER . \
    '| sort -grids | first ' . LADDER . '| least = min total_error by scheme grid | excess = total_error / least' . \
    '| where excess<=2 | sort time_s | first row by scheme grid | sort -total_error | curve = number scheme | sort curve' . \
    '| low = min total_error by scheme | high = max total_error by scheme | estimated = max 1 where grid_error_source=estimate'
TITLE = 'Interpolation: total error against time'
NOTE = sprintf("Field: %s, %sD, %s, %s; %s points, %s.\nEach mark is a grid; the first and the last are named.%s", \
    shorten(selected(1, 'field'), 28), selected(1, 'dims'), selected(1, 'channels') eq '4' ? 'float4' : 'scalar', \
    selected(1, 'boundary'), selected(1, 'n'), selected(1, 'order'), selected(1, 'estimated') eq '1' ? ' The errors are estimates.' : '')
pick(unused) = strcol('scheme')
load 'distinct.gp'
SCHEMES = LIST
CURVES = COUNT

set xlabel 'time (s)'
set ylabel 'total error / largest magnitude'
set grid xtics
across(i) = cell('time_s')
up(i) = is('scheme', item(SCHEMES, i)) ? cell('total_error') : NaN
curve_name(i) = item(SCHEMES, i)
curve_style(i) = scheme_style(item(SCHEMES, i))
# The marks are joined in the order of their errors, since a finer grid need not take longer.
end_name(unused) = cell('total_error') == cell('low') || cell('total_error') == cell('high') ? strcol('grid') : ''
UNDER = "for [i = 1:CURVES] FROM using (across(i)):(up(i)) with lines linestyle curve_style(i),"
ALSO = ", FROM using (across(0)):(cell('total_error')):(end_name(0)) with labels left offset 0.7, 0"
KEY_COLUMNS = 2
load 'curves.gp'
